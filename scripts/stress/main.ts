// `npm run stress [PATTERN]`: the checks behind docs/limits.md. The pattern picks among lines such as
// "parseToolXML: only <", "length limit", "workers" and "memory".

import { spawnSync } from 'node:child_process'
import { buildSync } from 'esbuild'
import { residentGrowth, ROUTINES } from './leaks'
import type { Figures } from './measure'
import { MB } from './meters'
import { refusals } from './refusal'
import { type Trial, TRIALS } from './trials'
import { checkWorkers } from './workers'

/** Linear work gives 10 and quadratic 100. A hash table of a million keys outgrows the processor's caches. */
const MAX_GROWTH = 50
/** Below this, a time at 1 MB says more about the processor's caches than about the algorithm. */
const FLOOR_MS = 10
/** Ten times the UTF-16 size of 10 MB. */
const MAX_PEAK = 200 * MB
/** These build a JavaScript value on the way that they do not return. With a million parts, that misses the bound. */
const WASTEFUL =
  /^(detect, analyze|readToolCall|normalizeToolArgs|toClassWhitelist|toolxmlMiddleware|ToolParser\.render)/
const MAX_WASTEFUL_PEAK = 750 * MB
const MAX_LEAK = 10 * MB
const MAX_REFUSAL_MS = 10
const TIMEOUT_MS = 120_000
// Inside the checkout, so that it finds toolxml. Bundled, since tsx would cost more than most trials do.
const MEASURE = 'target/stress/measure.cjs'

const pattern = new RegExp(process.argv[2] ?? '')
const nameOf = ({ entry, input }: Trial) => `${entry}: ${input}`
const megabytes = (bytes: number) => `${Math.round(bytes / MB)} MB`
const growthOf = ({ small, large }: Figures) => large / Math.max(small, FLOOR_MS)

function fail(name: string, reason: string): void {
  console.log(`FAIL ${name}: ${reason}`)
  process.exitCode = 1
}

function measure(trial: Trial): Figures | undefined {
  const args = [MEASURE, String(TRIALS.indexOf(trial))]
  const child = spawnSync(process.execPath, args, { encoding: 'utf8', timeout: TIMEOUT_MS })
  if (child.status !== 0) {
    const cause = /^.*(Error|ERROR).*$/m.exec(child.stderr)?.[0].slice(0, 200) ?? `ended by ${child.signal}`
    fail(nameOf(trial), child.error ? `not done after ${TIMEOUT_MS / 1000} s` : cause)
    return undefined
  }
  return JSON.parse(child.stdout)
}

function faultsOf(entry: string, figures: Figures): string[] {
  const { small, large, peak } = figures
  return [
    ...(growthOf(figures) > MAX_GROWTH ? [`${Math.round(small)} ms at 1 MB, ${Math.round(large)} ms at 10 MB`] : []),
    ...(peak > (WASTEFUL.test(entry) ? MAX_WASTEFUL_PEAK : MAX_PEAK) ? [`peak of ${megabytes(peak)}`] : []),
  ]
}

function runTrials(entry: string, trials: Trial[]): void {
  const results = trials.flatMap((trial) => {
    let figures = measure(trial)
    // A busy machine can bend one timing. A real fault shows twice.
    if (figures && growthOf(figures) > MAX_GROWTH) figures = measure(trial)
    if (!figures) return []
    for (const fault of faultsOf(entry, figures)) fail(nameOf(trial), fault)
    return { ...figures, input: trial.input }
  })
  if (results.length === 0) return
  const worst = (by: (figures: Figures) => number) => results.toSorted((a, b) => by(b) - by(a))[0]
  const [slowest, steepest, hungriest] = [worst(({ large }) => large), worst(growthOf), worst(({ peak }) => peak)]
  console.log(
    `${entry}, ${results.length} inputs: slowest ${Math.round(slowest.large)} ms (${slowest.input}), ` +
      `steepest ${growthOf(steepest).toFixed(1)}x (${steepest.input}), ` +
      `highest peak ${megabytes(hungriest.peak)} (${hungriest.input})`,
  )
}

async function checkMemory(): Promise<void> {
  for (const [name, { run, times }] of Object.entries(ROUTINES)) {
    const growth = await residentGrowth(run, times)
    const report = `${times} ${name} change resident memory by ${(growth / MB).toFixed(1)} MB`
    if (growth > MAX_LEAK) fail('memory', report)
    else console.log(`memory: ${report}`)
  }
}

async function checkLengthLimit(): Promise<void> {
  const found = await refusals()
  for (const { entry, refused, ms } of found) {
    if (!refused) fail(`length limit of ${entry}`, 'the reply was not refused')
    else if (ms > MAX_REFUSAL_MS) fail(`length limit of ${entry}`, `refused after ${Math.round(ms)} ms`)
  }
  console.log(`length limit, ${found.length} entry points: slowest ${Math.max(...found.map(({ ms }) => ms))} ms`)
}

async function main(): Promise<void> {
  buildSync({
    entryPoints: ['scripts/stress/measure.ts'],
    outfile: MEASURE,
    bundle: true,
    platform: 'node',
    packages: 'external',
  })
  const chosen = TRIALS.filter((trial) => pattern.test(nameOf(trial)))
  for (const entry of new Set(chosen.map((trial) => trial.entry))) {
    runTrials(
      entry,
      chosen.filter((trial) => trial.entry === entry),
    )
  }
  // Last, since a child process starts with its parent's memory peak.
  if (pattern.test('memory')) await checkMemory()
  if (pattern.test('length limit')) await checkLengthLimit()
  if (pattern.test('workers')) console.log(`workers: ${await checkWorkers(20_000, 16)}`)
}

void main()
