import fc from 'fast-check'
import { ToolParser } from 'toolxml'
import { describe, expect, test } from 'vitest'
import { CASES, toolSets } from '../../eval/cases'
import { DIALECTS, brief, joined, runs, shownCalls, streamed } from './support'

const tools = Object.values(toolSets).flat()
const parser = new ToolParser({ tools })

const TAGS =
  'write_to_file content path git_status command think tool_call invoke parameter function arg_key arg_value tool_response div s'
const PIECES = `\r\n·\`\`\`·\n\`\`\`\n·\`\`\`json\n·~~~·<![CDATA[·]]>·&amp;·🌲·\ud83c·木·word·12·null·True·<git_status/>·\
<function=git_status>·<parameter=path>·<parameter name="path">·<invoke name="read_file">·</｜DSML｜parameter>·\
<|open|>call tool="git_status"<|sep|>·<|close|>argument<|sep|>·<|close|>call<|sep|>·"}·assistantfinal·\
<|tool_call_begin|>·<|tool_call_end|>·<|channel|>·analysis·<|message|>·<|end|>·<|call|>·<|im_end|>· to=functions.git_status·\
[TOOL_CALLS]·[ARGS]·[THINK]·[/THINK]·[git_status()]·{"name": "git_status", "arguments": {}}·"name": ·"arguments": {`
const MARKUP = [
  ...'<>/="\'`{}[](),;: \n\t\\&|',
  ...PIECES.split('·'),
  ...TAGS.split(' ').flatMap((name) => [`<${name}>`, `</${name}>`]),
]
const markup = fc.array(fc.constantFrom(...MARKUP), { maxLength: 12 }).map((parts) => parts.join(''))
const plain = fc
  .array(fc.constantFrom('ls', 'src/a.ts', 'two words', 'x\ny', '007', 'é🌲', 'a, b', 'true', '-rf'), {
    minLength: 1,
    maxLength: 3,
  })
  .map((parts) => parts.join(' '))

function valueOf(schema, text) {
  if (schema.enum) return fc.constantFrom(...schema.enum)
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map((branch) => valueOf(branch, text)))
  if (schema.type === 'array') return fc.array(valueOf(schema.items, text), { maxLength: 3 })
  if (schema.type === 'object') {
    const properties = schema.properties ?? { Name: { type: 'string' }, Size: { type: 'number' } }
    const fields = Object.entries(properties).map(([name, property]) => [name, valueOf(property, text)])
    return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [], noNullPrototype: true })
  }
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0)
  const scalars = { string: text, integer: fc.maxSafeInteger(), number, boolean: fc.boolean(), null: fc.constant(null) }
  return fc.oneof(...[schema.type].flat().map((type) => scalars[type]))
}

const callOf = (text) =>
  fc.oneof(...tools.map(({ name, parameters }) => valueOf(parameters, text).map((args) => ({ name, args }))))
const anyDialect = fc.constantFrom(...DIALECTS)
const rendered = fc.tuple(callOf(markup), anyDialect).map(([call, dialect]) => parser.render(call, { dialect }))
const recorded = fc.constantFrom(...CASES.map(({ input }) => input))
const spliced = fc
  .tuple(fc.oneof(rendered, recorded), fc.nat(), fc.nat(12), markup)
  .map(
    ([text, at, drop, insert]) =>
      text.slice(0, at % (text.length + 1)) + insert + text.slice((at % (text.length + 1)) + drop),
  )
const reply = fc
  .array(fc.oneof(markup, rendered, recorded, spliced, fc.constant('\n')), { maxLength: 4 })
  .map((parts) => parts.join(''))
const TOKEN = /<[|｜]|\|>|\[TOOL_CALLS\]|\]<\]minimax|<start_function_call>/
/** A value in backticks is kept, and noted. */
const withoutNotesOnValues = (result) => ({
  ...result,
  issues: result.issues.filter(({ code }) => code !== 'wrapped_value'),
})
const finishReason = fc.constantFrom(undefined, 'stop', 'length')

describe('any reply', () => {
  const variants = [
    parser,
    new ToolParser({ tools, startWithReasoning: true, trustStop: true }),
    new ToolParser({ tools, dialects: ['hermes', 'xml'], unlistedTools: true }),
  ]

  test('gives the same result in any chunks, and the events add up to it', () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 24 }), { minLength: 1 })
    const property = fc.property(
      reply,
      sizes,
      finishReason,
      fc.constantFrom(...variants),
      (text, sizes, finishReason, parser) => {
        const chunks = []
        for (let at = 0; at < text.length; at += chunks.at(-1).length)
          chunks.push(text.slice(at, at + sizes[chunks.length % sizes.length]))
        const result = parser.parse(text, { finishReason })
        const events = streamed(parser, chunks, finishReason)
        expect(events.at(-1)).toEqual({ type: 'finish', result })
        expect([joined(events, 'text'), joined(events, 'reasoning')]).toEqual([result.text, result.reasoning])
        expect(shownCalls(events)).toEqual(result.calls.map((call) => call.name))
      },
    )
    fc.assert(property, runs(3000))
  })

  test('keeps its calls through repair, and needs no second one', () => {
    const property = fc.property(reply, finishReason, (text, finishReason) => {
      const first = parser.repair(text, { finishReason })
      const second = parser.repair(first.message, { finishReason })
      expect([second.outcome, brief(second), second.message]).toEqual([first.outcome, brief(first), first.message])
      if (first.outcome !== 'call') return
      expect(second.calls.filter((call) => call.repaired)).toEqual([])
      // Calls that are written afresh get a line each.
      expect(second.text.replaceAll('\n', '')).toBe(first.text.replaceAll('\n', ''))
    })
    fc.assert(property, runs(2000))
  })
})

describe.each(DIALECTS)('a call in %s', (dialect) => {
  test('parses back to itself, whatever markup its values hold', () => {
    const property = fc.property(callOf(markup), (call) => {
      const text = parser.render(call, { dialect })
      // Without arguments, these two are the same text.
      const named = text === parser.render(call, { dialect: 'glm' }) ? 'glm' : dialect
      const whole = { ...call, dialect: named, start: 0, end: text.length, repaired: false }
      expect(withoutNotesOnValues(parser.parse(text))).toEqual({
        outcome: 'call',
        calls: [whole],
        quotedCalls: [],
        text: '',
        reasoning: '',
        issues: [],
      })
    })
    fc.assert(property, runs(300))
  })

  test('is text where it is only quoted', () => {
    const quotations = [
      (text) => `<think>Draft: ${text}</think>Nothing to do.`,
      (text) => `<thinking>\n${text}\n</reasoning>No.`,
      (text) => `[THINK]${text}[/THINK]No.`,
      (text) => (text.includes('```') ? 'A fence cannot stand in a line.' : `It looks like \`${text}\`.`),
      (text) => `Like so:\n\`\`\`\`xml\n${text}\n\`\`\`\`\nThat is the form.`,
      (text) => `~~~\nreply =\n${text}\n~~~`,
      ...(['harmony', 'muse', 'beam'].includes(dialect)
        ? []
        : [(text) => `<|channel|>analysis<|message|>${text}<|end|>No.`]),
    ]
    const property = fc.property(callOf(markup), fc.constantFrom(...quotations), (call, quote) => {
      const text = quote(parser.render(call, { dialect }))
      const { outcome, calls, issues } = parser.parse(text)
      expect([outcome, calls, issues.filter(({ code }) => code !== 'quoted_call')], text).toEqual(['text', [], []])
    })
    fc.assert(property, runs(200))
  })

  test('is read beside prose and a call in any other dialect', () => {
    const property = fc.property(callOf(markup), callOf(markup), anyDialect, (first, second, other) => {
      const text = `First:\n${parser.render(first, { dialect })}\nThen:\n${parser.render(second, { dialect: other })}`
      const result = withoutNotesOnValues(parser.parse(text))
      expect([brief(result), result.text, result.issues], text).toEqual([[first, second], 'First:\n\nThen:\n', []])
    })
    fc.assert(property, runs(200))
  })

  test('is a retry before an end of reasoning that nothing opened', () => {
    const property = fc.property(callOf(markup), (call) => {
      const text = `Perhaps:\n${parser.render(call, { dialect })}\n</think>\nNo.`
      expect(parser.parse(text), text).toMatchObject({ outcome: 'retry', calls: [] })
    })
    fc.assert(property, runs(30))
  })

  test('does not run between prose, unless it is in control tokens', () => {
    const property = fc.property(callOf(plain), (call) => {
      const written = parser.render(call, { dialect })
      const result = parser.parse(`First:\n${written}\nDone.`)
      if (result.outcome === 'call') expect([brief(result), written]).toEqual([[call], expect.stringMatching(TOKEN)])
      else
        expect([result.calls, brief({ calls: result.quotedCalls })]).toEqual([
          [],
          result.outcome === 'text' ? [call] : [],
        ])
    })
    fc.assert(property, runs(20))
  })

  test('cut at any offset is the right call or none', () => {
    const property = fc.property(callOf(markup), (call) => {
      const text = parser.render(call, { dialect })
      for (let end = 0; end < text.length; end++) {
        const calls = brief(parser.parse(text.slice(0, end), { finishReason: 'length' }))
        if (calls.length > 0) expect(calls, text.slice(0, end)).toEqual([call])
      }
    })
    fc.assert(property, runs(60))
  })

  test('with one tag deleted or damaged is the right call or none', () => {
    const closers = { deleted: 0, recovered: 0 }
    const known = new Set(tools.flatMap((tool) => [tool.name, ...Object.keys(tool.parameters.properties)]))
    const property = fc.property(callOf(plain), (call) => {
      const text = parser.render(call, { dialect })
      for (const { 0: tag, 1: prefix, index } of text.matchAll(/(\]<\]minimax\[>\[)?<[^<>!]+>|\[[A-Z_]{4,}\]/g)) {
        const withTag = (damaged) => text.slice(0, index) + damaged + text.slice(index + tag.length)
        const edits = [...tag].flatMap((_, at) =>
          ['', 'x', ' ', tag[at] + tag[at]].map((put) => tag.slice(0, at) + put + tag.slice(at + 1)),
        )
        const isRenamed = (damaged) =>
          damaged.match(/[\w.-]+/g)?.some((word) => known.has(word) && !tag.match(/[\w.-]+/g).includes(word))
        for (const damaged of [
          '',
          ...(prefix ? [prefix] : []),
          ...edits.filter((edit) => !edit.includes(tag) && !isRenamed(edit)),
        ]) {
          const calls = brief(parser.parse(withTag(damaged)))
          if (calls.length > 0) expect(calls, withTag(damaged)).toEqual([call])
          if (damaged === '' && tag.includes('</')) {
            closers.deleted++
            closers.recovered += calls.length
          }
        }
      }
    })
    fc.assert(property, runs(60))
    expect(closers.recovered).toBeGreaterThanOrEqual(0.9 * closers.deleted)
  })
})
