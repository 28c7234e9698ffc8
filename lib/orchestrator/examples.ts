// What guidance shows the model of a refused call.

import { wordsOf } from '../drop-ins/refusal'
import { placeholder } from '../parser/tools'
import type { ToolCall, XmlIssue } from '../parser/types'
import { type Schema, signatures } from './signatures'

/** The call's known arguments, with placeholders for the `doubtful` ones and for required ones that it lacks. */
export function exampleArgs(
  { name, args }: Pick<ToolCall, 'name' | 'args'>,
  ...doubtful: (string | undefined)[]
): ToolCall['args'] {
  const { properties, required } = signatures.get(name)!
  const example: ToolCall['args'] = {}
  for (const [argument, schema] of properties) {
    const isLacking = required.includes(argument) && args[argument] === undefined
    if (isLacking || doubtful.includes(argument)) example[argument] = outline(schema, argument)
    else if (args[argument] !== undefined) example[argument] = args[argument]
  }
  return example
}

/** An example that is the refused call itself, spaces aside, teaches nothing. */
export function withoutEcho(issue: XmlIssue, written: string): XmlIssue {
  const { example, ...rest } = issue
  const squeezed = (text: string) => text.replace(/\s+/g, '')
  const isEcho = example && written.length < 2 * example.length && squeezed(written) === squeezed(example)
  return isEcho ? rest : issue
}

/** The schema that reads an enum also lets other spellings through, which the model need not hear of. */
export function withPresetValues(issue: XmlIssue): XmlIssue {
  const { code, tool = '', argument = '' } = issue
  const values = code === 'not_in_enum' && signatures.get(tool)?.properties.get(argument)?.enum
  if (!values) return issue
  const detail = values.map((value) => JSON.stringify(value)).join(', ')
  return { ...issue, suggestion: wordsOf({ code, argument, detail }, tool)[1] }
}

/** A value of the schema's shape, made of placeholders. */
function outline({ items, properties, anyOf }: Schema, name: string): unknown {
  if (anyOf) return outline(anyOf[0], name)
  if (items) return [outline(items, name)]
  if (!properties) return placeholder(name)
  return Object.fromEntries(Object.entries(properties).map(([key, inner]) => [key, outline(inner, key)]))
}
