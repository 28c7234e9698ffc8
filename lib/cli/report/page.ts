import type { LatencySummary } from '../../telemetry/events'
import { counted } from '../terminal'
import { type Bar, bars, interval, percentileBars, timelineChart } from './charts'
import { duration, moment, percent, period, whole } from './format'
import { type Content, Html, html } from './html'
import type { Share } from './share'
import { STYLE } from './style'
import { type IssueRow, type NamedCount, type Report, sum } from './tally'
import { type Kind, KINDS } from './timeline'

const KIND_LABELS: Record<Kind, string> = {
  sound: 'Sound call',
  repaired: 'Repaired call',
  retry: 'Retry',
  text: 'Text only',
}

/** The dashboard. Its policy forbids scripts and requests, as a second line behind the escaping. */
export function page(report: Report): string {
  const range = report.from && report.to && ` · ${moment(report.from)} to ${moment(report.to)} UTC`
  const notes = [
    report.skippedLines > 0 && `${counted(report.skippedLines, 'damaged line')} skipped`,
    report.shadowReplies > 0 &&
      `${counted(report.shadowReplies, 'reply', 'replies')} in shadow mode, counted as if corrected`,
  ]
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>toolxml report</title>
        ${new Html(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <header>
          <h1>toolxml report</h1>
          <p>${counted(report.events, 'event')}${range}</p>
          ${notes.map((note) => note && html`<p class="note">${note}</p>`)}
        </header>
        <main>
          ${headline(report)} ${outcomes(report)} ${variants(report)} ${success(report)} ${latency(report)}
          ${issues('model', report.issuesByModel, report.issueTypes)}
          ${issues('tool', report.issuesByTool, report.issueTypes)}
        </main>
      </body>
    </html>`.source
}

function section(id: string, title: string, caption: string, content: Content): Html {
  return html`<section id="${id}">
    <h2>${title}</h2>
    <p>${caption}</p>
    <div class="scroll">${content || html`<p class="empty">Nothing to show.</p>`}</div>
  </section>`
}

function headline(report: Report): Html {
  const tile = (title: string, value: string, detail: string) =>
    html`<div>
      <h2>${title}</h2>
      <b>${value}</b>
      <p>${detail}</p>
    </div>`
  const rateTile = (title: string, { rate, count, total }: Share, noun: string) =>
    tile(title, percent(rate), `${whole(count)} of ${whole(total)} ${noun}`)
  return html`<div id="headline">
    ${tile('Replies', whole(report.replies), `and ${counted(report.loops, 'correction loop')}`)}
    ${rateTile('First reply usable', report.firstReplySuccess, 'call attempts')}
    ${rateTile('Repair success', report.repairSuccess, 'malformed')}
    ${rateTile('Retry success', report.retrySuccess, 'retried loops')}
    ${tile('Time for a reply, p95', duration(report.latency.reply?.p95), 'spent in toolxml')}
  </div>`
}

function outcomes({ replies, outcomes: counts, timeline }: Report): Html {
  const legend = KINDS.map(
    (kind) => html`<li><i class="${kind}"></i>${KIND_LABELS[kind]} <b>${whole(counts[kind])}</b></li>`,
  )
  const chart = html`<ul class="legend">
      ${legend}
    </ul>
    ${replies > 0 && timelineChart(timeline)}`
  return section('outcomes', 'Outcomes over time', `Replies every ${period(timeline.stepMs)}.`, chart)
}

function variants(report: Report): Html {
  const measures = ['firstReplySuccess', 'loopSuccess'] as const
  // Each axis starts at the tenth below its lowest interval, so that rates near 100% can be told apart.
  const floors = measures.map(
    (measure) => Math.floor(10 * Math.min(0.9, ...report.variants.map((variant) => variant[measure].low ?? 1))) / 10,
  )
  const rows = report.variants.map(
    (variant) =>
      html`<tr>
        <th title="${variant.name}">${variant.name}</th>
        <td>${whole(variant.replies)}</td>
        ${measures.map((measure, index) => html`<td class="plot">${interval(variant[measure], floors[index])}</td>`)}
        <td>${duration(variant.latency.reply?.p95)}</td>
        <td>${duration(variant.latency.loop?.p95)}</td>
      </tr>`,
  )
  const axes = floors.map(
    (floor) =>
      html`<td class="plot">
        <div class="axis"><span>${Math.round(100 * floor)}%</span><span>100%</span></div>
      </td>`,
  )
  const table = html`<table class="grid">
    <thead>
      <tr>
        <th>Variant</th>
        <th>Replies</th>
        <th class="plot">First reply usable</th>
        <th class="plot">Loop ends in a call</th>
        <th>Reply p95</th>
        <th>Loop p95</th>
      </tr>
    </thead>
    <tbody>
      ${rows}
    </tbody>
    <tfoot>
      <tr>
        <td colspan="2"></td>
        ${axes}
      </tr>
    </tfoot>
  </table>`
  return section('variants', 'Variants', 'Each rate with its 95% confidence interval.', rows.length > 0 && table)
}

function success({ repairSuccess: repair, retrySuccess: retry, unrecovered }: Report): Html {
  const part = (total: number, tone: string, { name, count }: NamedCount): Bar => ({
    label: name,
    length: total > 0 ? count / total : 0,
    value: whole(count),
    tone,
  })
  return section('success', 'Repair and retry', 'What became of the calls that were not sound.', [
    html`<h3>${counted(repair.total, 'malformed reply', 'malformed replies')}</h3>`,
    bars([
      part(repair.total, 'repaired', { name: 'Repaired in place', count: repair.count }),
      part(repair.total, 'retry', { name: 'Not repaired', count: repair.total - repair.count }),
    ]),
    html`<h3>${counted(retry.total, 'loop')} that asked the model again</h3>`,
    bars([
      part(retry.total, 'sound', { name: 'Ended in a call', count: retry.count }),
      ...unrecovered.map(({ name, count }) => part(retry.total, 'retry', { name: `Ended: ${name}`, count })),
    ]),
  ])
}

function latency({ latency: { reply, loop } }: Report): Html {
  const chart = (title: string, summary?: LatencySummary) =>
    summary && [html`<h3>${title} <span>slowest ${duration(summary.max)}</span></h3>`, percentileBars(summary)]
  const charts = [chart('A reply, in toolxml', reply), chart('A whole loop, with the model', loop)]
  const advice = html`<p class="empty">No timings. Turn on <code>performanceMonitoring</code> to record them.</p>`
  return section('latency', 'Latency', 'Percentiles of the events that have timings.', reply || loop ? charts : advice)
}

/** A table shaded by each cell's share of its row's replies, so that a busy model does not look like a bad one. */
function issues(subject: 'model' | 'tool', allRows: IssueRow[], types: NamedCount[]): Html {
  const rows = allRows.filter((row) => subject === 'model' || sum(row.types.map(({ count }) => count)) > 0)
  const columns = [...new Set([types, ...rows.map((row) => row.types)].flat().map(({ name }) => name))]
  const worst = Math.max(0, ...rows.map((row) => (row.types[0]?.count ?? 0) / row.replies))
  const cell = (row: IssueRow, type: string) => {
    const count = row.types.find(({ name }) => name === type)?.count ?? 0
    const rate = count / row.replies
    return html`<td class="heat" style="--heat:${(rate / worst).toFixed(2)}" title="${percent(rate)} of its replies">
      ${whole(count)}
    </td>`
  }
  const lines = rows.map(
    (row) =>
      html`<tr>
        <th title="${row.name}">${row.name}</th>
        <td>${whole(row.replies)}</td>
        ${columns.map((type) => cell(row, type))}
      </tr>`,
  )
  const table = html`<table class="grid">
    <thead>
      <tr>
        <th>${subject === 'model' ? 'Model' : 'Tool'}</th>
        <th>Replies</th>
        ${columns.map((type) => html`<th title="${type}">${type}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${lines}
    </tbody>
  </table>`
  const caption = `Replies that had each type, shaded by their share of the ${subject}’s replies.`
  return section(`issues-by-${subject}`, `Issue types by ${subject}`, caption, types.length > 0 && table)
}
