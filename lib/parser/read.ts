// Builds results and events from the tape, in the order that `crates/core/src/parser/transcript.rs` writes them.

import * as core from '../core'
import { part, setOwn, type TapeReader } from '../tape'
import { DIALECTS } from './dialect-names'
import { type Facts, WORDINGS } from './issues'
import { readLayout } from './layout'
import type { Dialect, IssueLocation, ParseResult, StreamEvent, ToolCall, XmlIssue } from './types'

let issueCodes: readonly string[] | undefined

/** A suggestion lists at most this many tools, so that it stays short. */
const MAX_LISTED_TOOLS = 30
const MAX_QUOTE = 200

const enum EventKind {
  Text,
  Reasoning,
  CallStart,
  ArgDelta,
  CallEnd,
  CallAbort,
  Finish,
}

/** The names that the tape gives by their index. */
export interface Names {
  tools: readonly string[]
  /** For each tool. */
  arguments: readonly (readonly string[])[]
  /** Whether a layout follows each result. */
  hasLayouts: boolean
  maxIssues: number
}

export function readResult(tape: TapeReader, names: Names): ParseResult {
  const isBroken = tape.flag()
  const calls = readCalls(tape, names)
  const quotedCalls = readCalls(tape, names)
  const outcome = isBroken ? 'retry' : calls.length > 0 ? 'call' : 'text'
  const text = readPieces(tape)
  const reasoning = readPieces(tape)
  const omittedIssues = tape.int()
  const result: ParseResult = { outcome, calls, quotedCalls, text, reasoning, issues: readIssues(tape, names.tools) }
  if (omittedIssues > 0) result.omittedIssues = omittedIssues
  if (names.hasLayouts) result.layout = readLayout(tape, calls.length, isBroken)
  return result
}

function readCalls(tape: TapeReader, names: Names): ToolCall[] {
  const calls: ToolCall[] = []
  for (let left = tape.int(); left > 0; left--) {
    const tool = tape.int()
    calls.push({
      name: tool < names.tools.length ? names.tools[tool] : tape.text(),
      args: readArguments(tape, names.arguments[tool]),
      dialect: DIALECTS[tape.int()],
      start: tape.int(),
      end: tape.int(),
      repaired: tape.flag(),
    })
  }
  return calls
}

/** What follows a result when repairs were asked for. */
export function readRepairedText(tape: TapeReader, original: string): string {
  const isRepaired = tape.flag()
  const text = tape.text()
  return isRepaired ? text : original
}

export function readArguments(tape: TapeReader, declared: readonly string[]): ToolCall['args'] {
  const args: ToolCall['args'] = {}
  for (let left = tape.int(); left > 0; left--) {
    const place = tape.int()
    setOwn(args, place > 0 ? declared[place - 1] : tape.text(), tape.value())
  }
  return args
}

function readPieces(tape: TapeReader): string {
  let text = ''
  for (let left = tape.int(); left > 0; left--) text += tape.text()
  return text
}

export function readEvents(tape: TapeReader, names: Names): StreamEvent[] {
  const events: StreamEvent[] = []
  while (!tape.done) events.push(readEvent(tape, names))
  return events
}

function readEvent(tape: TapeReader, names: Names): StreamEvent {
  switch (tape.int() as EventKind) {
    case EventKind.Text:
      return { type: 'text', text: tape.text() }
    case EventKind.Reasoning:
      return { type: 'reasoning', text: tape.text() }
    case EventKind.CallStart:
      return { type: 'call-start', index: tape.int(), name: tape.text() }
    case EventKind.ArgDelta:
      return readArgumentDelta(tape)
    case EventKind.CallEnd:
      return { type: 'call-end', index: tape.int() }
    case EventKind.CallAbort: {
      const index = tape.int()
      tape.int() // How many issues were left out, which only the result tells.
      return { type: 'call-abort', index, issues: readIssues(tape, names.tools) }
    }
    case EventKind.Finish:
      tape.source = tape.text()
      return { type: 'finish', result: readResult(tape, names) }
  }
}

function readArgumentDelta(tape: TapeReader): StreamEvent {
  const event: StreamEvent = { type: 'arg-delta', index: tape.int(), name: tape.text(), text: tape.text() }
  const steps = tape.int()
  if (steps === 0) return event
  const inner = Array.from({ length: steps }, () => (tape.flag() ? tape.int() : tape.text()))
  event.path = [event.name, ...inner]
  for (const step of inner) event.name += typeof step === 'number' ? `[${step}]` : `.${step}`
  return event
}

/** What the issues of one call share. */
interface CallFacts {
  tool: string
  dialect: Dialect
  /** Empty when it is not known which tool was meant. */
  example: string
  /** The tool is known, though there is no example. */
  isKnown?: boolean
}

function readIssues(tape: TapeReader, toolNames: readonly string[]): XmlIssue[] {
  const issues: XmlIssue[] = []
  for (let calls = tape.int(); calls > 0; calls--) {
    const call = { tool: tape.text(), dialect: DIALECTS[tape.int()], example: tape.text() }
    for (let left = tape.int(); left > 0; left--) issues.push(readIssue(tape, issues.length, call, toolNames))
  }
  return issues
}

function readIssue(tape: TapeReader, index: number, call: CallFacts, toolNames: readonly string[]): XmlIssue {
  const code = (issueCodes ??= core.issueCodes())[tape.int()]
  const location = { startIndex: tape.int(), endIndex: tape.int(), line: tape.int(), column: tape.int() }
  const originalContent = tape.text()
  const hasFix = tape.flag()
  const fix = tape.text()
  const argument = tape.text()
  const of = code === 'quoted_call' ? { ...call, isKnown: true } : call
  const facts = new IssueFacts(of, argument, tape.text(), toolNames)
  const issue = wordIssue(code, index, location, originalContent, facts)
  if (hasFix) issue.correctedContent = fix
  return issue
}

/** An issue with a whole call that the core has accepted. `source` is the text that the call's offsets are in. */
export function issueAt(code: string, call: ToolCall, source: string, argument: string, detail: string): XmlIssue {
  const { name: tool, dialect, start, end } = call
  let line = 1
  let lineStart = 0
  for (let at = source.indexOf('\n'); at !== -1 && at < start; at = source.indexOf('\n', lineStart), line++) {
    lineStart = at + 1
  }
  const location = { startIndex: start, endIndex: end, line, column: start - lineStart + 1 }
  const facts = new IssueFacts({ tool, dialect, example: '', isKnown: true }, argument, detail, [])
  return wordIssue(code, 0, location, part(source, start, Math.min(end, start + MAX_QUOTE)), facts)
}

/** The result with more issues, numbered anew. Past `limit`, those that cause a retry are the last to be left out. */
export function addIssues<Result extends ParseResult>(result: Result, added: XmlIssue[], limit: number): Result {
  if (added.length === 0) return result
  const all = [...result.issues, ...added]
  const kept = new Set(all.toSorted((a, b) => Number(a.repairable) - Number(b.repairable)).slice(0, limit))
  const issues = all.filter((issue) => kept.has(issue))
  const omittedIssues = (result.omittedIssues ?? 0) + all.length - issues.length
  return {
    ...result,
    issues: issues.map((issue, index) => ({ ...issue, id: `${issue.code}-${index + 1}` })),
    ...(omittedIssues > 0 && { omittedIssues }),
  }
}

function wordIssue(
  code: string,
  index: number,
  location: IssueLocation,
  originalContent: string,
  facts: IssueFacts,
): XmlIssue {
  const { type, severity, repairable, confidence, words } = WORDINGS[code]
  const [sentence, suggestion] = words(facts)
  const description = sentence[0].toUpperCase() + sentence.slice(1)
  const id = `${code}-${index + 1}`
  const { tool, dialect, example } = facts.of
  const issue: XmlIssue = {
    id,
    type,
    severity,
    location,
    description,
    suggestion,
    originalContent,
    code,
    repairable,
    confidence,
    dialect,
  }
  if (tool) issue.tool = tool
  if (facts.path) issue.argument = facts.path
  if (example) issue.example = example
  return issue
}

/** Names that a model chose are quoted as JSON strings, so that they stay text in a sentence. */
class IssueFacts implements Facts {
  constructor(
    readonly of: CallFacts,
    readonly path: string,
    readonly detail: string,
    private readonly toolNames: readonly string[],
  ) {}

  get call(): string {
    return this.of.example || this.of.isKnown ? `the ${this.of.tool} call` : 'the call'
  }

  get argument(): string {
    return this.path ? JSON.stringify(this.path) : 'a value'
  }

  get hasArgument(): boolean {
    return this.path !== ''
  }

  get name(): string {
    return JSON.stringify(this.of.tool)
  }

  get tools(): string {
    const more = this.toolNames.length - MAX_LISTED_TOOLS
    return this.toolNames.slice(0, MAX_LISTED_TOOLS).join(', ') + (more > 0 ? ` and ${more} more` : '')
  }
}
