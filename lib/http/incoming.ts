// One streamed response of the server. It is read into replies, and what may be shown of it goes on at once.

import { pastLimit } from '../checks'
import { type Open, parseExactly } from '../protocols/json'
import type { Reply, StreamReader } from '../protocols/protocol'
import type { Fault } from '../turn/attempt'
import { faultIn } from '../turn/faults'
import { Gate } from '../turn/gate'
import { dataOf, DONE, EventSplitter, joinBytes } from './events'
import type { Exchange } from './exchange'
import type { Outgoing } from './outgoing'

/** Of the held events' text. Past it, a sound reply is written anew, since an event is many times its content. */
const MAX_HELD_LENGTH = 16 * 1024 * 1024
/** One event may hold a whole reply, with each unit as a six-unit escape, and a request's tools beside it. */
const EVENT_ROOM = 8 * 1024 * 1024
/** How long a server may take to close a response after its last event. Its connection can then be used again. */
const CLOSING_MS = 1000

const decoder = new TextDecoder('utf-8', { ignoreBOM: true })

interface Event {
  bytes: Uint8Array
  raw: string
  data?: Open
  isUnknown: boolean
}

export class Incoming {
  /** The events that hold an error, and those of no known kind that were held. */
  errors = ''
  strays = ''
  /** The text that the client has not had. `undefined` if that was too long to keep. */
  private held: string | undefined = ''
  private readonly source: ReadableStreamDefaultReader<Uint8Array>
  private readonly splitter: EventSplitter
  private readonly gate: Gate<Event>
  private readonly reader: StreamReader
  /** The events that the gate has let through from this chunk. */
  private readonly passing: Uint8Array[] = []
  /** The last event that was the protocol's. */
  private latest?: Open
  private hasEnded = false
  private isClosed = false
  private fault?: Fault
  private overflow?: Error

  /** @param isShown Whether the client sees it while it comes. It sees only the first attempt so. */
  constructor(
    body: ReadableStream<Uint8Array>,
    private readonly exchange: Exchange,
    private readonly outgoing: Outgoing,
    private readonly isShown: boolean,
  ) {
    const { protocol, turn } = exchange
    const release = ({ bytes, data }: Event) => {
      this.passing.push(bytes)
      if (data) outgoing.writer.passed(data)
    }
    this.source = body.getReader()
    this.splitter = new EventSplitter(protocol.framing)
    this.gate = new Gate(turn, isShown ? release : undefined)
    this.reader = protocol.reader(this.gate, turn.pipeline.parser.toolNames)
    if (!isShown) this.held = undefined
  }

  /** Reads up to the response's last event. `undefined` if it is not the protocol's. */
  async replies(): Promise<Reply[] | undefined> {
    const { outgoing, gate } = this
    try {
      while (!this.hasEnded && !this.overflow) {
        if (outgoing.outlet.isFull) await outgoing.outlet.drained()
        const { done, value } = await this.source.read()
        if ((this.isClosed = done)) break
        this.take(value!)
      }
      outgoing.outlet.signal.throwIfAborted()
      // The last event may lack its blank line. Half an event is no error, but the mark of a cut.
      if (this.isClosed && this.splitter.pendingLength > 0) this.takeEvent(this.splitter.rest(), true)
      this.flush()
    } finally {
      const queued = gate.close()
      const textOf = (events: Event[]) => events.map(({ raw }) => raw).join('')
      if (this.held !== undefined) this.held = textOf(queued) + this.held
      this.strays = textOf(queued.filter(({ isUnknown }) => isUnknown)) + this.strays
    }
    return this.read()
  }

  private read(): Reply[] | undefined {
    const { protocol, outline } = this.exchange
    const { errors, fault, overflow } = this
    const whole = this.reader.whole(this.hasEnded) ?? (errors || overflow ? protocol.blank(outline) : undefined)
    const replies = whole && protocol.read(whole, outline)
    if (!errors && !overflow) return replies
    return replies?.map((reply) => ({ ...reply, isBrokenOff: true, fault: fault ?? reply.fault, overflow }))
  }

  private take(bytes: Uint8Array): void {
    for (const event of this.splitter.push(bytes)) this.takeEvent(event, false)
    const { maxLength } = this.exchange.turn.pipeline.parser
    if (this.splitter.pendingLength > 6 * maxLength + EVENT_ROOM) {
      this.overflow = pastLimit(`an event is too long for the length limit (maxLength) of ${maxLength}`)
    }
    if (this.passing.length > 0) this.flush()
    else if ((this.latest || !this.isShown) && !this.exchange.turn.onlyRecords) this.outgoing.keepAlive(this.latest)
  }

  private flush(): void {
    this.outgoing.send(joinBytes(this.passing.splice(0)))
  }

  private takeEvent(bytes: Uint8Array, isLast: boolean): void {
    const raw = decoder.decode(bytes)
    if (this.hasEnded || this.overflow) return this.hold(raw)
    const json = dataOf(raw, this.exchange.protocol.framing)
    const data = parseExactly(json)
    let kind: ReturnType<StreamReader['read']> = 'known'
    try {
      if (data) kind = /^event: ?error\s/.test(raw) ? 'error' : this.reader.read(data)
      else if (json.trim() === DONE) kind = 'end'
      // A piece of an argument may have been in it.
      else if (!isLast && /^\s*\{/.test(json)) kind = 'error'
    } catch (error) {
      if (!(error instanceof RangeError)) throw error
      this.overflow = error
      return this.hold(raw)
    }
    if (data && kind === 'known') this.latest = data
    this.hasEnded = kind === 'end'
    if (kind === 'error') {
      this.fault ??= faultIn(data)
      if (this.errors.length < EVENT_ROOM) this.errors += raw
    }
    if (kind === 'end' || kind === 'error' || isLast) this.gate.hold(0)
    // A client may leave at the last event, so even a turn that only records must have ended by then.
    const isUnknown = kind === 'unknown'
    if (kind !== 'end' && this.gate.admit({ bytes, raw, data, isUnknown })) return
    if (isUnknown && this.strays.length < EVENT_ROOM) this.strays += raw
    this.hold(raw)
  }

  private hold(raw: string): void {
    if (this.held === undefined) return
    const isKept = this.held.length + raw.length <= MAX_HELD_LENGTH || this.exchange.turn.onlyRecords
    this.held = isKept ? this.held + raw : undefined
  }

  /** How much of a choice's text the client has had. */
  shownLength(choice: number): number {
    return this.gate.shownLengths.get(choice) ?? 0
  }

  get canReplay(): boolean {
    return this.isShown && this.held !== undefined
  }

  /** Sends on all that was held, and all that is still to come. */
  async replay(): Promise<void> {
    const { outgoing } = this
    outgoing.outlet.stopBeating()
    outgoing.send(this.held ?? '')
    outgoing.send(this.splitter.rest())
    while (!this.isClosed) {
      await outgoing.outlet.drained()
      const { done, value } = await this.source.read()
      if (!(this.isClosed = done)) outgoing.send(value!)
    }
  }

  /** Reads to the end, so that the connection is not lost. */
  async drain(): Promise<void> {
    if (this.isClosed || !this.hasEnded) return this.cancel()
    const timer = setTimeout(() => this.cancel(), CLOSING_MS)
    try {
      while (!this.isClosed) this.isClosed = (await this.source.read()).done
    } catch {
      // The reply is whole.
    } finally {
      clearTimeout(timer)
    }
  }

  cancel(reason?: unknown): void {
    if (!this.isClosed) this.source.cancel(reason).catch(() => {})
    this.isClosed = true
  }
}
