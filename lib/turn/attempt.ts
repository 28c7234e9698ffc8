// The words in which a protocol and a turn speak to each other.

import type { Report } from './report'

export interface NativeCall {
  id?: string
  name: string
  /** JSON text, however broken. */
  arguments: string
}

/** One reply of the model. */
export interface Attempt {
  text: string
  reasoning: string
  /** Its calls to functions. */
  calls: NativeCall[]
  /** It also calls a tool that is not a function, which the client would run. */
  hasOtherCalls?: boolean
  /** Its calls came in a form that clients misread, such as two under one id. */
  isIrregular?: boolean
  finishReason?: string
  /** An error or a filter took the reply away. Nothing in it is run, and asking again is no use. */
  isBrokenOff?: boolean
  /** The server failed on the model's markup. */
  fault?: Fault
  /** It passed the parser's limit, and was not read to its end. */
  overflow?: Error
  /** The ids under which the calls in its text were shown while they came. */
  shownIds?: (string | undefined)[]
  usage?: unknown
  outputTokens?: number
}

export interface Fault {
  /** All that the model wrote, if the server tells. */
  generation?: string
}

export interface Call extends NativeCall {
  id: string
  /** The place among the attempt's calls of the one that it came from. Absent for a call in the text. */
  origin?: number
}

/** An attempt as the next one shows it to the model. */
export interface Failed<Reply> {
  reply: Reply
  text: string
  /** In a form that servers take in a history, each with the guidance that answers it. */
  calls: (Call & { result: string })[]
  /** The user's answer to an attempt with no native call. */
  guidance?: string
}

/** What the client gets in place of a reply. */
export interface Answer<Reply> {
  reply: Reply
  /** Its text, without the markup of calls. */
  text: string
  calls: Call[]
  /** `cut` and `broken_off` must still show in the finish reason. */
  end: 'whole' | 'cut' | 'broken_off'
  /** Whether calls to tools that are not functions stand. */
  keepsOtherCalls: boolean
  /** The prose and the reasoning that the core found, if it read the reply's text. */
  read?: { text: string; reasoning: string }
}

interface Told<Reply> {
  report: Report
  attempts: Reply[]
}

/** With `unchanged`, the first attempt stands as it came. */
export interface Answered<Reply> extends Told<Reply> {
  kind: 'unchanged' | 'changed'
  answer: Answer<Reply>
  /** What a reply that stalled had said, before the answer. */
  leadIn?: string
}

/** With `fault`, the server failed on the first attempt, and the client gets that error. */
export interface GivenUp<Reply> extends Told<Reply> {
  kind: 'fault' | 'failure'
  message: string
}

export type Verdict<Reply> = Answered<Reply> | GivenUp<Reply>

/** How a client is told that the turn gave up. */
export const GAVE_UP = { status: 422, code: 'tool_call_failed' }

/** Thrown by whoever asks the model, when the server will not take a request that toolxml wrote. */
export class RetryRefused extends Error {}
