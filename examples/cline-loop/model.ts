import type { ToolUse } from './assistant-message'

export interface Message {
  role: 'user' | 'assistant'
  content: { type: 'text'; text: string }[]
}

export type Chunk =
  { type: 'text'; text: string } | { type: 'tool_calls'; call: ToolUse } | { type: 'finish'; reason: string }

export type Model = (messages: readonly Message[]) => AsyncIterable<Chunk>

export interface ScriptedReply {
  text: string
  /** A native call, after the text. */
  call?: ToolUse
  /** Absent for a provider that does not tell. */
  finishReason?: string
}

/** A model that streams these replies, one for each request, and then the last one again. */
export function scriptedModel(replies: readonly ScriptedReply[], chunkLength: () => number = () => 12): Model {
  let next = 0
  return async function* () {
    const { text, call, finishReason } = replies[Math.min(next++, replies.length - 1)]
    for (let at = 0; at < text.length;) {
      const start = at
      at += chunkLength()
      yield { type: 'text', text: text.slice(start, at) }
    }
    if (call) yield { type: 'tool_calls', call }
    if (finishReason) yield { type: 'finish', reason: finishReason }
  }
}
