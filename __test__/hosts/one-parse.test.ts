// How often a reply crosses to the core. It imports the sources, since the built package hides that boundary.

import { expect, test, vi } from 'vitest'
import * as core from '../../lib/core'
import { parseAssistantMessageV2 } from '../../lib/drop-ins/assistant-message'
import { finishAssistantMessage } from '../../lib/drop-ins/finish-message'
import { readToolCall } from '../../lib/orchestrator'

vi.mock('../../lib/core', { spy: true })

/** The core's functions that `read` calls, once its parser is built. Writing an example for guidance reads no reply. */
function callsOf(read: () => unknown): string[] {
  read()
  vi.clearAllMocks()
  read()
  const calls = Object.entries(core).flatMap(([name, spy]) =>
    vi.isMockFunction(spy) ? spy.mock.calls.map(() => name) : [],
  )
  return calls.filter((name) => name !== 'renderCall')
}

test.for([
  '<delete_instance><path>game.Workspace.Old</path></delete_instance>',
  '<delete_instance><path>game.Workspace.Old</pth></delete_instance>',
  '<delete_instance>game.Workspace.Old</delete_instance>',
  '<rename_instance><newName>Marker</newName></rename_instance>',
  '<rename_instance></rename_instance>',
  '<delete_instance><path>game.Workspace.Pier',
  '{"tool": "delete_instance", "path": "game.Workspace.Old"}',
  '{"name": "Pier", "size": 4}',
  '<teleport><path>a</path></teleport>',
  'Which pier?',
])('readToolCall parses %j once', (reply) => {
  expect(callsOf(() => readToolCall(reply))).toEqual(['parseReply'])
})

const SOUND = '<read_file>\n<path>a</path>\n<start_line>3</start_line>\n</read_file>'

test.for([`${SOUND}\n${SOUND}\nDone.`, SOUND.replace('</path>', '</pth>'), SOUND.slice(0, 19), 'Only prose.'])(
  'parseAssistantMessageV2 corrects %j in one parse',
  (reply) => {
    const options = { correct: true, toolNames: ['read_file'] }
    expect(callsOf(() => parseAssistantMessageV2(reply, options))).toEqual(['parseReply'])
  },
)

test("only the text after a broken call also goes to Cline's splitter", () => {
  const calls = callsOf(() => parseAssistantMessageV2(`<read_file></read_file>\n${SOUND}`, { correct: true }))
  expect(calls.toSorted()).toEqual(['parseAssistantMessage', 'parseReply'])
  expect(vi.mocked(core.parseAssistantMessage).mock.calls[0][0]).toBe(`\n${SOUND}`)
})

test.for([SOUND, '<read_file></read_file>\n'.repeat(500), `<list_files path="a"/>\n${SOUND}\n`.repeat(500)])(
  "finishAssistantMessage parses a reply once, beside Cline's split: %#",
  (reply) => {
    expect(callsOf(() => finishAssistantMessage(reply)).toSorted()).toEqual(['parseAssistantMessage', 'parseReply'])
  },
)
