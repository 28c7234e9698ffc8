// The conversation as a server is sent it.

import type { Toolbox } from '../integration/toolbox'
import type { Added } from '../integration/turn'
import { shownResult } from '../turn/wording'
import {
  argumentsText,
  type ChatRequest,
  isCustom,
  objectsIn,
  otherParts,
  parseObject,
  textOf,
  type WireMessage,
} from './wire'

type Messages = ChatRequest['messages']

/** What thinking models want back with their own calls, and refuse a request without. */
export const ECHOED_FIELDS = ['reasoning_content', 'reasoning_details', 'thinking_blocks', 'extra_content']

/** The loop's messages, each failed attempt with the fields that its server gave it. */
export function withServerFields(added: Added[], attempts: readonly WireMessage[]): Messages {
  let count = 0
  return added.map((message) => {
    if (message.role !== 'assistant') return { ...message }
    const given = attempts[count++]
    const calls = objectsIn(given.tool_calls).filter((call) => !isCustom(call))
    const tool_calls = message.tool_calls?.map((call, place) => ({ ...calls[place], index: undefined, ...call }))
    return { ...Object.fromEntries(ECHOED_FIELDS.map((key) => [key, given[key] ?? undefined])), ...message, tool_calls }
  })
}

/** For a model that knows only text: its earlier calls become markup, and their results the user's. */
export function asText(messages: Messages, toolbox: Toolbox): Messages {
  const names = new Map<unknown, string>()
  const rewritten: Messages = []
  for (const { tool_calls, tool_call_id, ...message } of messages) {
    const calls = objectsIn(tool_calls).map(({ id, function: given, custom }) => {
      const name = String(given?.name ?? custom?.name)
      const text = custom?.input ?? argumentsText(given?.arguments)
      names.set(id, name)
      return toolbox.call(name, parseObject(text || '{}') ?? text)
    })
    if (calls.length > 0) message.content = [textOf(message.content).trimEnd(), ...calls].filter(Boolean).join('\n')
    const next = message.role === 'tool' ? result(names.get(tool_call_id) ?? 'unknown', message.content) : message
    const last = rewritten.at(-1)
    // Many chat templates refuse two user messages in a row.
    if (last?.role === 'user' && next.role === 'user') last.content = joined(last.content, next.content, '\n')
    else rewritten.push(next)
  }
  return rewritten
}

function result(name: string, content: unknown): Messages[number] {
  const text = shownResult(name, Array.isArray(content) ? textOf(content) : argumentsText(content))
  const others = otherParts(content)
  return { role: 'user', content: others.length > 0 ? [{ type: 'text', text }, ...others] : text }
}

/** Adds to the first system message, since many chat templates take only one. */
export function withInstructions([first, ...rest]: Messages, instructions: string): Messages {
  if (first?.role === 'system' || first?.role === 'developer') {
    return [{ ...first, content: joined(first.content, instructions, '\n\n') }, ...rest]
  }
  return [{ role: 'system', content: instructions }, ...(first ? [first] : []), ...rest]
}

function joined(first: unknown, second: unknown, gap: string): unknown {
  if (!Array.isArray(first) && !Array.isArray(second)) return textOf(first) + gap + textOf(second)
  return [first, second].flatMap((content) =>
    Array.isArray(content) ? content : { type: 'text', text: textOf(content) },
  )
}
