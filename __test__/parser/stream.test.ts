import { execFileSync } from 'node:child_process'
import { presets, ToolParser } from 'toolxml'
import { describe, expect, test } from 'vitest'
import { DIALECTS, joined, parsers, shownCalls, streamed } from './support'

const parser = parsers.coding
const READ = '<read_file>\n<path>a</path>\n</read_file>'
const types = (events) => events.map((event) => event.type)

test.each([
  ['Let me look at that', 'Let me look at that'],
  ['if a < 3 and b', 'if a < 3 and b'],
  ['while i<n and it ', 'while i<n and it '],
  ['See [1] or {x} and `code', 'See [1] or {x} and `code'],
  ['```js\nconst a', '```js\nconst a'],
  ['Reading <read_fi', 'Reading '],
  ['A <b>bold</b', 'A <b>bold'],
  ['Use the <read_file> tool.\nIt', 'Use the <read_file> tool.\nIt'],
  ['Hi \ud83c', 'Hi '],
  ['Hi\n```xml\n<read_file>', 'Hi\n```xml\n'],
  ['```xml\n<read_file>', ''],
  ['Hi\n{"name": "git_status", "arguments": {}}\nMore', 'Hi\n'],
  ['```\n<git_status/>\n```\nMore.', '```\n<git_status/>\n```\nMore.'],
  ['<read_file>\n<path>a\n</read_file>\nMore', ''],
])('of %j, %j comes out at once', (chunk, text) => {
  expect(joined(parser.stream().push(chunk), 'text')).toBe(text)
})

describe.each(DIALECTS)('a call in %s', (dialect) => {
  const content = 'const tree = "🌲" // <b>\n'.repeat(50).trim()
  const reply = parser.render({ name: 'write_to_file', args: { path: 'a.ts', content } }, { dialect })

  test('is previewed while it is written, in whole characters', () => {
    const stream = parser.stream()
    const half = reply.slice(0, reply.length / 2).match(/.{1,7}/gs)
    const events = half.flatMap((chunk) => stream.push(chunk))
    expect(events[0]).toEqual({ type: 'call-start', index: 0, name: 'write_to_file' })
    const deltas = events.filter((event) => event.type === 'arg-delta' && event.name === 'content')
    expect(deltas.length).toBeGreaterThan(40)
    expect(deltas.every((delta) => delta.text.isWellFormed())).toBe(true)
    const rest = [...stream.push(reply.slice(reply.length / 2)), ...stream.end()]
    expect(joined([...deltas, ...rest], 'arg-delta')).toBe(content)
  })

  test('can be had early, by stopping at call-end', () => {
    const stream = parser.stream()
    expect(`${reply}\nAnd so on.`.split('').some((unit) => types(stream.push(unit)).includes('call-end'))).toBe(true)
    expect(stream.end().at(-1).result).toMatchObject({ outcome: 'call', calls: [{ args: { content } }], text: '' })
  })
})

test.each([`\`\`\`xml\n${READ}\n\`\`\``, `Try \`${READ}`, `<think>\n${READ}\n`])(
  'call-end waits for the end in %j',
  (reply) => {
    const stream = parser.stream()
    expect(types(stream.push(reply))).not.toContain('call-end')
    expect(types(stream.end())).toContain('call-end')
  },
)

test('later text withdraws a call, with the cause', () => {
  const events = streamed(parser, [`I could send ${READ}`, ' but will not.'])
  expect(types(events)).toEqual(['text', 'call-start', 'arg-delta', 'call-end', 'text', 'call-abort', 'finish'])
  expect(events[5]).toMatchObject({ index: 0, issues: events.at(-1).result.issues })
})

test('a huge attribute in small chunks ends with its tag', () => {
  const stream = parser.stream()
  for (const chunk of `<write_to_file path="a" content="${'x y'.repeat(1e5)}"`.match(/.{1,16}/g)) stream.push(chunk)
  expect(types(stream.push('/>'))).toContain('call-end')
})

test('an ended stream takes no more', () => {
  const stream = parser.stream()
  stream.end()
  expect(() => stream.push('a')).toThrow('the stream has ended')
  expect(() => stream.end()).toThrow('the stream has ended')
})

test('events reads an async iterable, and the finish reason once it has ended', async () => {
  const options = {}
  async function* chunks() {
    yield '<read_file>\n<path>a'
    yield '</path>'
    options.finishReason = 'length'
  }
  const events = []
  for await (const event of parser.events(chunks(), options)) events.push(event)
  expect(types(events)).toEqual(['call-start', 'arg-delta', 'call-abort', 'finish'])
  expect(events.at(-1).result.outcome).toBe('retry')
})

describe.each(DIALECTS)('a string inside an argument streams in %s', (dialect) => {
  const at = { line: 1, character: 2 }
  const edits = ['first edit', 'a "second" one,\nof two <b>lines</b>'].map((text) => ({ start: at, end: at, text }))
  const reply = parsers.studio.render({ name: 'apply_edit', args: { path: 'a.lua', edits } }, { dialect })
  const deltasOf = (chunks) => streamed(parsers.studio, chunks).filter(({ type }) => type === 'arg-delta')

  test.each([1, 7, 50, reply.length])('in chunks of %i', (size) => {
    const shown = {}
    for (const { name, text } of deltasOf(reply.match(new RegExp(`.{1,${size}}`, 'gs'))))
      shown[name] = (shown[name] ?? '') + text
    expect(shown).toEqual({ path: 'a.lua', 'edits[0].text': edits[0].text, 'edits[1].text': edits[1].text })
  })

  test('while it is written, with its path', () => {
    const stream = parsers.studio.stream()
    const events = stream.push(reply.slice(0, reply.indexOf('first') + 3))
    expect(events.at(-1)).toMatchObject({ name: 'edits[0].text', path: ['edits', 0, 'text'], text: 'fir' })
  })
})

test('child elements stream as JSON does', () => {
  const stream = parsers.studio.stream()
  const events = stream.push('<apply_edit>\n<edits>\n<edit>\n<text>\none\n</text>\n</edit>\n<edit>\n<text>tw')
  expect(events.slice(1).map(({ name, text }) => [name, text])).toEqual([
    ['edits[0].text', 'one'],
    ['edits[1].text', 'tw'],
  ])
})

test('a child element keeps back the end of its CDATA section, but no other bracket', () => {
  const shown = (value) => joined(parsers.studio.stream().push(`<apply_edit><edits><edit><text>${value}`), 'arg-delta')
  expect(shown('<![CDATA[one]]>')).toBe('one')
  expect(shown('\r\nlist[0]')).toBe('list[0]')
  expect(shown('a => b =>')).toBe('a => b =>')
})

test('only the first 10,000 nested strings are previewed, and the call has them all', () => {
  const steps = Array.from({ length: 10_005 }, (_, index) => `step ${index}`)
  const events = streamed(parsers.studio, [parsers.studio.render({ name: 'start_plan', args: { steps } })])
  expect(events.filter(({ type }) => type === 'arg-delta')).toHaveLength(10_000)
  expect(events.at(-1).result.calls[0].args).toEqual({ steps })
})

test('the first word of a reply is shown at once, unless it could become a call', () => {
  expect(parser.stream().push('One')).toEqual([{ type: 'text', text: 'One' }])
  expect(parser.stream().push('好的')).toEqual([{ type: 'text', text: '好的' }])
  expect(parser.stream().push('read_fi')).toEqual([])
})

test('the first issue that a process words costs no event', () => {
  const program = `
    const { ToolParser, presets } = require('toolxml')
    const stream = new ToolParser({ tools: presets.cline }).stream()
    stream.push('<read_file><path>a')
    console.log(stream.end().map(({ type }) => type).join())`
  expect(execFileSync(process.execPath, ['-e', program], { encoding: 'utf8' })).toBe('call-abort,finish\n')
})

test('a draft is withdrawn, also when the call after it is shown only at the end', () => {
  // Only its closing tag shows that the second call is in a dialect that is looked for.
  const choosy = new ToolParser({ tools: presets.cline, dialects: ['hermes', 'xml'] })
  const reply = `${READ}\nNo.\n</think>\n{"name": "list_files", "arguments": {"path": "."}}\n</tool_call>`
  expect(shownCalls(streamed(choosy, [reply]))).toEqual(['list_files'])
})
