// Gives sound replies one or two slips, and looks for calls that were not meant and calls that are lost.
// Slips touch markup only, so any change to a value is the parser's reading. Two slips can cancel into a sound call
// that means something else, so there the count of wrong calls cannot reach zero.

import { isDeepStrictEqual as same } from 'node:util'
import type { Dialect, ParseResult } from 'toolxml'
import { DIALECTS } from '../cases'
import { flatten, joined, type Piece, renderedPieces, textOf } from './pieces'
import { Random, RUNS } from './random'
import { bare, type Call, parser, repairsAlike, streamsAlike } from './reader'
import { slip } from './slips'
import { Tally } from './tally'
import { type Writer, WRITERS } from './writers'

/**
 * `quoted`: the slip took a call's marker, and the call is listed in `quotedCalls`.
 * `lost`: a call is skipped, or the reply is taken for text. `edge space`: a value differs only at its ends.
 * `unseen cut`: a cut that the provider did not report took optional arguments, which no parser can see.
 */
export const SLIP_VERDICTS = ['right', 'retry', 'quoted', 'lost', 'edge space', 'unseen cut', 'wrong'] as const
type Verdict = (typeof SLIP_VERDICTS)[number]

const CALLS: Call[] = [
  { name: 'read_file', args: { path: 'src/app.ts' } },
  { name: 'read_file', args: { path: 'lib/db.py', start_line: 10, end_line: 40 } },
  { name: 'write_to_file', args: { path: 'a.txt', content: 'one\ntwo' } },
  { name: 'write_to_file', args: { path: 'b.html', content: '<div>\n  <p>Hi</p>\n</div>' } },
  { name: 'write_to_file', args: { content: 'if (a < b) {\n  log("x")\n}', path: 'c.js' } },
  { name: 'replace_in_file', args: { path: 'd.ts', diff: '<<<<<<< SEARCH\nlet a\n=======\nlet b\n>>>>>>> REPLACE' } },
  { name: 'execute_command', args: { command: 'rm -rf build/tmp', requires_approval: true } },
  { name: 'execute_command', args: { command: 'npm test > out.log', timeout: 60 } },
  { name: 'execute_command', args: { command: 'ls' } },
  { name: 'search_files', args: { path: 'src', regex: 'TODO', file_pattern: '*.ts' } },
  { name: 'list_files', args: { path: 'docs', recursive: true } },
  { name: 'read_many', args: { files: [{ path: 'x.ts', line_range: '1-9' }, { path: 'y.ts' }] } },
  {
    name: 'use_mcp_tool',
    args: { server_name: 'db', tool_name: 'drop', arguments: { table: 'logs', where: { old: true }, dry: true } },
  },
  { name: 'ask_followup_question', args: { question: 'Which one?', options: ['Keep', 'Drop'] } },
  { name: 'attempt_completion', args: { result: 'All done.', command: 'npm start' } },
  { name: 'git_status', args: {} },
]

interface Sound {
  meant: Call[]
  pieces: Piece[]
}

function soundReply(write: Writer, random: Random): Sound {
  const meant = [...new Set(Array.from({ length: 1 + random.below(3) }, () => random.pick(CALLS)))]
  const calls = write(meant)
  // Prose stands at one end at most, since a call between prose may be an example.
  return { meant, pieces: flatten(random.pick([calls, ['On it.\n', calls], [calls, '\nThen we will see.']])) }
}

function renderedReplies(dialect: Dialect): (random: Random) => Sound {
  const rendered = new Map(CALLS.map((call) => [call, renderedPieces(call, dialect)]))
  const write: Writer = (calls) =>
    joined(
      calls.map((call) => rendered.get(call)!),
      '\n',
    )
  return (random) => {
    const { meant, pieces } = soundReply(write, random)
    const { outcome, calls } = parser.parse(textOf(pieces))
    // Some dialects hold one call a turn, or are calls only as the whole reply.
    return outcome === 'call' && same(bare(calls), meant)
      ? { meant, pieces }
      : { meant: [meant[0]], pieces: rendered.get(meant[0])! }
  }
}

const trimmed = ({ name, args }: Call) => [
  name,
  ...Object.entries(args).map(([key, value]) => [key, typeof value === 'string' ? value.trim() : value]),
]
const isPartOf = (part: Call, whole: Call) =>
  part.name === whole.name && Object.entries(part.args).every(([key, value]) => same(value, whole.args[key]))

function judge({ outcome, calls, quotedCalls }: ParseResult, meant: Call[], cut: string | undefined): Verdict {
  const got = bare(calls)
  const excuseFor = (call: Call): Verdict => {
    if (cut === 'stop' && meant.some((whole) => isPartOf(call, whole))) return 'unseen cut'
    return meant.some((other) => same(trimmed(other), trimmed(call))) ? 'edge space' : 'wrong'
  }
  const faults = got.filter((call) => !meant.some((other) => same(other, call))).map(excuseFor)
  if (faults.length > 0) return faults.includes('wrong') ? 'wrong' : faults[0]
  if (outcome === 'retry') return 'retry'
  const holdsAll = (found: Call[]) => meant.every((call) => found.some((other) => same(other, call)))
  if (cut || holdsAll(got)) return 'right'
  return holdsAll([...got, ...bare(quotedCalls)]) ? 'quoted' : 'lost'
}

/** A cut counts as a slip. Half of the cuts are reported as a stop. */
function trial(tally: Tally<Verdict>, source: string, { meant, pieces }: Sound, random: Random): void {
  const count = 1 + random.below(2)
  const cut = random.chance(15) ? random.pick(['length', 'stop']) : undefined
  const slips = cut ? ['cut'] : []
  while (slips.length < count) {
    const [slipped, name] = slip(pieces, random)
    pieces = slipped
    slips.push(name)
  }
  const whole = textOf(pieces)
  const reply = cut ? whole.slice(0, random.below(whole.length)) : whole
  const options = { finishReason: cut ?? 'stop' }
  const result = parser.parse(reply, options)
  const example = { reply, source, slips, ...options, outcome: result.outcome, calls: bare(result.calls) }
  tally.add(`${count === 1 ? 'one slip' : 'two slips'}, ${source}`, judge(result, meant, cut), example)

  if (!random.chance(12)) return
  tally.add('streamed', streamsAlike(reply, options, 12, random) ? 'right' : 'wrong', example)
  tally.add('repaired', repairsAlike(reply, options) ? 'right' : 'wrong', example)
}

/** Rows are named like `one slip, written xml` and `two slips, rendered hermes`. */
export function searchSlips(): Tally<Verdict> {
  const tally = new Tally<Verdict>()
  const search = (source: string, replies: number, next: (random: Random) => Sound) => {
    const random = new Random(source)
    for (let round = 0; round < replies * RUNS; round++) trial(tally, source, next(random), random)
  }
  for (const [name, write] of Object.entries(WRITERS))
    search(`written ${name}`, 2000, (random) => soundReply(write, random))
  for (const dialect of DIALECTS) search(`rendered ${dialect}`, 600, renderedReplies(dialect))
  return tally
}
