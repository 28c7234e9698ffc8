// For a host that keeps its own loop, and asks about one reply at a time.

import type { ParseOptions, ToolCall } from '../parser/types'
import type { XmlCorrectionPipeline } from './pipeline'
import type { Repairer } from './repairer'
import { attemptLimit, readAttempt } from './settings'
import type { CorrectionResult } from './types'

const GAVE_UP = { outcome: 'retry', reason: 'max_attempts' } as const

export interface HostOptions extends ParseOptions {
  /** Gives the guidance, the telemetry and the rollout. If it is disabled or a shadow, the host's old rules read the reply. */
  pipeline?: XmlCorrectionPipeline
  /**
   * The host's count of failed replies in a row, plus 1. The guidance says more with each, and the pipeline counts the
   * host's loops by it.
   */
  attempt?: number
}

export interface HostVerdict {
  /** When a call was meant but does not run: the text to send to the model, also if other calls run. */
  guidance?: string
  /** Set when no call runs and `attempt` has reached the pipeline's `maxCorrectionAttempts`. */
  stopReason?: 'max_attempts'
}

/** @internal @param uncorrected For a pipeline that does not correct: the calls that the host's old parser gives. */
export function correctForHost(
  pipeline: XmlCorrectionPipeline,
  reply: string,
  { finishReason, attempt }: HostOptions,
  parser: Repairer,
  uncorrected?: Pick<ToolCall, 'name' | 'args' | 'start' | 'end'>[],
): { result: CorrectionResult; verdict: HostVerdict } {
  const { recorder, config } = pipeline
  const started = recorder.now()
  const asBefore = uncorrected?.map((call): ToolCall => ({ ...call, dialect: 'xml', repaired: false }))
  const result = pipeline.correct(reply, { finishReason, attempt, parser, asBefore })
  const verdict: HostVerdict = result.guidance ? { guidance: result.guidance } : {}
  if (attempt === undefined) return { result, verdict }

  const [attempts, limit] = [readAttempt({ attempt }), attemptLimit(config)]
  const runs = result.calls.length > 0
  if (!runs && attempts >= limit) verdict.stopReason = 'max_attempts'
  // A host may go on past the limit, where its loop has been counted already.
  if (runs ? attempts <= limit : attempts === limit) {
    const ending = runs ? ({ outcome: 'call', reason: 'call' } as const) : GAVE_UP
    recorder.loop({ ...ending, attempts, results: [result], toolNames: parser.toolNames ?? [], started, modelMs: 0 })
  }
  return { result, verdict }
}
