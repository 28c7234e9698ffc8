// Runs a request's turn over HTTP, and makes the client's response of its verdict.

import { type Open, parseExactly, parseObject, stringify } from '../protocols/json'
import type { Remainder, Reply } from '../protocols/protocol'
import {
  type Answer,
  type Answered,
  type Failed,
  GAVE_UP,
  type GivenUp,
  RetryRefused,
  type Verdict,
} from '../turn/attempt'
import { blamesRequest, faultIn, isTelling } from '../turn/faults'
import { answerAfterStall, remainingText } from '../turn/prose'
import type { Report } from '../turn/report'
import { runTurn } from '../turn/turn'
import { contentTypeOf, DONE } from './events'
import type { Exchange } from './exchange'
import { Incoming } from './incoming'
import { Outgoing } from './outgoing'
import { withBody } from './request'

/** A response that is no reply of the model. It goes to the client as it is. */
class Unserved extends Error {
  /** @param response Absent for a stream that the client is being shown already. */
  constructor(readonly response?: Response) {
    super('the server gave no reply')
  }
}

/** Where a reply came from. A whole response has been read, and can be made again. */
type Source = { incoming: Incoming } | { response: Response; bytes: ArrayBuffer }

/** Settles when the first stream starts, or else when the turn has ended. */
export function relay(exchange: Exchange): Promise<Response> {
  return new Promise((respond, reject) => new Relay(exchange, respond).run().catch(reject))
}

class Relay {
  private readonly sources = new Map<Reply, Source>()
  /** From when a stream has started. */
  private outgoing?: Outgoing
  /** The response that the client is shown while it comes, and the one that is being read. */
  private shown?: Incoming
  private current?: Incoming
  /** Aborts the further attempts of a stream whose reader has left. */
  private signal?: AbortSignal

  constructor(
    private readonly exchange: Exchange,
    private readonly respond: (response: Response) => void,
  ) {
    this.signal = exchange.request.signal
  }

  async run(): Promise<void> {
    try {
      await this.serve()
      this.outgoing?.outlet.close()
      await this.current?.drain()
    } catch (error) {
      this.current?.cancel(error)
      if (!this.outgoing) throw error
      this.outgoing.outlet.fail(error)
    }
  }

  private async serve(): Promise<void> {
    try {
      await this.conclude(await this.verdicts())
    } catch (error) {
      if (!(error instanceof Unserved)) throw error
      await (error.response ? this.passError(error.response) : this.shown!.replay())
    }
  }

  /** Runs one turn for each choice. The first request brings the first attempt of them all. */
  private async verdicts(): Promise<Verdict<Reply>[]> {
    const { exchange } = this
    const verdicts: Verdict<Reply>[] = []
    let firsts: Reply[] | undefined
    do {
      const place = verdicts.length
      const ask = async (failed: Failed<Reply>[]) => {
        firsts ??= await this.receive(await exchange.sendFirst(), false)
        if (failed.length === 0) return firsts[place]
        await this.current?.drain()
        const [reply] = await this.receive(await exchange.sendAfter(failed, this.signal), true)
        return Object.assign(reply, { choice: firsts[place].choice })
      }
      verdicts.push(await runTurn(exchange.turn, ask, exchange.request.signal))
    } while (verdicts.length < firsts!.length)
    return verdicts
  }

  private async receive(response: Response, isRetry: boolean): Promise<Reply[]> {
    const { protocol, isStreamed } = this.exchange
    const type = response.headers.get('content-type') ?? ''
    const isJson = /[/+]json\b/i.test(type) && !(isStreamed && protocol.framing === 'lines')
    const mayBeEvents = /event-stream|json|^text\/plain|^$/i.test(type)
    let replies: Reply[] | undefined
    if (response.ok && response.body && isStreamed && !isJson && mayBeEvents) {
      replies = await this.receiveStream(response)
      if (replies) return replies
      throw this.current === this.shown ? new Unserved() : new RetryRefused()
    }
    const mayBeReply = response.ok ? isJson || /^text\/plain|^$/i.test(type) : isTelling(response.status)
    if (!mayBeReply || !response.body) {
      if (!isRetry || !response.ok) throw new Unserved(response)
      await response.body?.cancel()
      throw new RetryRefused()
    }

    const bytes = await response.arrayBuffer()
    const text = new TextDecoder().decode(bytes)
    replies = this.readWhole(text, response.ok)
    for (const reply of replies ?? []) this.sources.set(reply, { response, bytes })
    if (replies) return replies
    if (isRetry && (response.ok || blamesRequest(response.status, text))) throw new RetryRefused()
    throw new Unserved(withBody(response, bytes))
  }

  private readWhole(text: string, isOk: boolean): Reply[] | undefined {
    const { protocol, outline } = this.exchange
    const body = parseExactly(text)
    const replies = isOk && body ? protocol.read(body, outline) : undefined
    // A gateway may give a server's error with status 200.
    const fault = replies || (isOk && !body?.error) ? undefined : faultIn(body ?? text)
    return fault ? [{ ...protocol.read(protocol.blank(outline), outline)![0], usage: undefined, fault }] : replies
  }

  private async receiveStream(response: Response): Promise<Reply[] | undefined> {
    const isShown = !this.outgoing
    const outgoing = this.outgoing ?? this.start(response)
    const incoming = (this.current = new Incoming(response.body!, this.exchange, outgoing, isShown))
    if (isShown) this.shown = incoming
    if (outgoing.outlet.signal.aborted) incoming.cancel()
    const replies = await incoming.replies()
    for (const reply of replies ?? []) this.sources.set(reply, { incoming })
    return replies
  }

  private start(response: Response, contentType?: string): Outgoing {
    const outgoing = (this.outgoing = new Outgoing(this.exchange))
    const { signal, readable } = outgoing.outlet
    this.signal = signal
    signal.addEventListener('abort', () => this.current?.cancel(signal.reason))
    const started = withBody(response, readable)
    if (contentType) started.headers.set('content-type', contentType)
    this.respond(started)
    return outgoing
  }

  private async conclude(verdicts: Verdict<Reply>[]): Promise<void> {
    this.outgoing?.outlet.stopBeating()
    const failed = verdicts.find((verdict): verdict is GivenUp<Reply> => !('answer' in verdict))
    if (failed) return failed.kind === 'fault' ? this.passFirst(failed) : this.giveUp(failed)

    const answered = verdicts as Answered<Reply>[]
    const source = this.sources.get(answered[0].answer.reply)!
    const { isStreamed, turn, protocol, outline } = this.exchange
    if (answered.every(({ kind }) => kind === 'unchanged')) {
      if ('incoming' in source && source.incoming.canReplay) return source.incoming.replay()
      // A client that asked for a stream cannot read a whole response.
      const isAsAsked = !isStreamed || !turn.pipeline.corrects || answered[0].answer.reply.fault
      if ('bytes' in source && isAsAsked) return this.respond(withBody(source.response, source.bytes))
    }
    const { report } = answered.find(({ kind }) => kind === 'changed') ?? answered[0]
    if ('incoming' in source || isStreamed) return this.finishStream(answered, report, source)
    const body = { ...protocol.write(answered.map(answerAfterStall), outline), toolxml: report }
    this.respond(withBody(asSuccess(source.response), stringify(body)))
  }

  private finishStream(verdicts: Answered<Reply>[], report: Report, source: Source): void {
    const { framing } = this.exchange.protocol
    const outgoing =
      this.outgoing ?? this.start(asSuccess((source as { response: Response }).response), contentTypeOf(framing))
    if ('incoming' in source && verdicts[0].answer.end === 'broken_off' && source.incoming.errors) {
      return outgoing.send(source.incoming.errors)
    }
    const remainders = verdicts.map((verdict) => this.remainderOf(verdict))
    const events = outgoing.writer.finish(remainders, report)
    // The last event must stay the last, and the first the first.
    outgoing.sendEvents(events.slice(0, -1))
    if ('incoming' in source) outgoing.send(source.incoming.strays)
    outgoing.sendEvents(events.slice(-1))
    if (framing === 'data') outgoing.send(`data: ${DONE}\n\n`)
  }

  private remainderOf(verdict: Answered<Reply>): Remainder {
    const isShown = (reply: Reply) => (this.sources.get(reply) as { incoming?: Incoming }).incoming === this.shown
    const shown = this.shown && verdict.attempts.find(isShown)
    const length = shown ? this.shown!.shownLength(shown.choice) : 0
    const { rest, text } = remainingText(this.exchange.turn, verdict, shown, length)
    const answer: Answer<Reply> = { ...verdict.answer, text }
    return { rest, answer, isFresh: shown !== answer.reply }
  }

  /** The client gets the error that it would have had without toolxml. */
  private async passFirst(verdict: GivenUp<Reply>): Promise<void> {
    const [first] = verdict.attempts
    const source = this.sources.get(first)!
    if ('bytes' in source) return this.passError(withBody(source.response, source.bytes))
    const { incoming } = source
    if (incoming.canReplay && first.calls.length === 0 && !first.hasOtherCalls) return incoming.replay()
    if (incoming.errors) return this.outgoing!.send(incoming.errors)
    this.giveUp(verdict)
  }

  private giveUp({ message, report, attempts }: GivenUp<Reply>): void {
    const body = this.exchange.protocol.error({ ...GAVE_UP, message, report })
    if (this.outgoing) return this.failStream(body, GAVE_UP.status)
    // The headers hold the request's id and the rate limits.
    const headers = new Headers((this.sources.get(attempts.at(-1)!) as { response: Response }).response.headers)
    headers.set('content-type', 'application/json')
    this.respond(withBody(new Response(null, { status: GAVE_UP.status, headers }), stringify(body)))
  }

  /** Once a stream has begun, an HTTP error becomes the event by which servers fail a stream. */
  private async passError(response: Response): Promise<void> {
    if (!this.outgoing) return this.respond(response)
    const text = await response.text()
    this.failStream(parseObject(text) ?? { error: text || response.statusText }, response.status)
  }

  private failStream(body: Open, status: number): void {
    const outgoing = this.outgoing!
    outgoing.sendEvents(outgoing.writer.fail(body, status))
  }
}

/** A call may have been read from the body of an error. */
function asSuccess(response: Response): Response {
  return response.ok ? response : new Response(null, { headers: response.headers })
}
