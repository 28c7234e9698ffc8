// What one protocol or one provider needs beyond the common scenarios.

import { jsonSchema, streamText, wrapLanguageModel } from 'ai'
import { MockLanguageModelV3 } from 'ai/test'
import { toolxmlMiddleware } from 'toolxml/ai-sdk'
import { toolxmlFetch } from 'toolxml/openai'
import { describe, expect, test } from 'vitest'
import { askWithSdk } from './middleware'
import { BASE_URL, call, data, named, scripted, streamOf, TOOLS } from './script'
import { WIRES } from './wires'
import { chunk } from './wires/chat'

const { chat, messages, responses } = WIRES
const OSLO = call('weather', '{"city":"Oslo"}')
const LEAKED = '<tool_call>\n{"name": "weather", "arguments": {"city": "Oslo"}}\n</tool_call>'
const SIGNED_TWICE = [
  { reasoning: 'First thoughts.', signature: 'one', calls: [call('save', '{}')] },
  { reasoning: 'Second thoughts.', signature: 'two', calls: [OSLO] },
]
const sse = (...events) => new Response(streamOf(events), { headers: { 'content-type': 'text/event-stream' } })

describe.each([false, true])('streamed: %s', (isStreamed) => {
  async function run(wire, script, request = {}, options = {}) {
    const { fetch, requests } = scripted(wire, script)
    const result = await wire.ask(toolxmlFetch({ ...options, fetch }), request, isStreamed)
    return { ...result, sent: requests.map(({ body }) => body) }
  }

  describe.each(['fetch', 'middleware'])('through the %s', (adapter) => {
    async function ask(script, request = {}) {
      if (adapter === 'fetch') return run(chat, script, request)
      return askWithSdk(scripted(chat, script).fetch, toolxmlMiddleware({ mode: 'native' }), request, isStreamed)
    }
    const groq = (failed_generation) => () =>
      Response.json(
        { error: { message: 'Failed to call a function.', code: 'tool_use_failed', failed_generation } },
        { status: 400 },
      )

    test("Groq's failed generation is read", async () => {
      const result = await ask([groq('<function=weather>{"city": "Oslo"}</function>')])
      expect(result).toMatchObject({ text: '', calls: [{ args: OSLO.args }], finish: 'calls', report: { attempts: 1 } })
    })

    test("Groq's failed generation is asked for again, if it holds no call", async () => {
      const result = await ask([groq('Tool use failed: JSON does not match the expected schema'), { calls: [OSLO] }])
      expect(result).toMatchObject({ text: '', calls: [OSLO], report: { attempts: 2 } })
    })

    test("Gemini's malformed call is a failed attempt", async () => {
      const result = await ask([{ finish: 'function_call_filter: MALFORMED_FUNCTION_CALL' }, { calls: [OSLO] }])
      expect(result).toMatchObject({ calls: [OSLO], finish: 'calls' })
    })

    test('a call that is promoted for Gemini has a signature', async () => {
      const signed = async (model) => JSON.stringify((await ask([{ text: LEAKED }], { extra: { model } })).raw)
      expect(await signed('gemini-3-pro')).toContain('skip_thought_signature_validator')
      expect(await signed('mistral-large')).not.toContain('signature')
    })
  })

  test("a failed attempt's signed reasoning goes back to the server whole", async () => {
    expect((await run(chat, SIGNED_TWICE)).sent[1].messages[1].reasoning_details).toEqual([
      { type: 'reasoning.text', index: 0, text: 'First thoughts.', signature: 'one' },
    ])
    expect((await run(messages, SIGNED_TWICE)).sent[1].messages[1].content).toMatchObject([
      { type: 'thinking', thinking: 'First thoughts.', signature: 'one' },
      { type: 'tool_use' },
    ])
    expect((await run(responses, SIGNED_TWICE)).sent[1].input.slice(1)).toMatchObject([
      { type: 'reasoning', encrypted_content: 'one' },
      { type: 'function_call', call_id: 'id_save' },
      { type: 'function_call_output', call_id: 'id_save' },
    ])
  })

  describe('Messages', () => {
    const BASH = { type: 'bash_20250124', name: 'bash' }
    const MARK = { type: 'ephemeral' }
    const { tools } = messages.body({})

    test('gives each thinking block with its own signature', async () => {
      const blocks = (await run(messages, SIGNED_TWICE)).raw.content.filter(({ type }) => type === 'thinking')
      const given = SIGNED_TWICE.map(({ reasoning, signature }) => ({
        type: 'thinking',
        thinking: reasoning,
        signature,
      }))
      expect(blocks).toEqual(isStreamed ? given : given.slice(1))
    })

    test("does not judge a call to the provider's own tool, and keeps it beside a repair", async () => {
      const calls = [call('bash', '{"command":"ls"}'), call('weather', '{"city":"Oslo","days":"2"}')]
      const result = await run(messages, [{ calls }], { extra: { tools: [...tools, BASH] } })
      expect(result.calls).toEqual([calls[0], { ...calls[1], args: '{"city":"Oslo","days":2}' }])
    })

    test("in prompt mode keeps the cache marks, the thinking and the provider's own tools", async () => {
      const thinking = { type: 'thinking', thinking: 'Hm.', signature: 's' }
      const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AA' } }
      const extra = {
        system: [{ type: 'text', text: 'Be brief.', cache_control: MARK }],
        tools: [BASH, { ...tools[0], cache_control: MARK }],
        messages: [
          { role: 'user', content: 'Go.' },
          {
            role: 'assistant',
            content: [thinking, { type: 'tool_use', id: 'a', name: 'weather', input: { city: 'Oslo' } }],
          },
          { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: [image], cache_control: MARK }] },
        ],
      }
      const [sent] = (await run(messages, [{ text: 'Snow.' }], { extra }, { mode: 'prompt' })).sent
      expect(sent).toMatchObject({
        tools: [BASH],
        system: [extra.system[0], { text: expect.stringContaining('weather'), cache_control: MARK }],
        messages: [
          {},
          { content: [thinking, { type: 'text', text: expect.stringContaining('Oslo') }] },
          { content: [{ type: 'text', cache_control: MARK }, image] },
        ],
      })
    })
  })

  describe('Responses', () => {
    const [weather, save] = responses.body({}).tools
    const grouped = { extra: { tools: [save, { type: 'namespace', name: 'sky', description: '', tools: [weather] }] } }

    test("gives only the returned attempt's reasoning item", async () => {
      expect((await run(responses, SIGNED_TWICE)).raw).toMatchObject({
        id: 'resp_2',
        output: [{ id: 'rs_2', encrypted_content: 'two' }, { call_id: 'id_weather' }],
      })
    })

    test('names the namespace of a promoted call', async () => {
      expect((await run(responses, [{ text: LEAKED }], grouped)).raw.output).toMatchObject([
        { name: 'weather', namespace: 'sky' },
      ])
    })

    test('does not judge a call to a tool that a search has added', async () => {
      const request = { extra: { tools: [save, { type: 'tool_search' }] } }
      expect((await run(responses, [{ calls: [call('found', '{}')] }], request)).calls).toMatchObject([
        { name: 'found' },
      ])
    })

    test('keeps a failed attempt out of the stored chain', async () => {
      const { sent, raw } = await run(responses, SIGNED_TWICE, { extra: { previous_response_id: 'resp_0' } })
      expect(sent[1]).toEqual({ ...sent[0], instructions: expect.stringContaining('content') })
      expect(raw.id).toBe('resp_2')
    })

    test('sends only the guidance again, where a conversation has kept the rest', async () => {
      const { sent } = await run(responses, SIGNED_TWICE, { extra: { conversation: 'conv_1' } })
      expect(sent[1].input).toMatchObject([{ type: 'function_call_output', call_id: 'id_save' }])
    })

    test('gives the result of a promoted call as text, since the stored response has no such call', async () => {
      const [{ id }] = (await run(responses, [{ text: LEAKED }], { extra: { store: true } })).calls
      const input = [{ type: 'function_call_output', call_id: id, output: 'snow' }]
      const { sent } = await run(responses, [{ text: 'Snow.' }], { extra: { previous_response_id: 'resp_1', input } })
      expect(sent[0].input).toMatchObject([{ role: 'user', content: [{ text: expect.stringContaining('snow') }] }])
    })
  })
})

test("a chat stream gives each attempt's signed reasoning under an index of its own", async () => {
  const fetch = toolxmlFetch({ fetch: scripted(chat, SIGNED_TWICE).fetch })
  const body = JSON.stringify({ ...chat.body({}), stream: true })
  const text = await (await fetch(BASE_URL + chat.path, { method: 'POST', body })).text()
  const blocks = []
  for (const [, json] of text.matchAll(/^data: (\{.*)/gm)) {
    for (const { index, text: piece = '', signature } of JSON.parse(json).choices[0]?.delta.reasoning_details ?? []) {
      blocks[index] = { reasoning: (blocks[index]?.reasoning ?? '') + piece, signature }
    }
  }
  expect(SIGNED_TWICE).toMatchObject(blocks)
})

test("Groq's failed generation is read from an error event too", async () => {
  const error = { code: 'tool_use_failed', message: 'Failed', failed_generation: LEAKED }
  const { fetch } = scripted(chat, [() => sse(chunk({ role: 'assistant' }), `event: error\n${data({ error })}`)])
  expect(await chat.ask(toolxmlFetch({ fetch }), {}, true)).toMatchObject({
    calls: [{ args: OSLO.args }],
    finish: 'calls',
  })
})

test("the middleware ends a failed attempt's streamed reasoning without its signature", async () => {
  const attempts = SIGNED_TWICE.map(({ reasoning, signature: itemId, calls: [{ id, name, args }] }) => [
    { type: 'reasoning-start', id: itemId, providerMetadata: { openai: { itemId } } },
    { type: 'reasoning-delta', id: itemId, delta: reasoning },
    { type: 'reasoning-end', id: itemId, providerMetadata: { openai: { itemId } } },
    { type: 'tool-input-start', id, toolName: name },
    { type: 'tool-input-end', id },
    { type: 'tool-call', toolCallId: id, toolName: name, input: args },
    { type: 'finish', finishReason: { unified: 'tool-calls' }, usage: { inputTokens: {}, outputTokens: {} } },
  ])
  const mock = new MockLanguageModelV3({ doStream: async () => ({ stream: ReadableStream.from(attempts.shift()) }) })
  const model = wrapLanguageModel({ model: mock, middleware: toolxmlMiddleware({ mode: 'native' }) })
  const tools = Object.fromEntries(TOOLS.map(({ name, parameters }) => [name, { inputSchema: jsonSchema(parameters) }]))
  const reasoning = await streamText({ model, tools, prompt: 'Go.' }).reasoning
  expect(reasoning.map(({ providerMetadata }) => providerMetadata)).toEqual([{}, { openai: { itemId: 'two' } }])
})

test("a tool's schema is read anew when it changes, though the tools are kept between requests", async () => {
  const { fetch } = scripted(
    chat,
    [1, 2, 3].map(() => ({ calls: [call('t', '{"n":"2"}')] })),
  )
  const adapter = toolxmlFetch({ fetch })
  const argsWith = async (type) => {
    const tools = [{ name: 't', parameters: { type: 'object', properties: { n: { type } } } }]
    return (await chat.ask(adapter, { tools }, false)).calls[0].args
  }
  expect([await argsWith('string'), await argsWith('number'), await argsWith('string')]).toEqual([
    '{"n":"2"}',
    '{"n":2}',
    '{"n":"2"}',
  ])
})

test("llama.cpp's items, which have no index and are all done at the end, are told apart", async () => {
  const calls = [OSLO, call('clear', '{}')]
  const items = calls.map(({ id, name, args }) => ({ type: 'function_call', call_id: id, name, arguments: args }))
  const events = [
    { type: 'response.created', response: { id: 'r' } },
    ...items.flatMap((item) => [
      { type: 'response.output_item.added', item: { ...item, arguments: '' } },
      { type: 'response.function_call_arguments.delta', item_id: `fc_${item.call_id}`, delta: item.arguments },
    ]),
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { id: 'r', output: items } },
  ].map(named)
  const init = { method: 'POST', body: JSON.stringify({ ...responses.body({}), stream: true }) }
  const response = await toolxmlFetch({ fetch: async () => sse(...events) })(BASE_URL + responses.path, init)
  expect(await response.text()).toBe(events.join(''))
})

test.each(['messages', 'ollama'])('arguments that %s nests past any stack are asked for again', async (name) => {
  const deep = call('clear', `{"prefix":${'['.repeat(50_000)}${']'.repeat(50_000)}}`)
  const { fetch } = scripted(WIRES[name], [{ calls: [deep] }, { calls: [OSLO] }])
  expect((await WIRES[name].ask(toolxmlFetch({ fetch }), {}, false)).calls).toEqual([OSLO])
})

test('reasoning tokens that a server does not count toward the limit are no cut', async () => {
  const usage = { completion_tokens: 90, completion_tokens_details: { reasoning_tokens: 80 } }
  const { fetch } = scripted(chat, [() => Response.json({ ...JSON.parse(chat.whole({ calls: [OSLO] }, 1)), usage })])
  expect((await chat.ask(toolxmlFetch({ fetch }), { maxTokens: 50 }, false)).calls).toEqual([OSLO])
})
