// What toolxml is measured against: the floor for reading the same arguments, and the nearest peer.

import { deepStrictEqual } from 'node:assert'
import { readFileSync } from 'node:fs'
import { morphXmlProtocol } from '@ai-sdk-tool/parser'
import type { Row } from './suite'
import type { Workload } from './workloads'

const peerPackage = readFileSync(`${__dirname}/../node_modules/@ai-sdk-tool/parser/package.json`, 'utf8')

/** The peer's name with the version that is installed. */
export const PEER = `@ai-sdk-tool/parser ${JSON.parse(peerPackage).version}`
export const PEER_NOTE = `The peer is the XML protocol of ${PEER}. Its 5.x, which streams far faster, is not measured.`

/** A row named `JSON.parse, <label>`. */
export function jsonParseRow(label: string, { args }: Pick<Workload, 'args'>): Row {
  const json = JSON.stringify(args)
  return { name: `JSON.parse, ${label}`, run: () => JSON.parse(json), check: (result) => deepStrictEqual(result, args) }
}

/** The workload's tool as the AI SDK describes one. */
export function peerTool({ name, args }: Workload) {
  const properties = Object.fromEntries(Object.keys(args).map((key) => [key, { type: 'string' as const }]))
  return { type: 'function' as const, name, inputSchema: { type: 'object' as const, properties } }
}

/** The peer's XML protocol on the whole reply, beside `jsonParseRow` of the same label. */
export function peerRow(label: string, workload: Workload): Row {
  const protocol = morphXmlProtocol()
  const request = { text: workload.reply, tools: [peerTool(workload)] }
  return {
    name: `${PEER}, ${label}`,
    run: () => protocol.parseGeneratedText(request),
    check(parts: ReturnType<typeof protocol.parseGeneratedText>) {
      const calls = parts.flatMap((part) =>
        part.type === 'tool-call' ? [[part.toolName, JSON.parse(part.input)]] : [],
      )
      deepStrictEqual(calls, [[workload.name, workload.args]])
    },
    ratios: [{ to: `JSON.parse, ${label}` }],
  }
}
