/** The proxy's own answer to a request that it cannot pass on. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message)
  }

  /** In the error shape of the protocol that `path` belongs to. */
  responseFor(path: string): Response {
    const { status, code } = this
    const message = `toolxml proxy: ${this.message}`
    const type = status < 500 ? 'invalid_request_error' : 'api_error'
    const body = path.endsWith('/messages')
      ? { type: 'error', error: { type, message } }
      : { error: path.endsWith('/api/chat') ? message : { message, type, code } }
    return new Response(JSON.stringify(body), { status, headers: { 'content-type': 'application/json' } })
  }
}
