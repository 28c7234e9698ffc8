// The real command between a client and a server of the test's own, all on loopback.

import { once } from 'node:events'
import { type IncomingMessage, request, type RequestOptions, type ServerResponse } from 'node:http'
import { afterAll, onTestFinished } from 'vitest'
import { serve, startProxy } from '../../scripts/proxy/processes'

export const CHAT = '/v1/chat/completions'
export const SSE = { 'content-type': 'text/event-stream' }
export const JSON_TYPE = { 'content-type': 'application/json' }

const parameters = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] }
export const chat = (stream = false, content = 'Hi') =>
  JSON.stringify({
    model: 'm',
    stream,
    messages: [{ role: 'user', content }],
    tools: [{ type: 'function', function: { name: 'weather', parameters } }],
  })

export const completion = (content: string, finish_reason = 'stop') =>
  JSON.stringify({ id: 'c', choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason }] })
export const delta = (content: string, finish_reason: string | null = null) =>
  `data: ${JSON.stringify({ id: 'c', choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`
export const LAST = `${delta('', 'stop')}data: [DONE]\n\n`

/** Unlike `fetch`, it sends any target and header, and changes nothing in the response. */
export async function open(url: string, options: RequestOptions, body?: string | Buffer): Promise<IncomingMessage> {
  const sent = request(url, { method: body === undefined ? 'GET' : 'POST', ...options }).end(body)
  return (await once(sent, 'response'))[0]
}

export const bytesOf = async (message: IncomingMessage) => Buffer.concat(await message.toArray())

export async function send(url: string, options: RequestOptions, body?: string | Buffer) {
  const response = await open(url, options, body)
  return { status: response.statusCode, headers: response.headers, text: String(await bytesOf(response)) }
}

type Answer = (response: ServerResponse, request: IncomingMessage) => unknown

/** A server that gives the answers that it is told to, in turn, and keeps the requests. */
async function scripted() {
  const state = { answers: [] as Answer[], requests: [] as { incoming: IncomingMessage; body: Buffer }[] }
  const server = await serve(async (incoming, response) => {
    state.requests.push({ incoming, body: await bytesOf(incoming) })
    const answer = state.answers.shift() ?? ((outgoing) => outgoing.end('ok'))
    answer(response, incoming)
  })
  return {
    ...server,
    /** Returns the requests from now on. */
    play: (...answers: Answer[]) => Object.assign(state, { answers, requests: [] }).requests as typeof state.requests,
    /** Settles with the response to the next request, for the test to write. */
    next() {
      return new Promise<ServerResponse>((resolve) => this.play(resolve))
    },
  }
}

export const says = (content: string, finish?: string) => (response: ServerResponse) =>
  response.writeHead(200, JSON_TYPE).end(completion(content, finish))

export async function setUp({ flags = [], nodeFlags = [], prefix = '', atEnd = onTestFinished } = {}) {
  const upstream = await scripted()
  const proxy = await startProxy(upstream.url + prefix, flags, nodeFlags)
  atEnd(() => {
    proxy.child.kill('SIGKILL')
    upstream.close()
  })
  return { upstream, proxy }
}

/** One pair for a whole file. */
export const setUpOnce = (options = {}) => setUp({ ...options, atEnd: afterAll })

/** A server that no request may reach. */
export async function bystander() {
  const other = await scripted()
  onTestFinished(other.close)
  return { url: other.url, host: new URL(other.url).host, requests: other.play() }
}
