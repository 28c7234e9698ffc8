import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { runWithCorrection, ToolParser, XmlCorrectionPipeline } from 'toolxml'
import { describe, expect, test } from 'vitest'
import { toolSets } from '../../eval/cases'
import { brief, runs } from '../parser/support'

const CASES = readFileSync('cases/messages.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))

describe.each(CASES)('$id', ({ tools: set, message, finishReason, outcome, calls }) => {
  const tools = typeof set === 'string' ? toolSets[set] : set
  const pipeline = new XmlCorrectionPipeline({ tools, maxCorrectionAttempts: 1 })

  test('is parsed as labelled', () => {
    const result = new ToolParser({ tools }).parse(message, { finishReason })
    expect([result.outcome, brief(result)]).toEqual([outcome, calls])
    expect(result.issues.some((issue) => !issue.repairable)).toBe(outcome === 'retry')
    for (const issue of result.issues) expect(issue.part).toMatch(/^(text|reasoning|toolCalls)$/)
    expect(pipeline.correct(message, { finishReason })).toMatchObject(result)
  })

  test('ends a loop as labelled', async () => {
    const result = await runWithCorrection({ pipeline, messages: [], generate: () => ({ ...message, finishReason }) })
    expect([result.outcome, brief(result)]).toEqual([outcome, outcome === 'call' ? calls : []])
  })

  test.runIf(outcome === 'call')('needs no repair once repaired', () => {
    const again = pipeline.correct(pipeline.correct(message, { finishReason }).message)
    expect(brief(again)).toEqual(calls)
    expect(again.calls.filter((call) => call.repaired)).toEqual([])
  })
})

test('no prefix of native arguments gives a call, when the reply was cut', () => {
  const properties = { text: { type: 'string' }, count: { type: 'number' }, list: { type: 'array' }, any: {} }
  const parser = new ToolParser({ tools: [{ name: 'f', parameters: { type: 'object', properties } }] })
  const text = fc.string({ unit: fc.constantFrom(...'ab "\'\\{}[],:\n`🌲') })
  const any = fc.oneof(text, fc.boolean(), fc.dictionary(fc.constantFrom('x', 'y'), text))
  const args = fc.record({ text, count: fc.integer(), list: fc.array(any), any }, { requiredKeys: [] })
  const form = fc.constantFrom(
    (json) => json,
    (json) => JSON.stringify(JSON.parse(json), null, 2),
    (json) => JSON.stringify(json),
    (json) => `\`\`\`json\n${json}\n\`\`\``,
    (json) => `{}${json}`,
    (json) => `null${json}`,
    (json) => json + json,
    (json) => `{"arguments":${json}}`,
  )
  const read = (json, finishReason) => parser.parse({ toolCalls: [{ name: 'f', arguments: json }] }, { finishReason })
  let wholeCalls = 0
  const property = fc.property(args, form, (value, write) => {
    const json = write(JSON.stringify(value))
    const whole = read(json, 'tool_calls')
    if (whole.outcome === 'call') wholeCalls++
    for (let end = 0; end <= json.length; end++) {
      const { outcome, calls } = read(json.slice(0, end), 'length')
      expect([outcome, calls]).toEqual(['retry', []])
    }
  })
  fc.assert(property, runs(400))
  expect(wholeCalls).toBeGreaterThan(300)
})
