// OpenAI's Chat Completions, and the many servers that speak it.

import type { Protocol } from '../protocol'
import { blank, read, write } from './reply'
import { asText, demands, functions, history, withFailed, withNote } from './request'
import { ChatReader, ChatWriter } from './stream'

export const chat: Protocol = {
  path: /\/chat\/completions\/?$/,
  framing: 'data',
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
  error: ({ status, code, message, report }) => ({
    error: {
      message,
      type: status < 500 ? 'invalid_request_error' : 'server_error',
      param: null,
      code,
      toolxml: report,
    },
  }),
  reader: (signals, toolNames) => new ChatReader(signals, toolNames),
  writer: (request) => new ChatWriter(request),
}
