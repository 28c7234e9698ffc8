// The rules of parseToolXML and its value helpers, in combinations that the recorded cases do not hold.

import { coercePrimitive, extractStringDeep, parseToolXML, parseXmlObject, toStringArrayFlexible } from 'toolxml'
import { describe, expect, test } from 'vitest'

type Row = [reply: string, name: string | null, args?: object]

function calls(rows: Row[], finishReason?: string): void {
  test.each(rows)('%j', (reply, name, args = {}) => {
    const call = parseToolXML(reply, { finishReason })
    expect(call && [call.name, call.args]).toStrictEqual(name && [name, args])
  })
}

const FENCE = '```'
const JSON_CALL = '{"name":"a","arguments":{"x":1}}'

describe('from a reply to its final values', () => {
  const search = (query: string, tags: string) =>
    `<search_assets><query>${query}</query><tags>${tags}</tags></search_assets>`
  const args = '{"query": "tree", "tags": ["nature", "plant"]}'
  test.each([
    search('tree', '["nature", "plant"]'),
    search('tree', "['nature', 'plant']"),
    search('tree', '\n  <tag>nature</tag>\n  <tag>plant</tag>\n'),
    search('tree', 'nature, plant'),
    search('tree', 'nature plant'),
    `{"name": "search_assets", "arguments": ${args}}`,
    `<function_call><name>search_assets</name><arguments>${args}</arguments></function_call>`,
    '<search_assets query="tree"><tags>["nature", "plant"]</tags></search_assets>',
    search('<value>tree</value>', 'nature, plant'),
  ])('%j', (reply) => {
    const call = parseToolXML(reply)!
    expect(call.name).toBe('search_assets')
    expect(extractStringDeep(call.args.query)).toBe('tree')
    expect(toStringArrayFlexible(call.args.tags)).toEqual(['nature', 'plant'])
  })
})

describe('a whole reply of JSON', () => {
  calls([
    ['{"name":" ","tool":"a"}', 'a'],
    ['{"name":5,"action":{"name":"a"},"x":1}', 'a', { x: 1 }],
    ['{"function":{"name":"a","args":{"x":1}},"id":7}', 'a', { x: 1, id: 7 }],
    ['{"toolCall":{"name":"a","y":2},"z":3}', 'a', { y: 2 }],
    ['{"name":"a","actions":[]}', 'a', { actions: [] }],
    ['{"name":"a","arguments":null,"args":{"x":1}}', 'a', { x: 1 }],
    [`{"name":"\\u0061","arguments":"{x: 'a\\\\nb'}"}`, 'a', { x: 'a\nb' }],
    ['{"name":"a","arguments":""}', 'a'],
    ['{"name":"a","arguments":"{broken"}', 'a', { value: '{broken' }],
    ['{"name":"a","arguments":{"id":12345678901234567891}}', 'a', { id: '12345678901234567891' }],
    ['{"name":"a","arguments":{"html":"<b>x</b>"}}', 'a', { html: '<b>x</b>' }],
    ['{"tool_calls":[{"id":1},{"name":"a"}]}', null],
  ])
})

describe('JSON that ends the reply', () => {
  calls([
    [`Use {this} or [that], it's {"odd:\n${JSON_CALL}`, 'a', { x: 1 }],
    [`{"name":"b","arguments":{}} or ${JSON_CALL}`, 'a', { x: 1 }],
    [`Here: {"tool_calls":[${JSON_CALL}]}`, 'a', { x: 1 }],
    [`<think>Maybe <b></b>.</think>\n${JSON_CALL}`, 'a', { x: 1 }],
    [`<tool_call>\n${JSON_CALL}`, 'a', { x: 1 }],
    ['Here: {"name":"a","params":{"html":"<b>}</b>"}}', 'a', { html: '<b>}</b>' }],
    [`<b></b>\n${JSON_CALL}`, 'b'],
    ['Here: {"name":"Ada"}', null],
    [`${JSON_CALL} is how it looks.`, null],
    [`${FENCE}json\n${JSON_CALL}\n${FENCE}\nLike so.`, null],
    [`Here: {"name":"b","arguments":{"step":${JSON_CALL}`, null],
    [`Here: {"example":${JSON_CALL}}`, null],
  ])

  test.each([
    [`Go:\n${FENCE}json\n${JSON_CALL}\n${FENCE}\n`, 'Go:\n', '\n'],
    [`Go: ${FENCE}${JSON_CALL}${FENCE}`, 'Go: ', ''],
    [`Go:\r\n${FENCE}tool_call\r\n${JSON_CALL}`, 'Go:\r\n', ''],
    [`${FENCE}\nx\n${FENCE}\n${JSON_CALL} `, `${FENCE}\nx\n${FENCE}\n`, ' '],
  ])('leaves its own fence out of the text around it: %j', (reply, prefixText, suffixText) => {
    expect(parseToolXML(reply)).toEqual({ name: 'a', args: { x: 1 }, prefixText, suffixText, innerRaw: JSON_CALL })
  })
})

describe('attributes, children and text', () => {
  calls([
    ['<a x="1>2" y="" z=007></a>', 'a', { x: '1>2', y: '', z: '007' }],
    ['<a x="1", y="2"><z>3</z></a>', 'a', { x: 1, y: 2, z: 3 }],
    [
      '<a><x k="v">null</x><y k="v">[1]</y><z k="v">{"k":1}</z></a>',
      'a',
      { x: { k: 'v' }, y: { k: 'v', value: [1] }, z: { k: 1 } },
    ],
    ['<a><x>1</x><x>1</x><y>1</y><y>2</y><y>1</y></a>', 'a', { x: 1, y: [1, 2, 1] }],
    ['<a><x>[1]</x><x>[2]</x><l><i>1</i><i>1</i></l></a>', 'a', { x: [[1], [2]], l: { i: [1, 1] } }],
    ['<a x="0"><x k="1"/><x k="2"/></a>', 'a', { x: [{ k: 1 }, { k: 2 }] }],
    ['<a><x> \n </x></a>', 'a', { x: '' }],
    ['<a><deep/></a>', 'a'],
    ['<a>First <x>1</x>, a List<Item> and <y>2</y></a>', 'a', { x: 1, y: 2 }],
    ['<a>One<br/>two <img src="x"/></a>', 'a', { value: 'One<br/>two <img src="x"/>' }],
    ['<a k="v">{"x":1}</a>', 'a', { k: 'v', x: 1 }],
    [`<a>${FENCE}json\n{"x":"<b>1</b>"}\n${FENCE}</a>`, 'a', { x: '<b>1</b>' }],
    ['<a>["<b>1</b>"]</a>', 'a', { value: ['<b>1</b>'] }],
    ['<a>{"x":"one </a> two"}</a>', 'a', { x: 'one </a> two' }],
    ['<a><x><!DOCTYPE html><p>1</p></x></a>', 'a', { x: '<!DOCTYPE html><p>1</p>' }],
    ['<a.b>1</a.b><é>1</é><a:b>1</a:b><_c-1></_c-1>', '_c-1'],
    ['If x < a and y > 2:\n<a><x>1</x>< / a >', 'a', { x: 1 }],
  ])

  test('gathers the repeats among many keys', () => {
    const keys = Array.from({ length: 40 }, (_, index) => `k${index}`)
    const body = keys.map((key) => `<${key}>1</${key}>`).join('')
    const expected = { ...Object.fromEntries(keys.map((key) => [key, 1])), k0: [1, 2], k39: [1, 3] }
    expect(parseToolXML(`<a>${body}<k0>2</k0><k39>3</k39><k20>1</k20></a>`)?.args).toEqual(expected)
  })
})

describe('nesting and CDATA', () => {
  calls([
    ['<a><a>1</a></a>', 'a', { a: 1 }],
    ['<a><x>the <x> tag</x><y>2</y></a>', 'a', { x: 'the <x> tag', y: 2 }],
    ['<a>\n<a><x>1</x></a>', 'a', { x: 1 }],
    ['<a><x> <![CDATA[ 1 ]]> </x><y><![CDATA[</y></a>]]></y></a>', 'a', { x: ' 1 ', y: '</y></a>' }],
    ['<a><![CDATA[<x>1</x>]]></a>', 'a', { value: '<x>1</x>' }],
    ['<a><x>see <![CDATA[ here</x><y>and ]]></y></a>', 'a', { x: 'see <![CDATA[ here', y: 'and ]]>' }],
  ])
})

describe('wrappers', () => {
  calls([
    ['<tool_call>{"name":"a"}</tool_call>', 'a'],
    ['<tool_call>{"name":"a","x":1,"y":1,"arguments":"{\\"x\\":2}"}</tool_call>', 'a', { x: 2, y: 1 }],
    ['<FunctionCall><function><name> a </name><args><x>1</x></args></function></FunctionCall>', 'a', { x: 1 }],
    ['<tool name="a" x="1"/>', 'a', { x: 1 }],
    ['<call><name>a</name><args><![CDATA[{"x":1}]]></args></call>', 'a', { x: 1 }],
    ['<call><name>a</name><args><path>b</pth></args></call>', 'a', { path: 'b' }],
    ['<call><name></name></call>', 'call', { name: '' }],
    ['<other><name>a</name></other>', 'other', { name: 'a' }],
  ])
})

describe('reasoning', () => {
  calls([
    ['<think>\n<b/>\n</think><Reasoning><b></b></Reasoning><a></a>', 'a'],
    ['<thinking><a></a></thinking>', null],
    ['<think>\n<a><x>1</x></a>', 'a', { x: 1 }],
    ['<a><reasoning>why</reasoning></a>', 'a', { reasoning: 'why' }],
    [`<think>\n${FENCE}\n</think>\n<a/>`, 'a'],
  ])
})

describe('a self-closing call', () => {
  calls([
    ['<hr/>\n<IMG src="x"/>\n  <a x=1/>\n<b/>', 'a', { x: 1 }],
    ['Use <a/> for that.', null],
    ['`<a/>`', null],
    [`${FENCE}xml\n<a/>\n${FENCE}`, null],
    [`~~~~\n~~~\n<b/>\n~~~~\n<a/>`, 'a'],
    ['<a/>\n<b></b>', 'b'],
  ])
})

describe('a call that is never closed', () => {
  const rows: Row[] = [
    ['Go.\n<a k="v">\n<x>see <b>1</b></x>\n<y z="2"/>\n', 'a', { k: 'v', x: 'see <b>1</b>', y: { z: 2 } }],
    ['<search>\n<x>1</x>\n</sea', 'search', { x: 1 }],
    ['<browser>\n<action>click</action>', 'browser', { action: 'click' }],
    ['<a>\n<x>1</x>\n<y', null],
    ['<a>\n<x>1</x>\n<y>2</', null],
    ['<a>\n<x>see <b>1</b> and', null],
    [`<a>\n<x>1</x>\n<y>${JSON_CALL}`, null],
    ['<think>b</think><a>\n<x>1</x>', 'a', { x: 1 }],
    ['<a>', null],
    ['<response>\n<a><x>1</x></a>', 'a', { x: 1 }],
    ['<response>\n<think>b</think>\n<a></a>', 'a'],
    [`<tool_calls>\n<tool_call>${JSON_CALL}</tool_call>`, 'a', { x: 1 }],
    ['<tool_call>\n<a>1</a>', 'a', { value: 1 }],
    ['<br>\n<a>1</a>', 'a', { value: 1 }],
    ['See <b>\n<a>1</a>', 'a', { value: 1 }],
    ['<b>\n<a>1</a> and so on', 'a', { value: 1 }],
  ]
  calls(rows, 'stop')

  test.each([undefined, 'length'])(
    'is null after the finish reason %s, as is each prefix of a call',
    (finishReason) => {
      const reply = 'Go.\n<insert_asset>\n<assetId>5150</assetId>\n<parentPath>game.A</parentPath>\n</insert_asset>'
      for (let end = 0; end < reply.length; end++)
        expect(parseToolXML(reply.slice(0, end), { finishReason })).toBeNull()
      expect(parseToolXML(reply, { finishReason })?.name).toBe('insert_asset')
    },
  )

  test('is null for map, whose index is no option', () => {
    expect(['<a>\n<x>1</x>', '<a></a>'].map(parseToolXML)).toMatchObject([null, { name: 'a' }])
  })

  test('ends at a stray closing tag', () => {
    const call = { name: 'a', args: { x: 1 }, prefixText: 'Go.\n', suffixText: '\n', innerRaw: '\n<x>1</x>\n' }
    expect(parseToolXML('Go.\n<a>\n<x>1</x>\n</b>\n', { finishReason: 'stop' })).toEqual(call)
  })
})

describe("a child's wrong or missing closing tag", () => {
  calls([
    ['<a><x> 1 </z><y>2</y></a>', 'a', { x: 1, y: 2 }],
    ['<a>\n<x>one\ntwo\n  <y>b\n</a>', 'a', { x: 'one\ntwo', y: 'b' }],
    ['<a><x>see <b>this</b> part</z></a>', 'a', { x: 'see <b>this</b> part' }],
    ['<a><y>2</y><x k="v">{"n":1}</a>', 'a', { y: 2, x: { k: 'v', n: 1 } }],
    ['<a>\n<tags>\n<tag>b</tag>\n<tag>c</tag>\n</tgs>\n</a>', 'a', { tags: { tag: ['b', 'c'] } }],
    ['<a>\n<x>\n<y>2</y>\n</a>', 'a', { x: '', y: 2 }],
    ['<a>\n<x>1</x>\n<br>\n<source>b\n</a>', 'a', { x: 1, source: 'b' }],
    ['<a>Returns <T> values</a>', 'a', { value: 'Returns <T> values' }],
  ])
})

describe('coercePrimitive', () => {
  test.each([
    [' \n', ''],
    ['0', 0],
    ['0.5', 0.5],
    ['9007199254740992', 2 ** 53],
    ['"a\nb"', 'a\nb'],
    [`${FENCE}\n7\n${FENCE}`, 7],
    ["{a: 'it's, b: c', d: [1e21, 9007199254740993]}", { a: "it's, b: c", d: [1e21, '9007199254740993'] }],
  ])('reads %j', (text, value) => expect(coercePrimitive(text)).toStrictEqual(value))

  test.each([
    ' -007 ',
    '00.5',
    '-Infinity',
    '1e999',
    ' 100000000000000000000',
    '-',
    "'a'",
    '"a" "b"',
    '[007]',
    '<a>1</a>',
  ])('keeps %j', (text) => expect(coercePrimitive(text)).toBe(text))
})

test('parseXmlObject passes over what is no element', () => {
  expect(parseXmlObject('<?xml version="1.0"?><a>1</a> and <b> <c/>')).toEqual({ a: 1, c: true })
})
