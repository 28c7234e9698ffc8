// What the library asks of Node. Builds for other runtimes take `host.portable.ts` in this file's place.

import { inspect } from 'node:util'
import { channel } from './engine/channel'
import { TELEMETRY_CHANNEL } from './telemetry/protocol'

export interface Channel {
  readonly hasSubscribers: boolean
  publish(message: unknown): void
  subscribe(listener: (message: unknown) => void): void
  unsubscribe(listener: (message: unknown) => void): void
}

// Node keeps a channel only as long as somebody holds it.
let held: Channel | undefined

export function telemetryChannel(): Channel {
  return (held ??= channel(TELEMETRY_CHANNEL))
}

export function warn(message: string, code: string): void {
  process.emitWarning(message, { code })
}

/** Any value, for a person to read. */
export function describe(value: unknown): string {
  return inspect(value)
}
