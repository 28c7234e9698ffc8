import * as diagnostics from 'node:diagnostics_channel'
import { wrongType } from '../checks'
import type { TelemetryEvent } from './events'
import { guarded, type GuardOptions } from './guard'
import { TELEMETRY_CHANNEL } from './protocol'

export interface Subscription {
  /** Stops listening. A sink first writes out what it holds. */
  close(): void
}

/**
 * Calls `listener` with the events of every pipeline in this thread. Unlike a bare subscriber of the channel, a
 * listener that throws or rejects does not end the process.
 */
export function subscribe(listener: (event: TelemetryEvent) => unknown, options: GuardOptions = {}): Subscription {
  if (typeof listener !== 'function') throw wrongType('listener', 'a function', listener)
  const hear = guarded('A telemetry sink', (event: unknown) => listener(event as TelemetryEvent), options)
  diagnostics.subscribe(TELEMETRY_CHANNEL, hear)
  return { close: () => void diagnostics.unsubscribe(TELEMETRY_CHANNEL, hear) }
}
