import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { eventLines, ON_A_TERMINAL, workspace } from './run-cli'

const { path, save, toolxml } = workspace()
const figures = (input: string) => JSON.parse(toolxml(['report', '--json'], { input }).stdout)
const repeat = (count: number, event: object) => eventLines(event).repeat(count)

test('a damaged line is skipped, counted and placed', () => {
  const damaged = ['{"version":1,"ty\n', 'null\n', eventLines({ version: 2 }, { time: 1e30 }, { outcome: 'maybe' })]
  const unnamed = eventLines({ type: 'x' }, { issueTypes: [1] }, { model: {} }, { timings: {} }, { attempt: -1 })
  const file = save('a.jsonl', eventLines({}) + damaged.join('') + unnamed + eventLines({ addedLater: true }))
  const { status, stdout, stderr } = toolxml(['report', file])
  expect([status, stdout]).toEqual([0, 'wrote report.html: 2 events\n'])
  expect(stderr.split('\n')).toEqual([
    'a.jsonl:2: not JSON',
    'a.jsonl:3: not an event: it has no format version',
    'a.jsonl:4: format version 2, and this toolxml reads 1',
    'a.jsonl:5: "time" is missing or wrong',
    'a.jsonl:6: "outcome" is missing or wrong',
    'skipped 10 damaged lines',
    '',
  ])
  expect(readFileSync(path('report.html'), 'utf8')).toContain('10 damaged lines skipped')
})

test('a line with no end in sight is skipped', () => {
  expect(figures(`${'x'.repeat(9_000_000)}\n${eventLines({})}`)).toMatchObject({ events: 1, skippedLines: 1 })
})

test('files add up in any order', () => {
  const files = [0, 9e8].map((time) =>
    save(`${time}.jsonl`, eventLines({ time }, { time: time + 1500, model: `m${time}` })),
  )
  const [forwards, backwards] = [files, files.toReversed()].map(
    (order) => toolxml(['report', '--json', ...order]).stdout,
  )
  expect(backwards).toBe(forwards)
  const { stepMs, steps } = JSON.parse(forwards).timeline
  expect([stepMs, steps.length, steps[0].sound, steps[1].sound, steps.at(-1).sound]).toEqual([21_600_000, 42, 2, 0, 2])
})

test("the intervals are Wilson's", () => {
  const events =
    repeat(81, { variant: 'a' }) +
    repeat(182, { variant: 'a', outcome: 'retry' }) +
    repeat(20, { variant: 'b', outcome: 'retry' })
  const ends = figures(events).variants.map(({ firstReplySuccess: { low, high } }: any) => [
    low.toFixed(4),
    high.toFixed(4),
  ])
  expect(ends).toEqual([
    ['0.2553', '0.3662'],
    ['0.0000', '0.1611'],
  ])
})

test('a time in seconds is read as seconds', () => {
  const { from, to } = figures(eventLines({ time: 1_741_000_000.5 }, { time: 1_741_000_060_000 }))
  expect([from, to]).toEqual(['2025-03-03T11:06:40.500Z', '2025-03-03T11:07:40.000Z'])
})

test('a model is judged by its first replies, and one with only a few comes last', () => {
  const failed = { outcome: 'retry', cause: 'cut' }
  const events =
    repeat(9, { model: 'a' }) +
    repeat(5, { model: 'a', ...failed, attempt: 2 }) +
    eventLines(
      { model: 'a', ...failed },
      { model: 'a', outcome: 'text' },
      { model: 'b', ...failed, cause: 'added later' },
    )
  expect(figures(events).models).toMatchObject([
    { name: 'a', failures: { count: 1, total: 10 }, causes: [{ name: 'cut', count: 1 }] },
    { name: 'b', failures: { count: 1, total: 1 }, causes: [{ name: 'other', count: 1 }] },
  ])
})

test.each([
  ['better', [30, 0], [15, 15]],
  ['worse', [15, 15], [30, 0]],
  ['too_few', [26, 4], [24, 6]],
  ['too_few', [3, 0], [0, 3]],
  ['too_few', [0, 0], [30, 0]],
  ['same', [2000, 10], [2000, 10]],
])('the verdict is %s for %j calls and retries against %j', (verdict, changed, before) => {
  const arm = (variant: string | undefined, [calls, retries]: number[]) =>
    repeat(calls, { variant }) +
    repeat(retries, { variant, outcome: 'retry' }) +
    eventLines({ variant, outcome: 'text' })
  expect(figures(arm('new', changed) + arm(undefined, before)).comparisons).toMatchObject([
    { variant: 'new', baseline: '(none)', verdict },
  ])
})

test('the loops of a shadow pipeline, which never asks again, are not compared', () => {
  const turn = (origin: object) => eventLines(origin, { ...origin, type: 'loop', reason: 'call' })
  const { comparisons } = figures(
    turn({ variant: 'control' }) + turn({ variant: 'a' }) + turn({ variant: 'b', shadow: true }),
  )
  expect(comparisons.map(({ variant, measure }: any) => `${variant}: ${measure}`)).toEqual([
    'a: loopSuccess',
    'a: firstReplySuccess',
    'b (shadow): firstReplySuccess',
  ])
})

test('shadow events are marked', () => {
  expect(figures(eventLines({ variant: 'a', shadow: true }, { variant: 'a' }))).toMatchObject({
    shadowReplies: 1,
    variants: [{ name: 'a' }, { name: 'a (shadow)' }],
  })
})

test('names without end are folded, and no reply is lost', () => {
  const { issuesByTool } = figures(eventLines(...Array.from({ length: 1000 }, (_, n) => ({ tool: `t${n}` }))))
  expect([issuesByTool.length, issuesByTool[0]]).toEqual([201, { name: '(other)', replies: 800, types: [] }])
})

test('the input is streamed: a file far larger than the heap is read', () => {
  const file = save('big.jsonl', repeat(100_000, { text: 'x'.repeat(500) }))
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=16' }
  expect(toolxml(['report', file], { env }).stdout).toBe('wrote report.html: 100,000 events\n')
})

test('progress shows on a terminal, and only there', () => {
  const file = save('b.jsonl', eventLines({}))
  expect(toolxml(['report', file], { env: ON_A_TERMINAL }).stderr).toMatch(/^\rreading: .*\(100%\)/)
  expect(toolxml(['report', file]).stderr).toBe('')
})

test.each([
  ['no events', ''],
  ['one reply', eventLines({ timings: { totalMs: 0 } })],
  ['one loop', eventLines({ type: 'loop', reason: 'timeout', outcome: 'retry' })],
])('%s make a page with no broken figure', (_, input) => {
  const { status, stdout } = toolxml(['report', '-o', '-'], { input })
  expect(status).toBe(0)
  expect(stdout).toContain('Outcomes over time')
  expect(stdout).not.toMatch(/NaN|Infinity|undefined/)
})

test.each([
  [[save('c.jsonl', eventLines({})), '-o', './c.jsonl'], 'is one of the event files'],
  [['c.jsonl', '-o', 'absent/report.html'], 'cannot write absent/report.html: no such file or directory'],
  [['c.jsonl', 'absent.jsonl'], 'cannot read absent.jsonl'],
  [[save('prose.txt', 'Hello')], 'no line is an event'],
])('report %j fails with the cause', (args, message) => {
  expect(toolxml(['report', ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) })
})
