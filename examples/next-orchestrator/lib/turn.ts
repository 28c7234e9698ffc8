// One turn of the orchestrator: read the reply, fill in defaults, validate, and map to proposals.

import { presets, XmlCorrectionPipeline, type XmlIssue } from 'toolxml'
import { createProposalMapper, readToolCall, type MapResult } from 'toolxml/orchestrator'
import { z } from 'zod'
import { studio } from './studio'

export const TurnRequest = z.object({
  reply: z.string().max(1_000_000),
  finishReason: z.string().optional(),
  /** The user's message, to which `reply` is the model's answer. */
  message: z.string().default(''),
})

export interface Call {
  name: string
  args: Record<string, unknown>
}

export interface Turn extends MapResult {
  /** As the model wrote them. Only the first is mapped: the model sees its result before it goes on. */
  calls: Call[]
  issues: XmlIssue[]
  repairedReply?: string
  guidance?: string
}

const pipeline = new XmlCorrectionPipeline()
const mapToolToProposals = createProposalMapper()
const schemas = new Map(presets.orchestrator.map(({ name, parameters }) => [name, z.fromJSONSchema(parameters)]))

export function takeTurn({ reply, finishReason, message }: z.infer<typeof TurnRequest>): Turn {
  const { tool, laterTools = [], ...reading } = readToolCall(reply, { finishReason, pipeline })
  if (!tool) return { ...reading, calls: [], proposals: [] }
  const calls = [tool, ...laterTools].map(({ name, args }) => ({ name, args }))
  return { ...reading, calls, ...toProposals(tool, message) }
}

function toProposals({ name, args }: Call, message: string): MapResult {
  const checked = schemas.get(name)?.safeParse({ ...defaultsOf(name), ...args })
  if (!checked?.success) {
    return { proposals: [], missingContext: checked ? z.prettifyError(checked.error) : `Unknown tool ${name}.` }
  }
  return mapToolToProposals(name, checked.data as Call['args'], studio, message)
}

function defaultsOf(name: string): Call['args'] {
  const { activeScript, selection } = studio.context
  if (name === 'show_diff' || name === 'apply_edit') return { path: activeScript.path }
  if (name === 'create_instance') return { parentPath: 'game.Workspace' }
  const actsOnSelection = ['get_properties', 'set_properties', 'rename_instance', 'delete_instance'].includes(name)
  return actsOnSelection ? { path: selection[0].path } : {}
}
