import { wrongType } from '../checks'
import { isCut } from '../parser/finish'
import { checkReply, messageOf } from '../parser/message'
import type {
  CallOf,
  FinishReason,
  Outcome,
  ParseOptions,
  RepairedMessage,
  ReplyMessage,
  ToolCall,
  ToolRecord,
  XmlIssue,
} from '../parser/types'
import { Deadline } from './deadline'
import { type ChatMessage, ConversationFlowManager, type CorrectionMessage } from './flow'
import { assistantMessage, toolMessages, withIds } from './history'
import { noCallIssue, withReminders } from './loop-wording'
import { type AnyCorrection, XmlCorrectionPipeline } from './pipeline'
import { askForCall } from './required-call'
import { callable, flag, list, record } from './settings'
import type { GuidanceStyle } from './types'

/** The model's reply. Give the finish reason if you have it: some cuts cannot be seen in the text. */
export type ModelReply = string | { text: string | null; finishReason?: FinishReason | null }

/** The model's reply as a provider gives it. With `toolCalls`, even if empty, the history has native calls. */
export interface MessageReply extends ReplyMessage, ParseOptions {}

export interface GenerateContext {
  /** Fires on abort and on timeout. Pass it on to the request. */
  signal: AbortSignal
  /** From 1. */
  attempt: number
}

export interface CorrectionLoopOptions<
  Message extends ChatMessage,
  Pipeline = XmlCorrectionPipeline,
  Reply = ModelReply,
> {
  /** Asks the model. What it throws is thrown on: retrying a failed request is its own business. */
  generate: (messages: (Message | CorrectionMessage)[], context: GenerateContext) => Reply | PromiseLike<Reply>
  messages: readonly Message[]
  /** Default: `new XmlCorrectionPipeline()`. */
  pipeline?: Pipeline
  /** Also asks again after a reply with no call, and lists the tools. */
  requireCall?: boolean
  signal?: AbortSignal
  /** For the whole loop, not for each request. */
  timeoutMs?: number
  /** @internal Hears the result of each reply, and may put another in its place. */
  review?: (result: AnyCorrection) => AnyCorrection
}

/** Why a loop ended. The first two are successes. */
export type LoopReason =
  'call' | 'text' | 'max_attempts' | 'repeated_reply' | 'timeout' | 'aborted' | 'disabled' | 'detection_failed'

export interface CorrectionLoopResult<Message extends ChatMessage, Call = ToolCall> {
  /** `retry` when the loop gave up. */
  outcome: Outcome
  reason: LoopReason
  /** The calls to run, all from the last reply. Empty unless the outcome is `call`. */
  calls: Call[]
  /** The last reply's prose. Empty when the loop gave up. */
  text: string
  /** The calls that the last reply only quotes. They are not run. */
  quotedCalls: Call[]
  /** The last reply's issues. */
  issues: XmlIssue[]
  /** How many times the model was asked. */
  attempts: number
  /** To show a person: the given messages and, on success, the last reply with its repairs made. */
  cleanHistory: (Message | CorrectionMessage)[]
  /** The given messages, then every reply as it came and the guidance that answered it. */
  fullHistory: (Message | CorrectionMessage)[]
  /** For `detection_failed`: what was thrown. */
  error?: unknown
}

/** Asks the model until a reply is safe to run, repairing what can be repaired and explaining what cannot. */
export async function runWithCorrection<
  Message extends ChatMessage,
  Tools extends ToolRecord = any,
  Validates extends boolean = any,
>(
  options: CorrectionLoopOptions<Message, XmlCorrectionPipeline<Tools, Validates>, ModelReply | MessageReply>,
): Promise<CorrectionLoopResult<Message, CallOf<Tools, Validates>>> {
  const loop = new Loop(record('options', options))
  const deadline = new Deadline(options.signal, options.timeoutMs)
  try {
    return loop.finish(await loop.run(deadline)) as CorrectionLoopResult<Message, CallOf<Tools, Validates>>
  } catch (error) {
    loop.record('retry', 'generate_failed')
    throw error
  } finally {
    deadline.release()
  }
}

type Options<Message extends ChatMessage> = CorrectionLoopOptions<
  Message,
  XmlCorrectionPipeline,
  ModelReply | MessageReply
>

/** One reply, checked. */
interface Attempt {
  /** A text, or a message whose native calls all have ids. */
  reply: string | RepairedMessage
  /** The model calls tools natively, so a call in its text goes into the history as a native one. */
  isNative: boolean
  finishReason: ParseOptions['finishReason']
}

class Loop<Message extends ChatMessage> {
  private readonly generate: Options<Message>['generate']
  private readonly review: Options<Message>['review']
  private readonly messages: readonly Message[]
  private readonly pipeline: XmlCorrectionPipeline
  private readonly requireCall: boolean
  private readonly flow: ConversationFlowManager<Message>
  private readonly started: number
  private readonly results: AnyCorrection[] = []
  private last?: Attempt
  private attempts = 0
  private modelMs = 0

  constructor({ generate, messages, pipeline, requireCall, review }: Options<Message>) {
    this.review = review
    this.generate = callable('generate', generate)
    this.messages = [...list('messages', messages)]
    this.pipeline = pipeline ?? new XmlCorrectionPipeline()
    if (typeof this.pipeline.correct !== 'function') throw wrongType('pipeline', 'an XmlCorrectionPipeline', pipeline)
    this.requireCall = flag('requireCall', requireCall ?? false)
    this.flow = new ConversationFlowManager({ messages, pipeline: this.pipeline })
    this.started = this.pipeline.recorder.now()
  }

  async run(deadline: Deadline): Promise<LoopReason> {
    const { pipeline, flow } = this
    let answers: GuidanceStyle | undefined
    while (!deadline.reason) {
      const attempt = ++this.attempts
      const given = await this.ask(deadline)
      if (deadline.signal.aborted) break
      const { reply, finishReason } = (this.last = readReply(given))
      const found = await deadline.race(() => pipeline.correctAsync(reply, { finishReason, attempt, answers }))
      if (!found) break
      const result = this.review?.(found) ?? found
      this.results.push(result)
      if (result.outcome === 'call') return 'call'
      if (result.outcome === 'text' && !this.requireCall) return 'text'

      const ids = this.noteFailure(reply)
      if (result.reason) return this.stop(result.reason, ids)
      if (!pipeline.corrects) return this.stop('disabled', ids)
      if (result.outcome === 'text') Object.assign(result, askForCall(result))
      if (result.outcome === 'text') {
        const text = typeof reply === 'string' ? reply : reply.text
        result.issues.unshift(noCallIssue(text, isCut({ finishReason }), pipeline.parser.tools))
      }
      if (flow.stopReason) return this.stop(flow.stopReason, ids)
      this.guide(result, ids, attempt)
      answers = pipeline.levelAt(attempt)
    }
    return deadline.reason!
  }

  /** Adds the reply to the history, and returns the ids of its native calls. */
  private noteFailure(reply: string | RepairedMessage): string[] {
    if (typeof reply === 'string') {
      this.flow.noteFailure(reply)
      return []
    }
    const parts = [
      /\S/.test(reply.text) ? reply.text : reply.reasoning,
      ...reply.toolCalls.flatMap((call) => [call.name, call.arguments]),
    ]
    this.flow.noteFailure(parts.join('\0'), assistantMessage(reply, this.pipeline.parser.toolNames))
    return reply.toolCalls.map(({ id }) => id!)
  }

  private guide(result: AnyCorrection, ids: string[], attempt: number): void {
    const { pipeline, flow, messages } = this
    const word = (issues: XmlIssue[]) => pipeline.generate(pipeline.analyze(issues, { attempt }))
    const remind = (guidance: string) =>
      withReminders(guidance, result.calls.length > 0 || ids.length > 1, messages, result.issues)
    if (ids.length === 0) flow.injectCorrectionGuidance(remind(result.guidance ?? word(result.issues)))
    else flow.answer(toolMessages(ids, result.issues, (own) => remind(ids.length > 1 ? word(own) : result.guidance!)))
  }

  /** The last calls are answered too, so that the conversation can go on from the full history. */
  private stop(reason: LoopReason, ids: string[]): LoopReason {
    this.flow.answer(ids.map((id) => ({ role: 'tool', tool_call_id: id, content: 'This call was not run.' })))
    return reason
  }

  finish(reason: LoopReason): CorrectionLoopResult<Message> {
    const outcome = reason === 'call' || reason === 'text' ? reason : 'retry'
    const last = this.results.at(-1)
    const result: CorrectionLoopResult<Message> = {
      outcome,
      reason,
      calls: [],
      text: '',
      quotedCalls: last?.quotedCalls ?? [],
      issues: last?.issues ?? [],
      attempts: this.attempts,
      cleanHistory: [...this.messages],
      fullHistory: this.flow.messages,
    }
    if (last && outcome !== 'retry') {
      const { calls, clean, full } = this.accept(last, this.last!)
      result.calls = calls
      result.text = last.text
      result.cleanHistory.push(clean)
      result.fullHistory.push(full)
    }
    if (reason === 'detection_failed') result.error = last?.error
    this.record(outcome, reason)
    return result
  }

  /** The calls to run, and the reply for each history. */
  private accept(
    { calls, message, text }: AnyCorrection,
    { reply, isNative }: Attempt,
  ): { calls: ToolCall[]; clean: CorrectionMessage; full: CorrectionMessage } {
    const { parser } = this.pipeline
    if (typeof message === 'string' || !isNative || calls.length === 0) {
      const said = (each: string | RepairedMessage) =>
        ({ role: 'assistant', content: typeof each === 'string' ? each : each.text }) as const
      return { calls, clean: said(message), full: said(reply) }
    }
    let { toolCalls } = message
    if (toolCalls.length === 0) {
      calls = withIds(calls)
      // The history shows what the model gave, not what a validator made of it.
      const given = parser.validators ? parser.read(message, { finishReason: this.last!.finishReason }).calls : calls
      toolCalls = calls.map(({ id, name }, index) => ({ id, name, arguments: JSON.stringify(given[index].args) }))
    }
    const entry = assistantMessage(
      { text, toolCalls },
      calls.map(({ name }) => name),
    )
    return { calls, clean: entry, full: entry }
  }

  record(outcome: Outcome, reason: string): void {
    const { attempts, results, started, modelMs } = this
    const { recorder, parser } = this.pipeline
    recorder.loop({ outcome, reason, attempts, results, toolNames: parser.toolNames, started, modelMs })
  }

  private async ask(deadline: Deadline): Promise<ModelReply | MessageReply | undefined> {
    const { generate, pipeline } = this
    const asked = pipeline.recorder.now()
    try {
      return await deadline.race(() =>
        generate(this.flow.messages, { signal: deadline.signal, attempt: this.attempts }),
      )
    } finally {
      this.modelMs += pipeline.recorder.now() - asked
    }
  }
}

function readReply(given: unknown): Attempt {
  checkReply("generate's result", given)
  if (typeof given === 'string') return { reply: given, isNative: false, finishReason: undefined }
  const { finishReason } = given as MessageReply
  const isNative = 'toolCalls' in given
  if (isNative || 'reasoning' in given) {
    const message = messageOf(given)
    return { reply: { ...message, toolCalls: withIds(message.toolCalls) }, isNative, finishReason }
  }
  // Chat APIs give null for a reply with no text.
  if (given.text === undefined) throw wrongType("generate's text", 'a string or null', given.text)
  return { reply: messageOf(given).text, isNative, finishReason }
}
