// OpenAI's Responses.

import { chat } from '../chat'
import type { Protocol } from '../protocol'
import { blank, read, write } from './reply'
import { asNative, asText, demands, history, withFailed, withNote } from './request'
import { ResponsesReader, ResponsesWriter } from './stream'
import { functions } from './tools'

export const responses: Protocol = {
  path: /\/responses\/?$/,
  framing: 'named',
  functions,
  demands,
  isStreamed: (body) => Boolean(body.stream),
  history,
  withNote,
  withFailed,
  asText,
  asNative,
  read,
  blank,
  write,
  error: chat.error,
  reader: (signals) => new ResponsesReader(signals),
  writer: (request) => new ResponsesWriter(request),
}
