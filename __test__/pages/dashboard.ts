// A day of a scripted fleet, from the canary to the dashboard in a browser. The expected figures come from what the
// script sent, and the timings from sorting the event file: nothing of the report's own code is used.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Page } from 'playwright-core'
import { fileSink } from 'toolxml/telemetry'
import { beforeAll, describe, expect, test } from 'vitest'
import { DAY_START, HOUR_MS, OUTAGE, runFleet, type Script, type Turn } from '../../scripts/fleet'
import { eventLines, ROOT, workspace } from '../cli/run-cli'
import { hasBrowser, hiddenSideways, SCREENS, tabTo, textsOf, visitor } from './browser'

const HOSTILE_MODELS = ['</table><script>document.title="owned"</script>', '" onmouseover="alert(1)" x="&lt;']
const HOSTILE_TOOL = '<img src=x onerror=alert(1)>'
const MODELS = ['coder', ...HOSTILE_MODELS]

const { path, save, toolxml } = workspace()
let fleet: Awaited<ReturnType<typeof runFleet>>

beforeAll(async () => {
  const sink = fileSink(path('events.jsonl'))
  fleet = await runFleet({
    models: MODELS,
    turns: 6000,
    extraTools: [{ name: HOSTILE_TOOL }],
    extraFaults: [
      {
        text: `<tool_call>{"name": "${HOSTILE_TOOL}", "arguments": {},}</tool_call>`,
        verdict: 'repairable',
        tool: HOSTILE_TOOL,
        issueType: 'malformed_json',
      },
    ],
  })
  sink.close()
  expect(toolxml(['report', 'events.jsonl', '-o', 'report.html'])).toMatchObject({ status: 0, stderr: '' })
}, 60_000)

test('the outage trips one alert, and the canary gets no user after it', () => {
  expect(fleet.alerts).toMatchObject([{ variant: 'canary', rolledBack: true }])
  const [{ time }] = fleet.alerts
  expect(time).toBeGreaterThan(OUTAGE.from)
  expect(time).toBeLessThan(OUTAGE.to)
  expect(fleet.rollouts.map((rollout) => rollout.rolledBack)).toEqual([['canary'], [], []])

  const canaryShare = (turns: Turn[]) => turns.filter((turn) => turn.variant === 'canary').length / turns.length
  const turns = fleet.ledger.filter((turn) => turn.model === 'coder')
  expect(canaryShare(turns.filter((turn) => turn.time <= time))).toBeCloseTo(0.1, 1)
  expect(canaryShare(turns.filter((turn) => turn.time > time))).toBe(0)
})

const kindOf = ({ verdict }: Script) => ({ repairable: 'repaired', unsafe: 'retry' })[verdict as string] ?? verdict
const repliesOf = (turns: Turn[]) =>
  turns.flatMap((turn) => turn.replies.map((reply) => ({ ...turn, ...reply, kind: kindOf(reply) })))
const firstKinds = (turns: Turn[]) => turns.map((turn) => kindOf(turn.replies[0]))
const lastKinds = (turns: Turn[]) => turns.map((turn) => kindOf(turn.replies.at(-1)!))
const count = (kinds: string[], ...wanted: string[]) => kinds.filter((kind) => wanted.includes(kind)).length
const usable = (kinds: string[]) => [count(kinds, 'sound', 'repaired'), kinds.length - count(kinds, 'text')]
const whole = (value: number) => value.toLocaleString('en-US')
const percent = (rate: number) => `${(100 * rate).toFixed(1)}%`

/** Wilson's interval by its definition: the rates whose score test the count passes, found by bisection. */
function wilson([hits, total]: number[]): string {
  const ends = [0, 1].map((outside) => {
    let inside = hits / total
    for (let step = 0; step < 50; step++) {
      const rate = (inside + outside) / 2
      if (Math.abs(hits - total * rate) > 1.959964 * Math.sqrt(total * rate * (1 - rate))) outside = rate
      else inside = rate
    }
    return percent(inside)
  })
  return ends.join(' to ')
}

function percentile(type: string, share: number, variant?: string): number {
  const events = readFileSync(path('events.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const timed = events.filter((event) => event.type === type && event.variant === (variant ?? event.variant))
  const sorted = timed.map((event) => event.timings.totalMs).toSorted((a, b) => a - b)
  return Number(sorted[Math.ceil((share * sorted.length) / 100) - 1].toPrecision(3))
}

function milliseconds(shown: string): number {
  const [value, unit] = shown.split(' ')
  return Number((Number(value) * { µs: 0.001, ms: 1, s: 1000 }[unit]!).toPrecision(3))
}

const CAUSE_LABELS = { cut: 'Cut off', missing_argument: 'Missing argument', invalid_value: 'Invalid value' }
const causesOf = (turns: Turn[]) =>
  Object.entries(CAUSE_LABELS)
    .map(([cause, label]) => ({ label, replies: turns.filter((turn) => turn.replies[0].cause === cause).length }))
    .toSorted((a, b) => b.replies - a.replies || a.label.localeCompare(b.label))

/** By the z-test of two rates, which agrees with the page's method away from the edge. */
function verdictOn(variant: string): string {
  const scores = [lastKinds, firstKinds].map((kindsOf) => {
    const [[a, n], [b, m]] = [variant, 'control'].map((name) =>
      usable(kindsOf(fleet.ledger.filter((turn) => turn.variant === name))),
    )
    const pooled = (a + b) / (n + m)
    return (a / n - b / m) / Math.sqrt(pooled * (1 - pooled) * (1 / n + 1 / m))
  })
  const clear = scores.find((score) => Math.abs(score) > 1.96)
  return clear === undefined ? 'Too few to tell' : clear > 0 ? 'Better' : 'Worse'
}

function modelsByFailures() {
  const models = MODELS.map((name) => {
    const turns = fleet.ledger.filter((turn) => turn.model === name)
    const [good, meant] = usable(firstKinds(turns))
    return { name, turns, failed: meant - good, meant, rate: 1 - good / meant }
  })
  return models.toSorted((a, b) => b.rate - a.rate)
}

describe.runIf(hasBrowser).each(SCREENS)('the dashboard on a $name', (screen) => {
  const visit = visitor(screen)
  const open = (name: string) => visit(pathToFileURL(path(name)).href)
  let page: Page
  beforeAll(async () => void (page = await open('report.html')), 60_000)

  const texts = (selector: string) => textsOf(page, selector)
  const table = (selector: string) =>
    page
      .locator(selector)
      .evaluateAll((rows) =>
        rows.map((row) => [...row.children].map((cell) => cell.textContent!.replace(/\s+/g, ' ').trim())),
      )

  test('hostile names stay text', async () => {
    expect(await page.locator('script, img, [onmouseover], [src], [href]:not([href^="#"])').count()).toBe(0)
    expect(await page.title()).toBe('toolxml report')
    expect(await texts('#issues-by-model tbody th')).toEqual(expect.arrayContaining(HOSTILE_MODELS))
    expect(await texts('#issues-by-tool tbody th')).toContain(HOSTILE_TOOL)
  })

  test('the three answers are on the first screen, and no figure is off to the side', async () => {
    const [{ name, rate }] = modelsByFailures()
    expect(await texts('nav a')).toEqual([
      `Highest failure rate ${name}, ${percent(rate)}`,
      'Commonest cause Cut off',
      `Against control new prompt ${verdictOn('new prompt')} canary Worse`,
    ])
    const { y, height } = (await page.locator('nav').boundingBox())!
    expect(y + height).toBeLessThan(screen.height)
    expect(await hiddenSideways(page)).toEqual([])
  })

  test('first come the failure rate of each model, and its causes', async () => {
    expect((await texts('section h2')).slice(0, 3)).toEqual(['Which model fails?', 'Why?', 'Did the change help?'])
    expect(await texts('#models article')).toEqual(
      modelsByFailures().map(({ name, turns, failed, meant, rate }) => {
        const counts = `${whole(failed)} of ${whole(meant)} failed (${wilson([failed, meant])})`
        const causes = causesOf(turns).map(({ label, replies }) => `${label} ${replies}`)
        return `${name} ${percent(rate)} ${counts}, ${count(firstKinds(turns), 'repaired')} repaired ${causes.join(' ')}`
      }),
    )
    const failed = count(firstKinds(fleet.ledger), 'retry')
    expect(await texts('#causes header')).toEqual(
      causesOf(fleet.ledger).map(({ label, replies }) => `${label} ${percent(replies / failed)}`),
    )
    expect(await texts('#causes .cut >> xpath=ancestor::article')).toEqual([
      expect.stringContaining('more output tokens'),
    ])
    expect(await texts('#causes .missing_argument >> xpath=ancestor::article')).toEqual([
      expect.stringContaining('prompt'),
    ])
  })

  test('a variant is better, worse or too few to tell, with an interval', async () => {
    const arm = (variant: string, calls: number, retries: number) =>
      eventLines({ variant }).repeat(calls) + eventLines({ variant, outcome: 'retry' }).repeat(retries)
    save('arms.jsonl', arm('control', 48, 32) + arm('<b>up', 56, 14) + arm('down', 10, 30) + arm('new', 3, 0))
    toolxml(['report', 'arms.jsonl', '-o', 'arms.html'])
    // 56 of 70 against 48 of 80 is the first worked example of Newcombe (1998): 0.0524 to 0.3339.
    expect(await textsOf(await open('arms.html'), '#variants header')).toEqual([
      '<b>up: usable first replies Better +20.0 points (+5.2 to +33.4)',
      expect.stringMatching(/^down: .* Worse −35\.0 points \(−\d+\.\d to −\d+\.\d\)$/),
      expect.stringMatching(/^new: .* Too few to tell \+40\.0 points \(−\d+\.\d to \+\d+\.\d\)$/),
    ])
  })

  test('only a turn that was asked again is a correction loop', async () => {
    const kinds = repliesOf(fleet.ledger).map((reply) => reply.kind)
    const retried = lastKinds(fleet.ledger.filter((turn) => turn.replies.length > 1))
    const rate = ([hits, total]: number[]) => `${percent(hits / total)} ${whole(hits)} of ${whole(total)}`
    expect((await texts('#totals > div')).slice(0, 4)).toEqual([
      `Replies ${whole(kinds.length)} and ${whole(retried.length)} correction loops`,
      `First reply usable ${rate(usable(firstKinds(fleet.ledger)))} call attempts`,
      `Repair success ${rate([count(kinds, 'repaired'), count(kinds, 'repaired', 'retry')])} malformed`,
      `Retry success ${rate([count(retried, 'sound', 'repaired'), retried.length])} correction loops`,
    ])
  })

  test('outcomes over time, in words and in heights', async () => {
    const columns = await page.locator('#outcomes g').evaluateAll((groups) =>
      groups.map((group) => ({
        title: group.querySelector('title')!.textContent!,
        retryHeight: group.querySelector<SVGRectElement>('.retry')!.getBBox().height,
        height: (group as SVGGElement).getBBox().height,
      })),
    )
    const replies = repliesOf(fleet.ledger)
    expect(columns).toHaveLength(48)
    for (const [index, { title, retryHeight, height }] of columns.entries()) {
      const inStep = replies.filter(({ time }) => Math.floor((time - DAY_START) / (HOUR_MS / 2)) === index)
      const kinds = inStep.map((reply) => reply.kind)
      const counts = ['sound', 'repaired', 'retry', 'text'].map((kind) => `${count(kinds, kind)} ${kind}`)
      expect(title.split(': ')[1]).toBe(counts.join(', '))
      expect(retryHeight / height).toBeCloseTo(count(kinds, 'retry') / kinds.length, 2)
    }
  })

  test('the variants, with their intervals', async () => {
    const rows = await table('#variants tbody tr')
    expect(rows.map(([name]) => name).toSorted()).toEqual(['canary', 'control', 'new prompt'])
    for (const [name, replies, first, last, ...timings] of rows) {
      const turns = fleet.ledger.filter((turn) => turn.variant === name)
      const [usableAtOnce, meant] = usable(firstKinds(turns))
      const expected = [usableAtOnce, usable(lastKinds(turns))[0]].map(
        (hits) => `${percent(hits / meant)} ${wilson([hits, meant])}, ${whole(hits)} of ${whole(meant)}`,
      )
      expect([replies, first, last]).toEqual([whole(repliesOf(turns).length), ...expected])
      expect(timings.map(milliseconds)).toEqual([percentile('reply', 95, name), percentile('loop', 95, name)])
    }
  })

  test('the latency percentiles', async () => {
    const expected = ['reply', 'loop'].flatMap((type) => [50, 95, 99].map((share) => percentile(type, share)))
    expect((await texts('#latency td:last-child')).map(milliseconds)).toEqual(expected)
  })

  test.each([
    ['model', 3],
    ['tool', 4],
  ] as const)('issue types by %s', async (subject, rowCount) => {
    const [[, , ...types], ...rows] = await table(`#issues-by-${subject} tr`)
    expect([rows.length, types.length]).toEqual([rowCount, 5])
    for (const [name, ...cells] of rows) {
      const found = repliesOf(fleet.ledger).flatMap((reply) => (reply[subject] === name ? [reply.issueType ?? ''] : []))
      expect(cells).toEqual([found.length, ...types.map((type) => count(found, type))].map(whole))
    }
  })

  test('the keyboard reaches each answer, and the figures that are folded away', async () => {
    await tabTo(page, 'nav a[href="#variants"]')
    await page.keyboard.press('Enter')
    expect(await page.locator(':target').getAttribute('id')).toBe('variants')
    for (const id of ['variants', 'outcomes']) {
      await tabTo(page, `#${id} summary`)
      await page.keyboard.press('Enter')
      expect(await page.locator(`#${id} tbody tr`).last().isVisible()).toBe(true)
    }
    expect(await hiddenSideways(page)).toEqual([])
  })

  test('the event file of 0.1.0 opens whole', async () => {
    const stored = join(ROOT, '__test__/releases/0.1.0/stored/events.jsonl')
    expect(toolxml(['report', stored, '-o', 'old.html'])).toMatchObject({ status: 0, stderr: '' })
    const old = await open('old.html')
    const lines = readFileSync(stored, 'utf8').trim().split('\n').length
    expect(await textsOf(old, 'body > header p:not(.note)')).toEqual([expect.stringMatching(`^${lines} events`)])
    expect(await textsOf(old, '#causes h3')).toEqual(['Invalid value', 'Cut off, or a part missing'])
  })
})
