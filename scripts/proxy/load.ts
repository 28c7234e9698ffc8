// Many streams from one scripted model. Each request has a number, which every piece of its reply repeats, so a piece
// that is lost or goes to another client is noticed.

import { deepStrictEqual } from 'node:assert'
import { once } from 'node:events'
import { type IncomingMessage, request } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { presets } from 'toolxml'
import { serve } from './processes'
import { chatEvents, piecesOf } from './wire'

const LIMIT_MS = 900_000
const TOOLS = presets.cline.slice(0, 12).map((tool) => ({ type: 'function', function: tool }))
const HISTORY = Array.from({ length: 10 }, (_, turn) => ({
  role: turn % 2 === 0 ? 'user' : 'assistant',
  content: 'The parser reads one line at a time, and keeps its place. '.repeat(25),
}))

export interface Script {
  /** The pieces of prose in a reply, before its call. */
  words: number
  /** Between events. With 0 the reply is written at once. */
  gapMs: number
  /** Awaited after a reply's first words. */
  midway?: () => unknown
}

const wordsOf = (id: string, count: number) => Array.from({ length: count }, (_, place) => ` w${id}.${place}`)
const argumentsOf = (id: string) => JSON.stringify({ path: `src/parser/file-${id}.ts` })

export function requestBody(id: number): string {
  const messages = [...HISTORY, { role: 'user', content: `Request ${id}.` }]
  return JSON.stringify({ model: 'local', stream: true, messages, tools: TOOLS })
}

/** Its `script` may be replaced between loads. */
export async function startModel(script: Script) {
  const server = await serve(async (incoming, response) => {
    const { words, gapMs, midway } = model.script
    const id = /Request (\d+)\./.exec(String(Buffer.concat(await incoming.toArray())))?.[1]
    if (id === undefined) return void response.writeHead(404).end()
    const call = { name: 'read_file', arguments: piecesOf(argumentsOf(id)) }
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const [place, event] of chatEvents({ id, text: wordsOf(id, words), call }).entries()) {
      response.write(event)
      if (place === 2) await midway?.()
      if (gapMs > 0) await sleep(gapMs)
    }
    response.end()
  })
  const model = { ...server, script }
  return model
}

/** Throws unless the stream is whole, and all its own. */
async function stream(url: string, id: number, { words, key = 'none' }: Load): Promise<void> {
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${key}` }
  const sent = request(`${url}/v1/chat/completions`, { method: 'POST', headers, timeout: LIMIT_MS })
  sent.on('timeout', () => sent.destroy(new Error('timed out'))).end(requestBody(id))
  const [response] = (await once(sent, 'response')) as [IncomingMessage]
  const body = String(Buffer.concat(await response.toArray()))
  if (!body.endsWith('data: [DONE]\n\n')) throw new Error(`status ${response.statusCode}: ${body.slice(-200)}`)
  const got = { text: '', args: '' }
  for (const [, json] of body.matchAll(/^data: (\{.*)$/gm)) {
    const delta = JSON.parse(json).choices[0]?.delta
    got.text += delta?.content ?? ''
    got.args += delta?.tool_calls?.[0].function.arguments ?? ''
  }
  deepStrictEqual(got, { text: wordsOf(String(id), words).join(''), args: argumentsOf(String(id)) })
}

export interface Load {
  count: number
  atOnce: number
  words: number
  key?: string
  /** Hears how many have ended. */
  onEnd?: (ended: number) => void
}

/** Gives the errors of the streams that failed. */
export async function load(url: string, options: Load): Promise<Error[]> {
  const { count, atOnce, onEnd } = options
  const errors: Error[] = []
  const deadline = Date.now() + LIMIT_MS
  let [started, ended] = [0, 0]
  const client = async () => {
    while (started < count) {
      if (Date.now() > deadline) throw new Error(`${count} requests took over ${LIMIT_MS / 1000} s`)
      await stream(url, started++, options).catch((error: Error) => errors.push(error))
      ended++
      onEnd?.(ended)
    }
  }
  await Promise.all(Array.from({ length: atOnce }, client))
  return errors
}

/** A `midway` that holds replies until `count` of them are open. Should some never open, the rest go on in the end. */
export function gathering(count: number): { midway: () => Promise<unknown>; isFull: () => boolean } {
  let open = 0
  let isFull = false
  let isLate = false
  let release = () => {}
  const released = new Promise<void>((resolve) => (release = resolve))
  setTimeout(() => ((isLate = true), release()), LIMIT_MS / 3).unref()
  return {
    midway() {
      if (++open === count) {
        isFull = !isLate
        release()
      }
      return released
    },
    isFull: () => isFull,
  }
}
