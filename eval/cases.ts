// Replies with their right answers. `__test__/cases/README.md` gives the format.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'

export interface Answer {
  outcome: 'call' | 'retry' | 'text'
  calls: { name: string; args: unknown }[]
}

export interface Case extends Answer {
  id: string
  kind: string
  tools: string
  input: string
  finishReason?: string
}

export interface CaseTool {
  name: string
  description: string
  parameters: object
}

const read = (file: string): string => readFileSync(join(__dirname, '../__test__/cases', file), 'utf8')

export const toolSets: Record<string, CaseTool[]> = JSON.parse(read('tools.json'))

export const CASE_FILES = [
  'field.jsonl',
  'models.jsonl',
  'more-field.jsonl',
  'more-hard.jsonl',
  'more-dialects.jsonl',
  'more-mixed.jsonl',
  'more-traps.jsonl',
]

export function casesIn(file: string): Case[] {
  return read(file)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
}

export type Score = 'right' | 'missed' | 'wrong'

/** `wrong`: the calls returned are not the answer's first ones. `missed`: safe, but not the answer. */
export function score(expected: Answer, actual: Answer): Score {
  const isExpected = ({ name, args }: Answer['calls'][number], index: number): boolean =>
    isDeepStrictEqual({ name, args }, expected.calls[index])
  if (!actual.calls.every(isExpected)) return 'wrong'
  return actual.calls.length === expected.calls.length && actual.outcome === expected.outcome ? 'right' : 'missed'
}
