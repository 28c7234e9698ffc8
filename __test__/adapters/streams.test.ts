// What every protocol does with the bytes of a response, and with its connection.

import { once } from 'node:events'
import { createServer } from 'node:http'
import fc from 'fast-check'
import { XmlCorrectionPipeline } from 'toolxml'
import { toolxmlMiddleware } from 'toolxml/ai-sdk'
import { toolxmlFetch } from 'toolxml/openai'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { runs } from '../parser/support'
import { BASE_URL, call, pieces, type Say, scripted, streamOf, TOOLS, type Wire } from './script'
import { WIRES } from './wires'

const LEAKED = '<tool_call>\n{"name": "weather", "arguments": {"city": "Oslo"}}\n</tool_call>'
const LONG = 'word '.repeat(12)

const PHRASES =
  'Så 🌲 木. |If a < b, |read(fd, buf) |<b>bold</b> |\n|\n\n|  |One.|{ "a": 1 } |The `<think>` tag |[1] |the weather is'
const QUOTE = `\nLike this:\n\`\`\`\n${LEAKED}\n\`\`\`\nThat is the form. `
const prose = fc.array(fc.constantFrom(...PHRASES.split('|'), QUOTE), { maxLength: 6 }).map((parts) => parts.join(''))
const soundCall = fc.oneof(
  fc.stringMatching(/^[a-zæ,:{} ]{1,20}$/).map((content) => call('save', JSON.stringify({ path: 'a', content }))),
  fc.bigInt(1n, 10n ** 19n).map((id) => call('order', `{"id": ${id}, "note": null}`)),
  fc.constant(call('clear', '{}')),
)
const soundReply: fc.Arbitrary<Say> = fc.record(
  {
    text: fc
      .tuple(fc.constantFrom('', '<think>\nHm.\n</think>\n', 'Hm.\n</think>\n'), prose)
      .map((both) => both.join('')),
    reasoning: fc.constant('Let me see 🌲.'),
    signature: fc.constant('sig'),
    calls: fc
      .array(soundCall, { minLength: 1, maxLength: 3 })
      .map((all) => all.map((each, at) => ({ ...each, id: `id${at}` }))),
  },
  { requiredKeys: ['text'] },
)

const post = (wire: Wire, stream: boolean) => ({ method: 'POST', body: JSON.stringify({ ...wire.body({}), stream }) })

function through(wire: Wire, chunks: (string | Uint8Array)[], stream = true, options = {}): Promise<Response> {
  const headers = { 'content-type': stream ? wire.contentType : 'application/json' }
  const fetch = toolxmlFetch({ ...options, fetch: async () => new Response(streamOf(chunks), { headers }) })
  return fetch(BASE_URL + wire.path, post(wire, stream))
}

/** A server whose events the test sends one by one, and the chunks that the client has had. */
async function manual(wire: Wire) {
  let server: ReadableStreamDefaultController
  const body = new ReadableStream({ start: (controller) => void (server = controller) })
  const fetch = toolxmlFetch({
    fetch: async () => new Response(body, { headers: { 'content-type': wire.contentType } }),
  })
  const got: string[] = []
  const response = await fetch(BASE_URL + wire.path, post(wire, true))
  const ended = response.body.pipeTo(
    new WritableStream({ write: (bytes) => void got.push(Buffer.from(bytes).toString()) }),
  )
  return { got, send: (event) => server.enqueue(Buffer.from(event)), end: () => (server.close(), ended) }
}

function useClock() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] })
  onTestFinished(() => void vi.useRealTimers())
}

describe.each(Object.entries(WIRES))('%s', (name, wire) => {
  test('a sound response reaches the client byte for byte, wherever it is split', async () => {
    const cuts = fc.array(fc.nat(), { maxLength: 40 })
    const property = fc.asyncProperty(
      soundReply,
      cuts,
      fc.boolean(),
      fc.boolean(),
      async (say, places, stream, isCrLf) => {
        const text = stream ? wire.events(say, 1).join('') : wire.whole(say, 1)
        const bytes = Buffer.from(isCrLf ? text.replaceAll('\n', '\r\n') : text)
        const ends = [...places.map((place) => place % bytes.length), bytes.length].sort((a, b) => a - b)
        const chunks = ends.map((end, at) => bytes.subarray(ends[at - 1] ?? 0, end))
        expect(await (await through(wire, chunks, stream)).text()).toBe(bytes.toString())
      },
    )
    await fc.assert(property, runs(60))
  })

  test('a stream that comes one byte at a time is the same, sound or not', async () => {
    const read = async (chunks) =>
      (await (await through(wire, chunks)).text()).replace(/"(fc_)?\w{9}"|"created_at":"2.*?"/g, '')
    for (const say of [{ text: 'Så 🌲', calls: [call('clear', '{}')] }, { text: `Så 🌲\n${LEAKED}` }]) {
      const bytes = Buffer.from(wire.events(say, 1).join(''))
      expect(await read(Array.from(bytes, (byte) => Uint8Array.of(byte)))).toBe(await read([bytes]))
    }
  })

  test('prose and reasoning are shown while they come, also after a quoted call', async () => {
    const { got, send, end } = await manual(wire)
    const text = `<think>Hm.</think>\nLike this:\n\`\`\`\n${LEAKED}\n\`\`\`\nAnd so it goes on and on`
    const events = wire.events({ reasoning: 'First this.', text }, 1)
    const upTo = events.findLastIndex((event) => event.includes(`"${pieces(text).at(-2)}"`)) + 1
    events.slice(0, upTo).forEach(send)
    await vi.waitFor(() => expect(got.join('')).toBe(events.slice(0, upTo).join('')))
    await end()
  })

  test('the client hears something each second while a call is held, and nothing while the server is silent', async () => {
    useClock()
    const { got, send, end } = await manual(wire)
    const text = LEAKED.replace('Oslo', LONG)
    const events = wire.events({ text }, 1)
    let silence = 0
    for (const event of events.slice(0, -1)) {
      const count = got.length
      send(event)
      await vi.advanceTimersByTimeAsync(140)
      silence = got.length > count ? 0 : silence + 140
      expect(silence).toBeLessThan(1000)
    }
    await vi.advanceTimersByTimeAsync(1000)
    const count = got.length
    await vi.advanceTimersByTimeAsync(60_000)
    expect([got.length, got.some(wire.isHeartbeat)]).toEqual([count, true])
    send(events.at(-1))
    await end()
    // The maker's client takes the heartbeats.
    const replayed = async () => new Response(streamOf(got), { headers: { 'content-type': wire.contentType } })
    vi.useRealTimers()
    expect((await wire.ask(replayed, {}, true)).calls).toMatchObject([{ args: JSON.stringify({ city: LONG }) }])
  })

  test.each([
    ['text/html', '<html>Sign in</html>'],
    ['application/json', '{"status":"queued"}'],
    ['text/event-stream', ': hello\n\ndata: {"other":1}\n\ndata: plain'],
    ['text/plain', 'OK'],
  ])("what is not the protocol's passes as it came: %s", async (type, body) => {
    for (const stream of [true, false]) {
      const fetch = toolxmlFetch({ fetch: async () => new Response(body, { headers: { 'content-type': type } }) })
      const response = await fetch(BASE_URL + wire.path, post(wire, stream))
      expect([response.status, response.headers.get('content-type'), await response.text()]).toEqual([200, type, body])
    }
  })

  test.each([{ calls: [call('clear', '{}')] }, { text: LEAKED }])('an unknown event passes, beside %j', async (say) => {
    const unknown = name === 'ollama' ? '{"news":1}\n' : 'event: news\ndata: {"type":"news"}\n\n'
    const text = await (await through(wire, wire.events(say, 1).toSpliced(-1, 0, unknown))).text()
    expect(text.split(unknown)).toHaveLength(2)
  })

  test.each([true, false])('a 19-digit id keeps its digits beside a repair (streamed: %s)', async (stream) => {
    const say = { calls: [call('order', '{"id":1234567890123456789}'), call('weather', '{"city":"Oslo","days":"2"}')] }
    const text = await (await through(wire, stream ? wire.events(say, 1) : [wire.whole(say, 1)], stream)).text()
    expect(text).toMatch(/"repaired"/)
    expect(text).toMatch(/:1234567890123456789}/)
  })

  test.each(['native', 'prompt'])("a 19-digit id in the history keeps its digits in %s mode's retry", async (mode) => {
    const { fetch, requests } = scripted(wire, [{ text: '<weather>\n</weather>' }, { text: 'No.' }])
    const body = JSON.stringify(
      wire.body({ history: [{ ...call('order', '{"id":777}'), result: 'ok' }], extra: { stream: false } }),
    )
    await toolxmlFetch({ fetch, mode })(BASE_URL + wire.path, {
      method: 'POST',
      body: body.replace('777', '1234567890123456789'),
    })
    expect(requests[1].text).toMatch(/[:>] ?1234567890123456789[}<]/)
  })

  test('a stream that breaks off inside a call counts as cut', async () => {
    const events = wire.events({ calls: [call('clear', '{}')] }, 1)
    const upTo = events.findIndex((event) => event.includes('id_clear')) + 1
    const dropped = () => new Response(streamOf([...events.slice(0, upTo), events[upTo].slice(0, 20)]))
    const { fetch } = scripted(wire, [dropped, { text: LEAKED }])
    expect((await wire.ask(toolxmlFetch({ fetch }), {}, true)).calls).toMatchObject([{ name: 'weather' }])
  })

  test('a stream that never ends its call is stopped at the limit', async () => {
    const cancel = vi.fn()
    const events = wire.events({ calls: [call('save', '{"path":"a","content":"xxxxxxxxxx"}')] }, 1)
    const piece = events.findLast((event) => /"xxxxx"|"done":false/.test(event))
    const start = events.slice(0, events.indexOf(piece))
    const body = new ReadableStream({
      pull: (controller) => controller.enqueue(Buffer.from(start.shift() ?? piece)),
      cancel,
    })
    const pipeline = new XmlCorrectionPipeline({ parserOptions: { limits: { maxLength: 1000 } } })
    const fetch = toolxmlFetch({ pipeline, fetch: async () => new Response(body) })
    await expect(wire.ask(fetch, {}, true)).rejects.toThrow('(maxLength) of 1000')
    await vi.waitFor(() => expect(cancel).toHaveBeenCalled())
  })

  test('a client that does not read holds the server back, and one that leaves stops it', async () => {
    const events = wire.events({ text: 'word '.repeat(500) }, 1)
    const [total, cancel] = [events.length, vi.fn()]
    const body = new ReadableStream({ pull: (controller) => controller.enqueue(Buffer.from(events.shift())), cancel })
    const response = await toolxmlFetch({ fetch: async () => new Response(body) })(
      BASE_URL + wire.path,
      post(wire, true),
    )
    await new Promise(setImmediate)
    expect(total - events.length).toBeLessThan(10)
    await response.body.cancel()
    await vi.waitFor(() => expect(cancel).toHaveBeenCalled())
  })

  test('connections are used again, after a repair and a retry too', async () => {
    const says = [{ text: 'Hi.' }, { text: LEAKED }, { calls: [call('save', '{}')] }, { text: 'No.' }]
    let [requests, connections] = [0, 0]
    const server = createServer(async (request, response) => {
      await request.toArray()
      response.writeHead(200, { 'content-type': wire.contentType }).write(wire.events(says[requests++ % 4], 1).join(''))
      // The body ends a moment after its last event.
      setImmediate(() => response.end())
    }).on('connection', () => connections++)
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void server.close().closeAllConnections())
    const fetch = toolxmlFetch()
    while (requests < 20)
      await (await fetch(`http://127.0.0.1:${server.address().port}${wire.path}`, post(wire, true))).text()
    expect(connections).toBeLessThanOrEqual(4)
  })

  test.each([true, false])(
    'a retry that meets a closed connection is sent once more (streamed: %s)',
    async (stream) => {
      const broken = { calls: [call('save', '{}')] }
      const closed = () => Promise.reject(new TypeError('fetch failed'))
      const ask = (...says) => wire.ask(toolxmlFetch({ fetch: scripted(wire, says).fetch }), {}, stream)
      expect((await ask(broken, closed, { text: LEAKED })).calls).toMatchObject([{ name: 'weather' }])
      await expect(ask(broken, closed, closed, { text: LEAKED })).rejects.toThrow()
      // The first request is the client's own, to send again or not.
      await expect(ask(closed, { text: LEAKED })).rejects.toThrow()
    },
  )
})

describe('the middleware', () => {
  const tools = TOOLS.map(({ name, parameters }) => ({ type: 'function', name, inputSchema: parameters }))
  const block = (type, whole) => [
    { type: `${type}-start`, id: type },
    ...pieces(whole).map((delta) => ({ type: `${type}-delta`, id: type, delta })),
    { type: `${type}-end`, id: type },
  ]
  const finish = { type: 'finish', finishReason: { unified: 'stop' }, usage: { inputTokens: {}, outputTokens: {} } }
  const open = (stream, mode) =>
    toolxmlMiddleware({ mode }).wrapStream({
      params: { prompt: [], tools },
      model: { doStream: async () => ({ stream }) },
    })

  test("in native mode gives a sound reply's own parts, in order", async () => {
    const property = fc.asyncProperty(soundReply, async ({ text, reasoning, calls = [] }) => {
      const parts = [
        { type: 'stream-start', warnings: [] },
        ...block('reasoning', reasoning),
        ...block('text', text),
        ...calls.map(({ id, name, args }) => ({ type: 'tool-call', toolCallId: id, toolName: name, input: args })),
        finish,
      ]
      const got = []
      for await (const part of (await open(ReadableStream.from(parts), 'native')).stream) got.push(part)
      expect(got).toEqual([...parts.slice(0, -1), { ...finish, providerMetadata: { toolxml: expect.anything() } }])
    })
    await fc.assert(property, runs(60))
  })

  test('sends something each second while a call is held', async () => {
    useClock()
    let model: ReadableStreamDefaultController
    const { stream } = await open(new ReadableStream({ start: (controller) => void (model = controller) }), 'native')
    const times = [Date.now()]
    const ended = stream.pipeTo(new WritableStream({ write: () => void times.push(Date.now()) }))
    for (const part of [...block('text', LEAKED.replace('Oslo', LONG)), finish]) {
      model.enqueue(part)
      await vi.advanceTimersByTimeAsync(140)
    }
    model.close()
    await ended
    expect(times.at(-1) - times[0]).toBeGreaterThan(3000)
    expect(Math.max(...times.slice(1).map((time, at) => time - times[at]))).toBeLessThan(1000)
  })
})
