// Replies with their right answers. `cases/README.md` gives the format.

import { readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { type Outcome, ToolParser, type ToolParserOptions } from 'toolxml'

export interface Answer {
  outcome: Outcome
  calls: { name: string; args: unknown }[]
  text?: string
}

export interface Case extends Answer {
  id: string
  kind: string
  tools: string | CaseTool[]
  options?: Omit<ToolParserOptions, 'tools'>
  input: string
  finishReason?: string
  orRetry?: boolean
  /** The model that wrote it, if one did so at a task. */
  model?: string
}

export interface CaseTool {
  name: string
  description: string
  parameters: object
}

const ROOT = join(__dirname, '../cases')
const read = (file: string): string => readFileSync(join(ROOT, file), 'utf8')

export const toolSets: Record<string, CaseTool[]> = JSON.parse(read('tools.json'))

export const CASE_FILES = ['rules', 'dialects'].flatMap((folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith('.jsonl'))
    .sort()
    .map((name) => `${folder}/${name}`),
)

export function casesIn(file: string): Case[] {
  return read(file)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
}

export const CASES = CASE_FILES.flatMap(casesIn)

export { DIALECTS } from 'toolxml'

export function toolsOf({ id, tools }: Case): CaseTool[] {
  if (typeof tools !== 'string') return tools
  if (!Object.hasOwn(toolSets, tools)) throw new Error(`${id}: tools.json has no set named ${tools}`)
  return toolSets[tools]
}

const parsers = new Map<string, ToolParser>()

export function parserFor(testCase: Case): ToolParser {
  const key = JSON.stringify([testCase.tools, testCase.options])
  if (!parsers.has(key)) parsers.set(key, new ToolParser({ ...testCase.options, tools: toolsOf(testCase) }))
  return parsers.get(key)!
}

export type Score = 'right' | 'missed' | 'wrong'

/** `wrong`: the calls returned are not the answer's first ones. `missed`: safe, but not the answer. */
export function score(expected: Answer & Pick<Case, 'orRetry'>, actual: Answer): Score {
  const isExpected = ({ name, args }: Answer['calls'][number], index: number): boolean =>
    isDeepStrictEqual({ name, args }, expected.calls[index])
  if (!actual.calls.every(isExpected)) return 'wrong'
  if (expected.orRetry && actual.outcome === 'retry') return 'right'
  if (expected.text !== undefined && actual.text?.trim() !== expected.text) return 'missed'
  return actual.calls.length === expected.calls.length && actual.outcome === expected.outcome ? 'right' : 'missed'
}
