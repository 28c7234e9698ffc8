// The pipeline against every recorded case, and against calls in every dialect cut at every offset.

import fc from 'fast-check'
import { ToolParser, XmlCorrectionPipeline } from 'toolxml'
import { describe, expect, test } from 'vitest'
import { CASES, type Case, DIALECTS, parserFor, toolSets, toolsOf } from '../../eval/cases'
import { bare, callsSeenIn } from './fixtures'
import { runs } from '../parser/support'

const pipelineFor = (each: Case) => new XmlCorrectionPipeline({ tools: toolsOf(each), parserOptions: each.options })
const cases = CASES.map((each) => ({ ...each, pipeline: pipelineFor(each), parser: parserFor(each) }))
const outcomeOf = ({ parser, input, finishReason, outcome, orRetry }: (typeof cases)[number]) =>
  orRetry && parser.parse(input, { finishReason }).outcome === 'retry' ? 'retry' : outcome
const having = (outcome: string) => cases.filter((each) => outcomeOf(each) === outcome)

function fourSteps(pipeline: XmlCorrectionPipeline, input: string, finishReason?: string) {
  const issues = pipeline.detect(input, { finishReason })
  const guidance = pipeline.generate(pipeline.analyze(JSON.parse(JSON.stringify(issues))))
  return { issues, guidance, applied: pipeline.apply(input, guidance, { finishReason }) }
}

describe('a case with a call', () => {
  test.for(having('call'))('$id needs no model turn', ({ pipeline, parser, input, finishReason, calls }) => {
    const { applied } = fourSteps(pipeline, input, finishReason)
    const result = pipeline.correct(input, { finishReason })
    expect(bare(result.calls)).toEqual(calls)
    expect(result.message).toBe(applied)
    expect(result.guidance).toBeUndefined()
    if (!result.calls.some((call) => call.repaired)) expect(applied).toBe(input)

    const again = parser.parse(applied, { finishReason })
    expect(bare(again.calls)).toEqual(calls)
    expect(again.calls.filter((call) => call.repaired)).toEqual([])
    expect(pipeline.detect(applied, { finishReason }).filter(({ severity }) => severity !== 'low')).toEqual([])
  })
})

describe('a case to retry', () => {
  test.for(having('retry'))('$id is explained and defused', ({ pipeline, input, finishReason, calls }) => {
    const { issues, guidance, applied } = fourSteps(pipeline, input, finishReason)
    const causes = issues.filter((issue) => !issue.repairable)
    expect(causes.some((cause) => guidance.includes(cause.description))).toBe(true)
    expect(guidance.length).toBeLessThan(2000)
    const result = pipeline.correct(input, { finishReason })
    expect([result.outcome, result.guidance]).toEqual(['retry', guidance])
    expect(bare(result.calls)).toEqual(calls.slice(0, result.calls.length))
    expect(applied).not.toMatch(/[<{[]/)
    expect(callsSeenIn(applied)).toEqual([])
  })

  test('the guidance for the first case of each kind reads as recorded', async () => {
    const firsts = having('retry').filter(({ kind }, at, all) => all.findIndex((each) => each.kind === kind) === at)
    const texts = firsts.map(
      ({ id, pipeline, input, finishReason }) =>
        `======== ${id}\n${pipeline.correct(input, { finishReason }).guidance}\n`,
    )
    await expect(texts.join('\n')).toMatchFileSnapshot('__snapshots__/guidance-for-cases.txt')
  })
})

test.for(having('text'))(
  '$id stays as it is, with no issue but its quoted calls',
  ({ pipeline, input, finishReason }) => {
    const { issues, applied } = fourSteps(pipeline, input, finishReason)
    const { outcome, guidance, quotedCalls } = pipeline.correct(input, { finishReason })
    expect([outcome, guidance, applied]).toEqual(['text', undefined, input])
    expect(issues.map(({ code }) => code)).toEqual(quotedCalls.map(() => 'quoted_call'))
  },
)

test('every issue quotes the text at its location', () => {
  for (const { pipeline, input, finishReason } of cases) {
    for (const { location, originalContent } of pipeline.detect(input, { finishReason })) {
      expect(originalContent).toBe(input.slice(location.startIndex, location.endIndex).slice(0, 200))
    }
  }
})

test('a case with a piece taken out comes out of apply as its calls with nothing to repair, or as no call', () => {
  const finishReasons = fc.constantFrom(undefined, 'stop', 'length')
  const damage = fc.tuple(fc.constantFrom(...cases), fc.nat(), fc.integer({ min: 1, max: 14 }), finishReasons)
  const holds = fc.property(damage, ([{ pipeline, input }, offset, length, finishReason]) => {
    const at = offset % input.length
    const reply = input.slice(0, at) + input.slice(at + length)
    const { outcome, calls } = pipeline.correct(reply, { finishReason })
    const { applied, guidance } = fourSteps(pipeline, reply, finishReason)
    if (outcome === 'retry') {
      expect(guidance).toContain('was not run')
      expect(callsSeenIn(applied)).toEqual([])
    } else {
      const again = pipeline.correct(applied, { finishReason })
      expect([again.outcome, bare(again.calls)], reply).toEqual([outcome, bare(calls)])
      expect(
        again.calls.filter((call) => call.repaired),
        reply,
      ).toEqual([])
    }
  })
  fc.assert(holds, runs(3000))
})

describe.for(DIALECTS)('%s', (dialect) => {
  const parser = new ToolParser({ tools: toolSets.coding })
  const pipeline = new XmlCorrectionPipeline({ tools: toolSets.coding })

  test.for([
    { name: 'write_to_file', args: { path: 'a.txt', content: 'one <b>{two}</b> [three]' } },
    { name: 'git_status', args: {} },
  ])('$name cut anywhere comes out of apply whole, or as no call', (call) => {
    const whole = parser.render(call, { dialect })
    for (let end = 1; end <= whole.length; end++) {
      const { applied } = fourSteps(pipeline, whole.slice(0, end), 'length')
      const { outcome } = parser.parse(whole.slice(0, end), { finishReason: 'length' })
      if (outcome === 'call') expect(bare(parser.parse(applied).calls)).toEqual([call])
      else expect(callsSeenIn(applied), applied).toEqual([])
    }
  })

  test('the example is in the dialect of the reply, and is refused when it is copied', () => {
    const lacking = new ToolParser({ tools: [{ name: 'write_to_file', parameters: { type: 'object' } }] }).render(
      { name: 'write_to_file', args: { path: 'a.txt' } },
      { dialect },
    )
    const [example] = pipeline.analyze(pipeline.detect(lacking)).examples
    expect(parser.parse(example).outcome).toBe('retry')
    expect(parser.parse(example.replace('__FILL_IN_content__', 'hi')).calls).toMatchObject([
      { name: 'write_to_file', args: { path: 'a.txt', content: 'hi' }, dialect, repaired: false },
    ])
  })
})
