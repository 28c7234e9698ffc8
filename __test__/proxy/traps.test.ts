// What a proxy that is built on `fetch` gets wrong, and who may use this one.

import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { brotliCompressSync, gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import {
  bystander,
  bytesOf,
  CHAT,
  chat,
  completion,
  delta,
  JSON_TYPE,
  LAST,
  open,
  send,
  setUp,
  setUpOnce,
  SSE,
} from './support'

const { upstream, proxy } = await setUpOnce({ prefix: '/base/', flags: ['--allow-host', 'Proxy.Test'] })
const KEY = { authorization: 'Bearer sk-secret', 'x-api-key': 'sk-secret' }
const KINDS = [
  ['with tools', CHAT, chat()],
  ['without', '/v1/embeddings', '{}'],
]

/** Preloaded, it makes each time limit of a process, a timer's or a socket's, pass 1,000 times sooner. */
const FAST_CLOCK = `--import=data:text/javascript,${encodeURIComponent(`
  import { Socket } from 'node:net'
  const [timer, limit] = [setTimeout, Socket.prototype.setTimeout]
  globalThis.setTimeout = (callback, ms, ...args) => timer(callback, ms / 1000, ...args)
  Socket.prototype.setTimeout = function (ms, callback) { return limit.call(this, Math.ceil(ms / 1000), callback) }
`)}`

test("it outwaits Node's fetch, for the headers and between chunks", async () => {
  const { upstream, proxy } = await setUp({ nodeFlags: [FAST_CLOCK] })
  const ask = async () => {
    const [held, answer] = [upstream.next(), open(proxy.url, { path: CHAT }, chat(true))]
    return { response: await held, answer }
  }
  const silent = await ask()
  const paused = await ask()
  paused.response.writeHead(200, SSE).write(delta('One '))
  const pausedBody = bytesOf(await paused.answer)

  // On the same clock, and starting later, `fetch` meets both of its limits.
  const stall = (response, { url }) => url === '/body' && response.write('.')
  upstream.play(stall, stall)
  const program = `for (const path of ['/headers', '/body'])
    fetch('${upstream.url}' + path).then((response) => response.text()).catch((error) => console.log(error.cause.code))`
  const { stdout } = await promisify(execFile)(process.execPath, [FAST_CLOCK, '--eval', program])
  expect(stdout.trim().split('\n').toSorted()).toEqual(['UND_ERR_BODY_TIMEOUT', 'UND_ERR_HEADERS_TIMEOUT'])

  silent.response.writeHead(200, SSE).end(delta('Late.') + LAST)
  paused.response.end(delta('two.') + LAST)
  expect(String(await bytesOf(await silent.answer))).toMatch(/Late\.[^]*\[DONE\]/)
  expect(String(await pausedBody)).toMatch(/One[^]*two\.[^]*\[DONE\]/)
})

describe.each(KINDS)('a request %s', (_, path, body) => {
  test.each([
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
  ])('gets headers that fit its body when the server sends %s', async (encoding, compress) => {
    const plain = completion('Hello. '.repeat(50))
    const bytes = compress(plain)
    const given = { ...JSON_TYPE, 'content-encoding': encoding, 'content-length': bytes.length }
    const requests = upstream.play((response) => response.writeHead(200, given).end(bytes))
    const { text, headers } = await send(proxy.url, { path, headers: { 'accept-encoding': 'gzip, br' } }, body)
    expect([text, headers['content-encoding']]).toEqual([plain, undefined])
    expect(requests[0].incoming.headers['accept-encoding']).toBe('identity')
  })

  test('passes its key and the other end-to-end headers, both ways, and no hop-by-hop one', async () => {
    const hop = { connection: 'keep-alive, X-Hop', 'x-hop': '1', 'keep-alive': 'timeout=99', upgrade: 'h2c' }
    const given = { ...hop, ...JSON_TYPE, 'proxy-authenticate': 'Basic', 'set-cookie': ['a=1', 'b=2'], 'x-trace': 't' }
    const requests = upstream.play((response) => response.writeHead(200, given).end(completion('Hi.')))
    const sent = { ...hop, ...KEY, te: 'trailers', 'proxy-authorization': 'Basic x', expect: '100-continue' }
    const { headers } = await send(proxy.url, { path, headers: sent }, body)
    expect(requests[0].incoming.headers).toEqual({
      ...KEY,
      host: new URL(upstream.url).host,
      connection: 'keep-alive',
      'accept-encoding': 'identity',
      'content-length': String(body.length),
    })
    expect(headers).toMatchObject({ 'set-cookie': ['a=1', 'b=2'], 'x-trace': 't', 'keep-alive': 'timeout=75' })
    for (const name of ['x-hop', 'upgrade', 'proxy-authenticate']) expect(headers).not.toHaveProperty(name)
  })

  test.each([302, 307])('does not follow a %i', async (status) => {
    const other = await bystander()
    upstream.play((response) => response.writeHead(status, { location: `${other.url}/x` }).end())
    const answer = await send(proxy.url, { path, headers: KEY }, body)
    expect([answer.status, answer.headers.location, other.requests]).toEqual([status, `${other.url}/x`, []])
  })

  test('gets no CORS header but those of the server', async () => {
    const headers = { origin: 'http://page.test', 'access-control-request-method': 'POST' }
    const requests = upstream.play()
    for (const method of ['OPTIONS', 'POST']) {
      const answer = await send(proxy.url, { path, method, headers }, method === 'POST' ? body : undefined)
      expect(Object.keys(answer.headers).join()).not.toContain('access-control')
    }
    // So the server's own check of origins still works.
    expect(requests.map(({ incoming }) => incoming.headers.origin)).toEqual([headers.origin, headers.origin])
  })
})

test('a redirect within the upstream leads back through the proxy', async () => {
  upstream.play((response) => response.writeHead(307, { location: `${upstream.url}/base/v1/models` }).end())
  expect((await send(proxy.url, { path: '/v1/models/' })).headers.location).toBe(`${proxy.url}/v1/models`)
})

test.each([
  ['localhost:1', 200],
  ['127.0.0.1', 200],
  ['[::1]:8787', 200],
  ['proxy.TEST:80', 200],
  ['page.test', 403],
  ['localhost.page.test', 403],
  ['127.0.0.1.page.test:8787', 403],
  ['page.test@localhost', 400],
])('Host: %s gets %i', async (host, status) => {
  const requests = upstream.play()
  const answer = await send(proxy.url, { path: '/v1/models', headers: { host } })
  expect([answer.status, requests.length]).toEqual([status, status === 200 ? 1 : 0])
  if (status === 403) expect(answer.text).toContain(`--allow-host ${host.split(':')[0]}`)
})

test.each([
  ['//OTHER/x', '/base//OTHER/x'],
  ['/@OTHER/x', '/base/@OTHER/x'],
  ['/x?to=http://OTHER/', '/base/x?to=http://OTHER/'],
  ['/../../x', '/base/x'],
  ['/%2e%2e/x', undefined],
  ['/\\OTHER/x', undefined],
  ['http://OTHER/x', undefined],
  ['@OTHER/x', undefined],
  ['*', undefined],
])('the target %s stays under the upstream, or is refused', async (target, expected) => {
  const other = await bystander()
  const requests = upstream.play()
  const { status } = await send(proxy.url, { path: target.replace('OTHER', other.host), headers: KEY })
  expect(other.requests).toEqual([])
  expect([status, ...requests.map(({ incoming }) => incoming.url)]).toEqual(
    expected ? [200, expected.replace('OTHER', other.host)] : [400],
  )
})
