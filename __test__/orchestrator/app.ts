// The orchestrator's turn, through each of the two ways in: read, fill in defaults, validate with zod, map.

import { parseToolXML, presets } from 'toolxml'
import {
  createProposalMapper,
  normalizeEditsPayload,
  normalizeToolArgs,
  readToolCall,
  type MapResult,
} from 'toolxml/orchestrator'
import { z } from 'zod'

type Args = Record<string, unknown>
type Read = (reply: string) => { name: string; args: Args } | null

export const SELECTED = 'game.Workspace.Buoy'
export const SCRIPT = 'game.ServerScriptService.Ferry'
export const input = {
  context: { activeScript: { path: SCRIPT, text: 'local speed = 4\nprint(speed)\n' }, selection: [{ path: SELECTED }] },
}

export const schemas = new Map(presets.orchestrator.map(({ name, parameters }) => [name, z.fromJSONSchema(parameters)]))
const map = createProposalMapper({ id: (prefix) => prefix })

const DEFAULTS: Record<string, [string, string]> = {
  get_properties: ['path', SELECTED],
  set_properties: ['path', SELECTED],
  rename_instance: ['path', SELECTED],
  delete_instance: ['path', SELECTED],
  show_diff: ['path', SCRIPT],
  apply_edit: ['path', SCRIPT],
  create_instance: ['parentPath', 'game.Workspace'],
}

export const WAYS_IN: [string, Read][] = [
  ['readToolCall', (reply) => readToolCall(reply).tool],
  [
    'parseToolXML and normalizeToolArgs',
    (reply) => {
      const tool = parseToolXML(reply)
      return tool && { name: tool.name, args: normalizeToolArgs(tool.name, tool.args) }
    },
  ],
]

/** `undefined` when the reply does not get as far as the mapper. */
export function takeTurn(read: Read, reply: string): (MapResult & { args: Args }) | undefined {
  const tool = read(reply)
  if (!tool) return undefined
  const args = { ...tool.args }
  if (args.edits) args.edits = normalizeEditsPayload(args.edits)
  const [argument, value] = DEFAULTS[tool.name] ?? []
  if (argument) args[argument] ||= value
  const checked = schemas.get(tool.name)?.safeParse(args)
  return checked?.success ? { ...map(tool.name, checked.data as Args, input, 'a red buoy'), args } : undefined
}

export function xml(name: string, body: string): string {
  return `<${name}>${body}</${name}>`
}

export function json(name: string, args: Args): string {
  return JSON.stringify({ name, arguments: args })
}

/** The JSON of an edit of line `line`, with `text` put in as it is. */
export function edit(line: number, text: string): string {
  return `{"start":{"line":${line},"character":0},"end":{"line":${line},"character":5},"text":"${text}"}`
}
