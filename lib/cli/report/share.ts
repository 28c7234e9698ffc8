/** `count` out of `total`. The other fields are absent when `total` is 0. */
export interface Share {
  count: number
  total: number
  rate?: number
  /** The ends of the 95% confidence interval. */
  low?: number
  high?: number
}

const Z = 1.959963984540054

/** Uses Wilson's interval, which stays honest for a small canary and for rates near 0 or 1. */
export function share(count: number, total: number): Share {
  if (total === 0) return { count, total }
  const centre = (count + Z ** 2 / 2) / (total + Z ** 2)
  const margin = (Z * Math.sqrt((count * (total - count)) / total + Z ** 2 / 4)) / (total + Z ** 2)
  return {
    count,
    total,
    rate: count / total,
    low: count === 0 ? 0 : centre - margin,
    high: count === total ? 1 : centre + margin,
  }
}
