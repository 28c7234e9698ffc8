// A small model of the orchestrator's loop, with its limits, its defaults and its fallback.

import { presets, type XmlCorrectionPipeline } from 'toolxml'
import { createProposalMapper, readToolCall } from 'toolxml/orchestrator'
import type { MapperInput, Proposal } from 'toolxml/orchestrator'
import { z } from 'zod'
import type { Message, Provider } from './providers'

type Args = Record<string, unknown>

const maxTurns = 4
const validationRetryLimit = 2
const NO_TOOL_USED = 'NO_TOOL_USED Call one tool, or <complete> to finish.'

const mapToolToProposals = createProposalMapper()
const schemas = new Map(presets.orchestrator.map(({ name, parameters }) => [name, z.fromJSONSchema(parameters)]))

/** Asks until a reply gives a proposal. It throws on the third validation error in a row. */
export async function runLLM(
  message: string,
  input: MapperInput,
  provider: Provider,
  pipeline?: XmlCorrectionPipeline,
): Promise<{ proposals: Proposal[]; history: Message[] }> {
  const convo: Message[] = [{ role: 'user', content: message }]
  let consecutiveValidationErrors = 0
  let unknownTools = 0

  for (let turn = 0; turn < maxTurns && unknownTools < 2; turn++) {
    const { content, finishReason } = await provider(convo)
    const attempt = consecutiveValidationErrors + 1
    const { tool, guidance } = readToolCall(content, { finishReason, attempt, pipeline })
    if (!tool && guidance) {
      const feedback = `VALIDATION_ERROR\n${guidance}`
      convo.push({ role: 'assistant', content }, { role: 'user', content: feedback })
      if (++consecutiveValidationErrors <= validationRetryLimit) continue
      throw new Error(`Validation failed repeatedly: ${guidance}`)
    }
    if (!tool) {
      convo.push({ role: 'user', content: NO_TOOL_USED })
      continue
    }
    convo.push({ role: 'assistant', content })

    const checked = schemas.get(tool.name)?.safeParse(withDefaults(tool.name, tool.args, input))
    if (!checked) {
      convo.push({ role: 'user', content: `VALIDATION_ERROR\nThere is no tool ${tool.name}.` })
      unknownTools++
      continue
    }
    if (!checked.success) {
      const reason = z.prettifyError(checked.error)
      convo.push({ role: 'user', content: `VALIDATION_ERROR\n${reason}` })
      if (++consecutiveValidationErrors <= validationRetryLimit) continue
      throw new Error(`Validation failed repeatedly: ${reason}`)
    }
    consecutiveValidationErrors = 0

    const mapped = mapToolToProposals(tool.name, checked.data as Args, input, message)
    if (mapped.proposals.length > 0) return { proposals: mapped.proposals, history: convo }
    const result = mapped.missingContext ?? JSON.stringify(mapped.contextResult ?? input.context)
    convo.push({ role: 'user', content: `TOOL_RESULT ${tool.name}\n${result}` })
  }
  return { proposals: fallback(input), history: convo }
}

export function isValidationFailure(error: unknown): error is Error {
  return error instanceof Error && error.message.startsWith('Validation failed')
}

/** An absent path is the user's selection, or the open script. */
function withDefaults(name: string, args: Args, { context }: MapperInput): Args {
  const selected = context?.selection?.length === 1 ? context.selection[0].path : undefined
  if (name === 'show_diff' || name === 'apply_edit') return { ...args, path: args.path || context?.activeScript?.path }
  if (name === 'create_instance' || name === 'insert_asset')
    return { parentPath: selected ?? 'game.Workspace', ...args }
  const actsOnSelection = name === 'set_properties' || name === 'rename_instance' || name === 'delete_instance'
  return actsOnSelection ? { ...args, path: args.path || selected } : args
}

/** When its turns run out the app renames the selection, and may approve that unasked. A failed call must not lead here. */
function fallback({ context }: MapperInput): Proposal[] {
  const path = context?.selection?.[0]?.path
  if (!path) return []
  const op = { op: 'rename_instance', path, newName: `${path.split('.').at(-1)}_Warp` } as const
  return [{ id: 'fallback', type: 'object_op', ops: [op], notes: 'Fallback' }]
}
