import type { LatencySummary } from '../../telemetry/events'
import { counted } from '../terminal'
import { answers, causes, models, variants } from './answers'
import { type Bar, bars, percentileBars, timelineChart } from './charts'
import { type NamedCount, sum } from './counts'
import { duration, moment, percent, period, whole } from './format'
import { Html, html } from './html'
import { disclosure, empty, section, table } from './layout'
import type { Share } from './share'
import { STYLE } from './style'
import type { IssueRow, Report } from './tally'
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
          ${answers(report)} ${models(report)} ${causes(report)} ${variants(report)} ${totals(report)}
          ${outcomes(report)} ${success(report)} ${latency(report)}
          ${issues('model', report.issuesByModel, report.issueTypes)}
          ${issues('tool', report.issuesByTool, report.issueTypes)}
        </main>
      </body>
    </html>`.source
}

function totals(report: Report): Html {
  const tile = (title: string, value: string, detail: string) =>
    html`<div>
      <h2>${title}</h2>
      <b>${value}</b>
      <p>${detail}</p>
    </div>`
  const rateTile = (title: string, { rate, count, total }: Share, noun: string) =>
    tile(title, percent(rate), `${whole(count)} of ${whole(total)} ${noun}`)
  return html`<div id="totals">
    ${tile('Replies', whole(report.replies), `and ${counted(report.retrySuccess.total, 'correction loop')}`)}
    ${rateTile('First reply usable', report.firstReplySuccess, 'call attempts')}
    ${rateTile('Repair success', report.repairSuccess, 'malformed')}
    ${rateTile('Retry success', report.retrySuccess, 'correction loops')}
    ${tile('Time for a reply, p95', duration(report.latency.reply?.p95), 'spent in toolxml')}
  </div>`
}

function outcomes({ replies, outcomes: counts, timeline }: Report): Html {
  const legend = KINDS.map(
    (kind) => html`<li><i class="${kind}"></i>${KIND_LABELS[kind]} <b>${whole(counts[kind])}</b></li>`,
  )
  const rows = timeline.steps.map((step) => ({
    name: moment(step.start),
    cells: KINDS.map((kind) => ({ content: whole(step[kind]) })),
  }))
  const figures = table(
    'From',
    KINDS.map((kind) => KIND_LABELS[kind]),
    rows,
  )
  const chart = html`<ul class="legend">
      ${legend}
    </ul>
    ${replies > 0 && [timelineChart(timeline), disclosure('The chart as a table', figures)]}`
  return section('outcomes', 'Outcomes over time', `Replies every ${period(timeline.stepMs)}.`, chart)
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
  const advice = empty(html`No timings. Turn on <code>performanceMonitoring</code> to record them.`)
  return section('latency', 'Latency', 'Percentiles of the events that have timings.', reply || loop ? charts : advice)
}

/** A table shaded by each cell's share of its row's replies, so that a busy model does not look like a bad one. */
function issues(subject: 'model' | 'tool', allRows: IssueRow[], types: NamedCount[]): Html {
  const rows = allRows.filter((row) => subject === 'model' || sum(row.types.map(({ count }) => count)) > 0)
  const columns = [...new Set([types, ...rows.map((row) => row.types)].flat().map(({ name }) => name))]
  const worst = Math.max(0, ...rows.map((row) => (row.types[0]?.count ?? 0) / row.replies))
  const cell = (row: IssueRow, type: string) => {
    const count = row.types.find(({ name }) => name === type)?.count ?? 0
    return { content: whole(count), heat: count / row.replies / worst }
  }
  const lines = rows.map((row) => ({
    name: row.name,
    cells: [{ content: whole(row.replies) }, ...columns.map((type) => cell(row, type))],
  }))
  const grid = table(subject === 'model' ? 'Model' : 'Tool', ['Replies', ...columns], lines)
  const caption = `Replies that had each type, shaded by their share of the ${subject}’s replies.`
  return section(
    `issues-by-${subject}`,
    `Issue types by ${subject}`,
    caption,
    types.length > 0 ? grid : empty('No reply had an issue.'),
  )
}
