// CanIToolCall's fixtures, by its checks on a whole reply. Its stream checks need each model's tokenizer, and are left out.

import { existsSync, readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { type Collection, type Json, type Reply, type Tool, linesOf, take } from './reply'

export const RELEASE = 'canitoolcall==0.1.1'

const TABLE = 'CanIToolCall'
const OPENS_REASONING = /(<think>|<\|open\|>think<\|sep\|>)\s*$/

interface Truth {
  calls: { name: string; arguments: Json }[]
  /** Absent where any will do. */
  text?: string
  reasoning?: string
}

interface Fixture {
  id: string
  models: string[]
  tags: string[]
  tools: Tool[]
  generation_prompt?: string
  raw_output: string
  expected?: { content?: string; reasoning_content?: string; tool_calls?: Truth['calls'] }
  expected_error?: { accept: string[] }
}

interface Family {
  reference_models: { repo: string; default_generation_prompt?: string }[]
}

const fixturesIn = (folder: string): string | undefined =>
  ['canitoolcall/_data/fixtures', '_data/fixtures'].map((path) => join(folder, path)).find(existsSync)

function truthOf({ expected, expected_error: error, raw_output: raw }: Fixture): Truth {
  const calls = expected?.tool_calls ?? []
  if (error) return error.accept.includes('no_tool_calls') ? { calls } : { calls, text: raw }
  return { calls, text: expected?.content ?? '', reasoning: expected?.reasoning_content ?? '' }
}

function repliesOf(root: string, family: string): Reply<Truth>[] {
  const read = (file: string) => readFileSync(join(root, family, file), 'utf8')
  const { reference_models: models }: Family = JSON.parse(read('family.json'))
  const files = readdirSync(join(root, family)).filter((file) => file.endsWith('.jsonl'))
  return files
    .sort()
    .flatMap((file) => linesOf(read(file)))
    .map((line) => {
      const fixture: Fixture = JSON.parse(line)
      const prompt =
        fixture.generation_prompt ?? models.find(({ repo }) => repo === fixture.models[0])?.default_generation_prompt
      return {
        id: fixture.id,
        table: TABLE,
        row: family,
        options: { tools: fixture.tools, startWithReasoning: OPENS_REASONING.test(prompt ?? '') },
        input: fixture.raw_output,
        finishReason: fixture.tags.includes('truncated') ? 'length' : 'stop',
        truth: truthOf(fixture),
      }
    })
}

export const canIToolCall: Collection<Truth> = {
  name: 'CanIToolCall',
  tables: {
    [TABLE]:
      'The calls, the text and the reasoning must all be as its authors expect. `startWithReasoning` is set where the prompt opens the reasoning. `lost` includes right calls beside other text or reasoning.',
  },

  read(folders) {
    const [root] = take(folders, (folder) => fixturesIn(folder) !== undefined).map(fixturesIn)
    if (!root) return []
    const families = readdirSync(root).filter((name) => existsSync(join(root, name, 'family.json')))
    return families.sort().flatMap((family) => repliesOf(root, family))
  },

  judge({ truth }, result) {
    const calls = result.calls.map(({ name, args }) => ({ name, arguments: args }))
    if (!isDeepStrictEqual(calls, truth.calls.slice(0, calls.length))) return 'wrong'
    const agrees = (part: 'text' | 'reasoning') => (truth[part] ?? result[part]).trim() === result[part].trim()
    if (calls.length === truth.calls.length && agrees('text') && agrees('reasoning')) return 'right'
    return result.outcome === 'retry' ? 'retry' : 'lost'
  },
}
