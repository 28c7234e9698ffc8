// Built from lib/ by `npm run build:types`. Do not edit.
/* oxlint-disable */

import {
  Tool,
  ToolParserOptions,
  IssueType,
  XmlIssue,
  Severity,
  ParseOptions,
  ToolCall,
  ParseResult,
  ToolStream,
  StreamEvent,
  ToolRecord,
  ToolList,
  CallOf,
  ReplyMessage,
  RepairedMessage,
  PipelineStats,
} from './events.js'

/** The kind of an issue: another name for `IssueType`. */
type XmlIssueType = IssueType
/** A call's arguments, by name. */
type ToolParams = Readonly<Record<string, unknown>>
/** How much the guidance says. `docs/correction.md` shows what each level adds. */
type GuidanceStyle = 'basic' | 'detailed' | 'comprehensive'
interface XmlCorrectionConfig {
  /** When false: no repair and no guidance, so `correct` gives `retry` for a call that needs a repair. Default true. */
  enabled: boolean
  /** From 0 to 1. Drops the findings of lower `confidence`, but never one that makes a call unsafe. Default 0. */
  detectionThreshold: number
  /** The most replies that one loop takes from the model, the first included. Default 3. */
  maxCorrectionAttempts: number
  /** The level after a first failed attempt. Each further one adds a level. Default `detailed`. */
  guidanceLevel: GuidanceStyle
  /** Publishes an event for each reply and each loop. Default false. */
  telemetryEnabled: boolean
  /** Adds timings to the events and to `stats()`. Default false. */
  performanceMonitoring: boolean
}
interface ModelCorrectionSettings {
  /** Names the model in guidance metadata and in events. */
  modelId: string
  /** The faults that this model makes most, commonest first. Guidance above `basic` warns against them. */
  commonIssues: IssueType[]
  /** Takes the place of `guidanceLevel`. */
  preferredGuidanceStyle: GuidanceStyle
  /** From 0 to 1: the moving average of how often guidance is answered with a call. */
  correctionSuccessRate: number
  /** Lets the pipeline learn the three settings above. */
  adaptationEnabled: boolean
}
interface ModelInfo {
  modelId?: string
}
interface CorrectionGuidance {
  issues: XmlIssue[]
  /** The worst among the issues, and `low` when there are none. */
  overallSeverity: Severity
  /** What is wrong, where, and what to do. Empty when there are no issues. */
  guidanceMessage: string
  /** The broken call, written correctly. */
  examples: string[]
  preventionTips: string[]
  metadata: {
    /** When the issues were analysed, in milliseconds since the epoch. */
    detectionTime: number
    /** Which attempt had the issues, from 1. */
    parsingAttempt: number
    modelInfo: ModelInfo
  }
}
interface Suggestion {
  issueId: string
  text: string
  example?: string
}
/**
 * Rewrites a reply that is not safe to run, or returns nothing to pass. The rewrite counts only if it parses as a
 * call. What it says is the strategy's responsibility: a guessed value runs like any other.
 */
type RepairStrategy = (message: string, issues: readonly XmlIssue[]) => string | null | undefined
interface TemplateContext {
  /** toolxml's own wording. */
  text: string
  level: GuidanceStyle
  attempt: number
}
/** Words one finding, or returns nothing to keep toolxml's wording. */
type GuidanceTemplate = (issue: XmlIssue, context: TemplateContext) => string | null | undefined
/**
 * Keyed by an issue's `code`, else its `type`, else `default`. The template under `message` words the whole
 * guidance, and is given its first issue.
 */
type GuidanceTemplates = Readonly<Record<string, GuidanceTemplate>>
/** Adds an issue wherever its pattern matches. It never changes the outcome or the calls. */
interface DetectionRule {
  /** In the syntax of Rust's `regex` crate, which has no look-around and no backreferences. */
  pattern: string
  /** The issue's `code`. Default `custom_rule`. */
  name?: string
  /** Default `custom_rule`. */
  type?: IssueType
  /** Default `low`. */
  severity?: Severity
  /** Default 1. */
  confidence?: number
  description?: string
  suggestion?: string
}
/** A strategy, template or rule that failed and was skipped. */
interface PluginFailure {
  kind: 'strategy' | 'template' | 'rule'
  /** Its name or key, else its index. */
  name: string
  error: unknown
}
interface XmlCorrectionOptions<
  Tools = readonly Tool[],
  Validates extends boolean = boolean,
> extends Partial<XmlCorrectionConfig> {
  /** Default: `DEFAULT_TOOLS`, and any other snake_case element with child elements, whose arguments no schema checks. */
  tools?: Tools
  /** Runs the schemas' own validators, as in `ToolParser`. */
  validate?: Validates
  /** `'run'` is for a prompt that teaches fenced calls, as in `ToolParser`. */
  fences?: ToolParserOptions['fences']
  /** `ToolParser`'s other options. */
  parserOptions?: Omit<ToolParserOptions<Tools, Validates>, 'tools'>
  model?: Partial<ModelCorrectionSettings>
  strategies?: readonly RepairStrategy[]
  templates?: GuidanceTemplates
  rules?: readonly DetectionRule[]
  /** Hears each failure of a strategy, template or rule. Default: one process warning for each that fails. */
  onError?: (failure: PluginFailure) => void
  /** Names this pipeline in its events. */
  variant?: string
  /** Acts as with `enabled: false`, while events and `stats()` tell what correction would have done. */
  shadow?: boolean
  /** Puts each reply's text in its event. */
  includeReplyText?: boolean
}
interface AttemptOptions {
  /** Which of the model's attempts this reply is. Default 1. */
  attempt?: number
}
interface CorrectOptions extends ParseOptions, AttemptOptions {}
interface CorrectionResult<Call = ToolCall, Message = string> extends ParseResult<Call> {
  /** The reply with its safe repairs made. Run `calls`, never this: for `retry` it still holds the broken call. */
  message: Message
  /** For `retry`: the text to send to the model. It is not escaped. */
  guidance?: string
  /** The strategy that rewrote the reply. The calls' offsets are then those of `message`. */
  strategy?: string
  /** Why a `retry` has no guidance. */
  reason?: 'disabled' | 'detection_failed'
  /** For `detection_failed`: what was thrown, such as the `RangeError` of the length limit. */
  error?: unknown
}
interface CorrectingStream<Call = ToolCall> extends ToolStream<CorrectionResult<Call>> {
  end(options?: CorrectOptions): StreamEvent<CorrectionResult<Call>>[]
}

/** Finds the faults in a reply, repairs those that are safe, and words the rest for the model. */
declare class XmlCorrectionPipeline<Tools extends ToolRecord = any, Validates extends boolean = any> {
  private settings
  private readonly shadow
  private readonly strategies
  private readonly rules?
  private readonly profile
  constructor(config?: XmlCorrectionOptions<Tools | ToolList, Validates>)
  /** The settings in force, defaults included. */
  get config(): Readonly<XmlCorrectionConfig>
  /** Switches repair and guidance, from the next reply on. */
  get enabled(): boolean
  set enabled(enabled: boolean)
  /** The faults in a reply. It is safe to run, once repaired, when all of them are `repairable`. */
  detect(assistantMessage: string, options?: ParseOptions): XmlIssue[]
  /** Decides what to tell the model. Each failed attempt raises the level by one. */
  analyze(issues: readonly XmlIssue[], options?: AttemptOptions): CorrectionGuidance
  /** The guidance as the text to send to the model. It is empty when there is nothing to say. */
  generate(guidance: CorrectionGuidance): string
  /**
   * The message with its safe repairs made or, when it is not safe, the guidance and the message with every `<`, `{`
   * and `[` escaped, in which no parser finds a call. Pass the finish reason if you know it.
   */
  apply(message: string, guidance: string, options?: ParseOptions): string
  /**
   * All four steps on one parse, of a text or of a message. Whatever the reply holds, it does not throw.
   * @throws {TypeError} when a validator is async.
   */
  correct(message: string, options?: CorrectOptions): CorrectionResult<CallOf<Tools, Validates>>
  correct(message: ReplyMessage, options?: CorrectOptions): CorrectionResult<CallOf<Tools, Validates>, RepairedMessage>
  correct(
    message: string | ReplyMessage,
    options?: CorrectOptions,
  ): CorrectionResult<CallOf<Tools, Validates>, string | RepairedMessage>
  correct(message: string, options?: CorrectOptions): CorrectionResult<CallOf<Tools, Validates>>
  /** Starts to read a reply chunk by chunk. It ends in the result of `correct`, whose options `end` takes. */
  stream(): CorrectingStream<CallOf<Tools, Validates>>
  /**
   * The events of a stream of chunks, the last being `finish` with the result of `correct`.
   * @param options Read once the chunks have ended, so `finishReason` may be set on it while they flow.
   */
  events(
    chunks: AsyncIterable<string> | Iterable<string>,
    options?: CorrectOptions,
  ): AsyncGenerator<StreamEvent<CorrectionResult<CallOf<Tools, Validates>>>, void, undefined>
  private openStream
  private read
  /** No validator has seen the result, unless the options bring a parser of their own. */
  private repair
  /** Strategies rewrite text, so they have no say in native calls. */
  private rescue
  private validate
  /** Applies the switches, words the guidance and counts the reply. */
  private conclude
  /** Running totals since the pipeline was made. They are kept with telemetry off too. */
  stats(): PipelineStats
  /** A copy of the model's settings, with what adaptation has learnt so far. */
  get modelSettings(): ModelCorrectionSettings
  /** The model's settings and the evidence behind them, as JSON with a format version. */
  saveModelSettings(): string
  /** Takes up what `saveModelSettings` wrote. Anything else throws and changes nothing. */
  loadModelSettings(json: string): void
  private copy
  /** Adds the issues of the rules, and drops those under the threshold. */
  private applySettings
}

export { XmlCorrectionPipeline }
export type {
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
  Suggestion,
  TemplateContext,
  ToolParams,
  XmlCorrectionConfig,
  XmlCorrectionOptions,
  XmlIssueType,
}
