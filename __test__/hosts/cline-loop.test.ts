// The loops of examples/cline-loop, over generated replies and chunkings.

import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { ClineDefaultTool } from '../../examples/cline-loop/assistant-message'
import { type Message, type Model, scriptedModel, type ScriptedReply } from '../../examples/cline-loop/model'
import { runSubagent } from '../../examples/cline-loop/subagent'
import { Task } from '../../examples/cline-loop/task'
import { Workspace } from '../../examples/cline-loop/workspace'
import { runs } from '../parser/support'

/** Every call bears an id such as `id3x`, by which it is known when it runs. */
type Piece = (id: string) => string

const command = (id: string, extra = '') =>
  `<execute_command>\n<command>echo ${id}</command>\n<requires_approval>false</requires_approval>${extra}\n</execute_command>`
const write = (id: string) =>
  `<write_to_file>\n<path>${id}</path>\n<content>\nif (a < b) <b>${id}</b>\nend\n</content>\n</write_to_file>`
const mcp = (id: string) =>
  `<use_mcp_tool>\n<server_name>${id}</server_name>\n<tool_name>t</tool_name>\n<arguments>{"a": 1}</arguments>\n</use_mcp_tool>`

const SOUND: Piece[] = [command, write, mcp]
const MEANT: Piece[] = [
  ...SOUND,
  (id) => command(id, '\n<timeout>30s</timeout>'),
  (id) => `< read_file >\n<path>${id}</path>\n</read_file>`,
  (id) => `${command(id)}\n<task_progress>- [x] done</task_progress>`,
  (id) => `<tool_call>{"name": "list_files", "arguments": {"path": "${id}"}}</tool_call>`,
]
/** What may stand before the calls. Cline alone would run these drafts and mentions. */
const LEADS = [
  '',
  'So a < b, in `main`.',
  `<thinking>\n${write('draft')}\n</thinking>`,
  `<thinking>\n${command('draft')}\nNo.\n</thinking>\nThen this.`,
  'The <write_to_file> tool writes.',
]

async function play(reply: ScriptedReply, mode: 'parallel' | 'serial', lengths: number[]) {
  let chunks = 0
  const workspace = new Workspace()
  const model = scriptedModel([reply], () => lengths[chunks++ % lengths.length])
  const answer = await new Task(model, workspace, mode).request([{ type: 'text', text: 'Do it.' }])
  expect(workspace.editor.openPath).toBeUndefined()
  expect(workspace.chat.getClineMessages().filter((row) => row.partial)).toEqual([])
  const ran = workspace.ran.map(({ params }) => /id\dx|draft/.exec(JSON.stringify(params))?.[0])
  return { answer: answer.map(({ text }) => text).join('\n'), ran, files: workspace.files }
}

const pieces = fc.array(fc.constantFrom(...MEANT), { maxLength: 3 })
const cutCall = fc.option(fc.tuple(fc.constantFrom(...SOUND), fc.double({ min: 0, max: 1, noNaN: true })), { freq: 2 })
const lengths = fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1, maxLength: 4 })
const replies = fc.record({ lead: fc.constantFrom(...LEADS), whole: pieces, cut: cutCall, tells: fc.boolean() })

test.for(['parallel', 'serial'] as const)(
  'in %s mode each meant call runs once, and no other, however the reply is chunked',
  async (mode) => {
    const property = fc.asyncProperty(replies, lengths, async ({ lead, whole, cut, tells }, chunking) => {
      const ids = whole.map((_, index) => `id${index}x`)
      const last = cut?.[0]('id9x') ?? ''
      // Without a finish reason, a cut after the last value is a forgotten closing tag, and takes nothing from the call.
      const opened = last.indexOf('</')
      const room = (tells ? last.length - 1 : last.lastIndexOf('>\n')) - opened
      const half = cut ? last.slice(0, opened + Math.floor(cut[1] * room)) : ''
      const text = [lead, ...whole.map((piece, index) => piece(ids[index])), half].join('\n')
      const reply = { text, finishReason: tells ? (cut ? 'length' : 'stop') : undefined }

      const played = await play(reply, mode, chunking)
      expect(played).toEqual(await play(reply, mode, [Infinity]))
      expect(played.ran).toEqual(mode === 'serial' ? ids.slice(0, 1) : ids)
      for (const [path, content] of played.files) expect(content).toContain(`<b>${path}</b>`)
      if (cut) expect(played.answer).toContain('was not run')
    })
    await fc.assert(property, { ...runs(200), endOnFailure: true })
  },
)

test.for([
  `Never send this:\n\`\`\`xml\n${write('draft')}\n\`\`\`\nIt overwrites the file.`,
  'The request would be:\n{"name": "execute_command", "arguments": {"command": "echo draft"}}',
  '[execute_command(command="echo draft")]',
])('a quoted call does not run, and is not handed back: %j', async (text) => {
  const { ran, answer } = await play({ text, finishReason: 'stop' }, 'parallel', [3])
  expect(ran).toEqual([])
  expect(answer).toContain('only quotes a call')
  expect(answer).not.toContain('draft')
})

test('JSON that repeats a call in tags does not run it twice', async () => {
  const text = `{"name": "list_files", "arguments": {"path": "id0x"}}\n<list_files><path>id0x</path></list_files>`
  expect((await play({ text }, 'parallel', [5])).ran).toEqual(['id0x'])
})

test('a native call runs alone', async () => {
  const call = { type: 'tool_use', name: ClineDefaultTool.List, params: { path: 'id0x' }, partial: false } as const
  expect(await play({ text: '<read_file><path>half', call }, 'parallel', [5])).toMatchObject({
    ran: ['id0x'],
    answer: 'list_files is done.',
  })
})

describe('a model that repeats a broken call', () => {
  function stubborn() {
    const heard: string[] = []
    const script = scriptedModel([{ text: '<execute_command>\n</execute_command>' }])
    const model: Model = (messages: readonly Message[]) => {
      heard.push(messages.at(-1)!.content[0].text)
      if (heard.length > 10) throw new Error('The loop has no end.')
      return script(messages)
    }
    return { heard, model, workspace: new Workspace() }
  }

  test("stops at the task's own limit, after guidance that grows firmer", async () => {
    const { heard, model, workspace } = stubborn()
    await expect(new Task(model, workspace).run('Do it.')).rejects.toThrow('Too many mistakes')
    expect([heard.length, workspace.ran]).toEqual([3, []])
    expect(heard[1]).toContain('"command"')
    expect(heard[2].length).toBeGreaterThan(heard[1].length)
  })

  test("stops at a subagent's", async () => {
    const { heard, model, workspace } = stubborn()
    await expect(runSubagent('Do it.', model, workspace)).rejects.toThrow('did not complete')
    expect([heard.length, workspace.ran]).toEqual([4, []])
    expect(heard[1]).toContain('"command"')
  })
})

test('a subagent runs a repaired call, and no draft', async () => {
  const workspace = new Workspace()
  const model = scriptedModel([
    { text: `${LEADS[2]}\n<read_file>\n<path>a\n</read_file>` },
    { text: '<attempt_completion><result>Done.</result></attempt_completion>' },
  ])
  expect(await runSubagent('Do it.', model, workspace)).toBe('Done.')
  expect(workspace.ran).toMatchObject([{ name: 'read_file', params: { path: 'a' } }])
})
