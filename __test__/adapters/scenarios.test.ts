// One list of scenarios, run against each protocol through its maker's own client, and against the middleware.

import { XmlCorrectionPipeline } from 'toolxml'
import { toolxmlMiddleware } from 'toolxml/ai-sdk'
import { toolxmlFetch } from 'toolxml/openai'
import { subscribe } from 'toolxml/telemetry'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { askWithSdk } from './middleware'
import { call, type Request, scripted, type Step, TOOLS } from './script'
import { WIRES } from './wires'

vi.stubGlobal('AI_SDK_LOG_WARNINGS', false)

const OSLO = call('weather', '{"city":"Oslo"}')
const LEAKED = '<tool_call>\n{"name": "weather", "arguments": {"city": "Oslo"}}\n</tool_call>'
const UNMARKED = '{"name": "clear", "arguments": {}}'
const SLOPPY = call('weather', '{"city":"Oslo","days":"2"}')
const lacking = (path: string) => ({ calls: [call('save', `{"path":"${path}"}`, `id_${path}`)] })
const cut = (content: string) => ({ calls: [call('save', `{"path":"a","content":"${content}"}`)], finish: 'length' })
const UNREAD = 'Failed to parse input at pos 3: <tool_call>'

const argsOf = ({ calls }) => calls.map(({ name, args }) => [name, JSON.parse(args)])
const WEATHER = [['weather', { city: 'Oslo' }]]
const twice = () => new XmlCorrectionPipeline({ maxCorrectionAttempts: 2 })
/** Each client keeps an error's body in fields of its own. */
const told = (error) => JSON.stringify({ message: error.message, ...error })

const ADAPTERS = [...Object.keys(WIRES), 'middleware'].flatMap((name) => [
  [name, 'whole'],
  [name, 'streamed'],
])

describe.each(ADAPTERS)('%s, %s', (name, form) => {
  const wire = WIRES[name] ?? WIRES.chat
  const isStreamed = form === 'streamed'
  const testIf = (holds: boolean) => (holds ? test : Object.assign(() => {}, { each: () => () => {} }))

  function setUp(script: Step[], given = {}) {
    const { fetch, requests } = scripted(wire, script)
    const reports = []
    const options = { mode: 'native', onReport: (report) => reports.push(report), ...given }
    const adapter = name === 'middleware' ? toolxmlMiddleware(options) : toolxmlFetch({ ...options, fetch })
    const ask = (request: Request = {}) =>
      name === 'middleware' ? askWithSdk(fetch, adapter, request, isStreamed) : wire.ask(adapter, request, isStreamed)
    return { ask, requests, reports }
  }

  async function expectUntouched(step: Step, options = {}, request: Request = {}) {
    const { ask, requests, reports } = setUp([step], options)
    const plain = scripted(wire, [step])
    const without =
      name === 'middleware'
        ? askWithSdk(plain.fetch, undefined, request, isStreamed)
        : wire.ask(plain.fetch, request, isStreamed)
    const { raw, text, calls, finish, usage } = await without
    const got = await ask(request)
    // The SDK's errors hold a stack.
    expect(JSON.stringify(got.raw)).toBe(JSON.stringify(raw))
    expect(got).toMatchObject({ text, calls, finish, usage })
    expect(requests.map((each) => each.text)).toEqual([plain.requests[0].text])
    return reports
  }

  describe('sound traffic', () => {
    test.each(
      Object.entries({
        'an answer with reasoning in its text': { text: '<think>\nHm, a < b.\n</think>\n\nIt is <b>cold</b>.' },
        'an answer that is cut': { text: 'It is co', finish: 'length' },
        'a quoted call': { text: `Never run this:\n\n\`\`\`\n${LEAKED}\n\`\`\`\n\nIt is only an example.` },
        'an unmarked call beside prose': {
          text: 'It takes this form.\n{"name": "weather", "arguments": {"city": "Oslo"}}',
        },
        'signed reasoning, prose and two calls': {
          reasoning: 'Both are needed.',
          signature: 'sig',
          text: 'Looking.',
          calls: [call('weather', '{ "city": "Oslo" }'), call('clear', '{}')],
        },
        'a 19-digit id and a null': { calls: [call('order', '{"id":1234567890123456789,"note":null}')] },
        'a string with commas and a tab': { calls: [call('save', '{"path":"C:\\tmp","content":"a, b, c"}')] },
      }),
    )('passes as it came: %s', async (_, say) => {
      expect(await expectUntouched(say)).toMatchObject([{ action: 'passed', attempts: 1, promoted: [], repaired: [] }])
    })

    test.each([{ enabled: false }, { shadow: true }])(
      'is all traffic to a pipeline with %j, which records',
      async (config) => {
        const pipeline = new XmlCorrectionPipeline(config)
        for (const say of [{ calls: [SLOPPY] }, { text: LEAKED }, lacking('a')]) {
          expect(await expectUntouched(say, { pipeline })).toMatchObject([{ action: 'passed', attempts: 1 }])
        }
        expect(pipeline.stats().replies).toBe(3)
      },
    )

    testIf(name !== 'ollama')('is any reply when no tool may be called', async () => {
      expect(await expectUntouched({ text: LEAKED }, {}, { choice: 'none' })).toEqual([])
    })
  })

  describe('a repair', () => {
    test('mends a native call, and leaves the text and the sound call beside it', async () => {
      const { ask } = setUp([{ text: '<think>Hm.</think>Looking.', calls: [call('clear', '{}'), SLOPPY] }])
      const result = await ask()
      expect(argsOf(result)).toEqual([
        ['clear', {}],
        ['weather', { city: 'Oslo', days: 2 }],
      ])
      expect(result).toMatchObject({
        text: '<think>Hm.</think>Looking.',
        finish: 'calls',
        calls: [{ id: 'id_clear' }, { id: 'id_weather' }],
        report: { action: 'repaired', reason: 'call', attempts: 1, promoted: [] },
      })
    })

    test.each([
      [`Looking.\n${LEAKED}`, 'Looking.\n'],
      [`\n\n${LEAKED}\n`, ''],
      [`${LEAKED}\nThat is all.`, '\nThat is all.'],
      [`The form is:\n${UNMARKED}\nSo:\n${LEAKED}`, `The form is:\n${UNMARKED}\nSo:\n`],
      [`<think>Hm.</think>${LEAKED}`, '<think>Hm.</think>'],
    ])('promotes the call in %j, and reports it', async (said, text) => {
      const result = await setUp([{ reasoning: 'Look it up.', text: said }]).ask()
      expect(argsOf(result)).toEqual(WEATHER)
      expect(result).toMatchObject({ text, finish: 'calls', calls: [{ id: expect.stringMatching(/^[a-z\d]{9}$/i) }] })
      expect(result.report).toMatchObject({
        action: 'repaired',
        promoted: [{ id: result.calls[0].id, name: 'weather' }],
      })
    })

    test('gives two calls under one id an id each', async () => {
      const { calls } = await setUp([{ calls: [OSLO, { ...OSLO, args: '{"city":"Rome"}' }] }]).ask()
      expect([calls.length, new Set(calls.map(({ id }) => id)).size]).toEqual([2, 2])
    })
  })

  describe('an unsafe reply', () => {
    test("is asked for again, and the usage is the returned attempt's", async () => {
      const { ask, requests } = setUp([{ calls: [OSLO, ...lacking('a').calls] }, { calls: [call('clear', '{}')] }])
      const result = await ask()
      expect(argsOf(result)).toEqual([['clear', {}]])
      expect(result).toMatchObject({ usage: 200, finish: 'calls', report: { action: 'asked_again', attempts: 2 } })
      expect(JSON.stringify(result.report.usage)).toMatch(/:300\b/)
      // Each call comes again, and is answered.
      for (const id of ['id_weather', 'id_a']) expect(requests[1].text.split(`"${id}"`)).toHaveLength(3)
    })

    test.each([
      ['whose closed JSON was cut', cut('hal'), undefined],
      ["whose tokens reach the request's limit", { ...cut('hal'), finish: undefined, tokens: 50 }, 50],
      [
        'with a broken call in its text',
        { text: '<tool_call>\n{"name": "save", "arguments": {"path": "a"}}\n</tool_call>\n' },
        undefined,
      ],
    ])('%s gives no call', async (_, first, maxTokens) => {
      const result = await setUp([first, { calls: [OSLO] }]).ask({ maxTokens })
      expect([argsOf(result), result.text]).toEqual([WEATHER, ''])
    })

    test('stays in the report when the retry ends in text', async () => {
      const result = await setUp([lacking('a'), { text: 'I cannot.' }]).ask()
      expect(result).toMatchObject({ text: 'I cannot.', calls: [], finish: 'stop' })
      expect(result.report).toMatchObject({ reason: 'text', issues: ['missing_argument'] })
    })

    test('has its prose apart from the next, if it was shown', async () => {
      const script = [
        { text: 'Saving it.', ...lacking('a') },
        { text: 'Once more.', calls: [OSLO] },
      ]
      expect((await setUp(script).ask()).text).toBe(isStreamed ? 'Saving it.\n\nOnce more.' : 'Once more.')
    })

    test('leaves no reasoning open in the text that was shown', async () => {
      const script = [{ text: `<think>Hm.</think>${LEAKED.replace('city', 'days')}` }, { text: 'No.' }]
      expect((await setUp(script).ask()).text).toBe(isStreamed ? '<think>Hm.</think>\n\nNo.' : 'No.')
    })

    test('ends in an error when the turn gives up', async () => {
      const { ask, reports } = setUp([lacking('a'), lacking('b')], { pipeline: twice() })
      const error = await ask().catch((thrown) => thrown)
      expect(told(error)).toMatch(name === 'ollama' ? /no safe tool call/ : /tool_call_failed[^]*"attempts":2/)
      if (!isStreamed) expect(error.status ?? error.status_code ?? error.statusCode).toBe(422)
      expect(reports).toMatchObject([{ action: 'gave_up', reason: 'max_attempts', issues: ['missing_argument'] }])
    })

    test('ends as cut, with no call, when the turn gives up after a cut', async () => {
      const script = [cut('a'), { ...cut('b'), finish: undefined, tokens: 50 }]
      const result = await setUp(script, { pipeline: twice() }).ask({ maxTokens: 50 })
      expect(result).toMatchObject({ calls: [], finish: 'length', text: '', report: { action: 'gave_up' } })
    })

    test('gives its own failure when the retry overflows the context', async () => {
      const overflow = { status: 400, error: 'the request exceeds the available context size' }
      expect(await setUp([cut('a'), overflow]).ask()).toMatchObject({ calls: [], finish: 'length', usage: 100 })
      const error = await setUp([lacking('a'), overflow])
        .ask()
        .catch((thrown) => thrown)
      expect(told(error)).toMatch(/no safe tool call.*retry_refused.*content/)
    })

    testIf(name !== 'ollama')('that a filter took away is neither run nor asked for again', async () => {
      const result = await setUp([{ calls: [OSLO], finish: 'filter' }]).ask()
      expect(result).toMatchObject({ calls: [], finish: 'filter' })
    })

    test('past the length limit is a clear error', async () => {
      const pipeline = new XmlCorrectionPipeline({ parserOptions: { limits: { maxLength: 200 } } })
      const long = { calls: [call('save', JSON.stringify({ path: 'a', content: 'x'.repeat(400) }))] }
      expect(
        told(
          await setUp([long], { pipeline })
            .ask()
            .catch((thrown) => thrown),
        ),
      ).toContain('(maxLength) of 200')
    })
  })

  describe("a server's error", () => {
    test.each([500, undefined])("on the model's markup (status %s) is a failed attempt", async (status) => {
      const failed = { error: UNREAD, status }
      const result = await setUp([failed, failed, { calls: [OSLO] }]).ask()
      expect([argsOf(result), result.report]).toMatchObject([WEATHER, { attempts: 3, issues: ['server_parse_error'] }])
    })

    test.each([500, undefined])('(status %s) is the first, if no attempt succeeds', async (status) => {
      const { ask } = setUp(
        [
          { error: `${UNREAD} one`, status },
          { error: `${UNREAD} two`, status },
        ],
        { pipeline: twice() },
      )
      expect(told(await ask().catch((thrown) => thrown))).toContain('<tool_call> one')
    })

    test('of another kind reaches the client, from any attempt', async () => {
      const busy = { status: 429, error: 'Slow down' }
      for (const script of [[busy], [lacking('a'), busy], [{ calls: [OSLO], error: 'Slow down' }]]) {
        // The middleware tries a later request of a stream again, as the SDK does a first one.
        const wait = () => Response.json(wire.error('Slow down'), { status: 429, headers: { 'retry-after-ms': '1' } })
        const steps = script.length > 1 ? [script[0], wait, wait, wait] : script
        expect(
          told(
            await setUp(steps)
              .ask()
              .catch((thrown) => thrown),
          ),
        ).toContain('Slow down')
      }
    })
  })

  testIf(name !== 'ollama').each(['required', 'weather'])(
    'the tool choice %s is asked for until it is met',
    async (choice) => {
      const { ask, requests } = setUp([{ text: 'No.' }, { calls: [OSLO] }])
      expect(argsOf(await ask({ choice }))).toEqual(WEATHER)
      expect(wire.offered(requests[1].body)).toEqual(
        choice === 'weather' ? ['weather'] : TOOLS.map((tool) => tool.name),
      )
    },
  )

  testIf(name !== 'ollama' && name !== 'middleware')('a client that takes one call gets one', async () => {
    const { ask } = setUp([{ text: `${LEAKED}\n${LEAKED.replace('Oslo', 'Rome')}` }, { text: LEAKED }])
    const result = await ask({ oneCall: true })
    expect([argsOf(result), result.report.issues]).toEqual([WEATHER, ['several_calls']])
  })

  test('prompt mode sends only text, and gives native calls', async () => {
    const { ask, requests } = setUp([{ text: '<weather>\n</weather>' }, { text: `Looking.\n${LEAKED}` }], {
      mode: 'prompt',
    })
    const history = [{ ...call('clear', '{"prefix":"earlier"}'), result: 'three gone' }]
    const result = await ask({ history })
    expect([argsOf(result), result.text, result.finish]).toEqual([WEATHER, 'Looking.\n', 'calls'])
    expect(requests[1].text).toContain('<weather>\\n</weather>')
    for (const { text } of requests) {
      expect(text).not.toMatch(/"(tools|tool_choice|tool_calls|tool|tool_use|tool_result|function_call\w*)"/)
      for (const shown of ['days', 'earlier', 'three gone']) expect(text).toContain(shown)
    }
  })

  test('prompt mode in shadow takes a sound call from the text, and leaves a broken one there', async () => {
    const broken = '<weather>\n<city>Oslo\n</weather>'
    const pipeline = new XmlCorrectionPipeline({ shadow: true })
    const { ask } = setUp([{ text: LEAKED }, { text: broken }], { mode: 'prompt', pipeline })
    expect(argsOf(await ask())).toEqual(WEATHER)
    expect(await ask()).toMatchObject({ text: broken, calls: [], finish: 'stop' })
  })

  test('prompt mode reports the ids that the client has', async () => {
    const { calls, report } = await setUp([{ text: LEAKED }], { mode: 'prompt' }).ask()
    expect(report).toMatchObject({ action: 'passed', promoted: [{ id: calls[0].id }] })
  })

  describe.each(['native', 'prompt'])('a stall in %s mode', (mode) => {
    const STALL = { text: 'Let me check the weather:' }

    test('is asked once to go on', async () => {
      const result = await setUp([STALL, { text: LEAKED }], { mode, stalls: 'ask' }).ask()
      expect([argsOf(result), result.text, result.report.action]).toEqual([WEATHER, STALL.text, 'asked_again'])
    })

    test.each([{ text: 'I am done.' }, { status: 401, error: 'no' }])('stands, if the answer is %j', async (second) => {
      const { ask, requests } = setUp([STALL, second], { mode, stalls: 'ask' })
      expect([await ask(), requests.length]).toMatchObject([{ ...STALL, calls: [], finish: 'stop', usage: 100 }, 2])
    })
  })

  test('a stall is left alone by default, and so is a promise that waits for the user', async () => {
    await expectUntouched({ text: 'Let me check the weather:' })
    await expectUntouched({ text: "I'll delete it once you confirm." }, { stalls: 'ask' })
  })

  test('the model is told of three equal calls and results, if that is asked for', async () => {
    const history = (...results) => results.map((result, place) => ({ ...OSLO, id: `id${place}`, result }))
    const { ask, requests } = setUp([{ text: 'Snow.' }], { repeats: 'tell' })
    await ask({ history: history('snow', 'snow', 'snow') })
    expect(requests[0].text).toMatch(/three times/)
    await expectUntouched({ text: 'Snow.' }, { repeats: 'tell' }, { history: history('rain', 'snow', 'snow') })
    await expectUntouched({ text: 'Snow.' }, {}, { history: history('snow', 'snow', 'snow') })
  })

  test("a pipeline's switch holds from the next request on, and its events name the request's model", async () => {
    const [pipeline, events] = [new XmlCorrectionPipeline({ telemetryEnabled: true }), []]
    const subscription = subscribe((event) => events.push(event))
    onTestFinished(() => subscription.close())
    const { ask } = setUp([{ text: LEAKED }, { text: LEAKED }], { pipeline })
    expect(argsOf(await ask())).toEqual(WEATHER)
    pipeline.enabled = false
    expect(await ask()).toMatchObject({ calls: [], text: LEAKED })
    expect(new Set(events.map(({ model }) => model))).toEqual(new Set(['m']))
    // Without toolxml, a call in the text would have been lost.
    expect(events[0]).toMatchObject({ type: 'reply', outcome: 'call', repaired: true })
  })
})
