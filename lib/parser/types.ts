import type { Dialect } from './dialects'
import type { ParserIssueCode } from './issues'
import type { ReplyLayout } from './layout'
import type { ReadingOptions } from './reading-options'
import type { Tool } from './tool-types'

export type * from './dialects'
export type { CallOf, SdkTool, Tool, ToolDefinition, ToolList, ToolRecord, ToolSchema } from './tool-types'
export type * from './reading-options'

export interface ToolParserOptions<
  Tools = readonly Tool[],
  Validates extends boolean = boolean,
> extends ReadingOptions {
  /** A list, or a record by name, which types each call's `args` by its `name`. */
  tools: Tools
  /**
   * Runs each schema's own validator, or `pattern` for plain JSON Schema. A call's `args` are then the validator's
   * output, and a call that it refuses is a `retry`.
   */
  validate?: Validates
}

/** A call that a provider has parsed, as in OpenAI's `tool_calls`. */
export interface NativeToolCall {
  id?: string | null
  name: string
  /** JSON text, however broken, or the object that the provider made of it. */
  arguments?: string | object | null
  /** @internal The caller passes `exactArguments` on, so an integer may have more digits than `args` can hold. */
  forwarded?: boolean
}

/** A reply as a provider gives it. */
export interface ReplyMessage {
  text?: string | null
  /** Closed reasoning. A call in it is a draft. */
  reasoning?: string | null
  toolCalls?: readonly NativeToolCall[] | null
}

/** A message with its safe repairs made. A native call that is not safe stands as it came. */
export interface RepairedMessage {
  text: string
  reasoning: string
  toolCalls: { id?: string; name: string; arguments: string }[]
}

/** Why the model stopped: `stop`, `length`, or a provider's own spelling such as `end_turn` or `MAX_TOKENS`. */
export type FinishReason = 'stop' | 'length' | (string & {})

export interface ParseOptions {
  /** Pass it whenever you have it: a cut between two arguments cannot be seen in the text. */
  finishReason?: FinishReason | { unified?: string; raw?: string } | null
}

export interface ToolCall<Name extends string = string, Args = Record<string, unknown>> {
  /** The id of a native call. The second of two calls that came joined under one id gets that id with a suffix. */
  id?: string
  /** The tool's name, as the tool list spells it. */
  name: Name
  /** The arguments, typed by the schema. */
  args: Args
  /** `json` for a native call. */
  dialect: Dialect
  /** The place of a native call in the message's `toolCalls`. */
  toolCallIndex?: number
  /** @internal Of a `forwarded` native call that is strict JSON and fits its schema: that text. */
  exactArguments?: string
  /** `reply.slice(start, end)` is the call. In a message, these are offsets in its text or in the call's arguments. */
  start: number
  end: number
  /** Whether its markup needed a repair. Each repair is among the issues. */
  repaired: boolean
}

/** `call`: run the calls. `retry`: a call was meant but is not safe, so ask again. `text`: no call was meant. */
export type Outcome = 'call' | 'retry' | 'text'

export interface ParseResult<Call = ToolCall> {
  outcome: Outcome
  /** In order. For `retry`, the whole calls before the broken one. */
  calls: Call[]
  /**
   * The whole calls that the reply only quotes, as in a code fence beside prose. They stay in `text`. Never run one
   * unless a person has agreed. No validator has seen their `args`.
   */
  quotedCalls: ToolCall[]
  /** The prose, untrimmed, without calls and reasoning. */
  text: string
  /** The content of the reasoning blocks. */
  reasoning: string
  issues: XmlIssue[]
  /** How many issues `limits.maxIssues` left out. Absent when none were. */
  omittedIssues?: number
  /** @internal With the option `layouts`. Its offsets are in the reply as it was given, not as it was repaired. */
  layout?: ReplyLayout
}

/** The broad kind of a fault. Later releases may add to it. */
export type IssueType =
  | 'missing_closing_tag'
  | 'extra_whitespace'
  | 'incomplete_param'
  | 'malformed_nesting'
  | 'malformed_json'
  | 'invalid_value'
  | 'unknown_name'
  | 'ambiguous_call'
  | (string & {})

/** `low`: cosmetic, or a note. `medium`: repaired. `high`: the call is not safe to run. */
export type Severity = 'low' | 'medium' | 'high'

export interface IssueLocation {
  /** Offsets in UTF-16 units, as `slice` takes them. */
  startIndex: number
  endIndex: number
  /** Of the start, counted from 1. */
  line: number
  column: number
}

/** Later releases may add codes. */
export type IssueCode = ParserIssueCode | 'no_call' | 'several_calls' | 'custom_rule' | (string & {})

/** One fault in a reply. Plain data: it survives `JSON.stringify`. */
export interface XmlIssue {
  /** Unique among the issues of one reply. */
  id: string
  type: IssueType
  severity: Severity
  location: IssueLocation
  description: string
  suggestion: string
  /** The text at `location`, clipped to its first 200 units. */
  originalContent: string
  /** For a repair: the text that replaces the text at `location`. */
  correctedContent?: string
  /** The exact fault. Codes are stable; `docs/issues.md` lists them. The parser always sets it. */
  code?: IssueCode
  /** Whether the call is safe to run despite this fault. The parser always sets it. */
  repairable?: boolean
  /** From 0 to 1: how surely this is a fault and not the model's intent. The parser always sets it. */
  confidence?: number
  tool?: string
  /** The argument's name, or its path such as `when.date`. */
  argument?: string
  dialect?: Dialect
  /** When the reply is a message: the part that `location` is in. For `toolCalls`, that is one call's arguments. */
  part?: 'text' | 'reasoning' | 'toolCalls'
  /** For `toolCalls`: that call's place in the list, and its id. */
  toolCallIndex?: number
  toolCallId?: string
  /** This very call written correctly, with a placeholder for each value that is missing, wrong, cut or long. */
  example?: string
}

/**
 * What a stream reports. Call events are for display, and `call-abort` can withdraw a call even after its
 * `call-end`: run only the result in `finish`. `index` is the place that the call would have in `calls`.
 * A string inside an argument has a `path` such as `['edits', 2, 'newText']`, and the `name` `edits[2].newText`.
 */
export type StreamEvent<Result = ParseResult> =
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  | { type: 'call-start'; index: number; name: string }
  | { type: 'arg-delta'; index: number; name: string; path?: (string | number)[]; text: string }
  | { type: 'call-end'; index: number }
  | { type: 'call-abort'; index: number; issues: XmlIssue[] }
  | { type: 'finish'; result: Result }

export interface ToolStream<Result = ParseResult> {
  /** Reads one more chunk. It may split a tag, an entity or a surrogate pair. Once it has thrown, the stream is spent. */
  push(chunk: string): StreamEvent<Result>[]
  /** Ends the reply and frees its memory. The last event is `finish`. */
  end(options?: ParseOptions): StreamEvent<Result>[]
}

export interface RenderOptions {
  /** Default: the parser's first dialect, which is `xml` unless `dialects` says otherwise. */
  dialect?: Dialect
}
