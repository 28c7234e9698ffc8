// The parser that the searches for slips and with files try: the coding tools of the cases, and one that edits by old and new text.

import { isDeepStrictEqual } from 'node:util'
import { type ParseOptions, ToolParser, XmlCorrectionPipeline } from 'toolxml'
import { toolSets } from '../cases'
import type { Random } from './random'

export interface Call {
  name: string
  args: Record<string, unknown>
}

const properties = { path: { type: 'string' }, old_string: { type: 'string' }, new_string: { type: 'string' } }
const editFile = { name: 'edit_file', parameters: { type: 'object', properties, required: Object.keys(properties) } }
const tools = [...toolSets.coding, editFile]

export const parser = new ToolParser({ tools })
const pipeline = new XmlCorrectionPipeline({ tools })

export const bare = (calls: readonly Call[]): Call[] => calls.map(({ name, args }) => ({ name, args }))

/** Whether the reply, in chunks of up to `size` units, gives the result and the text that it gives whole. */
export function streamsAlike(
  reply: string,
  options: ParseOptions,
  size: number,
  random: Random,
  reader = parser,
): boolean {
  const stream = reader.stream()
  const events = []
  for (let at = 0; at < reply.length;) events.push(...stream.push(reply.slice(at, (at += 1 + random.below(size)))))
  events.push(...stream.end(options))
  const result = reader.parse(reply, options)
  const text = events.map((event) => (event.type === 'text' ? event.text : '')).join('')
  return text === result.text && isDeepStrictEqual(events.at(-1), { type: 'finish', result })
}

/** Whether the pipeline, and the message that it repaired, give the parser's calls. */
export function repairsAlike(reply: string, options: ParseOptions): boolean {
  const corrected = pipeline.correct(reply, options)
  const again = corrected.outcome === 'call' ? parser.parse(corrected.message, options) : corrected
  return !corrected.error && isDeepStrictEqual(bare(again.calls), bare(parser.parse(reply, options).calls))
}
