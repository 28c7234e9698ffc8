// Tools as people have them.

import type { Tool } from 'toolxml'
import { isObject } from '../../../lib/parser/schemas'
import { plainTools } from '../../../lib/parser/tools'
import { chat } from '../../../lib/protocols/chat'
import { isListOfObjects, type Open } from '../../../lib/protocols/json'
import { messages } from '../../../lib/protocols/messages'
import type { Protocol } from '../../../lib/protocols/protocol'
import { responses } from '../../../lib/protocols/responses'

/** @throws when the text is not JSON, or holds no tools. */
export function readTools(text: string): Tool[] {
  if (text.trim() === '') return []
  const list = listIn(JSON.parse(text.trim()))
  // A request also lists tools that have no schema, such as the provider's web search, and may group the others.
  const functions = isListOfObjects(list) && protocolOf(list as Open[])?.functions(list as Open[])
  return (functions || list) as Tool[]
}

export function namesOf(tools: Tool[]): string[] {
  return plainTools(tools).map(({ name }) => name)
}

function listIn(json: unknown): unknown[] {
  if (Array.isArray(json)) return json
  if (isObject(json)) {
    if (Array.isArray(json.tools)) return json.type === 'namespace' ? [json] : json.tools
    if (isObject(json.result)) return listIn(json.result)
    if ('name' in json || 'function' in json) return [json]
  }
  throw new TypeError('Expected a list of tools, one tool, or a request body or MCP result that has "tools".')
}

/** Nothing for a list in no protocol's shape, or in several, which the parser reads as it is. */
function protocolOf(tools: Open[]): Protocol | undefined {
  const functions = tools.filter(
    (tool) => tool.type === undefined || tool.type === 'function' || tool.type === 'namespace',
  )
  if (functions.length === 0) return undefined
  if (functions.every((tool) => isObject(tool.function))) return chat
  if (functions.every((tool) => tool.type === undefined && 'input_schema' in tool)) return messages
  if (functions.every((tool) => tool.type === 'namespace' || (tool.type && 'parameters' in tool))) return responses
  return undefined
}
