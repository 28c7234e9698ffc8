import { callable } from '../correction/settings'
import { type AdapterOptions, readSettings } from '../turn/options'
import { Exchange } from './exchange'
import { relay } from './relay'
import { ClientRequest, type Fetch } from './request'

export interface ToolxmlFetchOptions extends AdapterOptions {
  /** Sends the requests. Default: the global `fetch`. */
  fetch?: Fetch
}

/**
 * A `fetch` for any client of Chat Completions, Messages, Responses or Ollama's chat. It repairs tool calls, finds those
 * that leaked into the text, and asks the server again when one is unsafe. A sound reply, and any request without
 * tools, passes as it is. The default mode is `native`.
 */
export function toolxmlFetch(options: ToolxmlFetchOptions = {}): Fetch {
  const settings = readSettings(options, 'native', ['fetch'])
  const fetch: Fetch = callable('fetch', options.fetch ?? ((input, init) => globalThis.fetch(input, init)))

  return async (input, init) => {
    const request = new ClientRequest(fetch, input, init)
    const { protocol } = request
    const exchange = protocol && Exchange.of(request, await request.text(), protocol, settings)
    if (!exchange) return request.pass()
    return exchange.turn.isJudged ? relay(exchange) : exchange.sendFirst()
  }
}
