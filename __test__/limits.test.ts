// The quick, untimed side of `npm run stress`: nothing throws, overflows the stack or leaks.

import { XmlCorrectionPipeline } from 'toolxml'
import { readToolCall, toClassWhitelist } from 'toolxml/orchestrator'
import { describe, expect, test } from 'vitest'
import { KEEPERS, keptBytes, residentGrowth, ROUTINES } from '../scripts/stress/leaks'
import { MB } from '../scripts/stress/meters'
import { parser, streamed } from '../scripts/stress/readers'
import { refusals } from '../scripts/stress/refusal'
import { REPLIES } from '../scripts/stress/replies'
import { TRIALS } from '../scripts/stress/trials'
import { checkWorkers } from '../scripts/stress/workers'

/** Deep enough to overflow the stack of anything that recurses without a limit. */
const SIZE = 100_000

test.each(Object.entries(ROUTINES))('memory stays flat: %s', async (_, routine) => {
  expect(await residentGrowth({ ...routine, times: routine.times / 10 })).toBeLessThan(30 * MB)
})

test.each(Object.entries(KEEPERS))('a short value does not keep a long reply alive: %s', async (_, keep) => {
  expect(await keptBytes(keep)).toBeLessThan(5 * MB)
})

describe('survives every worst case:', () => {
  test.each([...new Set(TRIALS.map(({ entry }) => entry))])('%s', async (entry) => {
    const thrown: string[] = []
    for (const { input, prepare } of TRIALS.filter((trial) => trial.entry === entry)) {
      await prepare(SIZE)().catch((error) => thrown.push(`${input}: ${error}`))
    }
    expect(thrown).toEqual([])
  })
})

test.each(Object.entries(REPLIES))('one-character chunks give the result of parse: %s', (_, make) => {
  const reply = make(SIZE / 20)
  expect(streamed(reply, 1).at(-1)).toEqual({ type: 'finish', result: parser.parse(reply) })
})

test('every entry point refuses a reply past the length limit', async () => {
  expect((await refusals()).filter(({ refused }) => !refused)).toEqual([])
})

test.each([
  ['JSON items', (count: number) => `<arguments>{"a": [${'1,'.repeat(count)}1]}</arguments>`, 2 ** 18],
  ['JSON members', (count: number) => `<arguments>{${'"a":1,'.repeat(count)}"a":1}</arguments>`, 2 ** 16],
  ['arguments', (count: number) => '<a>1</a>'.repeat(count), 2 ** 16],
])('a call with too many %s is a retry', (_, write, limit) => {
  const names = '<server_name>s</server_name><tool_name>t</tool_name>'
  const read = (count: number) => parser.parse(`<use_mcp_tool>${names}${write(count)}</use_mcp_tool>`)
  expect(read(limit - 10).outcome).toBe('call')
  expect(read(limit)).toMatchObject({ outcome: 'retry', issues: [{ code: 'too_complex' }] })
})

test('a call with too many attributes is a retry', () => {
  const read = (count: number) => parser.parse(`<read_file path="a"${' b="1"'.repeat(count)}/>`)
  expect(read(2 ** 16 - 10).outcome).toBe('call')
  expect(read(2 ** 16).issues.filter(({ repairable }) => !repairable)).toMatchObject([{ code: 'too_complex' }])
})

test('render refuses a call with too many values', () => {
  const args = { server_name: 's', tool_name: 't', arguments: { a: Array(2 ** 18).fill(1) } }
  expect(() => parser.render({ name: 'use_mcp_tool', args })).toThrow(/too many values/)
})

test('apply escapes all of a long reply', () => {
  const tail = '<{[🌲'.repeat(SIZE)
  expect(new XmlCorrectionPipeline().apply(`<read_file><path>${tail}`, '')).toBe(
    `&lt;read_file>&lt;path>${'&lt;&#123;&#91;🌲'.repeat(SIZE)}`,
  )
})

test.each([
  ['each alone', '', '<read_file path="a"/>\n', ''],
  [
    'in one wrapper',
    '<function_calls>',
    '<invoke name="read_file"><parameter name="path">a</parameter></invoke>',
    '</function_calls>',
  ],
])('a reply with too many calls is a retry: %s', (_, before, call, after) => {
  const replyOf = (count: number) => before + call.repeat(count) + after
  const most = parser.parse(replyOf(10_000))
  expect([most.outcome, most.calls.length]).toEqual(['call', 10_000])
  const result = parser.parse(replyOf(10_001))
  expect(result).toMatchObject({ outcome: 'retry', issues: [{ code: 'too_complex' }] })
  const events = streamed(replyOf(10_001), 1000)
  expect(events.at(-1)).toEqual({ type: 'finish', result })
})

test('the calls after a broken one count towards the limit', () => {
  const textOf = (count: number) => parser.parse('list_files()'.repeat(count)).text
  expect(textOf(10_000)).toBe('')
  expect(textOf(10_002)).toContain('list_files()')
})

test("a list of the orchestrator's has a length limit of its own", () => {
  const limit = expect.objectContaining({ code: 'TOOLXML_LIMIT' })
  const tags = 'a '.repeat(2 ** 17)
  expect(toClassWhitelist(tags)).toEqual({ a: true })
  expect(() => toClassWhitelist(`${tags}b`)).toThrow(limit)
  const reply = `<search_assets><query>q</query><tags>${tags}b</tags></search_assets>`
  expect(readToolCall(reply)).toMatchObject({ tool: null, error: limit })
})

test('workers parse at once, and terminating one harms nothing', async () => {
  await expect(checkWorkers(200, 2)).resolves.toContain('terminated')
})
