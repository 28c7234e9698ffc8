// The live script against a scripted endpoint, so that its figures can be trusted with a real one.

import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'

const run = (...args: string[]) =>
  promisify(execFile)(process.execPath, ['--import', 'tsx', 'scripts/live/run.ts', ...args])

/** By task, the reply to each attempt. Every other task gets prose. */
const REPLIES: Record<string, string[]> = {
  'Read package.json.': ['<read_file><path>package.json</path></read_file>'],
  'Run npm test.': ['<read_file><path>wrong tool</path></read_file>'],
  'List the files in src.': ['<list_files><path>src</path>'],
  'Look up order 00742.': ['Hm.', '{"name": "lookup_order", "arguments": {"order_id": "00742"}}'],
}

test('it counts each way to a call', async () => {
  const server = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: { content: string }[] }
    const [task, ...later] = messages.slice(3)
    const content = REPLIES[task.content]?.[later.length / 2] ?? 'No.'
    response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: 'stop' }] }))
  }).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')

  const { stdout } = await run('--url', `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`)
  expect(stdout).toMatch(/strict parser .*'2 of 60 .*'1 of 60/)
  expect(stdout).toMatch(/with repair .*'3 of 60 .*'2 of 60/)
  expect(stdout).toMatch(/with repair and retries .*'4 of 60 .*'3 of 60/)
  expect(stdout).toContain('ended in a call: 1 of 57')
  expect(stdout).toContain('Ended by repeated_reply: 56')
})

test('it has no endpoint of its own', async () => {
  await expect(run()).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining('name an endpoint with --url') })
})
