import { presets, runWithCorrection, ToolParser, XmlCorrectionPipeline } from 'toolxml'
import { describe, expect, test, vi } from 'vitest'
import { brief } from '../parser/support'

const text = { type: 'string' }
const tools = {
  read: { type: 'object', properties: { path: text, line: { type: 'integer' } }, required: ['path'] },
  clear: { type: 'object', properties: { prefix: text } },
  status: {},
}
const parser = new ToolParser({ tools })
const native = (name, args, id?) => ({ id, name, arguments: args })
const READ_A = native('read', '{"path":"a"}', 'r')
const IN_TEXT = '<read>\n<path>a</path>\n</read>'

/** The arguments of each call, or the code of the fault. */
function outcomeOf(message, finishReason?) {
  const { outcome, calls, issues } = parser.parse(message, { finishReason })
  return outcome === 'retry' ? issues.findLast((issue) => !issue.repairable).code : calls.map(({ args }) => args)
}

describe('native arguments', () => {
  test.each([
    ['read', { path: 'a', line: '2' }, 'stop', [{ path: 'a', line: 2 }]],
    ['read', { path: 'a' }, 'length', 'cut_off'],
    ['read', '{"path":"a"}', 'length', 'cut_off'],
    ['read', '{"path":"a"', 'stop', 'unfinished_value'],
    ['read', '{"path":"a"}}', 'stop', [{ path: 'a' }]],
    ['read', '{"path":"a"} and b', 'stop', 'invalid_json'],
    ['read', '["a"]', 'stop', 'wrong_type'],
    ['read', '"a"', 'stop', 'invalid_json'],
    ['read', '{}{"path":"a"}', 'stop', [{ path: 'a' }]],
    ['read', '{"path":"a","line":1} {"line":1.0,"path":"a"}', 'stop', [{ path: 'a', line: 1 }]],
    ['read', '{"path":"a"}{"path":"b","line":"x"}', 'stop', 'joined_arguments'],
    ['read', '{"path":"a"}{"pa', 'length', 'cut_off'],
    ['read', JSON.stringify(JSON.stringify("{path: 'a'}")), 'stop', [{ path: 'a' }]],
    ['read', '', 'stop', 'missing_argument'],
    ['clear', 'null', 'stop', [{}]],
    ['clear', undefined, 'stop', [{}]],
    ['clear', 'null', 'length', 'cut_off'],
    ['clear', '{}', 'length', 'cut_off'],
    ['status', '{}', 'length', 'cut_off'],
    [' status\n', '{}', 'stop', [{}]],
    ['clear<|message|>{"prefix":"a"}', '', 'stop', 'unknown_tool'],
    ['', '{}', 'stop', 'missing_tool_name'],
  ])('%j with %j, after %s, give %j', (name, args, finishReason, expected) => {
    expect(outcomeOf({ toolCalls: [native(name, args)] }, finishReason)).toEqual(expected)
  })

  test('read alike with and without prose beside them', () => {
    for (const call of [READ_A, native('read', ' {"path":7} ')]) {
      expect(parser.parse({ text: 'Hi.', toolCalls: [call] })).toStrictEqual({
        ...parser.parse({ toolCalls: [call] }),
        text: 'Hi.',
      })
    }
  })

  test('that fit are kept as text, so that a caller who passes them on loses no digit', () => {
    const json = '{ "path":"a", "line":1234567890123456789 }'
    const forward = (text) => parser.parse({ toolCalls: [{ ...native('read', text), forwarded: true }] })
    expect(forward(json).calls).toMatchObject([{ exactArguments: json, repaired: false }])
    expect(forward('{"path":7}').calls[0]).not.toHaveProperty('exactArguments')
    expect(forward(json.replace(' }', ',}')).outcome).toBe('retry')
    expect(forward('{"path":\u00a0"a"}').calls[0]).not.toHaveProperty('exactArguments')
    const spaced = native('read', '{ "path": "a" }', 'r')
    expect(parser.repair({ toolCalls: [spaced] }).message.toolCalls).toEqual([spaced])
  })

  test.each([
    '</tool_call>',
    '```json\n{"name": "clear", "arguments": {}}\n```',
    'So:\n<clear><prefix>a</prefix></clear>\nOr not.',
    'Reading.\n<tool_call>\n<function=read>\n',
    'See <read> and\n<|tool_call',
  ])('leave the markup %j beside them in the text', (text) =>
    expect(parser.parse({ text, toolCalls: [READ_A] })).toMatchObject({ outcome: 'call', text }),
  )

  test('that a stuck model repeats up to the cut do not run', () => {
    const toolCalls = [native('status', '{}'), READ_A, READ_A, READ_A]
    expect(outcomeOf({ toolCalls }, 'tool_calls')).toHaveLength(4)
    expect(brief(parser.parse({ toolCalls }, { finishReason: 'length' }))).toEqual([{ name: 'status', args: {} }])
  })
})

describe('a message', () => {
  test.each([
    [
      { text: '<read><line>1</line><path>a</path></read>', toolCalls: [native('read', { path: 'a', line: 1 })] },
      [{ path: 'a', line: 1 }],
    ],
    [{ text: 'I call <read><path>a</path></read> now.', toolCalls: [READ_A] }, [{ path: 'a' }]],
    [{ text: 'I call <read><path>a</path></read> now.\n<clear></clear>', toolCalls: [READ_A] }, 'call_beside_native'],
    [{ text: '<think>\n<clear></clear>\n</think>', toolCalls: [READ_A] }, [{ path: 'a' }]],
    [{ reasoning: '<clear></clear>', toolCalls: [READ_A] }, [{ path: 'a' }]],
    [{ reasoning: IN_TEXT, text: '\n' }, 'call_only_in_reasoning'],
    [{ reasoning: 'Nothing to do.', text: null, toolCalls: null }, []],
  ])('%j gives %j', (message, expected) => expect(outcomeOf(message)).toEqual(expected))

  test('keeps the ids of its calls, and places each issue in its part', () => {
    const toolCalls = [native('read', '{\'path\':"a"}', 'x'), native('read', '{\n"line":"x","path":"b"}', 'y'), READ_A]
    const { calls, issues } = parser.parse({ toolCalls })
    expect(calls).toMatchObject([{ id: 'x', toolCallIndex: 0, repaired: true }])
    expect(issues).toMatchObject([
      { code: 'json_quotes', part: 'toolCalls', toolCallId: 'x', originalContent: "'path'" },
      {
        code: 'wrong_type',
        toolCallIndex: 1,
        location: { startIndex: 2, line: 2 },
        example: expect.stringMatching(/^{"line"/),
      },
    ])
  })

  test('lists the fault that causes a retry, however many came before', () => {
    const toolCalls = [...Array(150).fill(native('read', '{path:"a"}')), native('read', '{}')]
    const { issues, omittedIssues } = parser.parse({ toolCalls })
    expect([new Set(issues.map(({ id }) => id)).size, omittedIssues, issues.at(-1).code]).toEqual([
      100,
      51,
      'missing_argument',
    ])
  })

  test.each([
    [{ role: 'assistant', content: IN_TEXT }, /none of those keys/],
    [{ text: '', tool_calls: [] }, /Give them as toolCalls/],
    [{ toolCalls: [{ function: READ_A }] }, /toolCalls\[0]\.name/],
    [{ toolCalls: [{ name: 'clear', input: { prefix: 'a' } }] }, /toolCalls\[0]\.arguments/],
    [{ text: [] }, /text must be a string/],
  ])('in another shape is refused: %j', (message, cause) => {
    expect(() => parser.parse(message)).toThrow(cause)
    expect(() => new XmlCorrectionPipeline({ tools }).correct(message)).toThrow(cause)
  })

  test('past a limit is refused', () => {
    const limit = expect.objectContaining({ code: 'TOOLXML_LIMIT' })
    expect(() => new ToolParser({ tools, limits: { maxLength: 12 } }).parse({ toolCalls: [READ_A] })).toThrow(limit)
    expect(() => parser.parse({ toolCalls: Array(10_001).fill(READ_A) })).toThrow(limit)
  })
})

describe('a loop', () => {
  const run = (...replies) =>
    runWithCorrection({ pipeline: new XmlCorrectionPipeline({ tools }), messages: [], generate: () => replies.shift() })

  test('answers every native call, in a history that providers accept', async () => {
    const toolCalls = [READ_A, native('read', '{"path":', 'r'), native('no such!', '{}')]
    const { fullHistory, cleanHistory, calls } = await run(
      { toolCalls },
      { text: 'Now.', toolCalls: [native('read', "{path:'b'}", 'z')] },
    )
    const [asked, ...answers] = fullHistory.slice(0, 4)
    expect(asked.tool_calls.map((call) => Object.values(call.function))).toEqual([
      ['read', '{"path":"a"}'],
      ['read', '{}'],
      ['no_such_', '{}'],
    ])
    expect(new Set(asked.tool_calls.map(({ id }) => id)).size).toBe(3)
    expect(answers).toEqual(
      [/was not run, because/, /ends inside "path"/, /no tool named "no such!"/].map((words, index) => ({
        role: 'tool',
        tool_call_id: asked.tool_calls[index].id,
        content: expect.stringMatching(words),
      })),
    )
    const repaired = { id: 'z', type: 'function', function: { name: 'read', arguments: '{"path":"b"}' } }
    expect([calls[0].id, cleanHistory]).toEqual(['z', [{ role: 'assistant', content: 'Now.', tool_calls: [repaired] }]])
  })

  test('stops at a repeated call whatever its id, and leaves no call unanswered', async () => {
    const { reason, fullHistory } = await run(...['a', 'b'].map((id) => ({ toolCalls: [native('read', '{}', id)] })))
    expect([reason, fullHistory.map((message) => message.tool_call_id)]).toEqual([
      'repeated_reply',
      [undefined, 'a', undefined, 'b'],
    ])
  })

  test('makes a leaked call a native one, so that its result can be sent', async () => {
    const { calls, cleanHistory } = await run({ text: IN_TEXT, toolCalls: undefined })
    expect(cleanHistory).toMatchObject([
      { content: '', tool_calls: [{ id: calls[0].id, function: { arguments: '{"path":"a"}' } }] },
    ])
    expect(calls[0].id).toMatch(/^\w{9}$/)
  })

  test('names the tool that a made-up one may stand for', async () => {
    const pipeline = new XmlCorrectionPipeline({ tools: presets.cline })
    const generate = () => '<command_execute>\n<what>make</what>\n</command_execute>'
    const { fullHistory } = await runWithCorrection({ pipeline, messages: [], generate, requireCall: true })
    expect(fullHistory[1].content).toContain('Did you mean "execute_command"?')
  })
})

describe('a pipeline', () => {
  const finish = (stream, reply, options?) => (
    [...reply].forEach((unit) => stream.push(unit)),
    stream.end(options).at(-1).result
  )

  test.each([IN_TEXT, '<read>\n<path>a\n</read>', '<read>\n</read>', 'Hi.', 'x'.repeat(60)])(
    'streams %j to the result of correct',
    async (reply) => {
      const pipeline = new XmlCorrectionPipeline({ tools, parserOptions: { limits: { maxLength: 50 } } })
      const { error, message, ...expected } = pipeline.correct(reply, { attempt: 2 })
      expect(finish(pipeline.stream(), reply, { attempt: 2 })).toEqual({
        ...expected,
        ...(error ? { error: expect.any(RangeError), message: '' } : { message }),
      })
      let last
      for await (last of pipeline.events([reply], { attempt: 2 }));
      expect([last.result, pipeline.stats().replies]).toMatchObject([expected, 3])
    },
  )

  test('survives an async onError that rejects', async () => {
    const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {})
    new XmlCorrectionPipeline({ rules: [{ pattern: '(' }], onError: () => Promise.reject(new Error('down')) })
    await vi.waitFor(() => expect(warn).toHaveBeenCalledOnce())
    warn.mockRestore()
  })
})

test.each([
  ['<clear><prefix>`a`</prefix></clear>', ['wrapped_value']],
  ['<clear><prefix><value>a</value></prefix></clear>', ['wrapped_value']],
  ['<clear><prefix>`a` or `b`</prefix></clear>', []],
  ['<read><path>`a`</path></read>', ['path_in_backticks']],
  ['<clear><prefix>a</prefix><content>\n```js\nf()\n```\n</content></clear>', ['wrapped_value']],
  ['<clear><prefix>a</prefix><content>\n```js\nf()\n```\nor\n```\ng()\n```\n</content></clear>', []],
  ['<clear><prefix>a</prefix><diff>\n```js\nf()\n```\n</diff></clear>', []],
])('what stands around the value in %j is told as %j', (reply, codes) => {
  const found = parser.parse(reply).issues.map(({ code }) => code)
  expect(found.filter((code) => code !== 'unknown_argument')).toEqual(codes)
})

test('a stream is spent once push has thrown', () => {
  const stream = parser.stream()
  stream.push('<read><path>/')
  expect(() => stream.push(Buffer.from('tmp/x'))).toThrow(TypeError)
  expect(() => stream.push('</path></read>')).toThrow('a chunk could not be read')
  expect(() => stream.end()).toThrow('a chunk could not be read')
})
