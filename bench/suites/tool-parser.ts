// toolxml from JavaScript beside the Rust crate `tool-parser` from Rust, on the same replies.

import { deepStrictEqual } from 'node:assert'
import { execFileSync } from 'node:child_process'
import type { Package } from '../../scripts/engines'
import { jsonParseRow } from '../baselines'
import { parseRow } from '../rows'
import type { Row, Suite } from '../suite'
import { type Workload, asReceived, workloads } from '../workloads'

const FOLDER = 'target/tool-parser'
const DIALECTS = ['hermes', 'qwen3-coder'] as const
const SIZES = ['small', '4 KB', '100 KB'] as const

interface Timed {
  calls: { name: string; arguments: string }[]
  microseconds: number
}

function buildPeer(): void {
  const args = ['--release', '--locked', '--manifest-path', 'bench/tool-parser/Cargo.toml', '--target-dir', FOLDER]
  execFileSync('cargo', ['build', '--quiet', ...args], { stdio: 'inherit' })
}

function crateRow(name: string, request: object, { name: tool, args }: Workload): Row {
  const input = JSON.stringify(request)
  const run = (): Timed => JSON.parse(execFileSync(`${FOLDER}/release/tool-parser-bench`, { input, encoding: 'utf8' }))
  const check = ({ calls }: Timed) =>
    deepStrictEqual(
      calls.map((call) => [call.name, JSON.parse(call.arguments)]),
      [[tool, args]],
    )
  return { name, run, check, timeOf: ({ microseconds }: Timed) => microseconds }
}

function rows({ ToolParser, presets }: Package): Row[] {
  buildPeer()
  const parser = new ToolParser({ tools: presets.cline })
  const tools = presets.cline.map((tool) => ({ type: 'function', function: tool }))
  return SIZES.flatMap((size) => [
    jsonParseRow(size, workloads[size]),
    ...DIALECTS.flatMap((dialect) => {
      const workload = { ...workloads[size], reply: asReceived(parser.render(workloads[size], { dialect })) }
      const peer = `tool-parser, ${dialect}, ${size}`
      const own = parseRow(parser, `parse, ${dialect}, ${size}`, workload, [
        { to: peer, atMost: 1 },
        { to: `JSON.parse, ${size}` },
      ])
      return [crateRow(peer, { dialect, tools, reply: workload.reply }, workload), { ...own, parses: undefined }]
    }),
  ])
}

export const suite: Suite = {
  title: 'Beside the crate tool-parser',
  rows,
  notes: [
    'tool-parser 1.10 is timed in a Rust process, is told the dialect, and returns arguments as JSON text. toolxml is timed from JavaScript, finds the dialect, and returns objects.',
  ],
}
