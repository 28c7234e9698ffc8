// Whether a variant does better than the baseline.

import type { Share } from './share'

export type Measure = 'loopSuccess' | 'firstReplySuccess'
export type Verdict = 'better' | 'worse' | 'same' | 'too_few'

export interface Comparison {
  variant: string
  baseline: string
  measure: Measure
  verdict: Verdict
  /** The variant's rate less the baseline's, and its 95% interval. Absent when either side has no events. */
  difference?: number
  low?: number
  high?: number
}

export interface Arm extends Record<Measure, Share> {
  name: string
  shadow: boolean
}

/** Below this many on either side, the interval is narrower than it should be. */
export const MIN_SAMPLES = 10
/** An interval that holds 0 and reaches no further than this says that the rates are the same. */
const NEGLIGIBLE = 0.01

/** By how turns end, and then by their first replies, where a better prompt shows even if retries hid the old faults. */
export function compare(arm: Arm, baseline: Arm): Comparison[] {
  // A shadow pipeline never asks again, so only its replies tell what correction would do.
  const hasLoops = [arm, baseline].every(({ shadow, loopSuccess }) => !shadow && loopSuccess.total > 0)
  const measures: Measure[] = hasLoops ? ['loopSuccess', 'firstReplySuccess'] : ['firstReplySuccess']
  return measures.map((measure) => compareBy(measure, arm, baseline))
}

function compareBy(measure: Measure, arm: Arm, baseline: Arm): Comparison {
  const names = { variant: arm.name, baseline: baseline.name, measure }
  const fewest = Math.min(arm[measure].total, baseline[measure].total)
  if (fewest === 0) return { ...names, verdict: 'too_few' }
  const estimate = differenceOf(arm[measure] as Required<Share>, baseline[measure] as Required<Share>)
  return { ...names, verdict: fewest < MIN_SAMPLES ? 'too_few' : verdictOf(estimate), ...estimate }
}

/** Newcombe's hybrid score interval, which joins the two Wilson intervals. */
function differenceOf(a: Required<Share>, b: Required<Share>) {
  const difference = a.rate - b.rate
  return {
    difference,
    low: difference - Math.hypot(a.rate - a.low, b.high - b.rate),
    high: difference + Math.hypot(a.high - a.rate, b.rate - b.low),
  }
}

function verdictOf({ low, high }: { low: number; high: number }): Verdict {
  if (low > 0) return 'better'
  if (high < 0) return 'worse'
  return Math.max(-low, high) <= NEGLIGIBLE ? 'same' : 'too_few'
}
