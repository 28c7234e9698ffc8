// Fails when the committed declarations are stale, or when lib/ removes or narrows what an earlier commit exported.

import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { type Declarations, findBreaks } from './breaks'
import { bundleDeclarations } from './bundle'

const PATHS = ['index.d.ts', 'types']
const TRAILER = 'Breaking-Change:'

const git = (...args: string[]) => execFileSync('git', args, { encoding: 'utf8' })
const lines = (text: string) => text.split('\n').filter(Boolean)

/** Each commit that changed the declarations since the last one that owned up to a break, and that one. Newest first. */
function commitsToHonour(): string[] {
  const [lastBreak] = lines(git('log', '-1', '--format=%h', `--grep=^${TRAILER}`))
  const since = lines(git('log', '--format=%h', lastBreak ? `${lastBreak}..` : 'HEAD', '--', ...PATHS))
  return lastBreak ? [...since, lastBreak] : since
}

function declarationsAt(commit: string): Declarations {
  const paths = lines(git('ls-tree', '-r', '--name-only', commit, '--', ...PATHS))
  return new Map(paths.map((path) => [path, git('show', `${commit}:./${path}`)]))
}

function fail(message: string): void {
  console.error(message)
  process.exitCode = 1
}

void bundleDeclarations().then((current) => {
  for (const [path, text] of current) {
    const isFresh = existsSync(path) && readFileSync(path, 'utf8') === text
    if (!isFresh) fail(`${path} is stale: run \`npm run build:types\` and commit it.`)
  }

  if (!existsSync('.git'))
    return console.warn('This is not a git checkout, so no earlier API is there to compare with.')
  const commits = commitsToHonour()
  const breaks = findBreaks(commits.map(declarationsAt), current)
  const broken = breaks.findIndex((found) => found.length > 0)
  if (broken === -1) return console.log(`Nothing is removed or narrowed in ${commits.length} versions of the API.`)
  fail(`Code written against commit ${commits[broken]} would break:\n  ${breaks[broken].join('\n  ')}`)
  fail(`Keep the old API. If the break is meant, commit the declarations with a line "${TRAILER} <why>".`)
})
