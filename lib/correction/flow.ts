import { MAX_LENGTH } from '../checks'
import type { ParseOptions, XmlIssue } from '../parser/types'
import { XmlCorrectionPipeline } from './pipeline'
import { attemptLimit, list, record, string } from './settings'
import type { CorrectionGuidance } from './types'

/** A chat message. A host's own messages may hold anything else: they pass through untouched. */
export interface ChatMessage {
  role: string
  content?: unknown
}

/**
 * A message that toolxml adds: the model's reply, or the guidance that answers it. Native calls are answered by a
 * `ToolMessage` each, which a host that has native calls has among its own message types.
 */
export interface CorrectionMessage {
  role: 'assistant' | 'user'
  content: string
  tool_calls?: { id: string; type: 'function'; function: { name: string; arguments: string } }[]
}

/** One failed attempt, as plain data. */
export interface ContextSnapshot {
  /** The version of this format. */
  version: 1
  message: string
  issues: XmlIssue[]
  /** From 1. */
  attempt: number
}

export interface FlowOptions<Message extends ChatMessage> {
  /** The conversation so far. It is copied, never changed. */
  messages?: readonly Message[]
  pipeline?: XmlCorrectionPipeline
}

/** The state of one turn's correction loop, for a host that keeps its own loop. Make a new one for each turn. */
export class ConversationFlowManager<Message extends ChatMessage = ChatMessage> {
  private readonly pipeline: XmlCorrectionPipeline
  private readonly history: (Message | CorrectionMessage)[]
  private readonly failedReplies = new Set<string>()
  private attempts = 0
  private repeated = false
  private awaitingGuidance = false

  constructor(options: FlowOptions<Message> = {}) {
    this.history = [...list('messages', record('options', options).messages ?? [])]
    this.pipeline = options.pipeline ?? new XmlCorrectionPipeline()
  }

  /** A copy of the history to send to the model: the given messages, then each failed attempt and its guidance. */
  get messages(): (Message | CorrectionMessage)[] {
    return [...this.history]
  }

  /** Adds a failed attempt to the history. */
  preserveContext(malformedMessage: string, options?: ParseOptions): ContextSnapshot {
    const message = string('malformedMessage', malformedMessage)
    const { issues } = this.pipeline.inspect(message, options)
    this.noteFailure(message)
    return { version: 1, message, issues, attempt: this.attempts }
  }

  /** Adds the guidance to the history, as the user's message. */
  injectCorrectionGuidance(guidance: string | CorrectionGuidance): void {
    const content = typeof guidance === 'string' ? guidance : this.pipeline.generate(guidance)
    // A host that keeps its failed attempts elsewhere must reach the limit too.
    if (!this.awaitingGuidance) this.attempts++
    this.awaitingGuidance = false
    this.history.push({ role: 'user', content })
  }

  /** Whether the history can go to the model again: the last attempt has its guidance, and the loop need not stop. */
  maintainConversationContinuity(): boolean {
    return !this.awaitingGuidance && !this.preventInfiniteLoops()
  }

  /** Whether the loop must stop: at `maxCorrectionAttempts`, or when the same bad reply has come twice. */
  preventInfiniteLoops(): boolean {
    return this.stopReason !== undefined
  }

  /** Why the loop must stop, if it must. */
  get stopReason(): 'repeated_reply' | 'max_attempts' | undefined {
    if (this.repeated) return 'repeated_reply'
    return this.attempts >= attemptLimit(this.pipeline.config) ? 'max_attempts' : undefined
  }

  /** @internal Adds the answers to a failed attempt. */
  answer(messages: readonly ChatMessage[]): void {
    this.awaitingGuidance = false
    for (const message of messages) this.history.push(message as Message)
  }

  /**
   * @internal `preserveContext` for a reply that has been parsed already.
   * @param message Equal for a reply that comes again.
   */
  noteFailure(message: string, entry: CorrectionMessage = { role: 'assistant', content: message }): void {
    this.attempts++
    // A reply past the limit is refused without being read.
    const reply = message.length > MAX_LENGTH ? message : message.trim()
    this.repeated ||= this.failedReplies.has(reply)
    this.failedReplies.add(reply)
    this.awaitingGuidance = true
    this.history.push(entry)
  }
}
