// Turns the parser's stream events into the SDK's parts. They are only for show: the one part that makes the SDK run
// a tool is `tool-call`, and it comes from `commit`, once the whole reply has been judged.

import { newCallId } from '../correction/history'
import type { StreamEvent } from '../parser/types'
import { InputWriter } from './input'
import type { StreamPart, ToolCallPart } from './sdk'

export type TextPart = Extract<StreamPart, { type: `text-${string}` }>

/** One reply, as it is shown. */
export class Display {
  private readonly text = new Block('text')
  private readonly reasoning = new Block('reasoning')
  private readonly previews = new Map<number, Preview>()

  /** The id of each call that is being shown. */
  get ids(): (string | undefined)[] {
    const ids: string[] = []
    for (const [index, { id }] of this.previews) ids[index] = id
    return ids
  }

  /** Each of the provider's text blocks stays a block, with its metadata. */
  noteText({ type, providerMetadata }: TextPart): StreamPart[] {
    const parts = type === 'text-start' ? this.text.close() : []
    if (providerMetadata) this.text.metadata = providerMetadata
    return parts
  }

  show(event: StreamEvent<unknown>): StreamPart[] {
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
        return this.previews.get(event.index)?.add(event.path ?? [event.name], event.text) ?? []
      case 'call-abort':
        return this.withdraw(event.index)
      default:
        return []
    }
  }

  /** Ends all that is open. The calls take over their previews, and any other preview ends with no call. */
  commit(calls: readonly ToolCallPart[] = []): StreamPart[] {
    const parts = [...this.reasoning.close(), ...this.text.close()]
    // With no prose, the text's metadata goes on the call, which the next prompt shows as text again.
    const { metadata } = this.text
    for (const [index, call] of calls.entries()) {
      let preview = this.previews.get(index)
      // The provider has shown a native call itself.
      if (preview?.id !== call.toolCallId) {
        parts.push(call)
        continue
      }
      const args = JSON.parse(call.input) as Record<string, unknown>
      if (!preview.leadsTo(call.toolName, args)) {
        preview = new Preview(call.toolName)
        parts.push(...this.withdraw(index), preview.start())
      }
      this.previews.delete(index)
      const carried = index === 0 && metadata && { providerMetadata: metadata }
      parts.push(preview.complete(args), preview.end(), { ...call, toolCallId: preview.id, ...carried })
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
  /** The provider's, until a block has ended with it. */
  metadata?: TextPart['providerMetadata']
  private id?: string
  private held = ''

  constructor(private readonly kind: 'text' | 'reasoning') {}

  add(delta: string): StreamPart[] {
    if (this.id !== undefined) return [{ type: `${this.kind}-delta`, id: this.id, delta }]
    const opening = this.held + delta
    this.held = delta.trim() ? '' : opening
    if (!delta.trim()) return []
    this.id = newCallId()
    return [{ type: `${this.kind}-start`, id: this.id, ...this.carried() }, ...this.add(opening)]
  }

  close(): StreamPart[] {
    const { id } = this
    if (id === undefined) return []
    const end: StreamPart = { type: `${this.kind}-end`, id, ...this.carried() }
    this.id = this.metadata = undefined
    return [end]
  }

  private carried(): Pick<TextPart, 'providerMetadata'> {
    return this.metadata ? { providerMetadata: this.metadata } : {}
  }
}

/** A call's input, as it is shown. */
class Preview {
  readonly id = newCallId()
  private readonly input = new InputWriter()

  constructor(private readonly tool: string) {}

  start(): StreamPart {
    return { type: 'tool-input-start', id: this.id, toolName: this.tool }
  }

  add(path: readonly (string | number)[], text: string): StreamPart[] {
    return [{ type: 'tool-input-delta', id: this.id, delta: this.input.add(path, text) }]
  }

  leadsTo(name: string, args: Record<string, unknown>): boolean {
    return name === this.tool && this.input.leadsTo(args)
  }

  complete(args: Record<string, unknown>): StreamPart {
    return { type: 'tool-input-delta', id: this.id, delta: this.input.complete(args) }
  }

  end(): StreamPart {
    return { type: 'tool-input-end', id: this.id }
  }
}
