// Turns the parser's stream events into the SDK's parts. They are only for show: the one part that makes the SDK run
// a tool is `tool-call`, and it comes from `commit`, once the whole reply has been judged.

import { randomUUID } from 'node:crypto'
import type { StreamEvent, ToolCall } from '../parser/types'
import type { StreamPart } from './sdk'
import { newCallId, toolCallPart } from './turn'

/** One reply, as it is shown. */
export class Display {
  private readonly text = new Block('text')
  private readonly reasoning = new Block('reasoning')
  private readonly previews = new Map<number, Preview>()

  show(event: StreamEvent): StreamPart[] {
    switch (event.type) {
      case 'text':
        return [...this.reasoning.close(), ...this.text.add(event.text)]
      case 'reasoning':
        return this.reasoning.add(event.text)
      case 'call-start': {
        const preview = new Preview(event.name)
        const parts = [...this.reasoning.close(), ...this.withdraw(event.index), preview.start()]
        this.previews.set(event.index, preview)
        return parts
      }
      case 'arg-delta':
        return this.previews.get(event.index)?.add(event.name, event.text) ?? []
      case 'call-abort':
        return this.withdraw(event.index)
      default:
        return []
    }
  }

  /** Ends all that is open. The calls take over their previews, and any other preview ends with no call. */
  commit(calls: readonly ToolCall[]): StreamPart[] {
    const parts = [...this.reasoning.close(), ...this.text.close()]
    for (const [index, call] of calls.entries()) {
      let preview = this.previews.get(index)
      if (!preview?.leadsTo(call)) {
        preview = new Preview(call.name)
        parts.push(...this.withdraw(index), preview.start())
      }
      this.previews.delete(index)
      parts.push(preview.complete(call.args), preview.end(), toolCallPart(call, preview.id))
    }
    return [...parts, ...[...this.previews.keys()].flatMap((index) => this.withdraw(index))]
  }

  private withdraw(index: number): StreamPart[] {
    const preview = this.previews.get(index)
    this.previews.delete(index)
    return preview ? [preview.end()] : []
  }
}

/** A run of text or of reasoning. It does not open for white space alone, which some providers refuse in a history. */
class Block {
  private id?: string
  private held = ''

  constructor(private readonly kind: 'text' | 'reasoning') {}

  add(delta: string): StreamPart[] {
    if (this.id !== undefined) return [{ type: `${this.kind}-delta`, id: this.id, delta }]
    const opening = this.held + delta
    this.held = delta.trim() ? '' : opening
    if (!delta.trim()) return []
    this.id = randomUUID()
    return [{ type: `${this.kind}-start`, id: this.id }, ...this.add(opening)]
  }

  close(): StreamPart[] {
    const { id } = this
    this.id = undefined
    return id === undefined ? [] : [{ type: `${this.kind}-end`, id }]
  }
}

/** A call's input, written as JSON while its arguments arrive. The deltas join to JSON that equals the final input. */
class Preview {
  readonly id = newCallId()
  private readonly shown = new Map<string, string>()
  /** The argument whose string is open. */
  private open?: string

  constructor(private readonly tool: string) {}

  start(): StreamPart {
    return { type: 'tool-input-start', id: this.id, toolName: this.tool }
  }

  add(name: string, text: string): StreamPart[] {
    const continues = name === this.open
    const opening = continues ? '' : `${this.open === undefined ? '{' : '",'}${JSON.stringify(name)}:"`
    this.shown.set(name, continues ? this.shown.get(name) + text : text)
    this.open = name
    return [this.delta(opening + escape(text))]
  }

  leadsTo({ name, args }: ToolCall): boolean {
    return name === this.tool && [...this.shown.keys()].every((key) => Object.hasOwn(args, key))
  }

  /** The rest of the JSON. A value that turned out otherwise is written again: of two equal keys, the last counts. */
  complete(args: Record<string, unknown>): StreamPart {
    if (this.open === undefined) return this.delta(JSON.stringify(args))
    const value = args[this.open]
    const begun = this.shown.get(this.open)!
    const tail = typeof value === 'string' && value.startsWith(begun) ? value.slice(begun.length) : ''
    this.shown.set(this.open, begun + tail)
    const others = Object.entries(args)
      .filter(([key, final]) => this.shown.get(key) !== final)
      .map(([key, final]) => `,${JSON.stringify(key)}:${JSON.stringify(final)}`)
    return this.delta(`${escape(tail)}"${others.join('')}}`)
  }

  end(): StreamPart {
    return { type: 'tool-input-end', id: this.id }
  }

  private delta(delta: string): StreamPart {
    return { type: 'tool-input-delta', id: this.id, delta }
  }
}

function escape(text: string): string {
  return JSON.stringify(text).slice(1, -1)
}
