// The figures of the searches. `__test__/searches` holds them to their bounds.

import { FILE_VERDICTS, searchFiles } from './files-search'
import { HARM_VERDICTS, searchHarm } from './harm-search'
import { generatedSamples, samplesIn } from './samples'
import { SLIP_VERDICTS, searchSlips } from './slips-search'
import type { Example } from './tally'

const SLIP_ROWS = {
  'one slip, as models write': /^one slip, written/,
  'one slip, as `render` writes': /^one slip, rendered/,
  'two slips, as models write': /^two slips, written/,
  'two slips, as `render` writes': /^two slips, rendered/,
}

const FILE_ROWS = {
  'well formed': /^well formed.*ordinary$/,
  'well formed, quoting call markup': /^well formed.*quoting$/,
  'cut anywhere': /^cut/,
  'closing tag forgotten': /^closer forgotten/,
  'closing tag misspelt': /^closer misspelt/,
  'JSON with raw line breaks or quotes': /^half escaped/,
  'JSON with nothing escaped': /^unescaped/,
  'a document alone': /^document, \w+$/,
  'a call after a document': /^call after/,
}

const HARM_ROWS = {
  'a source file': /^alone: file/,
  'an answer that shows code': /^alone: answer/,
  Markdown: /^alone: markdown/,
  'prose that mentions markers': /^alone: mention/,
  'a call as an example': /^alone: example/,
  'any of them beside a native call': /^beside a native call: (?!named)/,
  'any but an example before a call': /^before a call: (?!named)/,
  'a valid native call': /^native call/,
}

/** A named file may well hold a call, so what befalls those is counted and is not held to be harm. */
export function searchFigures(folders: string[]): { tables: string; harmed: Example[] } {
  const named = samplesIn(folders)
  const forNamed = (rows: Record<string, RegExp>) => (named.length > 0 ? rows : {})
  const harm = searchHarm(1000, named)
  const files = searchFiles([...generatedSamples(), ...named])
  const tables = [
    harm.table({ ...HARM_ROWS, ...forNamed({ 'a named file': /^alone: named/ }) }, HARM_VERDICTS),
    searchSlips().table(SLIP_ROWS, SLIP_VERDICTS),
    files.table({ ...FILE_ROWS, ...forNamed({ 'well formed, a named file': /^well formed.*named$/ }) }, FILE_VERDICTS),
  ]
  return { tables: tables.join('\n\n'), harmed: harm.examples(/(?<!named)$/, 'retry', 'lost', 'wrong') }
}
