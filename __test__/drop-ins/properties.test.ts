// What holds for any text.

import fc from 'fast-check'
import {
  XMLOutputParser,
  coercePrimitive,
  parseAssistantMessageV2,
  parseToolXML,
  parseXmlObject,
  toStringArrayFlexible,
} from 'toolxml'
import { expect, test } from 'vitest'
import { runs } from '../parser/support'

const RUNS = runs(1000)

const joined = (pieces: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((all) => all.join(''))

// prettier-ignore
const soup = joined([
  '<a>', '</a>', '<b>', '</b>', '<a/>', '<b x="1">', '<a x=', '< a', '</ ', '<tool_call>', '</tool_call>', '<name>', '</name>',
  '<think>', '</think>', '<read_file>', '<path>', '<![CDATA[', ']]>', '{"name":"a","arguments":', '{}', '```', 'json',
  ...'<>/"\'=,:{}[]\\&; \n\n\ra1', '&amp;', '&#x', '\0', '\u3000', '🌲', '\ud800', '\udc00',
], 24)
/** Text that is no markup, number or JSON, and that trimming leaves alone. */
const prose = joined(
  ['a', ' ', '\r\n', '\t', '🌲', '\ud800', '\udc00', 'é', '木', '\0', '\u0080', 'ÿ', '\u013c', '< 2', '>', '&', '"'],
  30,
).map((text) => `x${text}x`)
const key = fc.stringMatching(/^k[A-Za-z0-9_-]{0,6}$/)

test('no text makes a function throw', () => {
  const parser = new XMLOutputParser()
  const functions = [
    parseToolXML,
    coercePrimitive,
    parseXmlObject,
    toStringArrayFlexible,
    parseAssistantMessageV2,
    (text: string) => parser.extractAll(text, 'a'),
  ]
  const property = fc.property(fc.oneof(soup, soup, fc.string({ unit: 'binary' })), (text) => {
    for (const parse of functions) expect(() => parse(text)).not.toThrow()
  })
  fc.assert(property, runs(5000))
})

test("prefixText and suffixText are the input's own ends, with innerRaw between them", () => {
  const property = fc.property(soup, (text) => {
    const call = parseToolXML(text)
    fc.pre(call !== null)
    const { prefixText, innerRaw, suffixText } = call
    const middle = text.slice(prefixText.length, text.length - suffixText.length)
    expect(prefixText + middle + suffixText).toBe(text)
    expect(middle).toMatch(/^[<{[`]/)
    expect(middle).toContain(innerRaw)
  })
  fc.assert(property, RUNS)
})

test('emoji, lone surrogates and CRLF survive unchanged', () => {
  const property = fc.property(prose, prose, (text, around) => {
    const innerRaw = `<path>${text}</path>`
    const reply = `${around}<read_file>${innerRaw}</read_file>${around}`
    expect(parseToolXML(reply)).toEqual({
      name: 'read_file',
      args: { path: text },
      prefixText: around,
      suffixText: around,
      innerRaw,
    })
    expect(parseAssistantMessageV2(reply)).toMatchObject([
      { content: around },
      { params: { path: text } },
      { content: around },
    ])
    expect(new XMLOutputParser().extract(`<a>${text}&lt;</a>`, 'a').content).toBe(`${text}<`)
    expect(coercePrimitive(JSON.stringify([text]))).toEqual([text])
    expect(toStringArrayFlexible([text])).toEqual([text])
  })
  fc.assert(property, RUNS)
})

test('a call written from random arguments reads back', () => {
  const json = fc.jsonValue({ maxDepth: 3 }).map((value) => JSON.parse(JSON.stringify(value)))
  const element = (name: string, value: unknown) => `<${name}>${JSON.stringify(value)}</${name}>`
  const property = fc.property(fc.dictionary(key, json, { noNullPrototype: true }), (args) => {
    // An integer past 2^53 that is a whole value stays a string.
    fc.pre(!Object.values(args).some((value) => typeof value === 'number' && Math.abs(value) > 2 ** 53))
    const children = Object.entries(args).map(([name, value]) => element(name, value))
    const call = { name: 'dig', arguments: args }
    const replies = [
      `Go.\n<dig>\n${children.join('\n')}\n</dig>`,
      element('dig', args),
      element('tool_call', call),
      JSON.stringify({ tool_calls: [{ function: { name: 'dig', arguments: JSON.stringify(args) } }] }),
      `Go:\n\`\`\`json\n${JSON.stringify(call, null, 2)}\n\`\`\``,
    ]
    for (const reply of replies) {
      const read = parseToolXML(reply)
      expect([read?.name, read?.args]).toEqual(['dig', args])
    }
  })
  fc.assert(property, RUNS)
})

test('unclosed tags before a call change nothing in it', () => {
  // So many that pairs are looked up in an index, not searched for.
  const noise = 'A <unclosed> tag. '.repeat(200)
  const property = fc.property(soup, (body) => {
    const reply = `<dig>${body}</dig>`
    expect(parseToolXML(noise + reply)).toEqual({ ...parseToolXML(reply), prefixText: noise })
  })
  fc.assert(property, RUNS)
})
