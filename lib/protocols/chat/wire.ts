// The parts of Chat Completions that are read.

import { isObject } from '../../parser/schemas'
import type { Open } from '../json'

export interface WireCall extends Open {
  index?: number
  id?: string | null
  type?: string
  function?: { name?: string | null; arguments?: unknown } & Open
  /** Of a custom tool, which takes free text. */
  custom?: { name?: string; input?: string }
}

/** A message, or a streamed delta of one. */
export interface WireMessage extends Open {
  content?: unknown
  tool_calls?: WireCall[] | null
}

export interface Choice extends Open {
  index?: number
  message?: WireMessage
  delta?: WireMessage
  finish_reason?: string | null
}

export function isCustom(call: WireCall): boolean {
  return isObject(call.custom) && !call.function
}
