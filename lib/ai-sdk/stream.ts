// Joins the attempts of one step into one stream, with one start and one finish.

import type { Answered, Failed, Verdict } from '../turn/attempt'
import { Outlet } from '../turn/outlet'
import { paragraphBreak } from '../turn/prose'
import { runTurn } from '../turn/turn'
import { Collector } from './collector'
import { contentOf, endingOf, keepsText, type Reply, withReport } from './reply'
import { withRetries } from './retries'
import type { Model, Streamed, StreamPart } from './sdk'
import { failureOf, type Step } from './step'
import { DisplayView, GateView, partsOf, type View } from './views'

/** The SDK drops it, unless `includeRawChunks` is set. */
const heartbeat = (): StreamPart => ({ type: 'raw', rawValue: { toolxml: 'heartbeat' } })

/** Settles when the first stream starts, so that the SDK sees a failure before it as the model's own, and can retry. */
export function streamStep(step: Step, model: Model, signal?: AbortSignal): Promise<Streamed> {
  return new Promise((respond, reject) => new StreamedStep(step, model, respond, signal).run().catch(reject))
}

class StreamedStep {
  private readonly outlet: Outlet<StreamPart>
  private readonly errors = new Map<Reply, StreamPart[]>()
  /** The first attempt that streams is shown while it comes. The others are shown once they have been judged. */
  private view?: View
  private shown?: Reply
  /** The end of the prose that has been shown. */
  private said = ''

  constructor(
    private readonly step: Step,
    private readonly model: Model,
    private readonly respond: (streamed: Streamed) => void,
    signal?: AbortSignal,
  ) {
    this.outlet = new Outlet(signal)
  }

  async run(): Promise<void> {
    const { outlet } = this
    let parts: StreamPart[]
    try {
      parts = this.conclude(await runTurn<Reply>(this.step.turn, (failed) => this.ask(failed), outlet.signal))
    } catch (error) {
      if (!this.view || outlet.signal.aborted) {
        outlet.fail(error)
        throw error
      }
      parts = [...this.view.close(), { type: 'error', error }]
    }
    // A call may have been read from the body of an error.
    if (!this.view) {
      this.respond({ stream: outlet.readable })
      parts.unshift({ type: 'stream-start', warnings: this.step.warnings })
    }
    for (const part of parts) outlet.send(part)
    outlet.close()
  }

  private async ask(failed: Failed<Reply>[]): Promise<Reply> {
    const { step, outlet } = this
    const params = { ...step.params(failed), abortSignal: outlet.signal }
    const request = async (): Promise<Streamed | Reply> => {
      try {
        return await this.model.doStream(params)
      } catch (error) {
        return step.replyOfError(error, failed.length > 0)
      }
    }
    const result = await (this.view ? withRetries(request, outlet.signal) : request())
    if (!('stream' in result)) return result
    if (this.view) return this.read(result.stream)

    this.view = new (keepsText(step.turn) ? GateView : DisplayView)(step.turn, (part) => this.show(part))
    this.respond({ ...result, stream: outlet.readable })
    try {
      return (this.shown = await this.read(result.stream, this.view))
    } finally {
      this.view.end(this.shown)
    }
  }

  private show(part: StreamPart): void {
    if (part.type === 'text-delta') this.said = (this.said + part.delta).slice(-100)
    const { outlet, step } = this
    outlet.send(part.type === 'stream-start' ? { ...part, warnings: [...part.warnings, ...step.warnings] } : part)
  }

  private async read(stream: Streamed['stream'], view?: View): Promise<Reply> {
    const { outlet } = this
    const collector = new Collector(this.step)
    const source = stream.getReader()
    const cancel = () => void source.cancel(outlet.signal.reason).catch(() => {})
    outlet.signal.addEventListener('abort', cancel)
    let overflow: Error | undefined
    try {
      while (!outlet.signal.aborted) {
        const { done, value: part } = await source.read()
        if (done) break
        collector.add(part)
        if (!this.step.turn.onlyRecords) outlet.keepAlive(heartbeat)
        view?.push(part)
        if (outlet.isFull) await outlet.drained()
      }
    } catch (error) {
      if (Object(error).code !== 'TOOLXML_LIMIT') throw error
      overflow = error as Error
    } finally {
      outlet.signal.removeEventListener('abort', cancel)
      cancel()
    }
    const reply = { ...collector.reply, overflow }
    this.errors.set(reply, collector.errors)
    return reply
  }

  private conclude(verdict: Verdict<Reply>): StreamPart[] {
    const { view, shown, step } = this
    if ('answer' in verdict) return this.answer(verdict)
    const isFault = verdict.kind === 'fault'
    const reply = verdict.attempts.at(isFault ? 0 : -1)!
    const error = isFault ? step.firstError : failureOf(verdict)
    if (!view) throw error
    const errors = error ? [{ type: 'error' as const, error }] : this.errors.get(reply)!
    const finishReason = { ...reply.ending.finishReason, unified: 'error' as const }
    const ending = { ...reply.ending, finishReason, ...withReport(reply.ending, verdict.report) }
    return [...view.close(shown), ...errors, { type: 'finish', ...ending }]
  }

  private answer(verdict: Answered<Reply>): StreamPart[] {
    const { view, shown, step } = this
    const { answer, report, kind } = verdict
    const { reply } = answer
    if (kind === 'unchanged' && !view) throw step.firstError
    const held = kind === 'unchanged' ? view!.replay() : undefined
    if (held) return held.map((part) => (part.type === 'finish' ? { ...part, ...withReport(part, report) } : part))

    const parts = view?.close(shown, verdict) ?? []
    if (reply !== shown) {
      const rest = parts.map((part) => (part.type === 'text-delta' ? part.delta : '')).join('')
      // A client may join the text of all blocks.
      const gap = paragraphBreak(this.said + rest, answer.text)
      parts.push(...contentOf(answer, step.turn, gap).flatMap(partsOf))
    }
    const errors = (answer.end === 'broken_off' || kind === 'unchanged') && this.errors.get(reply)
    const ending =
      kind === 'changed' ? endingOf(answer, report) : { ...reply.ending, ...withReport(reply.ending, report) }
    return [...parts, ...(errors || []), { type: 'finish', ...ending }]
  }
}
