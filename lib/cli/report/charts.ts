// The charts are HTML and inline SVG, drawn here once: the page needs no script and no network.

import type { LatencySummary } from '../../telemetry/events'
import { duration, moment, NONE, percent, whole } from './format'
import { type Html, html } from './html'
import type { Share } from './share'
import { sum } from './tally'
import { KINDS, type TimelineSummary } from './timeline'

const PLOT = { left: 48, top: 8, width: 1040, height: 190, below: 24 }
const TIME_LABELS = 8
const DAY_MS = 86_400_000

/** Stacked columns. Failures lie on the axis, where a rise in them is easiest to see. */
export function timelineChart({ stepMs, steps }: TimelineSummary): Html {
  const tallest = Math.max(...steps.map((step) => sum(KINDS.map((kind) => step[kind]))))
  const tick = roundStep(tallest / 5)
  const ticks = Array.from({ length: Math.ceil(tallest / tick) + 1 }, (_, index) => index * tick)
  const yOf = (count: number) => PLOT.top + PLOT.height * (1 - count / ticks.at(-1)!)
  const pitch = PLOT.width / steps.length
  const width = Math.min(pitch * 0.8, 64)
  const labelEvery = Math.ceil(steps.length / TIME_LABELS)
  const compact = new Intl.NumberFormat('en-US', { notation: 'compact' })

  const grid = ticks.map(
    (count) =>
      html`<line x1="${PLOT.left}" x2="${PLOT.left + PLOT.width}" y1="${yOf(count)}" y2="${yOf(count)}" />
        <text x="${PLOT.left - 8}" y="${yOf(count) + 4}" text-anchor="end">${compact.format(count)}</text>`,
  )
  const columns = steps.map((step, index) => {
    const centre = PLOT.left + pitch * (index + 0.5)
    let stacked = 0
    const blocks = (['retry', 'repaired', 'sound', 'text'] as const).map((kind) => {
      const bottom = yOf(stacked)
      const top = yOf((stacked += step[kind]))
      const [x, y, across, down] = [centre - width / 2, top, width, bottom - top].map((size) => size.toFixed(1))
      return html`<rect class="${kind}" x="${x}" y="${y}" width="${across}" height="${down}" />`
    })
    const counts = KINDS.map((kind) => `${whole(step[kind])} ${kind}`).join(', ')
    const label =
      index % labelEvery === 0 &&
      html`<text x="${centre}" y="${yOf(0) + 18}" text-anchor="middle">
        ${timeLabel(step.start, stepMs, steps.length)}
      </text>`
    return html`<g><title>${moment(step.start)}: ${counts}</title>${blocks}</g> ${label}`
  })
  const box = `0 0 ${PLOT.left + PLOT.width + 16} ${PLOT.top + PLOT.height + PLOT.below}`
  return html`<svg viewBox="${box}" role="img" aria-label="Replies over time, by outcome">${grid}${columns}</svg>`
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
        <th title="${label}">${label}</th>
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

/** A rate as a dot and its interval as a line, on an axis from `floor` to 100%. */
export function interval({ count, total, rate, low, high }: Share, floor: number): Html {
  if (rate === undefined) return html`${NONE}`
  const place = (value = 0) => percent((value - floor) / (1 - floor))
  return html`<div class="estimate">
      <b>${percent(rate)}</b> <span>${percent(low)} to ${percent(high)}</span>
      <span>${whole(count)} of ${whole(total)}</span>
    </div>
    <svg class="interval" aria-hidden="true">
      <line x1="0" x2="100%" y1="6" y2="6" />
      <line class="range" x1="${place(low)}" x2="${place(high)}" y1="6" y2="6" />
      <circle cx="${place(rate)}" cy="6" r="4" />
    </svg>`
}
