// Set `SEED` and `RUNS` for a longer search.

import { describe, expect, test } from 'vitest'
import { searchHarm } from '../../eval/searches/harm-search'

const tally = searchHarm(100)
const harmIn = (rows: string) => tally.examples(new RegExp(`^${rows}`), 'retry', 'lost', 'wrong')

describe.each(['file', 'answer', 'markdown', 'mention', 'example'])('%s', (kind) => {
  test('stays text, and loses no character', () => expect(harmIn(`alone: ${kind}`)).toEqual([]))

  test('reads the same in any chunks', () => expect(harmIn(`streamed: ${kind}`)).toEqual([]))

  test('does not block a native call', () => expect(harmIn(`beside a native call: ${kind}`)).toEqual([]))
})

test('a call after ordinary text runs', () => expect(harmIn('before a call')).toEqual([]))

test('strict JSON that fits its schema comes back exactly, as a native call', () => {
  expect(harmIn('native call')).toEqual([])
})
