// What the playground's worker answers, for more material than a browser has time for.

import { execFileSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { answerFor } from '../../examples/playground/worker/answer'
import { ROOT } from '../engines/support'
import { ARGS, REPLY, responses, TOOL, TOOL_SHAPES } from './material'

const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2))
const answer = (reply: unknown, tools: unknown = TOOL) =>
  answerFor({ reply: asText(reply), tools: asText(tools), finishReason: '' })
const argsOf = ({ panels }: ReturnType<typeof answer>) => JSON.parse(panels.calls?.copy ?? '[]').map(({ args }) => args)

describe('tools', () => {
  test.each(Object.entries(TOOL_SHAPES))('%s is read with its schema', (_, tools) => {
    expect(argsOf(answer(REPLY, tools))).toEqual([ARGS])
    expect(answer('<forecast><days>3</days></forecast>', tools).marks).toMatchObject([{ code: 'missing_argument' }])
  })

  test('a list in several shapes loses none, and a byte order mark is no harm', () => {
    const list = [{ type: 'function', function: { name: 'a' } }, { name: 'b', input_schema: {} }, TOOL]
    expect(answer(REPLY, `\uFEFF${asText(list)}\r\n`).toolsNote).toBe('a, b, forecast')
  })

  test.each([
    ['{"model": "m", "messages": []}', 'has "tools"'],
    ['null', 'has "tools"'],
    ['[{"parameters": {}}]', 'tools[0].name'],
  ])('%s is refused with the cause', (tools, cause) => {
    expect(answer(REPLY, tools).verdict).toMatchObject({
      headline: 'The tools cannot be read',
      detail: expect.stringContaining(cause),
    })
  })
})

describe('an unknown tool', () => {
  const json = JSON.stringify({ name: 'forecast', arguments: ARGS })

  test.each([
    `Let me look.\n${REPLY}`,
    `${'Some <b>words</b> (and "more").\n'.repeat(5000)}${REPLY}`,
    json,
    '<function name="forecast"><param name="city">Oslo</param><param name="days">3</param></function>',
    `<tool_call>${json}</tool_call>`,
    '[forecast(city="Oslo", days=3)]',
    '<tool_call>\n<function=forecast>\n<parameter=city>\nOslo\n</parameter>\n<parameter=days>\n3\n</parameter>\n</function>\n</tool_call>',
    responses(ARGS).Ollama,
  ])('is named and taken from the reply: %#', (reply) => {
    const { verdict, offers } = answer(reply, '')
    expect(verdict.headline).toBe('Unknown tool: "forecast"')
    expect(argsOf(answer(reply, offers[0].tools))).toEqual([ARGS])
  })

  test('is taken from a broken call, which is then repaired', () => {
    const reply = '<getWeather>\n<city>Oslo</cty>\n<unit>C\n<when>now</when>\n</getWeather>'
    expect(argsOf(answer(reply, answer(reply, '').offers[0].tools))).toEqual([{ city: 'Oslo', unit: 'C', when: 'now' }])
  })

  test('is named in a call that is cut or quoted', () => {
    for (const reply of ['<forecast><city>Os', `Like this:\n\`\`\`json\n${json}\n\`\`\`\nShall I?`]) {
      expect(answer(reply, '').verdict.headline).toBe('Unknown tool: "forecast"')
    }
  })

  test('joins the tools that were given, each of several', () => {
    const reply = `${REPLY}\n<ls><dir>a</dir></ls>\n<tool_call>{"name": "Edit", "arguments": {"to": [1]}}</tool_call>`
    expect(argsOf(answer(reply, answer(reply).offers[0].tools))).toEqual([ARGS, { dir: 'a' }, { to: [1] }])
  })

  test('is found in a bare list of calls', () => {
    expect(answer(`[${json}, {"name": "wait", "arguments": {}}]`, '').verdict.headline).toBe(
      'Unknown tools: "forecast", "wait"',
    )
  })

  test('beside a sound call leaves the verdict as it is', () => {
    expect(answer(`${REPLY}\n<status><done>yes</done></status>`).verdict).toMatchObject({
      headline: 'It runs as it is',
      detail: expect.stringContaining('"status" is text'),
    })
  })

  test("that is a preset's brings an offer of the preset", () => {
    const reply = '<read_file><path>a.ts</path></read_file>'
    const { tools } = answer(reply, '').offers.find(({ label }) => label.includes('Cline'))!
    expect(argsOf(answer(reply, tools))).toEqual([{ path: 'a.ts' }])
  })

  test.each([
    'Use <b>bold</b>,<br/> a List<String> or print(x).',
    'I could call `<forecast>` next.',
    '{"name": "Ada", "age": 36}',
    '{"content": [{"type": "text", "text": "a"}], "output": [], "message": {"content": "b"}}',
    'Run this:\n```python\nprint(sum(values), end="")\n```\nIt adds them.',
  ])('is not seen in %j', (reply) => {
    const { verdict, offers, response } = answer(reply, '')
    expect([verdict.headline, offers, response]).toEqual(['No call: this is text', [], undefined])
  })
})

describe("a provider's response", () => {
  test.each(Object.keys(responses(ARGS)))('of %s is read with its calls and its finish reason', (protocol) => {
    const whole = answer(responses(ARGS)[protocol])
    expect([whole.response!.protocol, argsOf(whole)]).toEqual([protocol, [ARGS]])
    expect(answer(responses(ARGS, true)[protocol]).marks).toMatchObject([{ code: 'cut_off' }])
  })

  test('may be a choice, a message, the events of a stream, or an error that quotes the model', () => {
    const [choice] = responses(ARGS)['Chat Completions'].choices
    const pieces = [REPLY.slice(0, 15), REPLY.slice(15)]
    const events = pieces.map((content) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`)
    const lines = [...pieces, ''].map((content) =>
      JSON.stringify({ message: { role: 'assistant', content }, done: !content }),
    )
    const error = { error: { code: 'tool_use_failed', failed_generation: REPLY } }
    for (const pasted of [choice, choice.message, `${events.join('')}data: [DONE]\n`, lines.join('\n'), error]) {
      expect(argsOf(answer(pasted))).toEqual([ARGS])
    }
  })

  test('that is an error says so', () => {
    expect(answer({ error: { message: 'Rate limit' } }).verdict.detail).toMatch(/provider’s error.*Rate limit/)
  })

  test('keeps the digits of a long number, so that the parser refuses it', () => {
    const pasted = asText(responses(ARGS).Messages).replace('"days": 3', '"days": 1234567890123456789')
    expect(answer(pasted).marks).toMatchObject([{ code: 'loses_digits' }])
  })

  test('gives code that reproduces the result, whatever its keys', () => {
    const tools = '{"name": "forecast", "parameters": {"properties": {"__proto__": {"type": "integer"}}}}'
    const shown = answer(responses(JSON.parse('{"__proto__": "3"}')).Responses, tools)
    const run = { cwd: ROOT, input: shown.panels.code!.copy, encoding: 'utf8' } as const
    const { calls } = JSON.parse(execFileSync(process.execPath, ['--input-type=module'], run))
    expect([calls[0].args, argsOf(shown)[0]].map((args) => JSON.stringify(args))).toEqual(
      Array(2).fill('{"__proto__":3}'),
    )
  })
})
