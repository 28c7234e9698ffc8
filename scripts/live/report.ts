// The figures of a run, as Markdown. Only right calls count: a well-formed call may be the wrong one.

import type { Results } from './compare'
import { FAULT_NAMES, type Loop } from './faults'
import { SITUATION_NAMES } from './situations'
import { kindOf, KINDS } from './tasks'
import type { Trial } from './trial'

type Row = [label: string, cell: (results: Results) => string | number]

function share(all: readonly { right: boolean }[]): string {
  return all.length === 0 ? '' : `${all.filter(({ right }) => right).length} of ${all.length}`
}

/** A row that is empty for every arm is left out. */
function table(title: string, rows: Row[], all: Results[]): string {
  const head = [title, ...all.map(({ arm }) => arm)]
  const body = rows
    .map(([label, cell]) => [label, ...all.map(cell)])
    .filter((cells) => cells.slice(1).some((cell) => cell !== ''))
  if (body.length === 0) return ''
  return [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

/** Turns of tasks that want no call, in which the client got one. */
function unwanted(trials: Trial[]): Trial['turns'] {
  const turns = trials.filter(({ task }) => kindOf(task) === 'no call').flatMap((trial) => trial.turns)
  return turns.filter(({ message }) => message?.tool_calls?.length)
}

/** The first reply had no native call or, where calls are taught in the prompt, was more than a call. */
function isOfToolxml({ message, attempts }: Trial['turns'][number], arm: string): boolean {
  const [{ reply }] = attempts
  if (arm.startsWith('prompt')) return attempts.length > 1 || Boolean(message?.content?.trim())
  return typeof reply === 'string' || !reply.message.tool_calls?.length
}

function taskRows(plain?: Results): Row[] {
  const lost = ({ trials }: Results) => trials.filter(({ right }, at) => !right && plain!.trials[at].right).length
  return [
    ...KINDS.map((kind): Row => [kind, ({ trials }) => share(trials.filter(({ task }) => kindOf(task) === kind))]),
    ['all', ({ trials }) => share(trials)],
    ['wrong, and right without toolxml', (results) => (plain && results !== plain ? lost(results) : '')],
    ['a call where none is wanted', ({ trials }) => unwanted(trials).length],
    [
      'of those, made by toolxml',
      ({ trials, arm }) => unwanted(trials).filter((turn) => isOfToolxml(turn, arm)).length,
    ],
  ]
}

function rowsByCause(causes: string[], loopsOf: (results: Results) => Loop[]): Row[] {
  return causes.map((name) => [name, (results) => share(loopsOf(results).filter(({ cause }) => cause === name))])
}

function realLoops({ trials }: Results): Trial['turns'] {
  return trials.flatMap(({ turns }) => turns).filter(({ wantsCall, attempts }) => wantsCall && attempts.length > 1)
}

const LOOP_ROWS: Row[] = [
  ["the model's own faults", (results) => share(realLoops(results))],
  ...rowsByCause(FAULT_NAMES, ({ faults }) => faults),
  ['all seeded faults', ({ faults }) => share(faults)],
  ['the same, with a fixed hint for guidance', ({ hint }) => share(hint)],
]

export function report(all: Results[]): string {
  const situations = rowsByCause(SITUATION_NAMES, (results) => results.situations)
  return [
    table('tasks that end right', taskRows(all.find(({ arm }) => arm === 'plain')), all),
    table('loops that end in the right call', LOOP_ROWS, all),
    table('situations that end right', situations, all),
  ]
    .filter(Boolean)
    .join('\n\n')
}
