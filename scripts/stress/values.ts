// The worst JavaScript values that we know, and every function that walks one.

import { extractStringDeep, parseToolXML, toStringArrayFlexible, ToolParser } from 'toolxml'
import { createProposalMapper, normalizeEditsPayload, normalizeToolArgs, toClassWhitelist } from 'toolxml/orchestrator'
import { parser } from './readers'

/** Makes a value with about one reference for each ten units of `size`, as its JSON would have. */
export type Value = (size: number) => unknown

/** What a getter throws. It may come back to the caller. */
export const GETTER_ERROR = new Error('thrown by a getter')

const count = (size: number) => Math.ceil(size / 10)
const listOf = (length: number, item: (index: number) => unknown) => Array.from({ length }, (_, index) => item(index))

function wrapped(depth: number, wrap: (inner: unknown) => unknown): unknown {
  let value: unknown = ' '
  for (let level = 0; level < depth; level++) value = wrap(value)
  return value
}

function withGetters(size: number, get: () => unknown): unknown {
  const property = { get, enumerable: true }
  return listOf(count(size) / 10, () => Object.defineProperty({}, 'value', property))
}

// Leaves are blank where they can be, so that no search ends early.
export const VALUES: Record<string, Value> = {
  'a cyclic list': (size) => {
    const list = listOf(count(size), () => ' ')
    return list.fill(list)
  },
  'a cyclic object': (size) => {
    const object: Record<string, unknown> = {}
    for (let index = 0; index < count(size) / 10; index++) object[`key${index}`] = object
    return object
  },
  'widely shared lists': (size) => wrapped(5, (inner) => listOf(count(size) / 5, () => inner)),
  'deeply shared objects': (size) => wrapped(count(size) / 2, (inner) => ({ value: inner, text: inner })),
  'one string, shared': (size) => listOf(count(size), () => ' ').fill(' '.repeat(100)),
  'deep lists': (size) => wrapped(count(size), (inner) => [inner]),
  'many leaves': (size) => listOf(count(size), (index) => `leaf${index}`),
  'a sparse list': (size) => Object.assign([], { length: count(size) }),
  'getters that throw': (size) =>
    withGetters(size, () => {
      throw GETTER_ERROR
    }),
  'getters that call back in': (size) =>
    withGetters(size, () => extractStringDeep(parseToolXML('<a><b> </b></a>')?.args)),
}

const mapToolToProposals = createProposalMapper()

/** Each argument that a handler looks into. */
const callsWith = (value: unknown): [string, Record<string, unknown>][] => [
  ['search_assets', { query: value, tags: value, limit: value }],
  ['start_plan', { steps: value }],
  ['apply_edit', { path: 'a.lua', edits: value }],
  ['set_properties', { path: 'game.Workspace', props: value }],
]

export const WALKERS: Record<string, (value: unknown) => unknown> = {
  extractStringDeep,
  toStringArrayFlexible,
  'ToolParser.render': (value) =>
    parser.render({ name: 'use_mcp_tool', args: { server_name: 's', tool_name: 't', arguments: { value } } }),
  normalizeToolArgs: (value) => callsWith(value).map(([name, args]) => normalizeToolArgs(name, args)),
  mapToolToProposals: (value) =>
    callsWith(value).map(([name, args]) => mapToolToProposals(name, args, { context: {} }, '')),
  normalizeEditsPayload,
  toClassWhitelist,
}

/** Definitions that each refer to the next. Written out in full, they would double at every step. */
function chainOf(link: (next: object) => object, last: object): Value {
  return (size) => {
    const length = count(size) / 10
    const links = Array.from({ length }, (_, index) => [`d${index}`, link({ $ref: `#/$defs/d${index + 1}` })])
    const $defs = { ...Object.fromEntries(links), [`d${length}`]: last }
    return { type: 'object', properties: { a: { $ref: '#/$defs/d0' } }, $defs }
  }
}

export const SCHEMAS: Record<string, Value> = {
  'a $ref to itself': () => ({ $ref: '#' }),
  'a ring of $ref': chainOf((next) => next, { $ref: '#/$defs/d0' }),
  'a ring of allOf': chainOf((next) => ({ allOf: [next, next] }), { $ref: '#/$defs/d0' }),
  'a chain of anyOf': chainOf((next) => ({ anyOf: [next, next] }), { type: 'integer' }),
  'a chain of objects': chainOf((next) => ({ type: 'object', properties: { a: next, b: next } }), { $ref: '#' }),
  'a cyclic schema': () => {
    const schema = { type: 'object', properties: {} }
    return Object.assign(schema, { properties: { a: schema } })
  },
  'a deeply shared schema': (size) =>
    wrapped(count(size) / 10, (inner) => ({ type: 'object', properties: { a: inner, b: inner } })),
}

export const SCHEMA_READERS: Record<string, (schema: unknown) => unknown> = {
  'new ToolParser': (schema) => {
    const made = new ToolParser({ tools: [{ name: 'tool', parameters: schema as object }] })
    return [made.parse('<tool><a><a>x</a></a></tool>'), made.prompt()]
  },
}
