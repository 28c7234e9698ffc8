// A provider may give its text in several parts, each with metadata that the next request needs.
//
// The parser holds back text that could start a call, such as `One.` or `<`. So the last words of a part can come out
// after the next part has begun, and must still go to their own.

import type { StreamEvent } from '../parser/types'
import type { PreviewStream } from '../turn/preview'

type Event = StreamEvent<undefined>

/** An event of the parser, or a mark such as the start of a part. */
export type Placed<Mark> = Event | { type: 'mark'; mark: Mark }

export class TextParts<Mark> {
  /** The text since the last mark that the parser has not yet given out. */
  private held = ''
  /** Each mark waits for the text before it. */
  private waiting: { held: string; mark: Mark }[] = []

  constructor(private readonly preview: PreviewStream) {}

  mark(mark: Mark): Placed<Mark>[] {
    if (this.held === '' && this.waiting.length === 0) return [{ type: 'mark', mark }]
    this.waiting.push({ held: this.held, mark })
    this.held = ''
    return []
  }

  push(chunk: string): Placed<Mark>[] {
    const placed = this.preview.push(chunk).flatMap((event) => this.place(event))
    const last = placed.at(-1)
    this.held += chunk
    if (last?.type === 'text') {
      const at = this.held.lastIndexOf(last.text)
      if (at >= 0) this.held = this.held.slice(at + last.text.length)
    } else if (last && last.type !== 'mark') this.held = ''
    return placed
  }

  end(finishReason?: string): Placed<Mark>[] {
    return [...this.preview.end(finishReason).flatMap((event) => this.place(event)), ...this.release()]
  }

  private place(event: Event): Placed<Mark>[] {
    if (event.type !== 'text') return [...this.release(), event]
    const placed: Placed<Mark>[] = []
    let { text } = event
    let passed = 0
    for (const entry of this.waiting) {
      const own = text.slice(0, entry.held.length)
      // What was held may have been markup, which never comes out.
      if (entry.held.startsWith(own)) {
        if (own) placed.push({ type: 'text', text: own })
        text = text.slice(own.length)
        entry.held = entry.held.slice(own.length)
        if (entry.held) break
      }
      placed.push({ type: 'mark', mark: entry.mark })
      passed++
    }
    this.waiting.splice(0, passed)
    return text ? [...placed, { type: 'text', text }] : placed
  }

  private release(): Placed<Mark>[] {
    return this.waiting.splice(0).map(({ mark }) => ({ type: 'mark', mark }))
  }
}
