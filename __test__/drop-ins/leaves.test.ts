// The two walkers, against plain JavaScript and on values that fight back.

import fc from 'fast-check'
import { extractStringDeep, parseToolXML, toStringArrayFlexible } from 'toolxml'
import { describe, expect, test } from 'vitest'
import { runs } from '../parser/support'

const PREFERRED = ['query', 'value', 'text', 'label', 'name', 'title']

function* leaves(value: any, preferred: string[], path: object[] = []): Generator<string> {
  if (path.length > 5 || value === null || value === undefined) return
  if (typeof value !== 'object') return yield* [String(value).trim()].filter(Boolean)
  const children = Array.isArray(value) ? value : [...preferred.map((key) => value[key]), ...Object.values(value)]
  for (const child of children) yield* leaves(child, preferred, [...path, value])
}

test('both agree with plain JavaScript on graphs of shared objects', () => {
  const leaf = fc.constantFrom<unknown>(
    '',
    ' ',
    ' a ',
    'b',
    '\ud800',
    'c'.repeat(2000),
    0,
    1e21,
    false,
    null,
    undefined,
  )
  const entry = fc.tuple(fc.constantFrom(...PREFERRED, 'x', 'y', '1'), fc.oneof(fc.nat(3), fc.nat(3), fc.tuple(leaf)))
  const node = fc.tuple(fc.boolean(), fc.array(entry, { minLength: 1, maxLength: 4 }))
  const property = fc.property(fc.array(node, { minLength: 8, maxLength: 12 }), (nodes) => {
    const built: unknown[] = []
    for (const [isArray, entries] of nodes) {
      // A number stands for one of the last few objects.
      const pairs = entries.map(([key, to]) => [key, typeof to === 'number' ? built.at(-1 - to) : to[0]])
      built.push(isArray ? pairs.map(([, value]) => value) : Object.fromEntries(pairs))
    }
    const root = built.at(-1)
    expect(extractStringDeep(root)).toBe(leaves(root, PREFERRED).next().value)
    expect(toStringArrayFlexible(root) ?? []).toEqual([...new Set(leaves(root, []))])
  })
  fc.assert(property, runs(500))
})

test.each([
  ['a b\n', ['a', 'b']],
  ['a b\r\nc,d', ['a b', 'c', 'd']],
  ['a\tb\u3000a', ['a', 'b']],
  ['[1.50, ["a, b"], {k: true}, null]', ['1.5', 'a, b', 'true']],
  ['<tags><tag>007</tag><tag k="v">a b</tag></tags>', ['007', 'v', 'a b']],
  ['[a, b', ['[a', 'b']],
  ['[oak tree, b]', ['oak tree', 'b']],
  ['[a] [b]', ['[a]', '[b]']],
  ['[1.0, 1, " 1", "1.0", [[[["in", ["out"]]]]]]', ['1', '1.0', 'in']],
  ['[]', undefined],
  [' , ', undefined],
])('toStringArrayFlexible reads the string %j', (text, items) => {
  expect(toStringArrayFlexible(text)).toEqual(items)
})

describe.each([
  ['extractStringDeep', extractStringDeep],
  ['toStringArrayFlexible', (value: unknown) => toStringArrayFlexible(value)?.join()],
])('%s', (_, walk) => {
  test('ends a cycle', () => {
    const cycle: unknown[] = []
    for (let count = 0; count < 1000; count++) cycle.push(cycle)
    cycle.push('a')
    expect(walk(cycle)).toBe('a')
  })

  test('reads a widely shared object only a few times', () => {
    let shared: unknown = ' '.repeat(1e6)
    for (let level = 0; level < 4; level++) shared = Array(10_000).fill(shared)
    expect(walk([shared, 'a'])).toBe('a')
  })

  test('reads a shared object again where it stands higher', () => {
    const shared = [...Array(50).fill(''), [['a']]]
    expect(walk([[[shared]], shared])).toBe('a')
  })

  test('reads a sparse array by its keys', () => {
    expect(walk(Object.assign([], { 4_294_967_294: 'a', note: 'no item' }))).toBe('a')
  })

  test('reads through proxies', () => {
    expect(walk(new Proxy({ k: new Proxy(Object.assign([], { 4e9: 'a' }), {}) }, {}))).toBe('a')
  })

  test('passes on what a getter or a trap throws', () => {
    const error = new Error('no')
    const fail = () => {
      throw error
    }
    const revoked = Proxy.revocable({}, {})
    revoked.revoke()
    expect(() => walk([Object.defineProperty({}, 'k', { get: fail, enumerable: true })])).toThrow(error)
    expect(() => walk([new Proxy({}, { ownKeys: fail })])).toThrow(error)
    expect(() => walk(revoked.proxy)).toThrow(TypeError)
    expect(walk(['a'])).toBe('a')
  })

  test('lets a getter call back in', () => {
    expect(
      walk({
        get k() {
          return walk(parseToolXML('<t><k>a</k></t>')?.args)
        },
      }),
    ).toBe('a')
    const endless = {
      get k(): unknown {
        return walk(endless)
      },
    }
    expect(() => walk(endless)).toThrow(RangeError)
  })

  test('lets a getter empty the array that is being read', () => {
    const items: unknown[] = [
      {
        get k() {
          items.length = 0
          return ' '
        },
      },
      'gone',
    ]
    expect(walk([items, 'a'])).toBe('a')
  })

  test('ignores functions and symbols, and takes a bigint as a number', () => {
    expect(walk([() => 'no', Symbol('no'), { [Symbol('k')]: 'no' }, 7n])).toBe('7')
  })
})
