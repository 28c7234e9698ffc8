// Lets a stream's events through, unchanged and in order, until one may belong to a call. The rest are held until the
// reply has been judged. A sound reply's then follow as they came.

import { checkLength } from '../checks'
import type { Turn } from './plan'
import { Prose } from './prose'

/** After so many events that may be a call, the rest of the reply is held too, which takes less memory. */
const MAX_QUEUE = 2048

/** What a protocol says of the event that it is reading. */
export interface Signals {
  /** It adds to the reply's text. A response with several choices has a text for each. */
  text(piece: string, choice?: number): void
  /** It adds something else that may be shown at once, such as reasoning. */
  content(length: number): void
  /** It means nothing without what follows, like the start of a block, and goes with that. */
  wait(): void
  /** It belongs to a call or to the ending. */
  hold(length?: number): void
}

interface Held<Event> {
  event: Event
  /** Where its text ends, in each choice that it adds to. */
  pieces?: [choice: number, end: number][]
  waits: boolean
}

export class Gate<Event> implements Signals {
  /** For each choice, the length of the text that has gone through. */
  readonly shownLengths = new Map<number, number>()
  /** No further event will go through. */
  isShut: boolean
  private readonly texts = new Map<number, Prose>()
  private readonly spoken = new Set<number>()
  private readonly queue: Held<Event>[] = []
  /** How many events at the queue's start wait only for another. */
  private ready = 0
  private length = 0
  /** Of the event that is being read. */
  private pieces: Held<Event>['pieces']
  private hasSubstance = false
  private waits = false

  /** @param release Absent for an attempt of which nothing is shown while it comes. */
  constructor(
    private readonly turn: Turn,
    private readonly release?: (event: Event) => void,
  ) {
    this.isShut = release === undefined
  }

  text(piece: string, choice = 0): void {
    if (piece === '') return
    this.count(piece.length)
    if (this.isShut || this.turn.onlyRecords) return
    let prose = this.texts.get(choice)
    if (!prose) this.texts.set(choice, (prose = new Prose(this.turn)))
    prose.push(piece)
    ;(this.pieces ??= []).push([choice, prose.length])
    // White space around a call is no content, and some providers refuse it in a history.
    if (this.spoken.has(choice) || (/\S/.test(piece) && this.spoken.add(choice))) this.hasSubstance = true
    else this.waits = true
  }

  content(length: number): void {
    this.count(length)
    this.hasSubstance ||= length > 0
  }

  wait(): void {
    this.count(1)
    this.waits = true
  }

  hold(length = 1): void {
    this.count(length)
    if (this.isShut || this.turn.onlyRecords) return
    if (length > 0) this.endProse()
    this.isShut = true
  }

  /** A native call starts. The parser may be waiting to see what the last word is, and the client need not. */
  endProse(): void {
    this.advance(({ pieces }) => pieces?.every(([choice]) => !this.texts.get(choice)!.hasCall) ?? true)
  }

  /** Takes the event that has just been read. Returns false if the gate is shut, and the caller must keep it. */
  admit(event: Event): boolean {
    if (this.isShut) return false
    const waits = !this.turn.onlyRecords && !this.hasSubstance && this.waits
    const follows = this.queue.at(-1)?.waits === true && !this.hasSubstance
    this.isShut = this.queue.push({ event, pieces: this.pieces, waits: waits || follows }) >= MAX_QUEUE
    this.pieces = undefined
    this.hasSubstance = this.waits = false
    this.advance(this.isSettled)
    return true
  }

  private advance(isReady: (held: Held<Event>) => boolean): void {
    const { queue } = this
    let passing = 0
    while (this.ready < queue.length && isReady(queue[this.ready])) {
      if (!queue[this.ready++].waits) passing = this.ready
    }
    if (passing === 0) return
    this.ready -= passing
    for (const { event, pieces } of queue.splice(0, passing)) {
      if (pieces) for (const [choice, end] of pieces) this.shownLengths.set(choice, end)
      this.release!(event)
    }
  }

  /** Shuts the gate, frees the parser's memory, and gives the events that were admitted and never went through. */
  close(): Event[] {
    this.isShut = true
    for (const prose of this.texts.values()) prose.discard()
    return this.queue.splice(0).map(({ event }) => event)
  }

  private readonly isSettled = ({ pieces }: Held<Event>) =>
    pieces?.every(([choice, end]) => this.texts.get(choice)!.settled >= end) ?? true

  /** @throws {RangeError} past the parser's limit. An empty part counts as one unit, so a flood of them reaches it too. */
  private count(length: number): void {
    checkLength('the reply', (this.length += length), this.turn.pipeline.parser.maxLength)
  }
}
