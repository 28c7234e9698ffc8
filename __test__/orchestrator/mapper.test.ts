// What the recorded cases do not show: the host, the types, and arguments of any shape.

import fc from 'fast-check'
import { presets } from 'toolxml'
import {
  createProposalMapper,
  normalizeEditsPayload,
  normalizeToolArgs,
  proposalHandlers,
  toClassWhitelist,
} from 'toolxml/orchestrator'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { edit, input, schemas, SCRIPT } from './app'
import { runs } from '../parser/support'

const map = createProposalMapper()

describe('the host', () => {
  test('an id is a prefix, a random part and the time', () => {
    const [{ id }] = map('complete', { summary: 'Done.' }, {}, '').proposals
    expect(id).toMatch(/^done_[0-9a-z]{1,6}_[0-9a-z]+$/)
    expect(Date.now() - parseInt(id.split('_')[2], 36)).toBeLessThan(60_000)
  })

  test('adds and overrides handlers, for its own mapper only', () => {
    const own = createProposalMapper<{ id: string; type: 'sound'; volume: unknown }>({
      id: (prefix) => `${prefix}-1`,
      handlers: {
        play_sound: ({ args, id }) => ({ proposals: [{ id: id('asset'), type: 'sound', volume: args.volume }] }),
        search_assets: (call) => proposalHandlers.search_assets({ ...call, args: { ...call.args, limit: 1 } }),
      },
    })
    expect(own('play_sound', { volume: 3 }, {}, '').proposals).toEqual([{ id: 'asset-1', type: 'sound', volume: 3 }])
    expect(own('search_assets', { limit: 9 }, {}, '').proposals).toMatchObject([{ search: { limit: 1 } }])
    expect(map('play_sound', {}, {}, '')).toEqual({ proposals: [] })
    expect(map('search_assets', { limit: 9 }, {}, '').proposals).toMatchObject([{ search: { limit: 9 } }])
  })

  test.each([
    [null, 'host must be an object'],
    [{ id: 'a' }, 'host.id must be a function'],
    [{ handlers: { a: 1 } }, 'host.handlers.a must be a function'],
  ])('%j is refused', (host, message) => {
    expect(() => createProposalMapper(host as never)).toThrow(message)
  })
})

describe('the handlers', () => {
  test.each(['constructor', '__proto__', 'toString', 'Complete'])('%s is no tool', (name) => {
    expect(map(name, { summary: 'Done.' }, {}, '')).toEqual({ proposals: [] })
  })

  test.each([
    'game.Players',
    ' game.Lighting ',
    'game.["My Service"]',
    'game["Players"]',
    'Workspace',
    'game.Workspace.',
  ])('%j is never deleted, named or selected', (path) => {
    expect(map('delete_instance', { path }, {}, '')).toEqual({ proposals: [] })
    expect(map('delete_instance', {}, { context: { selection: [{ path }] } }, '')).toEqual({ proposals: [] })
  })

  test.each(['game.Workspace["My Part"]', 'game.Workspace.["A.B"]', 'game.Workspace:FindFirstChild("A")'])(
    '%j may be deleted',
    (path) => expect(map('delete_instance', { path }, {}, '').proposals).toMatchObject([{ ops: [{ path }] }]),
  )

  test.each([[undefined], [''], [' '], [[]], ['five'], [Infinity], [{ toString: 1 }]])(
    '%o is no asset id',
    (assetId) => {
      expect(map('insert_asset', { assetId }, {}, '').missingContext).toBe('Need assetId to insert asset.')
    },
  )

  test('what is unset is undefined, and props are the very object that was given', () => {
    expect(map('search_assets', { query: 'a', tags: null }, {}, '').proposals[0]).toHaveProperty(
      'search.tags',
      undefined,
    )
    const props = { b: 1, a: 2 }
    const [proposal] = map('set_properties', { path: 'a', props }, {}, '').proposals
    expect(proposal.type === 'object_op' && proposal.ops[0].op === 'set_properties' && proposal.ops[0].props).toBe(
      props,
    )
  })

  test('only a creation in the workspace reads the scene', () => {
    const context = Object.defineProperty({ ...input.context }, 'scene', { get: expect.unreachable })
    expect(map('apply_edit', { edits: `[${edit(0, 'a')}]` }, { context }, '').proposals).toHaveLength(1)
    expect(map('delete_instance', {}, { context }, '').proposals).toHaveLength(1)
  })

  test('the cache, which holds earlier edits, wins when the active script is opened', () => {
    const { contextResult } = map('open_or_create_script', { path: SCRIPT }, input, '', {
      getScriptSource: () => 'new',
    })
    expect(contextResult).toEqual({ path: SCRIPT, text: 'new', created: false })
  })
})

describe('arguments of any shape', () => {
  const names = presets.orchestrator.map(({ name }) => name)
  const keys = JSON.stringify(presets.orchestrator).match(/(?<=")\w+(?=":\{"(type|anyOf))/g)!
  const key = fc.constantFrom(...keys, 'value', 'Path', 'files', 'Source', 'toString', 'valueOf', '__proto__')
  const text = fc.constantFrom(
    '',
    ' ',
    'null',
    'final',
    '12',
    'a, b',
    '[1]',
    '["a',
    '<value>a</value>',
    SCRIPT,
    edit(0, '"'),
  )
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { depthSize: 'small' },
      fc.oneof(text, fc.string(), fc.integer(), fc.boolean(), fc.constantFrom(null, 0.5, JSON.parse(edit(1, 'a')))),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { maxKeys: 3 }),
    ),
  }))
  const call = fc.constantFrom(...presets.orchestrator).chain(({ name, parameters }) => {
    const own = keys.filter((each) => JSON.stringify(parameters).includes(`"${each}"`))
    return fc.tuple(
      fc.constant(name),
      fc.dictionary(fc.oneof(fc.constantFrom('value', ...own), key), value, { maxKeys: 6 }),
    )
  })
  const SEEDED = runs(2000)

  const [string, number, props] = [z.string(), z.number(), z.record(z.string(), z.unknown())]
  const position = z.object({ line: number, character: number })
  const op = z.union([
    z.object({ op: z.literal('create_instance'), className: string, parentPath: string, props: props.optional() }),
    z.object({ op: z.literal('set_properties'), path: string, props }),
    z.object({ op: z.literal('rename_instance'), path: string, newName: string }),
    z.object({ op: z.literal('delete_instance'), path: string.min(1) }),
  ])
  const wellFormed = z.union([
    z.object({ diff: z.object({ edits: z.array(z.object({ start: position, end: position, text: string })).min(1) }) }),
    z.object({ ops: z.array(op).min(1) }),
    z.object({ search: z.object({ query: string.min(1), tags: z.array(string).optional(), limit: z.int().min(1) }) }),
    z.object({ insert: z.object({ assetId: number }) }),
    z.object({ generate3d: z.object({ prompt: string }) }),
    z.object({ summary: string.min(1) }),
  ])

  test('nothing throws, and what passes validation gives a whole proposal or none', () => {
    let proposed = 0
    const property = fc.property(call, ([name, args]) => {
      expect(map(name, args, input, '').proposals.length).toBeLessThan(2)
      Object.values(args).forEach((each) => [toClassWhitelist(each), normalizeEditsPayload(each)])
      const normal = normalizeToolArgs(name, args)
      if (!schemas.get(name)!.safeParse(normal).success) return
      for (const proposal of map(name, normal, input, '').proposals) {
        expect(wellFormed.safeParse(proposal).success).toBe(true)
        proposed++
      }
    })
    fc.assert(property, SEEDED)
    expect(proposed).toBeGreaterThan(40)
  })

  test('normalizeToolArgs is pure and idempotent', () => {
    const property = fc.property(call, ([name, args]) => {
      const before = JSON.stringify(args)
      const once = normalizeToolArgs(name, args)
      expect(JSON.stringify(args)).toBe(before)
      expect(JSON.stringify(normalizeToolArgs(name, once))).toBe(JSON.stringify(once))
    })
    fc.assert(property, SEEDED)
  })

  test.each(names)('%s survives absent arguments and input', (name) => {
    expect(
      map(name, null as never, undefined as never, undefined as never, null as never).proposals.length,
    ).toBeLessThan(2)
    expect(normalizeToolArgs(name, null as never)).toEqual({})
  })

  test('cyclic and widely shared steps are walked once', () => {
    const cyclic: unknown[] = Array.from({ length: 2000 })
    const shared = [1, 2, 3, 4, 5].reduce<unknown>((inner) => Array.from({ length: 400 }, () => inner), 'a')
    for (const steps of [cyclic.fill(cyclic), shared as unknown[]]) {
      expect(schemas.get('start_plan')!.safeParse(normalizeToolArgs('start_plan', { steps })).success).toBe(false)
      expect(map('start_plan', { steps }, {}, '').contextResult?.steps).toHaveLength(steps.length)
    }
  })

  test('a key named __proto__ stays a key', () => {
    const args = JSON.parse('{"summary": "a", "__proto__": {"admin": true}}')
    expect(Object.keys(normalizeToolArgs('complete', args))).toEqual(['summary', '__proto__'])
    expect(Object.keys(toClassWhitelist('__proto__ Seat')!)).toEqual(['__proto__', 'Seat'])
  })

  test('salvage keeps lone surrogates, and gets through a megabyte of braces', () => {
    expect(normalizeEditsPayload(edit(0, '"\ud83d" é'))).toMatchObject([{ text: '"\ud83d" é' }])
    for (const unit of ['{', '{}', '"start"', ',"']) {
      expect(normalizeEditsPayload(`{"text":"${unit.repeat(500_000)}"x}`)).toBeUndefined()
    }
  })
})
