import type { LoopReason } from '../correction/loop'
import { isObject } from '../parser/schemas'

/** How one turn ended. It holds none of the model's text. */
export interface Report {
  /** The most that toolxml did. A disabled or shadow pipeline always has `passed`. */
  action: 'passed' | 'repaired' | 'asked_again' | 'gave_up'
  /**
   * Why the loop ended. `broken_off`: an error, a refusal or a filter took the reply away. `retry_refused`: the server
   * would not take a further attempt, as when that overflows the context.
   */
  reason: LoopReason | 'broken_off' | 'retry_refused'
  attempts: number
  /** The codes of every attempt's issues, each once. */
  issues: string[]
  /** The calls that stood in the text. */
  promoted: { id: string; name: string }[]
  /** The calls that needed a repair. */
  repaired: { id: string; name: string }[]
  /** The sum over all attempts, in the provider's own shape. The response's `usage` is that of one attempt. */
  usage?: unknown
  /** For each tool whose schema could not be read, why. */
  refusedSchemas?: string[]
}

/** Numbers are added at any depth, and of anything else the later one stands. */
export function addUsage(earlier: unknown, later: unknown): unknown {
  if (typeof earlier === 'number' && typeof later === 'number') return earlier + later
  if (!isObject(earlier) || !isObject(later)) return later ?? earlier
  const keys = Object.keys({ ...earlier, ...later })
  return Object.fromEntries(keys.map((key) => [key, addUsage(earlier[key], later[key])]))
}
