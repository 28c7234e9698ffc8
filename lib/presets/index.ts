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

function freeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(freeze)
  return value
}
