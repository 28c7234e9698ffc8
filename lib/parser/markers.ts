import { wrongType } from '../checks'
import type { Markers } from './dialects'

const MAX_MARKERS = 64
const MAX_LENGTH = 128
const ONLY_SYNTAX = /^[<>/{}[\]()"'`,:=]{1,2}$/

/** Checks the option `markers`, and gives it with each marker trimmed. */
export function markersOf(option: Markers | undefined): Markers | undefined {
  if (option === undefined || option === null) return undefined
  if (typeof option !== 'object' || Array.isArray(option)) throw wrongType('options.markers', 'an object', option)
  const seen = new Map<string, { purpose: string; path: string }>()

  /** Two markers may be the same text only if they have the same purpose. */
  const textOf = (value: unknown, path: string, purpose: string): string => {
    if (typeof value !== 'string') throw wrongType(path, 'a string', value)
    const [text, quoted] = [value.trim(), JSON.stringify(value)]
    if (text === '' || text.length > MAX_LENGTH)
      throw new TypeError(`${path} must have 1 to ${MAX_LENGTH} characters besides spaces, not ${quoted}`)
    if (ONLY_SYNTAX.test(text)) throw new TypeError(`${path} is ${quoted}, which is part of every call's own syntax`)
    const other = seen.get(text)
    if (other && other.purpose !== purpose) throw new TypeError(`${path} is ${quoted}, which ${other.path} is already`)
    seen.set(text, { purpose, path })
    return text
  }

  const entryOf = (kind: string, entry: unknown, path: string) => {
    if (kind === 'endOfTurn') return textOf(entry, path, 'end')
    if (!entry || typeof entry !== 'object' || Object.keys(entry).some((key) => key !== 'open' && key !== 'close'))
      throw new TypeError(`${path} must be an object with only open and close`)
    const pair = entry as { open?: unknown; close?: unknown }
    const open = textOf(pair.open, `${path}.open`, kind)
    if (kind === 'calls' && (pair.close ?? undefined) === undefined) return { open }
    return { open, close: pair.close === pair.open ? open : textOf(pair.close, `${path}.close`, 'end') }
  }

  const listOf = (kind: string, list: unknown) => {
    if (!['calls', 'reasoning', 'endOfTurn'].includes(kind))
      throw new TypeError(`options.markers has no ${kind}, only calls, reasoning and endOfTurn`)
    if (!Array.isArray(list) || list.length > MAX_MARKERS)
      throw new TypeError(`options.markers.${kind} must be an array of at most ${MAX_MARKERS}`)
    return Array.from(list, (entry, index) => entryOf(kind, entry, `options.markers.${kind}[${index}]`))
  }
  const given = Object.entries(option).filter(([, list]) => list !== undefined)
  return Object.fromEntries(given.map(([kind, list]) => [kind, listOf(kind, list)]))
}
