// One request with tools: its turn, and what the server is sent for each attempt.

import { isListOfObjects, parseExactly, parseObject, stringify, stringOr } from '../protocols/json'
import type { Body, Protocol, Reply } from '../protocols/protocol'
import type { Failed } from '../turn/attempt'
import { noteOnRepeats } from '../turn/habits'
import type { Settings } from '../turn/options'
import { Turn } from '../turn/plan'
import { keptTools, type Toolbox, toolboxFor } from '../turn/toolbox'
import type { ClientRequest } from './request'
import { withResend } from './resend'

const TOOLS_KEY = '"tools":'
/** Stands for a list of tools that has been read before. */
const KNOWN_TOOLS = '\0known'

interface Read {
  body: Body
  toolbox: Toolbox
  /** The JSON that was parsed, which may lack the tools. */
  json: string
}

/** An agent's tools are often most of its request, and comparing their text costs far less than parsing it. */
function readWithKnownTools(text: string, protocol: Protocol, settings: Settings): Read | undefined {
  // A nested key of that name, as in a namespace or a schema, may come first or last.
  for (let at = text.indexOf(TOOLS_KEY), tries = 0; at >= 0 && tries < 4; at = text.indexOf(TOOLS_KEY, at), tries++) {
    at += TOOLS_KEY.length
    const set = keptTools(
      settings,
      ({ reader, json }) => reader === protocol.functions && text.slice(at, at + json.length) === json,
    )
    if (!set) continue
    const json = text.slice(0, at) + JSON.stringify(KNOWN_TOOLS) + text.slice(at + set.json.length)
    const body = parseObject(json)
    if (body?.tools === KNOWN_TOOLS)
      return { body: { ...body, tools: set.list as Body['tools'] }, toolbox: set.toolbox, json }
  }
  return undefined
}

function readAll(text: string, protocol: Protocol, settings: Settings): Read | undefined {
  const body = parseObject<Body>(text)
  if (!body || !isListOfObjects(body.tools) || body.tools.length === 0) return undefined
  try {
    return { body, toolbox: toolboxFor(settings, body.tools, protocol.functions), json: text }
  } catch (error) {
    // Tools that are nested too deeply to be written again are the server's to refuse.
    if (error instanceof RangeError) return undefined
    throw error
  }
}

export class Exchange {
  readonly isStreamed: boolean
  /** The request without its messages, which may be large and are seldom needed again. */
  readonly outline: Body
  /** The first request's body, if that is not the client's own. */
  private first?: string

  /** `undefined` for a request that has no function tools. */
  static of(request: ClientRequest, text: string, protocol: Protocol, settings: Settings): Exchange | undefined {
    const read = readWithKnownTools(text, protocol, settings) ?? readAll(text, protocol, settings)
    const demands = read && read.toolbox.tools.length > 0 && protocol.demands(read.body)
    if (!demands) return undefined
    const turn = new Turn(settings, read.toolbox, { ...demands, model: stringOr(read.body.model) || undefined })
    return new Exchange(request, text, protocol, turn, read)
  }

  private constructor(
    readonly request: ClientRequest,
    private readonly text: string,
    readonly protocol: Protocol,
    readonly turn: Turn,
    { body, json }: Read,
  ) {
    this.isStreamed = protocol.isStreamed(body)
    this.outline = { ...body, messages: undefined }
    if (turn.isNative && this.prepared(body) === body) return
    const exact = turn.isNative ? parseExactly<Body>(text)! : { ...parseExactly(json, body)!, tools: body.tools }
    this.first = this.encode(this.prepared(exact))
  }

  sendFirst(): Promise<Response> {
    const { request, first } = this
    this.first = undefined
    return first === undefined ? request.pass() : request.send(first, request.signal, false)
  }

  sendAfter(failed: Failed<Reply>[], signal?: AbortSignal): Promise<Response> {
    const body = this.prepared(parseExactly<Body>(this.text)!)
    const { isNative, demands } = this.turn
    const next = this.protocol.withFailed(body, failed, isNative ? demands.allowed : undefined)
    const text = this.encode(next)
    return withResend(
      () => this.request.send(text, signal, true),
      () => !signal?.aborted,
    )
  }

  /** The body itself, unless every attempt must differ from it. */
  private prepared(body: Body): Body {
    const { protocol, turn } = this
    const note = turn.tellsOfRepeats ? noteOnRepeats(protocol.history(body)) : undefined
    const noted = note === undefined ? body : protocol.withNote(body, note)
    return (turn.isNative && protocol.asNative?.(noted)) || noted
  }

  private encode(body: Body): string {
    return stringify(this.turn.isNative ? body : this.protocol.asText(body, this.turn.teaching()))
  }
}
