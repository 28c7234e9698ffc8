import { counted, visible } from '../../../lib/cli/terminal'
import type { Verdict } from '../types'
import type { Result } from './answer'

const MAX_NAMES = 3
const MAX_NAME_LENGTH = 60

/** Whether the reply runs, and the one reason that matters most. */
export function verdictOf(result: Result, unknownNames: string[], isResponse: boolean): Verdict {
  const verdict = outcomeOf(result, isResponse)
  if (unknownNames.length === 0) return verdict
  const shown = unknownNames.slice(0, MAX_NAMES).map((name) => visible(JSON.stringify(name.slice(0, MAX_NAME_LENGTH))))
  const names = shown.join(', ') + (unknownNames.length > MAX_NAMES ? ' and more' : '')
  if (result.outcome === 'call') {
    return {
      ...verdict,
      detail: `${verdict.detail} What looks like a call of ${names} is text: there is no such tool.`,
    }
  }
  const meanwhile = result.outcome === 'text' ? 'reads it as text' : 'asks the model again'
  return {
    tone: 'retry',
    headline: `Unknown ${shown.length > 1 ? 'tools' : 'tool'}: ${names}`,
    detail: `The reply looks like a call, but the tools have no such name, so toolxml ${meanwhile}.`,
  }
}

function outcomeOf({ outcome, calls, issues }: Result, isResponse: boolean): Verdict {
  const callsAre = counted(calls.length, 'call is', 'calls are')
  if (outcome === 'retry') {
    const reason = visible(issues.find((issue) => !issue.repairable)?.description ?? '')
    const detail = calls.length > 0 ? `${reason} Before it, ${callsAre} whole.` : reason
    return { tone: 'retry', headline: 'Not safe to run: toolxml asks again', detail }
  }
  if (outcome === 'text') {
    const quote = issues.find(({ code }) => code === 'quoted_call')
    if (quote) return { tone: 'text', headline: 'Quoted, so it does not run', detail: visible(quote.description) }
    return {
      tone: 'text',
      headline: 'No call: this is text',
      detail: 'Nothing in the reply is written as a call of these tools. If it calls another, add that to the tools.',
    }
  }
  const fixed = (how: string): Verdict => ({
    tone: 'repaired',
    headline: 'toolxml fixes it',
    detail: `${how} ${callsAre} safe to run.`,
  })
  if (isResponse && calls.every((call) => call.toolCallIndex === undefined)) {
    return fixed('The provider left it in the text, where a client does not look.')
  }
  if (calls.some((call) => call.repaired)) return fixed('The markup is repaired, and')
  return { tone: 'call', headline: 'It runs as it is', detail: `${callsAre} safe to run.` }
}
