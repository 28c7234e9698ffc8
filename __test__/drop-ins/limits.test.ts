// Wrong types, the limits, dangerous keys, and texts that would hang a parser that is not linear.

import {
  XMLOutputParser,
  coercePrimitive,
  extractStringDeep,
  parseAssistantMessageV2,
  parseToolXML,
  parseXmlObject,
  toStringArrayFlexible,
} from 'toolxml'
import { describe, expect, test } from 'vitest'

const MAX_LENGTH = 32 * 1024 * 1024
const extract = (text: string) => new XMLOutputParser().extract(text, 'a')
const PARSERS = { parseToolXML, coercePrimitive, parseXmlObject, parseAssistantMessageV2, extract }

test.each(Object.entries(PARSERS))('%s names a wrong argument', (_, parse) => {
  expect(() => parse(7 as never)).toThrow(new TypeError('text must be a string, not number'))
})

test('parseToolXML takes null and undefined as no text', () => {
  expect([parseToolXML(null), parseToolXML(undefined)]).toEqual([null, null])
})

test.each(Object.entries({ ...PARSERS, extractStringDeep, toStringArrayFlexible }))(
  '%s refuses text past the length limit',
  (_, parse) => {
    const error = { name: 'RangeError', code: 'TOOLXML_LIMIT', message: expect.stringContaining(`${MAX_LENGTH}`) }
    expect(() => parse('a'.repeat(MAX_LENGTH + 1))).toThrow(expect.objectContaining(error))
  },
)

test('text of just that length is read', () => {
  expect(parseToolXML('<a><x>1</x></a>'.padStart(MAX_LENGTH, '.'))?.args).toEqual({ x: 1 })
})

test.each([
  ['elements', () => parseXmlObject(`${'<a>'.repeat(1000)}1${'</a>'.repeat(1000)}`), '<a>'],
  ['arguments', () => parseToolXML(`${'<a>'.repeat(1000)}1${'</a>'.repeat(1000)}`)?.args, '<a>'],
  ['JSON', () => coercePrimitive(`${'{"a":'.repeat(1000)}1${'}'.repeat(1000)}`), '{"a":'],
  ['JSON in elements', () => parseXmlObject(`<a><a>${'{"a":'.repeat(1000)}1${'}'.repeat(1000)}</a></a>`), '{"a":'],
])('%s past 128 levels stay a string', (_, parse, opener) => {
  let [value, depth] = [parse(), 0]
  for (; typeof value === 'object'; depth++) value = value.a
  expect([depth, value.startsWith(opener)]).toEqual([128, true])
})

describe.each(['__proto__', 'constructor', 'prototype'])('the key %s is an ordinary property', (key) => {
  test.each([
    `<a><${key}><admin>true</admin></${key}></a>`,
    `<a ${key}='{"admin":true}'></a>`,
    `<a>{"${key}":{"admin":true}}</a>`,
    `<call><name>a</name><${key} admin/></call>`,
    `{"name":"a","${key}":{"admin":true}}`,
    `{"name":"a","args":"{${key}:{admin:true}}"}`,
  ])('%s', (reply) => {
    const { args } = parseToolXML(reply)!
    expect(Object.entries(args)).toEqual([[key, { admin: true }]])
    expect(Object.getPrototypeOf(args)).toBe(Object.prototype)
  })
})

describe('a megabyte of', () => {
  const SIZE = 1_000_000
  const many = (part: string, size = SIZE) => part.repeat(size / part.length)
  const numbered = (part: (n: number) => string) => Array.from({ length: SIZE / 10 }, (_, n) => part(n)).join('')
  test.each<[string, () => string, string | undefined]>([
    ['<', () => many('<'), undefined],
    ['unclosed tags', () => many('<a>'), undefined],
    ['unclosed tags of distinct names', () => numbered((n) => `<a${n}> `), undefined],
    ['unclosed tags before spaces', () => many('<a>\nb\n') + many(' '), undefined],
    ['tags that never balance', () => `<c>${many('<a><a></a>')}</c>`, 'c'],
    ['unclosed children', () => `<c>${numbered((n) => `<a${n}>\n`)}</c>`, 'c'],
    ['nesting', () => many('<a>') + many('</a>'), 'a'],
    ['one name', () => `<${many('a')}`, undefined],
    ['attributes', () => `<a ${numbered((n) => `b${n}=1 `)}></a>`, 'a'],
    ['open quotes', () => many('<a b="'), undefined],
    ['calls', () => many('<read_file><path>a</path></read_file>'), 'read_file'],
    ['fences', () => many('```\n<a/>\n```\n'), undefined],
    ['reasoning', () => many('<think>\n'), undefined],
    ['CDATA', () => many('<a><![CDATA['), undefined],
    ['{', () => `${many('{')}}`, undefined],
    ['open objects', () => `${many('{"a":')}}`, undefined],
    ['open strings', () => `${many("{'")}}`, undefined],
    ['&', () => `<a>${many('&')}</a>`, 'a'],
  ])('%s is read to its end', (_, write, name) => {
    const text = write()
    expect(parseToolXML(text)?.name).toBe(name)
    for (const parse of [coercePrimitive, parseXmlObject, parseAssistantMessageV2, extract, toStringArrayFlexible]) {
      expect(() => parse(text)).not.toThrow()
    }
  })
})
