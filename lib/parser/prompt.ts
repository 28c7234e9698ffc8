import { optionalArguments, placeholder, type PlainTool, requiredArguments } from './tools'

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
  const isPlainXml = sketch('TOOL', {}).startsWith('<TOOL>')
  return [
    '# Tools',
    'You can call these tools. Each line gives one, with the JSON Schema of its arguments.',
    definitions.join('\n'),
    ...(isPlainXml ? formsOfEach(tools, sketch) : generalForm(sketch)),
    'Use only values that you were given. If a call needs the result of another, wait for that result.',
  ].join('\n\n')
}

/** Small models copy a real tool's example. This one names no tool, so a copy of it cannot run. */
function generalForm(sketch: Sketch): string[] {
  const body = bodyOf(sketch)
  const hasTags = sketch('TOOL', {}).includes('<')
  const lead = `If the request needs a tool, reply with only the call. Write it in this form${hasTags ? ', with its tags' : ''}:`
  // Every model knows JSON, and rules about it only drew a small one away from the request.
  if (body === 'json') return [lead, sketch('TOOL', { ARGUMENT: 'value' })]

  const rules = listed(
    "Put the tool's name in place of TOOL, and give every required argument under its own name.",
    'LIST and OBJECT show how to write an argument that is an array or an object. Give only arguments that the tool has.',
    RULES[body],
  )
  return [
    lead,
    sketch('TOOL', { ARGUMENT: 'value', LIST: ['first', 'second'], OBJECT: { Color: 'red', Size: 2 } }),
    rules,
  ]
}

/** Where the names are the tags, a small model takes `<TOOL>` for a real one. A copied mark is refused, and never runs. */
function formsOfEach(tools: readonly PlainTool[], sketch: Sketch): string[] {
  const formOf = (tool: PlainTool) => {
    const { properties } = JSON.parse(tool.schema) as { properties?: Record<string, { type?: unknown } | null> }
    const mark = (key: string) => (properties?.[key]?.type === 'array' ? [placeholder(key)] : placeholder(key))
    const keys = [...requiredArguments(tool), ...optionalArguments(tool)].filter(isWord)
    return sketch(tool.name, Object.fromEntries(keys.map((key) => [key, mark(key)])))
  }
  return [
    'If the request needs a tool, reply with only its call, in tags. Put a real value in place of each FILL_IN mark:',
    ...tools.filter(({ name }) => isWord(name)).map(formOf),
    listed('Leave out an optional argument for which you have no value.', RULES.tags),
  ]
}

/** Outside its JSON line, any other name could pass for an instruction. */
function isWord(name: string): boolean {
  return /^[^\s<>]{1,64}$/.test(name)
}

function listed(...rules: string[]): string {
  return rules.map((rule) => `- ${rule}`).join('\n')
}
