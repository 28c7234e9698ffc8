// Every slip of one tag in a call whose lists and objects are child elements.

import { expect, test } from 'vitest'
import { ToolParser } from 'toolxml'
import { toolSets } from '../../eval/cases'
import { brief } from '../parser/support'

const parser = new ToolParser({ tools: [...toolSets.coding, ...toolSets.general] })
const mcp = { server_name: 'db', tool_name: 'drop' }
const CALLS = [
  { name: 'use_mcp_tool', args: { ...mcp, arguments: { table: 'logs', where: { old: true, by: 'me' }, dry: true } } },
  { name: 'use_mcp_tool', args: { arguments: { options: { deep: { level: 2 } }, title: 'x y' }, ...mcp } },
  { name: 'create_event', args: { title: 'Tea', when: { date: '2027-01-05', hour: 9 }, attendees: [{ name: 'Bo' }] } },
  { name: 'send_email', args: { to: ['a@x', 'b@x'], subject: 'Hi', body: 'one\ntwo' } },
  { name: 'read_many', args: { files: [{ path: 'a', line_range: '1-2' }, { path: 'b' }] } },
]
const plain = (name) => [`<${name}>`, `</${name}>`]
const FORMS = {
  xml: [plain, plain],
  invoke: [(name) => [`<invoke name="${name}">`, '</invoke>'], (key) => [`<parameter name="${key}">`, '</parameter>']],
  'qwen3-coder': [(name) => [`<function=${name}>`, '</function>'], (key) => [`<parameter=${key}>`, '</parameter>']],
}

/** The tags of an element, and its values as `{ text }`. */
function pieces([open, close], value, childTags = plain) {
  if (typeof value !== 'object') return [open, { text: String(value) }, close]
  const children = Array.isArray(value) ? value.map((item) => ['item', item]) : Object.entries(value)
  return [open, ...children.flatMap(([key, child]) => pieces(childTags(key), child)), close]
}

function slipsOf(tag) {
  const turned = tag.startsWith('</') ? tag.replace('</', '<') : tag.replace('<', '</')
  return ['', tag + tag, turned, tag.slice(1), tag.slice(0, -1), tag.replace(/\w(\W*)$/, '$1')]
}

test.each(Object.keys(FORMS))('one slip among the child elements of a call in %s gives no wrong call', (form) => {
  const [callTags, argumentTags] = FORMS[form]
  const outcomes = []
  for (const call of CALLS) {
    const all = pieces(callTags(call.name), call.args, argumentTags)
    for (const gap of ['', '\n']) {
      const written = all.map((piece, at) => piece.text ?? (all[at + 1]?.text ? piece : piece + gap))
      expect(brief(parser.parse(written.join('')))).toEqual([call])
      for (const [at, tag] of [...all.entries()].filter(([, piece]) => !piece.text)) {
        for (const slipped of slipsOf(tag)) {
          const reply = written.with(at, written[at].replace(tag, slipped)).join('')
          const result = parser.parse(reply, { finishReason: 'stop' })
          if (result.outcome !== 'retry' || result.calls.length > 0) expect(brief(result), reply).toEqual([call])
          outcomes.push(result.outcome)
        }
      }
    }
  }
  // A parser that refused every slip would pass the rest.
  expect(outcomes.filter((outcome) => outcome === 'call').length / outcomes.length).toBeGreaterThan(0.1)
})
