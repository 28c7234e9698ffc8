import { deepStrictEqual, strictEqual } from 'node:assert'
import type { ParseResult, StreamEvent, Tool, ToolParser } from 'toolxml'
import type { Package } from '../../scripts/engines'
import { PEER_NOTE, jsonParseRow, peerRow } from '../baselines'
import { isCall, parseRow } from '../rows'
import type { Row, Suite } from '../suite'
import { type Workload, asReceived, fileWrite, PROSE, workloads } from '../workloads'

const CHUNK = 16
const HERMES_TARGETS: Record<string, number> = { small: 5, '4 KB': 1.5, '100 KB': 1.2 }

function wholeRows(parser: ToolParser, label: string, workload: Workload): Row[] {
  const to = `JSON.parse, ${label}`
  const [hermes, qwen] = (['hermes', 'qwen3-coder'] as const).map((dialect) => ({
    ...workload,
    reply: asReceived(parser.render(workload, { dialect })),
  }))
  return [
    jsonParseRow(label, workload),
    parseRow(parser, `parse, ${label}`, workload, [{ to, atMost: label === 'small' ? 5 : 1.5 }]),
    parseRow(parser, `parse as Hermes JSON, ${label}`, hermes, [{ to, atMost: HERMES_TARGETS[label] }]),
    parseRow(parser, `parse as Qwen XML, ${label}`, qwen, [{ to, atMost: label === 'small' ? 5 : undefined }]),
    peerRow(label, workload),
  ]
}

function proseRow(parser: ToolParser): Row {
  return {
    name: 'parse, 4 KB of Markdown with no call',
    run: () => parser.parse(PROSE),
    check: ({ outcome, text }: ParseResult) => deepStrictEqual([outcome, text], ['text', PROSE]),
    ratios: [{ to: 'JSON.parse, 4 KB', atMost: 2 }],
    parses: true,
  }
}

function streamRow(parser: ToolParser, name: string, size: number, ratios: Row['ratios'], perPush = false): Row {
  const workload = fileWrite(size)
  const chunks = workload.reply.match(new RegExp(`.{1,${CHUNK}}`, 'gs'))!
  const run = (): StreamEvent | undefined => {
    const stream = parser.stream()
    for (const chunk of chunks) stream.push(chunk)
    return stream.end().at(-1)
  }
  const per = perPush ? chunks.length : 1
  return { name, run, check: ({ result }) => isCall(workload, result), per, ratios, parses: true }
}

function unclosedRows(parser: ToolParser, what: string, call: string): Row[] {
  const name = (count: number): string => `${count} calls that lack ${what}`
  return [1_000, 10_000].map((count) => {
    const reply = call.repeat(count)
    const ratios = count > 1_000 ? [{ to: name(1_000), atMost: 20 }] : []
    return {
      name: name(count),
      run: () => parser.parse(reply),
      check: ({ calls }) => strictEqual(calls.length, count),
      ratios,
      parses: true,
    }
  })
}

function withTools({ ToolParser, presets }: Package, count: number): ToolParser {
  const searchFiles = presets.cline.find((tool) => tool.name === workloads.small.name)!
  const others: Tool[] = Array.from({ length: count - 1 }, (_, index) => ({ ...searchFiles, name: `search_${index}` }))
  return new ToolParser({ tools: [...others, searchFiles] })
}

function rows(toolxml: Package): Row[] {
  const parser = new toolxml.ToolParser({ tools: toolxml.presets.cline })
  return [
    ...Object.entries(workloads).flatMap((entry) => wholeRows(parser, ...entry)),
    proseRow(parser),
    streamRow(
      parser,
      `one push of ${CHUNK} characters, 40 KB call`,
      40_000,
      [{ to: 'JSON.parse, small', atMost: 3 }],
      true,
    ),
    streamRow(parser, 'stream, 40 KB', 40_000, []),
    streamRow(parser, 'stream, 400 KB', 400_000, [{ to: 'stream, 40 KB', atMost: 20 }]),
    ...unclosedRows(parser, 'their closing tag', '<read_file>\n<path>a.ts</path>\n'),
    ...unclosedRows(parser, "a value's closing tag", '<read_file>\n<path>a.ts\n</read_file>\n'),
    parseRow(withTools(toolxml, 10), 'parse with 10 tools', workloads.small, []),
    parseRow(withTools(toolxml, 200), 'parse with 200 tools', workloads.small, [
      { to: 'parse with 10 tools', atMost: 2 },
    ]),
  ]
}

export const suite: Suite = { title: 'ToolParser', rows, notes: [PEER_NOTE] }
