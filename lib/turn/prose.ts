// How much of a reply's text can be no part of a call. That much may go to the client as the model wrote it.

import type { StreamEvent } from '../parser/types'
import type { Answer, Answered, Attempt } from './attempt'
import type { Turn } from './plan'
import { PreviewStream } from './preview'

/** The parser leaves out marks such as `</think>`, and also a call that it cannot read. Marks are short. */
const MAX_MARKS = 64

export class Prose {
  /** The length of the text so far. */
  length = 0
  /** The length of its start that is known to hold no call. */
  settled = 0
  /** The prose after the first call. */
  tail = ''
  endsInReasoning = false
  /** A call has started in the text that is not settled. */
  hasCall = false
  private readonly preview: PreviewStream
  private unsettled = ''
  /** What has come after that. Joining the two for every chunk would copy a long backlog each time. */
  private latest = ''
  private standingCalls = 0

  constructor(turn: Turn) {
    this.preview = new PreviewStream(turn)
  }

  push(chunk: string): void {
    this.length += chunk.length
    if (this.tail === '') this.latest += chunk
    for (const event of this.preview.push(chunk)) this.note(event)
  }

  end(finishReason?: string): void {
    for (const event of this.preview.end(finishReason)) this.note(event)
  }

  discard(): void {
    this.preview.discard()
  }

  private note(event: StreamEvent<undefined>): void {
    if (event.type === 'call-start') [this.hasCall, this.standingCalls] = [true, this.standingCalls + 1]
    else if (event.type === 'call-abort') this.standingCalls--
    else if (event.type === 'text' || event.type === 'reasoning') {
      const at = this.tail === '' && this.standingCalls <= 0 ? this.placeOf(event.text) : -1
      if (at < 0) return void (this.tail += event.type === 'text' ? event.text : '')
      this.settled += at + event.text.length
      this.unsettled = this.unsettled.slice(at + event.text.length)
      this.endsInReasoning = event.type === 'reasoning'
      this.hasCall = false
    }
  }

  /** Where a piece of prose stands in the unsettled text, or -1 if a call stands before it. */
  private placeOf(piece: string): number {
    if (this.unsettled.length < MAX_MARKS + piece.length)
      [this.unsettled, this.latest] = [this.unsettled + this.latest, '']
    // A call that was only quoted comes again as text.
    if (this.unsettled.startsWith(piece)) return 0
    if (this.hasCall) return -1
    const at = this.unsettled.slice(0, MAX_MARKS + piece.length).indexOf(piece)
    return at < 0 || this.unsettled.slice(0, at).includes('{') ? -1 : at
  }
}

/** A reply's text before its first call, as it was written, and the prose after that. */
export function aroundCalls(turn: Turn, text: string, finishReason?: string, firstCallAt?: number): [string, string] {
  const prose = new Prose(turn)
  prose.push(text)
  prose.end(finishReason)
  // The mark that ends the reasoning must not go with the call.
  const closer = /^<\/\w+>/.exec(text.slice(prose.settled, prose.settled + MAX_MARKS))?.[0] ?? ''
  const end = prose.endsInReasoning ? Math.max(prose.settled + closer.length, firstCallAt ?? 0) : prose.settled
  return [text.slice(0, end), prose.tail]
}

/** The prose of two attempts must not run together. */
export function paragraphBreak(before: string, after: string): string {
  return /\S/.test(before) && /\S/.test(after)
    ? '\n'.repeat(before.endsWith('\n\n') ? 0 : before.endsWith('\n') ? 1 : 2)
    : ''
}

/** The answer as a whole response holds it. */
export function answerAfterStall<Reply>(verdict: Answered<Reply>): Answer<Reply> {
  const { answer, leadIn = '' } = verdict
  return { ...answer, text: leadIn + paragraphBreak(leadIn, answer.text) + answer.text }
}

/**
 * What a stream has yet to show, after the first `length` units of the text of `shown`: the rest of that text, and then
 * the answer's, if that is another attempt.
 */
export function remainingText<Reply extends Attempt>(
  turn: Turn,
  verdict: Answered<Reply>,
  shown: Reply | undefined,
  length: number,
): { rest: string; text: string } {
  const { answer, leadIn } = verdict
  if (!shown) return { rest: '', text: answerAfterStall(verdict).text }
  const seen = shown.text.slice(0, length)
  const own = shown === answer.reply ? answer.text : (leadIn ?? aroundCalls(turn, shown.text, shown.finishReason)[0])
  const rest = own.startsWith(seen) && /\S/.test(own) ? own.slice(length) : ''
  if (shown === answer.reply || !/\S/.test(answer.text)) return { rest, text: '' }
  return { rest, text: paragraphBreak(seen + rest, answer.text) + answer.text }
}
