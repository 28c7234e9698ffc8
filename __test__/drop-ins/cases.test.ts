// The recorded results of the functions that the drop-ins replace, and the listed improvements on them.

import { readFileSync } from 'node:fs'
import * as toolxml from 'toolxml'
import { expect, test } from 'vitest'

interface Case {
  id: string
  fn:
    | 'parseToolXML'
    | 'coercePrimitive'
    | 'parseXmlObject'
    | 'extractStringDeep'
    | 'toStringArrayFlexible'
    | 'parseAssistantMessageV2'
  input: string
  expected?: unknown
}

const cases: Case[] = readFileSync('__test__/cases/drop-ins.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line, (_, value) => (value === '<id>' ? expect.stringMatching(/^[\w-]{8}$/) : value)))

test.each(cases)('$id', ({ fn, input, expected }) => {
  expect(toolxml[fn](input)).toStrictEqual(expected)
})
