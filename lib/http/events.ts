// The events of a stream, each with the text that it came as. Libraries for this give only an event's fields, and a
// sound stream must go on byte for byte.

import { type Open, stringify } from '../protocols/json'
import type { Protocol } from '../protocols/protocol'

type Framing = Protocol['framing']

/** The event that ends a stream of Chat Completions. */
export const DONE = '[DONE]'

const BLANK_LINE = /\r\n\r\n|\n\r?\n|\r\r/g

export class EventSplitter {
  /** The length of the event that has begun. */
  pendingLength = 0
  private pending: string[] = []
  /** Its last units, in which a blank line may start. */
  private tail = ''

  constructor(private readonly framing: Framing) {}

  push(text: string): string[] {
    const events: string[] = []
    const searched = this.tail + text
    let from = this.tail.length
    for (let end = this.endAfter(searched, 0); end >= 0; end = this.endAfter(searched, end)) {
      events.push(this.rest() + searched.slice(from, end))
      from = end
    }
    if (from < searched.length) {
      this.pending.push(searched.slice(from))
      this.pendingLength += searched.length - from
      this.tail = searched.slice(events.length > 0 ? from : 0).slice(-3)
    }
    return events
  }

  /** Takes the text of the event that has begun. */
  rest(): string {
    if (this.pendingLength === 0) return ''
    const text = this.pending.join('')
    ;[this.pending, this.pendingLength, this.tail] = [[], 0, '']
    return text
  }

  private endAfter(text: string, from: number): number {
    if (this.framing === 'lines') return text.indexOf('\n', from) + 1 || -1
    BLANK_LINE.lastIndex = from
    return BLANK_LINE.test(text) ? BLANK_LINE.lastIndex : -1
  }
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
