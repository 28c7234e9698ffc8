import { cline } from './cline'
import { orchestrator } from './orchestrator'
import type { PresetTool } from './schema'

export type { PresetTool }

export interface Presets {
  /** The tools of Cline, the coding agent. */
  readonly cline: readonly PresetTool[]
  /** The tools of the Roblox Studio web orchestrator. */
  readonly orchestrator: readonly PresetTool[]
}

/** Ready tool lists, for the `tools` option. They are frozen, since the whole process shares them. */
export const presets: Presets = freeze({ cline, orchestrator })

/** The tools of a pipeline that is given none: both presets as one list. Where both have a name, either schema may fit. */
export const DEFAULT_TOOLS: readonly PresetTool[] = freeze(merged([...cline, ...orchestrator]))

function merged(tools: readonly PresetTool[]): PresetTool[] {
  const schemas = new Map<string, PresetTool['parameters']>()
  for (const { name, parameters } of tools) {
    const earlier = schemas.get(name)
    schemas.set(name, earlier ? { anyOf: [earlier, parameters] } : parameters)
  }
  return Array.from(schemas, ([name, parameters]) => ({ name, parameters }))
}

function freeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(freeze)
  return value
}
