// Two ways in which a model gets nowhere with no broken call: it stalls, or it repeats itself.

import { repeated } from './wording'

const REPEATS = 3
/** No lead-in's last sentence is longer. */
const MAX_SENTENCE = 400

/** Whether a reply's last sentence leads in to a step, as "Let me read the file:" does. */
export function announcesStep(prose: string): boolean {
  const sentences = prose.trimEnd().slice(-MAX_SENTENCE)
  const last = sentences.split(/(?<=[.!?])\s+|\n/).at(-1)!
  const leadsIn = /[:：]\**$|^\W*((now|next|first|then|ok|okay),? )?(let me|I['’]ll|I will)\b/i.test(last)
  // "Let me know if…" and "I'll delete it once you confirm" wait for the user.
  return leadsIn && !/\?|\b(let me know|(once|if|when|after|until) you|your (confirm|approv|go-ahead))/i.test(last)
}

/** One entry of a history. `user` is a message of the user's own. */
export type Entry =
  | { kind: 'call'; id: unknown; name: string; args: unknown }
  | { kind: 'result'; id: unknown; content: unknown }
  | { kind: 'user' }

/** What to tell a model whose history ends with the same call and result three times. */
export function noteOnRepeats(history: readonly Entry[]): string | undefined {
  const tail = history.slice(-2 * REPEATS)
  if (tail.length < 2 * REPEATS) return undefined
  const exchanges = new Set<string>()
  let name = ''
  for (let at = 0; at < tail.length; at += 2) {
    const [call, result] = [tail[at], tail[at + 1]]
    if (call.kind !== 'call' || result.kind !== 'result' || call.id !== result.id) return undefined
    exchanges.add(JSON.stringify([(name = call.name), call.args, result.content]))
  }
  return exchanges.size === 1 ? repeated(name) : undefined
}
