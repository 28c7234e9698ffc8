// The flags, the log and the signals.

import { once } from 'node:events'
import { mkdirSync, rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { freePort } from '../../scripts/proxy/processes'
import { workspace } from '../cli/run-cli'
import { bystander, bytesOf, CHAT, chat, completion, delta, LAST, open, says, send, setUp, SSE } from './support'

const { path, toolxml } = workspace()

const LEAKED = "Secret prose.\n<tool_call>\n{name: 'weather', arguments: {city: 'Secretville'}}\n</tool_call>"
const BROKEN = '<tool_call>\n{"name": "weather", "arguments": {}}\n</tool_call>'
const ask = (url: string) => send(url, { path: `${CHAT}?key=secret`, headers: { authorization: 'secret' } }, chat())
const messageOf = ({ text }: { text: string }) => JSON.parse(text).choices[0].message

test('it mends calls, logs each turn that it had a part in, and records events for the report', async () => {
  const { upstream, proxy } = await setUp({ flags: ['--attempts', '2', '--events', path('events.jsonl')] })
  const requests = upstream.play(...['Sound.', LEAKED, BROKEN, LEAKED, BROKEN, BROKEN].map((text) => says(text)))
  const [sound, repaired, retried] = [
    await ask(proxy.url),
    await ask(proxy.url),
    await ask(proxy.url),
    await ask(proxy.url),
  ]
  expect(messageOf(sound).content).toBe('Sound.')
  for (const answer of [repaired, retried]) {
    expect(messageOf(answer).tool_calls[0].function).toEqual({ name: 'weather', arguments: '{"city":"Secretville"}' })
  }
  expect(requests.map(({ incoming }) => incoming.headers.authorization)).toEqual(Array(6).fill('secret'))

  proxy.child.kill('SIGTERM')
  expect(await proxy.ended).toBe(0)
  const { stdout, stderr } = proxy.output
  expect(stdout).toMatch(/^listening on http:\/\/127\.0\.0\.1:\d+\n/)
  expect(stdout).toContain(`OPENAI_BASE_URL=${proxy.url}/v1\n`)
  expect(stdout + stderr).not.toMatch(/secret/i)
  expect(stderr.split('\n').slice(0, 4)).toEqual([
    expect.stringMatching(/^\S+Z m: repaired, with 1 call from the text \(\w/),
    expect.stringMatching(/^\S+Z m: asked again, and got a call in 2 attempts \(missing_/),
    expect.stringMatching(/^\S+Z m: gave up after 2 attempts/),
    expect.stringContaining('stopping'),
  ])
  expect(JSON.parse(toolxml(['report', '--json', 'events.jsonl']).stdout)).toMatchObject({ events: 10 })
})

test('--mode and --dialect reach the adapter, and a /v1 of the upstream is not asked for twice', async () => {
  const { upstream, proxy } = await setUp({ prefix: '/v1', flags: ['--mode', 'prompt', '--dialect', 'qwen3-coder'] })
  const requests = upstream.play(says('Hi.'))
  await send(proxy.url, { path: '/chat/completions' }, chat())
  const { tools, messages } = JSON.parse(String(requests[0].body))
  expect([requests[0].incoming.url, tools, messages[0].content]).toEqual([
    CHAT,
    undefined,
    expect.stringContaining('<function='),
  ])
  expect(proxy.output.stdout).toContain(`OPENAI_BASE_URL=${proxy.url}\n`)
})

test('an event file that can no longer be written is a warning, and fails no request', async () => {
  mkdirSync(path('logs'))
  const { upstream, proxy } = await setUp({ flags: ['--events', path('logs/events.jsonl')] })
  rmSync(path('logs'), { recursive: true })
  upstream.play(says('Sound.'))
  expect((await ask(proxy.url)).status).toBe(200)
  await proxy.logged(/file sink failed: ENOENT/)
})

test('--shadow changes nothing, and logs what it would have done', async () => {
  const { upstream, proxy } = await setUp({ flags: ['--shadow'] })
  upstream.play(says(BROKEN), says(LEAKED))
  for (const text of [BROKEN, LEAKED]) expect((await ask(proxy.url)).text).toBe(completion(text))
  await proxy.logged(/m: would have.*\n.*m: would have/)
})

test('--fences, --stalls and --repeats reach the adapter', async () => {
  const { upstream, proxy } = await setUp({ flags: ['--fences', 'run', '--stalls', 'ask', '--repeats', 'tell'] })
  const fenced = 'Here:\n```\n<tool_call>\n{"name": "weather", "arguments": {"city": "Oslo"}}\n</tool_call>\n```'
  const requests = upstream.play(says('Let me look it up:'), says(fenced))
  const body = JSON.parse(chat())
  for (const id of ['a', 'b', 'c']) {
    const tool_calls = [{ id, type: 'function', function: { name: 'weather', arguments: '{"city":"Os"}' } }]
    body.messages.push({ role: 'assistant', tool_calls }, { role: 'tool', tool_call_id: id, content: 'Unknown.' })
  }
  const answer = await send(proxy.url, { path: CHAT }, JSON.stringify(body))
  expect(messageOf(answer).tool_calls[0].function.arguments).toBe('{"city":"Oslo"}')
  expect(String(requests[0].body)).toContain('three times')
})

describe('SIGTERM', () => {
  async function stopDuringStream() {
    const { upstream, proxy } = await setUp()
    const [held, answering] = [upstream.next(), open(proxy.url, { path: CHAT }, chat(true))]
    const response = await held
    response.writeHead(200, SSE).write(delta('One '))
    const answer = await answering
    proxy.child.kill('SIGTERM')
    await proxy.logged(/stopping/)
    return { proxy, response, answer }
  }

  test('lets an open stream finish, even if it comes twice', async () => {
    const { proxy, response, answer } = await stopDuringStream()
    proxy.child.kill('SIGTERM')
    await expect(ask(proxy.url)).rejects.toThrow('ECONNREFUSED')
    response.end(delta('two.') + LAST)
    expect(String(await bytesOf(answer))).toMatch(/One[^]*two\.[^]*\[DONE\]/)
    expect(await proxy.ended).toBe(0)
  })

  test('and then Ctrl-C stop it at once', async () => {
    const { proxy, answer } = await stopDuringStream()
    proxy.child.kill('SIGINT')
    await Promise.all([expect(once(answer.resume(), 'end')).rejects.toThrow('aborted'), proxy.ended])
  })
})

describe('one clear line', () => {
  const refusal = (...flags: string[]) => {
    const { status, stdout, stderr } = toolxml(['proxy', ...flags], { timeout: 30_000 })
    expect([status, stdout, stderr]).toEqual([2, '', expect.stringMatching(/^toolxml: .*\n$/)])
    return stderr
  }

  test.each([
    [[], 'proxy needs the URL'],
    [['--upstream', 'localhost:1'], 'not an http or https URL'],
    [['--upstream', 'http://me:secret@127.0.0.1:1'], /^(?!.*secret).*takes no user, password/],
    [['--port', '80a'], '--port must be a whole number from 0 to 65535, not "80a"'],
    [['--attempts', '0'], '--attempts must be a whole number from 1'],
    [['--host', ''], '--host is empty'],
  ])('for %j', (flags, message) => expect(refusal(...flags)).toMatch(message))

  test.each([
    [['--mode', 'text'], '--mode must be native or prompt'],
    [['--dialect', 'qwen'], /--dialect.*hermes/],
    [['--events', 'absent/events.jsonl'], 'cannot write absent/events.jsonl: no such file or directory'],
  ])('for %j', async (flags, message) => {
    expect(refusal('--upstream', (await bystander()).url, '--port', '0', ...flags)).toMatch(message)
  })

  test('for a port in use', async () => {
    const { url, host } = await bystander()
    expect(refusal('--upstream', url, '--port', new URL(url).port)).toContain(`${host}: address already in use`)
  })

  test('for an upstream that is the proxy itself', async () => {
    const port = await freePort()
    expect(refusal('--upstream', `http://localhost:${port}`, '--port', port)).toContain("the proxy's own address")
  })
})
