import { DEFAULT_TOOLS, presets, XmlCorrectionPipeline } from 'toolxml'
import { describe, expect, test } from 'vitest'
import { bare, callsSeenIn, CUT, LACKING, REPAIRABLE, SOUND } from './fixtures'

const pipeline = new XmlCorrectionPipeline()

test('with no tools it knows DEFAULT_TOOLS, and reads other snake_case elements unchecked', () => {
  const outcomes = (config?: object) =>
    ['<read_file></read_file>', '<delete_instance>a</delete_instance>', '<water_bed><bed>north</bed></water_bed>'].map(
      (reply) => new XmlCorrectionPipeline(config).correct(reply).outcome,
    )
  expect(outcomes()).toEqual(['retry', 'call', 'call'])
  expect(outcomes({ tools: DEFAULT_TOOLS })).toEqual(['retry', 'call', 'text'])
})

describe('with no arguments', () => {
  test('it has the documented defaults', () => {
    expect(pipeline.config).toEqual({
      enabled: true,
      detectionThreshold: 0,
      maxCorrectionAttempts: 3,
      guidanceLevel: 'detailed',
      telemetryEnabled: false,
      performanceMonitoring: false,
    })
  })

  test.for([
    SOUND,
    '<delete_instance><path>game.Workspace.Old</path></delete_instance>',
    '<search_files><path>src</path><regex>x</regex></search_files>',
    '<search_files><query>x</query></search_files>',
    '<attempt_completion><result>Done.</result><confidence>1</confidence></attempt_completion>',
    '<deploy_app>\n<target>staging</target>\n</deploy_app>',
    'Plain prose, where a < b and c > d.',
    '<div class="a"><p>One<br>two</div>',
    'Use Map<string, Array<number>> or Vec<my_type>.',
    'std::vector<size_t> v; std::map<size_t, std::vector<int>> m;',
    'For example:\n```xml\n<read_file>\n<path>a\n```\nThat is all.',
    'The `<read_file>` tool reads a file.',
    '<my_notes>\n<think>Nothing yet.</think>',
    'Run git push <remote_name> <branch> to publish it.',
    `Usage: cp <source_file> <dest_file>\nOr:\n<file_name> <mode>, or take <base_name><ext>\n${SOUND}`,
    '',
  ])('%j has no issue and comes back unchanged', (reply) => {
    expect(pipeline.detect(reply)).toEqual([])
    expect(pipeline.apply(reply, 'unused')).toBe(reply)
  })

  test('an unlisted element is a sample in a fence, and a broken call on lines of its own', () => {
    const element = '<app_config>\n<host>x</host>\n</app_config>'
    expect(pipeline.correct(`Your config:\n\`\`\`xml\n${element}\n\`\`\``).outcome).toBe('text')
    expect(pipeline.correct('Now: <deploy_app>\n<target>sta').outcome).toBe('retry')
  })

  test('an unlisted snake_case element is a call, but not once tools are named', () => {
    const reply = '<deploy_app>\n<target>staging</target>'
    expect(pipeline.correct(reply).calls).toMatchObject([{ name: 'deploy_app', args: { target: 'staging' } }])
    expect(new XmlCorrectionPipeline({ tools: presets.cline }).correct(reply)).toMatchObject({
      outcome: 'text',
      issues: [],
    })
  })
})

describe('apply', () => {
  test('keeps values and prose byte for byte', () => {
    const reply = (close: string) =>
      `Größe 🌲\r\n\r\n<write_to_file>\r\n<path>a.html${close}\r\n<content>\r\n  <p>&amp; a < b</p>\t\r\n</content>\r\n</write_to_file>\r\n  `
    expect(pipeline.apply(reply('</pth>'), '')).toBe(reply('</path>'))
  })

  test('gives the guidance and then the attempt, escaped', () => {
    expect(pipeline.apply('<read_file><path>[a]{b', 'Use <path>.')).toBe(
      'Use &lt;path>.\n\nYour attempt was:\n&lt;read_file>&lt;path>&#91;a]&#123;b',
    )
  })

  test('goes by the finish reason', () => {
    const unclosed = '<read_file>\n<path>a.ts</path>\n'
    expect(pipeline.correct(pipeline.apply(unclosed, '', { finishReason: 'stop' })).outcome).toBe('call')
    expect(callsSeenIn(pipeline.apply(unclosed, SOUND, { finishReason: 'max_tokens' }))).toEqual([])
  })

  test('hides the whole calls before a broken one too', () => {
    expect(callsSeenIn(pipeline.apply(`${SOUND}\n${CUT}`, ''))).toEqual([])
  })
})

describe('correct', () => {
  test('repairs the whole calls before a broken one', () => {
    const result = pipeline.correct(`${REPAIRABLE}\n${CUT}`)
    expect(result).toMatchObject({ outcome: 'retry', message: `${SOUND}\n${CUT}` })
    expect(bare(result.calls)).toEqual([{ name: 'read_file', args: { path: 'src/a.ts' } }])
  })

  test('names the fault that stops the call, however many issues came before it', () => {
    const result = pipeline.correct(`${REPAIRABLE}\n`.repeat(300) + LACKING)
    expect(result.guidance).toContain('"content" is missing')
  })

  test('returns a reason and no call when detection fails', () => {
    const limited = new XmlCorrectionPipeline({ parserOptions: { limits: { maxLength: 10 } } })
    expect(limited.correct(SOUND)).toMatchObject({
      outcome: 'retry',
      calls: [],
      reason: 'detection_failed',
      error: { code: 'TOOLXML_LIMIT' },
    })
  })

  test('passes on the options of the parser', () => {
    const trusting = new XmlCorrectionPipeline({ parserOptions: { trustStop: true } })
    expect(trusting.correct(CUT, { finishReason: 'stop' }).outcome).toBe('call')
    expect(pipeline.correct(CUT, { finishReason: 'stop' }).outcome).toBe('retry')
  })
})

describe.for([{ enabled: false }, { shadow: true }])('with %j', (options) => {
  const off = new XmlCorrectionPipeline(options)

  test('a sound call still runs', () => {
    expect(off.correct(SOUND)).toEqual(pipeline.correct(SOUND))
  })

  test('nothing is repaired', () => {
    expect(off.apply(REPAIRABLE, '')).toBe(REPAIRABLE)
    const reply = `${SOUND}\n${REPAIRABLE}\n${SOUND}`
    const result = off.correct(reply)
    expect(result).toMatchObject({ outcome: 'retry', reason: 'disabled', message: reply })
    expect(result.calls).toHaveLength(1)
  })

  test('no guidance is given, and no unsafe call gets through', () => {
    expect(off.correct(LACKING)).toMatchObject({ outcome: 'retry', calls: [] })
    expect(off.correct(LACKING).guidance).toBeUndefined()
    expect(off.detect(LACKING)).toEqual(pipeline.detect(LACKING))
    expect(off.generate(off.analyze(off.detect(LACKING)))).toBe('')
    expect(off.apply(LACKING, 'guidance')).not.toContain('guidance')
    expect(callsSeenIn(off.apply(LACKING, ''))).toEqual([])
  })
})

test('enabled can be switched while running', () => {
  const live = new XmlCorrectionPipeline()
  live.enabled = false
  expect(live.correct(REPAIRABLE).outcome).toBe('retry')
  live.enabled = true
  expect(live.correct(REPAIRABLE).outcome).toBe('call')
})

test('stats count each reply once, and in shadow mode count what correction would have done', () => {
  const shadow = new XmlCorrectionPipeline({ shadow: true })
  shadow.correct(REPAIRABLE)
  shadow.apply(CUT, shadow.generate(shadow.analyze(shadow.detect(CUT))))
  expect(shadow.stats()).toMatchObject({ replies: 2, outcomes: { call: 1, retry: 1, text: 0 }, repaired: 1 })
})

test('detectionThreshold drops the less certain findings, but none that makes a call unsafe', () => {
  const strict = new XmlCorrectionPipeline({ detectionThreshold: 1 })
  const doubtful = '<read_file>\n<path>a.ts</path>\n<colour>red</colour>\n</read_file>'
  expect(pipeline.detect(doubtful)).toHaveLength(1)
  expect(strict.detect(doubtful)).toEqual([])

  const unsafe = 'Call <read_file><path>a.ts</path></read_file> to read it.'
  expect(strict.detect(unsafe)).toEqual(pipeline.detect(unsafe))
  expect(strict.correct(unsafe)).toMatchObject({ outcome: 'retry', calls: [], guidance: expect.any(String) })
})

test.for<[object, RegExp]>([
  [{ enabled: 'no' }, /^enabled must be a boolean/],
  [{ detectionThreshold: 2 }, /^detectionThreshold must be from 0 to 1/],
  [{ detectionThreshold: NaN }, /^detectionThreshold/],
  [{ maxCorrectionAttempts: Infinity }, /^maxCorrectionAttempts must be a whole number/],
  [{ guidanceLevel: 'loud' }, /^guidanceLevel must be one of basic, detailed, comprehensive/],
  [{ strategies: [1] }, /^strategies\[0] must be a function/],
  [{ templates: { default: 1 } }, /^templates\.default must be a function/],
  [{ rules: [{ pattern: /a/ }] }, /^rules\[0]\.pattern must be a string/],
  [{ model: { correctionSuccessRate: 95 } }, /^model\.correctionSuccessRate/],
])('%j is refused by name', ([options, message]) => {
  expect(() => new XmlCorrectionPipeline(options)).toThrow(message)
})
