import { describe, expect, test } from 'vitest'
import { CASES, CASE_FILES, casesIn, parserFor, score } from '../../eval/cases'
import { brief, joined, shownCalls, streamed } from './support'

describe.each(CASE_FILES)('%s', (file) => {
  test.each(casesIn(file))('$id', (testCase) => {
    const { input, finishReason } = testCase
    const parser = parserFor(testCase)
    const result = parser.parse(input, { finishReason })
    const [outcome, calls] = [result.outcome, brief(result)]
    if (testCase.orRetry && outcome === 'retry') {
      expect(calls).toEqual(testCase.calls.slice(0, calls.length))
    } else {
      expect({ outcome, calls }).toEqual({ outcome: testCase.outcome, calls: testCase.calls })
      if (testCase.text !== undefined) expect(result.text.trim()).toBe(testCase.text)
    }

    expect(result.issues.some((issue) => !issue.repairable)).toBe(outcome === 'retry')
    if (outcome === 'text')
      expect(result.issues.map(({ code }) => code)).toEqual(result.quotedCalls.map(() => 'quoted_call'))
    for (const { location, originalContent } of result.issues) {
      expect(input.slice(location.startIndex, location.endIndex).slice(0, 200)).toBe(originalContent)
      const lines = input.slice(0, location.startIndex).split('\n')
      expect([location.line, location.column]).toEqual([lines.length, lines.at(-1).length + 1])
    }

    const events = streamed(parser, input.split(''), finishReason)
    expect(events.at(-1)).toEqual({ type: 'finish', result })
    expect([joined(events, 'text'), joined(events, 'reasoning')]).toEqual([result.text, result.reasoning])
    expect(shownCalls(events)).toEqual(calls.map((call) => call.name))

    const repaired = parser.parse(parser.repair(input, { finishReason }).message, { finishReason })
    expect(brief(repaired)).toEqual(calls)
    expect(repaired.calls.filter((call) => call.repaired)).toEqual([])
  })
})

test('no id and no case is repeated', () => {
  const repeated = (keyOf) => {
    const seen = new Set()
    return CASES.filter((each) => seen.has(keyOf(each)) || !seen.add(keyOf(each))).map(({ id }) => id)
  }
  expect(repeated(({ id }) => id)).toEqual([])
  expect(repeated((each) => JSON.stringify([each.tools, each.options, each.input, each.finishReason]))).toEqual([])
})

test('the score tells a miss from a wrong call', () => {
  const [a, b] = [1, 2].map((x) => ({ name: 'f', args: { x } }))
  const expected = { outcome: 'call', calls: [a, b] }
  expect(score(expected, expected)).toBe('right')
  expect(score(expected, { outcome: 'retry', calls: [a] })).toBe('missed')
  expect(score({ ...expected, orRetry: true }, { outcome: 'retry', calls: [a] })).toBe('right')
  expect(score({ ...expected, orRetry: true }, { outcome: 'retry', calls: [b] })).toBe('wrong')
  expect(score({ ...expected, text: 'Hi' }, { ...expected, text: 'Hi<eos>' })).toBe('missed')
  expect(score(expected, { outcome: 'call', calls: [b] })).toBe('wrong')
  expect(score({ outcome: 'text', calls: [] }, { outcome: 'call', calls: [a] })).toBe('wrong')
})
