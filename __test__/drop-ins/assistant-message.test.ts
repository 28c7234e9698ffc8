// parseAssistantMessageV2 against a naive reading of Cline's rules, on every prefix of a reply.

import fc from 'fast-check'
import { parseAssistantMessageV2 } from 'toolxml'
import { expect, test } from 'vitest'
import { runs } from '../parser/support'

type Block = Record<string, unknown>

/** One character at a time, asking after each which tag has just ended. */
function reference(text: string, tools: string[], params: string[]): Block[] {
  const blocks: Block[] = []
  let tool: { name: string; values: Map<string, string>; start: number } | undefined
  let param: string | undefined
  let start = 0
  const addText = (end: number, partial: boolean) => {
    const content = text.slice(start, end).trim()
    if (content) blocks.push({ type: 'text', content, partial })
  }
  const addTool = ({ name, values }: NonNullable<typeof tool>, partial: boolean) =>
    blocks.push({ type: 'tool_use', name, params: Object.fromEntries(values), partial, isNativeToolCall: false })

  for (let end = 1; end <= text.length; end++) {
    const opened = (names: string[]) => names.find((name) => text.endsWith(`<${name}>`, end))
    if (!tool) {
      const name = opened(tools)
      if (name === undefined) continue
      addText(end - `<${name}>`.length, false)
      tool = { name, values: new Map(), start: end }
    } else if (param !== undefined) {
      if (!text.endsWith(`</${param}>`, end)) continue
      tool.values.set(param, text.slice(start, end - `</${param}>`.length).trim())
      param = undefined
    } else if (text.endsWith(`</${tool.name}>`, end)) {
      const content = /<content>(.*)<\/content>/s.exec(text.slice(tool.start, end))
      if (tool.name === 'write_to_file' && content) tool.values.set('content', content[1].trim())
      addTool(tool, false)
      tool = undefined
    } else {
      param = opened(params)
    }
    start = end
  }
  if (tool && param !== undefined) tool.values.set(param, text.slice(start).trim())
  if (tool) addTool(tool, true)
  else addText(text.length, true)
  return blocks
}

function agreesOnEveryPrefix(toolNames: string[], paramNames: string[], { listed }: { listed: boolean }): void {
  const tags = [...toolNames, ...paramNames, 'other', '本'].flatMap((name) => [`<${name}>`, `</${name}>`])
  const noise = ['<', '>', '</', '/', ' ', '\r\n', '\u3000', 'a', '🌲', '<path >', '< path>', '<PATH>', 'path>']
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom(...tags), weight: 2 },
    { arbitrary: fc.constantFrom(...noise), weight: 1 },
  )
  const property = fc.property(fc.array(piece, { minLength: 10, maxLength: 40, size: 'max' }), (pieces) => {
    const reply = pieces.join('')
    for (let end = 0; end <= reply.length; end++) {
      const text = reply.slice(0, end)
      const blocks = parseAssistantMessageV2(text, listed ? { toolNames, paramNames } : undefined)
      const written = JSON.stringify(blocks, (key, value) => (key === 'call_id' ? undefined : value))
      expect(written).toBe(JSON.stringify(reference(text, toolNames, paramNames)))
    }
  })
  fc.assert(property, runs(250))
}

test("agrees with the reference on Cline's names", () => {
  agreesOnEveryPrefix(['write_to_file', 'read_file'], ['path', 'content'], { listed: false })
})

test("agrees with the reference on the caller's names", () => {
  agreesOnEveryPrefix(['write_to_file', 'a.b', '木'], ['木', '森', '__proto__', 'content', 'a b'], { listed: true })
})

test('a list of names replaces only its own default', () => {
  const reply = '<read_file><path>a</path></read_file><dig><path>b</path><depth>2</depth></dig>'
  expect(parseAssistantMessageV2(reply, { toolNames: ['dig'] })).toMatchObject([
    { type: 'text' },
    { params: { path: 'b' } },
  ])
  expect(parseAssistantMessageV2(reply, { paramNames: [] })[0]).toHaveProperty('params', {})
  expect(parseAssistantMessageV2(reply, { toolNames: [] })).toEqual([{ type: 'text', content: reply, partial: true }])
})

test('every call has an id of its own', () => {
  const blocks = parseAssistantMessageV2('<condense></condense>'.repeat(1000))
  const ids = blocks.map((block) => (block.type === 'tool_use' ? block.call_id : ''))
  expect(new Set(ids.filter((id) => /^[\w-]{8}$/.test(id))).size).toBe(1000)
})

test.each([
  ['strict', /^options must be an object/],
  [{ toolNames: 'dig' }, /^options.toolNames must be an array/],
  [{ paramNames: [1] }, /options.paramNames must be a string/],
  [{ toolNames: ['<dig>'] }, /without < or >/],
])('refuses the options %j', (options, message) => {
  expect(() => parseAssistantMessageV2('', options as never)).toThrow(message)
})
