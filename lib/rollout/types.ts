import type { XmlCorrectionOptions } from '../correction/types'

export interface Variant {
  /** Its share of the keys is its weight over the sum of the weights. */
  weight: number
  /** Laid over the rollout's own `config`. */
  config?: XmlCorrectionOptions
}

/** Watches each variant by itself. Give it either `failureRate` or `latencyMs`. */
export interface AlertRule {
  /** Trips when more than this share, from 0 to 1, is `retry`. Plain text and aborted loops are left out. */
  failureRate?: number
  /** Trips when the `percentile` of the timings is above this. */
  latencyMs?: number
  /** From 1 to 100. Default 95. */
  percentile?: number
  /** Whether single replies or whole correction loops are measured. Default `reply`. */
  of?: 'reply' | 'loop'
  /** How far back it looks, and how long it keeps quiet after it trips. Default five minutes. */
  windowMs?: number
  /** The fewest events in the window on which it may trip. Default 20. */
  minSamples?: number
  /** The one variant to watch. Default: each. */
  variant?: string
  /** Sends the variant's users to the control. */
  rollback?: boolean
  /** Called after the rollback, if there is one. */
  onAlert?: (alert: Alert) => unknown
}

export interface Alert {
  rule: AlertRule
  variant: string
  /** Milliseconds since the epoch. */
  time: number
  /** The events in the window, and those of them that failed or were too slow. */
  samples: number
  bad: number
  /** Whether this alert rolled the variant back. */
  rolledBack: boolean
}

export interface RolloutOptions {
  variants: Readonly<Record<string, Variant>>
  /** The variant that takes the users of one that is rolled back. Default: `control` if there is one, else the first. */
  control?: string
  /** The pipeline options that all variants share. */
  config?: XmlCorrectionOptions
  /** Mixed into the hash, so that two experiments do not pick the same users. */
  salt?: string
  alerts?: readonly AlertRule[]
  /** Hears what an `onAlert` throws. Default: its first error becomes a process warning. */
  onError?: (error: unknown) => unknown
}
