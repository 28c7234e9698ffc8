// Reads a reply as the app needs it read: more lenient than the preset about spellings, stricter about what is absent.

import { blocks } from '../correction/issues'
import { ToolParser } from '../parser/tool-parser'
import type { ParseOptions, ToolParserOptions, XmlIssue } from '../parser/types'
import { presets } from '../presets'
import { readFlatJson, unquotedArguments } from './app-habits'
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
    const reading = this.read(this.parser, reply, options)
    const first = this.vet(reading, reply)
    if (!reading.issues.some(({ code }) => ABSENCES.has(code))) return first
    const second = this.vet(this.read(this.lenient, reply, options), reply)
    return second.calls.length > first.calls.length || blamesTargetWrongly(first, second) ? second : first
  }

  private read(parser: ToolParser, reply: string, options?: ParseOptions): Reading {
    const reading = parser.repair(reply, options)
    return (reading.outcome === 'text' && this.readsJson && readFlatJson(parser, reply)) || reading
  }

  /** Normalises each call, and keeps those before the first that is not safe. */
  private vet(reading: Reading, reply: string): Reading {
    const calls = reading.calls.map((call) => ({
      ...call,
      args: normalizeToolArgs(call.name, unquotedArguments(call, reply)),
    }))
    const refusal = findRefusal({ ...reading, calls }, reply, this.parser)
    if (!refusal) return { ...reading, calls }
    const earlier = reading.issues.filter(({ location }) => location.startIndex < calls[refusal.index].start)
    const issues = [...earlier, refusal.issue]
    return { ...reading, outcome: 'retry', calls: calls.slice(0, refusal.index), issues, message: reply }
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
