// The model's server, behind a store of its responses. Arms that send the same request get the same response, so they
// differ only by what toolxml does, and a second run asks only for what has changed.

import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import http from 'node:http'
import https from 'node:https'
import { text } from 'node:stream/consumers'

export interface WireCall {
  id: string
  type: 'function'
  function: { name: string; arguments: string }
}

export interface Message {
  role: string
  content?: string | null
  tool_calls?: WireCall[]
  tool_call_id?: string
}

export interface ChatRequest {
  messages: Message[]
  [option: string]: unknown
}

export interface Choice {
  message: Message
  finish_reason: string
}

export interface Served {
  status: number
  body: string
}

export type Ask = (request: ChatRequest) => Promise<Served>

export interface Endpoint {
  /** The base of an OpenAI-compatible API. Without it, every response must be in the cache. */
  url?: string
  model?: string
  apiKey?: string
  maxTokens: number
  /** A file of responses, one line each. */
  cache?: string
}

export function connect({ url, model, apiKey, maxTokens, cache }: Endpoint): Ask {
  const responses = new Map<string, Served | Promise<Served>>(cache && existsSync(cache) ? savedIn(cache) : [])

  async function send(key: string, request: ChatRequest): Promise<Served> {
    if (!url) throw new Error(`${cache} lacks a response, and no --url names a server to ask`)
    const served = await post(`${url.replace(/\/+$/, '')}/chat/completions`, request, apiKey)
    if (cache) appendFileSync(cache, `${JSON.stringify({ key, ...served })}\n`)
    return served
  }

  return async (given) => {
    const request = { ...given, model, temperature: 0, max_tokens: maxTokens }
    const key = keyOf(request)
    if (!responses.has(key)) responses.set(key, send(key, request))
    return responses.get(key)!
  }
}

/** The choice of a completion. An error has none. */
export function choiceOf({ status, body }: Served): Choice | undefined {
  return status === 200 ? (JSON.parse(body) as { choices: Choice[] }).choices[0] : undefined
}

async function post(address: string, request: ChatRequest, apiKey?: string): Promise<Served> {
  const headers = { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) }
  // `fetch` waits five minutes at most, and a model on a busy CPU can take longer.
  const sent = (address.startsWith('https:') ? https : http).request(address, { method: 'POST', headers, agent: false })
  const [response] = (await once(sent.end(JSON.stringify(request)), 'response').catch((error: Error) => {
    throw new Error(`cannot reach ${address}: ${error.message}`)
  })) as [http.IncomingMessage]
  const status = response.statusCode!
  const body = await text(response)
  // With a 400 or a 500, a server may be failing on the model's markup, which is part of what is measured.
  const isOutcome = status === 200 ? /^\s*\{.*"choices"/s.test(body) : status === 400 || status === 500
  if (isOutcome) return { status, body }
  throw new Error(`${address} gave no completion (status ${status}): ${JSON.stringify(body.slice(0, 300))}`)
}

/** The ids of calls are random, so they are left out. */
function keyOf(request: ChatRequest): string {
  const messages = request.messages.map(({ role, content, tool_calls }) => [
    role,
    content ?? '',
    tool_calls?.map((call) => [call.function.name, call.function.arguments]),
  ])
  const options = Object.entries({ ...request, messages }).filter(([, value]) => value !== undefined)
  const sorted = options.toSorted(([a], [b]) => (a < b ? -1 : 1))
  return createHash('sha256').update(JSON.stringify(sorted)).digest('hex')
}

function savedIn(file: string): [key: string, Served][] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((line, index): [string, Served][] => {
      if (line.trim() === '') return []
      try {
        const { key, status, body } = JSON.parse(line.trim()) as Served & { key: string }
        if (typeof body === 'string') return [[key, { status, body }]]
      } catch {
        // Reported below, with its place.
      }
      throw new Error(`line ${index + 1} of ${file} is not a saved response`)
    })
}
