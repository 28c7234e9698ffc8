// Cline's chunks need carry no finish reason, and a cut between two parameters looks like a forgotten closing tag.

import { Finish, finishOf } from '../parser/finish'
import type { ParseOptions, ToolCall } from '../parser/types'
import type { ClineReader } from './cline-reader'
import type { PlacedCall } from './plain-blocks'
import { mayBeCut, type Reading, refuse } from './refusal'

/** Where they are optional, a call does no harm without these, so it may run although a cut may have taken them. */
const DISPENSABLE = new Set(
  'task_progress timeout start_line end_line recursive file_pattern options command'.split(' '),
)

/** Refuses a last call that is unclosed, if a cut may have taken a parameter that matters. */
export function withoutCutCall(reading: Reading, reply: string, options: ParseOptions, reader: ClineReader): Reading {
  const index = reading.calls.length - 1
  if (index < 0 || reading.layout.calls[index].closed || finishOf(options) === Finish.Stop) return reading
  const call = reading.calls[index]
  const lost = mayHaveLost(call, reader)
  return lost && !reply.slice(call.end).trim() ? refuse(reading, index, mayBeCut(call.name, lost), reply) : reading
}

/** The same question of a call as Cline itself reads it. Cline would run it in any case. */
export function isCutCall(
  { block: { name, params, partial }, start, hasOpenValue }: PlacedCall,
  reply: string,
  options: ParseOptions,
  reader: ClineReader,
): boolean {
  if (!partial) return false
  const finish = finishOf(options)
  if (finish === Finish.Cut) return true
  if (!hasOpenValue) return finish !== Finish.Stop && mayHaveLost({ name, args: params }, reader) !== undefined
  // A value that has swallowed the call's closing tag lacks only its own.
  const closer = `</${name}>`
  return finish === Finish.Stop ? !reply.includes(closer, start) : !reply.trimEnd().endsWith(closer)
}

function mayHaveLost(call: Pick<ToolCall, 'name' | 'args'>, reader: ClineReader): string | undefined {
  return reader.absentParams(call).find((param) => !DISPENSABLE.has(param) || reader.requires(call.name, param))
}
