// `npm run demo`: a reply that is repaired, one that is refused, and one that is left alone.

import { inspect } from 'node:util'
import { XmlCorrectionPipeline } from 'toolxml'
import { CASES, casesIn, toolsOf } from '../eval/cases'

const SHOWN = {
  'broken-close-tag-1': 'Repaired: a closing tag is half written',
  'cut-off-1': 'Refused: the token limit cut a value short',
  'quoted-1': 'Left alone: the call is only an example',
}

const LABELS = { low: 'note', medium: 'repaired', high: 'unsafe' }

function show(label: string, text: string): void {
  console.log(`  ${label.padEnd(10)}${text.replaceAll('\n', `\n${' '.repeat(12)}`)}`)
}

for (const [id, title] of Object.entries(SHOWN)) {
  const recorded = [...CASES, ...casesIn('harm.jsonl')].find((reply) => reply.id === id)!
  const { input, finishReason, model } = recorded
  const pipeline = new XmlCorrectionPipeline({ tools: toolsOf(recorded) })
  const { outcome, calls, issues, guidance } = pipeline.correct(input, { finishReason })

  console.log(`\n${title}${model ? ` (written by ${model})` : ''}\n`)
  show('reply', input)
  for (const issue of issues) show(LABELS[issue.severity], issue.description)
  show('outcome', outcome)
  for (const { name, args } of calls) show('call', `${name}(${inspect(args, { colors: process.stdout.isTTY })})`)
  if (guidance) show('guidance', guidance)
}
