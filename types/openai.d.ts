// Built from lib/ by `npm run build:types`. Do not edit.
/* oxlint-disable */

import { AdapterOptions } from './shared/options.js'
export { Report } from './shared/options.js'
import './shared/pipeline.js'
import './shared/events.js'
import './shared/loop.js'

type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>

interface ToolxmlFetchOptions extends AdapterOptions {
  /** Sends the requests. Default: the global `fetch`. */
  fetch?: Fetch
}
/**
 * A `fetch` for any client of Chat Completions, Messages, Responses or Ollama's chat. It repairs tool calls, finds those
 * that leaked into the text, and asks the server again when one is unsafe. A sound reply, and any request without
 * tools, passes as it is. The default mode is `native`.
 */
declare function toolxmlFetch(options?: ToolxmlFetchOptions): Fetch

export { AdapterOptions, toolxmlFetch }
export type { ToolxmlFetchOptions }
