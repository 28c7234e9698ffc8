import type { TelemetryEvent } from '../../telemetry/events'
import { FILE_VERSION } from '../../telemetry/protocol'

/** The end of the year 9999, past which a time has no ordinary date. */
const MAX_TIME = Date.UTC(10_000, 0) - 1
/** As milliseconds these would be January 1970 to 1973. They are seconds, from 2001 on, as other loggers write them. */
const SECONDS = { from: 1e9, to: 1e11 }

type Check = (value: unknown) => boolean

const isString: Check = (value) => typeof value === 'string'
const isBoolean: Check = (value) => typeof value === 'boolean'
const isAmount: Check = (value) => Number.isFinite(value) && (value as number) >= 0
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || value === null || check(value)

const COMMON: Record<string, Check> = {
  time: (value) => isAmount(value) && (value as number) <= MAX_TIME,
  outcome: (value) => value === 'call' || value === 'retry' || value === 'text',
  attempt: (value) => isAmount(value) && Number.isInteger(value),
  issueTypes: (value) => Array.isArray(value) && value.every(isString),
  model: optional(isString),
  variant: optional(isString),
  tool: optional(isString),
  shadow: optional(isBoolean),
  timings: optional((value) => isAmount((value as { totalMs?: unknown }).totalMs)),
}

/** The fields that the report reads. Others are left alone, so that a later release may add some. */
const FIELDS = new Map<unknown, [string, Check][]>([
  ['reply', Object.entries({ ...COMMON, repaired: isBoolean, cause: optional(isString) })],
  ['loop', Object.entries({ ...COMMON, reason: isString })],
])

/** The event on a line of an event file, or what is wrong with the line. */
export function readEvent(line: string): TelemetryEvent | string {
  let record: Record<string, unknown> | null
  try {
    record = JSON.parse(line)
  } catch {
    return 'not JSON'
  }
  if (typeof record?.version !== 'number') return 'not an event: it has no format version'
  if (record.version !== FILE_VERSION) return `format version ${record.version}, and this toolxml reads ${FILE_VERSION}`
  const fields = FIELDS.get(record.type)
  if (!fields) return '"type" is missing or wrong'
  for (const [name, check] of fields) if (!check(record[name])) return `"${name}" is missing or wrong`
  const event = record as unknown as TelemetryEvent
  if (event.time >= SECONDS.from && event.time < SECONDS.to) event.time *= 1000
  return event
}
