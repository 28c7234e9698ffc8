// The events of a stream, each as the bytes that it came in. Libraries for this give only an event's fields, and a
// sound stream must go on byte for byte.

import { type Open, stringify } from '../protocols/json'
import type { Protocol } from '../protocols/protocol'

type Framing = Protocol['framing']

/** The event that ends a stream of Chat Completions. */
export const DONE = '[DONE]'

const [LF, CR] = [0x0a, 0x0d]

/** Splits bytes, so that each event is whole text, and a character is never cut. */
export class EventSplitter {
  /** The length of the event that has begun. */
  pendingLength = 0
  private pending: Uint8Array[] = []
  /** Its last two bytes, in which a blank line may start. */
  private last = 0
  private beforeLast = 0

  constructor(private readonly framing: Framing) {}

  push(bytes: Uint8Array): Uint8Array[] {
    const events: Uint8Array[] = []
    let { last, beforeLast } = this
    let from = 0
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at]
      const ends =
        byte === LF
          ? this.framing === 'lines' || last === LF || (last === CR && beforeLast === LF)
          : byte === CR && last === CR && this.framing !== 'lines'
      beforeLast = last
      last = ends ? 0 : byte
      if (!ends) continue
      this.keep(bytes, from, (from = at + 1))
      events.push(this.rest())
    }
    this.keep(bytes, from, bytes.length)
    this.last = last
    this.beforeLast = beforeLast
    return events
  }

  /** Takes the event that has begun. */
  rest(): Uint8Array {
    this.pendingLength = 0
    return joinBytes(this.pending.splice(0))
  }

  private keep(bytes: Uint8Array, from: number, to: number): void {
    if (from < to) this.pending.push(to - from === bytes.length ? bytes : bytes.subarray(from, to))
    this.pendingLength += to - from
  }
}

function areAdjacent(before: Uint8Array, after: Uint8Array): boolean {
  return before.buffer === after.buffer && before.byteOffset + before.length === after.byteOffset
}

/** The events of one chunk lie side by side, and need no copy. */
export function joinBytes(parts: readonly Uint8Array[]): Uint8Array {
  if (parts.length === 1) return parts[0]
  const length = parts.reduce((sum, part) => sum + part.length, 0)
  if (length > 0 && parts.slice(1).every((part, place) => areAdjacent(parts[place], part))) {
    return new Uint8Array(parts[0].buffer, parts[0].byteOffset, length)
  }
  const joined = new Uint8Array(length)
  let at = 0
  for (const part of parts) {
    joined.set(part, at)
    at += part.length
  }
  return joined
}

/** An event's data. It is blank for a comment. */
export function dataOf(event: string, framing: Framing): string {
  if (framing === 'lines') return event
  // The usual forms: one line of data, after at most a name.
  const start = event.startsWith('event:') ? event.indexOf('\n') + 1 : 0
  if (event.startsWith('data:', start) && event.indexOf('\n', start) === event.length - 2) return event.slice(start + 5)
  // Older versions of llama.cpp give an error in a field of that name.
  const lines = event
    .split(/\r\n|[\r\n]/)
    .map((line) => line.replace(/^\uFEFF/, '').replace(/^error:(.*)/, 'data:{"error":$1}'))
  return lines.flatMap((line) => (line.startsWith('data:') ? [line.slice(5)] : [])).join('\n')
}

export function frame(events: Open[], framing: Framing): string {
  const framed = events.map((event) => {
    if (framing === 'lines') return `${stringify(event)}\n`
    return `${framing === 'named' ? `event: ${event.type}\n` : ''}data: ${stringify(event)}\n\n`
  })
  return framed.join('')
}

export function contentTypeOf(framing: Framing): string {
  return framing === 'lines' ? 'application/x-ndjson' : 'text/event-stream'
}
