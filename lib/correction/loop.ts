import { wrongType } from '../checks'
import { isCut } from '../parser/finish'
import type { FinishReason, Outcome, ToolCall, XmlIssue } from '../parser/types'
import { Deadline } from './deadline'
import { type ChatMessage, ConversationFlowManager, type CorrectionMessage } from './flow'
import { noCallIssue, withReminders } from './loop-wording'
import { XmlCorrectionPipeline } from './pipeline'
import { callable, flag, list, record } from './settings'
import type { CorrectionResult, GuidanceStyle } from './types'

/** The model's reply. Give the finish reason if you have it: some cuts cannot be seen in the text. */
export type ModelReply = string | { text: string | null; finishReason?: FinishReason | null }

export interface GenerateContext {
  /** Fires on abort and on timeout. Pass it on to the request. */
  signal: AbortSignal
  /** From 1. */
  attempt: number
}

export interface CorrectionLoopOptions<Message extends ChatMessage> {
  /** Asks the model. What it throws is thrown on: retrying a failed request is its own business. */
  generate: (
    messages: (Message | CorrectionMessage)[],
    context: GenerateContext,
  ) => ModelReply | PromiseLike<ModelReply>
  messages: readonly Message[]
  /** Default: `new XmlCorrectionPipeline()`. */
  pipeline?: XmlCorrectionPipeline
  /** Also asks again after a reply with no call, and lists the tools. */
  requireCall?: boolean
  signal?: AbortSignal
  /** For the whole loop, not for each request. */
  timeoutMs?: number
}

/** Why a loop ended. The first two are successes. */
export type LoopReason =
  'call' | 'text' | 'max_attempts' | 'repeated_reply' | 'timeout' | 'aborted' | 'disabled' | 'detection_failed'

export interface CorrectionLoopResult<Message extends ChatMessage> {
  /** `retry` when the loop gave up. */
  outcome: Outcome
  reason: LoopReason
  /** The calls to run, all from the last reply. Empty unless the outcome is `call`. */
  calls: ToolCall[]
  /** The last reply's prose. Empty when the loop gave up. */
  text: string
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
export async function runWithCorrection<Message extends ChatMessage>(
  options: CorrectionLoopOptions<Message>,
): Promise<CorrectionLoopResult<Message>> {
  const loop = new Loop(record('options', options))
  const deadline = new Deadline(options.signal, options.timeoutMs)
  try {
    return loop.finish(await loop.run(deadline))
  } catch (error) {
    loop.record('retry', 'generate_failed')
    throw error
  } finally {
    deadline.release()
  }
}

class Loop<Message extends ChatMessage> {
  private readonly generate: CorrectionLoopOptions<Message>['generate']
  private readonly messages: readonly Message[]
  private readonly pipeline: XmlCorrectionPipeline
  private readonly requireCall: boolean
  private readonly flow: ConversationFlowManager<Message>
  private readonly started: number
  private readonly results: CorrectionResult[] = []
  private lastReply = ''
  private attempts = 0
  private modelMs = 0

  constructor({ generate, messages, pipeline, requireCall }: CorrectionLoopOptions<Message>) {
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
      const reply = await this.ask(deadline)
      if (deadline.signal.aborted) break
      const { text, finishReason } = readReply(reply)
      const result = pipeline.correct(text, { finishReason, attempt, answers })
      this.results.push(result)
      this.lastReply = text
      if (result.outcome === 'call') return 'call'
      if (result.outcome === 'text' && !this.requireCall) return 'text'

      flow.noteFailure(text)
      if (result.reason) return result.reason
      if (!pipeline.corrects) return 'disabled'
      if (result.outcome === 'text')
        result.issues.unshift(noCallIssue(text, isCut({ finishReason }), pipeline.parser.tools))
      if (flow.stopReason) return flow.stopReason
      const guidance = result.guidance ?? pipeline.generate(pipeline.analyze(result.issues, { attempt }))
      flow.injectCorrectionGuidance(withReminders(guidance, result, this.messages))
      answers = pipeline.levelAt(attempt)
    }
    return deadline.reason!
  }

  finish(reason: LoopReason): CorrectionLoopResult<Message> {
    const outcome = reason === 'call' || reason === 'text' ? reason : 'retry'
    const last = this.results.at(-1)
    const result: CorrectionLoopResult<Message> = {
      outcome,
      reason,
      calls: [],
      text: '',
      issues: last?.issues ?? [],
      attempts: this.attempts,
      cleanHistory: [...this.messages],
      fullHistory: this.flow.messages,
    }
    if (last && outcome !== 'retry') {
      result.calls = last.calls
      result.text = last.text
      result.cleanHistory.push({ role: 'assistant', content: last.message })
      result.fullHistory.push({ role: 'assistant', content: this.lastReply })
    }
    if (reason === 'detection_failed') result.error = last?.error
    this.record(outcome, reason)
    return result
  }

  record(outcome: Outcome, reason: string): void {
    const { attempts, results, started, modelMs } = this
    this.pipeline.recorder.loop({ outcome, reason, attempts, results, started, modelMs })
  }

  private async ask(deadline: Deadline): Promise<ModelReply | undefined> {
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

function readReply(reply: ModelReply | undefined): { text: string; finishReason?: FinishReason | null } {
  if (typeof reply === 'string') return { text: reply }
  // Chat APIs give null for a reply with no text.
  if (typeof reply?.text === 'string' || reply?.text === null) {
    return { text: reply.text ?? '', finishReason: reply.finishReason }
  }
  throw wrongType("generate's result", 'a string or { text, finishReason }', reply)
}
