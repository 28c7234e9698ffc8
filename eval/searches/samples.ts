// Files to write into calls: generated ones, so that a seed always gives the same, and those of any folders named.

import { readFileSync, readdirSync, statSync } from 'node:fs'
import { extname, join } from 'node:path'
import { textOf } from './pieces'
import { Random, RUNS } from './random'
import type { Call } from './reader'
import { example, markdown, mention } from './texts/prose'
import { EXTENSIONS, sourceFile } from './texts/source'
import { WRITERS } from './writers'

export interface Sample {
  path: string
  /** A `quoting` file holds call markup, even that of the call which writes it. */
  origin: 'ordinary' | 'quoting' | 'named'
  content: string
}

const TEXT_FILE = /\.(html?|[jt]sx?|mjs|xml|svg|mdx?|rst|txt|sh|json|rs|s?css|c|py|ya?ml|log)$/
const MAX_BYTES = 40_000
const MAX_NAMED = 2000
const QUOTED: Call[] = [
  { name: 'read_file', args: { path: 'a.ts' } },
  { name: 'write_to_file', args: { path: 'b.txt', content: 'one\ntwo' } },
  { name: 'execute_command', args: { command: 'ls' } },
]

function quotingFile(random: Random): string {
  const call = textOf(random.pick(Object.values(WRITERS))([random.pick(QUOTED)]))
  return [markdown(random), example(call, random), mention(random)].join('\n\n')
}

/** As editors leave a file. */
function saved(content: string, random: Random): string {
  const ended = random.pick([content, content, content.trimEnd(), `${content}\n`])
  return random.chance(10) ? ended.replaceAll('\n', '\r\n') : ended
}

export function generatedSamples(): Sample[] {
  const some = (count: number, origin: Sample['origin'], extension: string, write: (random: Random) => string) =>
    Array.from({ length: count * RUNS }, (_, at): Sample => {
      const path = `${origin}/${at}.${extension}`
      const random = new Random(`text of ${path}`)
      return { path, origin, content: saved(write(random), random) }
    })
  return [
    ...EXTENSIONS.flatMap((extension) => some(20, 'ordinary', extension, (random) => sourceFile(extension, random))),
    ...some(60, 'ordinary', 'md', markdown),
    ...some(150, 'quoting', 'md', quotingFile),
  ]
}

function load(path: string): Sample[] {
  const stats = statSync(path, { throwIfNoEntry: false })
  const content = stats?.isFile() && stats.size <= MAX_BYTES ? readFileSync(path, 'utf8') : ''
  const isText = content.trim() !== '' && !content.includes('\0') && !content.includes('\uFFFD')
  return isText ? [{ path, origin: 'named', content }] : []
}

/** Takes the extensions in turn, so that the rare ones, such as HTML, are all in. */
export function samplesIn(folders: string[]): Sample[] {
  const paths = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path)),
  )
  const taken = new Map<string, number>()
  const turnOf = (extension: string) => taken.set(extension, (taken.get(extension) ?? 0) + 1).get(extension)!
  return paths
    .filter((path) => TEXT_FILE.test(path))
    .map((path) => ({ path, rank: new Random(path).below(2 ** 32) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ path }) => ({ path, turn: turnOf(extname(path)) }))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, MAX_NAMED)
    .flatMap(({ path }) => load(path))
}

function diffOf(content: string, random: Random): string {
  const lines = content.split('\n')
  const from = random.below(lines.length)
  const search = lines.slice(from, from + 1 + random.below(12))
  const changed = random.below(search.length)
  const replace = search.map((line, at) => (at === changed ? random.pick(lines) : line))
  const [open, close] = random.chance(50)
    ? ['<<<<<<< SEARCH', '>>>>>>> REPLACE']
    : ['------- SEARCH', '+++++++ REPLACE']
  return [open, ...search, '=======', ...replace, close].join('\n')
}

/** One to three lines in place of one to three, each with its indent. */
function editOf(lines: string[], random: Random) {
  const from = random.below(lines.length)
  const someLines = () => lines.slice(from, from + 1 + random.below(3))
  const [first, ...rest] = someLines()
  return { old_string: someLines().join('\n'), new_string: [`${first}x`, ...rest].join('\n') }
}

function commandsOf({ path, content }: Sample, lines: string[], random: Random): string[] {
  if (path.endsWith('.sh')) return lines.filter((line) => !line.startsWith('#')).slice(0, 30)
  const fenced = [...content.matchAll(/^```(?:sh|bash|shell|console)\n([^]*?)\n```/gm)].map(([, code]) => code.trim())
  const made = [
    `cat > out.txt <<'EOF'\n${lines.slice(0, 25).join('\n')}\nEOF`,
    `grep -rnF '${random.pick(lines).slice(0, 200)}' src 2>&1`,
  ]
  return [...fenced.filter(Boolean).slice(0, 3), ...(random.chance(40) ? [random.pick(made)] : [])]
}

/** Calls that carry the sample, or parts of it. `key` names the argument that does. */
export function callsWith(sample: Sample, random: Random): { kind: string; key: string; call: Call }[] {
  const { content } = sample
  const path = `src/out${extname(sample.path)}`
  const lines = content.split(/\r?\n/).filter((line) => line.trim() !== '')
  const commands = commandsOf(
    sample,
    lines.map((line) => line.trim()),
    random,
  )
  const carrying = (kind: string, key: string, name: string, args: Call['args']) => ({
    kind,
    key,
    call: { name, args },
  })
  return [
    carrying('file', 'content', 'write_to_file', random.chance(80) ? { path, content } : { content, path }),
    carrying('diff', 'diff', 'replace_in_file', { path, diff: diffOf(content, random) }),
    carrying('edit', 'new_string', 'edit_file', { path, ...editOf(lines, random) }),
    ...commands.map((command) =>
      carrying('command', 'command', 'execute_command', { command, requires_approval: false }),
    ),
  ]
}
