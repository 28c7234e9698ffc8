// Replies, tool files and event files read the same however they were saved.

import { describe, expect, test } from 'vitest'
import { eventLines, workspace } from './run-cli'

const { save, toolxml } = workspace()

const crlf = (text: string) => text.replaceAll('\n', '\r\n')
const utf16 = (text: string) => Buffer.from(text, 'utf16le')

const WAYS: [string, (text: string) => string | Buffer][] = [
  ['a byte order mark', (text) => `\ufeff${text}`],
  ['CRLF', crlf],
  ['UTF-16 from PowerShell', (text) => utf16(`\ufeff${crlf(text)}\r\n`)],
  ['UTF-16 with LF inside and CRLF at the end', (text) => utf16(`\ufeff${text}\r\n`)],
  ['big-endian UTF-16', (text) => utf16(`\ufeff${text}`).swap16()],
  ['blank lines', (text) => `\n \n${text}\n\n\t\n`],
  ['all at once', (text) => utf16(`\ufeff${crlf(`\n\n${text}\n\n`)}`)],
]

const CONTENT = 'Größe 木 🌲\n\n  indented'
const REPLY = `Writing.\n\n<save>\n<path>a.txt</ path>\n<content>\n${CONTENT}\n</content>\n</save>`
const properties = { path: { type: 'string' }, content: { type: 'string', description: 'Größe 🌲' } }
const TOOLS = JSON.stringify([{ name: 'save', parameters: { type: 'object', properties } }], null, 2)
// Enough lines for characters and line ends to fall across the chunks that are read.
const EVENTS = eventLines(...Array.from({ length: 3000 }, (_, n) => ({ time: n, model: '🌲木'.repeat(20 + (n % 7)) })))

const parse = (reply: string | Buffer, tools: string | Buffer, ...options: string[]) =>
  toolxml(['parse', '--json', save('reply.txt', reply), '--tools', save('tools.json', tools), ...options])
const repair = (input: string | Buffer) => toolxml(['repair', '--tools', save('tools.json', TOOLS)], { input })
const report = (events: string | Buffer) => toolxml(['report', '--json', save('events.jsonl', events)])

const clean = { parse: parse(REPLY, TOOLS), repair: repair(REPLY), report: report(EVENTS) }

test('the clean files read rightly', () => {
  expect(JSON.parse(clean.parse.stdout).calls[0].args).toEqual({ path: 'a.txt', content: CONTENT })
  expect(clean.repair.stdout).toBe(`${REPLY.replace('</ path>', '</path>')}\n`)
  expect(JSON.parse(clean.report.stdout)).toMatchObject({ events: 3000, skippedLines: 0, issuesByModel: { length: 7 } })
})

describe.each(WAYS)('with %s', (_, saved) => {
  test('a reply', () => expect(parse(saved(REPLY), TOOLS)).toEqual(clean.parse))
  test('a reply on standard input', () => expect(repair(saved(REPLY))).toEqual(clean.repair))
  test('a tools file', () => expect(parse(REPLY, saved(TOOLS))).toEqual(clean.parse))
  test('an event file', () => expect(report(saved(EVENTS))).toEqual(clean.report))
})

test('event files joined with their marks, blank lines between events, and no last line end', () => {
  expect(report(EVENTS.replaceAll('\n', '\n\n\ufeff').trimEnd())).toEqual(clean.report)
})

test("a value's own CRLFs stay: among LFs, or with --exact", () => {
  const contentOf = ({ stdout }: { stdout: string }) => JSON.parse(stdout).calls[0].args.content
  const mixed = parse(REPLY.replace(CONTENT, crlf(CONTENT)), TOOLS)
  expect([contentOf(mixed), mixed.stderr]).toEqual([crlf(CONTENT), expect.stringContaining('both LF and CRLF')])
  expect(contentOf(parse(crlf(REPLY), TOOLS, '--exact'))).toBe(crlf(CONTENT))
})

test('a reply with CR line ends, and an empty one', () => {
  expect(parse(REPLY.replaceAll('\n', '\r'), TOOLS)).toEqual(clean.parse)
  expect(parse('', TOOLS)).toMatchObject({ status: 0, stderr: 'note: reply.txt is empty\n' })
})

test('event files with CR line ends, and a line separator inside a name', () => {
  expect(report(EVENTS.replaceAll('\n', '\r'))).toEqual(clean.report)
  expect(JSON.parse(report(eventLines({ model: 'a\u2028b' })).stdout)).toMatchObject({ events: 1, skippedLines: 0 })
})

test.each([
  ['an endless line', 'x'.repeat(9 * 2 ** 20), 'too long'],
  ['the zeros that a crash leaves', '\0'.repeat(4096), 'not JSON'],
])('an event file that starts with %s loses that line alone', (_, line, cause) => {
  const { stdout, stderr } = report(`${line}\n${EVENTS}`)
  expect(JSON.parse(stdout)).toMatchObject({ events: 3000, skippedLines: 1 })
  expect(stderr).toContain(`events.jsonl:1: ${cause}`)
})

test('NULs, a replacement character and a charset in a UTF-8 reply stay in their value', () => {
  const content = '<meta charset="latin1">é\0b\0c\0\ufffd'
  expect(JSON.parse(parse(REPLY.replace(CONTENT, content), TOOLS).stdout).calls[0].args.content).toBe(content)
})

test.each([
  ['little-endian UTF-32', [0xff, 0xfe, 0, 0, 65, 0, 0, 0]],
  ['big-endian UTF-32', [0, 0, 0xfe, 0xff, 0, 0, 0, 65]],
  ['UTF-16 with no mark', utf16('Пишу.\n<save/>')],
])('%s is refused', (_, bytes) => {
  expect(parse(Buffer.from(bytes), TOOLS)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('neither UTF-8'),
  })
})
