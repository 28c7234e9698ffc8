// Built from lib/ by `npm run build:types`. Do not edit.
/* oxlint-disable */

import {
  ToolRecord,
  ToolParserOptions,
  ToolList,
  ReplyMessage,
  ParseOptions,
  ParseResult,
  CallOf,
  RepairedMessage,
  ToolStream,
  StreamEvent,
  ToolCall,
  RenderOptions,
  FinishReason,
  XmlIssue,
} from './types/shared/events.js'
export {
  Aliases,
  DIALECTS,
  Dialect,
  FailureCause,
  IssueCode,
  IssueLocation,
  IssueType,
  LatencySummary,
  Limits,
  LoopEvent,
  Markers,
  NativeToolCall,
  Outcome,
  PipelineStats,
  ReadingOptions,
  ReplyEvent,
  SdkTool,
  Severity,
  TelemetryEvent,
  Tool,
  ToolDefinition,
  ToolSchema,
} from './types/shared/events.js'
import { HostOptions, HostVerdict } from './types/shared/tool-xml.js'
export { ParsedTool, coercePrimitive, parseToolXML, parseXmlObject } from './types/shared/tool-xml.js'
export {
  ChatMessage,
  ContextSnapshot,
  ConversationFlowManager,
  CorrectionLoopOptions,
  CorrectionLoopResult,
  CorrectionMessage,
  FlowOptions,
  GenerateContext,
  LoopReason,
  MessageReply,
  ModelReply,
  runWithCorrection,
} from './types/shared/loop.js'
import { XmlCorrectionPipeline, XmlCorrectionOptions, Suggestion, ToolParams } from './types/shared/pipeline.js'
export {
  AttemptOptions,
  CorrectOptions,
  CorrectingStream,
  CorrectionGuidance,
  CorrectionResult,
  DetectionRule,
  GuidanceStyle,
  GuidanceTemplate,
  GuidanceTemplates,
  ModelCorrectionSettings,
  ModelInfo,
  PluginFailure,
  RepairStrategy,
  TemplateContext,
  XmlCorrectionConfig,
  XmlIssueType,
} from './types/shared/pipeline.js'

/** Which build of the core is running: the native addon or WebAssembly. Both give the same results. */
declare const engine: 'native' | 'wasm'

/**
 * Reads the tool calls in a model's reply: in any markup, typed by the tools' schemas, repaired when that is safe.
 * It keeps nothing between replies, so one parser serves any number of conversations.
 *
 * The type arguments are inferred. Without them, the type stands for a parser of any tools.
 */
declare class ToolParser<Tools extends ToolRecord = any, Validates extends boolean = any> {
  #private
  /** @throws {TypeError} for a bad option or tool, which it names. */
  constructor(options: ToolParserOptions<Tools | ToolList, Validates>)
  /**
   * Reads a whole reply: its text, or a message with the provider's own tool calls. Nothing that a model writes makes
   * it throw, the length limit aside.
   * @throws {RangeError} with code `TOOLXML_LIMIT` for a reply past `limits.maxLength`.
   * @throws {TypeError} when a validator is async.
   */
  parse(reply: string | ReplyMessage, options?: ParseOptions): ParseResult<CallOf<Tools, Validates>>
  /** The result of `parse`, and in `message` the reply with the repairs of its whole calls made. */
  repair(
    reply: ReplyMessage,
    options?: ParseOptions,
  ): ParseResult<CallOf<Tools, Validates>> & {
    message: RepairedMessage
  }
  repair(
    reply: string,
    options?: ParseOptions,
  ): ParseResult<CallOf<Tools, Validates>> & {
    message: string
  }
  /** Starts to read a reply chunk by chunk. However it is cut into chunks, it ends in the result of `parse`. */
  stream(): ToolStream<ParseResult<CallOf<Tools, Validates>>>
  /**
   * The events of a stream of chunks, the last being `finish`.
   * @param options Read once the chunks have ended, so `finishReason` may be set on it while they flow.
   */
  events(
    chunks: AsyncIterable<string> | Iterable<string>,
    options?: ParseOptions,
  ): AsyncGenerator<StreamEvent<ParseResult<CallOf<Tools, Validates>>>, void, undefined>
  /**
   * Writes a call that parses back to itself, for history and examples.
   * @throws {TypeError} when no text does, as when the call does not fit its tool.
   */
  render(call: Pick<ToolCall, 'name' | 'args'>, options?: RenderOptions): string
  /** The tools section of a system prompt: the tools, and how to call them in the dialect. */
  prompt(options?: RenderOptions): string
}

/** A preset's tool. Its schema is plain JSON Schema. */
interface PresetTool {
  readonly name: string
  readonly parameters: Readonly<Record<string, unknown>>
}

interface Presets {
  /** The tools of Cline, the coding agent. */
  readonly cline: readonly PresetTool[]
  /** The tools of the Roblox Studio web orchestrator. */
  readonly orchestrator: readonly PresetTool[]
}
/** Ready tool lists, for the `tools` option. They are frozen, since the whole process shares them. */
declare const presets: Presets
/** The tools of a pipeline that is given none: both presets as one list. Where both have a name, either schema may fit. */
declare const DEFAULT_TOOLS: readonly PresetTool[]

/** Prose between calls, trimmed. */
interface TextContent {
  type: 'text'
  content: string
  /** True at the end of the reply, where more of it may come. */
  partial: boolean
}
/** A call. Its values are trimmed and stay strings. `Name` and `Param` are the host's own types for the names. */
interface ToolUse<Name extends string = string, Param extends string = string> {
  type: 'tool_use'
  name: Name
  params: Partial<Record<Param, string>>
  /** True until the tool's closing tag has come, and always with `hold`. Do not run a partial call. */
  partial: boolean
  /** Eight random URL-safe characters, new at every parse. Not a secret. */
  call_id: string
  isNativeToolCall: false
}
type AssistantMessageContent<Name extends string = string, Param extends string = string> =
  TextContent | ToolUse<Name, Param>
/** The names that count as tags. */
interface HostNames {
  /** The tools to know, in place of Cline's. */
  toolNames?: readonly string[]
  /** The parameters to know, in place of Cline's. Any of them is allowed in any tool. */
  paramNames?: readonly string[]
}

interface AssistantMessageOptions extends HostNames {
  /** For a reply that is streaming: keeps every call partial, so that none runs before `finishAssistantMessage`. */
  hold?: boolean
  /** For a finished reply: makes the safe repairs, leaves an unsafe call partial, and gives a mere mention as text. */
  correct?: boolean
  /** With `correct`: why the model stopped. Pass it whenever you have it. */
  finishReason?: FinishReason | null
}
/** With the members of an enum as `toolNames`, the blocks' names are of that enum. A list of strings narrows nothing. */
declare function parseAssistantMessageV2<Name extends string, Param extends string = string>(
  text: string,
  options: AssistantMessageOptions & {
    toolNames: readonly Name[]
  } & (`${Name}` extends Name ? never : unknown),
): AssistantMessageContent<Name, Param>[]
/**
 * Splits a reply, or the part of it that has streamed in, into text and tool calls, exactly as Cline does. The types of
 * the names are those of the variable that takes the result, so they must match `toolNames` and `paramNames`.
 *
 * @example
 * parseAssistantMessageV2('Reading.\n<read_file><path>a.ts</path></read_file>')
 * // [{ type: 'text', content: 'Reading.', … }, { type: 'tool_use', name: 'read_file', params: { path: 'a.ts' }, … }]
 */
declare function parseAssistantMessageV2<Name extends string = string, Param extends string = string>(
  text: string,
  options?: AssistantMessageOptions,
): AssistantMessageContent<Name, Param>[]

interface FinishOptions extends HostNames, HostOptions {}
interface FinishedMessage<Name extends string = string, Param extends string = string> extends HostVerdict {
  /** The text before the first streamed call as it was, then the rest corrected. None is partial: run each call. */
  blocks: AssistantMessageContent<Name, Param>[]
  /** The call that the host was previewing, unless it runs next just as it was shown. Close its preview first. */
  withdrawn?: ToolUse<Name, Param>
}
/**
 * The verdict on a reply whose stream has ended, for a host that streamed it with `hold`, and so has run nothing yet.
 * The tools are those of `toolNames`, not the pipeline's.
 *
 * @example
 * finishAssistantMessage('<read_file>\n<path>a.ts\n</read_file>').blocks
 * // [{ type: 'tool_use', name: 'read_file', params: { path: 'a.ts' }, partial: false, … }]
 */
declare function finishAssistantMessage<Name extends string = string, Param extends string = string>(
  reply: string,
  options?: FinishOptions & {
    toolNames?: readonly Name[]
  },
): FinishedMessage<Name, Param>
/** For a host whose list of names is `string[]`: the type arguments name the types of its blocks. */
declare function finishAssistantMessage<Name extends string = string, Param extends string = string>(
  reply: string,
  options?: FinishOptions,
): FinishedMessage<Name, Param>

/**
 * The first string in a value that is not blank, trimmed. A number or boolean counts, as its text.
 *
 * Arrays are searched in order. In an object `query`, `value`, `text`, `label`, `name` and `title` come first. What
 * lies more than five levels down is ignored.
 */
declare function extractStringDeep(value: unknown): string | undefined
/**
 * Every leaf of a value that is not blank, five levels down at most: trimmed, as text, in order, without repeats.
 *
 * A value that is itself a string is read as a JSON array or as XML; failing that, it is split on commas and line
 * breaks or, with none of those, on spaces. Strings inside an array or object are never split.
 *
 * @returns `undefined` when there is no leaf.
 */
declare function toStringArrayFlexible(value: unknown): string[] | undefined

interface XMLOutputParserOptions {
  /** Keeps the spaces around the content. Default: `false`. */
  preserveWhitespace?: boolean
  /** Unescapes XML entities, once. Default: `true`. */
  unescape?: boolean
  /** Which of several occurrences `extract` returns. Default: `'first'`. */
  occurrence?: 'first' | 'last'
}
interface ExtractionResult {
  success: boolean
  /** For a tag that is never closed, the rest of the text. Empty after any other failure. */
  content: string
  /** Why `success` is false. */
  error?: string
  /** Present when `extract` had several occurrences to choose from. */
  warnings?: string[]
  metadata: {
    tag_found: boolean
    /** The outermost occurrences, an unclosed last one included. */
    num_occurrences: number
    /** `'partial'` for a tag that is never closed. Absent when none was found. */
    extraction_method?: 'scan' | 'partial'
  }
}
/**
 * Takes one phase, such as `<construction>` or `<think>`, out of a reply.
 *
 * @example
 * new XMLOutputParser().extract('<plan> Dig &amp; fill. </plan>', 'plan').content // 'Dig & fill.'
 */
declare class XMLOutputParser {
  private readonly trims
  private readonly unescapes
  private readonly occurrence
  constructor(options?: XMLOutputParserOptions)
  /** The content of the tag, inner tags included. Of nested tags of that name, the outermost. */
  extract(text: string, tagName: string): ExtractionResult
  /** One result for each occurrence, in order: none if the tag is absent, one failure if it cannot be looked for. */
  extractAll(text: string, tagName: string): ExtractionResult[]
  private read
}

/** Answers one native call. */
interface ToolMessage {
  role: 'tool'
  tool_call_id: string
  content: string
}

interface ValidationResult {
  valid: boolean
  issues: XmlIssue[]
}
interface CompletenessResult {
  complete: boolean
  /** The arguments that are required and have no value. */
  missing: string[]
  issues: XmlIssue[]
}
declare class XmlIssueDetector {
  private readonly pipeline
  private widened?
  /** Takes a pipeline to share, or the options of one. */
  constructor(pipeline?: XmlCorrectionPipeline | XmlCorrectionOptions<ToolList | ToolRecord>)
  detectIssues(message: string, options?: ParseOptions): XmlIssue[]
  /**
   * The faults in the markup of the calls, repairable or not. Names and values are not judged. In a text with no call,
   * the first tag that does not nest.
   */
  validateTagStructure(content: string): ValidationResult
  /**
   * Checks parsed arguments against the tool's schema. With no tool named, each argument given is taken as required
   * and must not be blank. The issues' locations are in a call made from `params`.
   */
  checkParameterCompleteness(params: ToolParams, toolName?: string): CompletenessResult
  /** The pipeline's own parser may be narrowed to dialects that do not read JSON. */
  private get jsonParser()
}
declare class CorrectionGuidanceGenerator {
  private readonly pipeline
  /** Takes a pipeline to share, or the options of one. */
  constructor(pipeline?: XmlCorrectionPipeline | XmlCorrectionOptions<ToolList | ToolRecord>)
  generateGuidance(issues: readonly XmlIssue[]): string
  /** One suggestion for each issue, quoting the fault with what leads up to it on its line. */
  createContextualSuggestions(issues: readonly XmlIssue[], originalMessage: string): Suggestion[]
  formatGuidanceMessage(suggestions: readonly Suggestion[]): string
}

export {
  CallOf,
  CorrectionGuidanceGenerator,
  DEFAULT_TOOLS,
  FinishReason,
  HostOptions,
  HostVerdict,
  ParseOptions,
  ParseResult,
  RenderOptions,
  RepairedMessage,
  ReplyMessage,
  StreamEvent,
  Suggestion,
  ToolCall,
  ToolList,
  ToolParams,
  ToolParser,
  ToolParserOptions,
  ToolRecord,
  ToolStream,
  XMLOutputParser,
  XmlCorrectionOptions,
  XmlCorrectionPipeline,
  XmlIssue,
  XmlIssueDetector,
  engine,
  extractStringDeep,
  finishAssistantMessage,
  parseAssistantMessageV2,
  presets,
  toStringArrayFlexible,
}
export type {
  AssistantMessageContent,
  AssistantMessageOptions,
  CompletenessResult,
  ExtractionResult,
  FinishOptions,
  FinishedMessage,
  HostNames,
  PresetTool,
  Presets,
  TextContent,
  ToolMessage,
  ToolUse,
  ValidationResult,
  XMLOutputParserOptions,
}
