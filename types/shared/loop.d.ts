// Built from lib/ by `npm run build:types`. Do not edit.
/* oxlint-disable */

import { XmlIssue, ParseOptions, FinishReason, ToolCall, Outcome, ReplyMessage, ToolRecord, CallOf } from './events.js'
import { XmlCorrectionPipeline, CorrectionGuidance } from './pipeline.js'

/** A chat message. A host's own messages may hold anything else: they pass through untouched. */
interface ChatMessage {
  role: string
  content?: unknown
}
/**
 * A message that toolxml adds: the model's reply, or the guidance that answers it. Native calls are answered by a
 * `ToolMessage` each, which a host that has native calls has among its own message types.
 */
interface CorrectionMessage {
  role: 'assistant' | 'user'
  content: string
  tool_calls?: {
    id: string
    type: 'function'
    function: {
      name: string
      arguments: string
    }
  }[]
}
/** One failed attempt, as plain data. */
interface ContextSnapshot {
  /** The version of this format. */
  version: 1
  message: string
  issues: XmlIssue[]
  /** From 1. */
  attempt: number
}
interface FlowOptions<Message extends ChatMessage> {
  /** The conversation so far. It is copied, never changed. */
  messages?: readonly Message[]
  pipeline?: XmlCorrectionPipeline
}
/** The state of one turn's correction loop, for a host that keeps its own loop. Make a new one for each turn. */
declare class ConversationFlowManager<Message extends ChatMessage = ChatMessage> {
  private readonly pipeline
  private readonly history
  private readonly failedReplies
  private attempts
  private repeated
  private awaitingGuidance
  constructor(options?: FlowOptions<Message>)
  /** A copy of the history to send to the model: the given messages, then each failed attempt and its guidance. */
  get messages(): (Message | CorrectionMessage)[]
  /** Adds a failed attempt to the history. */
  preserveContext(malformedMessage: string, options?: ParseOptions): ContextSnapshot
  /** Adds the guidance to the history, as the user's message. */
  injectCorrectionGuidance(guidance: string | CorrectionGuidance): void
  /** Whether the history can go to the model again: the last attempt has its guidance, and the loop need not stop. */
  maintainConversationContinuity(): boolean
  /** Whether the loop must stop: at `maxCorrectionAttempts`, or when the same bad reply has come twice. */
  preventInfiniteLoops(): boolean
  /** Why the loop must stop, if it must. */
  get stopReason(): 'repeated_reply' | 'max_attempts' | undefined
}

/** The model's reply. Give the finish reason if you have it: some cuts cannot be seen in the text. */
type ModelReply =
  | string
  | {
      text: string | null
      finishReason?: FinishReason | null
    }
/** The model's reply as a provider gives it. With `toolCalls`, even if empty, the history has native calls. */
interface MessageReply extends ReplyMessage, ParseOptions {}
interface GenerateContext {
  /** Fires on abort and on timeout. Pass it on to the request. */
  signal: AbortSignal
  /** From 1. */
  attempt: number
}
interface CorrectionLoopOptions<Message extends ChatMessage, Pipeline = XmlCorrectionPipeline, Reply = ModelReply> {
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
}
/** Why a loop ended. The first two are successes. */
type LoopReason =
  'call' | 'text' | 'max_attempts' | 'repeated_reply' | 'timeout' | 'aborted' | 'disabled' | 'detection_failed'
interface CorrectionLoopResult<Message extends ChatMessage, Call = ToolCall> {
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
declare function runWithCorrection<
  Message extends ChatMessage,
  Tools extends ToolRecord = any,
  Validates extends boolean = any,
>(
  options: CorrectionLoopOptions<Message, XmlCorrectionPipeline<Tools, Validates>, ModelReply | MessageReply>,
): Promise<CorrectionLoopResult<Message, CallOf<Tools, Validates>>>

export { ConversationFlowManager, runWithCorrection }
export type {
  ChatMessage,
  ContextSnapshot,
  CorrectionLoopOptions,
  CorrectionLoopResult,
  CorrectionMessage,
  FlowOptions,
  GenerateContext,
  LoopReason,
  MessageReply,
  ModelReply,
}
