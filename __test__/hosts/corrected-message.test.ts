import { type AssistantMessageOptions, parseAssistantMessageV2 } from 'toolxml'
import { expect, test } from 'vitest'
import { CUT, LACKING, REPAIRABLE, SOUND } from '../correction/fixtures'

function blocks(text: string, options?: AssistantMessageOptions) {
  return parseAssistantMessageV2(text, options).map((block) => ({ ...block, call_id: undefined }))
}

const corrected = (text: string, options?: AssistantMessageOptions) => blocks(text, { correct: true, ...options })

test.for([
  SOUND,
  `<thinking>Plan.</thinking>\n${SOUND}\nBetween.\n${SOUND}`,
  '<read_file>\n<path>007</path>\n<start_line>010</start_line>\n<timeout>1.50</timeout>\n<other>x</other>\n</read_file>',
  '<list_files>\n<path>src</path>\n<recursive>True</recursive>\n</list_files>',
  '<ask_followup_question>\n<question>Which?</question>\n<options>["a", "b"]</options>\n</ask_followup_question>',
  '<use_mcp_tool>\n<server_name>s</server_name>\n<tool_name>t</tool_name>\n<arguments>\n{ "a": 1 }\n</arguments>\n</use_mcp_tool>',
  '<write_to_file>\n<path>a.html</path>\n<content>\n  <p>a &amp; b</p>\n\n</content>\n</write_to_file>',
  `${SOUND.slice(SOUND.indexOf('<'))}\nAfter.`,
  'Only prose.',
  '',
])('a sound reply reads as without the option: %j', (reply) => {
  expect(corrected(reply)).toEqual(blocks(reply))
})

test.for([REPAIRABLE, SOUND.replace('</read_file>', ''), SOUND.replace('<read_file>', '< read_file >')])(
  '%j is repaired',
  (reply) => {
    expect(corrected(reply)).toEqual(blocks(SOUND))
  },
)

test('other markups give strings too', () => {
  const reply =
    '<tool_call>{"name": "ask_followup_question", "arguments": {"question": "?", "options": ["a"]}}</tool_call>'
  expect(corrected(reply)).toMatchObject([{ params: { question: '?', options: '["a"]' }, partial: false }])
  expect(corrected('<read_file path="a" start_line="3"/>')).toMatchObject([{ params: { path: 'a', start_line: '3' } }])
})

test('a repeated tag and a CDATA section keep their values', () => {
  const reply =
    '<ask_followup_question>\n<question><![CDATA[</question>?]]></question>\n<options>a</options>\n<options>b</options>\n</ask_followup_question>'
  expect(corrected(reply)).toMatchObject([{ params: { question: '</question>?', options: '["a","b"]' } }])
  const number = '<read_file><path>a</path><start_line><![CDATA[3]]></start_line></read_file>'
  expect(corrected(number)).toMatchObject([{ params: { start_line: '3' } }])
})

test.for<[string, string?]>([[CUT], [LACKING], ['<read_file>\n<path>src</path>\n', 'length']])(
  '%j stays partial, as does every call after it',
  ([reply, finishReason]) => {
    const tools = (text: string) => corrected(text, { finishReason }).filter((block) => block.type === 'tool_use')
    expect(tools(`${SOUND}\n${reply}`).map((block) => block.partial)).toEqual([false, true])
    expect(tools(`${LACKING}\n${SOUND}\n${reply}`).map((block) => block.partial)).toEqual([true, true, true])
  },
)

test.for([
  'Use `<read_file><path>a</path></read_file>` for that.',
  'The <read_file> tool reads files.',
  `\`\`\`xml\n${SOUND}\n\`\`\`\nThat is the form.`,
  `<thinking>\n${SOUND}\n</thinking>\nNo need.`,
])('the mention in %j is text', (reply) => {
  expect(corrected(reply)).toEqual([{ type: 'text', content: reply, partial: true }])
})

test('a mention before a broken call is text too', () => {
  const mention = 'Unlike `<read_file><path>a</path></read_file>`, this writes.'
  expect(corrected(`${mention}\n${CUT}`)).toMatchObject([
    { content: mention },
    { name: 'write_to_file', partial: true },
  ])
})

test("the host's own names are repaired too", () => {
  const names = { toolNames: ['deploy', 'read_file'], paramNames: ['target', 'path'] }
  expect(corrected('<deploy>\n<target>007</targt>\n</deploy>', names)).toMatchObject([
    { name: 'deploy', params: { target: '007' }, partial: false },
  ])
  expect(corrected('<read_file>\n<target>a</target>\n</read_file>', names)).toMatchObject([{ partial: true }])
})

const mcp = (json: string) =>
  `<use_mcp_tool><server_name>s</server_name><tool_name>t</tool_name><arguments>${json}</arguments></use_mcp_tool>`

test.for([
  ['{"body": "ends with </arguments> here"}', '{"body": "ends with </arguments> here"}'],
  ["{'a': 1,}", '{"a":1}'],
  ['<a>1</a>', '{"a":1}'],
])("the arguments %s reach Cline's handler as JSON", ([written, json]) => {
  expect(corrected(mcp(written))).toMatchObject([{ params: { arguments: json }, partial: false }])
})

test.for([[['args', 'path']], [['args', 'file', 'path']]])('a parameter may be nested in one of %j', ([paramNames]) => {
  const nested = '<read_file><args><file><path>a</path></file></args></read_file>'
  expect(corrected(nested, { paramNames })).toEqual(blocks(nested, { paramNames }))
  expect(corrected('<read_file><args><file></file></args></read_file>', { paramNames })[0].partial).toBe(true)
})

test.for([
  '<write_to_file><absolutePath>/a</absolutePath><content>x</content></write_to_file>',
  '<replace_in_file><absolutePath>/a</absolutePath><diff>x</diff></replace_in_file>',
  '<attempt_completion><response>Done.</response></attempt_completion>',
])('Cline takes %s, and so does the correction', (reply) => {
  expect(corrected(reply)).toEqual(blocks(reply))
})

test('an empty optional number is left out', () => {
  const reply = '<execute_command><command>ls</command><timeout></timeout></execute_command>'
  expect(corrected(reply)).toMatchObject([{ params: { command: 'ls' }, partial: false }])
})

test('a cut-off call keeps what it has', () => {
  expect(corrected(CUT)).toEqual(blocks(CUT))
})

test('the names may change between two calls', () => {
  const reply = '<deploy>\n<path>a\n</deploy>'
  const toolNames = ['read_file']
  expect(corrected(reply, { toolNames })).toMatchObject([{ type: 'text' }])
  toolNames.push('deploy')
  expect(corrected(reply, { toolNames })).toMatchObject([{ params: { path: 'a' }, partial: false }])
})

test('a value that is broken in JSON is not previewed as the markup after it', () => {
  const reply = '<tool_call>{"name":"read_file","arguments":{"path":x}}</tool_call>'
  const [block] = parseAssistantMessageV2(reply, { correct: true })
  expect(block).toMatchObject({ name: 'read_file', partial: true })
  expect(block.params).toEqual({})
})
