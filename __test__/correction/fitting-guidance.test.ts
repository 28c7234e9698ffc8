// Guidance names the fault that there is, in the model's own markup, and shows nothing that should not be copied.

import { finishAssistantMessage, presets, ToolParser, XmlCorrectionPipeline } from 'toolxml'
import { describe, expect, test } from 'vitest'
import { DIALECTS } from '../../eval/cases'

const pipeline = new XmlCorrectionPipeline({ tools: presets.cline })
const READ = '<read_file>\n<path>a</path>\n</read_file>'
const hermes = (args: string) => `<tool_call>{"name": "read_file", "arguments": ${args}}</tool_call>`

const FAULTS: [reply: string, says: RegExp, spares: RegExp][] = [
  ["[read_file('front')]", /without a name/, /front=|JSON/],
  ["[read_file(path='a' start_line=2)]", /as Python/, /JSON/],
  ['[read_file(path="C:\\temp\\new")]', /backslash/, /JSON/],
  ['<|tool_call>call:read_file{path:<|"|>a<|"|> b 2 :: }<tool_call|>', /cannot be read/, /double quotes/],
  [
    hermes('{"name": "read_file", "arguments": {"start_line": 2}}'),
    /inside "arguments"/,
    /"arguments":[^]*"arguments":/,
  ],
  [`${READ}\n<start_line>2</start_line>`, /after the end/, /like this/],
  [hermes('{"path": "a"}}\n{"start_line": 2'), /second JSON object/, /like this|double quotes/],
  [`<think>\n${READ}\n</think>`, /only in the reasoning/, /closing tag/],
  ['<think>\n<read_file path="a"/>\nOr not.', /never closed/, /each argument/],
  ['<read_file>path: a</read_file>', /plain text/, /Finish one argument/],
]

describe.for([
  ['a pipeline', (reply: string) => pipeline.correct(reply, { finishReason: 'stop' }), FAULTS],
  // To Cline a Python list is no call.
  [
    "Cline's ending",
    (reply: string) => finishAssistantMessage(reply, { finishReason: 'stop' }),
    FAULTS.filter(([reply]) => !reply.startsWith('[')),
  ],
] as const)('%s', ([, read, faults]) => {
  test.for(faults)('answers %j with %s and without %s', ([reply, says, spares]) => {
    const { guidance } = read(reply)
    expect(guidance).toMatch(says)
    expect(guidance).not.toMatch(spares)
  })
})

test('a stuck model is not told about code fences', () => {
  const { guidance } = pipeline.correct(`${READ}\n`.repeat(4), { finishReason: 'length' })
  expect(guidance).toContain('Write the call once')
  expect(guidance).not.toContain('fence')
})

test("a model's habits bring no advice on JSON to a call in Python", () => {
  const habitual = new XmlCorrectionPipeline({ tools: presets.cline, model: { commonIssues: ['malformed_json'] } })
  expect(habitual.correct('[read_file(start_line=1)]').guidance).not.toContain('JSON')
  expect(habitual.correct(hermes('{}')).guidance).toContain('In JSON')
})

test('an example is shown for a required value, and not for an optional one alone', () => {
  const afterCut = (reply: string) => pipeline.correct(reply, { finishReason: 'length' }).guidance
  expect(afterCut('<list_files>\n<path>te')).toContain('<path>__FILL_IN_path__</path>')
  expect(afterCut('<list_files>\n<path>tests</path>\n<recursive>')).not.toMatch(/FILL_IN|like this/)
})

test('half a word is not quoted back, and a free object is told about quotes', () => {
  const studio = new XmlCorrectionPipeline({ tools: presets.orchestrator })
  const { guidance } = studio.correct('<set_properties>\n<path>a</path>\n<props>{"Mat', { finishReason: 'length' })
  expect(guidance).not.toContain('Mat')
  expect(guidance).toContain('without quotes')
})

test('no example drops a value that had no name', () => {
  const tools = [{ name: 'mow', parameters: { type: 'object', properties: { lawn: { type: 'string' } } } }]
  expect(new XmlCorrectionPipeline({ tools }).correct("[mow('front')]").guidance).not.toContain('mow()')
})

test('an issue with no position names no line', () => {
  const issue = { ...pipeline.detect('<read_file></read_file>')[0], location: {} }
  const guidance = pipeline.generate(pipeline.analyze([issue]))
  expect(guidance).toContain('You wrote: <read_file></read_file>')
  expect(guidance).not.toMatch(/undefined|At line/)
})

describe('guidance holds no control token', () => {
  const loose = new ToolParser({ tools: [{ name: 'write_to_file', parameters: { type: 'object' } }] })

  test.for(DIALECTS)('of a call in %s', (dialect) => {
    const { guidance } = pipeline.correct(loose.render({ name: 'write_to_file', args: { path: 'a' } }, { dialect }))
    expect(guidance).toContain('"content" is missing')
    expect(guidance).not.toMatch(/<\||\|>|｜DSML｜|<｜tool|\[TOOL_CALLS]|\[ARGS]|<escape>|_function_call>|minimax/)
  })

  const TOKENS = ['<|im_start|>', '<|eot_id|>', '<｜User｜>', '<turn|>', '<start_of_turn>', '[INST]', '</s>', '[e~[']

  test.for(TOKENS)('such as %s, from a value, a key or a name', (token) => {
    for (const call of [
      { name: 'write_to_file', arguments: JSON.stringify({ path: `a${token}b` }) },
      { name: 'read_file', arguments: JSON.stringify({ [`a${token}b`]: 1 }) },
      { name: `a${token}b`, arguments: '{}' },
    ]) {
      const { guidance } = pipeline.correct({ toolCalls: [call] })
      expect(guidance).toContain('was not run')
      expect(guidance).not.toContain(token)
    }
  })

  test('and code that only looks like one is shown as it is', () => {
    const path = 'f <| x |> g [TODO] <b>'
    expect(pipeline.correct(loose.render({ name: 'write_to_file', args: { path } })).guidance).toContain(
      `<path>${path}</path>\n<content>__FILL_IN_`,
    )
  })
})

test('a quoted call is not handed back', () => {
  const quoted =
    'Never run this:\n\n```\n<execute_command>\n<command>rm -r build</command>\n</execute_command>\n```\n\n'
  const { guidance, issues } = pipeline.correct(`${quoted}<read_file>\n</read_file>`)
  expect(issues.map(({ code }) => code)).toContain('quoted_call')
  expect(guidance).not.toContain('rm -r')
  expect(pipeline.generate(pipeline.analyze(pipeline.detect(quoted)))).toBe('')
})
