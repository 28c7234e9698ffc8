import type { PlainTool } from './tools'

/** Writes a call without checking it. */
export type Sketch = (name: string, args: Record<string, unknown>) => string

/** How a dialect writes arguments. `quote-tokens` is JSON whose strings stand raw between two tokens. */
export type Body = 'tags' | 'json' | 'python' | 'quote-tokens'

const RULES: Record<Exclude<Body, 'json'>, string> = {
  tags: 'Write a string as it is: do not quote or escape it. If it holds its own closing tag, wrap it in <![CDATA[ and ]]>.',
  python: 'Name every argument, and write its value as a Python literal.',
  'quote-tokens': 'Write a string as it is, between the two marks that stand around value: do not escape it.',
}

/** Told from what the dialect makes of a quote and a boolean, so that a new dialect needs no entry here. */
export function bodyOf(sketch: Sketch): Body {
  const written = sketch('TOOL', { text: 'a"b', flag: true })
  if (written.includes('a\\"b')) return written.includes('True') ? 'python' : 'json'
  return written.includes('text:') ? 'quote-tokens' : 'tags'
}

/** The words were chosen with `npm run e2e:live`. Run it after changing one: small models turn on very little. */
export function toolsPrompt(tools: readonly PlainTool[], sketch: Sketch): string {
  // One JSON line for each tool, so that no description can pass for an instruction of ours.
  const definitions = tools.map(({ name, description, schema }) =>
    JSON.stringify({ name, description, parameters: JSON.parse(schema) as unknown }),
  )
  const hasTags = sketch('TOOL', {}).includes('<')
  return [
    '# Tools',
    'You can call these tools. Each line gives one, with the JSON Schema of its arguments.',
    definitions.join('\n'),
    `If the request needs a tool, reply with only the call. Write it in this form${hasTags ? ', with its tags' : ''}:`,
    formOf(sketch),
    'Use only values that you were given. If a call needs the result of another, wait for that result.',
  ].join('\n\n')
}

/** Small models copy a real tool's example. This one names no tool, so a copy of it cannot run. */
function formOf(sketch: Sketch): string {
  const body = bodyOf(sketch)
  // Every model knows JSON, and rules about it only drew a small one away from the request.
  if (body === 'json') return sketch('TOOL', { ARGUMENT: 'value' })

  const isPlainXml = sketch('TOOL', {}).startsWith('<TOOL>')
  // In plain XML a small model writes an object as tags even when it is shown JSON, and then invents `<key>` and `<value>`.
  const object = isPlainXml ? '<Color>red</Color>\n<Size>2</Size>' : { Color: 'red', Size: 2 }
  const rules = [
    "Put the tool's name in place of TOOL, and give every required argument under its own name.",
    'LIST and OBJECT show how to write an argument that is an array or an object. Give only arguments that the tool has.',
    ...(isPlainXml ? ["The outer tag is the tool's name, and each inner tag is one argument."] : []),
    RULES[body],
  ]
  const form = sketch('TOOL', { ARGUMENT: 'value', LIST: ['first', 'second'], OBJECT: object })
  return `${form}\n\n${rules.map((rule) => `- ${rule}`).join('\n')}`
}
