// Both kinds of rule come down to counting bad events: a percentile is above a limit exactly when enough timings
// are. So a window is a fixed number of counters, however heavy the traffic.

import { wrongType } from '../checks'
import { callable, count, flag, oneOf, record, share } from '../correction/settings'
import type { TelemetryEvent } from '../telemetry/events'
import { nearestRank } from '../telemetry/latencies'
import type { AlertRule } from './types'

/** The window slides in this many steps. */
const SLOTS = 60

interface Counts {
  samples: number
  bad: number
}

/** One rule's watch over one variant. */
export class Alarm {
  private slots: (Counts & { id: number })[] = []
  private trippedAt = -Infinity

  constructor(private readonly rule: CheckedRule) {}

  /** Counts an event, and returns the window's counts if it trips the rule. */
  observe(event: TelemetryEvent): Counts | undefined {
    const { windowMs, minSamples, failureRate, percentile } = this.rule
    const isBad = this.judge(event)
    if (isBad === undefined) return undefined
    const { samples, bad } = this.count(Math.floor((event.time * SLOTS) / windowMs), isBad)
    // The distance is taken both ways, so that a clock that is set back does not silence the rule.
    if (samples < minSamples || Math.abs(event.time - this.trippedAt) < windowMs) return undefined
    const trips =
      failureRate === undefined ? samples - bad < nearestRank(percentile, samples) : bad / samples > failureRate
    if (!trips) return undefined
    this.trippedAt = event.time
    return { samples, bad }
  }

  reset(): void {
    this.slots = []
    this.trippedAt = -Infinity
  }

  /** Whether the event is bad, or `undefined` when the rule does not count it. */
  private judge(event: TelemetryEvent): boolean | undefined {
    const { of, latencyMs } = this.rule
    if (event.type !== of || event.reason === 'aborted') return undefined
    if (latencyMs !== undefined) return event.timings && event.timings.totalMs > latencyMs
    if (event.outcome !== 'text') return event.outcome === 'retry'
    // A loop that answers its guidance in prose has lost the call.
    return event.type === 'loop' && event.attempt > 1 ? true : undefined
  }

  private count(id: number, isBad: boolean): Counts {
    if (this.slots.at(-1)?.id !== id) {
      this.slots = this.slots.filter((slot) => slot.id < id && slot.id >= id - SLOTS)
      this.slots.push({ id, samples: 0, bad: 0 })
    }
    const current = this.slots.at(-1)!
    current.samples++
    if (isBad) current.bad++

    const window = { samples: 0, bad: 0 }
    for (const slot of this.slots) {
      window.samples += slot.samples
      window.bad += slot.bad
    }
    return window
  }
}

export type CheckedRule = AlertRule & Required<Pick<AlertRule, 'of' | 'windowMs' | 'minSamples' | 'percentile'>>

/** The rule with its defaults. A rule that could never act is a mistake, and throws. */
export function checkRule(name: string, rule: AlertRule, variants: readonly string[]): CheckedRule {
  const { failureRate, latencyMs, variant, rollback, onAlert } = record(name, rule)
  if ((failureRate === undefined) === (latencyMs === undefined)) {
    throw new TypeError(`${name} must have either failureRate or latencyMs`)
  }
  if (failureRate !== undefined) share(`${name}.failureRate`, failureRate)
  if (latencyMs !== undefined) amount(`${name}.latencyMs`, latencyMs)
  if (variant !== undefined) oneOf(`${name}.variant`, variant, variants)
  if (onAlert !== undefined) callable(`${name}.onAlert`, onAlert)
  if (!flag(`${name}.rollback`, rollback ?? false) && !onAlert)
    throw new TypeError(`${name} must have onAlert or rollback`)
  return {
    ...rule,
    of: oneOf(`${name}.of`, rule.of ?? 'reply', ['reply', 'loop']),
    windowMs: amount(`${name}.windowMs`, rule.windowMs ?? 300_000, 1),
    minSamples: count(`${name}.minSamples`, rule.minSamples ?? 20),
    percentile: amount(`${name}.percentile`, rule.percentile ?? 95, 1, 100),
  }
}

export function amount(name: string, value: unknown, min = 0, max = Infinity): number {
  if (typeof value !== 'number') throw wrongType(name, 'a number', value)
  if (Number.isFinite(value) && value >= min && value <= max) return value
  const range = max === Infinity ? `a finite number of at least ${min}` : `from ${min} to ${max}`
  throw new RangeError(`${name} must be ${range}, not ${value}`)
}
