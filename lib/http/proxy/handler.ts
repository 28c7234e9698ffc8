// One request: its checks, its way through `toolxmlFetch`, and the answer when there is no other.

import { isUtf8 } from 'node:buffer'
import type { IncomingMessage } from 'node:http'
import type { HttpBindings } from '@hono/node-server'
import { errorBody } from '../../protocols'
import { toolxmlFetch, type ToolxmlFetchOptions } from '../fetch'
import { endToEnd, isOwnHost } from './headers'
import { Upstream, UpstreamError } from './upstream'

const HEALTH_PATH = '/toolxml/health'
const MAX_BODY_MB = 64
const MAX_BODY_BYTES = MAX_BODY_MB * 2 ** 20

export interface HandlerOptions {
  upstream: URL
  /** The names that `Host` may hold, in lower case, beside `localhost` and addresses. */
  allowedHosts: readonly string[]
  adapter: Omit<ToolxmlFetchOptions, 'fetch'>
  log: (line: string) => void
}

/** The proxy's own answer to a request that it cannot pass on. */
class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message)
  }
}

export function handler({ upstream: upstreamUrl, allowedHosts, adapter, log }: HandlerOptions) {
  const upstream = new Upstream(upstreamUrl)
  const fetch = toolxmlFetch({ ...adapter, fetch: upstream.fetch })

  async function answer(url: URL, incoming: IncomingMessage, signal: AbortSignal): Promise<Response> {
    // A client that takes this for a forward proxy means its key for another server.
    if (!incoming.url!.startsWith('/')) throw new Refusal(400, 'bad_target', 'a request must name a path, not a URL')
    if (!isOwnHost(url.hostname, allowedHosts)) {
      throw new Refusal(403, 'host_not_allowed', `the host is not allowed: start with --allow-host ${url.hostname}`)
    }
    if (url.pathname === HEALTH_PATH) return new Response('ok\n')

    const init = { method: incoming.method, headers: endToEnd(incoming.headers), body: await bodyOf(incoming), signal }
    const { body, status, headers } = await fetch(upstream.base + url.pathname + url.search, init as RequestInit)
    // A client that followed this to the upstream would go on without the proxy.
    const location = headers.get('location')
    if (location?.startsWith(`${upstream.base}/`))
      headers.set('location', url.origin + location.slice(upstream.base.length))
    // The server library streams a response that it has just made. Of any other it reads ahead, and hides a failure there.
    return new Response(body, { status, headers })
  }

  return async (request: Request, { incoming, outgoing }: HttpBindings): Promise<Response> => {
    const url = new URL(request.url)
    const leaving = new AbortController()
    outgoing.once('close', () => outgoing.writableFinished || leaving.abort())
    try {
      return await answer(url, incoming, leaving.signal)
    } catch (error) {
      const { status, code, message } = refusalOf(error)
      if (!outgoing.destroyed) log(`${status} ${message}`)
      const body = errorBody(url.pathname, { status, code, message: `toolxml proxy: ${message}` })
      return new Response(JSON.stringify(body), { status, headers: { 'content-type': 'application/json' } })
    }
  }
}

function refusalOf(error: unknown): Refusal {
  if (error instanceof Refusal) return error
  if (error instanceof UpstreamError) return new Refusal(502, 'upstream_failed', error.message)
  return new Refusal(500, 'proxy_failed', describe(error))
}

/** The message of an unforeseen error may quote a key or a reply, so only its kind and its place are told. */
export function describe(error: unknown): string {
  if (error instanceof UpstreamError) return error.message
  const { name, stack } = error instanceof Error ? error : new Error()
  return `unexpected ${name}${/\n\s+(at .*)/.exec(stack ?? '')?.[1].replace(/^/, ' ') ?? ''}`
}

/** Held whole, since a further attempt sends it again. It is a string if that loses nothing. */
async function bodyOf(incoming: IncomingMessage): Promise<string | Buffer | undefined> {
  const tooLarge = () => new Refusal(413, 'request_too_large', `the request's body is over ${MAX_BODY_MB} MB`)
  if (Number(incoming.headers['content-length']) > MAX_BODY_BYTES) throw tooLarge()
  const chunks: Buffer[] = []
  let length = 0
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    length += chunk.length
    if (length > MAX_BODY_BYTES) throw tooLarge()
    chunks.push(chunk)
  }
  if (length === 0) return undefined
  const bytes = Buffer.concat(chunks)
  return isUtf8(bytes) ? bytes.toString() : bytes
}
