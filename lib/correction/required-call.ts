import type { ParseResult } from '../parser/types'
import { onlyQuotedIssue } from './quoted-wording'

/** Where a call is required, a reply that only quotes one is `retry`. Any other result stays. */
export function askForCall<Result extends ParseResult>(result: Result): Result {
  const quoted = result.outcome === 'text' && result.issues.find(({ code }) => code === 'quoted_call')
  if (!quoted) return result
  // The parser's own issue quotes the call, and a model sends whatever it is shown.
  const others = result.issues.filter(({ code }) => code !== 'quoted_call')
  return { ...result, outcome: 'retry', issues: [onlyQuotedIssue(quoted), ...others] }
}
