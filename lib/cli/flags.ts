// The command line: which flags there are, and which command takes each.

import { parseArgs } from 'node:util'
import { Failure } from './failure'

const text = { type: 'string' } as const
const on = { type: 'boolean' } as const

const JSON_OUTPUT = { json: on }
const REPLY = {
  ...JSON_OUTPUT,
  tools: { ...text, short: 't' },
  preset: { ...text, short: 'p' },
  'finish-reason': text,
  fences: text,
  exact: on,
}
const REPORT = { ...JSON_OUTPUT, output: { ...text, short: 'o' } }
const PROXY = {
  upstream: text,
  port: text,
  host: text,
  'allow-host': { ...text, multiple: true },
  mode: text,
  dialect: text,
  attempts: text,
  fences: text,
  stalls: text,
  repeats: text,
  events: text,
  shadow: on,
} as const
const ALL = { ...REPLY, ...REPORT, ...PROXY, help: { ...on, short: 'h' }, version: { ...on, short: 'v' } }

const COMMANDS = { parse: REPLY, repair: REPLY, check: REPLY, report: REPORT, proxy: PROXY }

export type Flags = ReturnType<typeof readArguments>['values']

export function readArguments(args: string[]) {
  try {
    return parseArgs({ args, allowPositionals: true, options: ALL })
  } catch (error) {
    throw new Failure(`${(error as Error).message.split(/\.\s/)[0]}: see toolxml --help`)
  }
}

/** Throws unless `name` is a command that takes all these flags. */
export function commandOf(name: string, flags: Flags): keyof typeof COMMANDS {
  if (!Object.hasOwn(COMMANDS, name)) {
    throw new Failure(`unknown command "${name}": use parse, repair, check, report or proxy`)
  }
  const command = name as keyof typeof COMMANDS
  const misplaced = Object.keys(flags).find((flag) => !(flag in COMMANDS[command]))
  if (misplaced) throw new Failure(`${command} does not take --${misplaced}`)
  return command
}

export function choiceOf<const Choice extends string>(
  flag: string,
  given: string | undefined,
  choices: readonly Choice[],
): Choice | undefined {
  if (given === undefined || choices.includes(given as Choice)) return given as Choice | undefined
  throw new Failure(`--${flag} must be ${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}, not "${given}"`)
}

export function fencesOf({ fences }: Flags) {
  return choiceOf('fences', fences, ['quote', 'run'])
}

export function wholeNumberOf(flag: string, given: string, least: number, most: number): number {
  if (/^\d+$/.test(given) && Number(given) >= least && Number(given) <= most) return Number(given)
  throw new Failure(`--${flag} must be a whole number from ${least} to ${most}, not "${given}"`)
}
