import { wrongType } from '../checks'
import type { ParseOptions } from './types'

/** In the order of `finish_of` in `src/parser.rs`. */
export const enum Finish {
  Unknown,
  Stop,
  Cut,
}

// Providers' spellings, in lower case and without `_` or `-`. A filter or an error cuts a reply as a limit does.
const STOPS = 'stop endturn stopsequence toolcalls tooluse toolcall functioncall eos eostoken complete completed'
const CUTS = `length maxtokens maxoutputtokens maxcompletiontokens modellength contextlength tokenlimit limit
  modelcontextwindowexceeded incomplete contentfilter contentfiltered guardrailintervened safety recitation blocklist
  prohibitedcontent spii refusal error errorlimit errortoxic abort aborted cancelled canceled usercancel timeout
  timelimit insufficientsystemresource`

const FINISHES = new Map([
  ...STOPS.split(/\s+/).map((reason) => [reason, Finish.Stop] as const),
  ...CUTS.split(/\s+/).map((reason) => [reason, Finish.Cut] as const),
])

export function finishOf(options: ParseOptions | undefined): Finish {
  if (options === undefined || options === null) return Finish.Unknown
  if (typeof options !== 'object') throw wrongType('options', 'an object', options)
  const reason = options.finishReason
  if (reason === undefined || reason === null) return Finish.Unknown
  if (typeof reason !== 'string') throw wrongType('options.finishReason', 'a string', reason)
  return (
    FINISHES.get(reason) ?? FINISHES.get(reason.toLowerCase().replace(/^finish_reason|[-_ ]/g, '')) ?? Finish.Unknown
  )
}

/** Whether the finish reason says that the model was stopped early. */
export function isCut(options: ParseOptions | undefined): boolean {
  return finishOf(options) === Finish.Cut
}
