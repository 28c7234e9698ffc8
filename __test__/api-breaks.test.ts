// The check behind `npm run check:api` fails on each way to remove or narrow an export, and allows growth.

import { expect, test } from 'vitest'
import { findBreaks } from '../scripts/declarations/breaks'

const API = `
export type Dialect = 'xml' | 'json'
export type Event = { type: 'text'; text: string } | { type: 'end' }
export interface Options { tools: readonly string[]; depth?: number; onEvent?: (event: Event) => void }
export interface Result { dialect: Dialect; text: string; parts: Result[] }
export declare class Parser {
  private state
  constructor(options: Options)
  parse(text: string | null, strict?: boolean): Result
  events(): Promise<Event[]>
}
export declare function first<T extends object>(items: T[]): T | undefined
declare class Stream {}
export { Stream }
`

/** An edit of the API, and what the check must say of it. */
const CHANGES: [from: string, to: string, verdict: string | null][] = [
  ['export declare function first', 'declare function first', 'first is removed'],
  ['export interface Options', 'interface Options', 'Options is removed'],
  ['export { Stream }', 'export type { Stream }', 'Stream is no longer a value'],
  ['events()', 'private events()', 'Parser().events is removed'],
  [' depth?: number;', '', 'Parser(options).depth is removed'],
  ['depth?:', 'depth:', 'Parser(options).depth is now required'],
  ['depth?: number', 'depth?: number; size: number', 'Parser(options).size is new and required'],
  ['depth?: number', 'depth?: 1 | 2', 'Options.depth loses number'],
  ['readonly string[]', 'string[]', 'Parser(options).tools changes from readonly string[] to string[]'],
  [" | 'json'", '', 'Dialect loses "json"'],
  ["'text'; text: string", "'text'", 'Parser().events().text is removed'],
  ['string | null', 'string', 'Parser().parse(text) loses null'],
  ['strict?:', 'strict:', 'Parser().parse(strict) loses undefined'],
  [', strict?: boolean', '', 'Parser().parse(strict) is removed'],
  ['events()', 'events(limit: number)', 'Parser().events(limit) is new and required'],
  ['): Result', '): Result | null', 'Parser().parse() may now be null'],
  ['text: string; parts', 'text?: string; parts', 'Parser().parse().text may now be undefined'],
  ['text: string; parts', 'text: number; parts', 'Parser().parse().text changes from string to number'],
  ['T extends object', 'T extends Date', 'first(items) changes from object to Date'],
  ['private state', 'private other', null],
  ['export { Stream }', 'export { Stream }\nexport declare const added: 1', null],
  ["'json'", "'json' | 'glm'", null],
  ["{ type: 'end' }", "{ type: 'end' } | { type: 'start' }", null],
  ['depth?: number', 'depth?: number | string; size?: number', null],
  ['tools:', 'tools?:', null],
  ['(event: Event)', '(event: Event, index: number)', null],
  ['events()', 'events(limit?: number)', null],
  ['parts: Result[]', 'parts: Result[]; reasoning: string', null],
  ['T | undefined', 'T', null],
]

test('each edit gets its verdict', () => {
  // One program for all: each edit is a file of its own.
  const files = (textOf: (from: string, to: string) => string) =>
    new Map(CHANGES.map(([from, to], index) => [`${index}.d.ts`, textOf(from, to)]))
  const edited = files((from, to) => API.replace(from, to))
  const [breaks] = findBreaks([files(() => API)], edited)

  CHANGES.forEach(([from, to, verdict], index) => {
    const found = breaks.filter((line) => line.startsWith(`${index}.d.ts: `))
    expect(API).toContain(from)
    if (verdict) expect.soft(found, `${from} → ${to}`).toContain(`${index}.d.ts: ${verdict}`)
    else expect.soft(found, `${from} → ${to}`).toEqual([])
  })
})

test('a removed subpath is a break', () => {
  expect(findBreaks([new Map([['types/extra.d.ts', API]])], new Map())).toEqual([['types/extra.d.ts is removed']])
})
