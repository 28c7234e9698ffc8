import type { Dialect, IssueType, Outcome } from '../parser/types'

/** Why a reply was a `retry`, by what would mend it. `disabled`: it needed a repair, and those were off. */
export type FailureCause =
  'cut' | 'missing_argument' | 'invalid_value' | 'unknown_name' | 'markup' | 'ambiguous_call' | 'disabled' | 'other'

interface EventFields {
  /** Milliseconds since the epoch. */
  time: number
  model?: string
  variant?: string
  /** Set in shadow mode, where the event tells what correction would have done. */
  shadow?: true
  /** The tool with the worst fault or, with no fault, the first one called. Absent unless it is one of your tools. */
  tool?: string
  dialect?: Dialect
  outcome: Outcome
  /** Each type once, in the order met. */
  issueTypes: IssueType[]
}

/** One reply was read. */
export interface ReplyEvent extends EventFields {
  type: 'reply'
  /** Which try this reply is, from 1. */
  attempt: number
  /** The outcome is `call`, and a call needed a repair. */
  repaired: boolean
  /** Set when the outcome is `retry`. */
  cause?: FailureCause
  /** Why the reply could not be read, when detection itself failed. */
  reason?: string
  /** With `performanceMonitoring`: all of toolxml's work on the reply, and the part of it spent parsing. */
  timings?: { totalMs: number; detectMs: number }
  /** The reply itself. Only with `includeReplyText`. */
  text?: string
}

/** One correction loop ended. Each of its replies has had an event of its own. */
export interface LoopEvent extends EventFields {
  type: 'loop'
  /** How many times the model was asked. */
  attempt: number
  /** Why the loop ended. */
  reason: string
  /** With `performanceMonitoring`: the whole loop, and the part of it spent waiting for the model. */
  timings?: { totalMs: number; modelMs: number }
}

export type TelemetryEvent = ReplyEvent | LoopEvent

/** Nearest-rank percentiles, in milliseconds, to three significant digits. */
export interface LatencySummary {
  count: number
  p50: number
  p95: number
  p99: number
  max: number
}

/** What one pipeline has seen since it was made. */
export interface PipelineStats {
  replies: number
  outcomes: Record<Outcome, number>
  /** The `call` replies that needed a repair. */
  repaired: number
  /** For each type, the replies that had it. Types past the first hundred are counted as `(other)`. */
  issueTypes: Record<string, number>
  loops: {
    finished: number
    /** Those that asked the model again. */
    retried: number
    /** Those that asked again and ended in a call. */
    recovered: number
  }
  /** toolxml's time for a reply. Only with `performanceMonitoring`, once there has been a reply. */
  latency?: LatencySummary
}
