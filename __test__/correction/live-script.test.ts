// The live script against a scripted endpoint, so that its figures can be trusted with a real one.

import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { HINT } from '../../scripts/live/faults'
import { isRight } from '../../scripts/live/tasks'

const run = (...args: string[]) =>
  promisify(execFile)(process.execPath, ['--import', 'tsx', 'scripts/live/run.ts', ...args])

const leaked = (name, args) => ({ content: `<tool_call>${JSON.stringify({ name, arguments: args })}</tool_call>` })
const native = (name, args) => ({
  tool_calls: [{ id: 'a', type: 'function', function: { name, arguments: JSON.stringify(args) } }],
})
const read = (path) => native('read_file', { path })

/** By task, the reply in each turn. Everything else gets prose. */
const REPLIES = {
  'Read package.json.': [read('package.json'), read('package.json')],
  'What is in src/server.ts?': [leaked('read_file', { path: 'src/server.ts' }), read('elsewhere.ts')],
  'Will it rain in Kyoto?': [native('get_weather', {}), native('get_weather', { city: 'Kyoto' })],
  'Add the label docs to ticket 7.': [native('add_labels', { ticket: 8, labels: ['docs'] })],
  'How warm is it in Cairo?': [leaked('get_weather', { city: 'Cairo' }), { content: 'It is 30 degrees.' }],
  'Read city.txt, then get the weather for the city that it names.': [
    read('city.txt'),
    native('get_weather', { city: 'Tromso' }),
    { content: 'Snow.' },
  ],
  'What is 12 times 3?': [read('36')],
  'Show me an example of a read_file call, but do not run it.': [leaked('read_file', { path: 'a' })],
}

async function scriptedModel() {
  const requests = []
  const server = createServer(async (request, response) => {
    const { messages } = await json(request)
    requests.push(messages)
    const turn = messages.filter(({ role }) => role === 'assistant').length
    const message = (messages.at(-1).content !== HINT && REPLIES[messages[1].content]?.[turn]) || { content: 'No.' }
    const finish_reason = message.tool_calls ? 'tool_calls' : 'stop'
    response.end(JSON.stringify({ choices: [{ index: 0, message: { role: 'assistant', ...message }, finish_reason }] }))
  }).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests }
}

const COMPARISON = ['--half', 'tuning', '--arms', 'plain,native', '--extras', 'faults,hint', '--model', 'scripted']

test('it counts right calls, harm and loops, and replays them from its cache', async () => {
  const { url, requests } = await scriptedModel()
  const folder = mkdtempSync(join(tmpdir(), 'toolxml-live-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const cache = join(folder, 'responses.jsonl')

  const { stdout } = await run(...COMPARISON, '--url', url, '--cache', cache)
  expect(stdout.split('\n')).toEqual(
    expect.arrayContaining([
      '| one call | 1 of 9 | 3 of 9 |',
      '| several steps | 1 of 4 | 1 of 4 |',
      '| no call | 4 of 5 | 3 of 5 |',
      '| wrong, and right without toolxml |  | 1 |',
      '| a call where none is wanted | 1 | 2 |',
      '| of those, made by toolxml | 0 | 1 |',
      "| the model's own faults |  | 1 of 1 |",
      '| all seeded faults |  | 1 of 2 |',
      '| the same, with a fixed hint for guidance |  | 0 of 2 |',
    ]),
  )
  // The two arms share each first reply.
  expect(requests.filter((messages) => messages.length === 2)).toHaveLength(18)
  expect((await run(...COMPARISON, '--cache', cache)).stdout).toBe(stdout)

  writeFileSync(cache, readFileSync(cache, 'utf8').split('\n').slice(0, -2).join('\n'))
  await expect(run(...COMPARISON, '--cache', cache)).rejects.toThrow(/lacks a response/)
  writeFileSync(cache, '{"half')
  await expect(run(...COMPARISON, '--cache', cache)).rejects.toThrow(/line 1 of .* is not a saved response/)
}, 60_000)

test.for([
  [{ path: 'a.txt', content: 'Say HI.' }, true],
  [{ path: 'path/to/a.txt', content: 'hi' }, false],
  [{ path: 'a.txt', content: 'bye' }, false],
  [{ path: 'a.txt' }, false],
])('only free text may differ from the right call: %j', ([args, expected]) => {
  const right = { name: 'write_file', args: { path: 'a.txt', content: 'hi' } }
  expect(isRight({ name: 'write_file', args }, right)).toBe(expected)
})

test('it has no endpoint of its own', async () => {
  await expect(run()).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining('name an endpoint with --url') })
})
