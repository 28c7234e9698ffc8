// What a server's error says about the turn.

import { isObject } from '../parser/schemas'
import type { Fault } from './attempt'

/** The words of servers that could not read the model's call. */
const MARKUP_FAULTS = new RegExp(
  [
    // Groq
    'tool_use_failed',
    // llama.cpp
    'Failed to parse (input at pos|tool call)',
    'Invalid diff: ',
    'produced output that does not match the expected',
    // Ollama
    'error parsing tool call',
    'XML syntax error',
    // Gemini, as a finish reason
    'MALFORMED_FUNCTION_CALL',
  ].join('|'),
  'i',
)

/** The first request was served, so a 404 is about something that a retry has added. */
const REFUSALS = new Set<unknown>([400, 404, 413, 422])

/** @param error An error's body, or a finish reason. */
export function faultIn(error: unknown): Fault | undefined {
  if (!MARKUP_FAULTS.test(typeof error === 'string' ? error : (JSON.stringify(error) ?? ''))) return undefined
  // The others quote only a part of the reply, so a call that was read from it could be one of several.
  const inner = isObject(error) && isObject(error.error) ? error.error : error
  return isObject(inner) && typeof inner.failed_generation === 'string' ? { generation: inner.failed_generation } : {}
}

/** Whether the body of a response with this status may show a fault, or blame the request. */
export function isTelling(status: number): boolean {
  return REFUSALS.has(status) || status === 500
}

/** Whether a retry's error blames the request, and not the key, the quota or the server's health. */
export function blamesRequest(status: unknown, body: string): boolean {
  return REFUSALS.has(status) || (status === 500 && /context|too long/i.test(body))
}
