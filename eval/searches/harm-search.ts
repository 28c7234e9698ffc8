// Looks for harm to sound traffic: text that is run, refused or shortened, and a valid native call that is changed.

import { isDeepStrictEqual as same } from 'node:util'
import { type ParseResult, ToolParser } from 'toolxml'
import { textOf } from './pieces'
import { Random, RUNS } from './random'
import { bare, type Call, streamsAlike } from './reader'
import type { Sample } from './samples'
import { Tally } from './tally'
import { typedObject } from './texts/json'
import { answer, example, markdown, mention } from './texts/prose'
import { EXTENSIONS, sourceFile } from './texts/source'
import { WRITERS } from './writers'

/** `lost`: a call or a character is missing. `wrong`: a call that was not meant, or not as it was written. */
export const HARM_VERDICTS = ['right', 'retry', 'lost', 'wrong'] as const
type Verdict = (typeof HARM_VERDICTS)[number]

/** Named as in today's agents, with words that prose and programs also use. */
const CALLS: Call[] = [
  { name: 'read', args: { path: 'a.ts' } },
  { name: 'write', args: { path: 'a.txt', content: 'one\ntwo' } },
  { name: 'Edit', args: { file_path: 'a.ts', old_string: 'let', new_string: 'const' } },
  { name: 'Task', args: { description: 'Tidy', prompt: 'Remove the dead code.' } },
  { name: 'search', args: { query: 'TODO' } },
  { name: 'bash', args: { command: 'rm -rf build' } },
]

const parser = new ToolParser({
  tools: CALLS.map(({ name, args }) => {
    const required = Object.keys(args)
    const properties = Object.fromEntries(required.map((key) => [key, { type: 'string' }]))
    return { name, parameters: { type: 'object', properties, required } }
  }),
})

const STOP = { finishReason: 'stop' }
const [MEANT] = CALLS

const TEXTS: Record<string, (random: Random) => string> = {
  ...Object.fromEntries(EXTENSIONS.map((one) => [`file, ${one}`, (random: Random) => sourceFile(one, random)])),
  ...Object.fromEntries(EXTENSIONS.map((one) => [`answer, ${one}`, (random: Random) => answer(one, random)])),
  markdown,
  mention,
  example: (random) => example(textOf(random.pick(Object.values(WRITERS))([random.pick(CALLS)])), random),
}

function judge({ outcome, calls, text }: ParseResult, meant: Call[], prose: string): Verdict {
  if (!same(bare(calls), meant.slice(0, calls.length))) return 'wrong'
  if (outcome === 'retry') return 'retry'
  return calls.length === meant.length && text === prose ? 'right' : 'lost'
}

const factsOf = ({ calls, issues }: ParseResult) => ({ calls: bare(calls), issues: issues.map(({ code }) => code) })

function tryText(tally: Tally<Verdict>, kind: string, text: string, random: Random): void {
  const add = (way: string, result: ParseResult, meant: Call[], prose = text) =>
    tally.add(`${way}: ${kind}`, judge(result, meant, prose), { reply: text, ...factsOf(result) })
  add('alone', parser.parse(text, STOP), [])
  const toolCalls = [{ name: MEANT.name, arguments: JSON.stringify(MEANT.args) }]
  add('beside a native call', parser.parse({ text, toolCalls }, STOP), [MEANT])
  // A whole example before a call that runs is a retry by rule.
  if (kind !== 'example') {
    const call = textOf(random.pick([WRITERS.xml, WRITERS.hermes])([MEANT]))
    add('before a call', parser.parse(`${text}\n\n${call}`, STOP), [MEANT], `${text}\n\n`)
  }
  if (random.chance(20))
    tally.add(`streamed: ${kind}`, streamsAlike(text, STOP, 20, random, parser) ? 'right' : 'wrong', { reply: text })
}

const LAYOUTS: ((value: unknown) => string)[] = [
  (value) => JSON.stringify(value),
  (value) => JSON.stringify(value, null, 2),
  // As Python's `json.dumps` and Go's encoder escape.
  (value) =>
    JSON.stringify(value).replace(
      /[<>&\x7f-\uffff]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
]

function tryNativeCalls(tally: Tally<Verdict>, random: Random): void {
  const { name } = random.pick(CALLS)
  const { schema, value } = typedObject(random, () => random.pick(Object.values(TEXTS))(random))
  const own = new ToolParser({ tools: [{ name, parameters: schema }] })
  for (let round = 0; round < 5; round++) {
    const args = value() as Call['args']
    const reply = random.pick(LAYOUTS)(args)
    const result = own.parse({ toolCalls: [{ name, arguments: reply }] }, { finishReason: 'tool_calls' })
    tally.add('native call', judge(result, [{ name, args }], ''), { reply, schema, ...factsOf(result) })
  }
}

/** Rows are named like `alone: answer, py`, `before a call: mention` and `native call`. */
export function searchHarm(rounds: number, named: Sample[] = []): Tally<Verdict> {
  const tally = new Tally<Verdict>()
  for (const [kind, write] of Object.entries(TEXTS)) {
    const random = new Random(kind)
    const count = rounds * RUNS * (kind.includes(',') ? 1 : 4)
    for (let round = 0; round < count; round++) tryText(tally, kind, write(random), random)
  }
  for (const { path, content } of named) tryText(tally, 'named', content, new Random(path))
  const random = new Random('native call')
  for (let round = 0; round < 6 * rounds * RUNS; round++) tryNativeCalls(tally, random)
  return tally
}
