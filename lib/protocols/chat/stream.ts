// A streamed chat completion.

import { isObject } from '../../parser/schemas'
import type { Signals } from '../../turn/gate'
import type { Report } from '../../turn/report'
import { otherParts, textOf } from '../content'
import { argumentsText, objectsIn, type Open, stringOr } from '../json'
import type { Body, Remainder, StreamReader, StreamWriter } from '../protocol'
import { CallDeltas } from './deltas'
import { choiceOf, MISNUMBERED, writeChoice } from './reply'
import { signedBlocks } from './signatures'
import type { Choice, WireCall, WireMessage } from './wire'

/** The last chunk that held only usage. */
const USAGE_CHUNK = Symbol('usage chunk')

/** The fields of a delta that are not simply joined. */
const OWN_FIELDS = new Set(['role', 'content', 'tool_calls', '__proto__'])

interface Draft {
  text: string
  /** Reasoning, a refusal, and whatever else the deltas held. */
  fields: WireMessage
  deltas: CallDeltas
  /** The choice in the chunk with the finish reason. */
  ending?: Choice
}

export class ChatReader implements StreamReader {
  private readonly drafts = new Map<number, Draft>()
  private last?: Open
  private usageChunk?: Open
  private usage: unknown

  constructor(
    private readonly signals: Signals,
    private readonly toolNames: readonly string[],
  ) {}

  read(chunk: Open): ReturnType<StreamReader['read']> {
    if (chunk.error) return 'error'
    this.usage = chunk.usage ?? this.usage
    const choices = objectsIn<Choice>(chunk.choices)
    if (choices.length > 0) this.last = chunk
    else if (chunk.usage) this.usageChunk = chunk
    else return 'unknown'
    if (choices.length === 0) this.signals.hold(0)
    for (const choice of choices) this.add(choice)
    return 'known'
  }

  private add(choice: Choice): void {
    const { signals } = this
    const index = typeof choice.index === 'number' ? choice.index : 0
    let draft = this.drafts.get(index)
    if (!draft) this.drafts.set(index, (draft = { text: '', fields: {}, deltas: new CallDeltas(this.toolNames) }))
    // Some servers do not stream a request that has tools.
    const delta = isObject(choice.delta) ? (choice.delta as WireMessage) : (choice.message ?? {})
    if (choice.finish_reason) {
      draft.ending = choice
      signals.hold(0)
    }
    for (const call of objectsIn<WireCall>(delta.tool_calls)) {
      signals.hold(
        argumentsText(call.function?.arguments ?? call.custom?.input).length + stringOr(call.function?.name).length ||
          1,
      )
      draft.deltas.add(call)
    }
    const text = textOf(delta.content)
    draft.text += text
    signals.text(text, index)
    // Mistral's reasoning comes as parts of the content.
    if (Array.isArray(delta.content)) signals.content(join(draft.fields, 'content', otherParts(delta.content)))
    for (const key in delta) if (!OWN_FIELDS.has(key)) signals.content(join(draft.fields, key, delta[key]))
  }

  whole(hasEnded: boolean): Open | undefined {
    if (!this.last) return undefined
    const choices = [...this.drafts]
      .sort(([a], [b]) => a - b)
      .map(([index, { text, fields, deltas, ending }]) => {
        const content = fields.content ? [...(fields.content as Open[]), { type: 'text', text }] : text
        return {
          ...ending,
          ...(deltas.isMisnumbered && { [MISNUMBERED]: true }),
          index,
          delta: undefined,
          message: { ...fields, content, tool_calls: deltas.calls },
          // A stream that stops with neither a finish reason nor `[DONE]` may have been cut anywhere.
          finish_reason: ending?.finish_reason ?? (hasEnded ? null : 'length'),
        }
      })
    return { ...this.last, choices, usage: this.usage, [USAGE_CHUNK]: this.usageChunk }
  }
}

/** Adds a piece to a field, and returns its length. */
function join(fields: Open, key: string, piece: unknown): number {
  if (piece === null || piece === undefined) return 0
  if (typeof piece === 'string') fields[key] = stringOr(fields[key]) + piece
  else if (!Array.isArray(piece)) fields[key] = piece
  else {
    const list = (fields[key] = Array.isArray(fields[key]) ? fields[key] : [])
    for (const item of piece) list.push(item)
  }
  return lengthOf(piece)
}

function lengthOf(piece: unknown): number {
  return typeof piece === 'string' || Array.isArray(piece) ? piece.length : piece === null ? 0 : 1
}

export class ChatWriter implements StreamWriter {
  /** The last chunk with choices that the client has had. It takes all attempts for one completion. */
  private head?: Open
  /** For each choice, how much of each field the client has had. */
  private readonly shown = new Map<unknown, Map<string, number>>()
  /** The first index that no signed block has. */
  private nextBlock = 0

  constructor(private readonly request: Body) {}

  passed(chunk: Open): void {
    for (const { index = 0, delta } of objectsIn<Choice>(chunk.choices)) {
      this.head = chunk
      let lengths = this.shown.get(index)
      if (!lengths) this.shown.set(index, (lengths = new Map()))
      if (!isObject(delta)) continue
      for (const key in delta) {
        if (key !== 'content') lengths.set(key, (lengths.get(key) ?? 0) + lengthOf(delta[key]))
      }
      for (const block of objectsIn(delta.reasoning_details)) {
        this.nextBlock = Math.max(this.nextBlock, (Number(block.index) || 0) + 1)
      }
    }
  }

  heartbeat(latest: Open): Open {
    const { id, created, model } = this.head ?? latest
    // LangChain takes a message's kind from its first chunk.
    const delta = this.shown.get(0)?.get('role') ? {} : { role: 'assistant' }
    const choices = [{ index: 0, delta, finish_reason: null }]
    this.passed({ id, created, model, choices })
    return { id, object: 'chat.completion.chunk', created, model, choices }
  }

  finish(remainders: Remainder[], toolxml: Report): Open[] {
    const { response } = remainders[0].answer.reply
    const { choices: _, usage, ...fields } = response
    const id = this.head?.id || response.id
    const chunk = (choices: Choice[]): Open => {
      return { id, object: 'chat.completion.chunk', created: response.created, model: response.model, choices }
    }
    const chunks: Open[] = []
    const endings = remainders.map((remainder) => {
      const { message, logprobs: _logprobs, ...ending } = writeChoice(remainder.answer, this.request)
      const calls = objectsIn<WireCall>(message!.tool_calls).map((call, index) => ({
        tool_calls: [{ ...call, index }],
      }))
      for (const delta of [this.unseen(remainder), ...calls]) {
        if (Object.keys(delta).length > 0) chunks.push(chunk([{ index: ending.index, delta, finish_reason: null }]))
      }
      return { ...ending, delta: {} }
    })
    // A client that did not ask for a chunk with no choices may not survive one.
    const usageChunk = (response as Record<symbol, Open | undefined>)[USAGE_CHUNK]
    chunks.push({ ...fields, ...chunk(endings), toolxml, usage: usageChunk ? undefined : usage })
    return usageChunk ? [...chunks, { ...usageChunk, id }] : chunks
  }

  /** All of an attempt but its calls that the client lacks. */
  private unseen({ rest, answer, isFresh }: Remainder): WireMessage {
    const { reply, text } = answer
    const lengths = this.shown.get(reply.choice)
    const message = choiceOf(reply).message ?? {}
    const delta: WireMessage = lengths?.get('role') ? {} : { role: 'assistant' }
    const blocks = isFresh ? signedBlocks(message) : {}
    for (const [key, value] of Object.entries({ ...message, ...blocks })) {
      const seen = lengths?.get(key) ?? 0
      if (OWN_FIELDS.has(key) || lengthOf(value) <= (isFresh ? 0 : seen)) continue
      if (isFresh) delta[key] = seen > 0 && typeof value === 'string' ? `\n\n${value}` : value
      else delta[key] = typeof value === 'string' || Array.isArray(value) ? value.slice(seen) : value
    }
    // Clients join the blocks that have one index, and a signature fits only its own attempt's text.
    if (blocks.reasoning_details && this.nextBlock > 0) {
      const moved = (block: Open) => ({ ...block, index: (Number(block.index) || 0) + this.nextBlock })
      delta.reasoning_details = blocks.reasoning_details.map(moved)
    }
    const content = rest + (isFresh ? text : '')
    return content === '' ? delta : { ...delta, content }
  }

  fail(body: Open, status: number): Open[] {
    const error = isObject(body.error) ? body.error : { message: String(body.error ?? body.message) }
    return [{ error: { status, ...error } }]
  }
}
