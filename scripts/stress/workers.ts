import assert from 'node:assert/strict'
import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'
import { parseToolXML } from 'toolxml'
import type { Task } from './worker'

/** Waits until all have loaded toolxml, so that they work at the same time. */
async function startTogether(tasks: Task[]): Promise<Worker[]> {
  const file = join(__dirname, 'worker.ts')
  const workers = tasks.map((workerData) => new Worker(file, { workerData, execArgv: ['--require', 'tsx/cjs'] }))
  await Promise.all(workers.map((worker) => once(worker, 'message')))
  for (const worker of workers) worker.postMessage('start')
  return workers
}

/** Eight threads check their own results, while others, which do nothing but parse, are terminated. Rejects on a fault. */
export async function checkWorkers(rounds: number, terminations: number): Promise<string> {
  const checkers = Array.from({ length: 8 }, (_, index): Task => ({ kind: 'parse', name: `worker${index}`, rounds }))
  const victims = Array.from({ length: terminations }, (): Task => ({ kind: 'parse for ever' }))
  const workers = await startTogether([...checkers, ...victims])
  await Promise.all(
    workers.map(async (worker, index) => {
      if (index < checkers.length) return assert.deepEqual(await once(worker, 'exit'), [0])
      await setTimeout(10 * index)
      assert.equal(await worker.terminate(), 1)
    }),
  )
  assert.deepEqual(parseToolXML('<a><b>1</b></a>')?.args, { b: 1 })
  return `8 threads read ${rounds} replies each in three ways, while ${terminations} others were terminated`
}
