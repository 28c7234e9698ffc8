// Reads a reply as the app needs it read: more lenient than the preset about spellings, stricter about what is absent.

import { blocks } from '../correction/issues'
import { parseToolXML } from '../drop-ins/tool-xml'
import { ToolParser } from '../parser/tool-parser'
import type { ParseOptions, ToolCall, ToolParserOptions, XmlIssue } from '../parser/types'
import { presets } from '../presets'
import { normalizeToolArgs } from './normalize'
import { readingTool } from './reading-tools'
import { findRefusal } from './refusals'
import { signatures } from './signatures'

type Reading = ReturnType<ToolParser['repair']>

/** The faults that may go away when no argument is required. A JSON null for a required one is of the wrong type. */
const ABSENCES = new Set<unknown>(['missing_argument', 'wrong_type'])
const BAD_VALUES = new Set<unknown>(['wrong_type', 'invalid_json', 'out_of_range'])

/** Stands in for a pipeline's own parser, so that its guidance and telemetry tell what the app really got. */
export class Reader {
  /** Requires what the preset requires. That decides where bare text goes, and whether an unclosed call is whole. */
  private readonly parser: ToolParser
  /** Requires nothing. It is asked only when the other misses an argument, which the app may fill in. */
  private readonly lenient: ToolParser
  private readonly readsJson: boolean

  constructor({ tools = presets.orchestrator, ...options }: Partial<ToolParserOptions>) {
    this.parser = new ToolParser({ ...options, tools: tools.map((tool) => readingTool(tool, true)) })
    this.lenient = new ToolParser({ ...options, tools: tools.map((tool) => readingTool(tool, false)) })
    this.readsJson = options.dialects?.includes('json') ?? true
  }

  repair(reply: string, options?: ParseOptions): Reading {
    const reading = this.parser.repair(reply, options)
    const flat = reading.outcome === 'text' && this.flatJsonCall(reply)
    const first = this.vet(flat ? { ...reading, outcome: 'call', calls: [flat], text: '' } : reading, reply)
    if (!reading.issues.some(({ code }) => ABSENCES.has(code))) return first
    const second = this.vet(this.lenient.repair(reply, options), reply)
    return second.calls.length > first.calls.length || blamesTargetWrongly(first, second) ? second : first
  }

  /** The app takes a reply that is only `{"tool": "…", "path": "…"}` for a call. The parser wants `arguments`. */
  private flatJsonCall(reply: string): ToolCall | undefined {
    const json = reply.trim()
    const tool = this.readsJson && /^[{[]/.test(json) && parseToolXML(json)
    if (!tool || tool.innerRaw !== json || 'description' in tool.args) return undefined
    if (!signatures.has(tool.name) || !this.parser.toolNames.includes(tool.name)) return undefined
    const end = reply.trimEnd().length
    return { name: tool.name, args: tool.args, dialect: 'json', start: end - json.length, end, repaired: false }
  }

  /** Normalises each call, and keeps those before the first that is not safe. */
  private vet(reading: Reading, reply: string): Reading {
    const calls = reading.calls.map((call) => ({ ...call, args: normalizeToolArgs(call.name, call.args) }))
    for (const [index, call] of calls.entries()) {
      const refusal = findRefusal(call, reading, reply, this.parser)
      if (!refusal) continue
      const issues = [...reading.issues.filter(({ location }) => location.startIndex < call.start), refusal]
      return { ...reading, outcome: 'retry', calls: calls.slice(0, index), issues, message: reply }
    }
    return { ...reading, calls }
  }
}

/** Whether the real fault is in another argument, so that guidance should not ask for a path that may be absent. */
function blamesTargetWrongly(strict: Reading, lenient: Reading): boolean {
  const isOnTarget = ({ tool = '', argument }: XmlIssue) => argument === signatures.get(tool)?.target
  const isBadValue = ({ code, argument }: XmlIssue) => argument && BAD_VALUES.has(code)
  const faults = lenient.issues.filter(blocks)
  return (
    faults.length > 0 &&
    faults.every((issue) => isBadValue(issue) && !isOnTarget(issue)) &&
    strict.issues.filter(({ code }) => code === 'missing_argument').every(isOnTarget)
  )
}
