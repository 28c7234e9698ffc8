import { finishAssistantMessage, type FinishOptions, parseAssistantMessageV2, XmlCorrectionPipeline } from 'toolxml'
import { describe, expect, test } from 'vitest'

const EX = '<execute_command>\n<command>ls</command>\n<requires_approval>false</requires_approval>\n</execute_command>'
const HIDDEN_READ = '<read_file path="a.ts"/>'
const UNCLOSED_PATH = '<read_file>\n<path>a.ts\n</read_file>'
const CUT = '<write_to_file>\n<path>a.txt</path>\n<content>half of the'
const CHECKLIST = '<task_progress>\n- [x] list\n</task_progress>'

const callsOf = (blocks) => blocks.flatMap((block) => (block.type === 'tool_use' ? [[block.name, block.params]] : []))
const withoutIds = (blocks) => blocks.map((block) => ({ ...block, call_id: undefined }))

/** As a host that has shown the text before the first call. */
function finish(reply: string, options?: FinishOptions) {
  const shown = parseAssistantMessageV2(reply, { hold: true }).filter((block, index) => index === 0 && !block.partial)
  const { blocks, ...rest } = finishAssistantMessage(reply, options)
  expect(blocks.slice(0, shown.length)).toEqual(shown)
  expect(blocks.filter((block) => block.partial)).toEqual([])
  return { toRun: callsOf(blocks), ...rest }
}

test("hold gives Cline's blocks for every prefix, with each call partial", () => {
  const reply = `First.\n${EX}\nThen.\n${EX}\nDone.`
  for (let end = 0; end <= reply.length; end++) {
    const plain = withoutIds(parseAssistantMessageV2(reply.slice(0, end)))
    expect(withoutIds(parseAssistantMessageV2(reply.slice(0, end), { hold: true }))).toEqual(
      plain.map((block) => (block.type === 'tool_use' ? { ...block, partial: true } : block)),
    )
  }
})

test.for([
  `Listing.\n${EX}`,
  `${EX}\n${CHECKLIST}`,
  `${CHECKLIST}\n${EX}`,
  `Listing.\n${EX}\n${CHECKLIST}`,
  `${EX}\n${CHECKLIST}\n${EX.replace('</command>', `</command>${CHECKLIST}`)}`,
  EX.replace('</command>', '</command><timeout>30s</timeout>'),
  EX.replace('</command>', '</command><timeout></timeout>'),
  EX.replace('false', 'perhaps'),
  '<use_mcp_tool><server_name>s</server_name><tool_name>t</tool_name><arguments>{"id": 12345678901234567890}</arguments></use_mcp_tool>',
  '<ask_followup_question><question>Which?</question><options>a or b</options></ask_followup_question>',
  '<write_to_file><absolutePath>/a</absolutePath><content>x</content></write_to_file>',
  `\`\`\`xml\n${EX}\n\`\`\``,
])('what Cline ran still runs, with the same values: %j', (reply) => {
  expect(finish(reply)).toEqual({ toRun: callsOf(parseAssistantMessageV2(reply)) })
})

test('a call that only correction can see runs in its place, even in text that was shown', () => {
  expect(finish(`Checking.\n${HIDDEN_READ}\n${EX}`)).toEqual({
    toRun: [
      ['read_file', { path: 'a.ts' }],
      ['execute_command', { command: 'ls', requires_approval: 'false' }],
    ],
    withdrawn: expect.objectContaining({ name: 'execute_command' }),
  })
})

describe('the preview', () => {
  test('of a cut-off call is withdrawn', () => {
    expect(finish(CUT)).toEqual({
      toRun: [],
      guidance: expect.stringContaining('Your write_to_file call was not run'),
      withdrawn: expect.objectContaining({ name: 'write_to_file', params: { path: 'a.txt', content: 'half of the' } }),
    })
  })

  test('of a mention is withdrawn', () => {
    expect(finish('The <read_file> tool reads.')).toEqual({
      toRun: [],
      withdrawn: expect.objectContaining({ name: 'read_file' }),
    })
  })

  test('of a draft is withdrawn, though the same tool runs next', () => {
    const write = (path: string) => `<write_to_file><path>${path}</path><content>x</content></write_to_file>`
    expect(finish(`<thinking>${write('a')}</thinking>\n${write('b')}`)).toMatchObject({
      toRun: [['write_to_file', { path: 'b' }]],
      withdrawn: { params: { path: 'a' } },
    })
  })

  test('of a call that runs as it was shown stays', () => {
    expect(finish(`${EX}\n${CUT}`).withdrawn).toBeUndefined()
    expect(finish('<read_file>\n<path>a.ts</path>')).toEqual({ toRun: [['read_file', { path: 'a.ts' }]] })
  })
})

describe.for([undefined, { enabled: false }, { shadow: true }])('with the pipeline %j', (config) => {
  test.for<[string, string | undefined, number]>([
    ['<use_mcp_tool><server_name>s</server_name><tool_name>t</tool_name>', undefined, 0],
    ['<use_mcp_tool><server_name>s</server_name><tool_name>t</tool_name>', 'stop', 1],
    ['<execute_command><command>rm -r build</command>', undefined, 0],
    ['<execute_command><requires_approval>true</requires_approval>', undefined, 0],
    ['<read_file><path>a</path>', undefined, 1],
    ['<read_file><path>a</path>', 'length', 0],
    ['<use_mcp_tool><server_name>s</server_name><tool_name>t</tool_name>\n<task_progress>- a', undefined, 0],
    [CUT, undefined, 0],
    [CUT, 'stop', 0],
    [`${CUT} </write_to_file> tag and`, undefined, 0],
    [`${CUT}</content>`, undefined, 1],
  ])('the unclosed %s with the finish reason %s gives %i calls', ([reply, finishReason, count]) => {
    const { toRun, guidance } = finish(reply, { finishReason, pipeline: config && new XmlCorrectionPipeline(config) })
    expect([toRun.length, guidance !== undefined]).toEqual([count, count === 0 && !config])
  })
})

test('the model is told of the calls after a broken one', () => {
  expect(finish(`<read_file></read_file>\n${EX}`).guidance).toContain('after that one were not run')
})

describe.for([{ enabled: false }, { shadow: true }])('a pipeline with %j', (config) => {
  test.for([
    `Listing.\n${EX}\nDone.`,
    UNCLOSED_PATH,
    HIDDEN_READ,
    '<read_file></read_file>',
    `<thinking>\n${EX}\n</thinking>`,
    `So:\n\`\`\`\n${EX}\n\`\`\`\nThat is it.`,
    'Only prose.',
  ])('gives what Cline made of %j', (reply) => {
    const { blocks, ...rest } = finishAssistantMessage(reply, { pipeline: new XmlCorrectionPipeline(config) })
    const before = parseAssistantMessageV2(reply).map((block) => ({ ...block, partial: false }))
    expect([withoutIds(blocks), rest]).toEqual([withoutIds(before), {}])
  })

  test('counts what ran, or as a shadow what would have', () => {
    const pipeline = new XmlCorrectionPipeline(config)
    expect(finish(`${EX}\n${CUT}`, { pipeline }).toRun).toHaveLength(1)
    finish(HIDDEN_READ, { pipeline })
    finish(HIDDEN_READ, { pipeline })
    expect(pipeline.stats().outcomes).toEqual({
      text: 0,
      ...(config.shadow ? { call: 2, retry: 1 } : { call: 1, retry: 2 }),
    })
  })
})

describe('a pipeline', () => {
  test('words the guidance and counts the reply once', () => {
    const pipeline = new XmlCorrectionPipeline({ templates: { message: ({ code }) => `[${code}]` } })
    expect(finish(`${EX}\n${CUT}`, { pipeline }).guidance).toBe('[unfinished_value]')
    finish(`${EX}\n${CHECKLIST}`, { pipeline })
    expect(pipeline.stats()).toMatchObject({ replies: 2, outcomes: { call: 1, retry: 1 } })
  })

  test("counts the host's loops by their attempts, and says when one has reached its limit", () => {
    const pipeline = new XmlCorrectionPipeline({ maxCorrectionAttempts: 2 })
    const loop = (...replies: string[]) =>
      replies.map((reply, index) => finish(reply, { pipeline, attempt: index + 1 }).stopReason)
    expect(loop(EX)).toEqual([undefined])
    expect(loop(CUT, EX)).toEqual([undefined, undefined])
    expect(loop(CUT, 'Prose.', CUT, EX)).toEqual([undefined, 'max_attempts', 'max_attempts', undefined])
    expect(pipeline.stats().loops).toEqual({ finished: 3, retried: 2, recovered: 1 })
  })

  test('may have a fenced call run', () => {
    const reply = `Listing:\n\`\`\`xml\n${EX}\n\`\`\``
    expect(finish(reply).toRun).toEqual([])
    expect(finish(reply, { pipeline: new XmlCorrectionPipeline({ fences: 'run' }) }).toRun).toHaveLength(1)
  })

  test("may have aliases for another host's tools too", () => {
    const aliases = { tools: { Read: 'read_file', rm: 'delete_instance' } }
    const pipeline = new XmlCorrectionPipeline({ parserOptions: { aliases } })
    expect(finish('<Read><path>a</path></Read>', { pipeline }).toRun).toEqual([['read_file', { path: 'a' }]])
  })

  test('may rewrite the reply, but for the text that was shown', () => {
    const pipeline = new XmlCorrectionPipeline({
      strategies: [(text) => `Fixed.\n${text.replaceAll('file>a', 'path>a')}`],
    })
    const { toRun } = finish('Reading.\n<read_file><file>a</path></read_file>', { pipeline })
    expect(toRun).toEqual([['read_file', { path: 'a' }]])
  })
})

test.for<[unknown, RegExp]>([
  [null, /^options must be an object/],
  [{ presented: 0 }, /^options.presented is gone.*hold: true/],
  [{ pipeline: {} }, /^pipeline must be/],
  [{ attempt: 'first' }, /attempt/],
])('refuses the options %j', ([options, message]) => {
  expect(() => finishAssistantMessage(EX, options as never)).toThrow(message)
})
