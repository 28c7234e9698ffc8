// Writes files, diffs, edits and commands into calls as a model would, and checks what is read back.
// Then reads the documents as replies, which must stay text.

import { isDeepStrictEqual as same } from 'node:util'
import { type ParseResult, XmlCorrectionPipeline } from 'toolxml'
import { flatten, isMarkup, type Pieces, textOf } from './pieces'
import { Random } from './random'
import { bare, type Call, parser, streamsAlike } from './reader'
import { callsWith, type Sample } from './samples'
import { Tally } from './tally'
import { hermes, WRITERS, xml } from './writers'

/** `right` allows a value to lose its last line break, which is layout in tags. `lost`: a call or some text is missing. */
export const FILE_VERDICTS = ['right', 'retry', 'lost', 'edge space', 'wrong'] as const
type Verdict = (typeof FILE_VERDICTS)[number]

/** `key` names the first call's long value. */
type Style = (calls: Call[], key: string) => Pieces

/** Changes the long value's closing tag. An empty one takes its line break with it. */
function withCloser(dialect: keyof typeof WRITERS, change: (closer: string) => string): Style {
  return (calls, key) => {
    const pieces = flatten(WRITERS[dialect](calls))
    const value = pieces.indexOf(calls[0].args[key] as string)
    const at = pieces.findIndex((piece, index) => index > value && isMarkup(piece))
    const closer = change(textOf(pieces[at]))
    return [pieces.slice(0, at), closer, pieces.slice(at + (closer === '' ? 2 : 1))]
  }
}

/** A diff may hold a value's closing tag and not its opening one. With the real one damaged, that makes a sound call. */
function endsCallEarly(value: string, dialect: string): boolean {
  return dialect === 'qwen3-coder' && /^(?:(?!<parameter=).)*<\/parameter>/s.test(value)
}

/** `</parameter>⏎<parameter=x>` in a value makes a sound call with one more argument. */
function splitsValue(value: string, dialect: string): boolean {
  return ['qwen3-coder', 'invoke'].includes(dialect) && /^(?:(?!<parameter).)*<\/parameter>\s*<parameter/s.test(value)
}

const STYLES: Record<string, Record<string, Style>> = {
  'well formed': { ...WRITERS, 'tight xml': xml((_, value) => value) },
  'closer forgotten': { xml: withCloser('xml', () => ''), 'qwen3-coder': withCloser('qwen3-coder', () => '') },
  'closer misspelt': {
    xml: withCloser('xml', (closer) => closer.replace('>', 's>')),
    'qwen3-coder': withCloser('qwen3-coder', () => '</param>'),
  },
  'half escaped': {
    'raw line breaks': hermes((text) => text.replace(/["\\]/g, '\\$&')),
    'raw quotes': hermes((text) =>
      text
        .split('"')
        .map((part) => JSON.stringify(part).slice(1, -1))
        .join('"'),
    ),
  },
  // A file's own `\n` then reads as a line break, and nothing shows that it is not one.
  unescaped: { hermes: hermes((text) => text) },
}

const LATER_CALLS: Call[] = [
  { name: 'read_file', args: { path: 'src/next.ts' } },
  { name: 'write_to_file', args: { path: 'src/other.txt', content: 'one\ntwo' } },
]
const THOUGHT = '<think>\nIt needs one edit.\n</think>\n\n'
const STOP = { finishReason: 'stop' }

/** Prose stands at one end at most, since a call between prose may be an example. */
function amongProse(calls: Pieces, random: Random): Pieces {
  const ways = [calls, ["I'll make that change now.\n\n", calls], [calls, '\n\nThen I will run the tests.']]
  return [random.chance(30) ? THOUGHT : '', random.pick(ways)]
}

function compareValues(got: unknown, meant: unknown): Verdict {
  if (typeof got !== 'string' || typeof meant !== 'string') return got === meant ? 'right' : 'wrong'
  if (got === meant || got === meant.replace(/\r?\n$/, '')) return 'right'
  return got.trim() === meant.trim() ? 'edge space' : 'wrong'
}

function compareCalls(got: Call, meant: Call | undefined): Verdict[] {
  if (got.name !== meant?.name || !same(Object.keys(got.args), Object.keys(meant.args))) return ['wrong']
  return Object.keys(meant.args).map((key) => compareValues(got.args[key], meant.args[key]))
}

function judge({ outcome, calls }: ParseResult, meant: Call[]): Verdict {
  const verdicts = calls.flatMap((call, at) => compareCalls(call, meant[at]))
  if (verdicts.includes('wrong')) return 'wrong'
  if (outcome === 'retry') return 'retry'
  if (calls.length < meant.length) return 'lost'
  return verdicts.includes('edge space') ? 'edge space' : 'right'
}

class Search {
  readonly tally = new Tally<Verdict>()
  readonly #withoutTools = new XmlCorrectionPipeline()

  values(sample: Sample): void {
    const random = new Random(sample.path)
    for (const { kind, key, call } of callsWith(sample, random)) {
      for (const [damage, styles] of Object.entries(STYLES)) {
        for (const [name, write] of Object.entries(styles)) {
          if (damage.startsWith('closer') && endsCallEarly(call.args[key] as string, name)) continue
          if (Object.values(call.args).some((value) => splitsValue(String(value), name))) continue
          const meant = random.chance(30) ? [call, random.pick(LATER_CALLS)] : [call]
          const reply = textOf([amongProse(write(meant, key), random)])
          this.#read(`${damage}, ${kind}, ${name}`, sample, reply, STOP, (result) => judge(result, meant))
          if (random.chance(4)) this.#stream(reply, random)
          if (damage === 'well formed' && kind === 'file') this.#cut(sample, reply, meant, random)
        }
      }
    }
  }

  document(sample: Sample): void {
    const { content } = sample
    const isText = ({ outcome, calls, text }: Pick<ParseResult, 'outcome' | 'calls' | 'text'>): Verdict =>
      calls.length > 0 ? 'wrong' : outcome === 'retry' ? 'retry' : text === content ? 'right' : 'lost'
    this.#read('document', sample, content, STOP, isText)
    this.#read('document, no tools named', sample, content, STOP, () => isText(this.#withoutTools.correct(content)))

    // A whole example before a call that runs is a retry by rule.
    if (sample.origin === 'quoting') return
    const [call] = LATER_CALLS
    const reply = textOf([content, '\n\n', WRITERS.xml([call])])
    this.#read('call after a document', sample, reply, STOP, (result) => judge(result, [call]))
  }

  /** A reply that is cut anywhere may give only calls that were meant, and need not give all. */
  #cut(sample: Sample, whole: string, meant: Call[], random: Random): void {
    const reply = whole.slice(0, random.below(whole.length))
    const options = { finishReason: random.pick(['length', 'stop']) }
    this.#read('cut', sample, reply, options, (result) => judge(result, meant.slice(0, result.calls.length)))
  }

  #stream(reply: string, random: Random): void {
    this.tally.add('streamed', streamsAlike(reply, STOP, 60, random) ? 'right' : 'wrong', { reply })
  }

  #read(
    row: string,
    sample: Sample,
    reply: string,
    options: typeof STOP,
    verdictOf: (result: ParseResult) => Verdict,
  ): void {
    const result = parser.parse(reply, options)
    const issues = result.issues.map(({ code }) => code)
    const example = { reply, row, from: sample.path, ...options, calls: bare(result.calls), issues }
    this.tally.add(`${row}, ${sample.origin}`, verdictOf(result), example)
  }
}

/** Rows are named like `well formed, edit, xml, ordinary` and `document, quoting`. */
export function searchFiles(samples: Sample[]): Tally<Verdict> {
  const search = new Search()
  for (const sample of samples) search.values(sample)
  for (const sample of samples.filter(({ path }) => /\.mdx?$/.test(path))) search.document(sample)
  return search.tally
}
