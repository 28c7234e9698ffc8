// The rules for the arguments of `search_assets`, which hold both before validation and in the handler.

import { toStringArrayFlexible } from '../drop-ins/leaves'

const MAX_TAGS = 16
const DEFAULT_LIMIT = 6
const MAX_LIMIT = 50

export function searchTags(tags: unknown): string[] | undefined {
  return toStringArrayFlexible(tags)?.slice(0, MAX_TAGS)
}

export function searchLimit(limit: unknown): number {
  const number = typeof limit === 'string' ? Number(limit) : limit
  if (typeof number !== 'number' || !Number.isFinite(number) || number <= 0) return DEFAULT_LIMIT
  return Math.min(Math.max(Math.floor(number), 1), MAX_LIMIT)
}
