// The charts are HTML and inline SVG, drawn here once: the page needs no script and no network.

import type { LatencySummary } from '../../telemetry/events'
import { sum } from './counts'
import { duration, moment, percent, whole } from './format'
import { type Html, html } from './html'
import { KINDS, type TimelineSummary } from './timeline'

/** Heights are in pixels and widths in percent, so the chart fits any screen and its text keeps its size. */
const PLOT = { top: 8, height: 180, below: 24 }
const TIME_LABELS = 8
const DAY_MS = 86_400_000

/** Stacked columns. Failures lie on the axis, where a rise in them is easiest to see. */
export function timelineChart({ stepMs, steps }: TimelineSummary): Html {
  const tallest = Math.max(...steps.map((step) => sum(KINDS.map((kind) => step[kind]))))
  const tick = roundStep(tallest / 5)
  const ticks = Array.from({ length: Math.ceil(tallest / tick) + 1 }, (_, index) => index * tick)
  const yOf = (count: number) => PLOT.top + PLOT.height * (1 - count / ticks.at(-1)!)
  const pitch = 100 / steps.length
  const width = Math.min(pitch * 0.8, 8)
  const labelEvery = Math.ceil(steps.length / TIME_LABELS)
  const compact = new Intl.NumberFormat('en-US', { notation: 'compact' })

  const grid = ticks.map(
    (count) =>
      html`<line x1="0" x2="100%" y1="${yOf(count)}" y2="${yOf(count)}" />
        <text x="-8" y="${yOf(count) + 4}" text-anchor="end">${compact.format(count)}</text>`,
  )
  const columns = steps.map((step, index) => {
    const centre = pitch * (index + 0.5)
    let stacked = 0
    const blocks = (['retry', 'repaired', 'sound', 'text'] as const).map((kind) => {
      const bottom = yOf(stacked)
      const top = yOf((stacked += step[kind]))
      const [x, y, across, down] = [centre - width / 2, top, width, bottom - top].map((size) => size.toFixed(2))
      return html`<rect class="${kind}" x="${x}%" y="${y}" width="${across}%" height="${down}" />`
    })
    const counts = KINDS.map((kind) => `${whole(step[kind])} ${kind}`).join(', ')
    const label =
      index % labelEvery === 0 &&
      html`<text
        class="${index % (3 * labelEvery) !== 0 && 'minor'}"
        x="${centre.toFixed(2)}%"
        y="${yOf(0) + 18}"
        text-anchor="middle"
      >
        ${timeLabel(step.start, stepMs, steps.length)}
      </text>`
    return html`<g><title>${moment(step.start)}: ${counts}</title>${blocks}</g> ${label}`
  })
  const height = PLOT.top + PLOT.height + PLOT.below
  return html`<div class="timeline">
    <svg height="${height}" role="img" aria-label="Replies over time, by outcome">${grid}${columns}</svg>
  </div>`
}

function timeLabel(iso: string, stepMs: number, steps: number): string {
  const [from, to] = stepMs >= DAY_MS ? [0, 10] : stepMs * steps > DAY_MS ? [5, 16] : [11, stepMs < 60_000 ? 19 : 16]
  return moment(iso).slice(from, to)
}

/** The smallest whole number of the form 1, 2 or 5 times a power of ten that reaches `size`. */
function roundStep(size: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(size)))
  return [1, 2, 5, 10].find((digit) => digit * power >= size)! * power
}

export interface Bar {
  label: string
  /** From 0 to 1. */
  length: number
  value: string
  /** A colour's class. */
  tone: string
}

export function bars(rows: Bar[]): Html {
  const lines = rows.map(
    ({ label, length, value, tone }) =>
      html`<tr>
        <th>${label}</th>
        <td class="track"><i class="${tone}" style="width:${percent(length)}"></i></td>
        <td>${value}</td>
      </tr>`,
  )
  return html`<table class="bars">
    ${lines}
  </table>`
}

/** Scaled to p99: one slow outlier would flatten the others. */
export function percentileBars(latency: LatencySummary): Html {
  const length = (ms: number) => (latency.p99 > 0 ? ms / latency.p99 : 0)
  const keys = ['p50', 'p95', 'p99'] as const
  return bars(
    keys.map((key) => ({ label: key, length: length(latency[key]), value: duration(latency[key]), tone: 'time' })),
  )
}

/** A difference as a dot and its interval as a line, on an axis from `-reach` to `reach` with a tick at 0. */
export function interval(difference: number, low: number, high: number, reach: number): Html {
  const place = (value: number) => percent(0.5 + value / (2 * reach))
  return html`<svg class="interval" height="34" aria-hidden="true">
    <line x1="0" x2="100%" y1="10" y2="10" />
    <line class="zero" x1="50%" x2="50%" y1="0" y2="20" />
    <line class="range" x1="${place(low)}" x2="${place(high)}" y1="10" y2="10" />
    <circle cx="${place(difference)}" cy="10" r="5" />
    <text x="0" y="32">worse</text>
    <text x="50%" y="32" text-anchor="middle">no change</text>
    <text x="100%" y="32" text-anchor="end">better</text>
  </svg>`
}
