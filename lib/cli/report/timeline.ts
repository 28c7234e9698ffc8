/** How a reply ended, with `call` split by whether it needed a repair. */
export const KINDS = ['sound', 'repaired', 'retry', 'text'] as const
export type Kind = (typeof KINDS)[number]
export type KindCounts = Record<Kind, number>

export function noKinds(): KindCounts {
  return { sound: 0, repaired: 0, retry: 0, text: 0 }
}

export interface TimelineSummary {
  stepMs: number
  /** Every step from the first reply to the last, the empty ones too. */
  steps: ({ start: string } & KindCounts)[]
}

const MAX_STEPS = 72
/** In seconds. Each divides the next, so steps merge exactly and the order of the events does not matter. */
const STEPS = [1, 5, 10, 30, 60, 300, 600, 1800, 3600, 10_800, 21_600, 43_200, 86_400]

/** Counts replies by time, in steps that widen as the range does, since it is not known until the end. */
export class Timeline {
  private stepMs = 1000
  private steps = new Map<number, KindCounts>()
  private from = Infinity
  private to = -Infinity

  add(time: number, kind: Kind): void {
    this.from = Math.min(this.from, time)
    this.to = Math.max(this.to, time)
    while (this.startOf(this.to) - this.startOf(this.from) >= MAX_STEPS * this.stepMs) this.widen()
    this.at(time)[kind]++
  }

  summary(): TimelineSummary {
    const steps = []
    for (let start = this.startOf(this.from); start <= this.to; start += this.stepMs) {
      steps.push({ start: new Date(start).toISOString(), ...this.at(start) })
    }
    return { stepMs: this.stepMs, steps }
  }

  private startOf(time: number): number {
    return Math.floor(time / this.stepMs) * this.stepMs
  }

  private at(time: number): KindCounts {
    const start = this.startOf(time)
    let counts = this.steps.get(start)
    if (!counts) this.steps.set(start, (counts = noKinds()))
    return counts
  }

  private widen(): void {
    const narrow = this.steps
    const seconds = this.stepMs / 1000
    this.stepMs = 1000 * (STEPS.find((step) => step > seconds) ?? seconds * 2)
    this.steps = new Map()
    for (const [start, counts] of narrow) for (const kind of KINDS) this.at(start)[kind] += counts[kind]
  }
}
