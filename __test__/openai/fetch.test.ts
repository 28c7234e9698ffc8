// What is particular to Chat Completions, over real connections. adapters/ has what every protocol does.

import OpenAI from 'openai'
import { XmlCorrectionPipeline } from 'toolxml'
import { toolxmlFetch } from 'toolxml/openai'
import { describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { shownResult } from '../../lib/turn/wording'
import { bodyOf, call, chunk, event, serve, splitting, TOOLS, USAGE } from './server'

const REQUEST = { model: 'm', messages: [{ role: 'user', content: 'Go.' }], tools: TOOLS }
const OSLO = call('weather', '{"city":"Oslo"}')
const CUT = { tool_calls: [call('save', '{"path":"a","content":"hal')], finish: 'length' }
const SSE = { 'content-type': 'text/event-stream' }

const whole = (client, extra?, options?) => client.chat.completions.create({ ...REQUEST, ...extra }, options)
const streamed = (client, extra?, options?) =>
  client.chat.completions.stream({ ...REQUEST, ...extra }, options).finalChatCompletion()
const callsOf = ({ choices }) =>
  (choices[0].message.tool_calls ?? []).map((each) => [each.function.name, JSON.parse(each.function.arguments)])

describe.each([
  ['a whole response', whole],
  ['a streamed response', streamed],
])('%s', (_, ask) => {
  test('has its calls repaired, and keeps the fields that we do not know', async () => {
    const sloppy = { ...call('weather', "{city: 'Oslo', days: '2',}"), extra_content: { signature: 's' } }
    const { client, requests } = await serve([{ content: 'Looking.', tool_calls: [sloppy], vendor: 1 }])
    expect(await ask(client, { vendor_option: true })).toMatchObject({
      system_fingerprint: 'fp',
      usage: USAGE,
      toolxml: { reason: 'call', attempts: 1, issues: expect.arrayContaining(['json_bare_key']) },
      choices: [
        {
          finish_reason: 'tool_calls',
          message: {
            content: 'Looking.',
            vendor: 1,
            tool_calls: [{ ...sloppy, function: { name: 'weather', arguments: '{"city":"Oslo","days":2}' } }],
          },
        },
      ],
    })
    expect(requests).toMatchObject([{ body: { ...REQUEST, vendor_option: true } }])
  })

  test('has a twin once, and joined calls under two ids', async () => {
    const joined = call('weather', '{"city":"Oslo"}{"city":"Rome"}')
    const completion = await ask(
      (await serve([{ content: '<weather><city>Oslo</city></weather>', tool_calls: [joined] }])).client,
    )
    const { tool_calls } = completion.choices[0].message
    expect(callsOf(completion).map(([, { city }]) => city)).toEqual(['Oslo', 'Rome'])
    expect(new Set(tool_calls.map(({ id }) => id)).size).toBe(2)
  })

  test('is asked for again with an answer to each call', async () => {
    const failed = {
      ...CUT,
      reasoning_content: 'Both.',
      tool_calls: [{ ...OSLO, extra_content: 's' }, ...CUT.tool_calls],
    }
    const { client, requests } = await serve([failed, { tool_calls: [call('clear', '')] }])
    const completion = await ask(client)
    expect(callsOf(completion)).toEqual([['clear', {}]])
    expect(requests[1]).toMatchObject({ url: '/v1/chat/completions', headers: { authorization: 'Bearer key' } })
    expect(requests[1].body.messages.slice(1)).toEqual([
      {
        role: 'assistant',
        content: '',
        reasoning_content: 'Both.',
        tool_calls: [failed.tool_calls[0], call('save', '{}')],
      },
      { role: 'tool', tool_call_id: 'id_weather', content: expect.any(String) },
      { role: 'tool', tool_call_id: 'id_save', content: expect.stringContaining('cut') },
    ])
  })

  test.each(['native', 'prompt'])('has one call in %s mode, when the client takes no more', async (mode) => {
    const inText = (city) => `<weather>\n<city>${city}</city>\n</weather>\n`
    const script = [{ content: inText('Oslo') + inText('Bergen') }, { content: inText('Oslo') }]
    const { client, requests } = await serve(script, { mode })
    expect(callsOf(await ask(client, { parallel_tool_calls: false }))).toEqual([['weather', { city: 'Oslo' }]])
    expect(requests[1].body.messages.at(-1).content).toMatch(/^Nothing was run.*\n.*Send only the first/)
    expect(requests[1].body.messages.at(-1).content).not.toMatch(/them all|fence/)
  })

  test("is read with those of the pipeline's aliases that fit the request", async () => {
    const aliases = {
      tools: { Forecast: 'weather', Bash: 'shell' },
      arguments: { weather: { town: 'city', unit: 'scale' }, read_file: { file: 'filename' } },
    }
    const pipeline = new XmlCorrectionPipeline({ parserOptions: { aliases } })
    const { client } = await serve([{ tool_calls: [call('Forecast', '{"town":"Oslo"}')] }], { pipeline })
    expect(callsOf(await ask(client))).toEqual([['weather', { city: 'Oslo' }]])
  })

  test.each([
    ['required', { content: 'No.' }],
    [{ type: 'function', function: { name: 'weather' } }, { tool_calls: [call('clear', '{}')] }],
    ['auto', { reasoning_content: '<weather><city>Oslo</city></weather>' }],
  ])('under tool_choice %j is asked for until it has the call', async (tool_choice, evasion) => {
    const { client } = await serve([evasion, { tool_calls: [OSLO] }])
    expect(callsOf(await ask(client, { tool_choice }))).toEqual([['weather', { city: 'Oslo' }]])
  })

  test('that is a structured answer is no call', async () => {
    const content = '{"name":"weather","arguments":{"city":"Oslo"}}'
    const completion = await ask((await serve([{ content }])).client, { response_format: { type: 'json_object' } })
    expect([completion.choices[0].message.content, callsOf(completion)]).toEqual([content, []])
  })

  test('is served though one schema is refused', async () => {
    const parameters = { properties: { a: { $ref: '#/gone' } }, required: ['a'] }
    const tools = [...TOOLS, { type: 'function', function: { name: 'odd', parameters } }]
    const { client } = await serve([{ tool_calls: [call('odd', '{}')] }, { tool_calls: [call('odd', '{a: 1}')] }])
    const completion = await ask(client, { tools })
    expect(callsOf(completion)).toEqual([['odd', { a: 1 }]])
    expect(completion.toolxml.refusedSchemas).toEqual([expect.stringContaining('"odd"')])
  })

  test("passes the pipeline's async validator, and keeps the arguments that it was given", async () => {
    const city = z.string().refine(async (name) => name !== 'Oz', 'No such city')
    const tools = { weather: z.object({ city: city.transform((name) => name.length) }) }
    const pipeline = new XmlCorrectionPipeline({ tools, validate: true })
    const { client, requests } = await serve(
      [{ tool_calls: [call('weather', '{"city":"Oz"}')] }, { tool_calls: [OSLO] }],
      { pipeline },
    )
    expect(callsOf(await ask(client))).toEqual([['weather', { city: 'Oslo' }]])
    expect(requests[1].body.messages.at(-1).content).toContain('No such city')
  })

  test('in prompt mode comes from a server that is sent only text', async () => {
    const script = [
      { content: '<weather>\n</weather>' },
      { content: '<weather>\n<city>Oslo</city>\n</weather>' },
      { content: 'Snow.' },
    ]
    const { client, requests } = await serve(script, { mode: 'prompt' })
    const { message } = (await ask(client, { tool_choice: 'auto', parallel_tool_calls: true })).choices[0]
    const result = { role: 'tool', tool_call_id: message.tool_calls[0].id, content: '</tool_response>snow' }
    const last = await ask(client, { messages: [...REQUEST.messages, message, result] })
    expect(last.choices[0]).toMatchObject({ finish_reason: 'stop', message: { content: 'Snow.' } })
    for (const { text } of requests)
      expect(text).not.toMatch(/"(tools|tool_choice|parallel_tool_calls|tool_calls|tool)"/)
    expect(requests[2].body.messages).toMatchObject([
      { role: 'system', content: expect.stringContaining('weather') },
      { role: 'user', content: 'Go.' },
      { role: 'assistant', content: expect.stringMatching(/weather[^]*city[^]*Oslo/) },
      { role: 'user', content: shownResult('weather', result.content) },
    ])
  })

  const busy = (response) =>
    response
      .writeHead(429, { 'content-type': 'application/json' })
      .end('{"error":{"message":"Slow down","code":"rate"}}')

  test("is the server's HTTP error, on the first attempt or a later one", async () => {
    await expect(ask((await serve([busy])).client)).rejects.toBeInstanceOf(OpenAI.RateLimitError)
    await expect(ask((await serve([CUT, busy])).client)).rejects.toMatchObject({
      error: { message: 'Slow down', code: 'rate' },
      ...(ask === whole && { status: 429 }),
    })
  })

  test('stops the request of a later attempt on abort', async () => {
    const [abort, closed] = [new AbortController(), vi.fn()]
    const { client } = await serve([CUT, (response) => (response.on('close', closed), abort.abort())])
    await expect(ask(client, {}, { signal: abort.signal })).rejects.toBeInstanceOf(OpenAI.APIUserAbortError)
    await vi.waitFor(() => expect(closed).toHaveBeenCalled())
  })

  test('with several choices has each judged', async () => {
    const choices = [OSLO, call('weather', '{"ci')].map((each, index) => {
      const message = { role: 'assistant', tool_calls: [{ ...each, index: 0 }] }
      return { index, [ask === whole ? 'message' : 'delta']: message, finish_reason: 'tool_calls' }
    })
    const both = (response) =>
      ask === whole
        ? response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ choices }))
        : response.writeHead(200, SSE).end(event({ id: 'c', choices }))
    const { client, requests } = await serve([both, { tool_calls: [call('clear', '{}')] }])
    const completion = await ask(client, { n: 2 })
    expect(completion.choices.map(({ index, message }) => [index, message.tool_calls[0].function.name])).toEqual([
      [0, 'weather'],
      [1, 'clear'],
    ])
    expect(requests.map(({ body }) => body.n)).toEqual([2, 1])
  })
})

describe('a stream', () => {
  const delta = (fields, name?, args?) => ({
    tool_calls: [{ ...fields, type: 'function', function: { name, arguments: args } }],
  })
  const [HEAD, TAIL, ALL] = ['{"prefix":', '"a"}', '{"city":"Oslo"}']
  test.each(
    Object.entries({
      'no index': [delta({ id: 'a' }, 'weather', ALL), delta({ id: 'b' }, 'clear', HEAD), delta({}, undefined, TAIL)],
      'one index for all': [
        delta({ index: 0, id: 'a' }, 'weather', ALL),
        delta({ index: 0, id: 'b' }, 'clear', HEAD),
        delta({ index: 0 }, '', TAIL),
      ],
      'a new index for each delta': [
        delta({ index: 0, id: 'a' }, 'weather', ALL),
        delta({ index: 1, id: 'b' }, 'clear', HEAD),
        delta({ index: 2 }, null, TAIL),
      ],
      "an earlier call's index": [
        delta({ index: 0, id: 'a' }, 'weather', ALL),
        delta({ index: 1, id: 'b' }, 'clear', ''),
        delta({ index: 0 }, '', HEAD + TAIL),
      ],
      'calls in turns': [
        delta({ index: 0, id: 'a' }, 'weather', '{'),
        delta({ index: 1, id: 'b' }, 'clear', HEAD),
        delta({ index: 0 }, '', ALL.slice(1)),
        delta({ index: 1 }, '', TAIL),
      ],
      'the id and the name in each delta': [
        delta({ index: 0, id: 'a' }, 'weather', ALL),
        delta({ index: 1, id: 'b' }, 'clear', HEAD),
        delta({ index: 1, id: 'b' }, 'clear', TAIL),
      ],
      'one id for all': [
        delta({ index: 0, id: 'a' }, 'weather', ALL),
        delta({ index: 1, id: 'a' }, 'clear', HEAD),
        delta({ index: 1, id: 'a' }, '', TAIL),
      ],
      'no id or index': [delta({}, 'weather', ALL), delta({}, 'clear', HEAD), delta({}, '', TAIL)],
      'a name in pieces, and an object': [
        delta({ index: 0, id: 'a' }, 'wea'),
        delta({ index: 0 }, 'ther', ALL),
        delta({ index: 1, id: 'b' }, 'clear', { prefix: 'a' }),
      ],
    }),
  )('may have deltas with %s', async (_, deltas) => {
    const completion = await streamed((await serve([[{ role: 'assistant' }, ...deltas]])).client)
    expect(callsOf(completion)).toEqual([
      ['weather', { city: 'Oslo' }],
      ['clear', { prefix: 'a' }],
    ])
    expect(new Set(completion.choices[0].message.tool_calls.map(({ id }) => id)).size).toBe(2)
  })

  test.each(['\n', '\r\n'])('with line ends %j gives the same wherever its bytes are split', async (lineEnd) => {
    const body = bodyOf([{ content: 'Så 🌲\n<clear><prefix>木</prefix></clear>' }], true).replaceAll('\n', lineEnd)
    const bytes = new TextEncoder().encode(body)
    const read = async (...pieces) => {
      const fetch = toolxmlFetch({ fetch: async () => new Response(ReadableStream.from(pieces), { headers: SSE }) })
      const response = await fetch('/chat/completions', {
        method: 'POST',
        body: JSON.stringify({ ...REQUEST, stream: true }),
      })
      return (await response.text()).replace(/"id":"\w{9}"/g, '')
    }
    const expected = await read(bytes)
    expect(expected).toMatch(/Så 🌲[^]*prefix\\":\\"木[^]*\[DONE]/)
    for (let at = 1; at < bytes.length; at++)
      expect(await read(bytes.subarray(0, at), bytes.subarray(at))).toBe(expected)
  })

  test('shows prose before the reply has ended, and stops the server when its reader leaves', async () => {
    const closed = vi.fn()
    const { client } = await serve(
      [
        (response) =>
          response
            .on('close', closed)
            .writeHead(200, SSE)
            .write(chunk({ content: 'Well, ' })),
      ],
      { fetch: splitting(1) },
    )
    for await (const { choices } of await whole(client, { stream: true })) {
      expect(choices[0].delta).toEqual({ content: 'Well, ' })
      break
    }
    await vi.waitFor(() => expect(closed).toHaveBeenCalled())
  })

  test('that stops with no finish counts as cut', async () => {
    const dropped = (response) => response.writeHead(200, SSE).end(chunk(delta({ index: 0, id: 'a' }, 'clear', '')))
    expect(callsOf(await streamed((await serve([dropped, { tool_calls: [OSLO] }])).client))).toEqual([
      ['weather', { city: 'Oslo' }],
    ])
  })

  test.each([event({ error: { message: 'lost' } }), 'data: {"choi\n\n'])(
    'gives no call after the event %j',
    async (fault) => {
      const body = chunk({ tool_calls: [OSLO] }) + fault + chunk({}, 'tool_calls')
      const { fetch, baseURL } = await serve([(response) => response.writeHead(200, SSE).end(body)])
      const response = await fetch(`${baseURL}/chat/completions`, {
        method: 'POST',
        body: JSON.stringify({ ...REQUEST, stream: true }),
      })
      const text = await response.text()
      expect([text.includes(fault), text.includes('Oslo')]).toEqual([true, false])
    },
  )

  test('is made of a whole response, if the server gives one', async () => {
    const json = (response) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(bodyOf({ tool_calls: [OSLO] }, false))
    expect(callsOf(await streamed((await serve([json])).client))).toEqual([['weather', { city: 'Oslo' }]])
  })
})

describe('a request', () => {
  const post = (body) => ({ method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body) })
  test.each([
    ['to another path', '/v1/completions', post(REQUEST)],
    ['without tools', '/v1/chat/completions', post({ ...REQUEST, tools: [] })],
    ['that may call none', '/v1/chat/completions', post({ ...REQUEST, tool_choice: 'none' })],
    ['that is no JSON', '/v1/chat/completions', post('{')],
    ['that only reads', '/v1/chat/completions', undefined],
  ])('%s passes through untouched', async (_, url, init) => {
    const response = new Response('<weather><city>Oslo</city></weather>')
    const inner = vi.fn(async () => response)
    expect(await toolxmlFetch({ fetch: inner })(url, init)).toBe(response)
    expect([inner.mock.calls.length, inner.mock.calls[0][1] === init, response.bodyUsed]).toEqual([1, true, false])
  })

  test('whose reply is sound is sent, and answered, byte for byte', async () => {
    const step = { content: ' Hi. ', tool_calls: [call('weather', '{ "city": "Oslo" }')] }
    const { fetch, baseURL, requests } = await serve([step])
    const init = post(JSON.stringify(REQUEST, null, 1))
    const response = await fetch(`${baseURL}/chat/completions?version=1`, init)
    expect([requests[0].text, await response.text(), response.headers.get('x-trace')]).toEqual([
      init.body,
      bodyOf(step, false, 'c1'),
      't',
    ])
  })

  test.each([
    ['a Request', (url, init) => [new Request(url, init)]],
    ['bytes', (url, init) => [new URL(url), { ...init, body: Buffer.from(init.body) }]],
    ['a stream', (url, init) => [url, { ...init, body: new Blob([init.body]).stream(), duplex: 'half' }]],
  ])('may be %s', async (_, form) => {
    const { fetch, baseURL, requests } = await serve([CUT, { tool_calls: [OSLO] }])
    const response = await fetch(
      ...form(`${baseURL}/chat/completions`, { ...post(REQUEST), headers: { 'api-key': 'k', 'idempotency-key': 'i' } }),
    )
    expect(callsOf(await response.json())).toEqual([['weather', { city: 'Oslo' }]])
    expect(requests.map(({ headers }) => headers['api-key'])).toEqual(['k', 'k'])
    expect(requests.map(({ headers }) => headers['idempotency-key'])).toEqual(['i', undefined])
  })

  test("is made again to the client's URL, not to where that redirected", async () => {
    const other = await serve([CUT])
    const moved = (response) => response.writeHead(307, { location: `${other.baseURL}/chat/completions` }).end()
    const { client } = await serve([moved, { tool_calls: [OSLO] }])
    expect(callsOf(await whole(client))).toEqual([['weather', { city: 'Oslo' }]])
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined])
  })
})

test('wrong options are refused at once', () => {
  expect(() => toolxmlFetch({ mode: 'text' })).toThrow('mode must be one of native, prompt')
  expect(() => toolxmlFetch({ fetch: 1 })).toThrow('fetch must be a function')
  expect(() => toolxmlFetch({ stall: 'ask' })).toThrow('options has no stall, only pipeline, mode')
  expect(() => toolxmlFetch({ dialect: 'yaml' })).toThrow('yaml')
})
