#!/usr/bin/env node
import { parseArgs } from 'node:util'
import { EXIT, Failure } from './failure'
import { STDIN } from './files'
import { HELP } from './help'
import { check, parse, repair } from './reply-commands'
import { readReply } from './reply-input'
import { report } from './report/command'
import { print, printError } from './terminal'

const COMMON_OPTIONS = {
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const

const REPLY_OPTIONS = {
  tools: { type: 'string', short: 't' },
  preset: { type: 'string', short: 'p' },
  'finish-reason': { type: 'string' },
  exact: { type: 'boolean' },
} as const

const REPORT_OPTIONS = { output: { type: 'string', short: 'o' } } as const

const REPLY_COMMANDS = { parse, repair, check }

async function main(args: string[]): Promise<number> {
  const { values, positionals } = readArguments(args)
  const [command, ...files] = positionals
  if (values.help || command === 'help') return succeed(HELP)
  if (values.version) return succeed(require('../../package.json').version)
  if (command === undefined) throw new Failure(`name a command\n\n${HELP}`)

  const isReport = command === 'report'
  if (!isReport && !Object.hasOwn(REPLY_COMMANDS, command)) {
    throw new Failure(`unknown command "${command}": use parse, repair, check or report`)
  }
  const misplaced = Object.keys(isReport ? REPLY_OPTIONS : REPORT_OPTIONS).find((option) => option in values)
  if (misplaced) throw new Failure(`${command} does not take --${misplaced}`)
  if (files.length === 0) {
    if (process.stdin.isTTY) throw new Failure(`${command} needs a file, or text on standard input`)
    files.push(STDIN)
  }

  if (isReport) return report(files, values)
  if (files.length > 1) throw new Failure(`${command} takes one reply, and was given ${files.length} files`)
  return REPLY_COMMANDS[command as keyof typeof REPLY_COMMANDS](await readReply(files[0], values), values)
}

function readArguments(args: string[]) {
  try {
    return parseArgs({
      args,
      allowPositionals: true,
      options: { ...COMMON_OPTIONS, ...REPLY_OPTIONS, ...REPORT_OPTIONS },
    })
  } catch (error) {
    throw new Failure(`${(error as Error).message.split('. ')[0]}: see toolxml --help`)
  }
}

function succeed(text: string): number {
  print(text)
  return EXIT.ok
}

function fail(error: unknown): void {
  printError(['red', 'toolxml'], `: ${error instanceof Failure ? error.message : (error as Error).stack}`)
  process.exitCode = EXIT.failure
}

// A reader that has seen enough, as `head` has, is not a failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(new Failure(`cannot write to standard output: ${error.message}`))
})
main(process.argv.slice(2)).then((code) => (process.exitCode ??= code), fail)
