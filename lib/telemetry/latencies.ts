import type { LatencySummary } from './events'

/**
 * Counts durations by their first three significant digits. Rounding keeps order, so a percentile is the exact one,
 * rounded, while memory stays at 900 counters for each power of ten however many durations there are.
 */
export class Latencies {
  private readonly counts = new Map<number, number>()
  private count = 0

  add(ms: number): void {
    const rounded = Number(ms.toPrecision(3))
    this.counts.set(rounded, (this.counts.get(rounded) ?? 0) + 1)
    this.count++
  }

  summary(): LatencySummary | undefined {
    if (this.count === 0) return undefined
    const sorted = [...this.counts].toSorted(([a], [b]) => a - b)
    const at = (percent: number) => {
      let left = nearestRank(percent, this.count)
      return sorted.find(([, count]) => (left -= count) <= 0)![0]
    }
    return { count: this.count, p50: at(50), p95: at(95), p99: at(99), max: at(100) }
  }
}

/** The place, from 1, of a percentile among `count` sorted values. */
export function nearestRank(percent: number, count: number): number {
  return Math.max(1, Math.ceil((percent * count) / 100))
}
