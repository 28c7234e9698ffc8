import type {
  IssueType,
  ParseOptions,
  ParseResult,
  Severity,
  StreamEvent,
  Tool,
  ToolCall,
  ToolParserOptions,
  ToolStream,
  XmlIssue,
} from '../parser/types'
import type { Repairer } from './repairer'

/** The kind of an issue: another name for `IssueType`. */
export type XmlIssueType = IssueType

/** A call's arguments, by name. */
export type ToolParams = Readonly<Record<string, unknown>>

/** How much the guidance says. `docs/correction.md` shows what each level adds. */
export type GuidanceStyle = 'basic' | 'detailed' | 'comprehensive'

export interface XmlCorrectionConfig {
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

export interface ModelCorrectionSettings {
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

export interface ModelInfo {
  modelId?: string
}

export interface CorrectionGuidance {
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

export interface Suggestion {
  issueId: string
  text: string
  example?: string
}

/**
 * Rewrites a reply that is not safe to run, or returns nothing to pass. The rewrite counts only if it parses as a
 * call. What it says is the strategy's responsibility: a guessed value runs like any other.
 */
export type RepairStrategy = (message: string, issues: readonly XmlIssue[]) => string | null | undefined

export interface TemplateContext {
  /** toolxml's own wording. */
  text: string
  level: GuidanceStyle
  attempt: number
}

/** Words one finding, or returns nothing to keep toolxml's wording. */
export type GuidanceTemplate = (issue: XmlIssue, context: TemplateContext) => string | null | undefined

/**
 * Keyed by an issue's `code`, else its `type`, else `default`. The template under `message` words the whole
 * guidance, and is given its first issue.
 */
export type GuidanceTemplates = Readonly<Record<string, GuidanceTemplate>>

/** Adds an issue wherever its pattern matches. It never changes the outcome or the calls. */
export interface DetectionRule {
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
export interface PluginFailure {
  kind: 'strategy' | 'template' | 'rule'
  /** Its name or key, else its index. */
  name: string
  error: unknown
}

export interface XmlCorrectionOptions<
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

export interface AttemptOptions {
  /** Which of the model's attempts this reply is. Default 1. */
  attempt?: number
}

export interface CorrectOptions extends ParseOptions, AttemptOptions {
  /** @internal Reads this reply in place of the pipeline's own parser. */
  parser?: Repairer
  /** @internal What a pipeline that does not correct returns: the calls that the host's old parser gives. */
  asBefore?: ToolCall[]
  /** @internal The level of the guidance that this reply answers. Other conversations may have moved it since. */
  answers?: GuidanceStyle
}

export interface CorrectionResult<Call = ToolCall, Message = string> extends ParseResult<Call> {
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

export interface CorrectingStream<Call = ToolCall> extends ToolStream<CorrectionResult<Call>> {
  end(options?: CorrectOptions): StreamEvent<CorrectionResult<Call>>[]
}
