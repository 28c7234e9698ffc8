// Built from lib/ by `npm run build:types`. Do not edit.
/* oxlint-disable */

/** The name of every markup in which calls are read and written. `docs/dialects.md` shows each. */
declare const DIALECTS: readonly [
  'xml',
  'hermes',
  'json',
  'qwen3-coder',
  'invoke',
  'dsml',
  'deepseek-v3',
  'pythonic',
  'glm',
  'kimi',
  'mistral',
  'llama',
  'harmony',
  'kimi-k3',
  'gemma4',
  'functiongemma',
  'tool-code',
  'react',
  'minimax-m3',
  'muse',
  'beam',
  'granite3',
  'phi4-mini',
  'functools',
  'lfm2',
  'command-a',
  'command-r',
  'hunyuan',
  'xing4',
  'inkling',
  'internlm',
  'apertus',
  'gigachat',
  'functionary',
  'plamo',
  'solar',
  'cwm',
]

/** A markup in which models write calls. */
type Dialect = (typeof DIALECTS)[number]
/** The markers of a model that no dialect covers, such as a fine-tune. They are matched exactly. */
interface Markers {
  /** What stands around a call. Its body is any that toolxml reads: JSON, Python or tags. */
  calls?: readonly {
    open: string
    close?: string
  }[]
  /** What stands around reasoning. */
  reasoning?: readonly {
    open: string
    close: string
  }[]
  /** Tokens that end the model's turn, and are left out of the text. */
  endOfTurn?: readonly string[]
}

/** The facts of one issue, ready to stand in a sentence. */
interface Facts {
  /** "the read_file call", or "the call". */
  call: string
  /** `"path"`, or "a value". */
  argument: string
  hasArgument: boolean
  /** The tool's name as the model wrote it, quoted. */
  name: string
  detail: string
  /** The tools that exist, as a list. */
  tools: string
}
declare const WORDS: {
  unknown_argument: (f: Facts) => [string, string]
  wrapped_value: (f: Facts) => [string, string]
  made_up_result: () => [string, string]
  quoted_call: (f: Facts) => [string, string]
  unclosed_call: (f: Facts) => [string, string]
  unclosed_argument: (f: Facts) => [string, string]
  unclosed_wrapper: (f: Facts) => [string, string]
  mismatched_closing_tag: (f: Facts) => [string, string]
  stray_closing_tag: (f: Facts) => [string, string]
  swapped_closing_tags: (f: Facts) => [string, string]
  missing_opening_tag: (f: Facts) => [string, string]
  doubled_tag: (f: Facts) => [string, string]
  needless_container: (f: Facts) => [string, string]
  space_in_tag: (f: Facts) => [string, string]
  damaged_marker: (f: Facts) => [string, string]
  name_spelling: (f: Facts) => [string, string]
  bare_text: (f: Facts) => [string, string]
  json_quotes: (f: Facts) => [string, string]
  json_bare_key: (f: Facts) => [string, string]
  json_trailing_comma: (f: Facts) => [string, string]
  json_raw_line_break: (f: Facts) => [string, string]
  json_python_literal: (f: Facts) => [string, string]
  json_lone_backslash: (f: Facts) => [string, string]
  json_string_arguments: (f: Facts) => [string, string]
  json_unclosed: (f: Facts) => [string, string]
  comment_between_arguments: (f: Facts) => [string, string]
  digit_separator: (f: Facts) => [string, string]
  json_fenced: (f: Facts) => [string, string]
  json_comment: (f: Facts) => [string, string]
  json_surplus_bracket: (f: Facts) => [string, string]
  json_joined: (f: Facts) => [string, string]
  extra_envelope: (f: Facts) => [string, string]
  call_in_name: (f: Facts) => [string, string]
  split_list: (f: Facts) => [string, string]
  empty_argument: (f: Facts) => [string, string]
  cut_off: (f: Facts) => [string, string]
  unfinished_value: (f: Facts) => [string, string]
  unfinished_call: (f: Facts) => [string, string]
  ambiguous_value_end: (f: Facts) => [string, string]
  leftover_closing_tag: (f: Facts) => [string, string]
  inside_unknown_element: (f: Facts) => [string, string]
  lone_opening_tag: (f: Facts) => [string, string]
  unopened_call: (f: Facts) => [string, string]
  loose_text: (f: Facts) => [string, string]
  call_between_prose: (f: Facts) => [string, string]
  fenced_call_before_call: () => [string, string]
  unclosed_reasoning: (f: Facts) => [string, string]
  unknown_tool: (f: Facts) => [string, string]
  missing_tool_name: (f: Facts) => [string, string]
  tool_definition: (f: Facts) => [string, string]
  missing_argument: (f: Facts) => [string, string]
  misspelt_argument: (f: Facts) => [string, string]
  forbidden_argument: (f: Facts) => [string, string]
  conflicting_values: (f: Facts) => [string, string]
  wrong_type: (f: Facts) => [string, string]
  not_in_enum: (f: Facts) => [string, string]
  out_of_range: (f: Facts) => [string, string]
  loses_digits: (f: Facts) => [string, string]
  placeholder: (f: Facts) => [string, string]
  invalid_json: (f: Facts) => [string, string]
  ambiguous_backslash: (f: Facts) => [string, string]
  ambiguous_bracket: (f: Facts) => [string, string]
  too_deep: (f: Facts) => [string, string]
  too_complex: () => [string, string]
  unreadable_call: (f: Facts) => [string, string]
  unknown_markers: (f: Facts) => [string, string]
  call_only_in_reasoning: (f: Facts) => [string, string]
  call_after_list: () => [string, string]
  repeated_call: (f: Facts) => [string, string]
  markup_in_value: (f: Facts) => [string, string]
  second_object: (f: Facts) => [string, string]
  argument_after_call: (f: Facts) => [string, string]
  text_after_call: (f: Facts) => [string, string]
  answer_beside_call: (f: Facts) => [string, string]
  call_after_made_up_turn: (f: Facts) => [string, string]
  broken_tag: (f: Facts) => [string, string]
  arguments_as_text: (f: Facts) => [string, string]
  dialect_not_allowed: (f: Facts) => [string, string]
  validation_failed: (f: Facts) => [string, string]
  pattern_mismatch: (f: Facts) => [string, string]
  call_beside_native: (f: Facts) => [string, string]
  joined_arguments: (f: Facts) => [string, string]
  undeclared_argument: (f: Facts) => [string, string]
  nested_envelope: (f: Facts) => [string, string]
  unquoted_attribute: (f: Facts) => [string, string]
  unexpected_attribute: (f: Facts) => [string, string]
  text_between_elements: (f: Facts) => [string, string]
  item_without_value: (f: Facts) => [string, string]
  misnumbered_items: (f: Facts) => [string, string]
  markup_in_list: (f: Facts) => [string, string]
  mixed_line_breaks: (f: Facts) => [string, string]
  escaped_apostrophe: (f: Facts) => [string, string]
  unescaped_path: (f: Facts) => [string, string]
  markdown_escape: (f: Facts) => [string, string]
  leaked_markup: (f: Facts) => [string, string]
  path_in_backticks: (f: Facts) => [string, string]
  unquoted_string: (f: Facts) => [string, string]
  invalid_python: (f: Facts) => [string, string]
  positional_argument: (f: Facts) => [string, string]
  python_variable: (f: Facts) => [string, string]
  python_expression: (f: Facts) => [string, string]
}
type ParserIssueCode = keyof typeof WORDS

interface Limits {
  /** The longest reply, in UTF-16 units. A longer one throws a `RangeError`. Default 32 Mi. */
  maxLength?: number
  /** The deepest nesting of elements or JSON. A deeper call is `retry`. Default 128. */
  maxDepth?: number
  /** The most issues listed for one reply. The rest are counted in `omittedIssues`. Default 100. */
  maxIssues?: number
}
/** Other names, for a model that was trained on another agent's tools. Calls come back under the real names. */
interface Aliases {
  /** From each alias to a tool: `{ Bash: 'execute_command' }`. */
  tools?: Readonly<Record<string, string>>
  /** For each tool, from each alias to one of its arguments: `{ read_file: { file_path: 'path' } }`. */
  arguments?: Readonly<Record<string, Readonly<Record<string, string>>>>
}
/** How a parser reads, whatever its tools. */
interface ReadingOptions {
  /** The markups to look for. Default: all. The first is the default of `render` and `prompt`. */
  dialects?: readonly Dialect[]
  markers?: Markers
  limits?: Limits
  /** Lets a tag value end at the end of a reply whose finish reason is a stop. Some providers report a cut so. */
  trustStop?: boolean
  /** The prompt ended with `<think>`, so the reply starts inside its reasoning. */
  startWithReasoning?: boolean
  /** The arguments, by name, whose XML entities are decoded. Other strings stay exactly as written. */
  decodeEntities?: readonly string[]
  /**
   * The arguments, by name and at any depth, whose one line is not trimmed between plain XML tags. The list replaces
   * the default: `old_` and `new_` with `string`, `str` or `text`, in any spelling.
   */
  verbatim?: readonly string[]
  aliases?: Aliases
  /** An argument that the schema does not list: `'keep'` (the default) passes it on with a note, `'retry'` refuses the call. */
  unknownArguments?: 'keep' | 'retry'
  /**
   * A call in a code fence beside prose: `'quote'` (the default) leaves it in the text. `'run'` is for a prompt that
   * teaches fenced calls: a fence that holds only calls then counts as the open.
   */
  fences?: 'quote' | 'run'
}

/** A JSON Schema, or a schema object that offers Standard JSON Schema, such as zod 4's. */
type ToolSchema = object
/** A tool, with its schema under any of the keys that SDKs use. With none, it takes no arguments. */
interface ToolDefinition {
  name: string
  description?: string
  parameters?: ToolSchema
  inputSchema?: ToolSchema
  input_schema?: ToolSchema
  parametersJsonSchema?: unknown
  schema?: ToolSchema
}
/** A tool as it stands, or in OpenAI's wrapper. */
type Tool =
  | ToolDefinition
  | {
      type: 'function'
      function: ToolDefinition
    }
/** A tool as an SDK types it, with members that may be null or absent. One without a name is refused when read. */
type SdkTool =
  | {
      [Key in keyof ToolDefinition]?: ToolDefinition[Key] | null
    }
  | {
      type: string
      function?: object
      custom?: object
      name?: string
    }
  | {
      toolSpec?: object
    }
  | {
      functionDeclarations?: readonly object[]
    }
type ToolList = readonly (Tool | SdkTool)[]
/** Tools by name. Each is a definition, which needs no `name`, or only its schema. */
type ToolRecord = {
  readonly [name: string]: object
}
/**
 * A call to one of `Tools`, as a union discriminated by `name`. `args` is the input type of the tool's schema or,
 * when it is validated, the output type.
 */
type CallOf<Tools extends ToolRecord, Validates extends boolean = false> = string extends keyof Tools
  ? ToolCall
  : {
      [Name in keyof Tools & string]: ToolCall<Name, ArgsOf<SchemaOf<Tools[Name]>, Validates>>
    }[keyof Tools & string]
type SchemaKey = 'parameters' | 'inputSchema' | 'input_schema' | 'schema'
type SchemaOf<Definition> = Definition extends {
  '~standard': unknown
}
  ? Definition
  : Exclude<Definition[keyof Definition & SchemaKey], undefined | null>
type Standard<Input = unknown, Output = unknown> = {
  '~standard': {
    types?: {
      input: Input
      output: Output
    }
  }
}
/** The AI SDK's `tool()` widens a schema to a union, in which only this member holds the type plainly. */
type SdkSchema = {
  _type: unknown
  jsonSchema: unknown
}
type ArgsOf<Schema, Validates> = [Extract<Schema, SdkSchema>] extends [never]
  ? [Extract<Schema, Standard>] extends [never]
    ? ShapeArgs<Schema, Validates>
    : TypeOf<Extract<Schema, Standard>, Validates>
  : Extract<Schema, SdkSchema>['_type']
type TypeOf<Schema, Validates> =
  Schema extends Standard<infer Input, infer Output> ? (false extends Validates ? Input : Output) : never
/** Of a raw shape, `{ path: z.string() }`. Any other schema gives untyped arguments. */
type ShapeArgs<Shape, Validates> = [Shape] extends [never]
  ? ToolCall['args']
  : [Shape] extends [Record<string, Standard>]
    ? WithOptionalKeys<{
        -readonly [Key in keyof Shape]: TypeOf<Shape[Key], Validates>
      }>
    : ToolCall['args']
type WithOptionalKeys<Args> = {
  [Key in keyof Args as undefined extends Args[Key] ? never : Key]: Args[Key]
} & {
  [Key in keyof Args as undefined extends Args[Key] ? Key : never]?: Args[Key]
}

interface ToolParserOptions<Tools = readonly Tool[], Validates extends boolean = boolean> extends ReadingOptions {
  /** A list, or a record by name, which types each call's `args` by its `name`. */
  tools: Tools
  /**
   * Runs each schema's own validator, or `pattern` for plain JSON Schema. A call's `args` are then the validator's
   * output, and a call that it refuses is a `retry`.
   */
  validate?: Validates
}
/** A call that a provider has parsed, as in OpenAI's `tool_calls`. */
interface NativeToolCall {
  id?: string | null
  name: string
  /** JSON text, however broken, or the object that the provider made of it. */
  arguments?: string | object | null
}
/** A reply as a provider gives it. */
interface ReplyMessage {
  text?: string | null
  /** Closed reasoning. A call in it is a draft. */
  reasoning?: string | null
  toolCalls?: readonly NativeToolCall[] | null
}
/** A message with its safe repairs made. A native call that is not safe stands as it came. */
interface RepairedMessage {
  text: string
  reasoning: string
  toolCalls: {
    id?: string
    name: string
    arguments: string
  }[]
}
/** Why the model stopped: `stop`, `length`, or a provider's own spelling such as `end_turn` or `MAX_TOKENS`. */
type FinishReason = 'stop' | 'length' | (string & {})
interface ParseOptions {
  /** Pass it whenever you have it: a cut between two arguments cannot be seen in the text. */
  finishReason?:
    | FinishReason
    | {
        unified?: string
        raw?: string
      }
    | null
}
interface ToolCall<Name extends string = string, Args = Record<string, unknown>> {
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
  /** `reply.slice(start, end)` is the call. In a message, these are offsets in its text or in the call's arguments. */
  start: number
  end: number
  /** Whether its markup needed a repair. Each repair is among the issues. */
  repaired: boolean
}
/** `call`: run the calls. `retry`: a call was meant but is not safe, so ask again. `text`: no call was meant. */
type Outcome = 'call' | 'retry' | 'text'
interface ParseResult<Call = ToolCall> {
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
}
/** The broad kind of a fault. Later releases may add to it. */
type IssueType =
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
type Severity = 'low' | 'medium' | 'high'
interface IssueLocation {
  /** Offsets in UTF-16 units, as `slice` takes them. */
  startIndex: number
  endIndex: number
  /** Of the start, counted from 1. */
  line: number
  column: number
}
/** Later releases may add codes. */
type IssueCode = ParserIssueCode | 'no_call' | 'several_calls' | 'custom_rule' | (string & {})
/** One fault in a reply. Plain data: it survives `JSON.stringify`. */
interface XmlIssue {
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
type StreamEvent<Result = ParseResult> =
  | {
      type: 'text'
      text: string
    }
  | {
      type: 'reasoning'
      text: string
    }
  | {
      type: 'call-start'
      index: number
      name: string
    }
  | {
      type: 'arg-delta'
      index: number
      name: string
      path?: (string | number)[]
      text: string
    }
  | {
      type: 'call-end'
      index: number
    }
  | {
      type: 'call-abort'
      index: number
      issues: XmlIssue[]
    }
  | {
      type: 'finish'
      result: Result
    }
interface ToolStream<Result = ParseResult> {
  /** Reads one more chunk. It may split a tag, an entity or a surrogate pair. Once it has thrown, the stream is spent. */
  push(chunk: string): StreamEvent<Result>[]
  /** Ends the reply and frees its memory. The last event is `finish`. */
  end(options?: ParseOptions): StreamEvent<Result>[]
}
interface RenderOptions {
  /** Default: the parser's first dialect, which is `xml` unless `dialects` says otherwise. */
  dialect?: Dialect
}

/** Why a reply was a `retry`, by what would mend it. `disabled`: it needed a repair, and those were off. */
type FailureCause =
  'cut' | 'missing_argument' | 'invalid_value' | 'unknown_name' | 'markup' | 'ambiguous_call' | 'disabled' | 'other'
interface EventFields {
  /** Milliseconds since the epoch. */
  time: number
  model?: string
  variant?: string
  /** Set in shadow mode, where the event tells what correction would have done. */
  shadow?: true
  /** The tool with the worst fault or, with no fault, the first one called. Absent unless it is one of your tools. */
  tool?: string
  dialect?: Dialect
  outcome: Outcome
  /** Each type once, in the order met. */
  issueTypes: IssueType[]
}
/** One reply was read. */
interface ReplyEvent extends EventFields {
  type: 'reply'
  /** Which try this reply is, from 1. */
  attempt: number
  /** The outcome is `call`, and a call needed a repair. */
  repaired: boolean
  /** Set when the outcome is `retry`. */
  cause?: FailureCause
  /** Why the reply could not be read, when detection itself failed. */
  reason?: string
  /** With `performanceMonitoring`: all of toolxml's work on the reply, and the part of it spent parsing. */
  timings?: {
    totalMs: number
    detectMs: number
  }
  /** The reply itself. Only with `includeReplyText`. */
  text?: string
}
/** One correction loop ended. Each of its replies has had an event of its own. */
interface LoopEvent extends EventFields {
  type: 'loop'
  /** How many times the model was asked. */
  attempt: number
  /** Why the loop ended. */
  reason: string
  /** With `performanceMonitoring`: the whole loop, and the part of it spent waiting for the model. */
  timings?: {
    totalMs: number
    modelMs: number
  }
}
type TelemetryEvent = ReplyEvent | LoopEvent
/** Nearest-rank percentiles, in milliseconds, to three significant digits. */
interface LatencySummary {
  count: number
  p50: number
  p95: number
  p99: number
  max: number
}
/** What one pipeline has seen since it was made. */
interface PipelineStats {
  replies: number
  outcomes: Record<Outcome, number>
  /** The `call` replies that needed a repair. */
  repaired: number
  /** For each type, the replies that had it. Types past the first hundred are counted as `(other)`. */
  issueTypes: Record<string, number>
  loops: {
    finished: number
    /** Those that asked the model again. */
    retried: number
    /** Those that asked again and ended in a call. */
    recovered: number
  }
  /** toolxml's time for a reply. Only with `performanceMonitoring`, once there has been a reply. */
  latency?: LatencySummary
}

export { DIALECTS }
export type {
  Aliases,
  CallOf,
  Dialect,
  FailureCause,
  FinishReason,
  IssueCode,
  IssueLocation,
  IssueType,
  LatencySummary,
  Limits,
  LoopEvent,
  Markers,
  NativeToolCall,
  Outcome,
  ParseOptions,
  ParseResult,
  PipelineStats,
  ReadingOptions,
  RenderOptions,
  RepairedMessage,
  ReplyEvent,
  ReplyMessage,
  SdkTool,
  Severity,
  StreamEvent,
  TelemetryEvent,
  Tool,
  ToolCall,
  ToolDefinition,
  ToolList,
  ToolParserOptions,
  ToolRecord,
  ToolSchema,
  ToolStream,
  XmlIssue,
}
