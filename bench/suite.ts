// What a file in `suites/` exports. The file's name is the suite's.

import type { Package } from '../scripts/engines'

export interface Suite {
  title: string
  /** Built only when the suite runs, once for each engine. Names are unique within a suite. */
  rows: (toolxml: Package) => Row[]
  /** Measurements that are not times, such as memory. `globalThis.gc` is there to call. */
  figures?: () => Figure[] | Promise<Figure[]>
  /** Printed under the table. */
  notes?: string[]
}

export interface Row {
  name: string
  /** One call. If it returns a promise, that is awaited. */
  run: () => unknown
  /** Throws if what `run` gave is wrong. It runs before any timing. */
  check: (result: any) => void
  /** Divides the time, when one `run` is many of the thing to report, such as the pushes of a stream. */
  per?: number
  /** For work in another process: `run` is then a whole round, and this reads the microseconds of one call from it. */
  timeOf?: (result: any) => number
  ratios?: Ratio[]
  /** It parses a reply with the package that `rows` was given, and so is timed on WebAssembly too. */
  parses?: true
  /** A target for the time itself, in microseconds. */
  atMostMicroseconds?: number
}

/** This row's time as a multiple of another's. */
export interface Ratio {
  /** The name of the other row. */
  to: string
  atMost?: number
  /** A goal beyond the target. */
  stretch?: number
}

export interface Figure {
  name: string
  value: number
  unit: string
  atMost?: number
}
