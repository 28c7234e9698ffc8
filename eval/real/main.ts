// `npm run eval:real`: scores the built package on public collections of real replies.

import { statSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { QUESTIONS, RESULTS } from './bfcl'
import { RELEASE } from './canitoolcall'
import { REPOSITORIES } from './conversations'
import { InputError, type Reply } from './reply'
import { COLLECTIONS, type Scored, score, scoreboard, totals } from './score'

const BOARD = 'eval/real/scoreboard.md'

const listed = (sources: typeof REPOSITORIES): string =>
  sources.map(({ repository, commit }) => `  https://github.com/${repository}, at ${commit}`).join('\n')

const HELP = `Usage: npm run eval:real -- [--misses FILE] FOLDER...

Scores the built package on real replies. Given all the sources below, it writes ${BOARD};
given some, it prints their tables. Folders may come in any order. A repository may be a clone or a bare mirror,
and must hold the commit named.

The Berkeley Function Calling Leaderboard (BFCL), its replies and its answers:
${listed([RESULTS, QUESTIONS])}
Cline and Roo Code conversations:
${listed(REPOSITORIES)}
CanIToolCall (Apache-2.0):
  pip install --no-deps --target FOLDER ${RELEASE}

  --misses FILE  writes each reply that is not right, as JSON lines. Keep the file to yourself:
                 most sources have no licence, and the conversations are personal.`

/** npm runs a script in the package's folder, and says where the user stood. */
const fromUser = (path: string): string => resolve(process.env.INIT_CWD ?? '', path)

function readAll(paths: string[]): Reply[] {
  const folders = new Set(paths.map(fromUser))
  for (const folder of folders) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`${folder} is not a folder`)
  }
  const replies = COLLECTIONS.flatMap((collection) => collection.read(folders))
  if (folders.size === 0) return replies
  throw new InputError(
    `none of the sources is in ${[...folders].join(', ')}. A shallow clone may lack the commit needed`,
  )
}

function isComplete(replies: Reply[]): boolean {
  const found = new Set(replies.flatMap(({ table, row }) => [table, row]))
  const wanted = [
    ...COLLECTIONS.flatMap(({ tables }) => Object.keys(tables)),
    ...REPOSITORIES.map((one) => one.repository),
  ]
  return wanted.every((name) => found.has(name))
}

function writeMisses(file: string, scored: Scored[]): void {
  const misses = scored.filter(({ verdict }) => verdict !== 'right')
  writeFileSync(
    file,
    misses.map(({ reply, verdict, result }) => `${JSON.stringify({ ...reply, verdict, result })}\n`).join(''),
  )
}

function main(): void {
  const options = { help: { type: 'boolean', short: 'h' }, misses: { type: 'string' } } as const
  const { values: flags, positionals } = parseArgs({ options, allowPositionals: true })
  if (flags.help) return console.log(HELP)
  if (positionals.length === 0) throw new InputError('name at least one folder')
  const replies = readAll(positionals)
  const scored = replies.map(score)
  if (flags.misses) writeMisses(fromUser(flags.misses), scored)
  if (!isComplete(replies))
    return console.log(`${scoreboard(scored)}\nSome sources were not given, so ${BOARD} is unchanged.`)
  writeFileSync(join(__dirname, '../..', BOARD), scoreboard(scored))
  console.log(`${totals(scored)}\n\nWrote ${BOARD}.`)
}

try {
  main()
} catch (error) {
  const isUsage = error instanceof InputError || (error as NodeJS.ErrnoException).code?.startsWith('ERR_PARSE_ARGS')
  if (!isUsage) throw error
  console.error(`eval:real: ${(error as Error).message}. See --help.`)
  process.exitCode = 2
}
