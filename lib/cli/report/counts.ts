// Counts by name, in bounded memory.

import { BoundedMap } from '../../telemetry/bounded-map'

const MAX_NAME_LENGTH = 200
const MAX_COUNTED_NAMES = 50
export const UNNAMED = '(none)'

export interface NamedCount {
  name: string
  count: number
}

export class Counter {
  private readonly names = new BoundedMap(MAX_COUNTED_NAMES, () => ({ count: 0 }))

  add(name: string): void {
    this.names.at(label(name)).count++
  }

  counts(): NamedCount[] {
    const counts = this.names.entries().map(([name, { count }]) => ({ name, count }))
    return largestFirst(counts, ({ count }) => count)
  }
}

export function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0)
}

export function label(name: string | undefined): string {
  if (!name) return UNNAMED
  // A slice would keep the whole of a huge name alive. Going through a buffer makes a copy.
  return name.length > MAX_NAME_LENGTH ? `${Buffer.from(name.slice(0, MAX_NAME_LENGTH))}…` : name
}

/** Ties go by name, so the order of the files does not show in the report. */
export function largestFirst<Row extends { name: string }>(rows: Row[], size: (row: Row) => number): Row[] {
  return rows.toSorted((a, b) => size(b) - size(a) || (a.name < b.name ? -1 : 1))
}
