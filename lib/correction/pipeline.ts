import { finishOf } from '../parser/finish'
import { checkReply, messageOf } from '../parser/message'
import { bodyOf } from '../parser/prompt'
import { whenReady } from '../parser/schemas'
import { eventsOf } from '../parser/stream'
import type { ToolParser } from '../parser/tool-parser'
import type {
  CallOf,
  ParseOptions,
  ParseResult,
  RepairedMessage,
  ReplyMessage,
  StreamEvent,
  ToolCall,
  ToolDefinition,
  ToolList,
  ToolParserOptions,
  ToolRecord,
  XmlIssue,
} from '../parser/types'
import type { PipelineStats } from '../telemetry/events'
import { Recorder } from '../telemetry/recorder'
import { ModelProfile } from './adaptation'
import { aliasesAmong } from './aliases'
import { parserFor } from './default-tools'
import { escapeMarkup } from './escape'
import { GuidanceWriter } from './guidance'
import { blocks, checkIssues, worstSeverity } from './issues'
import { PluginGuard } from './plugins'
import { Rules } from './rules'
import { callable, flag, LEVELS, list, readAttempt, readConfig, record, string } from './settings'
import { Strategies } from './strategies'
import { CorrectionStream } from './stream'
import type {
  AttemptOptions,
  CorrectingStream,
  CorrectionGuidance,
  CorrectionResult,
  CorrectOptions,
  GuidanceStyle,
  ModelCorrectionSettings,
  XmlCorrectionConfig,
  XmlCorrectionOptions,
} from './types'

const DEFAULT_MAX_ISSUES = 100

/** The result for a text or a message. */
export type AnyCorrection = CorrectionResult<ToolCall, string | RepairedMessage>

/** One reply on its way through `correct`. */
interface Reading {
  /** As it came. */
  reply: string | RepairedMessage
  /** What the parser and the rules found. */
  found: AnyCorrection
  /** What the strategies made of that. */
  rescued: AnyCorrection
  options?: CorrectOptions
  /** `recorder.now()` before the parse, and after it. */
  started: number
  detected: number
}

/** Finds the faults in a reply, repairs those that are safe, and words the rest for the model. */
export class XmlCorrectionPipeline<Tools extends ToolRecord = any, Validates extends boolean = any> {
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

  constructor(config: XmlCorrectionOptions<Tools | ToolList, Validates> = {}) {
    this.settings = Object.freeze(readConfig(record('config', config)))
    const { tools, model, onError, variant } = config
    this.parserOptions = { ...record('parserOptions', config.parserOptions ?? {}), tools } as Partial<ToolParserOptions>
    if (config.validate !== undefined) this.parserOptions.validate = config.validate
    if (config.fences !== undefined) this.parserOptions.fences = config.fences
    this.parser = parserFor(this.parserOptions)

    this.shadow = flag('shadow', config.shadow ?? false)
    const profile = new ModelProfile(model ?? {}, this.settings.guidanceLevel)
    this.profile = profile
    const guard = new PluginGuard(onError === undefined ? undefined : callable('onError', onError))
    this.strategies = new Strategies(config.strategies ?? [], guard)
    if (list('rules', config.rules ?? []).length > 0) this.rules = new Rules(config.rules!, guard)
    this.writer = new GuidanceWriter(config.templates ?? {}, guard, (dialect) =>
      bodyOf((name, args) => this.parser.sketch({ name, args }, { dialect })),
    )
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
    const { toolNames } = this.parser
    this.recorder.reply({
      text: assistantMessage,
      result,
      toolNames,
      attempt: 1,
      started,
      detected: this.recorder.now(),
    })
    return found.issues
  }

  /** Decides what to tell the model. Each failed attempt raises the level by one. */
  analyze(issues: readonly XmlIssue[], options?: AttemptOptions): CorrectionGuidance {
    const attempt = readAttempt(options)
    const { modelId, commonIssues } = this.profile.current
    const wording =
      checkIssues(issues).length > 0 && this.corrects
        ? this.writer.compose(issues, { level: this.levelAt(attempt), attempt }, commonIssues, this.parser.tools)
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
    return this.corrects ? this.writer.join(guidance, { level: this.levelAt(attempt), attempt }, this.parser.tools) : ''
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
  // Once more, since `ReturnType` and a function that takes this method see only the last signature.
  correct(message: string, options?: CorrectOptions): CorrectionResult<CallOf<Tools, Validates>>
  correct(message: string | ReplyMessage, options?: CorrectOptions): CorrectionResult<unknown, unknown> {
    return this.validate(this.read(message, options))
  }

  /** @internal `correct`, which awaits the validators. */
  async correctAsync(message: string | ReplyMessage, options?: CorrectOptions): Promise<AnyCorrection> {
    const { validators } = this.parser
    if (!validators) return this.correct(message, options) as AnyCorrection
    const reading = this.read(message, options)
    return this.conclude(reading, await validators.applyAsync(reading.rescued, sourceOf(reading)))
  }

  /** Starts to read a reply chunk by chunk. It ends in the result of `correct`, whose options `end` takes. */
  stream(): CorrectingStream<CallOf<Tools, Validates>> {
    return this.openStream()
  }

  /**
   * The events of a stream of chunks, the last being `finish` with the result of `correct`.
   * @param options Read once the chunks have ended, so `finishReason` may be set on it while they flow.
   */
  events(
    chunks: AsyncIterable<string> | Iterable<string>,
    options?: CorrectOptions,
  ): AsyncGenerator<StreamEvent<CorrectionResult<CallOf<Tools, Validates>>>, void, undefined> {
    return eventsOf(() => this.openStream(), chunks, options)
  }

  private openStream() {
    type Result = CorrectionResult<CallOf<Tools, Validates>>
    const stream = this.parser.open((result, message, options) => {
      // Only a reply that needs a repair is read again, to make it.
      const isSound = !result.calls.some((call) => call.repaired)
      return this.validate(this.read(message, options, isSound ? () => ({ ...result, message }) : undefined)) as Result
    })
    const refuse = (error: RangeError) =>
      this.validate(
        this.read('', undefined, () => {
          throw error
        }),
      ) as Result
    return new CorrectionStream(stream, refuse)
  }

  private read(given: string | ReplyMessage, options?: CorrectOptions, parse?: () => AnyCorrection): Reading {
    // A wrong argument is the programmer's error, and must not pass for a failure of detection.
    if (typeof given !== 'string') checkReply('message', given)
    readAttempt(options)
    finishOf(options)
    const reply = typeof given === 'string' ? given : messageOf(given)
    const started = this.recorder.now()
    let found: AnyCorrection
    try {
      found = this.applySettings(parse ? parse() : this.repair(reply, options), textOf(reply))
    } catch (error) {
      const reason = 'detection_failed'
      found = {
        outcome: 'retry',
        calls: [],
        quotedCalls: [],
        text: '',
        reasoning: '',
        issues: [],
        message: reply,
        reason,
        error,
      }
    }
    const detected = this.recorder.now()
    const rescued = found.reason || !(this.corrects || this.shadow) ? found : this.rescue(found, reply, options)
    return { reply, found, rescued, options, started, detected }
  }

  /** No validator has seen the result, unless the options bring a parser of their own. */
  private repair(reply: string | ReplyMessage, options?: CorrectOptions): AnyCorrection {
    if (options?.parser && typeof reply === 'string') return options.parser.repair(reply, options)
    return this.parser.read(reply, options, true) as AnyCorrection
  }

  /** Strategies rewrite text, so they have no say in native calls. */
  private rescue(found: AnyCorrection, reply: string | RepairedMessage, options?: CorrectOptions): AnyCorrection {
    if (found.outcome !== 'retry' || (typeof reply !== 'string' && reply.toolCalls.length > 0)) return found
    const parser = options?.parser ?? { repair: (text, given) => this.repair(text, given) as CorrectionResult }
    const rescued = this.strategies.rescue(found as CorrectionResult, textOf(reply), parser, options)
    if (typeof reply === 'string' || rescued === found) return rescued
    return { ...rescued, reasoning: reply.reasoning + rescued.reasoning, message: { ...reply, text: rescued.message } }
  }

  private validate(reading: Reading): AnyCorrection {
    const validators = reading.options?.parser ? undefined : this.parser.validators
    return this.conclude(reading, validators ? validators.apply(reading.rescued, sourceOf(reading)) : reading.rescued)
  }

  /** Applies the switches, words the guidance and counts the reply. */
  private conclude(
    { reply, found, rescued, options, started, detected }: Reading,
    corrected: AnyCorrection,
  ): AnyCorrection {
    const attempt = readAttempt(options)
    const text = textOf(reply)
    const toolNames = options?.parser?.toolNames ?? this.parser.toolNames
    if (found.reason) {
      this.recorder.reply({ text, result: found, toolNames, attempt, started, detected, reason: found.reason })
      return found
    }
    const unaided = rescued === found ? corrected : found
    const result = this.corrects ? corrected : uncorrected(unaided, reply, options?.asBefore)
    this.profile.noteIssues(unaided.issues)
    if (this.corrects) {
      if (attempt > 1) this.profile.noteAnswer(options?.answers ?? this.levelAt(attempt - 1), result.outcome === 'call')
      if (result.outcome === 'retry') result.guidance = this.generate(this.analyze(result.issues, { attempt }))
    }
    this.recorder.reply({ text, result: this.shadow ? corrected : result, toolNames, attempt, started, detected })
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

  /**
   * @internal This pipeline for a request's tools. It shares the totals, the model's settings and the plug-ins. A
   * request has only JSON Schemas, so each tool is checked by the validator of the pipeline's tool of that name. Its
   * arguments stay as they came, since the client will run its own validator on them.
   */
  withTools(tools: readonly ToolDefinition[], defaults?: Partial<ToolParserOptions>): XmlCorrectionPipeline {
    const withValidator = (tool: ToolDefinition) => {
      const check = this.parser.validators && this.parser.tools.find(({ name }) => name === tool.name)?.validate
      if (!check) return tool
      const validate = (value: unknown) =>
        whenReady(check(structuredClone(value)), (verdict) => (verdict.issues ? verdict : { value }))
      return { ...tool, parameters: tool.parameters ?? { type: 'object' }, schema: { '~standard': { validate } } }
    }
    const aliases = aliasesAmong(this.parserOptions.aliases, tools)
    const parserOptions = { ...defaults, ...this.parserOptions, aliases, tools: tools.map(withValidator) }
    return this.copy({ parserOptions, parser: parserFor(parserOptions) })
  }

  /** @internal This pipeline, whose events name a request's model unless it has one of its own. */
  forRequest(model: string | undefined, isNative: boolean): XmlCorrectionPipeline {
    return this.copy({ recorder: this.recorder.forRequest(model, isNative) })
  }

  private copy(changes: Partial<XmlCorrectionPipeline>): XmlCorrectionPipeline {
    return Object.assign(Object.create(Object.getPrototypeOf(this)), this, changes)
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

function textOf(reply: string | RepairedMessage): string {
  return typeof reply === 'string' ? reply : reply.text
}

/** What the calls' offsets are in. */
function sourceOf({ reply, rescued }: Reading): string | RepairedMessage {
  return rescued.strategy === undefined ? reply : rescued.message
}

/** What a pipeline that does not correct returns. In a host that had a parser of its own, that parser decides. */
function uncorrected(found: ParseResult, message: AnyCorrection['message'], asBefore?: ToolCall[]): AnyCorrection {
  if (!asBefore) return withoutRepairs(found, message)
  if (asBefore.length > 0) return { ...found, outcome: 'call', calls: asBefore, message }
  if (found.outcome === 'text') return { ...found, message }
  return { ...found, outcome: 'retry', calls: [], message, reason: 'disabled' }
}

/** The calls up to the first that needs a repair. */
function withoutRepairs<Message>(found: ParseResult, message: Message): CorrectionResult<ToolCall, Message> {
  const firstRepaired = found.calls.findIndex((call) => call.repaired)
  if (firstRepaired === -1 && found.outcome !== 'retry') return { ...found, message }
  const calls = firstRepaired === -1 ? found.calls : found.calls.slice(0, firstRepaired)
  return { ...found, outcome: 'retry', calls, message, reason: 'disabled' }
}
