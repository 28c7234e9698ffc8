// A client's request: whether it is ours to serve, and how to send it again.

import { protocolFor } from '../protocols'
import type { Protocol } from '../protocols/protocol'

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>

export class ClientRequest {
  private readonly request?: Request

  constructor(
    private readonly fetch: Fetch,
    private readonly input: string | URL | Request,
    private init?: RequestInit,
  ) {
    if (typeof input === 'object' && 'url' in input) this.request = input
  }

  get signal(): AbortSignal | undefined {
    return this.init?.signal ?? this.request?.signal
  }

  get protocol(): Protocol | undefined {
    const method = this.init?.method ?? this.request?.method
    return method?.toUpperCase() === 'POST' ? protocolFor(this.request?.url ?? String(this.input)) : undefined
  }

  /** Reading leaves the body to be sent. */
  async text(): Promise<string> {
    let body = this.init?.body
    if (typeof body === 'string') return body
    if (body === undefined || body === null) return (await this.request?.clone().text()) ?? ''
    if (typeof body === 'object' && (Symbol.asyncIterator in body || 'getReader' in body)) {
      body = await new Response(body).arrayBuffer()
      this.init = { ...this.init, body }
    }
    return new Response(body).text()
  }

  /** Sends it as the client made it. That uses up the body of a `Request`, and a retry brings its own. */
  pass(): Promise<Response> {
    const { fetch, input, init } = this
    return fetch(input, init)
  }

  /** Sends another body, always to the client's own URL and with its headers. */
  send(body: string, signal: AbortSignal | undefined, isRetry: boolean): Promise<Response> {
    const { fetch, input, init } = this
    const headers = new Headers(init?.headers ?? this.request?.headers)
    headers.delete('content-length')
    // Under the same key, a server would give the same answer again.
    if (isRetry) headers.delete('idempotency-key')
    return fetch(input, { ...init, headers, signal, body })
  }
}

/** A response with another body. That has been decoded, and has a new length. */
export function withBody(response: Response, body: BodyInit): Response {
  const headers = new Headers(response.headers)
  for (const name of ['content-length', 'content-encoding']) headers.delete(name)
  const copy = new Response(body, { status: response.status, statusText: response.statusText, headers })
  return Object.defineProperty(copy, 'url', { value: response.url })
}
