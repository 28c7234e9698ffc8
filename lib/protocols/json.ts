// JSON as it is on the wire, where any part may be missing or of another type.

import { isObject } from '../parser/schemas'

/** An object of a protocol. Its fields that toolxml does not know are passed on. */
export type Open = Record<string, unknown>

/** `undefined` unless the text is a JSON object. */
export function parseObject<Shape = Open>(text: string): Shape | undefined {
  try {
    const value: unknown = JSON.parse(text)
    return isObject(value) ? (value as Shape) : undefined
  } catch {
    return undefined
  }
}

/** Starts the string that stands in for a long integer. No sender can know it. */
let mark: string | undefined

/**
 * `parseObject` for JSON that will be written again, with `stringify`. A number cannot hold a 19-digit id, so such an
 * integer becomes a marked string meanwhile.
 */
export function parseExactly<Shape = Open>(text: string, parsed = parseObject<Shape>(text)): Shape | undefined {
  if (!parsed || !/[:,[]\s{0,80}-?\d{16}/.test(text)) return parsed
  mark ??= `n${crypto.getRandomValues(new Uint32Array(3)).join('x')}n`
  let inString = false
  const marked = text.replace(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') inString = !inString
    return !inString && /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${mark}${token}"` : token
  })
  return parseObject<Shape>(marked)
}

export function stringify(value: unknown): string {
  const json = JSON.stringify(value)
  if (mark === undefined || !json.includes(mark)) return json
  // In a call that is shown as text, the mark stands between escaped quotes, or none.
  return json.replace(new RegExp(`(\\\\?"|)${mark}(-?\\d+)\\1`, 'g'), '$2')
}

/** The objects in what should be a list of them. */
export function objectsIn<Item = Open>(list: readonly Item[] | unknown): Item[] {
  return Array.isArray(list) ? list.filter((item): boolean => isObject(item)) : []
}

export function isListOfObjects(list: unknown): boolean {
  return Array.isArray(list) && list.every(isObject)
}

export function stringOr(value: unknown, fallback = ''): string {
  return typeof value === 'string' ? value : fallback
}

/** A count of tokens. Some servers take 0 or -1 for no limit. */
export function positive(value: unknown): number | undefined {
  return typeof value === 'number' && value > 0 ? value : undefined
}

/** Some servers give arguments as an object, and some as its text. */
export function argumentsText(args: unknown): string {
  if (typeof args === 'string' || args === undefined || args === null) return args ?? ''
  try {
    return stringify(args)
  } catch {
    // They are nested too deeply to be written, and so for any tool. The core refuses what stands in for them.
    return '{"too deep":'
  }
}

/** Arguments as a value, to be shown or compared. */
export function argumentsValue(args: unknown): unknown {
  return typeof args === 'string' ? (parseExactly(args || '{}') ?? args) : (args ?? {})
}
