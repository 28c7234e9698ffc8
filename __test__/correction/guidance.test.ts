import { CorrectionGuidanceGenerator, XmlCorrectionPipeline, type XmlIssue, XmlIssueDetector } from 'toolxml'
import { describe, expect, test } from 'vitest'
import { CUT, LACKING, REPAIRABLE, SOUND, toolSets } from './fixtures'

const LEVELS = ['basic', 'detailed', 'comprehensive'] as const
const pipeline = new XmlCorrectionPipeline()
const at = (guidanceLevel: (typeof LEVELS)[number]) => new XmlCorrectionPipeline({ guidanceLevel })

describe.for([
  ['a missing argument', LACKING],
  ['a cut', CUT],
  ['a repaired tag', REPAIRABLE],
])('guidance for %s', ([, reply]) => {
  const texts = LEVELS.map(at).map((each) => each.generate(each.analyze(each.detect(reply))))

  test('says more at each level', () => {
    expect(texts[0].length).toBeLessThan(texts[1].length)
    expect(texts[1].length).toBeLessThan(texts[2].length)
    LEVELS.forEach((level, index) => expect(texts[index]).toMatchSnapshot(level))
  })

  test('rises a level with each attempt, and stays at the top', () => {
    const basic = at('basic')
    const byAttempt = [1, 2, 3, 4].map((attempt) => basic.generate(basic.analyze(basic.detect(reply), { attempt })))
    expect(byAttempt).toEqual([...texts, texts[2]])
  })
})

test.for(LEVELS)('%s guidance tells a cut-off reply to send less, not to close its tags', (level) => {
  for (const finishReason of ['length', 'stop']) {
    const { guidance } = at(level).correct(`${REPAIRABLE}\n${CUT}`, { finishReason })
    expect(guidance).toMatch(/less|shorter|smaller/)
    expect(guidance).not.toMatch(/\bclos(e|ing)\b/i)
  }
})

test('a misspelt tool is shown with its right name, if that tool takes the arguments', () => {
  const guidanceFor = (args: string) =>
    new XmlCorrectionPipeline().correct(`<tool_call>{"name": "reed_file", "arguments": ${args}}</tool_call>`).guidance
  expect(guidanceFor('{"path": "x"}')).toContain('{"name": "read_file", "arguments": {"path": "x"}}')
  expect(guidanceFor('{"reed": "x"}')).not.toContain('"name": "read_file"')
})

test('text after a closing tag may be that value, so it is offered CDATA', () => {
  const reply = '<write_to_file>\n<path>a</path>\n<content>use </content> and <content> x</content>\n</write_to_file>'
  expect(new XmlCorrectionPipeline().correct(reply).guidance).toContain('CDATA')
})

test('a value that holds its own tags is offered CDATA', () => {
  const reply =
    '<write_to_file>\n<path>a.md</path>\n<content>a</content>\n</write_to_file>\nb</content>\n</write_to_file>'
  expect(at('basic').correct(reply).guidance).toContain('<![CDATA[')
})

test.for([
  ['a long value', `<write_to_file>\n<content>${'x'.repeat(1e6)}</content>\n</write_to_file>`],
  ['a long cut value', CUT + '🌲'.repeat(1e5)],
  ['a long name', `<tool_call>{"name": "${'x'.repeat(1e5)}", "arguments": {}}</tool_call>`],
  [
    'many faults',
    `<read_file>${Array.from({ length: 2000 }, (_, n) => `< a${n} >${'v'.repeat(150)}</ a${n}>`).join('\n')}</read_file>`,
  ],
  ['many calls', LACKING.repeat(5000)],
])('guidance for %s stays short', ([, reply]) => {
  expect(at('comprehensive').correct(reply).guidance!.length).toBeLessThan(3000)
})

test('analyze gives the documented shape', () => {
  const named = new XmlCorrectionPipeline({ model: { modelId: 'small' } })
  const issues = named.detect(LACKING)
  expect(named.analyze(issues, { attempt: 2 })).toEqual({
    issues,
    overallSeverity: 'high',
    guidanceMessage: expect.stringContaining('write_to_file'),
    examples: ['<write_to_file>\n<path>a.txt</path>\n<content>__FILL_IN_content__</content>\n</write_to_file>'],
    preventionTips: expect.arrayContaining([expect.any(String)]),
    metadata: { detectionTime: expect.any(Number), parsingAttempt: 2, modelInfo: { modelId: 'small' } },
  })
  expect(pipeline.analyze([])).toMatchObject({ overallSeverity: 'low', guidanceMessage: '', examples: [] })
})

test('an issue with only its required fields can be analysed', () => {
  const issue: XmlIssue = {
    id: 'own',
    type: 'missing_closing_tag',
    severity: 'high',
    location: { startIndex: 0, endIndex: 6, line: 1, column: 1 },
    description: 'The path is never closed.',
    suggestion: 'Add </path>.',
    originalContent: '<path>',
  }
  expect(pipeline.generate(pipeline.analyze([issue]))).toMatchSnapshot()
})

describe('XmlIssueDetector', () => {
  const detector = new XmlIssueDetector()

  test('detects as the pipeline does', () => {
    expect(detector.detectIssues(CUT, { finishReason: 'length' })).toEqual(
      pipeline.detect(CUT, { finishReason: 'length' }),
    )
  })

  test('judges structure apart from arguments', () => {
    expect(detector.validateTagStructure(SOUND)).toEqual({ valid: true, issues: [] })
    expect(detector.validateTagStructure(LACKING).valid).toBe(true)
    expect(detector.validateTagStructure(REPAIRABLE)).toEqual({ valid: false, issues: pipeline.detect(REPAIRABLE) })
    expect(detector.validateTagStructure(CUT).valid).toBe(false)
  })

  test.for<[string, string?]>([
    ['<a><b></a>', '<b>'],
    ['<a>\n<b></b>', '<a>'],
    ['<a></a></b>', '</b>'],
    ['<a><b/><br><c x="1">1 < 2</c></a>'],
    ['<a><![CDATA[<b>]]></a>'],
  ])('judges the tags of %j, which holds no call', ([text, fault]) => {
    const { valid, issues } = detector.validateTagStructure(text)
    expect([valid, issues.map((issue) => issue.originalContent)]).toEqual([!fault, fault ? [fault] : []])
  })

  test.for<[Record<string, unknown>, string | undefined, boolean, string[]]>([
    [{ path: 'a', content: '' }, 'write_to_file', true, []],
    [{ path: 'a', content: '</tool_call>' }, 'write_to_file', true, []],
    [{ path: 'a', start_line: '3' }, 'read_file', true, []],
    [{ path: 'a', content: undefined }, 'write_to_file', false, ['content']],
    [{}, 'write_to_file', false, ['path', 'content']],
    [{ path: '__FILL_IN_path__' }, 'read_file', false, []],
    [{ path: 'a', start_line: 'top' }, 'read_file', false, []],
    [{ a: 'x', b: 0, c: false }, undefined, true, []],
    [{ a: 'x', b: ' ', c: null, d: undefined }, undefined, false, ['b', 'c', 'd']],
  ])('checks %j for %s', ([params, tool, complete, missing]) => {
    expect(detector.checkParameterCompleteness(params, tool)).toMatchObject({ complete, missing })
  })

  test('checks arguments whatever the dialects are', () => {
    const narrow = new XmlIssueDetector({ tools: toolSets.coding, parserOptions: { dialects: ['glm'] } })
    expect(narrow.checkParameterCompleteness({}, 'read_file').missing).toEqual(['path'])
    expect(narrow.checkParameterCompleteness({}, 'no_such_tool').complete).toBe(false)
  })
})

describe('CorrectionGuidanceGenerator', () => {
  const generator = new CorrectionGuidanceGenerator(pipeline)

  test('words guidance as the pipeline does', () => {
    expect(generator.generateGuidance(pipeline.detect(LACKING))).toBe(pipeline.correct(LACKING).guidance)
  })

  test('quotes what leads up to each fault', () => {
    const issues = pipeline.detect(REPAIRABLE)
    const suggestions = generator.createContextualSuggestions(issues, REPAIRABLE)
    expect(suggestions).toMatchObject([
      { issueId: issues[0].id, text: expect.stringContaining('<path>src/a.ts</pth>') },
    ])
    expect(generator.formatGuidanceMessage(suggestions)).toMatchSnapshot()
    expect(generator.formatGuidanceMessage([])).toBe('')
  })
})

test('the example leaves out a key that a nested object does not have', () => {
  const opts = { properties: { dry: { type: 'boolean' } }, required: ['dry'] }
  const nested = new XmlCorrectionPipeline({ tools: [{ name: 'run', parameters: { properties: { opts } } }] })
  const { guidance } = nested.correct('<run><opts><property><name>dry</name></property></opts></run>')
  expect(guidance).toContain('<opts>{"dry": "__FILL_IN_dry__"}</opts>')
})
