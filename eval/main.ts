// `npm run eval [FOLDER...]`: the figures of the seeded searches, then toolxml and its nearest peer on the cases.
// The searches also try the text files in the folders. It fails if generated sound traffic is harmed, if a case gets
// a wrong call, or if under 99% of the cases are right.

import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { PEER } from '../bench/baselines'
import { type Answer, CASES, type Case, type Score, parserFor, score } from './cases'
import { peerAnswer, peerHasProtocol } from './peer'
import { searchFigures } from './searches/figures'

function ownAnswer(testCase: Case): Answer {
  return parserFor(testCase).parse(testCase.input, { finishReason: testCase.finishReason })
}

function row(label: string, cases: Case[], answer: (testCase: Case) => Answer): string {
  const scores = cases.map((testCase) => score(testCase, answer(testCase)))
  const count = (wanted: Score): number => scores.filter((found) => found === wanted).length
  const share = ((100 * count('right')) / cases.length).toFixed(1)
  return `| ${label} | ${cases.length} | ${count('right')} (${share}%) | ${count('missed')} | ${count('wrong')} |`
}

const folders = process.argv.slice(2).map((folder) => resolve(process.env.INIT_CWD ?? '', folder))
for (const folder of folders.filter((one) => !statSync(one, { throwIfNoEntry: false })?.isDirectory())) {
  console.error(`${folder} is not a folder. Usage: npm run eval -- [FOLDER...]`)
  process.exit(2)
}
const { tables, harmed } = searchFigures(folders)
console.log(`${tables}\n`)
for (const example of harmed) console.log(`harmed: ${JSON.stringify(example)}\n`)
if (harmed.length > 0) process.exitCode = 1

console.log('| parser | cases | right | missed | wrong calls |\n| --- | --- | --- | --- | --- |')
console.log(row('toolxml', CASES, ownAnswer))
console.log(row(PEER, CASES, peerAnswer))
console.log(row(`${PEER}, only markups it has a protocol for`, CASES.filter(peerHasProtocol), peerAnswer))

const faults = CASES.map((testCase) => [score(testCase, ownAnswer(testCase)), testCase.id]).filter(
  ([found]) => found !== 'right',
)
for (const [found, id] of faults) console.log(`${found}: ${id}`)
if (faults.some(([found]) => found === 'wrong') || faults.length > CASES.length / 100) process.exitCode = 1
