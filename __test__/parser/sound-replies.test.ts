// The cases of sound traffic and of public reports, through every way of reading a reply.

import { ToolParser, XmlCorrectionPipeline } from 'toolxml'
import { describe, expect, test } from 'vitest'
import { casesIn, toolSets } from '../../eval/cases'
import { brief, joined, shownCalls, streamed } from './support'

describe.each(['harm.jsonl', 'reports.jsonl'])('%s', (file) => {
  test.each(casesIn(file))('$id', ({ tools: set, input, message, finishReason, orRetry, text, issue, ...answer }) => {
    const tools = typeof set === 'string' ? toolSets[set] : set
    const parser = new ToolParser({ tools })
    const result = parser.parse(message ?? input, { finishReason })
    const [outcome, calls] = [result.outcome, brief(result)]
    if (orRetry && outcome === 'retry') expect(calls).toEqual(answer.calls.slice(0, calls.length))
    else expect({ outcome, calls }).toEqual({ outcome: answer.outcome, calls: answer.calls })
    if (text !== undefined) expect(result.text.trim()).toBe(text)
    if (issue !== undefined) expect(result.issues.map(({ code }) => code)).toContain(issue)
    expect(new XmlCorrectionPipeline({ tools }).correct(message ?? input, { finishReason })).toMatchObject(result)
    if (message) return

    const events = streamed(parser, input.split(''), finishReason)
    expect(events.at(-1)).toEqual({ type: 'finish', result })
    expect(joined(events, 'text')).toBe(result.text)
    expect(shownCalls(events)).toEqual(calls.map(({ name }) => name))
  })
})
