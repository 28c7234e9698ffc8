// Bodies on their way through: whole, too large, slow, abandoned and broken off.

import { once } from 'node:events'
import { request } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { bytesOf, CHAT, chat, delta, LAST, open, says, send, setUp, setUpOnce, SSE } from './support'

const { upstream, proxy } = await setUpOnce()
const MB = 2 ** 20

const message = (text: string) => expect.stringContaining(text)
const SHAPES: [string, (text: string) => object][] = [
  [CHAT, (text) => ({ error: { message: message(text) } })],
  ['/v1/responses', (text) => ({ error: { message: message(text) } })],
  [
    '/v1/messages?beta=true',
    (text) => ({ type: 'error', error: { type: expect.any(String), message: message(text) } }),
  ],
  ['/api/chat', (text) => ({ error: message(text) })],
  ['/v1/embeddings', (text) => ({ error: { message: message(text) } })],
]

test('the health check asks nothing of the upstream', async () => {
  const requests = upstream.play()
  expect([(await send(proxy.url, { path: '/toolxml/health' })).status, requests]).toEqual([200, []])
})

test.each(['PUT', 'POST', 'DELETE'])('a %s of bytes passes both ways as it is', async (method) => {
  const bytes = Buffer.from([0xef, 0xbb, 0xbf, 0xff, 0, 0xc3, 0x28])
  const requests = upstream.play((response) => response.writeHead(418).end(bytes))
  const headers = { 'content-length': bytes.length }
  const answer = await open(proxy.url, { method, path: `${CHAT}?a=%20&a=2`, headers }, bytes)
  expect([answer.statusCode, await bytesOf(answer)]).toEqual([418, bytes])
  expect(requests).toMatchObject([{ body: bytes, incoming: { method, url: `${CHAT}?a=%20&a=2` } }])
})

test.each([
  ['HEAD', 200],
  ['GET', 304],
  ['DELETE', 204],
])('%s and %i have no body', async (method, status) => {
  upstream.play((response) => response.writeHead(status, { etag: 'x' }).end())
  expect(await send(proxy.url, { method })).toMatchObject({ status, text: '', headers: { etag: 'x' } })
})

test('connections to the upstream are used again', async () => {
  const requests = upstream.play(says('One.'), says('Two.'), says('Three.'))
  for (let count = 0; count < 3; count++) await send(proxy.url, { path: CHAT }, chat())
  expect(new Set(requests.map(({ incoming }) => incoming.socket)).size).toBeLessThan(3)
})

describe('a connection that the upstream closes without an answer', () => {
  const closes = (response) => response.destroy()
  const closesLate = (response) => setTimeout(closes, 2200, response)

  test.each([
    ['is replaced if it was a kept one', [says('One.'), closes, says('Two.')], [200, 200], 3],
    ['is replaced only once', [says('One.'), closes, closes], [200, 502], 3],
    ['is a 502 if it was new', [closes], [502], 1],
    ['is a 502 if the upstream had time to act', [says('One.'), closesLate], [200, 502], 2],
  ])('%s', async (_, answers, statuses, count) => {
    const { upstream, proxy } = await setUp()
    const requests = upstream.play(...answers)
    for (const status of statuses) expect((await send(proxy.url, { path: CHAT }, chat())).status).toBe(status)
    expect(requests).toHaveLength(count)
  })
})

describe('a body over 64 MB', () => {
  test.each(SHAPES)('is refused at %s before it is sent', async (path, shape) => {
    const sent = request(proxy.url, { method: 'POST', path, headers: { 'content-length': 64 * MB + 1 } })
    sent.on('error', () => {}).flushHeaders()
    const [answer] = await once(sent, 'response')
    expect([answer.statusCode, JSON.parse(String(await bytesOf(answer)))]).toMatchObject([413, shape('64 MB')])
    sent.destroy()
  })

  test('is refused before its end when it has no length', async () => {
    const requests = upstream.play()
    const sent = request(proxy.url, { method: 'POST', path: CHAT }).on('error', () => {})
    sent.write(Buffer.alloc(64 * MB + 1))
    expect([(await once(sent, 'response'))[0].statusCode, requests]).toEqual([413, []])
    sent.destroy()
  })
})

test('an upstream that is down is a 502 that names it', async () => {
  const { upstream, proxy } = await setUp()
  await once(upstream.server.close(), 'close')
  for (const [path, shape] of SHAPES) {
    const { status, text } = await send(proxy.url, { path }, chat(true))
    expect([status, JSON.parse(text)]).toMatchObject([502, shape(`${upstream.url} did not answer (ECONNREFUSED)`)])
  }
})

describe.each([
  ['with tools', chat(true)],
  ['without', '{"stream":true}'],
])('a stream %s', (_, body) => {
  async function start() {
    const [held, answering] = [upstream.next(), open(proxy.url, { path: CHAT }, body)]
    const response = await held
    response.writeHead(200, SSE).write(delta('One. '))
    return { response, answer: await answering }
  }

  test('flows before it ends', async () => {
    const { response, answer } = await start()
    let text = ''
    for await (const bytes of answer)
      if ((text += bytes).includes('One.') && !response.writableEnded) response.end(LAST)
    expect(text).toMatch(/\[DONE\]\n\n$/)
  })

  test('is held back by a client that does not read', async () => {
    const { response, answer } = await start()
    const event = `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content: 'a ' } }], pad: 'x'.repeat(MB / 4) })}\n\n`
    // Far more than the sockets' buffers hold. A busy machine only stops the loop sooner.
    const most = 400
    let written = 0
    for (let isFlowing = true; isFlowing && written < most; written++) {
      response.write(event)
      isFlowing = await Promise.race([once(response, 'drain').then(() => true), sleep(200, false)])
    }
    expect(written).toBeLessThan(most)
    response.end(LAST)
    expect(String(await bytesOf(answer)).split('"pad"')).toHaveLength(written + 1)
  })

  test('is aborted when the client leaves, which is no failure to log', async () => {
    const { response, answer } = await start()
    answer.destroy()
    await once(response, 'close')
    // A refusal's line comes after any that the abort wrote.
    const host = `left-${body.length}.test`
    await send(proxy.url, { headers: { host } })
    await proxy.logged(new RegExp(host))
    expect(proxy.output.stderr).not.toContain('unexpected')
  })

  test('is aborted when the client leaves before the headers', async () => {
    const held = upstream.next()
    const sent = request(proxy.url, { method: 'POST', path: CHAT }).on('error', () => {})
    sent.end(body)
    const response = await held
    sent.destroy()
    await once(response, 'close')
    expect((await send(proxy.url, { path: '/toolxml/health' })).status).toBe(200)
  })

  test('that the upstream breaks off does not look whole', async () => {
    const { response, answer } = await start()
    response.destroy()
    await expect(bytesOf(answer)).rejects.toThrow('aborted')
    await proxy.logged(/the upstream http:\S+ broke off its answer/)
  })
})
