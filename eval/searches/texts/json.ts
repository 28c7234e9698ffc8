// Schemas with values that fit them. Their keys and strings are those that a repair could mistake for a slip.

import type { Random } from '../random'
import { fill } from './fill'

export interface Typed {
  schema: object
  value(): unknown
}

const KEYS =
  `arguments args parameters input name names function tool type value item items properties content text command
file_path filePath FilePath query limit id tool_calls description`.split(/\s/)
const UNDECLARED = ['Query', 'file-path', 'limits', 'params', 'kwargs', 'contnet']

// prettier-ignore
const STRINGS = [
  '', ' ', ' %word% ', '\n%word%\n', '%word%\r\n', 'null', 'None', 'true', '%number%', '[1, 2]', '{"%name%": 1}', '"%word%"', "it\\'s",
  '%file%', 'C:\temp\new', 'A:\tone\ttwo', 'a\\nb', 'a\\nb\nc', '\\u00e9', 'snake\\_case', '&amp; &lt;', '<![CDATA[%word%]]>', '\0\u2028',
  '`%word%`', '```\n%word%\n```', '<value>%word%</value>', '<query>%word%</query>', '...', 'TODO', 'a, b', '- a\n- b',
  'Guidance writes __FILL_IN_%name%__ there.', '%verb%(%name%="x")', '{"name": "%verb%", "arguments": {}}',
]
const NUMBERS = [0, -1, 7, 2 ** 31, Number.MAX_SAFE_INTEGER]

/** `text` makes a long string, such as a file. */
export function typedObject(random: Random, text: () => string, depth = 2): Typed {
  const keys = [...new Set(Array.from({ length: random.below(5) }, () => random.pick(KEYS)))]
  const members = keys.map((key) => ({ key, isRequired: random.chance(50), ...typed(random, text, depth) }))
  // Unless a schema says that it takes other keys, one that is like a listed key is a slip.
  const others = random.pick([undefined, false, true, true])
  return {
    schema: {
      type: 'object',
      properties: Object.fromEntries(members.map(({ key, schema }) => [key, schema])),
      required: members.filter(({ isRequired }) => isRequired).map(({ key }) => key),
      additionalProperties: others,
    },
    value() {
      const given = members.filter(({ isRequired }) => isRequired || random.chance(60))
      const entries = given.map(({ key, value }) => [key, value()])
      const other = others ? random.pick([...UNDECLARED, ...KEYS]) : 'note'
      if (others !== false && !keys.includes(other) && random.chance(20))
        entries.push([other, typed(random, text, others ? depth : 0).value()])
      return Object.fromEntries(entries)
    },
  }
}

function typed(random: Random, text: () => string, depth: number): Typed {
  const inner = () => typed(random, text, depth - 1)
  const string = () => (random.chance(15) ? text() : fill(random.pick(STRINGS), random))
  const scalars: (() => Typed)[] = [
    () => ({ schema: { type: 'string' }, value: string }),
    () => ({ schema: { type: 'string' }, value: string }),
    () => ({ schema: { type: ['string', 'null'] }, value: () => (random.chance(40) ? null : string()) }),
    () => ({ schema: { type: 'integer' }, value: () => random.pick(NUMBERS) }),
    () => ({ schema: { type: 'number' }, value: () => random.pick([0.1, -2.5e-7, 1.5e300, ...NUMBERS]) }),
    () => ({ schema: { type: 'boolean' }, value: () => random.chance(50) }),
    () => ({ schema: { enum: ['on', 'On', '1', 1, null] }, value: () => random.pick(['on', 'On', '1', 1, null]) }),
  ]
  const nested: (() => Typed)[] = [
    () => typedObject(random, text, depth - 1),
    () => ({ schema: {}, value: () => inner().value() }),
    () => ({ schema: { type: 'object' }, value: () => typedObject(random, text, depth - 1).value() }),
    ({ schema, value } = inner()) => ({
      schema: { type: 'array', items: schema },
      value: () => Array.from({ length: random.below(3) }, value),
    }),
    (branches = [inner(), inner()]) => ({
      schema: { anyOf: branches.map(({ schema }) => schema) },
      value: () => random.pick(branches).value(),
    }),
  ]
  return random.pick(depth > 0 ? [...scalars, ...nested] : scalars)()
}
