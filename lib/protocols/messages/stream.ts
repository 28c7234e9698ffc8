// A streamed message.

import { isObject } from '../../parser/schemas'
import type { Signals } from '../../turn/gate'
import type { Report } from '../../turn/report'
import { objectsIn, type Open, parseExactly, stringOr } from '../json'
import type { Body, Remainder, StreamReader, StreamWriter } from '../protocol'
import { type Block, INPUT_TEXT, inputText, rewrite, stopReasonOf } from './reply'

/** The `message_delta` event. */
const ENDING = Symbol('ending')

export class MessagesReader implements StreamReader {
  private message?: Open
  private ending?: Open
  private readonly blocks: Block[] = []
  private readonly byIndex = new Map<unknown, Block>()

  constructor(private readonly signals: Signals) {}

  read(event: Open): ReturnType<StreamReader['read']> {
    switch (event.type) {
      case 'content_block_delta':
        if (isObject(event.delta)) this.add(this.byIndex.get(event.index), event.delta)
        return 'known'
      case 'content_block_start':
        if (isObject(event.content_block)) this.start({ ...event.content_block }, event.index)
        return 'known'
      case 'message_start':
        if (isObject(event.message)) this.message = event.message
        return 'known'
      case 'message_delta':
        this.ending = event
        this.signals.hold(0)
        return 'known'
      case 'message_stop':
        return 'end'
      case 'content_block_stop':
      case 'ping':
        return 'known'
      default:
        return event.type === 'error' || event.error ? 'error' : 'unknown'
    }
  }

  private start(block: Block, index: unknown): void {
    this.blocks.push(block)
    this.byIndex.set(index, block)
    if (block.type === 'tool_use') this.signals.hold(inputText(block).length)
    else if (block.type !== 'text') this.signals.content(1)
    else {
      // If it holds only a call, it must never start: the API refuses an empty text block in a history.
      this.signals.wait()
      this.signals.text(stringOr(block.text))
    }
  }

  private add(block: Block | undefined, delta: Open): void {
    if (!block) return
    const { signals } = this
    const piece = stringOr(delta.text ?? delta.thinking ?? delta.partial_json ?? delta.signature)
    if (delta.type === 'text_delta') {
      block.text = stringOr(block.text) + piece
      return signals.text(piece)
    }
    if (delta.type === 'citations_delta' && !Array.isArray(block.citations)) block.citations = []
    if (delta.type === 'thinking_delta') block.thinking = stringOr(block.thinking) + piece
    else if (delta.type === 'signature_delta') block.signature = piece
    else if (delta.type === 'input_json_delta') block[INPUT_TEXT] = (block[INPUT_TEXT] ?? '') + piece
    else if (delta.type === 'citations_delta') (block.citations as unknown[]).push(delta.citation)
    signals.content(piece.length)
  }

  whole(): Open | undefined {
    if (!this.message) return undefined
    const content = this.blocks.map((block) => {
      const isServers = block.type !== 'tool_use' && block[INPUT_TEXT]
      return isServers ? { ...block, input: parseExactly(block[INPUT_TEXT]!) ?? {} } : block
    })
    const counts = Object.entries({ ...(this.ending?.usage as Open) }).filter(([, count]) => count !== null)
    const usage = { ...(this.message.usage as Open), ...Object.fromEntries(counts) }
    // A stream that stops with no stop reason may have been cut anywhere.
    const ending = isObject(this.ending?.delta) ? this.ending.delta : { stop_reason: 'max_tokens' }
    return { ...this.message, ...ending, content, usage, [ENDING]: this.ending }
  }
}

export class MessagesWriter implements StreamWriter {
  private hasStarted = false
  /** How many blocks the client has seen start. */
  private count = 0
  private readonly open = new Map<unknown, unknown>()

  constructor(private readonly request: Body) {}

  passed({ type, index, content_block }: Open): void {
    if (type === 'message_start') this.hasStarted = true
    else if (type === 'content_block_stop') this.open.delete(index)
    else if (type === 'content_block_start' && isObject(content_block)) {
      this.count++
      this.open.set(index, content_block.type)
    }
  }

  heartbeat(): Open {
    return { type: 'ping' }
  }

  finish([{ rest, answer, isFresh }]: Remainder[], toolxml: Report): Open[] {
    const { response } = answer.reply
    const events: Open[] = []
    if (!this.hasStarted)
      events.push({ type: 'message_start', message: { ...response, content: [], stop_reason: null } })
    const given = objectsIn<Block>(response.content)
    for (const [index, type] of this.open) {
      if (type === 'text' && rest !== '') events.push(delta(index, { type: 'text_delta', text: rest }))
      if (type === 'text') rest = ''
      // llama.cpp signs and closes its blocks only at the end.
      const signature = isFresh ? undefined : given[Number(index)]?.signature
      if (type === 'thinking' && signature) events.push(delta(index, { type: 'signature_delta', signature }))
      events.push({ type: 'content_block_stop', index })
    }
    const text = rest + (isFresh ? answer.text : '')
    const blocks = rewrite({ ...answer, text }, this.request, isFresh ? 0 : this.count)
    for (const [place, block] of blocks.entries()) events.push(...eventsOf(block, this.count + place))

    const ending = (response as Record<symbol, Open | undefined>)[ENDING]
    const stop = { stop_sequence: null, ...(ending?.delta as Open), stop_reason: stopReasonOf(answer, blocks) }
    // These counts replace those of `message_start`, which may be another attempt's.
    events.push({ ...ending, type: 'message_delta', delta: stop, usage: response.usage, toolxml })
    return [...events, { type: 'message_stop' }]
  }

  fail(body: Open): Open[] {
    const error = isObject(body.error) ? body.error : { message: String(body.error ?? body.message) }
    return [{ type: 'error', error: { type: 'api_error', ...error } }]
  }
}

function delta(index: unknown, piece: Open): Open {
  return { type: 'content_block_delta', index, delta: piece }
}

function eventsOf(block: Block, index: number): Open[] {
  const [start, pieces] = piecesOf(block)
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...start } },
    ...pieces.map((piece) => delta(index, piece)),
    { type: 'content_block_stop', index },
  ]
}

/** The fields that a block starts without, and the deltas that bring them. */
function piecesOf(block: Block): [Open, Open[]] {
  const { type, text, thinking, signature } = block
  if (type === 'text') return [{ text: '' }, [{ type: 'text_delta', text }]]
  if ('input' in block) return [{ input: {} }, [{ type: 'input_json_delta', partial_json: inputText(block) }]]
  if (type !== 'thinking') return [{}, []]
  const signed = signature ? [{ type: 'signature_delta', signature }] : []
  return [{ thinking: '', signature: '' }, [{ type: 'thinking_delta', thinking }, ...signed]]
}
