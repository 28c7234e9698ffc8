// The thread that workers.ts starts.

import assert from 'node:assert/strict'
import { parentPort, workerData } from 'node:worker_threads'
import { parseToolXML, presets, ToolParser } from 'toolxml'

export type Task = { kind: 'parse'; name: string; rounds: number } | { kind: 'parse for ever' }

const task: Task = workerData
const parser = new ToolParser({ tools: presets.cline })
const replyOf = (path: string, content: string) =>
  `<write_to_file><path>${path}</path><content>${content}</content></write_to_file>`

/** Each reply is unique to its thread and round, so that a buffer shared between threads would show. */
function parseAndCheck(name: string, round: number): void {
  const args = { path: `${name}/${round}`, content: `${name}😀`.repeat(1 + (round % 500)) }
  const reply = replyOf(args.path, args.content)
  const stream = parser.stream()
  stream.push(reply.slice(0, round % reply.length))
  assert.deepEqual(parseToolXML(reply)?.args, args)
  const result = parser.parse(reply)
  assert.deepEqual(result.calls[0].args, args)
  stream.push(reply.slice(round % reply.length))
  assert.deepEqual(stream.end().at(-1), { type: 'finish', result })
}

parentPort!.once('message', () => {
  if (task.kind === 'parse') {
    for (let round = 0; round < task.rounds; round++) parseAndCheck(task.name, round)
    return
  }
  const reply = replyOf('a', '<b>c</b>'.repeat(50_000))
  for (;;) {
    parser.stream().push(reply)
    parser.parse(reply)
    parseToolXML(reply)
  }
})
parentPort!.postMessage('ready')
