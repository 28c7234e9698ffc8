// The two ways to show a step's first attempt while it comes.

import { newCallId } from '../correction/history'
import type { Answered } from '../turn/attempt'
import { Gate } from '../turn/gate'
import type { Turn } from '../turn/plan'
import { PreviewStream } from '../turn/preview'
import { remainingText } from '../turn/prose'
import { Display, type TextPart } from './display'
import { callParts, isClientCall, otherCalls, type Reply } from './reply'
import type { Content, StreamPart } from './sdk'
import { type Placed, TextParts } from './text-parts'

export interface View {
  push(part: StreamPart): void
  /** The reply has ended, or will not. */
  end(reply?: Reply): void
  /** The parts that were held, for a reply that stands as it came. `undefined` if it has not been shown so. */
  replay(): StreamPart[] | undefined
  /** Ends all that is open. If the verdict's answer is this reply, its calls follow. */
  close(reply?: Reply, verdict?: Answered<Reply>): StreamPart[]
}

/** Passes the provider's own parts on, until one may be a call that the client would run. */
export class GateView implements View {
  private readonly gate: Gate<StreamPart>
  private held: StreamPart[] = []
  /** The blocks and inputs that the client has seen start and not end, each as the part that ends it. */
  private readonly open = new Map<string, StreamPart & { id: string }>()
  private holdsSignature = false

  constructor(
    private readonly turn: Turn,
    private readonly send: (part: StreamPart) => void,
  ) {
    this.gate = new Gate(turn, this.show)
  }

  private readonly show = (part: StreamPart) => {
    const [, kind, edge] = /^(text|reasoning|tool-input)-(start|end)$/.exec(part.type) ?? []
    const { id } = part as { id: string }
    if (edge === 'start') this.open.set(kind + id, { type: `${kind}-end`, id } as StreamPart & { id: string })
    else if (edge === 'end') this.open.delete(kind + id)
    if (part.type === 'reasoning-end') this.holdsSignature = false
    this.send(part)
  }

  push(part: StreamPart): void {
    const { gate } = this
    if (this.turn.onlyRecords && part.type !== 'finish') return this.send(part)
    if (part.type.startsWith('tool-input-')) {
      if (part.type === 'tool-input-start') gate.endProse()
      // An input is only for show, so it need not wait with what is held for the verdict.
      if (gate.isShut || this.holdsSignature) return this.show(part)
      gate.content(1)
    } else if (part.type === 'text-delta') gate.text(part.delta)
    else if (part.type === 'reasoning-delta') gate.content(part.delta.length)
    else if (part.type === 'text-start') gate.wait()
    else if (part.type === 'reasoning-end' && part.providerMetadata) {
      // OpenAI refuses a reasoning item in a history without the item that followed it.
      this.holdsSignature = true
      gate.wait()
    } else if (isClientCall(part)) gate.hold()
    else if (part.type === 'finish' || part.type === 'error') return void (gate.hold(0), this.held.push(part))
    if (!gate.admit(part)) this.held.push(part)
  }

  end(): void {
    this.held = [...this.gate.close(), ...this.held]
  }

  replay(): StreamPart[] {
    return this.held
  }

  close(reply?: Reply, verdict?: Answered<Reply>): StreamPart[] {
    const isAnswer = reply !== undefined && verdict?.answer.reply === reply
    const shownLength = this.gate.shownLengths.get(0) ?? 0
    const rest = verdict ? remainingText(this.turn, verdict, reply, shownLength).rest : ''
    const text = [...this.open.values()].findLast(({ type }) => type === 'text-end')
    const parts: StreamPart[] = text && rest ? [{ type: 'text-delta', id: text.id, delta: rest }] : []
    const ends = new Map(this.open)
    for (const part of isAnswer ? this.held : []) {
      const key = part.type.replace(/-end$/, '') + (part as { id?: string }).id
      const isDropped = /^(text-|finish$|error$)/.test(part.type) || isClientCall(part)
      if (ends.delete(key) || !isDropped) parts.push(part)
    }
    // Reasoning that led to a failed call loses its signature, so that the next request leaves it out.
    for (const end of ends.values()) parts.push(end.type === 'reasoning-end' ? { ...end, providerMetadata: {} } : end)
    if (!text && rest.trim()) parts.push(...partsOf({ type: 'text', text: rest }))
    if (!isAnswer) return parts
    const { answer } = verdict!
    const calls = callParts(answer.calls, reply).flatMap((call, place) =>
      answer.calls[place].origin === undefined ? partsOf(call) : call,
    )
    return [...parts, ...calls, ...otherCalls(answer)]
  }
}

/** Shows a text's prose, its reasoning and the input of its calls, each as parts of its own kind. */
export class DisplayView implements View {
  private readonly display = new Display()
  private readonly preview: PreviewStream
  private readonly texts: TextParts<TextPart>

  constructor(
    turn: Turn,
    private readonly send: (part: StreamPart) => void,
  ) {
    this.preview = new PreviewStream(turn)
    this.texts = new TextParts(this.preview)
  }

  push(part: StreamPart): void {
    const { texts } = this
    if (part.type === 'text-start' || part.type === 'text-delta' || part.type === 'text-end') {
      if (part.type === 'text-start' || part.providerMetadata) this.show(texts.mark(part))
      if (part.type === 'text-delta') this.show(texts.push(part.delta))
    } else if (part.type !== 'finish' && part.type !== 'error' && !isClientCall(part)) this.send(part)
  }

  end(reply?: Reply): void {
    if (reply) this.show(this.texts.end(reply.finishReason))
    if (reply) reply.shownIds = this.display.ids
    this.preview.discard()
  }

  replay(): undefined {}

  close(reply?: Reply, verdict?: Answered<Reply>): StreamPart[] {
    if (!verdict || verdict.answer.reply !== reply) return this.display.commit()
    return [...this.display.commit(callParts(verdict.answer.calls, reply)), ...otherCalls(verdict.answer)]
  }

  private show(placed: Placed<TextPart>[]): void {
    for (const each of placed) {
      for (const part of each.type === 'mark' ? this.display.noteText(each.mark) : this.display.show(each))
        this.send(part)
    }
  }
}

/** Content, as a stream has it. */
export function partsOf(content: Content): StreamPart[] {
  if (content.type === 'text' || content.type === 'reasoning') {
    const { type, text: delta, providerMetadata } = content
    const block = { id: newCallId(), ...(providerMetadata && { providerMetadata }) }
    return [
      { type: `${type}-start`, ...block },
      { type: `${type}-delta`, id: block.id, delta },
      { type: `${type}-end`, ...block },
    ]
  }
  if (!isClientCall(content)) return [content]
  const { toolCallId: id, toolName, input: delta } = content
  return [
    { type: 'tool-input-start', id, toolName },
    { type: 'tool-input-delta', id, delta },
    { type: 'tool-input-end', id },
    content,
  ]
}
