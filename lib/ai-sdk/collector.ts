// Puts a streamed reply together.

import { checkLength } from '../checks'
import { isClientCall, type Reply } from './reply'
import type { Content, Ending, StreamPart } from './sdk'
import { faultOf, type Step, UNFINISHED } from './step'

/** The parts that are content as they are. */
const WHOLE_PARTS = new Set(['tool-call', 'tool-result', 'tool-approval-request', 'source', 'file'])

export class Collector {
  readonly errors: StreamPart[] = []
  private readonly content: Content[] = []
  private readonly blocks = new Map<string, Extract<Content, { text: string }>>()
  private ending: Ending = UNFINISHED
  private length = 0

  constructor(private readonly step: Step) {}

  /** @throws {RangeError} past the parser's limit. */
  add(part: StreamPart): void {
    const { turn } = this.step
    // A call's input counts while it comes, since the provider keeps it until it is whole.
    this.length += 'delta' in part ? part.delta.length : isClientCall(part) ? 1 : 0
    if (!turn.onlyRecords) checkLength('the reply', this.length, turn.pipeline.parser.maxLength)
    if (part.type.startsWith('text-')) this.keep('text', part)
    else if (/^reasoning-(start|delta|end)$/.test(part.type)) this.keep('reasoning', part)
    else if (part.type === 'error') this.errors.push(part)
    else if (WHOLE_PARTS.has(part.type)) this.content.push(part as Content)
    else if (part.type === 'finish') {
      this.ending = { finishReason: part.finishReason, usage: part.usage, providerMetadata: part.providerMetadata }
    }
  }

  private keep(type: 'text' | 'reasoning', part: StreamPart): void {
    const key = `${type} ${(part as { id: string }).id}`
    if (!this.blocks.has(key) || part.type.endsWith('start')) {
      this.content.push(this.blocks.set(key, { type, text: '' }).get(key)!)
    }
    const block = this.blocks.get(key)!
    if ('delta' in part) block.text += part.delta
    if ('providerMetadata' in part && part.providerMetadata) block.providerMetadata = part.providerMetadata
  }

  get reply(): Reply {
    const { content, ending, errors, step } = this
    if (errors.length === 0) return step.replyOf(content, ending)
    // A chunk may be missing from the middle of a value, whatever the provider says of the end.
    const reply = step.replyOf(content, { ...ending, finishReason: { ...ending.finishReason, unified: 'error' } })
    return { ...reply, fault: faultOf((errors[0] as { error: unknown }).error) ?? reply.fault }
  }
}
