import { execFileSync } from 'node:child_process'
import * as diagnostics from 'node:diagnostics_channel'
import { mkdirSync, readFileSync, renameSync } from 'node:fs'
import { metrics } from '@opentelemetry/api'
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics'
import {
  presets,
  type ReplyEvent,
  runWithCorrection,
  type TelemetryEvent,
  XmlCorrectionPipeline,
  type XmlCorrectionOptions,
} from 'toolxml'
import { fileSink, openTelemetrySink, subscribe, TELEMETRY_CHANNEL } from 'toolxml/telemetry'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { CUT, PROSE, REPAIRABLE, SOUND } from '../replies'
import { ROOT, workspace } from '../cli/run-cli'

const { path, save } = workspace()

const publishing = (options?: XmlCorrectionOptions) => new XmlCorrectionPipeline({ telemetryEnabled: true, ...options })

function closing<Sink extends { close(): void }>(sink: Sink): Sink {
  onTestFinished(() => sink.close())
  return sink
}

function listen(): TelemetryEvent[] {
  const events: TelemetryEvent[] = []
  const hear = (event: unknown) => void events.push(event as TelemetryEvent)
  diagnostics.subscribe(TELEMETRY_CHANNEL, hear)
  closing({ close: () => diagnostics.unsubscribe(TELEMETRY_CHANNEL, hear) })
  return events
}

function loop(pipeline: XmlCorrectionPipeline, ...replies: string[]) {
  const sent = replies.map((text) => ({ text, finishReason: text === CUT ? 'length' : 'stop' }))
  return runWithCorrection({ pipeline, messages: [], generate: () => sent.shift()! })
}

const linesOf = (name: string) => readFileSync(path(name), 'utf8').split('\n').slice(0, -1)
const node = (program: string) => execFileSync(process.execPath, ['-e', program], { cwd: ROOT, encoding: 'utf8' })

describe('events', () => {
  test('each reply and each loop publishes one, with none of the text', async () => {
    const events = listen()
    await loop(publishing({ model: { modelId: 'm' }, variant: 'v' }), CUT, REPAIRABLE)
    const common = { time: expect.any(Number), model: 'm', variant: 'v', dialect: 'xml' }
    const last = { ...common, tool: 'read_file', outcome: 'call', attempt: 2 }
    expect(events).toStrictEqual([
      {
        ...common,
        type: 'reply',
        tool: 'write_to_file',
        outcome: 'retry',
        issueTypes: ['incomplete_param'],
        attempt: 1,
        repaired: false,
        cause: 'cut',
      },
      { ...last, type: 'reply', issueTypes: ['missing_closing_tag'], repaired: true },
      { ...last, type: 'loop', issueTypes: ['incomplete_param', 'missing_closing_tag'], reason: 'call' },
    ])
  })

  test.each([
    ['cut', CUT, 'length'],
    ['cut', '<read_file><path>a.', undefined],
    ['cut', '<tool_call>{"name": "absent", "arguments": {"path": "a', 'length'],
    ['missing_argument', '<write_to_file><path>a</path></write_to_file>', 'stop'],
    ['invalid_value', '<read_file><path>a</pth><start_line>top</start_line></read_file>', 'stop'],
    ['unknown_name', '<tool_call>{"name": "absent", "arguments": {}}</tool_call>', 'stop'],
    ['markup', '<tool_call>{"name": "read_file", "arguments": {"path" 1 2}}</tool_call>', 'stop'],
    [undefined, REPAIRABLE, 'stop'],
    [undefined, PROSE, 'stop'],
  ])('the cause is %s for %j', (cause, reply, finishReason) => {
    const events = listen()
    publishing({ tools: presets.cline }).correct(reply, { finishReason })
    expect(events.map((event) => (event as ReplyEvent).cause)).toEqual([cause])
  })

  test.each([
    '<tool_call>{"name": "login(password=s3cret)", "arguments": {}}</tool_call>',
    '<tool_call>\n<function=read_file s3cret>\n</function>\n</tool_call>',
    '<tool_call>s3cret<arg_key>path</arg_key><arg_value>a</arg_value></tool_call>',
    '<key_s3cret><path>a</path></key_s3cret>',
    '<read_file><s3cret>s3cret</s3cret></read_file>',
    { toolCalls: [{ id: 's3cret', name: 'read_file{"path": "s3cret', arguments: '{}' }] },
  ])('no text of %j reaches an event', async (reply) => {
    const events = listen()
    for (const options of [{}, { tools: presets.cline }, { tools: presets.cline, shadow: true }]) {
      await runWithCorrection({ pipeline: publishing(options), messages: [], generate: () => reply })
      if (typeof reply === 'string') publishing(options).detect(reply)
    }
    expect(events.length).toBeGreaterThanOrEqual(6)
    expect(JSON.stringify(events)).not.toContain('s3cret')
  })

  test('the four steps publish one event between them', () => {
    const events = listen()
    const pipeline = publishing()
    pipeline.apply(REPAIRABLE, pipeline.generate(pipeline.analyze(pipeline.detect(REPAIRABLE))))
    expect(events).toHaveLength(1)
  })

  test("a request's model names the event, unless the pipeline has one, and the totals are shared", () => {
    const events = listen()
    const pipelines = [publishing(), publishing({ model: { modelId: 'own' } })]
    for (const pipeline of pipelines) {
      const result = new XmlCorrectionPipeline().correct(REPAIRABLE)
      pipeline.recorder
        .forRequest('asked', false)
        .reply({ text: '', result, toolNames: [], attempt: 1, started: 0, detected: 0 })
      pipeline.correct(SOUND)
      expect(pipeline.stats()).toMatchObject({ replies: 2, repaired: 1 })
    }
    expect(events.map((event) => event.model)).toEqual(['asked', undefined, 'own', 'own'])
  })

  test('the text comes only when asked for', () => {
    const events = listen()
    publishing({ includeReplyText: true }).correct(SOUND)
    expect(events).toMatchObject([{ text: SOUND }])
  })

  test('timings tell the model from toolxml', async () => {
    const events = listen()
    const generate = () => new Promise<string>((resolve) => setTimeout(resolve, 20, SOUND))
    await runWithCorrection({ pipeline: publishing({ performanceMonitoring: true }), messages: [], generate })
    const [reply, whole] = events.map((event) => event.timings as Record<string, number>)
    expect(reply.detectMs).toBeGreaterThan(0)
    expect(reply.totalMs).toBeGreaterThanOrEqual(reply.detectMs)
    expect(whole.modelMs).toBeGreaterThan(15)
    expect(whole.totalMs).toBeGreaterThanOrEqual(whole.modelMs + reply.totalMs)
  })

  test('telemetry that is off publishes nothing and reads no clock', () => {
    const events = listen()
    const pipeline = new XmlCorrectionPipeline()
    const clocks = [vi.spyOn(performance, 'now'), vi.spyOn(Date, 'now')]
    pipeline.correct(REPAIRABLE)
    const readings = clocks.flatMap((clock) => clock.mock.calls)
    vi.restoreAllMocks()
    expect([events, readings]).toEqual([[], []])
  })

  test('importing toolxml loads no sink, rollout, command or middleware', () => {
    const loaded = node("require('toolxml'); console.log(Object.keys(require.cache).join())")
    expect(loaded).toContain('root.js')
    expect(loaded).not.toMatch(/dist.(rollout|cli|ai-sdk|telemetry.(index|file-sink|open-telemetry))|@opentelemetry/)
  })
})

describe('stats', () => {
  test('count with telemetry off', async () => {
    const pipeline = new XmlCorrectionPipeline()
    await loop(pipeline, CUT, REPAIRABLE)
    await loop(pipeline, CUT, CUT)
    await loop(pipeline, PROSE)
    expect(pipeline.stats()).toStrictEqual({
      replies: 5,
      outcomes: { call: 1, retry: 3, text: 1 },
      repaired: 1,
      issueTypes: { incomplete_param: 3, missing_closing_tag: 1 },
      loops: { finished: 3, retried: 2, recovered: 1 },
    })
  })

  test('give the percentiles of the timings', () => {
    const events = listen()
    const pipeline = publishing({ performanceMonitoring: true })
    for (let count = 0; count < 200; count++) pipeline.correct(SOUND)
    const sorted = events.map((event) => Number(event.timings!.totalMs.toPrecision(3))).toSorted((a, b) => a - b)
    const [p50, p95, p99, max] = [99, 189, 197, 199].map((index) => sorted[index])
    expect(pipeline.stats().latency).toEqual({ count: 200, p50, p95, p99, max })
  })

  test('hold a bounded number of issue types', () => {
    const rules = Array.from({ length: 150 }, (_, n) => ({ pattern: `^${n}$`, type: `type_${n}` }))
    const pipeline = new XmlCorrectionPipeline({ rules })
    for (let n = 0; n < 150; n++) pipeline.correct(String(n))
    expect(Object.keys(pipeline.stats().issueTypes)).toHaveLength(101)
    expect(pipeline.stats().issueTypes['(other)']).toBe(50)
  })
})

describe('subscribe', () => {
  test('a listener that throws or rejects fails no parse and stops no other', async () => {
    const onError = vi.fn()
    closing(subscribe(() => JSON.parse('{'), { onError }))
    closing(subscribe(() => Promise.reject(new Error('later')), { onError }))
    const events = listen()
    expect(publishing().correct(SOUND).outcome).toBe('call')
    await vi.waitFor(() => expect(onError.mock.calls).toEqual([[expect.any(SyntaxError)], [new Error('later')]]))
    expect(events).toHaveLength(1)
  })

  test('with no onError, or one that throws, the process lives and is warned once', () => {
    const output = node(`
      const { subscribe } = require('toolxml/telemetry')
      process.removeAllListeners('warning').on('warning', (warning) => console.log(warning.message))
      subscribe(() => { throw new Error('one') })
      subscribe(() => { throw 1 }, { onError() { throw new Error('two') } })
      const pipeline = new (require('toolxml').XmlCorrectionPipeline)({ telemetryEnabled: true })
      pipeline.correct('a'), pipeline.correct('b')`)
    expect(output).toBe('A telemetry sink failed: one\nA telemetry sink failed: two\n')
  })

  test('close stops it', () => {
    const listener = vi.fn()
    const subscription = subscribe(listener)
    publishing().correct(SOUND)
    subscription.close()
    publishing().correct(SOUND)
    expect(listener).toHaveBeenCalledOnce()
  })
})

describe('fileSink', () => {
  test('writes each event on a line, with the format version', async () => {
    const events = listen()
    const sink = fileSink(path('a.jsonl'))
    await loop(publishing({ includeReplyText: true }), CUT, SOUND)
    sink.close()
    expect(linesOf('a.jsonl').map((line) => JSON.parse(line))).toEqual(
      events.map((event) => ({ version: 1, ...event })),
    )
    expect(events).toHaveLength(3)
  })

  test('writes by itself, soon, and under a loop that never yields', async () => {
    closing(fileSink(path('b.jsonl')))
    const pipeline = publishing()
    for (let count = 0; count < 5000; count++) pipeline.correct(SOUND)
    expect(linesOf('b.jsonl').length).toBeGreaterThan(4000)
    await vi.waitFor(() => expect(linesOf('b.jsonl')).toHaveLength(5000))
  })

  test('loses nothing at process.exit', () => {
    node(`
      require('toolxml/telemetry').fileSink(${JSON.stringify(path('c.jsonl'))})
      new (require('toolxml').XmlCorrectionPipeline)({ telemetryEnabled: true }).correct('a')
      process.exit()`)
    expect(linesOf('c.jsonl')).toHaveLength(1)
  })

  test('starts a new line after half of one, and follows rotation', () => {
    const sink = closing(fileSink(path(save('d.jsonl', '{"version":1,"ty'))))
    publishing().correct(SOUND)
    sink.flush()
    renameSync(path('d.jsonl'), path('d.1.jsonl'))
    publishing().correct(PROSE)
    sink.flush()
    expect(JSON.parse(linesOf('d.1.jsonl')[1]).outcome).toBe('call')
    expect(JSON.parse(linesOf('d.jsonl')[0]).outcome).toBe('text')
  })

  test('reports a bad path at once, counts what it drops, and recovers', () => {
    const onError = vi.fn()
    const sink = closing(fileSink(path('later/e.jsonl'), { onError }))
    expect(onError.mock.calls).toMatchObject([[{ code: 'ENOENT' }]])
    expect(publishing().correct(SOUND).outcome).toBe('call')
    sink.flush()
    mkdirSync(path('later'))
    publishing().correct(SOUND)
    sink.flush()
    expect([sink.dropped, linesOf('later/e.jsonl').length]).toEqual([1, 1])
  })
})

describe('openTelemetrySink', () => {
  class Reader extends MetricReader {
    async onShutdown() {}
    async onForceFlush() {}
    async points(name: string) {
      const { resourceMetrics } = await this.collect()
      const found = resourceMetrics.scopeMetrics[0].metrics.find((metric) => metric.descriptor.name === name)
      return found!.dataPoints.map(({ attributes, value }) => [attributes, value])
    }
  }

  test('records counters and histograms in the SDK', async () => {
    const reader = new Reader()
    closing(openTelemetrySink({ meter: new MeterProvider({ readers: [reader] }).getMeter('test') }))
    const events = listen()
    const pipeline = publishing({ model: { modelId: 'm' }, variant: 'v', performanceMonitoring: true })
    await loop(pipeline, CUT, SOUND)
    await loop(pipeline, SOUND)

    const origin = { 'gen_ai.request.model': 'm', variant: 'v' }
    const write = { ...origin, 'gen_ai.tool.name': 'write_to_file', dialect: 'xml' }
    expect(await reader.points('toolxml.replies')).toEqual([
      [{ ...write, outcome: 'retry', repaired: false, cause: 'cut' }, 1],
      [{ ...write, 'gen_ai.tool.name': 'read_file', outcome: 'call', repaired: false }, 2],
    ])
    expect(await reader.points('toolxml.issues')).toEqual([[{ ...write, type: 'incomplete_param' }, 1]])
    expect(await reader.points('toolxml.loops')).toEqual([[{ ...origin, outcome: 'call', reason: 'call' }, 2]])
    expect(await reader.points('toolxml.loop.attempts')).toMatchObject([[origin, { count: 2, sum: 3 }]])
    for (const type of ['reply', 'loop']) {
      const ms = events.filter((event) => event.type === type).map((event) => event.timings!.totalMs)
      const expected = { count: ms.length, max: Math.max(...ms) / 1000 }
      expect(await reader.points(`toolxml.${type}.duration`)).toMatchObject([[origin, expected]])
    }
  })

  test('uses the global provider by default', async () => {
    const reader = new Reader()
    metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }))
    closing({ close: () => metrics.disable() })
    closing(openTelemetrySink())
    publishing().correct(PROSE)
    expect(await reader.points('toolxml.replies')).toEqual([[{ outcome: 'text', repaired: false }, 1]])
  })

  test('a meter that throws fails no parse', () => {
    const onError = vi.fn()
    const broken = () => ({ add: () => JSON.parse('{'), record() {} })
    closing(openTelemetrySink({ meter: { createCounter: broken, createHistogram: broken }, onError }))
    expect(publishing().correct(SOUND).outcome).toBe('call')
    expect(onError).toHaveBeenCalledOnce()
  })
})
