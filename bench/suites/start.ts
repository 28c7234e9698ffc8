// What is paid before the first reply is read.

import { deepStrictEqual } from 'node:assert'
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { gzipSync } from 'node:zlib'
import { buildSync } from 'esbuild'
import type { ToolParser } from 'toolxml'
import { toolSets } from '../../eval/cases'
import { PACKED_WASM } from '../../scripts/build/rust'
import type { Package } from '../../scripts/engines'
import type { Start } from '../load'
import type { Figure, Row, Suite } from '../suite'

const STARTS = 21
/** Bundled, since tsx would load much of what the package loads. */
const LOAD = 'target/bench/load.cjs'
const MAX_BUILD_RATIO = 6.2

function rows({ ToolParser }: Package): Row[] {
  const json = JSON.stringify(Object.values(toolSets).flat().slice(0, 12))
  // Each request brings objects of its own.
  const requests = Array.from({ length: 64 }, () => JSON.parse(json))
  // One name differs, so that no earlier parser can be shared.
  const unseen = requests.map((_, index) => JSON.parse(json.replace('"git_status"', `"git_stat${10 + index}"`)))
  let turn = 0
  const next = () => requests[turn++ % requests.length]
  const floor = 'JSON.stringify of 12 tools'
  return [
    { name: floor, run: () => JSON.stringify(next()), check: (text) => deepStrictEqual(text, json) },
    {
      name: 'a parser for the same 12 tools again',
      run: () => new ToolParser({ tools: next() }),
      check: (parser: ToolParser) => deepStrictEqual(parser.parse('<git_status/>').outcome, 'call'),
      ratios: [{ to: floor }],
    },
    {
      name: 'a parser for 12 tools',
      run: () => new ToolParser({ tools: unseen[turn++ % unseen.length] }),
      check: (parser: ToolParser) => deepStrictEqual(parser.parse('<read_file path="a"/>').outcome, 'call'),
      ratios: [{ to: floor, atMost: MAX_BUILD_RATIO }],
    },
  ]
}

/** The best time and the median memory of each way to start. They take turns, as rows do. */
function starts(ways: [engine: string, ...args: string[]][]): Start[] {
  const rounds = Array.from({ length: STARTS }, () =>
    ways.map(([TOOLXML_ENGINE, ...args]): Start => {
      const env = { ...process.env, TOOLXML_ENGINE }
      return JSON.parse(execFileSync(process.execPath, [LOAD, ...args], { env, encoding: 'utf8' }))
    }),
  )
  const sorted = (way: number, figure: keyof Start) =>
    rounds.map((round) => round[way][figure]).toSorted((a, b) => a - b)
  return ways.map((_, way) => ({
    milliseconds: sorted(way, 'milliseconds')[0],
    residentBytes: sorted(way, 'residentBytes')[STARTS >> 1],
  }))
}

function figures(): Figure[] {
  buildSync({ entryPoints: ['bench/load.ts'], outfile: LOAD, format: 'cjs' })
  const binary = resolve(
    readdirSync('.').find((name) => name.startsWith(`toolxml.${process.platform}-${process.arch}`))!,
  )
  const root = resolve('dist/index.js')
  const [bare, native, wasm] = starts([
    ['', binary],
    ['native', root, 'correct'],
    ['wasm', root, 'correct'],
  ])
  const job = 'import and first correct'
  return [
    { name: 'loading the bare binary', value: bare.milliseconds, unit: 'ms' },
    { name: job, value: native.milliseconds, unit: 'ms' },
    { name: `${job}, to the bare binary`, value: native.milliseconds / bare.milliseconds, unit: 'times', atMost: 5 },
    { name: `${job}: resident memory`, value: native.residentBytes / 1e6, unit: 'MB', atMost: 5 },
    { name: `${job} on WebAssembly`, value: wasm.milliseconds, unit: 'ms' },
    { name: `${job} on WebAssembly: resident memory`, value: wasm.residentBytes / 1e6, unit: 'MB' },
    { name: 'the module, gzipped', value: gzipSync(readFileSync(PACKED_WASM)).length / 1e3, unit: 'KB', atMost: 450 },
  ]
}

export const suite: Suite = { title: 'Starting', rows, figures }
