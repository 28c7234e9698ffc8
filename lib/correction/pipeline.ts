import { finishOf } from '../parser/finish'
import type { ToolParser } from '../parser/tool-parser'
import type { ParseOptions, ParseResult, Tool, ToolParserOptions, XmlIssue } from '../parser/types'
import type { PipelineStats } from '../telemetry/events'
import { Recorder } from '../telemetry/recorder'
import { ModelProfile } from './adaptation'
import { parserFor } from './default-tools'
import { escapeMarkup } from './escape'
import { GuidanceWriter } from './guidance'
import { blocks, checkIssues, worstSeverity } from './issues'
import { PluginGuard } from './plugins'
import { Rules } from './rules'
import { callable, flag, LEVELS, list, readAttempt, readConfig, record, string } from './settings'
import { Strategies } from './strategies'
import type {
  AttemptOptions,
  CorrectionGuidance,
  CorrectionResult,
  CorrectOptions,
  GuidanceStyle,
  ModelCorrectionSettings,
  XmlCorrectionConfig,
  XmlCorrectionOptions,
} from './types'

const DEFAULT_MAX_ISSUES = 100

/** Finds the faults in a reply, repairs those that are safe, and words the rest for the model. */
export class XmlCorrectionPipeline {
  /** @internal */
  readonly parser: ToolParser
  /** @internal As the user gave them, so `tools` is absent for the defaults. */
  readonly parserOptions: Partial<ToolParserOptions>
  /** @internal */
  readonly recorder: Recorder
  /** @internal */
  readonly writer: GuidanceWriter

  private settings: Readonly<XmlCorrectionConfig>
  private readonly shadow: boolean
  private readonly strategies: Strategies
  private readonly rules?: Rules
  private readonly profile: ModelProfile

  constructor(config: XmlCorrectionOptions = {}) {
    this.settings = Object.freeze(readConfig(record('config', config)))
    const { tools, model, onError, variant } = config
    this.parserOptions = { ...record('parserOptions', config.parserOptions ?? {}), tools }
    this.parser = parserFor(this.parserOptions)

    this.shadow = flag('shadow', config.shadow ?? false)
    const profile = new ModelProfile(model ?? {}, this.settings.guidanceLevel)
    this.profile = profile
    const guard = new PluginGuard(onError === undefined ? undefined : callable('onError', onError))
    this.strategies = new Strategies(config.strategies ?? [], guard)
    if (list('rules', config.rules ?? []).length > 0) this.rules = new Rules(config.rules!, guard)
    this.writer = new GuidanceWriter(config.templates ?? {}, guard)
    this.recorder = new Recorder({
      telemetryEnabled: this.settings.telemetryEnabled,
      performanceMonitoring: this.settings.performanceMonitoring,
      includeReplyText: flag('includeReplyText', config.includeReplyText ?? false),
      // Loaded settings bring their own id.
      get model() {
        return profile.current.modelId || undefined
      },
      variant: variant === undefined ? undefined : string('variant', variant),
      shadow: this.shadow,
    })
  }

  /** The settings in force, defaults included. */
  get config(): Readonly<XmlCorrectionConfig> {
    return this.settings
  }

  /** Switches repair and guidance, from the next reply on. */
  get enabled(): boolean {
    return this.settings.enabled
  }

  set enabled(enabled: boolean) {
    this.settings = Object.freeze({ ...this.settings, enabled: flag('enabled', enabled) })
  }

  /** The faults in a reply. It is safe to run, once repaired, when all of them are `repairable`. */
  detect(assistantMessage: string, options?: ParseOptions): XmlIssue[] {
    const started = this.recorder.now()
    const found = this.inspect(string('assistantMessage', assistantMessage), options)
    const result = this.corrects || this.shadow ? found : withoutRepairs(found, assistantMessage)
    this.profile.noteIssues(found.issues)
    this.recorder.reply({ text: assistantMessage, result, attempt: 1, started, detected: this.recorder.now() })
    return found.issues
  }

  /** Decides what to tell the model. Each failed attempt raises the level by one. */
  analyze(issues: readonly XmlIssue[], options?: AttemptOptions): CorrectionGuidance {
    const attempt = readAttempt(options)
    const { modelId, commonIssues } = this.profile.current
    const wording =
      checkIssues(issues).length > 0 && this.corrects
        ? this.writer.compose(issues, { level: this.levelAt(attempt), attempt }, commonIssues)
        : { guidanceMessage: '', examples: [], preventionTips: [] }
    return {
      issues: [...issues],
      overallSeverity: worstSeverity(issues),
      ...wording,
      metadata: { detectionTime: Date.now(), parsingAttempt: attempt, modelInfo: modelId ? { modelId } : {} },
    }
  }

  /** The guidance as the text to send to the model. It is empty when there is nothing to say. */
  generate(guidance: CorrectionGuidance): string {
    const attempt = readAttempt({ attempt: record('guidance', guidance).metadata?.parsingAttempt })
    return this.corrects ? this.writer.join(guidance, { level: this.levelAt(attempt), attempt }) : ''
  }

  /**
   * The message with its safe repairs made or, when it is not safe, the guidance and the message with every `<`, `{`
   * and `[` escaped, in which no parser finds a call. Pass the finish reason if you know it.
   */
  apply(message: string, guidance: string, options?: ParseOptions): string {
    string('guidance', guidance)
    const found = this.parser.repair(string('message', message), options)
    const result = this.corrects ? this.strategies.rescue(found, message, this.parser, options) : found
    if (result.outcome !== 'retry') return this.corrects ? result.message : message
    const quoted = this.corrects && guidance ? `${guidance}\n\nYour attempt was:\n${message}` : message
    return escapeMarkup(quoted)
  }

  /** All four steps on one parse. Whatever the reply holds, it does not throw. */
  correct(message: string, options?: CorrectOptions): CorrectionResult {
    string('message', message)
    const attempt = readAttempt(options)
    const parser = options?.parser ?? this.parser
    // A wrong option is the programmer's error, and must not pass for a failure of detection.
    finishOf(options)
    const started = this.recorder.now()
    let found: CorrectionResult
    try {
      found = this.applySettings(parser.repair(message, options), message)
    } catch (error) {
      const reason = 'detection_failed'
      found = { outcome: 'retry', calls: [], text: '', reasoning: '', issues: [], message, reason, error }
      this.recorder.reply({ text: message, result: found, attempt, started, detected: this.recorder.now(), reason })
      return found
    }
    const detected = this.recorder.now()

    const corrected = this.corrects || this.shadow ? this.strategies.rescue(found, message, parser, options) : found
    const result = this.corrects ? corrected : withoutRepairs(found, message)
    this.profile.noteIssues(found.issues)
    if (this.corrects) {
      if (attempt > 1) this.profile.noteAnswer(options?.answers ?? this.levelAt(attempt - 1), result.outcome === 'call')
      if (result.outcome === 'retry') result.guidance = this.generate(this.analyze(result.issues, { attempt }))
    }
    this.recorder.reply({ text: message, result: this.shadow ? corrected : result, attempt, started, detected })
    return result
  }

  /** Running totals since the pipeline was made. They are kept with telemetry off too. */
  stats(): PipelineStats {
    return this.recorder.stats()
  }

  /** A copy of the model's settings, with what adaptation has learnt so far. */
  get modelSettings(): ModelCorrectionSettings {
    return structuredClone(this.profile.current)
  }

  /** The model's settings and the evidence behind them, as JSON with a format version. */
  saveModelSettings(): string {
    return this.profile.save()
  }

  /** Takes up what `saveModelSettings` wrote. Anything else throws and changes nothing. */
  loadModelSettings(json: string): void {
    this.profile.load(json)
  }

  /** @internal This pipeline for other tools. It shares the totals, the model's settings and the plug-ins. */
  withTools(tools: readonly Tool[]): XmlCorrectionPipeline {
    const parserOptions = { ...this.parserOptions, tools }
    const copy: this = Object.create(Object.getPrototypeOf(this))
    return Object.assign(copy, this, { parserOptions, parser: parserFor(parserOptions) })
  }

  /** @internal Whether repairs are made and guidance is given. */
  get corrects(): boolean {
    return this.settings.enabled && !this.shadow
  }

  /** @internal The level of the guidance that answers this attempt. */
  levelAt(attempt: number): GuidanceStyle {
    const first = LEVELS.indexOf(this.profile.current.preferredGuidanceStyle)
    return LEVELS[Math.min(first + attempt - 1, LEVELS.length - 1)]
  }

  /** @internal The parse behind `detect`. It counts nothing and learns nothing. */
  inspect(message: string, options?: ParseOptions): ParseResult {
    return this.applySettings(this.parser.parse(message, options), message)
  }

  /** Adds the issues of the rules, and drops those under the threshold. */
  private applySettings<Result extends ParseResult>(result: Result, message: string): Result {
    if (this.rules) {
      const room = (this.parserOptions.limits?.maxIssues ?? DEFAULT_MAX_ISSUES) - result.issues.length
      if (room > 0) result.issues = result.issues.concat(this.rules.find(message, room))
    }
    const { detectionThreshold } = this.settings
    if (detectionThreshold > 0) {
      result.issues = result.issues.filter((issue) => blocks(issue) || (issue.confidence ?? 1) >= detectionThreshold)
    }
    return result
  }
}

/** What a pipeline that may not repair returns: the calls up to the first that needs a repair. */
function withoutRepairs(found: ParseResult, message: string): CorrectionResult {
  const firstRepaired = found.calls.findIndex((call) => call.repaired)
  if (firstRepaired === -1 && found.outcome !== 'retry') return { ...found, message }
  const calls = firstRepaired === -1 ? found.calls : found.calls.slice(0, firstRepaired)
  return { ...found, outcome: 'retry', calls, message, reason: 'disabled' }
}
