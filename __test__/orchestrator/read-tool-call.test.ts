import fc from 'fast-check'
import { parseToolXML, presets, ToolParser, XmlCorrectionPipeline } from 'toolxml'
import { normalizeToolArgs, readToolCall } from 'toolxml/orchestrator'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { CASE_FILES, casesIn } from '../../eval/cases'
import { edit, json, xml } from './app'
import { runs } from '../parser/support'

const OLD = 'game.Workspace.Old'
const DELETE = xml('delete_instance', `<path>${OLD}</path>`)
const RENAME_SELECTION = xml('rename_instance', '<newName>1.50</newName>')
const CUT = '<delete_instance><path>game.Workspace.Pier'

describe('the result', () => {
  test.each([
    `Removing it.\n${DELETE}`,
    `${DELETE}\nThat is all.`,
    json('delete_instance', { path: OLD }),
    `{"tool": "delete_instance", "path": "${OLD}"}`,
    xml('tool_call', json('delete_instance', { path: OLD })),
    '<list_selection />',
  ])('of a sound call is that of parseToolXML: %s', (reply) => {
    expect(readToolCall(reply)).toStrictEqual({ tool: parseToolXML(reply), issues: [] })
  })

  test.each(['Which pier?', '', null, undefined, '{"name": "Pier", "size": 4}'])(
    'of %j has no tool and no guidance',
    (reply) => expect(readToolCall(reply)).toStrictEqual({ tool: null, issues: [] }),
  )

  test('of a repaired call has its issue and the repaired reply', () => {
    const { tool, issues, repairedReply, guidance } = readToolCall(`Now.\n${DELETE.replace('</path>', '</pth>')}`)
    expect(tool).toMatchObject({ args: { path: OLD }, prefixText: 'Now.\n', suffixText: '' })
    expect([issues.length, repairedReply, guidance]).toEqual([1, `Now.\n${DELETE}`, undefined])
  })

  test('holds later calls, and guidance for a later one that is broken', () => {
    const { tool, laterTools, guidance } = readToolCall(`${RENAME_SELECTION}\n${DELETE}\n${CUT}`)
    expect([tool?.args, laterTools?.map(({ args }) => args)]).toEqual([{ newName: '1.50' }, [{ path: OLD }]])
    expect(guidance).toContain('delete_instance')
  })

  test.each([
    `[{"name": "delete_instance", "path": "${OLD}"}]`,
    `{"actions": [{"action": "delete_instance", "path": "${OLD}"}]}`,
    `{"function": {"name": "delete_instance", "path": "${OLD}"}}`,
    xml('delete_instance', `<path>"${OLD}"</path>`),
  ])('of %s keeps the path', (reply) => expect(readToolCall(reply).tool?.args).toEqual({ path: OLD }))

  test.each([
    [xml('message', '<text>\n"Hi"\n</text><phase>"final"</phase>'), { text: 'Hi', phase: 'final' }],
    [xml('message', '<text>"Hi" and "bye"</text>'), { text: '"Hi" and "bye"' }],
    [xml('message', '<text><![CDATA["Hi"]]></text>'), { text: '"Hi"' }],
    [json('message', { text: '"Hi"' }), { text: '"Hi"' }],
  ])('of %s loses only the quotes that parseToolXML takes off', (reply, args) => {
    expect(readToolCall(reply).tool?.args).toEqual(args)
  })

  test('is the same in every dialect', () => {
    const writer = new ToolParser({ tools: [{ name: 'search_assets', parameters: { type: 'object' } }] })
    for (const dialect of ['hermes', 'qwen3-coder', 'invoke', 'glm', 'mistral', 'pythonic'] as const) {
      const reply = writer.render({ name: 'search_assets', args: { query: 'a', tags: 'b c', limit: 99 } }, { dialect })
      expect(readToolCall(reply).tool?.args, dialect).toEqual({ query: 'a', tags: ['b', 'c'], limit: 50 })
    }
  })
})

describe('a call that is not safe', () => {
  test.each<[string, string, string?]>([
    [CUT, 'path'],
    ['<delete_instance>', 'path'],
    [`<delete_instance/>\n<path>${OLD}</path>`, 'path'],
    [`[{"name": "delete_instance", "target": "${OLD}"}]`, 'path'],
    ['<set_properties><props>{"Anchored": true}</props>', 'path'],
    ['<tool_call>{"name": "delete_instance", "arguments": {</tool_call>', 'delete_instance'],
    [xml('rename_instance', `<newName>${OLD}</path>`), 'path'],
    [xml('delete_instance', `<target>${OLD}</target>`), 'path'],
    [xml('set_properties', `<path>${OLD}</path><props><Name>A</Name><Size>4</Si</props>`), 'props'],
    [xml('show_diff', `<path>a.lua</path><edits>[${edit(0, 'a')}</edits>`), 'edits'],
    [xml('start_plan', '<steps>["Dig", "Bui</steps>'), 'steps'],
    [xml('insert_asset', '<value>the pier</value>'), 'assetId'],
    [xml('search_files', '<query>a</query><limit>101</limit>'), 'limit'],
    [xml('search_assets', '<limit>3</limit>'), 'query'],
    ['{"tool": "delete_instance", "path": "__FILL_IN_path__"}', 'path'],
    ['<insert_asset><assetId>5150</assetId>', 'insert_asset', 'length'],
  ])('%s gets guidance that names %s', (reply, cause, finishReason) => {
    const { tool, issues, guidance } = readToolCall(reply, { finishReason })
    expect(tool).toBeNull()
    expect(guidance).toContain(cause)
    const blocking = issues.filter(({ repairable }) => !repairable)
    expect(blocking).not.toEqual([])
    for (const { location, originalContent, example = '' } of blocking) {
      expect(reply.slice(location.startIndex, location.endIndex)).toBe(originalContent)
      if (example.includes('__FILL_IN_')) expect(readToolCall(example).tool).toBeNull()
    }
  })

  test('edits are shown in their shape', () => {
    const { guidance } = readToolCall(`Now.\n ${xml('show_diff', '<path>a.lua</path><edits>line 2</edits>')}`)
    expect(guidance).toMatch(/line 2:[^]*<path>a\.lua<\/path>[^]*character/)
  })

  test.each([
    [xml('show_diff', '<edits>[{"start":</edits>'), 'edits'],
    [xml('create_instance', '<className>Part</className><parent>game.A</parent><props>{x</props>'), 'props'],
  ])('%s is not blamed for a path that may be absent', (reply, argument) => {
    expect(readToolCall(reply).issues).toMatchObject([{ argument }])
  })

  test('guidance grows with the attempt', () => {
    expect(readToolCall(CUT, { attempt: 2 }).guidance!.length).toBeGreaterThan(readToolCall(CUT).guidance!.length)
  })
})

describe('a pipeline', () => {
  const replies = [RENAME_SELECTION, xml('search_assets', '<query>a</query><limit>100</limit>'), CUT]

  test.each([{}, { tools: presets.orchestrator }])('reads as none does, and counts each reply once', (config) => {
    const pipeline = new XmlCorrectionPipeline(config)
    for (const reply of replies) expect(readToolCall(reply, { pipeline })).toEqual(readToolCall(reply))
    expect(pipeline.stats()).toMatchObject({ replies: 3, outcomes: { call: 2, retry: 1 } })
  })

  test("with the default tools does not let Cline's schemas in, and stays as it was for other callers", () => {
    const pipeline = new XmlCorrectionPipeline()
    const clineSearch = xml('search_files', '<path>src</path><regex>a</regex>')
    expect(readToolCall(clineSearch, { pipeline }).tool).toBeNull()
    expect(readToolCall(xml('read_file', '<path>a</path>'), { pipeline }).tool).toBeNull()
    expect([clineSearch, RENAME_SELECTION].map((reply) => pipeline.correct(reply).outcome)).toEqual(['call', 'retry'])
  })

  test('with a tool list reads those tools only', () => {
    const sound = { name: 'play_sound', parameters: { type: 'object', properties: { id: { type: 'string' } } } }
    const tools = [{ type: 'function' as const, function: sound }, { name: 'rename_instance' }]
    const read = (reply: string) => readToolCall(reply, { pipeline: new XmlCorrectionPipeline({ tools }) }).tool?.args
    expect(read(xml('play_sound', '<id>7</id>'))).toEqual({ id: '7' })
    expect(read(RENAME_SELECTION)).toEqual({ newName: '1.50' })
    expect([read(DELETE), read('{"tool": "delete_instance"}')]).toEqual([undefined, undefined])
  })

  test('that is switched off reads as parseToolXML does, and counts what that gave', () => {
    const pipeline = new XmlCorrectionPipeline({ enabled: false })
    for (const reply of [RENAME_SELECTION, CUT, xml('teleport', '<path>a</path>')]) {
      expect(readToolCall(reply, { pipeline })).toEqual({ tool: parseToolXML(reply), issues: expect.any(Array) })
    }
    expect(pipeline.stats().outcomes).toEqual({ call: 1, retry: 2, text: 0 })
  })

  test('lends its strategies, templates and limits', () => {
    const strategies = [(reply: string) => `Fixed.\n${reply.replaceAll('target>', 'path>')}`]
    const templates = { message: () => 'Again.' }
    const pipeline = new XmlCorrectionPipeline({ strategies, templates, parserOptions: { limits: { maxLength: 99 } } })
    const { tool } = readToolCall(DELETE.replaceAll('path>', 'target>'), { pipeline })
    expect(tool).toEqual(parseToolXML(`Fixed.\n${DELETE}`))
    expect(readToolCall(CUT, { pipeline }).guidance).toBe('Again.')
    expect(readToolCall(DELETE.padEnd(100), { pipeline }).tool).toBeNull()
  })
})

test("a programmer's wrong argument is named", () => {
  expect(() => readToolCall(7 as never)).toThrow('reply must be a string')
  expect(() => readToolCall('', null as never)).toThrow('options must be an object')
  expect(() => readToolCall('', { pipeline: {} as never })).toThrow('pipeline must be an XmlCorrectionPipeline')
})

test("the cases of the orchestrator's tools give their first call, or none where there is none", () => {
  // The app's schemas are looser than those of the cases, so a refusal under rules 6 to 8 need not be one here.
  const carriesOver = (file) =>
    casesIn(file).filter(({ outcome }) => outcome === 'call' || !/^rules\/0[678]/.test(file))
  const cases = CASE_FILES.flatMap(carriesOver).filter(
    (each) => each.tools === 'studio' && !each.options && !each.orRetry,
  )
  expect(cases.length).toBeGreaterThan(20)
  for (const { id, input, finishReason, outcome, calls } of cases) {
    const { tool, guidance, issues } = readToolCall(input, { finishReason })
    const [first = null] = calls.map(({ name, args }) => ({ name, args: normalizeToolArgs(name, args) }))
    expect(tool && { name: tool.name, args: tool.args }, id).toEqual(first)
    // The policy takes these for text. The app did not, so each gets guidance.
    const isOwed = outcome === 'text' && /^(unknown_tool|call_only_quoted)$/.test(issues[0]?.code ?? '')
    expect(guidance !== undefined, id).toBe(outcome === 'retry' || isOwed)
  }
})

test('with one stretch of a delete removed, the path is that path or the model is asked again', () => {
  const reply = xml('delete_instance', `\n<path>${OLD}</path>\n`)
  for (let start = 0; start < reply.length; start++) {
    for (let end = start + 1; end <= reply.length; end++) {
      const damaged = reply.slice(0, start) + reply.slice(end)
      const { tool } = readToolCall(damaged)
      // Text that is left of a tag can join the value. That names no instance, and above all not the selection.
      if (tool && damaged.includes(OLD)) expect(tool.args.path, damaged).toContain(OLD)
    }
  }
})

test('no reply makes detection fail', () => {
  const names = ['delete_instance', 'show_diff', 'search_assets', 'start_plan', 'path', 'edits', 'steps', 'value', 'li']
  const jsonPieces = ['{"tool":', '{', '}', '[', ']', ':', ',', '\n', 'null', '1e999', '\ud83d', edit(0, '"')]
  const piece = fc.constantFrom(
    ...names.flatMap((name) => [`<${name}>`, `</${name}>`, `<${name}/>`, `"${name}"`]),
    ...jsonPieces,
  )
  const pipeline = new XmlCorrectionPipeline()
  const property = fc.property(fc.constantFrom(...names), fc.array(piece, { maxLength: 8 }), (name, pieces) => {
    for (const reply of [pieces.join(''), xml(name, pieces.join('')), `{"tool":"${name}",${pieces.join('')}}`]) {
      const before = pipeline.stats().outcomes.retry
      const { guidance } = readToolCall(reply, { pipeline })
      expect(guidance !== undefined, reply).toBe(pipeline.stats().outcomes.retry > before)
    }
  })
  fc.assert(property, runs(1500))
})

test('a pipeline may have its tools in a record, with validators and with aliases', () => {
  const play = z.object({
    volume: z
      .number()
      .max(9)
      .default(5)
      .refine((volume) => volume !== 7, 'Unlucky'),
  })
  const parserOptions = { aliases: { tools: { sound: 'play' } } }
  const pipeline = new XmlCorrectionPipeline({ tools: { play }, validate: true, parserOptions })
  expect(readToolCall('<sound></sound>', { pipeline }).tool).toMatchObject({ name: 'play', args: { volume: 5 } })
  expect(readToolCall('<play><volume>7</volume></play>', { pipeline }).guidance).toContain('Unlucky. Give')
})
