// Set `SEED` and `RUNS` for a longer search.

import { expect, test } from 'vitest'
import { searchFiles } from '../../eval/searches/files-search'
import { generatedSamples } from '../../eval/searches/samples'

const tally = searchFiles(generatedSamples())
const shown = (rows, verdict) => JSON.stringify(tally.examples(rows, verdict), null, 1)

test.each(['well formed', 'cut', 'closer forgotten', 'closer misspelt', 'half escaped', 'streamed'])(
  'no value comes back changed: %s',
  (row) => expect(tally.examples(new RegExp(`^${row}`), 'wrong')).toEqual([]),
)

test('JSON with nothing escaped comes back changed in at most 2%', () => {
  expect(tally.share(/^unescaped/, 'wrong'), shown(/^unescaped/, 'wrong')).toBeLessThanOrEqual(0.02)
})

test('no call is lost, whatever the damage', () => {
  expect(tally.examples(/^(well formed|closer|half escaped|unescaped)/, 'lost')).toEqual([])
})

test('a well-formed edit keeps the space at its edges', () => {
  expect(tally.examples(/^well formed, edit/, 'edge space')).toEqual([])
})

test('a well-formed call with an ordinary file needs no retry', () => {
  expect(tally.examples(/^well formed.*ordinary$/, 'retry')).toEqual([])
})

// Some of these files hold the closing tag of the call that writes them.
test('a well-formed call with a file that quotes call markup seldom needs a retry', () => {
  expect(tally.share(/^well formed.*quoting$/, 'retry'), shown(/^well formed.*quoting$/, 'retry')).toBeLessThanOrEqual(
    0.017,
  )
})

test.each(['document', 'call after a document'])('a %s is read as it was written', (row) => {
  expect(tally.examples(new RegExp(`^${row}`), 'retry', 'lost', 'edge space', 'wrong')).toEqual([])
})
