// The way to the model's server. Node's own `fetch` would give up on a slow model after 300 s, follow a redirect with
// the client's key, and decompress a body under its old headers.

import * as http from 'node:http'
import * as https from 'node:https'
import { pipeline, type Readable, type Transform } from 'node:stream'
import { createBrotliDecompress, createUnzip } from 'node:zlib'
import { withResend } from '../resend'
import { endToEnd } from './headers'

/** Under the 5 s after which llama.cpp and vLLM close an idle connection. It does not limit one that is in use. */
const IDLE_MS = 4000
const NO_BODY = new Set([204, 205, 304])
const DECOMPRESSORS = new Map<unknown, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
])

/** The upstream could not be reached, or broke off. The message names it. */
export class UpstreamError extends Error {}

export class Upstream {
  /** With no slash at its end, so that a path can be appended. */
  readonly base: string
  private readonly client: typeof http | typeof https
  private readonly agent: http.Agent

  constructor(url: URL) {
    this.base = url.origin + url.pathname.replace(/\/+$/, '')
    this.client = url.protocol === 'https:' ? https : http
    this.agent = new this.client.Agent({ keepAlive: true, timeout: IDLE_MS })
  }

  /** Asks for a body that is not compressed, and decompresses one that is all the same. */
  readonly fetch = async (url: string | URL | Request, init: RequestInit = {}): Promise<Response> => {
    const { method, body, signal } = init as RequestInit & { body?: string | Uint8Array }
    const headers = Object.fromEntries(Array.isArray(init.headers) ? init.headers : new Headers(init.headers))
    headers['accept-encoding'] = 'identity'
    if (body !== undefined) headers['content-length'] = String(Buffer.byteLength(body))
    let request: http.ClientRequest | undefined
    const send = (isSecond: boolean) =>
      new Promise<http.IncomingMessage>((resolve, reject) => {
        // Another kept connection may be closed as well.
        const options = { method, headers, signal: signal ?? undefined, agent: isSecond ? false : this.agent }
        request = this.client
          .request(String(url), options, resolve)
          .on('error', (error) => reject(this.failure('did not answer', error)))
          .end(body)
      })
    return this.responseOf(await withResend(send, () => request?.reusedSocket === true && !signal?.aborted), method)
  }

  private responseOf(message: http.IncomingMessage, method?: string): Response {
    const status = message.statusCode!
    const headers = new Headers(endToEnd(message.headers))
    if (method === 'HEAD' || NO_BODY.has(status)) {
      message.resume()
      return new Response(null, { status, headers })
    }
    const decompress = DECOMPRESSORS.get(message.headers['content-encoding']?.toLowerCase())
    if (decompress) for (const name of ['content-encoding', 'content-length']) headers.delete(name)
    return new Response(this.streamOf(decompress ? pipeline(message, decompress(), () => {}) : message), {
      status,
      headers,
    })
  }

  /**
   * Each chunk is all that has come by then, which costs far less than a chunk for each event when they come in a burst.
   * Node 20's `Readable.toWeb` does not join them, and hardly holds a fast server back.
   */
  private streamOf(source: Readable): ReadableStream<Uint8Array> {
    let isOpen = true
    const pull = (controller: ReadableStreamDefaultController<Uint8Array>) => {
      const bytes: Buffer | null = isOpen && controller.desiredSize! > 0 ? source.read() : null
      if (bytes) controller.enqueue(bytes)
    }
    return new ReadableStream({
      start: (controller) => {
        source.on('readable', () => pull(controller))
        source.on('end', () => isOpen && controller.close())
        source.on('error', (error) => controller.error(this.failure('broke off its answer', error)))
      },
      pull,
      cancel() {
        isOpen = false
        source.destroy()
      },
    })
  }

  private failure(what: string, { code, message }: NodeJS.ErrnoException): UpstreamError {
    return new UpstreamError(`the upstream ${this.base} ${what} (${code ?? message})`)
  }
}
