import { wrongType } from '../checks'
import { generateAsset, insertAsset, searchAssets } from './handlers/asset'
import { completeWith, message } from './handlers/completion'
import { createInstance, deleteInstance, renameInstance, setProperties } from './handlers/instance'
import { startPlan, updatePlan } from './handlers/plan'
import { nothing } from './handlers/results'
import { editScript, openOrCreateScript } from './handlers/script'
import type { IdPrefix, MapperHost, Proposal, ProposalHandler, ProposalMapper } from './types'
import { isRecord } from './values'

/** The built-in handlers, by tool name. An override can call the one that it replaces. */
export const proposalHandlers: Readonly<Record<string, ProposalHandler>> = Object.freeze({
  start_plan: startPlan,
  update_plan: updatePlan,
  show_diff: editScript,
  apply_edit: editScript,
  open_or_create_script: openOrCreateScript,
  create_instance: createInstance,
  set_properties: setProperties,
  rename_instance: renameInstance,
  delete_instance: deleteInstance,
  search_assets: searchAssets,
  insert_asset: insertAsset,
  generate_asset_3d: generateAsset,
  complete: completeWith('summary'),
  final_message: completeWith('text'),
  attempt_completion: completeWith('result'),
  message,
})

/**
 * Makes `mapToolToProposals`, which turns a call into proposals. It is synchronous and keeps no state. Bad arguments
 * give a `missingContext` or no proposal, and so does a tool that has no handler.
 */
export function createProposalMapper<Own = never>(host: MapperHost<Own> = {}): ProposalMapper<Proposal | Own> {
  checkHost(host)
  // In a map, a tool named `constructor` finds no handler.
  const handlers = new Map(Object.entries({ ...proposalHandlers, ...host.handlers }))
  const id = host.id?.bind(host) ?? randomId

  return (name, args, input, msg, extras) => {
    const handler = handlers.get(name) ?? nothing
    return handler({ name, args: isRecord(args) ? args : {}, input: input ?? {}, msg, extras: extras ?? {}, id })
  }
}

function checkHost(host: unknown): void {
  if (!isRecord(host)) throw wrongType('host', 'an object', host)
  const { id = randomId, handlers = {} } = host
  if (typeof id !== 'function') throw wrongType('host.id', 'a function', id)
  if (!isRecord(handlers)) throw wrongType('host.handlers', 'an object', handlers)
  for (const [name, handler] of Object.entries(handlers)) {
    if (typeof handler !== 'function') throw wrongType(`host.handlers.${name}`, 'a function', handler)
  }
}

function randomId(prefix: IdPrefix): string {
  return `${prefix}_${Math.random().toString(36).slice(2, 8)}_${Date.now().toString(36)}`
}
