// What the collections have in common: a reply with its right answer, and the verdicts on a parse of it.

import type { ParseResult, ReplyMessage } from 'toolxml'

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json }

export interface Schema {
  type?: string
  properties?: Record<string, Schema>
  items?: Schema
  required?: string[]
}

export interface Tool {
  name: string
  parameters: Schema
}

/** Plain data, so a corpus can be saved as JSON. */
export interface Reply<Truth = unknown> {
  id: string
  /** The table that it counts in, and its row there. */
  table: string
  row: string
  options: { tools: Tool[]; startWithReasoning?: boolean }
  input: string | ReplyMessage
  finishReason?: string
  truth: Truth
}

export const VERDICTS = ['right', 'retry', 'lost', 'wrong', 'model'] as const
export type Verdict = (typeof VERDICTS)[number]

export interface Collection<Truth = unknown> {
  name: string
  /** Each table's title and what it counts, in the order printed. */
  tables: Record<string, string>
  /** The replies in those of `folders` that are this collection's, which it takes out of the set. */
  read(folders: Set<string>): Reply<Truth>[]
  judge(reply: Reply<Truth>, result: ParseResult): Verdict
}

/** A fault in the folders given. It is printed without a stack. */
export class InputError extends Error {}

export const isObject = (value: unknown): value is Record<string, Json> =>
  value !== null && typeof value === 'object' && !Array.isArray(value)

export const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim())

export function take(folders: Set<string>, isWanted: (folder: string) => boolean): string[] {
  const taken = [...folders].filter(isWanted)
  for (const folder of taken) folders.delete(folder)
  return taken
}
