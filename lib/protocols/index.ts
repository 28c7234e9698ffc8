import { chat } from './chat'
import type { Open } from './json'
import { messages } from './messages'
import { ollama } from './ollama'
import type { ErrorDetails, Protocol } from './protocol'
import { responses } from './responses'

const PROTOCOLS = [chat, messages, responses, ollama]

/** @param url A URL or a path, with or without a query. */
export function protocolFor(url: string): Protocol | undefined {
  const [path] = url.split(/[?#]/, 1)
  return PROTOCOLS.find((protocol) => protocol.path.test(path))
}

/** An error in the shape that the client of this URL expects. */
export function errorBody(url: string, details: ErrorDetails): Open {
  return (protocolFor(url) ?? chat).error(details)
}
