// `npm run bench` runs every suite; `npm run bench -- drop-ins` runs the ones named. A missed target is an error.

import { existsSync, readdirSync } from 'node:fs'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { PACKED_WASM, WASM_TARGET } from '../scripts/build/rust'
import { loadOn } from '../scripts/engines'
import { measure } from './measure'
import { onWasm, Report } from './report'
import type { Row, Suite } from './suite'

const SUITES = readdirSync(join(__dirname, 'suites')).flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? [])

async function main(names: string[]): Promise<void> {
  console.log(`Node ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} × ${cpus()[0]?.model}`)
  const [native, wasm] = [loadOn('native'), loadOn('wasm')]
  const report = new Report()
  for (const name of names) {
    const { suite }: { suite: Suite } = require(`./suites/${name}.ts`)
    const rows = suite.rows(native)
    const twins: Row[] = rows.some((row) => row.parses) ? suite.rows(wasm).filter((row) => row.parses) : []
    const times = await measure([...rows, ...twins.map((row) => ({ ...row, name: onWasm(row.name) }))])
    const table = report.table(rows, times, (await suite.figures?.()) ?? [])
    console.log(['', `### ${suite.title}`, '', table, ...(suite.notes ?? []).map((note) => `\n${note}`)].join('\n'))
  }
  report.finish()
}

const asked = process.argv.slice(2)
const unknown = asked.find((name) => !SUITES.includes(name))
if (unknown !== undefined) {
  console.error(`No suite is named '${unknown}'. The suites are: ${SUITES.join(', ')}.`)
  process.exitCode = 2
} else if (!existsSync(PACKED_WASM)) {
  console.error(`The benchmark times both engines. Run \`rustup target add ${WASM_TARGET}\`, then \`npm run build\`.`)
  process.exitCode = 2
} else {
  void main(asked.length > 0 ? asked : SUITES)
}
