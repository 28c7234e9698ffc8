// What toolxml must know of a wire format. A protocol translates nothing into another, and does no I/O.

import type { Answer, Attempt, Failed } from '../turn/attempt'
import type { Signals } from '../turn/gate'
import type { Entry } from '../turn/habits'
import type { Demands, Teaching } from '../turn/plan'
import type { Report } from '../turn/report'
import type { RequestTool } from '../turn/toolbox'
import type { Open } from './json'

/** A request's body. */
export interface Body extends Open {
  tools: Open[]
}

/** An attempt, with the response that it was read from. That of a stream is put together as if it had come whole. */
export interface Reply extends Attempt {
  response: Open
  /** Its place among the choices of the client's request. */
  choice: number
}

export interface ErrorDetails {
  status: number
  code: string
  message: string
  report?: Report
}

/** What the client of a stream has yet to get for one choice. */
export interface Remainder {
  /** The rest of the text that it was being shown. */
  rest: string
  /** If `isFresh`, its text follows `rest`. Otherwise `rest` is all that is left of it. */
  answer: Answer<Reply>
  /** Nothing of this attempt has been shown. */
  isFresh: boolean
}

/** Puts one streamed response together. */
export interface StreamReader {
  /** `unknown` events are passed on as they are, and `end` is the response's last. */
  read(event: Open): 'known' | 'unknown' | 'error' | 'end'
  /** `undefined` if no event was the protocol's. @param hasEnded The stream had its last event. */
  whole(hasEnded: boolean): Open | undefined
}

/** Continues a stream from wherever the server's own events stopped. */
export interface StreamWriter {
  /** Hears each of the server's events that the client gets. */
  passed(event: Open): void
  /** An event that adds nothing. @param latest The server's last event, which is being held. */
  heartbeat(latest: Open): Open | undefined
  finish(remainders: Remainder[], report: Report): Open[]
  /** @param body An error, as a whole response has it. */
  fail(body: Open, status: number): Open[]
}

export interface Protocol {
  /** Matches the path of its requests. */
  path: RegExp
  /** Server-sent events with or without their `type` as a name, or a line of JSON for each event. */
  framing: 'data' | 'named' | 'lines'

  /** The tools whose calls are judged. */
  functions(tools: Open[]): RequestTool[]
  /** `undefined` for a request that must pass as it is. */
  demands(body: Body): Demands | undefined
  isStreamed(body: Body): boolean
  history(body: Body): Entry[]

  /** The request with a note after its last result. */
  withNote(body: Body, note: string): Body
  /** The request for a further attempt. It offers only the `allowed` tools, for a server that ignores a tool choice. */
  withFailed(body: Body, failed: Failed<Reply>[], allowed?: readonly unknown[]): Body
  /** The request for a model that knows only text. */
  asText(body: Body, teaching: Teaching): Open
  /** The request as a server with tool calling must get it, if the client's will not do. */
  asNative?(body: Body): Body | undefined

  /** A reply for each choice, or `undefined` if the response is not the protocol's. */
  read(response: Open, request: Body): Reply[] | undefined
  /** A response in which the model said nothing. */
  blank(request: Body): Open
  write(answers: Answer<Reply>[], request: Body): Open
  error(details: ErrorDetails): Open

  reader(signals: Signals, toolNames: readonly string[]): StreamReader
  writer(request: Body): StreamWriter
}
