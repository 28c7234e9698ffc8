import { CAUSE_OF_TYPE } from '../../telemetry/cause'
import type { FailureCause, ReplyEvent } from '../../telemetry/events'

export type Cause = FailureCause | 'incomplete'

/** Each cause's name on the page, and what to try. */
export const CAUSES: Record<Cause, { label: string; remedy: string }> = {
  cut: { label: 'Cut off', remedy: 'Allow more output tokens, or ask for smaller calls.' },
  missing_argument: {
    label: 'Missing argument',
    remedy: 'Improve the prompt: describe each required argument, and show a whole call.',
  },
  invalid_value: { label: 'Invalid value', remedy: 'Say in the argument’s description which values it takes.' },
  unknown_name: { label: 'Unknown name', remedy: 'Add an alias for the name that the model uses, or rename yours.' },
  markup: { label: 'Broken markup', remedy: 'Prompt in the dialect that the model was trained on.' },
  ambiguous_call: { label: 'Call may not be meant', remedy: 'Tell the model to end its reply with the call.' },
  disabled: { label: 'Correction was off', remedy: 'Turn correction on: it repairs these replies.' },
  incomplete: {
    label: 'Cut off, or a part missing',
    remedy: 'These events have no cause. Newer releases of toolxml record which it was.',
  },
  other: { label: 'Other', remedy: 'Record some replies with includeReplyText, and read them with toolxml check.' },
}

/** The events of 0.1 have no `cause`, so theirs is as much as the issue types tell. */
export function causeOfEvent({ cause, issueTypes }: ReplyEvent): Cause {
  if (cause) return Object.hasOwn(CAUSES, cause) ? cause : 'other'
  if (issueTypes.includes('incomplete_param')) return 'incomplete'
  // A fault of markup beside another was most likely repaired, so it is the last to be blamed.
  const [type, likeliest = 'other'] = [...CAUSE_OF_TYPE].find(([each]) => issueTypes.includes(each)) ?? []
  // A reply that ends inside a value has this type too.
  return type === 'missing_closing_tag' ? 'incomplete' : likeliest
}
