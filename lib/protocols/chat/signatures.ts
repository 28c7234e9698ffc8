// Reasoning that a server has signed, and refuses a later request without.

import { isObject } from '../../parser/schemas'
import { objectsIn, type Open, stringOr } from '../json'
import type { WireCall, WireMessage } from './wire'

/** Gemini takes this in place of the signature of a call that it did not make natively. */
export const UNSIGNED = 'skip_thought_signature_validator'

export function isGemini(model: unknown): boolean {
  return /gemini/i.test(stringOr(model))
}

/** Gemini wants a signature on the first call of each message in a history. */
export function withSignature(calls: WireCall[], message: WireMessage, model: unknown): WireCall[] {
  if (calls.length === 0 || calls[0].extra_content || !isGemini(model)) return calls
  const extra_content = isObject(message.extra_content)
    ? message.extra_content
    : { google: { thought_signature: UNSIGNED } }
  return [{ ...calls[0], extra_content }, ...calls.slice(1)]
}

/** What thinking models want back with their own calls. */
export function echoed(message: WireMessage): Open {
  const { reasoning_content, extra_content } = message
  const fields = { reasoning_content, extra_content, ...signedBlocks(message) }
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== null))
}

/** OpenRouter's and LiteLLM's lists of blocks. A stream gives each block in pieces, the last with its signature. */
export function signedBlocks(message: WireMessage): Record<string, Open[]> {
  const lists = ['reasoning_details', 'thinking_blocks'].filter((key) => Array.isArray(message[key]))
  return Object.fromEntries(lists.map((key) => [key, joinPieces(objectsIn(message[key]))]))
}

function joinPieces(pieces: Open[]): Open[] {
  const blocks: Open[] = []
  for (const piece of pieces) {
    const last = blocks.at(-1)
    const isSameBlock = last && last.type === piece.type && last.index === piece.index
    if (!isSameBlock || last.signature || 'data' in piece) {
      blocks.push({ ...piece })
      continue
    }
    for (const [key, value] of Object.entries(piece)) {
      const grows = key === 'text' || key === 'summary' || key === 'thinking'
      last[key] = grows ? stringOr(last[key]) + stringOr(value) : value || last[key]
    }
  }
  return blocks
}
