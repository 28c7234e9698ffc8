#!/usr/bin/env node
import { EXIT, Failure } from './failure'
import { STDIN } from './files'
import { commandOf, readArguments } from './flags'
import { HELP } from './help'
import { check, parse, repair } from './reply-commands'
import { readReply } from './reply-input'
import { report } from './report/command'
import { print, printError } from './terminal'

const REPLY_COMMANDS = { parse, repair, check }

async function main(args: string[]): Promise<number> {
  const { values, positionals } = readArguments(args)
  const [name, ...files] = positionals
  if (values.help || name === 'help') return succeed(HELP)
  if (values.version) return succeed(require('../../package.json').version)
  if (name === undefined) throw new Failure(`name a command\n\n${HELP}`)

  const command = commandOf(name, values)
  if (command === 'proxy') {
    if (files.length > 0) throw new Failure('proxy takes only flags: give the URL as --upstream URL')
    // No other command pays for loading the server.
    return (await import('./proxy/command')).proxy(values)
  }
  if (files.length === 0) {
    if (process.stdin.isTTY) throw new Failure(`${command} needs a file, or text on standard input`)
    files.push(STDIN)
  }

  if (command === 'report') return report(files, values)
  if (files.length > 1) throw new Failure(`${command} takes one reply, and was given ${files.length} files`)
  return REPLY_COMMANDS[command](await readReply(files[0], values), values)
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
