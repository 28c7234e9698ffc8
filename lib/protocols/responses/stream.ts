// A streamed response.

import { isObject } from '../../parser/schemas'
import type { Signals } from '../../turn/gate'
import type { Report } from '../../turn/report'
import { isText } from '../content'
import { argumentsText, objectsIn, type Open, stringOr } from '../json'
import type { Body, Remainder, StreamReader, StreamWriter } from '../protocol'
import { blank, isClientCall, proseIn, rewrite, textPart, withOutput, withText } from './reply'

/** The events about an item, which its `done` event sums up. */
const ITEM_EVENTS = /^response\.(content_part|output_text|refusal|reasoning\w*|\w+_call\w*|mcp_list_tools)\./

interface Draft {
  item: Open
  /** Its text or its arguments, until it is done. */
  grown: string
  isDone: boolean
}

/** The items of a response so far. llama.cpp's events name theirs by id, and others' by index. */
class Drafts {
  readonly list: Draft[] = []
  private readonly byKey = new Map<unknown, Draft>()

  start(event: Open): Draft {
    const draft = { item: event.item as Open, grown: '', isDone: false }
    this.list.push(draft)
    for (const key of [event.output_index, draft.item.id, draft.item.call_id])
      if (key !== undefined) this.byKey.set(key, draft)
    return draft
  }

  of({ item_id, output_index }: Open): Draft | undefined {
    return this.byKey.get(output_index) ?? this.byKey.get(item_id) ?? this.list.at(-1)
  }

  /** An item may be done without having been added. */
  finish(event: Open): Draft {
    const item = event.item as Open
    const fits = (each?: Draft) => each !== undefined && !each.isDone && each.item.type === item.type
    const candidates = [event.output_index, item.id, item.call_id].map((key) => this.byKey.get(key))
    const draft = [...candidates, this.list.at(-1)].find(fits) ?? this.start(event)
    return Object.assign(draft, { item, isDone: true })
  }
}

export class ResponsesReader implements StreamReader {
  private response?: Open
  private readonly drafts = new Drafts()

  constructor(private readonly signals: Signals) {}

  read(event: Open): ReturnType<StreamReader['read']> {
    const { signals, drafts } = this
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.function_call_arguments.delta': {
        const [draft, piece] = [drafts.of(event), stringOr(event.delta)]
        if (draft) draft.grown += piece
        if (event.type === 'response.output_text.delta') signals.text(piece)
        else signals.hold(piece.length)
        return 'known'
      }
      case 'response.output_item.added':
        if (isObject(event.item)) this.note(drafts.start(event))
        return 'known'
      case 'response.output_item.done':
        if (isObject(event.item)) this.note(drafts.finish(event))
        return 'known'
      case 'response.created':
      case 'response.queued':
      case 'response.in_progress':
        if (isObject(event.response)) this.response = event.response
        return 'known'
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed':
        this.response = { ...this.response, ...(event.response as Open), status: statusOf(event) }
        return 'end'
      default:
        if (event.type === 'error' || event.error) return 'error'
        signals.content(stringOr(event.delta).length)
        return event.type === 'keepalive' || ITEM_EVENTS.test(stringOr(event.type)) ? 'known' : 'unknown'
    }
  }

  private note({ item, grown, isDone }: Draft): void {
    const { signals } = this
    if (isClientCall(item)) return signals.hold(grown === '' ? argumentsText(item.arguments).length || 1 : 1)
    if (item.type === 'message') return isDone ? signals.text(proseIn(item).slice(grown.length)) : signals.wait()
    // Clients keep an item once it is done, and OpenAI refuses reasoning without the item that followed it.
    if (item.type === 'reasoning' && isDone) signals.wait()
    else signals.content(1)
  }

  whole(hasEnded: boolean): Open | undefined {
    const { response, drafts } = this
    if (!response) return undefined
    const streamed = drafts.list.map(({ item, grown, isDone }) => {
      if (item.type === 'function_call' && !(isDone && item.arguments))
        return { ...item, arguments: grown || item.arguments }
      return item.type === 'message' && !isDone ? withText(item, grown) : item
    })
    const output = objectsIn(response.output).length > streamed.length ? response.output : streamed
    // A stream that stops with no last event may have been cut anywhere.
    const cut = { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }
    return { ...response, output, ...(!hasEnded && cut) }
  }
}

function statusOf({ type, response }: Open): string {
  const status = (response as Open | undefined)?.status
  return status === 'incomplete' || status === 'failed' ? status : stringOr(type).slice('response.'.length)
}

export class ResponsesWriter implements StreamWriter {
  private created?: Open
  private sequence = -1
  private readonly drafts = new Drafts()
  /** The last text part that the client has seen start, and how much of its item's text came before it. */
  private part?: { index: number; from: number; isDone: boolean }

  constructor(private readonly request: Body) {}

  passed(event: Open): void {
    const { drafts } = this
    this.sequence = typeof event.sequence_number === 'number' ? event.sequence_number : this.sequence + 1
    if (event.type === 'response.output_text.delta') {
      const draft = drafts.of(event)
      if (draft) draft.grown += stringOr(event.delta)
    } else if (event.type === 'response.content_part.added' && isObject(event.part) && isText(event.part)) {
      this.part = { index: Number(event.content_index ?? 0), from: drafts.of(event)?.grown.length ?? 0, isDone: false }
    } else if (event.type === 'response.content_part.done' && this.part) this.part.isDone = true
    else if (event.type === 'response.created') this.created = event.response as Open
    else if (event.type === 'response.output_item.added' && isObject(event.item)) drafts.start(event)
    else if (event.type === 'response.output_item.done' && isObject(event.item)) drafts.finish(event)
  }

  heartbeat(): Open | undefined {
    return this.created && { type: 'keepalive', sequence_number: this.sequence }
  }

  finish([{ rest, answer, isFresh }]: Remainder[], toolxml: Report): Open[] {
    const { response } = answer.reply
    const shown = this.drafts.list
    const given = isFresh ? [] : objectsIn(response.output)
    const open = shown.findLast(({ item, isDone }) => item.type === 'message' && !isDone)
    const text = (open ? '' : rest) + (isFresh ? answer.text : '')
    const added = rewrite({ ...answer, text }, this.request, isFresh ? 0 : shown.length)

    const events = this.created ? [] : [opening(response)]
    const output = shown.flatMap((draft, output_index) => {
      if (draft.isDone) return [draft.item]
      let item = given[output_index]
      if (draft.item.type === 'message') {
        const more = draft === open ? rest : ''
        item = withText(item ?? draft.item, draft.grown + more)
        events.push(...this.endOfText(draft, more, output_index))
      }
      // The reasoning that led to a failed call is never done, so that no client keeps it.
      if (!item || (item.type === 'reasoning' && output_index === shown.length - 1 && added.length === 0)) return []
      events.push({ type: 'response.output_item.done', output_index, item })
      return [item]
    })
    for (const [place, item] of added.entries()) events.push(...eventsOf(item, shown.length + place))

    const whole: Open = { ...withOutput(answer, [...output, ...added]), toolxml }
    const type = whole.status === 'completed' || whole.status === 'incomplete' ? whole.status : 'failed'
    return this.numbered([...events, { type: `response.${type}`, response: whole }])
  }

  private endOfText({ item, grown }: Draft, delta: string, output_index: number): Open[] {
    const { index, from, isDone } = this.part ?? { index: 0, from: 0, isDone: false }
    const place = { item_id: item.id, output_index, content_index: index }
    return isDone && delta === '' ? [] : textEnding(textPart(grown.slice(from) + delta), delta, place)
  }

  /** The `openai` client throws at the first of these, and Codex stops at the second. */
  fail(body: Open, status: number): Open[] {
    const given = isObject(body.error) ? body.error : { message: String(body.error ?? body.message) }
    const error: Open = { status, ...given }
    const response = { ...(this.created ?? blank(this.request)), output: [] }
    return this.numbered([
      ...(this.created ? [] : [opening(response)]),
      { type: 'error', code: error.code ?? null, message: error.message, param: null, error },
      { type: 'response.failed', response: { ...response, status: 'failed', error } },
    ])
  }

  private numbered(events: Open[]): Open[] {
    return events.map((event) => ({ ...event, sequence_number: ++this.sequence }))
  }
}

function opening(response: Open): Open {
  return { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } }
}

function textEnding(part: Open, delta: string, place: Open): Open[] {
  return [
    ...(delta === '' ? [] : [{ type: 'response.output_text.delta', ...place, delta, logprobs: [] }]),
    { type: 'response.output_text.done', ...place, text: part.text, logprobs: [] },
    { type: 'response.content_part.done', ...place, part },
  ]
}

function eventsOf(item: Open, output_index: number): Open[] {
  const of = { item_id: item.id, output_index }
  let [start, pieces]: [Open, Open[]] = [{}, []]
  if (item.type === 'function_call') {
    start = { arguments: '', status: 'in_progress' }
    pieces = [
      { type: 'response.function_call_arguments.delta', ...of, delta: item.arguments },
      { type: 'response.function_call_arguments.done', ...of, name: item.name, arguments: item.arguments },
    ]
  } else if (item.type === 'message') {
    start = { content: [], status: 'in_progress' }
    pieces = objectsIn(item.content).flatMap((part, content_index) => {
      const added = { type: 'response.content_part.added', ...of, content_index }
      if (!isText(part)) return [{ ...added, part }]
      return [{ ...added, part: textPart('') }, ...textEnding(part, stringOr(part.text), { ...of, content_index })]
    })
  }
  return [
    { type: 'response.output_item.added', output_index, item: { ...item, ...start } },
    ...pieces,
    { type: 'response.output_item.done', output_index, item },
  ]
}
