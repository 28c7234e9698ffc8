import { deepStrictEqual, strictEqual } from 'node:assert'
import { type ParseResult, type StreamEvent, type Tool, ToolParser, presets } from 'toolxml'
import { PEER_NOTE, jsonParseRow, peerRow } from '../baselines'
import type { Row, Suite } from '../suite'
import { type Workload, fileWrite, workloads } from '../workloads'

const CHUNK = 16
const parser = new ToolParser({ tools: presets.cline })

function isCall({ name, args }: Workload, { calls }: ParseResult): void {
  deepStrictEqual(
    calls.map((call) => [call.name, call.args]),
    [[name, args]],
  )
}

function parseRow(name: string, workload: Workload, ratios: Row['ratios'], reader = parser): Row {
  return { name, run: () => reader.parse(workload.reply), check: (result) => isCall(workload, result), ratios }
}

function wholeRows([label, workload]: [string, Workload]): Row[] {
  const to = `JSON.parse, ${label}`
  const hermes = { ...workload, reply: parser.render(workload, { dialect: 'hermes' }) }
  return [
    jsonParseRow(label, workload),
    parseRow(`parse, ${label}`, workload, [{ to, atMost: label === 'small' ? 6 : 1.5 }]),
    parseRow(`parse as Hermes JSON, ${label}`, hermes, [{ to }]),
    peerRow(label, workload),
  ]
}

function streamRow(name: string, size: number, ratios: Row['ratios'], perPush = false): Row {
  const workload = fileWrite(size)
  const chunks = workload.reply.match(new RegExp(`.{1,${CHUNK}}`, 'gs'))!
  const run = (): StreamEvent | undefined => {
    const stream = parser.stream()
    for (const chunk of chunks) stream.push(chunk)
    return stream.end().at(-1)
  }
  return { name, run, check: ({ result }) => isCall(workload, result), per: perPush ? chunks.length : 1, ratios }
}

function unclosedRows(what: string, call: string): Row[] {
  const name = (count: number): string => `${count} calls that lack ${what}`
  return [1_000, 10_000].map((count) => {
    const reply = call.repeat(count)
    const ratios = count > 1_000 ? [{ to: name(1_000), atMost: 20 }] : []
    return {
      name: name(count),
      run: () => parser.parse(reply),
      check: ({ calls }) => strictEqual(calls.length, count),
      ratios,
    }
  })
}

function withTools(count: number): ToolParser {
  const searchFiles = presets.cline.find((tool) => tool.name === workloads.small.name)!
  const others: Tool[] = Array.from({ length: count - 1 }, (_, index) => ({ ...searchFiles, name: `search_${index}` }))
  return new ToolParser({ tools: [...others, searchFiles] })
}

export const suite: Suite = {
  title: 'ToolParser',
  rows: () => [
    ...Object.entries(workloads).flatMap(wholeRows),
    streamRow(`one push of ${CHUNK} characters, 40 KB call`, 40_000, [{ to: 'JSON.parse, small', atMost: 3 }], true),
    streamRow('stream, 40 KB', 40_000, []),
    streamRow('stream, 400 KB', 400_000, [{ to: 'stream, 40 KB', atMost: 20 }]),
    ...unclosedRows('their closing tag', '<read_file>\n<path>a.ts</path>\n'),
    ...unclosedRows("a value's closing tag", '<read_file>\n<path>a.ts\n</read_file>\n'),
    parseRow('parse with 10 tools', workloads.small, [], withTools(10)),
    parseRow('parse with 200 tools', workloads.small, [{ to: 'parse with 10 tools', atMost: 2 }], withTools(200)),
  ],
  notes: [PEER_NOTE],
}
