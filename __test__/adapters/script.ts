// Requests, replies and results in the turn's own words. Each file in wires/ puts them into one protocol.

export interface Call {
  id?: string
  name: string
  /** JSON text, however broken. */
  args: string
}

/** What the model says in one attempt. */
export interface Say {
  text?: string
  reasoning?: string
  signature?: string
  calls?: Call[]
  finish?: 'length' | 'filter'
  /** Completion tokens. */
  tokens?: number
  /** The server fails with this message: with `status`, or else in the course of its stream. */
  error?: string
  status?: number
}

export interface Request {
  /** Earlier calls with their results, after the user's first message. */
  history?: (Call & { result: string })[]
  /** `required`, `none` or a tool's name. */
  choice?: string
  maxTokens?: number
  oneCall?: boolean
  tools?: typeof TOOLS
  /** Further fields of the protocol's own. */
  extra?: object
  signal?: AbortSignal
}

export interface Result {
  text: string
  calls: Call[]
  finish: 'stop' | 'calls' | 'length' | 'filter'
  /** Prompt tokens. */
  usage: number
  report?: any
  /** What the client returned. */
  raw: any
}

export interface Wire {
  path: string
  contentType: string
  /** `number` counts the attempts, from 1. */
  whole(say: Say, number: number): string
  events(say: Say, number: number): string[]
  error(message: string): object
  body(request: Request): any
  /** Asks through the maker's own client. */
  ask(fetch: any, request: Request, isStreamed: boolean): Promise<Result>
  /** The names of the tools in a request that the server got. */
  offered(body: any): string[] | undefined
  isHeartbeat(event: string): boolean
}

const object = (properties, required) => ({ type: 'object', properties, required })
const string = { type: 'string' }
export const TOOLS = [
  { name: 'weather', parameters: object({ city: string, days: { type: 'integer' } }, ['city']) },
  { name: 'save', parameters: object({ path: string, content: string }, ['path', 'content']) },
  { name: 'order', parameters: object({ id: { type: 'integer' }, note: { type: ['string', 'null'] } }, ['id']) },
  { name: 'clear', parameters: object({ prefix: string }, []) },
]

/** Nothing is sent there: each client is given a `fetch`. */
export const BASE_URL = 'http://127.0.0.1:1'

export const call = (name: string, args: string, id = `id_${name}`): Call => ({ id, name, args })
export const pieces = (whole = '') => whole.match(/[^]{1,5}/gu) ?? []
export const promptTokens = (number: number) => 100 * number
export const data = (event) => `data: ${JSON.stringify(event)}\n\n`
export const named = (event) => `event: ${event.type}\n${data(event)}`

/** Arguments that a protocol carries as an object, with their very digits. Broken ones go as a string. */
export const inline = (args: string) => ({ inline: args })
export function json(value): string {
  return JSON.stringify(value).replace(/\{"inline":("(?:[^"\\]|\\.)*")\}/g, (_, quoted) => {
    try {
      JSON.parse(JSON.parse(quoted))
      return JSON.parse(quoted)
    } catch {
      return quoted
    }
  })
}

export function streamOf(chunks: (string | Uint8Array)[]): ReadableStream<Uint8Array> {
  const left = chunks.map((chunk) => (typeof chunk === 'string' ? new TextEncoder().encode(chunk) : chunk)).values()
  return new ReadableStream({
    pull(controller) {
      const { done, value } = left.next()
      if (done) controller.close()
      else controller.enqueue(value)
    },
  })
}

export type Step = Say | ((init: RequestInit) => Response | Promise<Response>)

/** A `fetch` that plays the server's part. */
export function scripted(wire: Wire, script: Step[]) {
  const requests: { text: string; body: any; headers: Headers }[] = []
  const fetch = async (_url, init) => {
    const body = JSON.parse(init.body)
    const number = requests.push({ text: init.body, body, headers: new Headers(init.headers) })
    const step = script[number - 1]
    if (!step) throw new Error('The script has ended.')
    if (typeof step === 'function') return step(init)
    if (step.status || (step.error && !body.stream))
      return Response.json(wire.error(step.error), { status: step.status ?? 500 })
    const headers = { 'content-type': body.stream ? wire.contentType : 'application/json', 'x-attempt': `${number}` }
    return new Response(body.stream ? streamOf(wire.events(step, number)) : wire.whole(step, number), { headers })
  }
  return { fetch, requests }
}
