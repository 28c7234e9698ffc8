// `parseAssistantMessageV2` with `correct`: `ToolParser` decides what is a call, and Cline's blocks carry the answer.

import { ToolParser } from '../parser/tool-parser'
import type { ToolCall, ToolDefinition } from '../parser/types'
import { presets } from '../presets'
import { setOwn } from '../tape'
import {
  type AssistantMessageContent,
  type AssistantMessageOptions,
  CLINE_PARAM_NAMES,
  CLINE_TOOL_NAMES,
  readBlocks,
  type ToolUse,
  toolUse,
} from './assistant-message'

let clineParser: ToolParser | undefined

export function correctedBlocks(text: string, options: AssistantMessageOptions): AssistantMessageContent[] {
  const { toolNames, paramNames } = options
  const split = (part: string) => readBlocks(part, toolNames, paramNames)
  // This refuses bad name lists in the same words as without `correct`.
  split('')
  const parser = parserFor(options)
  const repaired = parser.repair(text, options)
  const { message } = repaired
  // A repair moves the calls.
  const { outcome, calls, issues } = message === text ? repaired : parser.parse(message, options)

  const blocks: AssistantMessageContent[] = []
  const addText = (part: string, partial: boolean) => {
    if (part.trim()) blocks.push({ type: 'text', content: part.trim(), partial })
  }
  let at = 0
  for (const call of calls) {
    addText(message.slice(at, call.start), false)
    blocks.push(wholeCall(call, message.slice(call.start, call.end), split, paramNames ?? CLINE_PARAM_NAMES))
    at = call.end
  }
  if (outcome !== 'retry') {
    addText(message.slice(at), true)
    return blocks
  }
  const fault = issues.find((issue) => !issue.repairable)
  const broken = Math.max(at, fault ? message.lastIndexOf(`<${fault.tool}>`, fault.location.startIndex) : at)
  addText(message.slice(at, broken), false)
  for (const block of split(message.slice(broken))) {
    blocks.push(block.type === 'tool_use' ? { ...block, partial: true } : block)
  }
  return blocks
}

function wholeCall(
  { name, args }: ToolCall,
  markup: string,
  split: (part: string) => AssistantMessageContent[],
  paramNames: readonly string[],
): ToolUse {
  const block = { ...toolUse(name), partial: false }
  for (const [key, value] of Object.entries(args)) {
    if (!paramNames.includes(key)) continue
    if (typeof value === 'string') {
      setOwn(block.params, key, value.trim())
      continue
    }
    // Cline's handlers read numbers, flags and lists from the text, so that is kept where one plain tag holds it.
    const tagged = markup.split(`<${key}>`).length === 2 && split(markup).find((each) => each.type === 'tool_use')
    const written = tagged && !tagged.partial && Object.hasOwn(tagged.params, key) ? tagged.params[key] : undefined
    setOwn(
      block.params,
      key,
      written === undefined || written.startsWith('<![CDATA[') ? JSON.stringify(value) : written,
    )
  }
  return block
}

function parserFor({ toolNames, paramNames }: AssistantMessageOptions): ToolParser {
  if (!toolNames && !paramNames) return (clineParser ??= new ToolParser({ tools: presets.cline }))
  const names = [...new Set(toolNames ?? CLINE_TOOL_NAMES)]
  return new ToolParser({ tools: names.map((name) => define(name, paramNames ?? CLINE_PARAM_NAMES)) })
}

/** One of Cline's tools keeps its schema and gains the host's own parameters. Another tool takes any, as a string. */
function define(name: string, paramNames: readonly string[]): ToolDefinition {
  const preset = presets.cline.find((tool) => tool.name === name)?.parameters as
    { properties: object; required: string[] } | undefined
  const added = preset ? paramNames.filter((param) => !CLINE_PARAM_NAMES.includes(param)) : paramNames
  const properties = { ...preset?.properties, ...Object.fromEntries(added.map((param) => [param, { type: 'string' }])) }
  const required = preset?.required.filter((param) => paramNames.includes(param))
  return { name, parameters: { type: 'object', properties, required: required ?? [] } }
}
