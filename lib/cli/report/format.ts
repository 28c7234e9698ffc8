/** Stands for a figure that has no events behind it. */
export const NONE = '–'

export function whole(count: number): string {
  return count.toLocaleString('en-US')
}

export function percent(rate: number | undefined): string {
  return rate === undefined ? NONE : `${(100 * rate).toFixed(1)}%`
}

/** A difference of rates in percentage points, with its sign. */
export function points(difference: number): string {
  const size = Math.abs(100 * difference)
  // An end of an interval that is just past 0 decides the verdict, and must not show as 0.0.
  return `${difference < 0 ? '−' : '+'}${size > 0 && size < 0.05 ? size.toPrecision(1) : size.toFixed(1)}`
}

export function duration(ms: number | undefined): string {
  if (ms === undefined) return NONE
  const [value, unit] = ms < 1 ? [ms * 1000, 'µs'] : ms < 1000 ? [ms, 'ms'] : [ms / 1000, 's']
  return `${Number(value.toPrecision(3))} ${unit}`
}

/** A step of the timeline, to follow "every": `hour`, `5 minutes`. */
export function period(ms: number): string {
  const units = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 }
  const [unit, size] = Object.entries(units).find(([, unitMs]) => ms >= unitMs)!
  return ms === size ? unit : `${ms / size} ${unit}s`
}

/** `2025-03-01 14:30:00`, from an ISO time. */
export function moment(iso: string): string {
  return iso.slice(0, 19).replace('T', ' ')
}
