// The middleware with what providers give beside plain text. `ai-sdk/ai-sdk.test.ts` has text replies.

import * as ai6 from 'ai'
import { MockLanguageModelV3 } from 'ai/test'
import * as ai7 from 'ai7'
import { MockLanguageModelV4 } from 'ai7/test'
import fc from 'fast-check'
import { toolxmlMiddleware } from 'toolxml/ai-sdk'
import { describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { InputWriter } from '../../lib/ai-sdk/input'
import { runs } from '../parser/support'

vi.stubGlobal('AI_SDK_LOG_WARNINGS', false)

const USAGE = { inputTokens: { total: 10 }, outputTokens: { total: 3 } }
const WEATHER = '<weather>\n<city>Oslo</city>\n</weather>'
const SIGNED = { acme: { signature: 's' } }
const text = (words, providerMetadata?) => ({ type: 'text', text: words, providerMetadata })
const native = (input, toolCallId = 'n1', toolName = 'weather') => ({ type: 'tool-call', toolCallId, toolName, input })
const OSLO = native('{"city":"Oslo"}')

function partsOf({ text: whole, ...part }, index) {
  if (whole === undefined) return [part]
  const [{ type, providerMetadata }, id] = [part, String(index)]
  const deltas = whole.match(/[^]{1,6}/g).map((delta) => ({ type: `${type}-delta`, id, delta }))
  return [{ type: `${type}-start`, id }, ...deltas, { type: `${type}-end`, id, providerMetadata }]
}

describe.each([
  ['6', ai6, MockLanguageModelV3],
  ['7', ai7, MockLanguageModelV4],
])('AI SDK %s', (_, ai, Mock) => {
  function setUp(replies, mode?) {
    const [requests, ran] = [[], []]
    const next = (params) => {
      const content = replies[requests.push(params) - 1] ?? [text('Done.')]
      if (content instanceof Error) throw content
      const unified = content.some(({ type }) => type === 'tool-call') ? 'tool-calls' : 'stop'
      return { content, finishReason: { unified, raw: 'stop' }, usage: USAGE, warnings: [] }
    }
    const mock = new Mock({
      doGenerate: async (params) => next(params),
      async doStream(params) {
        const { content, warnings, ...ending } = next(params)
        const chunks = [{ type: 'stream-start', warnings }, ...content.flatMap(partsOf), { type: 'finish', ...ending }]
        return { stream: ai.simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) }
      },
    })
    const execute = async (input) => (ran.push(input), 'ok')
    const tools = {
      weather: ai.tool({
        inputSchema: z.object({ city: z.string() }),
        inputExamples: [{ input: { city: 'Lima' } }],
        execute,
      }),
      edit: ai.tool({
        inputSchema: z.object({ edits: z.array(z.object({ line: z.int(), newText: z.string() })) }),
        execute,
      }),
    }
    const model = ai.wrapLanguageModel({ model: mock, middleware: toolxmlMiddleware({ mode }) })
    return { requests, ran, settings: { model, tools, prompt: 'Go.', stopWhen: ai.stepCountIs(3) } }
  }

  describe.each([
    ['generateText', async (settings) => (await ai.generateText(settings)).steps],
    ['streamText', async (settings) => ai.streamText(settings).steps],
  ])('%s', (_name, stepsOf) => {
    describe.each(['native', 'prompt'])('in %s mode', (mode) => {
      test.each([
        ['a sloppy native call', [[native("{city: 'Oslo'}")]]],
        ['a native call and its twin', [[text(WEATHER), OSLO]]],
        ['a leaked call', [[text(WEATHER)]]],
        ['a failed attempt with a sound call', [[native('{"city":"Rome"}'), native('{"ci', 'n2')], [OSLO]]],
        ['a call that is only in reasoning', [[{ type: 'reasoning', text: WEATHER }], [OSLO]]],
      ])('runs one call for %s', async (_case, replies) => {
        const { requests, ran, settings } = setUp(replies, mode)
        const steps = await stepsOf(settings)
        expect([ran, requests.length, steps[0].finishReason]).toEqual([
          [{ city: 'Oslo' }],
          replies.length + 1,
          'tool-calls',
        ])
        expect(requests[0].tools?.length).toBe(mode === 'native' ? 2 : undefined)
      })

      test('takes a native call for the required one', async () => {
        const { requests, ran, settings } = setUp([[OSLO]], mode)
        await stepsOf({ ...settings, toolChoice: 'required', stopWhen: ai.stepCountIs(1) })
        expect([requests.length, ran.length]).toEqual([1, 1])
      })

      test("keeps each text part's metadata for the next request", async () => {
        const { requests, settings } = setUp(
          [[text('One.', { acme: { item: 1 } }), text(` Two.\n${WEATHER}`, SIGNED)]],
          mode,
        )
        await stepsOf(settings)
        expect(requests[1].prompt.find(({ role }) => role === 'assistant').content.slice(0, 2)).toMatchObject([
          { text: 'One.', providerOptions: { acme: { item: 1 } } },
          { text: ' Two.\n', providerOptions: SIGNED },
        ])
      })

      test('leaves in its own part the text that the parser held back', async () => {
        const parts = ['If a <', ' b, see <wea', 'k spot>.'].map((words, item) => text(words, { acme: { item } }))
        const [{ content }] = await stepsOf(setUp([parts], mode).settings)
        expect(content).toMatchObject(parts)
      })

      test('leaves a structured answer alone', async () => {
        const answer = '{"name":"weather","arguments":{"city":"Oslo"}}'
        const { ran, settings } = setUp([[text(answer)]], mode)
        const output = ai.Output.object({ schema: z.object({ name: z.string(), arguments: z.any() }) })
        expect([await stepsOf({ ...settings, output }), ran]).toMatchObject([[{ text: answer }], []])
      })

      test.each(['auto', 'none'])('serves toolChoice: %s though a schema is refused', async (toolChoice) => {
        const { ran, settings } = setUp([[text(WEATHER)]], mode)
        const odd = { inputSchema: ai.jsonSchema({ type: 'object', properties: { a: { $ref: '#/gone' } } }) }
        const [{ warnings }] = await stepsOf({ ...settings, tools: { ...settings.tools, odd }, toolChoice })
        expect([ran.length, JSON.stringify(warnings).includes('odd')]).toEqual(
          toolChoice === 'auto' ? [1, true] : [0, false],
        )
      })
    })

    test('answers a failed native call with a tool result, after its signed reasoning', async () => {
      const reasoning = { type: 'reasoning', text: 'Hm.', providerMetadata: SIGNED }
      const replies = [
        [reasoning, { ...native('{}'), providerMetadata: SIGNED }],
        [{ ...OSLO, providerMetadata: SIGNED }],
      ]
      const { requests, settings } = setUp(replies, 'native')
      const [{ toolCalls, usage }] = await stepsOf(settings)
      const call = { toolCallId: 'n1', toolName: 'weather' }
      expect(requests[1].prompt.slice(1)).toMatchObject([
        {
          role: 'assistant',
          content: [
            { text: 'Hm.', providerOptions: SIGNED },
            { ...call, input: {}, providerOptions: SIGNED },
          ],
        },
        {
          role: 'tool',
          content: [{ ...call, output: { type: 'error-text', value: expect.stringContaining('"city"') } }],
        },
      ])
      expect([toolCalls, usage.inputTokens]).toMatchObject([[{ ...call, providerMetadata: SIGNED }], 10])
    })

    test('keeps the metadata of a text that is only a call, and shows the examples', async () => {
      const { requests, settings } = setUp([[text(WEATHER, SIGNED)]])
      await stepsOf(settings)
      expect(requests[1].prompt[0].content).toContain('Lima')
      expect(requests[1].prompt[2].content).toMatchObject([
        { text: expect.stringContaining('Oslo'), providerOptions: SIGNED },
      ])
    })

    test('gets past a 500 on the second attempt', async () => {
      const details = { url: '', requestBodyValues: {}, statusCode: 500, responseHeaders: { 'retry-after-ms': '1' } }
      const { ran, settings } = setUp([
        [text('<weather></weather>')],
        new ai.APICallError({ message: 'down', ...details }),
        [text(WEATHER)],
      ])
      await stepsOf(settings)
      expect(ran).toEqual([{ city: 'Oslo' }])
    })
  })

  test('a stream shows nested strings while they are written', async () => {
    const edits = [1, 2].map((line) => ({ line, newText: `"${line}" `.repeat(30) }))
    const { settings } = setUp([
      [text(`<tool_call>${JSON.stringify({ name: 'edit', arguments: { edits } })}</tool_call>`)],
    ])
    const deltas = []
    for await (const part of ai.streamText(settings).fullStream)
      if (part.type === 'tool-input-delta') deltas.push(part.delta)
    expect(JSON.parse(deltas.join(''))).toEqual({ edits })
    expect(deltas.length).toBeGreaterThan(40)
  })
})

test('the pieces of an input join to that input, whatever was shown first', () => {
  const key = fc.constantFrom('a', 'b', '__proto__')
  const path = fc
    .tuple(key, fc.array(fc.oneof(key, fc.nat(2)), { maxLength: 3 }))
    .map(([name, steps]) => [name, ...steps])
  const shown = fc.array(fc.tuple(path, fc.constantFrom('x', '"\n')))
  const property = fc.property(
    shown,
    fc.array(fc.jsonValue({ maxDepth: 2 }), { minLength: 3, maxLength: 3 }),
    (deltas, values) => {
      const args = Object.fromEntries(['a', 'b', '__proto__'].map((name, index) => [name, values[index]]))
      const writer = new InputWriter()
      const json = deltas.map(([steps, piece]) => writer.add(steps, piece)).join('') + writer.complete(args)
      expect(JSON.stringify(Object.keys(args).map((name) => JSON.parse(json)[name]))).toBe(JSON.stringify(values))
    },
  )
  fc.assert(property, runs(500))
})

test('an input whose strings all streamed is written once', () => {
  const args = { path: 'p', edits: [{ old: 'a', new: 'b' }, { tags: ['c', 'd'] }] }
  const paths = [['path'], ['edits', 0, 'old'], ['edits', 0, 'new'], ['edits', 1, 'tags', 0], ['edits', 1, 'tags', 1]]
  const writer = new InputWriter()
  expect(paths.map((path, index) => writer.add(path, 'pabcd'[index])).join('') + writer.complete(args)).toBe(
    JSON.stringify(args),
  )
})
