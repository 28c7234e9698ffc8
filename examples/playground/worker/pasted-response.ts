// A provider's response, whole or as the events of its stream, read by the decoders that the proxy uses.

import type { ReplyMessage } from 'toolxml'
import { isObject } from '../../../lib/parser/schemas'
import { chat } from '../../../lib/protocols/chat'
import { type Open, parseExactly, stringOr } from '../../../lib/protocols/json'
import { messages } from '../../../lib/protocols/messages'
import { ollama } from '../../../lib/protocols/ollama'
import type { Protocol } from '../../../lib/protocols/protocol'
import { responses } from '../../../lib/protocols/responses'
import { faultIn } from '../../../lib/turn/faults'

export interface PastedResponse {
  /** Where the message was found, in words. */
  protocol: string
  message: ReplyMessage
  finishReason?: string
}

const isAssistants = (message: unknown) => isObject(message) && message.role === 'assistant'

/** A model may itself answer in JSON that has a `content` or an `output`, so each has a mark to show. */
const PROTOCOLS: [name: string, protocol: Protocol, hasMark: (response: Open) => boolean][] = [
  ['Chat Completions', chat, () => true],
  ['Messages', messages, isAssistants],
  ['Responses', responses, ({ object, status }) => object === 'response' || typeof status === 'string'],
  ['Ollama', ollama, ({ message }) => isAssistants(message)],
]

const NO_SIGNALS = { text() {}, content() {}, wait() {}, hold() {} }

/**
 * Nothing when the text is a model's own.
 * @throws for a provider's error that holds no reply.
 */
export function readResponse(text: string): PastedResponse | undefined {
  const whole = parseExactly(text.trim())
  const generation = whole && faultIn(whole)?.generation
  if (generation !== undefined) return { protocol: 'the error’s failed_generation', message: { text: generation } }

  const events = whole ? [] : eventsIn(text)
  for (const [name, protocol, hasMark] of PROTOCOLS) {
    const response = whole ? asCompletion(whole) : joined(events, protocol, text.trimEnd().endsWith('[DONE]'))
    const replies = response && hasMark(response) && protocol.read(response, { tools: [] })
    if (!replies) continue
    const [{ text: said, reasoning, calls, finishReason, isBrokenOff }] = replies
    return {
      protocol: replies.length > 1 ? `${name}, choice 1 of ${replies.length}` : name,
      message: { text: said, reasoning, toolCalls: calls },
      finishReason: isBrokenOff && finishReason === 'stop' ? stringOr(response.status, 'refusal') : finishReason,
    }
  }
  const error = whole?.error
  if (isObject(error) && typeof error.message === 'string') {
    throw new Error(
      `It is a provider’s error, and holds nothing of the model’s: ${JSON.stringify(error.message.slice(0, 300))}`,
    )
  }
  return undefined
}

/** Logs often keep only a completion's choice, or its message. */
function asCompletion(json: Open): Open {
  if ('finish_reason' in json && isAssistants(json.message)) return { choices: [json] }
  if (isAssistants(json) && ('tool_calls' in json || !Array.isArray(json.content)))
    return { choices: [{ message: json }] }
  return json
}

/** None, unless every line is a server-sent event's or a JSON object. The last may be cut. */
function eventsIn(text: string): Open[] {
  const lines = text.split('\n').filter((line) => !/^(\s*$|event:|id:|:|data: ?\[DONE])/.test(line))
  const events: Open[] = []
  for (const [index, line] of lines.entries()) {
    const event = parseExactly(line.replace(/^data:/, ''))
    if (event) events.push(event)
    else if (index < lines.length - 1) return []
  }
  return events
}

function joined(events: Open[], protocol: Protocol, isDone: boolean): Open | undefined {
  const reader = protocol.reader(NO_SIGNALS, [])
  const kinds = events.map((event) => reader.read(event))
  return reader.whole(isDone || kinds.includes('end'))
}
