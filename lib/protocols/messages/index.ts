// Anthropic's Messages.

import type { Protocol } from '../protocol'
import { blank, read, write } from './reply'
import { asText, demands, functions, history, withFailed, withNote } from './request'
import { MessagesReader, MessagesWriter } from './stream'

const ERROR_TYPES: Record<number, string> = {
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
}

export const messages: Protocol = {
  path: /\/messages\/?$/,
  framing: 'named',
  functions,
  demands,
  isStreamed: (body) => Boolean(body.stream),
  history,
  withNote,
  withFailed,
  asText,
  read,
  blank,
  write,
  error({ status, code, message, report }) {
    const type = ERROR_TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'api_error')
    return { type: 'error', error: { type, code, message, toolxml: report } }
  },
  reader: (signals) => new MessagesReader(signals),
  writer: (request) => new MessagesWriter(request),
}
