import fc from 'fast-check'
import { ToolParser, presets } from 'toolxml'
import { expect, test } from 'vitest'
import { runs } from './support'

const parser = new ToolParser({ tools: presets.cline })
const write = (json) =>
  parser.parse(`<tool_call>{"name": "write_to_file", "arguments": {"path": "a", "content": ${json}}}</tool_call>`)

test('a long string is decoded as JSON.parse decodes it, wherever its escapes fall', () => {
  const run = fc.nat(40).map((length) => 'é x'.repeat(length).slice(0, length))
  const special = fc.constantFrom('\n', '\t', '"', '\\', '\r\n', '\0', 'ÿ')
  const lines = fc.array(fc.tuple(run, special), { minLength: 30, maxLength: 80 })
  const property = fc.property(lines, fc.constantFrom('', 'Ā', '🌲'), (parts, last) => {
    const content = parts.flat().join('') + last
    expect(write(JSON.stringify(content)).calls[0].args.content).toBe(content)
  })
  fc.assert(property, runs(200))
})

test.each(['<\\/p>', '\\u001b[0m', '\\uFEFF', '[\\ud800-\\udbff]'])(
  '%s beside a raw line break may be meant as written',
  (code) => {
    expect(write(`"a\n${code}"`).issues.at(-1).code).toBe('mixed_line_breaks')
    expect(write(`"a\\n${code}"`).calls[0].args.content).toBe(JSON.parse(`"a\\n${code}"`))
  },
)

test('an escaped letter or emoji beside a raw line break is that character', () => {
  expect(write('"a\n\\u00e9\\ud83c\\udf32"').calls[0].args.content).toBe('a\né🌲')
})

test.each(['%USERPROFILE%\\temp', '~\\notes.txt', 'app\\bin', 'build\\release'])(
  '%s is a path, not escapes',
  (path) => {
    expect(write(`"${path}"`).issues.at(-1).code).toBe('unescaped_path')
    const call = { name: 'write_to_file', args: { path: 'a', content: JSON.parse(`"${path}"`) } }
    expect(parser.parse(parser.render(call, { dialect: 'hermes' })).calls).toMatchObject([call])
  },
)

test.each(['line1\rline2', 'one\fpage', '%d%\nrest', 'a\bb'])('%j is no path', (content) => {
  expect(write(JSON.stringify(content)).calls[0].args.content).toBe(content)
})
