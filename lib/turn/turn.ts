// One request of a client is one correction loop, in every protocol, whether its replies are whole or streamed.

import type { CorrectionMessage } from '../correction/flow'
import { newCallId, type ToolMessage } from '../correction/history'
import { blocks } from '../correction/issues'
import { type MessageReply, runWithCorrection } from '../correction/loop'
import { severalCallsIssue, unreadCallIssue } from '../correction/loop-wording'
import type { AnyCorrection } from '../correction/pipeline'
import { isCut } from '../parser/finish'
import type { XmlIssue } from '../parser/types'
import { type Answer, type Attempt, type Call, type Failed, RetryRefused, type Verdict } from './attempt'
import { announcesStep } from './habits'
import type { Turn } from './plan'
import { isStructuredAnswer } from './preview'
import { aroundCalls } from './prose'
import { addUsage, type Report } from './report'
import { GO_ON } from './wording'

/** Asks the model, after the attempts that have failed. */
export type Ask<Reply> = (failed: Failed<Reply>[]) => Promise<Reply>

/** How one loop ended. */
interface Ending<Reply> {
  reason: Report['reason']
  /** The reply that decides. */
  reply: Reply
  result?: AnyCorrection
}

/** Ends the loop at a reply that is not to be read. */
class Unread extends Error {
  constructor(readonly reason: Report['reason']) {
    super(reason)
  }
}

export async function runTurn<Reply extends Attempt>(
  turn: Turn,
  ask: Ask<Reply>,
  signal?: AbortSignal,
): Promise<Verdict<Reply>> {
  const verdict = await new Judge(turn, ask, signal).verdict()
  turn.settings.onReport?.(verdict.report, { model: turn.demands.model })
  return verdict
}

class Judge<Reply extends Attempt> {
  private readonly attempts: Reply[] = []
  private readonly results = new Map<Reply, AnyCorrection>()
  /** How many requests were sent. One that was refused brought no attempt. */
  private asked = 0

  constructor(
    private readonly turn: Turn,
    private readonly ask: Ask<Reply>,
    private readonly signal?: AbortSignal,
  ) {}

  async verdict(): Promise<Verdict<Reply>> {
    const ending = await this.loop([])
    if (!this.hasStalled(ending)) return this.conclude(ending)
    const { reply } = ending
    // Whatever goes wrong now, the client would have had the first reply.
    const next = await this.loop([{ reply, text: reply.text, calls: [], guidance: GO_ON }]).catch(() => undefined)
    this.signal?.throwIfAborted()
    const verdict = this.conclude(next?.reason === 'call' ? next : ending)
    return next?.reason === 'call' && verdict.kind === 'changed' ? { ...verdict, leadIn: reply.text } : verdict
  }

  private hasStalled({ reason, reply, result }: Ending<Reply>): boolean {
    if (this.turn.settings.stalls !== 'ask' || !this.turn.pipeline.corrects) return false
    const isFirstAndWhole = this.asked === 1 && !reply.hasOtherCalls && !this.wasCut(reply)
    return reason === 'text' && isFirstAndWhole && announcesStep(result!.text)
  }

  private async loop(earlier: Failed<Reply>[]): Promise<Ending<Reply>> {
    const { turn, attempts, signal } = this
    const { request } = turn.demands
    const messages = request === undefined ? [] : [{ role: 'user', content: request }]
    const first = attempts.length
    let reason: Report['reason']
    try {
      ;({ reason } = await runWithCorrection({
        messages,
        signal,
        pipeline: turn.pipeline.forRequest(turn.demands.model, turn.isNative),
        requireCall: turn.requireCall,
        review: (result) => this.review(result),
        generate: async (history) => {
          const failed = failedIn(history.slice(messages.length) as Added[], attempts.slice(first))
          this.asked++
          const reply = await this.ask([...earlier, ...failed])
          attempts.push(reply)
          if (reply.overflow) throw new Unread('detection_failed')
          if (reply.isBrokenOff && !reply.fault) throw new Unread('broken_off')
          return this.messageOf(reply)
        },
      }))
    } catch (error) {
      if (!(error instanceof Unread || error instanceof RetryRefused)) throw error
      reason = error instanceof Unread ? error.reason : 'retry_refused'
    }
    signal?.throwIfAborted()
    const reply = attempts.at(reason === 'retry_refused' ? 0 : -1)!
    return { reason, reply, result: this.results.get(reply) }
  }

  /** What the core reads. */
  private messageOf(reply: Reply): MessageReply {
    const { text, reasoning, calls, fault } = reply
    if (fault) {
      // Beside native calls, the generation may be only the part that the server could not read. The number keeps two
      // replies that were never seen from counting as one that came twice.
      return { text: (calls.length === 0 && fault.generation) || '', reasoning: `${this.asked}`, toolCalls: [] }
    }
    const finishReason = this.finishOf(reply)
    const toolCalls = calls.map((call) => ({ ...call, forwarded: true }))
    if (this.isAnswer(reply)) return { toolCalls, finishReason }
    // A model that was taught to write its calls needs no marker around them, as it does in a message.
    if (!this.turn.isNative && calls.length === 0 && /\S/.test(text)) return { text, finishReason }
    return { text, reasoning, toolCalls, finishReason }
  }

  private isAnswer({ text }: Reply): boolean {
    return this.turn.isStructured && isStructuredAnswer(text)
  }

  /** Some servers close a cut call themselves, and report it as any other. */
  private finishOf({ finishReason, outputTokens = 0 }: Reply): string | undefined {
    return outputTokens >= (this.turn.demands.maxTokens ?? Infinity) ? 'length' : finishReason
  }

  private wasCut(reply: Reply): boolean {
    return !reply.fault && isCut({ finishReason: this.finishOf(reply) })
  }

  /** Refuses what the core cannot know to be wrong. */
  private review(found: AnyCorrection): AnyCorrection {
    const reply = this.attempts.at(-1)!
    const { outcome, calls } = found
    const refused = (issue: XmlIssue): AnyCorrection => ({ ...found, outcome: 'retry', calls: [], issues: [issue] })
    // Native calls are the provider's to limit.
    const hasTooMany = this.turn.demands.oneCall && outcome === 'call' && calls.length > 1 && reply.calls.length === 0
    let result = found
    if (reply.fault && outcome === 'text') result = refused(unreadCallIssue())
    else if (hasTooMany) result = refused(severalCallsIssue(calls))
    this.results.set(reply, result)
    return result
  }

  private conclude({ reason, reply, result }: Ending<Reply>): Verdict<Reply> {
    const { turn, attempts } = this
    const told = (action: Report['action'], calls: Call[] = []) => {
      return { attempts, report: this.report(action, reason, calls, result) }
    }
    const bare: Answer<Reply> = { reply, text: reply.text, calls: [], end: 'whole', keepsOtherCalls: false }
    const done = this.asked > 1 ? 'asked_again' : 'passed'
    const isFirst = reply === attempts[0]

    if (turn.onlyRecords || (!turn.pipeline.corrects && reason !== 'call' && !reply.overflow)) {
      return { kind: 'unchanged', answer: bare, ...told('passed') }
    }
    if (reason === 'broken_off') {
      const isSafe = isFirst && reply.calls.length === 0 && !reply.hasOtherCalls
      return { kind: isSafe ? 'unchanged' : 'changed', answer: { ...bare, end: reason }, ...told(done) }
    }
    if (reason === 'call' || reason === 'text') {
      const answer = this.answerOf(reply, result!)
      const isMended = reply.fault || reply.isIrregular || result!.calls.some((call) => call.repaired)
      const isSame = (call: Call, place: number) =>
        call.origin === place && call.arguments === reply.calls[place].arguments
      const isSound = isFirst && !isMended && answer.calls.length === reply.calls.length && answer.calls.every(isSame)
      // In `prompt` mode, a call in the text is what was asked for.
      const isRepaired = done === 'passed' && (turn.isNative ? !isSound : isMended)
      return { kind: isSound ? 'unchanged' : 'changed', answer, ...told(isRepaired ? 'repaired' : done, answer.calls) }
    }
    if (this.wasCut(reply) && !attempts[0].fault && reason !== 'detection_failed') {
      const [text] = aroundCalls(turn, reply.text, 'length')
      return { kind: 'changed', answer: { ...bare, text, end: 'cut' }, ...told('gave_up') }
    }
    const error = reply.overflow ?? result?.error
    const cause = error instanceof Error ? `${error.message}.` : result?.issues.find(blocks)?.description
    return { kind: attempts[0].fault ? 'fault' : 'failure', message: failureMessage(reason, cause), ...told('gave_up') }
  }

  private answerOf(reply: Reply, result: AnyCorrection): Answer<Reply> {
    const { calls } = result
    const ids = new Set<string>()
    const sent = calls.map((call, place): Call => {
      const origin = call.toolCallIndex
      const given = origin === undefined ? undefined : reply.calls[origin]
      const wanted = given ? given.id : reply.shownIds?.[place]
      const id = wanted && !ids.has(wanted) ? wanted : newCallId()
      ids.add(id)
      return { id, name: call.name, arguments: call.exactArguments ?? JSON.stringify(call.args), origin }
    })
    const wasCut = this.wasCut(reply)
    return {
      reply,
      text: this.textOf(reply, result),
      calls: sent,
      end: wasCut ? 'cut' : 'whole',
      keepsOtherCalls: !wasCut && !reply.fault,
      read: reply.fault || this.isAnswer(reply) ? undefined : result,
    }
  }

  /** The text as it was written, less the calls that are taken out of it. */
  private textOf(reply: Reply, { calls: [first], text }: AnyCorrection): string {
    if (reply.fault) return aroundCalls(this.turn, reply.text)[0]
    if (!first || first.toolCallIndex !== undefined) return reply.text
    // The result's prose lacks any reasoning and marks that stood before the call.
    if (text.startsWith(reply.text.slice(0, first.start))) return text
    return aroundCalls(this.turn, reply.text, this.finishOf(reply), first.start).join('')
  }

  private report(action: Report['action'], reason: Report['reason'], calls: Call[], result?: AnyCorrection): Report {
    const named = ({ id, name }: Call) => ({ id, name })
    const issues = [...this.results.values()].flatMap((each) => each.issues.map(({ code, type }) => code ?? type))
    const usage = this.attempts.map((attempt) => attempt.usage).reduce(addUsage)
    const { refusals } = this.turn.offered
    return {
      action,
      reason,
      attempts: this.asked,
      issues: [...new Set(issues)],
      promoted: calls.filter(({ origin }) => origin === undefined).map(named),
      repaired: calls.filter((_, place) => result!.calls[place].repaired).map(named),
      ...(usage !== undefined && { usage }),
      ...(refusals.length > 0 && { refusedSchemas: [...refusals] }),
    }
  }
}

function failureMessage(reason: Report['reason'], cause?: string): string {
  return `toolxml got no safe tool call from the model (${reason})${cause ? `: ${cause}` : '.'}`
}

type Added = CorrectionMessage | ToolMessage

/** Pairs what the loop has added to the conversation with the attempts that it stands for. */
function failedIn<Reply extends Attempt>(added: Added[], attempts: Reply[]): Failed<Reply>[] {
  const failed: Failed<Reply>[] = []
  let answered = 0
  for (const message of added) {
    if (message.role === 'tool') failed.at(-1)!.calls[answered++].result = message.content
    else if (message.role === 'user') failed.at(-1)!.guidance = message.content
    else {
      const calls = (message.tool_calls ?? []).map(({ id, function: call }, origin) => {
        return { id, ...call, origin, result: '' }
      })
      failed.push({ reply: attempts[failed.length], text: message.content, calls })
      answered = 0
    }
  }
  return failed
}
