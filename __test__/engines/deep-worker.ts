// The program of `stack.test.ts`: reads deep replies in a worker with a small stack, and prints each outcome.

import { isMainThread, Worker } from 'node:worker_threads'
import { parseToolXML, ToolParser } from 'toolxml'

const DEPTH = 500
const tree = { anyOf: [{ type: 'object', properties: { a: { $ref: '#/$defs/tree' } } }, { type: 'integer' }] }
const parameters = { type: 'object', properties: { pad: { type: 'string' }, a: tree }, $defs: { tree } }

const json = `${'{"a":'.repeat(DEPTH)}1${'}'.repeat(DEPTH)}`
// The work that a call may take goes by its length.
const elements = `<t><pad>${'s'.repeat(100_000)}</pad>${'<a>'.repeat(DEPTH)}1${'</a>'.repeat(DEPTH)}</t>`

/** Runs `read` with as little stack as lets it end without an exception. */
function withLeastStack(read: () => string, framesToSpare = { count: 0 }): string {
  try {
    return withLeastStack(read, framesToSpare)
  } catch (error) {
    if (framesToSpare.count-- > 0) throw error
    framesToSpare.count = 500
    return read()
  }
}

if (isMainThread) new Worker(__filename, { resourceLimits: { stackSizeMb: Number(process.argv[2]) } })
else {
  const parser = new ToolParser({ tools: [{ name: 't', parameters }], limits: { maxDepth: 512 } })
  const streamed = (reply: string) => {
    const stream = parser.stream()
    stream.push(reply)
    return stream.end().findLast((event) => event.type === 'finish')!.result.outcome
  }
  const reads = [
    () => parser.repair(elements).outcome,
    () => parser.parse(`<tool_call>{"name":"t","arguments":${json}}</tool_call>`).outcome,
    () => parser.parse({ toolCalls: [{ name: 't', arguments: json }] }).outcome,
    () => streamed(elements),
    () => (parseToolXML(elements)?.name === 't' ? 'call' : 'text'),
  ]
  for (const read of reads) {
    try {
      console.log(withLeastStack(read))
    } catch (error) {
      console.log((error as Error).name)
    }
  }
}
