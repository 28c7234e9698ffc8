// `npm run demo`: what toolxml makes of three broken replies, all as a small open model (SmolLM2) wrote them.

import { readFileSync } from 'node:fs'
import { inspect } from 'node:util'
import { type Tool, XmlCorrectionPipeline } from 'toolxml'

const SHOWN = {
  model_109: 'A closing tag is half written',
  model_093: 'Another markup, with broken JSON',
  model_076: 'The token limit cut a value short',
}

const read = (name: string) => readFileSync(`__test__/cases/${name}`, 'utf8').trim()
const toolSets: Record<string, Tool[]> = JSON.parse(read('tools.json'))
const recorded: { id: string; tools: string; input: string; finishReason: string }[] = read('models.jsonl')
  .split('\n')
  .map((line) => JSON.parse(line))

function show(label: string, text: string): void {
  console.log(`  ${label.padEnd(10)}${text.replaceAll('\n', `\n${' '.repeat(12)}`)}`)
}

for (const [id, title] of Object.entries(SHOWN)) {
  const { tools, input, finishReason } = recorded.find((reply) => reply.id === id)!
  const pipeline = new XmlCorrectionPipeline({ tools: toolSets[tools] })
  const { outcome, calls, issues, guidance } = pipeline.correct(input, { finishReason })

  console.log(`\n${title}\n`)
  show('reply', input)
  for (const issue of issues) show(issue.repairable ? 'repaired' : 'unsafe', issue.description)
  show('outcome', outcome)
  for (const { name, args } of calls) show('call', `${name}(${inspect(args, { colors: process.stdout.isTTY })})`)
  if (guidance) show('guidance', guidance)
}
