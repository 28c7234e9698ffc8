// Measures one trial, given by its index. It runs in a process of its own, as a process has only one memory peak.

import { writeFileSync } from 'node:fs'
import { MB, settledMemory, timed } from './meters'
import { TRIALS } from './trials'

export interface Figures {
  /** CPU milliseconds at 1 MB and at 10 MB. */
  small: number
  large: number
  /** Bytes at 10 MB, besides the input and the result. */
  peak: number
}

/** The best of three runs, or of as many as fit a fifth of a second. */
async function bestTime(work: () => unknown, times: number[] = []): Promise<number> {
  while (times.length < 3 && times.reduce((sum, ms) => sum + ms, 0) < 200) times.push((await timed(work)).ms)
  return Math.min(...times)
}

async function measure(index: number): Promise<Figures> {
  const { prepare } = TRIALS[index]
  await prepare(MB / 100)()

  const work = prepare(10 * MB)
  const before = await settledMemory()
  // Forgets the peak that building the input reached. Elsewhere it counts against us.
  if (process.platform === 'linux') writeFileSync('/proc/self/clear_refs', '5')
  const first = await timed(work)
  const highest = process.resourceUsage().maxRSS * 1024
  const resultSize = (await settledMemory()).javaScript - before.javaScript
  first.result = undefined

  const large = await bestTime(work, [first.ms])
  await settledMemory()
  return { small: await bestTime(prepare(MB)), large, peak: Math.max(0, highest - before.resident - resultSize) }
}

void measure(Number(process.argv[2])).then((figures) => console.log(JSON.stringify(figures)))
