// Checks of values that a model chose. None throws, whatever the value.

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function isFilled(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== ''
}

export function ifString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined
}

export function ifNumber(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined
}

/** `String(value)`, which throws when a model has written a key named `toString`. */
export function toText(value: unknown): string {
  try {
    return String(value)
  } catch {
    return '[object Object]'
  }
}
