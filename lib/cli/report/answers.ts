// The top of the page: which model fails, why, and whether a change helped.

import { counted } from '../terminal'
import { type Cause, CAUSES } from './causes'
import { interval } from './charts'
import type { Comparison, Measure, Verdict } from './comparison'
import { sum, UNNAMED } from './counts'
import { duration, NONE, percent, points, whole } from './format'
import { type Content, type Html, html } from './html'
import { disclosure, empty, section, table } from './layout'
import type { Share } from './share'
import type { ModelRow, Report } from './tally'

/** More would push the other answers off the screen. */
const MODELS_SHOWN = 6

const VERDICTS: Record<Verdict, string> = {
  better: 'Better',
  worse: 'Worse',
  same: 'The same',
  too_few: 'Too few to tell',
}

const MEASURES: Record<Measure, string> = {
  loopSuccess: 'Turns that end in a call',
  firstReplySuccess: 'Usable first replies',
}

/** The three answers in a line each, which fit a phone's first screen. Each links to its section. */
export function answers({ models: rows, causes: [commonest], comparisons }: Report): Html {
  const worst = rows.find(({ failures }) => failures.count > 0)
  const names = [...new Set(comparisons.map(({ variant }) => variant))]
  const verdicts = names.map((name) => {
    const own = comparisons.filter(({ variant }) => variant === name)
    const { verdict } = own.find((each) => each.verdict === 'better' || each.verdict === 'worse') ?? own[0]
    return html`<span><bdi>${name}</bdi> <strong class="${verdict}">${VERDICTS[verdict]}</strong></span> `
  })
  const answer = (id: string, question: string, content: Content) =>
    html`<a href="#${id}"><small>${question}</small> <span>${content}</span></a>`
  const failing = worst && html`<bdi>${worst.name}</bdi>, ${percent(worst.failures.rate)}`
  return html`<nav>
    ${answer('models', rows.length > 1 ? 'Highest failure rate' : 'Failure rate', failing ?? 'Nothing failed')}
    ${answer('causes', 'Commonest cause', commonest ? CAUSES[commonest.name as Cause].label : NONE)}
    ${answer('variants', names.length > 0 ? `Against ${comparisons[0].baseline}` : 'Variants', names.length > 0 ? verdicts : 'None to compare')}
  </nav>`
}

export function models(report: Report): Html {
  const worst = Math.max(0, ...report.models.map(({ failures }) => failures.rate ?? 0))
  const rows = report.models.map((model) => modelRow(model, worst))
  const rest = rows.slice(MODELS_SHOWN)
  const unnamed = report.models.some(({ name }) => name === UNNAMED)
  const caption = 'Of the first replies that meant a call, those that gave none even after repair, with a 95% interval.'
  return section('models', 'Which model fails?', caption, [
    rows.length === 0 && empty('There is no first reply among the events.'),
    rows.slice(0, MODELS_SHOWN),
    rest.length > 0 && disclosure(counted(rest.length, 'more model'), rest),
    unnamed && html`<p>To name the model of ${UNNAMED}, set the pipeline’s <code>model.modelId</code>.</p>`,
  ])
}

function modelRow({ name, failures, causes: found, repaired }: ModelRow, worst: number): Html {
  const { count, total, rate, low, high } = failures
  const blocks = found.map(
    (cause) => html`<i class="${cause.name}" style="width:${percent(cause.count / total / worst)}"></i>`,
  )
  const legend = found.map(
    (cause) =>
      html`<li><i class="${cause.name}"></i>${CAUSES[cause.name as Cause].label} <b>${whole(cause.count)}</b></li>`,
  )
  const detail = `${whole(count)} of ${whole(total)} failed (${percent(low)} to ${percent(high)}), ${whole(repaired)} repaired`
  return html`<article>
    <header>
      <h3>${name}</h3>
      <b>${percent(rate)}</b>
    </header>
    <p>${total > 0 ? detail : 'No reply meant a call.'}</p>
    ${
      count > 0 &&
      html`<div class="stack">${blocks}</div>
        <ul class="legend">
          ${legend}
        </ul>`
    }
  </article>`
}

export function causes(report: Report): Html {
  const total = sum(report.causes.map(({ count }) => count))
  const rows = report.causes.map(({ name, count }) => {
    const { label, remedy } = CAUSES[name as Cause]
    return html`<article>
      <header>
        <h3><i class="${name}"></i>${label}</h3>
        <b>${percent(count / total)}</b>
      </header>
      <p>${counted(count, 'reply', 'replies')}. ${remedy}</p>
    </article>`
  })
  const caption = 'Each cause’s share of those failures, and what to try.'
  return section('causes', 'Why?', caption, total > 0 ? rows : empty('No first reply failed.'))
}

export function variants({ variants: figures, comparisons }: Report): Html {
  const reach = Math.max(0.02, ...comparisons.flatMap(({ low = 0, high = 0 }) => [-low, high]))
  const rateOf = (name: string, measure: Measure) => figures.find((variant) => variant.name === name)![measure]
  const rows = comparisons.map((each) =>
    verdictRow(each, rateOf(each.variant, each.measure), rateOf(each.baseline, each.measure), reach),
  )
  const lines = figures.map(({ name, replies, firstReplySuccess, loopSuccess, latency }) => ({
    name,
    cells: [
      whole(replies),
      estimate(firstReplySuccess),
      estimate(loopSuccess),
      duration(latency.reply?.p95),
      duration(latency.loop?.p95),
    ].map((content) => ({ content })),
  }))
  const columns = ['Replies', MEASURES.firstReplySuccess, MEASURES.loopSuccess, 'Reply p95', 'Loop p95']
  const advice = html`Nothing to compare. Give each side of a change its own <code>variant</code>, or use a rollout.`
  return section(
    'variants',
    'Did the change help?',
    'Each variant against the baseline, with the 95% interval of the difference.',
    rows.length > 0 ? [rows, disclosure('Each variant’s figures', table('Variant', columns, lines))] : empty(advice),
  )
}

function verdictRow(comparison: Comparison, own: Share, theirs: Share, reach: number): Html {
  const { variant, baseline, measure, verdict, difference, low = 0, high = 0 } = comparison
  const rate = (share: Share) => (share.total > 0 ? `${percent(share.rate)} of ${whole(share.total)}` : 'no attempts')
  const size = difference !== undefined && html`<b>${points(difference)} points</b> (${points(low)} to ${points(high)})`
  return html`<article class="${verdict}">
    <div>
      <header>
        <h3><bdi>${variant}</bdi>: ${MEASURES[measure].toLowerCase()}</h3>
        <strong>${VERDICTS[verdict]}</strong> <span>${size}</span>
      </header>
      <p>${rate(own)}, against ${rate(theirs)} for <bdi>${baseline}</bdi>.</p>
    </div>
    ${difference !== undefined && interval(difference, low, high, reach)}
  </article>`
}

function estimate({ count, total, rate, low, high }: Share): Content {
  if (rate === undefined) return NONE
  return html`<span>
    <b>${percent(rate)}</b> <small>${percent(low)} to ${percent(high)}, ${whole(count)} of ${whole(total)}</small>
  </span>`
}
