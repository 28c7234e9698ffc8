import { once } from 'node:events'
import { type PluginFailure, type RepairStrategy, XmlCorrectionPipeline, type XmlCorrectionOptions } from 'toolxml'
import { describe, expect, test, vi } from 'vitest'
import { CUT, LACKING, SOUND } from './fixtures'

function watched(options: XmlCorrectionOptions) {
  const failures: PluginFailure[] = []
  return { failures, pipeline: new XmlCorrectionPipeline({ ...options, onError: (failure) => failures.push(failure) }) }
}

function broken(): never {
  throw new Error('broken')
}

describe('strategies', () => {
  const ALIAS = '<read_file>\n<file>a.ts</file>\n</read_file>'
  const FIXED = '<read_file>\n<path>a.ts</path>\n</read_file>'
  const fileIsPath: RepairStrategy = (message) => message.replace(/<(\/?)file>/g, '<$1path>')

  test('the first rewrite that parses as a call is taken', () => {
    const { pipeline, failures } = watched({
      strategies: [() => undefined, () => 'prose', () => CUT, broken, fileIsPath],
    })
    const result = pipeline.correct(ALIAS)
    expect(result).toMatchObject({ outcome: 'call', message: FIXED, strategy: 'fileIsPath' })
    expect(result.calls).toMatchObject([{ args: { path: 'a.ts' }, repaired: true }])
    expect(result.issues.every((issue) => issue.repairable)).toBe(true)
    expect(failures).toEqual([{ kind: 'strategy', name: 'broken', error: new Error('broken') }])
    expect(pipeline.apply(ALIAS, '')).toBe(FIXED)
  })

  test.for<[string, string | undefined]>([
    [CUT, undefined],
    [CUT, 'stop'],
    [ALIAS, 'MAX_TOKENS'],
    [`${ALIAS}\n${CUT}`, 'stop'],
    [`<think>\n${CUT}`, 'stop'],
    ['<tool_call>{"name": "read_file", "arguments": {"path": "sr', 'stop'],
    [SOUND, 'stop'],
  ])('none runs on %j with the finish reason %s', ([reply, finishReason]) => {
    const strategy = vi.fn(() => FIXED)
    const pipeline = new XmlCorrectionPipeline({ strategies: [strategy] })
    pipeline.correct(reply, { finishReason })
    pipeline.apply(reply, '', { finishReason })
    expect(strategy).not.toHaveBeenCalled()
  })

  test('none counts when correction is off', () => {
    for (const off of [{ enabled: false }, { shadow: true }]) {
      expect(new XmlCorrectionPipeline({ ...off, strategies: [fileIsPath] }).correct(ALIAS).calls).toEqual([])
    }
  })

  test('an async one is reported, and its rejection is contained', () => {
    const { pipeline, failures } = watched({ strategies: [(async () => broken()) as never] })
    expect(pipeline.correct(ALIAS).outcome).toBe('retry')
    expect(failures).toMatchObject([{ name: '0', error: expect.any(TypeError) }])
  })
})

describe('templates', () => {
  const guidance = (templates: XmlCorrectionOptions['templates']) =>
    watched({ templates }).pipeline.correct(LACKING).guidance

  test('the code wins over the type, and the type over the default', () => {
    const byType = { incomplete_param: () => 'BY TYPE', default: () => 'BY DEFAULT' }
    expect(guidance({ ...byType, missing_argument: ({ argument }) => `NEED ${argument}` })).toContain('NEED content')
    expect(guidance(byType)).toContain('BY TYPE')
    expect(guidance({ ...byType, incomplete_param: () => undefined })).toContain('BY DEFAULT')
  })

  test('message words the whole guidance', () => {
    expect(guidance({ message: ({ tool }, { text, level, attempt }) => `${tool} ${level} ${attempt}\n${text}` })).toBe(
      `write_to_file detailed 1\n${guidance({})}`,
    )
  })

  test('one that throws is reported and skipped', () => {
    const { pipeline, failures } = watched({ templates: { default: broken } })
    expect(pipeline.correct(LACKING).guidance).toBe(guidance({}))
    expect(failures).toMatchObject([{ kind: 'template', name: 'default' }])
  })

  test('with no onError, a failure is a process warning', async () => {
    const warning = once(process, 'warning')
    new XmlCorrectionPipeline({ templates: { default: broken } }).correct(LACKING)
    expect(await warning).toMatchObject([{ code: 'TOOLXML_PLUGIN', message: expect.stringContaining('broken') }])
  })
})

describe('rules', () => {
  const reply = '木🌲 \ud800\n<execute_command>\n<command>🌲 SUDO ls</command>\n</execute_command>'
  const sudo = { name: 'sudo', pattern: '(?i)\\bsudo\\b', severity: 'high', confidence: 0.5 } as const

  test('a rule adds an issue at UTF-16 offsets, and changes nothing else', () => {
    const { issues, ...rest } = new XmlCorrectionPipeline({ rules: [sudo] }).correct(reply)
    const startIndex = reply.indexOf('SUDO')
    const location = { startIndex, endIndex: startIndex + 4, line: 3, column: 13 }
    expect(issues).toMatchObject([
      { code: 'sudo', type: 'custom_rule', severity: 'high', location, originalContent: 'SUDO' },
    ])
    expect({ ...rest, issues: [] }).toEqual(new XmlCorrectionPipeline().correct(reply))
  })

  test('the threshold applies', () => {
    expect(new XmlCorrectionPipeline({ rules: [sudo], detectionThreshold: 0.6 }).detect(reply)).toEqual([])
  })

  test('a pattern that the regex crate refuses is reported and skipped', () => {
    const { pipeline, failures } = watched({ rules: [{ pattern: '(?=a)' }, sudo] })
    expect(failures).toMatchObject([
      { kind: 'rule', name: '0', error: { message: expect.stringContaining('look-around') } },
    ])
    expect(pipeline.detect(reply)).toMatchObject([{ code: 'sudo' }])
  })

  test('a pattern that would backtrack for ever ends, and matches are bounded', () => {
    const pipeline = new XmlCorrectionPipeline({ rules: [{ pattern: '(a+)+$' }, { pattern: 'a' }, { pattern: 'aa' }] })
    const issues = pipeline.detect(`${'a'.repeat(200_000)}!`)
    expect(new Set(issues.map(({ id }) => id)).size).toBe(100)
  })
})
