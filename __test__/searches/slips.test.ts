// Set `SEED` and `RUNS` for a longer search.

import { describe, expect, test } from 'vitest'
import { searchSlips } from '../../eval/searches/slips-search'

const tally = searchSlips()
const shown = (rows, verdict) => JSON.stringify(tally.examples(rows, verdict), null, 1)

describe.each([
  ['as models write it', 'written'],
  ['as render writes it, in every dialect', 'rendered'],
])('a reply %s', (_, source) => {
  const [one, two] = ['one slip', 'two slips'].map((slips) => new RegExp(`^${slips}, ${source} `))

  test('with one slip gives no wrong call', () => expect(tally.examples(one, 'wrong')).toEqual([]))

  test('with one slip loses a call in under 0.2%', () => {
    expect(tally.share(one, 'lost'), shown(one, 'lost')).toBeLessThan(0.002)
  })

  test('with one slip has a call taken for a quotation in under 1%', () => {
    expect(tally.share(one, 'quoted'), shown(one, 'quoted')).toBeLessThan(0.01)
  })

  test('with two slips gives a wrong call in under 0.2%', () => {
    expect(tally.share(two, 'wrong'), shown(two, 'wrong')).toBeLessThan(0.002)
  })
})

// A parser that refused everything would pass the rest.
test('32% of replies with one slip need no retry', () => {
  expect(Math.round(100 * tally.share(/^one slip, written/, 'right'))).toBeGreaterThanOrEqual(32)
})

test.each(['streamed', 'repaired'])('a reply with slips gives the same calls when %s', (row) => {
  expect(tally.examples(new RegExp(`^${row}$`), 'wrong')).toEqual([])
})
