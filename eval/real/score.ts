// Parses each reply and counts the verdicts.

import { type ParseResult, ToolParser } from 'toolxml'
import { markdownTable } from '../../scripts/figures'
import { bfcl } from './bfcl'
import { canIToolCall } from './canitoolcall'
import { conversations } from './conversations'
import { type Collection, type Reply, VERDICTS, type Verdict } from './reply'

export const COLLECTIONS: Collection[] = [bfcl, conversations, canIToolCall]

export interface Scored {
  reply: Reply
  result: ParseResult
  verdict: Verdict
}

const parsers = new WeakMap<Reply['options'], ToolParser>()

export function score(reply: Reply): Scored {
  if (!parsers.has(reply.options)) parsers.set(reply.options, new ToolParser(reply.options))
  const result = parsers.get(reply.options)!.parse(reply.input, { finishReason: reply.finishReason })
  const collection = COLLECTIONS.find(({ tables }) => reply.table in tables)!
  return { reply, result, verdict: collection.judge(reply, result) }
}

/** A row of counts for each of `names`, from the replies that have it as their `key`. */
function countsBy(key: 'table' | 'row', names: string[], scored: Scored[]): string {
  const lines = names.map((name) => {
    const group = scored.filter(({ reply }) => reply[key] === name)
    const counts = VERDICTS.map((wanted) => group.filter(({ verdict }) => verdict === wanted).length)
    return [name, group.length, ...counts, `${((100 * counts[0]) / group.length).toFixed(1)}%`].map(String)
  })
  return markdownTable(['', 'replies', ...VERDICTS, 'share right'], lines, [1, 2, 3, 4, 5, 6, 7])
}

const tablesOf = (scored: Scored[]): [string, string][] =>
  COLLECTIONS.flatMap(({ tables }) => Object.entries(tables)).filter(([title]) =>
    scored.some(({ reply }) => reply.table === title),
  )

export const totals = (scored: Scored[]): string =>
  countsBy(
    'table',
    tablesOf(scored).map(([title]) => title),
    scored,
  )

const LEGEND = `# Scoreboard

Written by \`npm run eval:real\`, whose \`--help\` names the sources.

- \`right\`: the collection's answer.
- \`retry\`: refused, so the model is asked again.
- \`lost\`: read as text, though a call was wanted.
- \`wrong\`: a call that is not the answer, where the parser may be the cause.
- \`model\`: not the answer because the model wrote something else, which no parser can mend.`

export function scoreboard(scored: Scored[]): string {
  const sections = tablesOf(scored).map(([title, about]) => {
    const part = scored.filter(({ reply }) => reply.table === title)
    const partly = part.filter(
      ({ verdict, result }) => verdict === 'right' && result.outcome === 'retry' && result.calls.length > 0,
    )
    const note =
      partly.length > 0 ? ` In ${partly.length} of the right replies, a retry is asked for what follows the calls.` : ''
    return `## ${title}\n\n${about}${note}\n\n${countsBy('row', [...new Set(part.map(({ reply }) => reply.row))], part)}`
  })
  return `${[LEGEND, totals(scored), ...sections].join('\n\n')}\n`
}
