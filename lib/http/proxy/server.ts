import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener, type HttpBindings } from '@hono/node-server'
import { describe, handler, type HandlerOptions } from './handler'

/** Over the 60 s for which load balancers keep an idle connection, so that they are the ones to close it. */
const KEEP_ALIVE_MS = 75_000
/** Room for a burst of new connections. */
const BACKLOG = 4096

export interface Proxy {
  address: AddressInfo
  /** Takes no more requests, and settles when the open ones have ended. */
  close(): Promise<void>
}

/** Takes over the process's `Request`, `Response` and `console.error`, which the server library uses. */
export async function listen(host: string, port: number, options: HandlerOptions): Promise<Proxy> {
  const handle = handler(options)
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    getRequestListener((request, bindings) => handle(request, bindings as HttpBindings)),
  )
  logBrokenResponses(options.log)
  // `close` ends only the connections that are idle at that moment.
  server.on('request', (_, outgoing) => outgoing.once('close', () => server.listening || server.closeIdleConnections()))
  await once(server.listen({ host, port, backlog: BACKLOG }), 'listening')
  return {
    address: server.address() as AddressInfo,
    close: async () => void (await once(server.close(), 'close')),
  }
}

/** The server library gives such an error to `console.error`, which would print its message and its stack. */
function logBrokenResponses(log: HandlerOptions['log']): void {
  const print = console.error
  console.error = (...values: unknown[]) => {
    const [error] = values
    // Node's warnings come this way too.
    if (!(error instanceof Error)) return print(...values)
    const hasClientLeft = error.name === 'AbortError'
    if (!hasClientLeft) log(`a response was broken off: ${describe(error)}`)
  }
}
