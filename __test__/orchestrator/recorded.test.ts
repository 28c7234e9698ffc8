// The mapper and its helpers give the recorded results of the code that they replace, but for its known defects.

import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  createProposalMapper,
  normalizeEditsPayload,
  toClassWhitelist,
  type MapperExtras,
  type MapperInput,
} from 'toolxml/orchestrator'
import { describe, expect, test } from 'vitest'

interface Recorded {
  expected: { proposals: Record<string, unknown>[] } & Record<string, unknown>
  hostCalls?: { fn: string; args: unknown[] }[]
}

interface ProposalCase extends Recorded {
  id: string
  name: string
  args: Record<string, unknown>
  input: MapperInput
  msg: string
  extras?: MapperExtras
  host?: { scriptSources?: Record<string, string> }
  trackerAfter?: MapperExtras['geometryTracker']
  quirk?: string
}

function load<Case>(file: string): Case[] {
  const lines = readFileSync(join(__dirname, '../cases', file), 'utf8')
    .trim()
    .split('\n')
  return lines.map((line) => JSON.parse(line))
}

function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze)
  return value
}

/** The right result for each defect, worked out from the recorded one. */
const CORRECTIONS: Record<string, (recorded: ProposalCase) => Recorded> = {
  'phantom-model': ({ expected: { proposals } }) => ({
    expected: { proposals: [{ ...proposals[0], ops: (proposals[0].ops as unknown[]).slice(1) }] },
  }),
  'wrong-base': ({ args, host, expected }) => {
    const path = args.path as string
    const baseText = host?.scriptSources?.[path] ?? ''
    const [file] = expected.proposals[0].files as object[]
    const [firstLine] = baseText.split('\n')
    const safety = {
      beforeHash: createHash('sha1').update(baseText).digest('hex'),
      baseText,
      anchors: { startLineText: firstLine, endLineText: firstLine },
    }
    const recorded = baseText ? [{ fn: 'recordScriptSource', args: [path, `-- crane\n${baseText}`] }] : []
    return {
      expected: { proposals: [{ ...expected.proposals[0], files: [{ ...file, safety }], safety }] },
      hostCalls: [{ fn: 'getScriptSource', args: [path] }, ...recorded],
    }
  },
  'duplicate-script': ({ input, args }) => ({
    expected: { proposals: [], contextResult: { ...input.context?.activeScript, created: false } },
    hostCalls: [{ fn: 'getScriptSource', args: [args.path] }],
  }),
  'weak-delete-guard': () => ({ expected: { proposals: [] } }),
  'no-split': ({ expected: { proposals } }) => ({
    expected: { proposals: [{ ...proposals[0], search: { query: 'net', tags: ['rope', 'fishing'], limit: 6 } }] },
  }),
  'empty-is-zero': () => ({ expected: { proposals: [], missingContext: 'Need assetId to insert asset.' } }),
}

const map = createProposalMapper({ id: () => '<id>' })

test.each(load<ProposalCase>('proposals.jsonl'))('$id', (recorded) => {
  const { name, args, input, msg, extras, host, quirk } = recorded
  const calls: Recorded['hostCalls'] = []
  const spy =
    (fn: string) =>
    (...given: unknown[]) => {
      calls.push({ fn, args: given })
      return host?.scriptSources?.[given[0] as string]
    }
  const callbacks = ['getScriptSource', 'recordScriptSource', 'recordPlanStart', 'recordPlanUpdate']
  const given = extras && { ...extras, ...Object.fromEntries(callbacks.map((fn) => [fn, spy(fn)])) }

  const result = map(name, deepFreeze(args), deepFreeze(input), msg, given)

  const { expected, hostCalls = [] } = quirk ? CORRECTIONS[quirk](recorded) : recorded
  // As text, so that the order of keys counts.
  expect(JSON.stringify(result, null, 1)).toBe(JSON.stringify(expected, null, 1))
  expect(calls).toEqual(hostCalls)
  expect(extras?.geometryTracker).toEqual(recorded.trackerAfter)
})

describe('edit helpers', () => {
  const helpers: Record<string, (arg: unknown) => unknown> = {
    toClassWhitelist,
    normalizeEditsPayload,
    // It is not exported: the edit handler shows what it gives.
    toEditArray(edits) {
      const [proposal] = map('apply_edit', { path: 'a.lua', edits }, {}, '').proposals
      return proposal?.type === 'edit' ? proposal.diff.edits : null
    },
  }

  test.each(load<{ id: string; fn: string; arg: unknown; expected?: unknown }>('edit-helpers.jsonl'))(
    '$id',
    ({ fn, arg, expected }) => expect(helpers[fn](arg)).toStrictEqual(expected),
  )
})
