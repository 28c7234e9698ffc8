// What the app reads today, through `parseToolXML`, and the policy does not.

import { coercePrimitive, parseToolXML } from '../drop-ins/tool-xml'
import type { ToolParser } from '../parser/tool-parser'
import type { ToolCall } from '../parser/types'
import { signatures } from './signatures'

const WRAPPER = ['<tool_call>', '</tool_call>']

/**
 * A reply that is only JSON such as `{"tool": "…", "path": "…"}`. The parser takes members beside the name for
 * arguments only inside a wrapper, so it is read in one.
 */
export function readFlatJson(parser: ToolParser, reply: string): ReturnType<ToolParser['repair']> | undefined {
  const json = reply.trim()
  if (!/^[{[]/.test(json)) return undefined
  const wrapped = parser.parse(WRAPPER.join(reply))
  const name = wrapped.calls[0]?.name ?? wrapped.issues[0]?.tool ?? ''
  const tool = signatures.has(name) && parser.toolNames.includes(name) && parseToolXML(json)
  if (!tool || tool.innerRaw !== json || 'description' in tool.args) return undefined

  const end = reply.trimEnd().length
  const place = (offset: number) => Math.min(Math.max(offset - WRAPPER[0].length, end - json.length), end)
  for (const call of wrapped.calls)
    Object.assign(call, { dialect: 'json', start: place(call.start), end: place(call.end) })
  for (const issue of wrapped.issues) {
    const [startIndex, endIndex] = [place(issue.location.startIndex), place(issue.location.endIndex)]
    const { line, column } = issue.location
    issue.location = { startIndex, endIndex, line, column: line === 1 ? startIndex + 1 : column }
    issue.originalContent = reply.slice(startIndex, Math.min(endIndex, startIndex + issue.originalContent.length))
  }
  return { ...wrapped, message: reply }
}

/** Takes the quotes off a value such as `<className>"Part"</className>`. In JSON or CDATA they are the value's own. */
export function unquotedArguments({ name, args, start, end }: ToolCall, reply: string): ToolCall['args'] {
  const declared = signatures.get(name)?.properties
  const written = reply.slice(start, end)
  const unquoted = ([argument, value]: [string, unknown]) => {
    if (!declared?.has(argument) || typeof value !== 'string' || !value.startsWith('"')) return [argument, value]
    const isInTags = written
      .slice(0, Math.max(written.indexOf(value), 0))
      .trimEnd()
      .endsWith('>')
    return [argument, isInTags ? coercePrimitive(value) : value]
  }
  return Object.fromEntries(Object.entries(args).map(unquoted))
}
