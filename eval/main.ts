// `npm run eval`: scores toolxml and its nearest peer. It fails on a wrong call, or under 99% right.

import { ToolParser } from 'toolxml'
import { PEER } from '../bench/baselines'
import { type Answer, CASE_FILES, type Case, type Score, casesIn, score, toolSets } from './cases'
import { peerAnswer, peerHasProtocol } from './peer'

const parsers = new Map(Object.entries(toolSets).map(([name, tools]) => [name, new ToolParser({ tools })]))

function ownAnswer({ tools, input, finishReason }: Case): Answer {
  return parsers.get(tools)!.parse(input, { finishReason })
}

function row(label: string, cases: Case[], answer: (testCase: Case) => Answer): string {
  const scores = cases.map((testCase) => score(testCase, answer(testCase)))
  const count = (wanted: Score): number => scores.filter((found) => found === wanted).length
  const share = ((100 * count('right')) / cases.length).toFixed(1)
  return `| ${label} | ${cases.length} | ${count('right')} (${share}%) | ${count('missed')} | ${count('wrong')} |`
}

for (const file of CASE_FILES) {
  const cases = casesIn(file)
  console.log(`\n| ${file} | cases | right | missed | wrong calls |\n| --- | --- | --- | --- | --- |`)
  console.log(row('toolxml', cases, ownAnswer))
  console.log(row(PEER, cases, peerAnswer))
  console.log(row(`${PEER}, only markups it has a protocol for`, cases.filter(peerHasProtocol), peerAnswer))
}

const all = CASE_FILES.flatMap(casesIn)
const faults = all
  .map((testCase) => [score(testCase, ownAnswer(testCase)), testCase.id])
  .filter(([found]) => found !== 'right')
for (const [found, id] of faults) console.log(`${found}: ${id}`)
if (faults.some(([found]) => found === 'wrong') || faults.length > all.length / 100) process.exitCode = 1
