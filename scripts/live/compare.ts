// Everything that is asked of one arm.

import type { Arm } from './arms'
import { type Loop, seedFault, withHint } from './faults'
import { SITUATION_NAMES, trySituation } from './situations'
import { type Half, kindOf } from './tasks'
import { runTask, type Trial } from './trial'

export const EXTRAS = ['faults', 'hint', 'situations'] as const

/** How many tasks each situation is tried on. */
const SITUATION_TASKS = 3

export interface Results {
  arm: string
  trials: Trial[]
  faults: Loop[]
  hint: Loop[]
  situations: Loop[]
}

export async function measure(arm: Arm, half: Half, extras: readonly string[]): Promise<Results> {
  const results: Results = { arm: arm.label, trials: [], faults: [], hint: [], situations: [] }
  for (const task of half.tasks) results.trials.push(await runTask(arm, half, task))
  if (!arm.options) return results

  // Only where the model knows the right call does a loop measure the words.
  const known = results.trials
    .filter(({ task, turns: [first] }) => kindOf(task) === 'one call' && first.right && first.attempts.length === 1)
    .map(({ task }) => task)
  for (const task of known) {
    if (extras.includes('faults')) results.faults.push(await seedFault(arm, half, task))
    if (extras.includes('hint')) results.hint.push(await seedFault(withHint(arm), half, task))
  }
  for (const name of extras.includes('situations') ? SITUATION_NAMES : []) {
    for (const task of known.slice(0, SITUATION_TASKS))
      results.situations.push(await trySituation(arm, half, task, name))
  }
  return results
}
