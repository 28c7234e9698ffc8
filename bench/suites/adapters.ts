import { strictEqual } from 'node:assert'
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { toolxmlFetch } from 'toolxml/openai'
import type { Row, Suite } from '../suite'
import { EVENTS, requestWith } from './adapters/traffic'

const AT_MOST = 1.5
const REQUESTS = { paced: 2, burst: 30 }
const REPLY = EVENTS.join('')

let port: Promise<number> | undefined

async function startServer(): Promise<number> {
  const server = fork(join(__dirname, 'adapters/server.ts'))
  const [given] = await once(server, 'message')
  // It ends when this process does.
  server.unref()
  server.channel!.unref()
  return given
}

async function round(send: typeof fetch, pace: keyof typeof REQUESTS, body: string) {
  const url = `http://127.0.0.1:${await (port ??= startServer())}/${pace}/chat/completions`
  const before = process.cpuUsage()
  let text = ''
  for (let count = 0; count < REQUESTS[pace]; count++) text = await (await send(url, { method: 'POST', body })).text()
  const { user, system } = process.cpuUsage(before)
  return { text, microseconds: (user + system) / REQUESTS[pace] }
}

function rowsOf(pace: keyof typeof REQUESTS, toolCount: number): Row[] {
  const body = requestWith(toolCount)
  const what = `${toolCount} tools, ${pace === 'paced' ? 'one event at a time' : 'all events at once'}`
  const row = (name: string, send: typeof fetch, ratios?: Row['ratios']): Row => ({
    name: `${name}, ${what}`,
    run: () => round(send, pace, body),
    check: ({ text }) => strictEqual(text, REPLY),
    timeOf: ({ microseconds }) => microseconds,
    ratios,
  })
  return [
    row('fetch', fetch),
    row('toolxmlFetch', toolxmlFetch(), [{ to: `fetch, ${what}`, atMost: pace === 'paced' ? AT_MOST : undefined }]),
  ]
}

export const suite: Suite = {
  title: 'A streamed request',
  rows: () => (['paced', 'burst'] as const).flatMap((pace) => [20, 300].flatMap((count) => rowsOf(pace, count))),
  notes: [
    `Times are the CPU of the client's process, for ${EVENTS.length} events from a server in another process.`,
    'A model sends one event at a time. When all come at once, the plain `fetch` does next to no work for each.',
  ],
}
