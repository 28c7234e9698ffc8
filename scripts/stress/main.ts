// `npm run stress [PATTERN]`: the worst cases of docs/performance.md. A missed bound is an error. The pattern picks
// among names such as "parseToolXML: only <", "length limit", "workers" and "memory".

import { deepStrictEqual } from 'node:assert'
import { fileWrite } from '../../bench/workloads'
import { digits, markdownTable, Targets } from '../figures'
import { measureAll } from './children'
import { KEEPERS, keptBytes, residentGrowth, ROUTINES } from './leaks'
import type { Figures } from './measure'
import { MB } from './meters'
import { parser } from './readers'
import { refusals } from './refusal'
import { type Trial, TRIALS } from './trials'
import { checkWorkers } from './workers'

/** For ten times the input. Linear work gives 10 and quadratic 100. */
const MAX_GROWTH = 30
/** Below this, a time at 1 MB says more about the processor's caches than about the algorithm. */
const FLOOR_MS = 10
/** The time for each MB of a hostile reply or schema, as a multiple of a plain 1 MB call's. */
const MAX_SLOWDOWN = 500
/** In MB. The peak is ten times the UTF-16 size of 10 MB. */
const MAX_PEAK = 200
const MAX_LEAK = 10
const MAX_KEPT = 5
const MAX_REFUSAL_MS = 10

const pattern = new RegExp(process.argv[2] ?? '')
const targets = new Targets()
const nameOf = ({ entry, input }: Trial) => `${entry}: ${input}`

interface Measure {
  title: string
  unit: string
  of(figures: Figures): number
  bound(trial: Trial): number | undefined
}

function plainCallMs(): number {
  const { reply, args } = fileWrite(MB)
  deepStrictEqual(parser.parse(reply).calls[0].args, args)
  const times = Array.from({ length: 501 }, () => {
    const start = performance.now()
    parser.parse(reply)
    return performance.now() - start
  })
  return times.toSorted((a, b) => a - b)[250]
}

async function checkTrials(trials: Trial[]): Promise<void> {
  const plain = plainCallMs()
  const times: Measure[] = [
    {
      title: 'slowest, for each MB',
      unit: '×',
      of: ({ small, large }) => Math.max(small, large / 10) / plain,
      bound: ({ isReplyOrSchema }) => (isReplyOrSchema ? MAX_SLOWDOWN : undefined),
    },
    {
      title: 'growth',
      unit: '×',
      of: ({ small, large }) => large / Math.max(small, FLOOR_MS),
      bound: () => MAX_GROWTH,
    },
  ]
  const measures = [
    ...times,
    { title: 'peak', unit: ' MB', of: ({ peak }: Figures) => peak / MB, bound: () => MAX_PEAK },
  ]
  // Twice past a bound is no accident of timing.
  const results = await measureAll(trials, (trial, figures) =>
    times.some(({ of, bound }) => Math.ceil(of(figures) / (bound(trial) ?? Infinity)) === 2),
  )

  const measured = trials.flatMap((trial) => {
    const figures = results.get(trial) ?? 'not measured'
    if (typeof figures !== 'string') return { trial, figures }
    targets.fail(nameOf(trial), figures)
    return []
  })
  const worst = (entry: string, { title, unit, of, bound }: Measure): string => {
    const cells = measured
      .filter(({ trial }) => trial.entry === entry)
      .toSorted((a, b) => of(b.figures) - of(a.figures))
      .map(({ trial, figures }) => {
        const verdict = targets.verdict(`${nameOf(trial)}: ${title}`, of(figures), bound(trial), unit)
        return `${digits(of(figures))}${unit}${verdict.endsWith('MISSED') ? ' MISSED' : ''} (${trial.input})`
      })
    return cells[0] ?? ''
  }
  const entries = [...new Set(trials.map(({ entry }) => entry))]
  const lines = entries.map((entry) => [entry, ...measures.map((measure) => worst(entry, measure))])
  const bounds = ['target', `≤ ${MAX_SLOWDOWN}×`, `≤ ${MAX_GROWTH}×`, `≤ ${MAX_PEAK} MB`]
  console.log(`${trials.length} trials. A plain 1 MB call takes ${digits(plain)} ms.\n`)
  console.log(`${markdownTable(['', ...measures.map(({ title }) => title)], [bounds, ...lines])}\n`)
}

const line = (name: string, value: number, unit: string, atMost: number) => [
  name,
  `${digits(value)} ${unit}`,
  targets.verdict(name, value, atMost, ` ${unit}`),
]

async function memoryLines(): Promise<string[][]> {
  const lines = []
  for (const [name, routine] of Object.entries(ROUTINES)) {
    lines.push(
      line(`resident growth over ${routine.times} ${name}`, (await residentGrowth(routine)) / MB, 'MB', MAX_LEAK),
    )
  }
  for (const [name, keep] of Object.entries(KEEPERS)) {
    lines.push(line(`held by 200 paths from long replies: ${name}`, (await keptBytes(keep)) / MB, 'MB', MAX_KEPT))
  }
  return lines
}

async function lengthLimitLine(): Promise<string[]> {
  const found = await refusals()
  for (const { entry, refused } of found) if (!refused) targets.fail(entry, 'took a reply past the length limit')
  return line('slowest refusal at the length limit', Math.max(...found.map(({ ms = 0 }) => ms)), 'ms', MAX_REFUSAL_MS)
}

async function main(): Promise<void> {
  const trials = TRIALS.filter((trial) => pattern.test(nameOf(trial)))
  if (trials.length > 0) await checkTrials(trials)
  const lines = [
    ...(pattern.test('memory') ? await memoryLines() : []),
    ...(pattern.test('length limit') ? [await lengthLimitLine()] : []),
    ...(pattern.test('workers') ? [[await checkWorkers(10_000, 16), 'all right']] : []),
  ]
  if (lines.length > 0) console.log(markdownTable(['', 'measured', 'target'], lines, [1]))
  else if (trials.length === 0) targets.fail(String(pattern), 'matches nothing')
  targets.finish()
}

void main()
