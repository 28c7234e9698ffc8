// Where a pipeline reports its work. With telemetry off, a reply costs a few additions: no clock is read and no
// event is built.

import { telemetryChannel } from '../host'
import type { Outcome, ParseResult, XmlIssue } from '../parser/types'
import { BoundedMap } from './bounded-map'
import { causeOf } from './cause'
import type { LoopEvent, PipelineStats, ReplyEvent, TelemetryEvent } from './events'
import { Latencies } from './latencies'

const MAX_ISSUE_TYPES = 100
const MAX_MODEL_NAME = 128

export interface RecorderOptions {
  telemetryEnabled?: boolean
  performanceMonitoring?: boolean
  includeReplyText?: boolean
  model?: string
  variant?: string
  shadow?: boolean
}

type Reading = Pick<ParseResult, 'outcome' | 'calls' | 'issues'> & { reason?: string }

export interface ReplyRecord {
  text: string
  /** In shadow mode, the result that correction would have given. */
  result: Reading
  /** The tools that the reply was read with. */
  toolNames: readonly string[]
  /** From 1. */
  attempt: number
  /** `recorder.now()` before the parse, and after it. */
  started: number
  detected: number
  /** Set when detection itself failed. */
  reason?: string
}

export interface LoopRecord {
  /** `retry` when the loop gave up. */
  outcome: Outcome
  reason: string
  /** How many times the model was asked. */
  attempts: number
  /** The result of each reply that came. */
  results: readonly Reading[]
  /** The tools that the replies were read with. */
  toolNames: readonly string[]
  /** `recorder.now()` when the loop began. */
  started: number
  /** The time spent waiting for the model, as a sum of differences of `recorder.now()`. */
  modelMs: number
}

export class Recorder {
  /** Hears this pipeline's events alone, whether or not they are published. It must not throw. */
  watcher?: (event: TelemetryEvent) => void

  private readonly outcomes = { call: 0, retry: 0, text: 0 }
  private readonly loops = { finished: 0, retried: 0, recovered: 0 }
  private readonly issueTypes = new BoundedMap(MAX_ISSUE_TYPES, () => ({ replies: 0 }))
  private readonly latencies = new Latencies()
  private readonly repaired = { replies: 0 }
  private requestedModel?: string
  /** The request asked for native calls, so one in the text would have been lost. */
  private isNative = false

  constructor(private readonly options: RecorderOptions = {}) {}

  /** This recorder, with the same totals, for a request to `model`. A model in the options comes first. */
  forRequest(model: string | undefined, isNative: boolean): Recorder {
    const view: Recorder = Object.create(this)
    view.requestedModel = model?.slice(0, MAX_MODEL_NAME) || undefined
    view.isNative = isNative
    return view
  }

  /** The clock, which stands at 0 without `performanceMonitoring`. */
  now(): number {
    return this.options.performanceMonitoring ? performance.now() : 0
  }

  /** Call it once for each reply, when the work on it is done. */
  reply({ text, result, toolNames, attempt, started, detected, reason }: ReplyRecord): void {
    const repaired =
      result.outcome === 'call' &&
      result.calls.some((call) => call.repaired || (this.isNative && call.toolCallIndex === undefined))
    this.outcomes[result.outcome]++
    if (repaired) this.repaired.replies++
    if (result.issues.length === 0 && !this.options.performanceMonitoring && !this.heard) return

    const issueTypes = typesOf(result.issues)
    const totalMs = this.now() - started
    for (const type of issueTypes) this.issueTypes.at(type).replies++
    if (this.options.performanceMonitoring) this.latencies.add(totalMs)
    if (!this.heard) return

    const { outcome } = result
    const origin = this.origin(result, toolNames)
    const event: ReplyEvent = { type: 'reply', ...origin, outcome, issueTypes, attempt, repaired }
    if (outcome === 'retry') event.cause = causeOf(result)
    if (reason !== undefined) event.reason = reason
    if (this.options.performanceMonitoring) event.timings = { totalMs, detectMs: detected - started }
    if (this.options.includeReplyText) event.text = text
    this.publish(event)
  }

  /** Call it once for each loop, however it ended. */
  loop({ outcome, reason, attempts, results, toolNames, started, modelMs }: LoopRecord): void {
    this.loops.finished++
    if (attempts > 1) this.loops.retried++
    if (attempts > 1 && outcome === 'call') this.loops.recovered++
    if (!this.heard) return

    const issueTypes = typesOf(results.flatMap((result) => result.issues))
    const origin = this.origin(results.at(-1), toolNames)
    const event: LoopEvent = { type: 'loop', ...origin, outcome, issueTypes, attempt: attempts, reason }
    if (this.options.performanceMonitoring) event.timings = { totalMs: this.now() - started, modelMs }
    this.publish(event)
  }

  stats(): PipelineStats {
    const { call, retry, text } = this.outcomes
    const latency = this.latencies.summary()
    return {
      replies: call + retry + text,
      outcomes: { call, retry, text },
      repaired: this.repaired.replies,
      issueTypes: Object.fromEntries(this.issueTypes.entries().map(([type, { replies }]) => [type, replies])),
      loops: { ...this.loops },
      ...(latency && { latency }),
    }
  }

  private get heard(): boolean {
    return this.watcher !== undefined || (this.options.telemetryEnabled === true && telemetryChannel().hasSubscribers)
  }

  private publish(event: TelemetryEvent): void {
    if (this.options.telemetryEnabled) telemetryChannel().publish(event)
    this.watcher?.(event)
  }

  /** When and where an event happened. What is not known is left out. */
  private origin(result: Reading | undefined, toolNames: readonly string[]) {
    const { model = this.requestedModel, variant, shadow } = this.options
    const faults = result?.issues.filter((issue) => issue.tool !== undefined || issue.dialect !== undefined) ?? []
    const fault = faults.find((issue) => issue.severity === 'high') ?? faults[0]
    const call = result?.calls[0]
    const tool = fault ? fault.tool : call?.name
    const dialect = fault?.dialect ?? call?.dialect
    return {
      time: Date.now(),
      ...(model !== undefined && { model }),
      ...(variant !== undefined && { variant }),
      ...(shadow && { shadow }),
      // Any other name is the model's own text, and a damaged one can hold an argument: `login(password="…")`.
      ...(tool !== undefined && toolNames.includes(tool) && { tool }),
      ...(dialect !== undefined && { dialect }),
    }
  }
}

function typesOf(issues: readonly XmlIssue[]): string[] {
  const types: string[] = []
  for (const { type } of issues) if (!types.includes(type)) types.push(type)
  return types
}
