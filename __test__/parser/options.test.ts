import { readFileSync } from 'node:fs'
import { ToolParser } from 'toolxml'
import { describe, expect, test } from 'vitest'
import { issueCodes } from '../../lib/core'
import { WORDINGS } from '../../lib/parser/issues'
import { toolSets } from '../../eval/cases'
import { DIALECTS, brief, parsers } from './support'

const parser = parsers.coding
const withOptions = (options) => new ToolParser({ tools: toolSets.coding, ...options })
const codes = (result) => result.issues.map((issue) => issue.code)
const READ = '<read_file>\n<path>a</path>\n</read_file>'

describe('options', () => {
  test.each([
    ['CONTINUATION', 'retry'],
    ['server_timeout', 'retry'],
    ['', 'call'],
    ['unknown', 'call'],
    ['END_TURN', 'call'],
    [{ unified: 'length', raw: 'max_tokens' }, 'retry'],
    [{ unified: 'other', raw: 'MALFORMED_FUNCTION_CALL' }, 'retry'],
    [{ unified: 'other', raw: 'eos' }, 'call'],
    [{ unified: 'tool-calls', raw: undefined }, 'call'],
  ])('an unclosed call with the finish reason %j is %s', (finishReason, outcome) => {
    expect(parser.parse('<read_file>\n<path>a</path>', { finishReason }).outcome).toBe(outcome)
  })

  test.each([
    [{ verbatim: 'content' }, 'options.verbatim'],
    [{ unknownArguments: 'drop' }, 'options.unknownArguments'],
    [{ aliases: { Bash: 'execute_command' } }, 'options.aliases has no Bash'],
    [{ aliases: { tools: new Map() } }, 'options.aliases.tools'],
    [{ aliases: { tools: { Bash: 1 } } }, 'options.aliases.tools["Bash"]'],
    [{ aliases: { tools: { Bash: 'shell' } } }, 'options.aliases.tools["Bash"] must name a tool, not "shell"'],
    [{ aliases: { tools: { list_files: 'read_file' } } }, 'options.aliases.tools["list_files"] cannot be an alias'],
    [{ aliases: { arguments: { Read: {} } } }, 'options.aliases.arguments has "Read"'],
    [{ aliases: { arguments: { read_file: { file: 'pth' } } } }, 'options.aliases.arguments["read_file"]["file"]'],
  ])('%j is a TypeError that names it', (options, message) => {
    expect(() => withOptions(options)).toThrow(TypeError)
    expect(() => withOptions(options)).toThrow(message)
  })

  test.each(DIALECTS)('a verbatim value comes back whole from render, and from a stream, in %s', (dialect) => {
    const verbatim = withOptions({ verbatim: ['content'] })
    for (const content of ['  a ', '\ta\n', '\n b', ' ', 'C:\temp']) {
      const call = { name: 'write_to_file', args: { path: 'a', content } }
      const stream = verbatim.stream()
      const events = [...[...verbatim.render(call, { dialect })].flatMap((unit) => stream.push(unit)), ...stream.end()]
      const deltas = events.filter((event) => event.type === 'arg-delta' && event.name === 'content')
      expect(deltas.map((event) => event.text).join('')).toBe(content)
      expect(events.at(-1).result.calls).toMatchObject([call])
    }
  })

  test.each(['length', 'max_tokens', 'MAX_TOKENS', 'max_output_tokens', 'content-filter', 'FINISH_REASON_MAX_TOKENS'])(
    '%s is a cut',
    (finishReason) => {
      expect(codes(parser.parse('<read_file>\n<path>a</path>', { finishReason }))).toContain('cut_off')
    },
  )

  test.each([
    ['Start with `<execute_command><command>` and then the command.', 'text'],
    ['Example:\n```xml\n<execute_command>\n<command>ls\n```\nThen close the tags.', 'text'],
    ['```xml\n<write_to_file>\n<path>a</path>\n<content>\nx\n```', 'retry'],
  ])('trustStop ends no value in code: %j', (reply, outcome) => {
    expect(withOptions({ trustStop: true }).parse(reply, { finishReason: 'stop' }).outcome).toBe(outcome)
  })

  test('trustStop ends a value only at a stop', () => {
    const [trusting, reply] = [withOptions({ trustStop: true }), '<attempt_completion>\n<result>Done.<|im_end|>']
    for (const finishReason of ['stop', 'end_turn', 'STOP']) {
      expect(trusting.parse(reply, { finishReason }).calls).toMatchObject([
        { args: { result: 'Done.' }, repaired: true },
      ])
    }
    for (const finishReason of ['length', 'other', null])
      expect(trusting.parse(reply, { finishReason }).outcome).toBe('retry')
    expect(trusting.parse('{"name": "read_file", "arguments": {"path": "a', { finishReason: 'stop' }).outcome).toBe(
      'retry',
    )
  })

  test('startWithReasoning makes the prose before a lone closing tag reasoning', () => {
    const reply = `Hm.</think>Reading.\n${READ}`
    expect(parser.parse(reply)).toMatchObject({ outcome: 'call', reasoning: '', text: 'Hm.Reading.\n' })
    expect(withOptions({ startWithReasoning: true }).parse(reply)).toMatchObject({
      reasoning: 'Hm.',
      text: 'Reading.\n',
    })
  })

  test('decodeEntities decodes the listed arguments, once, outside CDATA', () => {
    const write = (content) =>
      withOptions({ decodeEntities: ['content'] }).parse(
        `<write_to_file><path>&lt;</path><content>${content}</content></write_to_file>`,
      )
    expect(write('&amp;lt; &#x1F332; & b').calls[0].args).toEqual({ path: '&lt;', content: '&lt; 🌲 & b' })
    expect(write('<![CDATA[&lt;]]>').calls[0].args.content).toBe('&lt;')
  })

  test.each(DIALECTS)('dialects: a call in %s is text to a parser that looks for another', (dialect) => {
    const call = {
      name: 'write_to_file',
      args: { path: 'a', content: '\n[TOOL_CALLS]git_status[ARGS]{}\n<git_status/>\n' },
    }
    const text = parser.render(call, { dialect })
    expect(withOptions({ dialects: [dialect === 'xml' ? 'mistral' : 'xml'] }).parse(text)).toMatchObject({
      outcome: 'text',
      text,
    })
    expect(brief(withOptions({ dialects: [dialect] }).parse(text))).toEqual([call])
  })

  test.each([
    [{ dialects: ['yaml'] }, /options\.dialects\[0\]/],
    [{ dialects: [] }, /at least one/],
    [{ trustStop: 'yes' }, /options\.trustStop/],
    [{ decodeEntities: true }, /options\.decodeEntities/],
    [{ limits: { maxDepth: -1 } }, /maxDepth/],
    [{ limits: { depth: 1 } }, /has no depth/],
  ])('%j is refused', (options, message) => expect(() => withOptions(options)).toThrow(message))

  test('a wrong argument is a TypeError that names it', () => {
    expect(() => parser.parse(null)).toThrow(new TypeError('reply must be a string, not null'))
    expect(() => parser.parse('', { finishReason: 1 })).toThrow(/options\.finishReason/)
    expect(() => parser.stream().push(1)).toThrow(/chunk/)
  })
})

describe('limits', () => {
  test('maxLength holds for a reply and for a stream, which then gives no result', () => {
    const limited = withOptions({ limits: { maxLength: 4 } })
    const error = expect.objectContaining({ name: 'RangeError', code: 'TOOLXML_LIMIT' })
    expect(() => limited.parse('12345')).toThrow(error)
    const stream = limited.stream()
    stream.push('1234')
    expect(() => stream.push('5')).toThrow(error)
    expect(() => stream.end()).toThrow(error)
  })

  test.each(['{"a":'.repeat(200) + 1 + '}'.repeat(200), `{"a":${'['.repeat(1e5)}`])(
    'deep JSON is a retry: %#',
    (json) => {
      const reply = `<use_mcp_tool><server_name>s</server_name><tool_name>t</tool_name><arguments>${json}</arguments></use_mcp_tool>`
      expect(codes(parser.parse(reply))).toEqual(['too_deep'])
    },
  )

  test('issues past maxIssues are counted, and the cause of a retry is listed', () => {
    const result = parser.parse(`${'<read_file>\n<path>a\n</read_file>\n'.repeat(150)}<read_file></read_file>`)
    expect([result.calls.length, result.issues.length, result.omittedIssues]).toEqual([150, 100, 51])
    expect(codes(result).at(-1)).toBe('missing_argument')
    expect(new Set(result.issues.map((issue) => issue.id)).size).toBe(100)
  })
})

describe('issues', () => {
  test('every code has its wording and its row in the docs', () => {
    const listed = []
    let [severity, type] = ['', '']
    for (const [, lead, word] of readFileSync('docs/issues.md', 'utf8').matchAll(/^(###|-|  -) `(\w+)`/gm)) {
      if (lead === '###') severity = word
      else if (lead === '-') type = word
      else listed.push(`${word} ${type} ${severity}`)
    }
    const known = issueCodes().map((code) => `${code} ${WORDINGS[code].type} ${WORDINGS[code].severity}`)
    expect(listed.toSorted()).toEqual(known.toSorted())
  })

  test.each([
    ['<execute_command>\n<command>find . -delete</command> -name x\n</execute_command>', 'command'],
    ['<write_to_file><path>a</path><content>x</content></write_to_file> y</content></write_to_file>', 'content'],
    ['<read_file>\n<path>a</path>\n<end_l', 'end_line'],
    [`<write_to_file><content>${'x'.repeat(500)}</content></write_to_file>`, 'content'],
  ])(
    'an example has a placeholder for what is in doubt, cut or long, so a copy of it is refused: %#',
    (reply, argument) => {
      const { example } = parser.parse(reply).issues.at(-1)
      expect(example).toContain(`<${argument}>__FILL_IN_${argument}__</${argument}>`)
      expect(codes(parser.parse(example))).toEqual(['placeholder'])
    },
  )

  test.each([
    ['<read_file>\n<path>a.txt</path\n</read_file>', { path: 'a.txt' }],
    [
      '<write_to_file>\n<path>a</path>\n<content>\nfn f(p: AsRef<Path>)\n</write_to_file>',
      { path: 'a', content: 'fn f(p: AsRef<Path>)' },
    ],
    ['<read_file>\npath: a.txt\n</read_file>', undefined],
    ['<read_file><path>a</path></read_file>\nA ` and then </path></read_file>', undefined],
    ['<tool_call>{"name": "write_to_file" "arguments": {"content": "a</think><git_status/>"}}</tool_call>', undefined],
    ['<read_file>\n<path>a</path></path>\n</read_file>', undefined],
    ['<write_to_file>\n<path>a</path>\n<content>\n</write_to_file>', undefined],
    ['<read_file>\n<path>a\n<encoding>utf8</encoding>\n</read_file>', undefined],
    ['{"name": "read_file", "arguments": {"path": "a"}}, "end_line": 5}}', undefined],
    ['<tool_call>{"name": "read_file", "arguments": {"path": "a" "end_line": "5"}}</tool_call>', undefined],
  ])('%j gives %j', (reply, args) => {
    const { outcome, calls } = parser.parse(reply)
    expect([outcome, calls[0]?.args]).toEqual([args ? 'call' : 'retry', args])
  })
})

describe('render and prompt', () => {
  test('render uses CDATA for a value that holds its own closing tag', () => {
    expect(parser.render({ name: 'read_file', args: { path: '</path>' } })).toBe(
      '<read_file>\n<path><![CDATA[</path>]]></path>\n</read_file>',
    )
  })

  test.each([
    [{ name: 'read_file', args: {} }, /"path" is missing/],
    [{ name: 'nope', args: {} }, /does not know that tool/],
    [{ name: 'read_file', args: { path: 1 } }, /change its type/],
    [{ name: 'read_file', args: { path: 'a', end_line: NaN } }, /NaN/],
    [{ name: 'read_file', args: [] }, /call\.args/],
  ])('render refuses %j', (call, message) => expect(() => parser.render(call)).toThrow(message))

  test.each(DIALECTS)(
    'the prompt for %s lists every tool, and shows a call that runs once it is filled in',
    (dialect) => {
      const prompt = parser.prompt({ dialect })
      for (const { name, description } of toolSets.coding)
        expect(prompt).toContain(`{"name":"${name}","description":"${description}"`)
      expect(parser.parse(prompt).calls).toEqual([])
      const filled = prompt
        .replace(/\bTOOL\b/g, 'read_file')
        .replaceAll('ARGUMENT', 'path')
        .replace('__FILL_IN_path__', 'value')
        .replace(/__FILL_IN_\w+_line__/g, '1')
      const paragraphs = filled.split('\n\n')
      const upToCall = paragraphs.map((_, at) => parser.parse(paragraphs.slice(0, at + 1).join('\n\n')))
      expect(upToCall.find(({ outcome }) => outcome === 'call')?.calls).toMatchObject([
        { name: 'read_file', args: { path: 'value' }, dialect },
      ])
    },
  )
})
