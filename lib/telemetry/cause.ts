import { ENDED_EARLY } from '../parser/issues'
import type { XmlIssue } from '../parser/types'
import type { FailureCause } from './events'

/** `incomplete_param` is absent: it covers a cut and a missing argument, which only a code tells apart. */
export const CAUSE_OF_TYPE: ReadonlyMap<string, FailureCause> = new Map([
  ['invalid_value', 'invalid_value'],
  ['unknown_name', 'unknown_name'],
  ['ambiguous_call', 'ambiguous_call'],
  ['missing_closing_tag', 'markup'],
  ['extra_whitespace', 'markup'],
  ['malformed_nesting', 'markup'],
  ['malformed_json', 'markup'],
])

/** Why a reply is a `retry`. A cut comes before all else, since it leaves other faults behind it. */
export function causeOf({ issues, reason }: { issues: readonly XmlIssue[]; reason?: string }): FailureCause {
  const faults = issues.filter((issue) => !issue.repairable)
  if (faults.length === 0) return reason === 'disabled' ? 'disabled' : 'other'
  if (faults.some(({ code }) => ENDED_EARLY.has(code!))) return 'cut'
  const [{ type, code }] = faults
  if (code === 'missing_argument' || code === 'placeholder') return 'missing_argument'
  return type === 'incomplete_param' ? 'markup' : (CAUSE_OF_TYPE.get(type) ?? 'other')
}
