import type { ChatMessage } from 'toolxml'

export type Chunk = { type: 'text'; text: string } | { type: 'finish'; reason: string }

export type Model = (messages: readonly ChatMessage[]) => AsyncIterable<Chunk>

export interface ScriptedReply {
  text: string
  finishReason?: 'stop' | 'length'
}

const CHUNK_LENGTH = 12

/** A model that streams these replies, one for each request. */
export function scriptedModel(replies: readonly ScriptedReply[]): Model {
  let next = 0
  return async function* () {
    if (next === replies.length) throw new Error('The script has no more replies.')
    const { text, finishReason = 'stop' } = replies[next++]
    for (let at = 0; at < text.length; at += CHUNK_LENGTH)
      yield { type: 'text', text: text.slice(at, at + CHUNK_LENGTH) }
    yield { type: 'finish', reason: finishReason }
  }
}
