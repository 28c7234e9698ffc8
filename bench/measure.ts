// Times rows in batches, since one call is too short for the clock.

import { Bench } from 'tinybench'
import type { Row } from './suite'

const BATCH_MS = 1
/** The rows take turns, so that a busy moment of the machine does not fall on one of them alone. */
const ROUNDS = 25
const ROUND_MS = 10

type Batch = (calls: number) => void | Promise<void>

/** Keeps the last result alive, so that the compiler cannot drop a call. */
export let sink: unknown

/** Microseconds for one call of each row: the median batch of its best round. */
export async function measure(rows: Row[]): Promise<Map<string, number>> {
  const bench = new Bench({ time: ROUND_MS, iterations: 3, warmup: false, throws: true })
  const sizes = new Map<string, number>()
  const twice = rows.find((row, at) => rows.findIndex(({ name }) => name === row.name) < at)
  if (twice) throw new Error(`two rows are named '${twice.name}'`)
  for (const row of rows) {
    const { batch, async } = await checkedBatch(row)
    if (row.timeOf) continue
    const size = await batchSize(batch)
    sizes.set(row.name, size * (row.per ?? 1))
    bench.add(row.name, () => batch(size), { async })
  }
  const times = new Map<string, number>()
  const keepBest = (name: string, time: number) => times.set(name, Math.min(times.get(name) ?? Infinity, time))
  for (let round = 0; round < ROUNDS; round++) {
    bench.reset()
    for (const { name, result } of await bench.run()) {
      if (result.state !== 'completed') throw new Error(`'${name}' did not complete`)
      keepBest(name, (result.latency.p50 * 1000) / sizes.get(name)!)
    }
    for (const { name, run, timeOf } of rows) if (timeOf) keepBest(name, timeOf(await run()))
  }
  return times
}

async function checkedBatch({ name, run, check }: Row): Promise<{ batch: Batch; async: boolean }> {
  const result = run()
  try {
    check(await result)
  } catch (cause) {
    throw new Error(`'${name}' gives a wrong result`, { cause })
  }
  const inTurn = async (calls: number) => {
    while (calls-- > 0) sink = await run()
  }
  const atOnce = (calls: number) => {
    while (calls-- > 0) sink = run()
  }
  return result instanceof Promise ? { batch: inTurn, async: true } : { batch: atOnce, async: false }
}

/** Finding the size warms the code up, too. */
async function batchSize(batch: Batch): Promise<number> {
  for (let calls = 1; ; calls *= 2) {
    const start = performance.now()
    await batch(calls)
    const elapsed = performance.now() - start
    if (elapsed >= 20 * BATCH_MS) return Math.ceil((calls * BATCH_MS) / elapsed)
  }
}
