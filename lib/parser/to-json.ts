import { checkLength } from '../checks'

/** Deeper than any `limits.maxDepth`, and shallow enough for the stack. */
const MAX_DEPTH = 600

/**
 * `JSON.stringify`, but it refuses what would change without a word (`NaN` becomes null), overflow the stack, or
 * grow without end (a widely shared object is written once for each reference).
 */
export function toJson(name: string, root: unknown, maxLength?: number): string {
  const ancestors: unknown[] = []
  let length = 0
  return JSON.stringify(root, function check(this: unknown, key: string, value: unknown): unknown {
    while (ancestors.length > 0 && ancestors.at(-1) !== this) ancestors.pop()
    if (typeof value === 'object' && ancestors.push(value) > MAX_DEPTH) throw new TypeError(`${name} nests too deep`)
    if (typeof value === 'number' && !Number.isFinite(value)) {
      throw new TypeError(`${name} holds ${value} at ${JSON.stringify(key)}`)
    }
    length += 2 + (Array.isArray(this) ? 0 : key.length + 2) + (typeof value === 'string' ? value.length : 0)
    checkLength(name, length, maxLength)
    return value
  })
}
