import type { PlainTool } from './tools'
import type { Dialect } from './types'

const TAG_RULES = [
  'Write a string as it is: do not quote or escape it. If it holds its own closing tag, wrap it in <![CDATA[ and ]]>.',
  'Write arrays and objects as JSON.',
]
const JSON_RULES = ['Write strict JSON: double quotes, and \\n for a line break inside a string.']

const RULES: Partial<Record<Dialect, readonly string[]>> = {
  xml: ["The outer tag is the tool's name, and each inner tag is one argument.", ...TAG_RULES],
  'qwen3-coder': TAG_RULES,
  invoke: TAG_RULES,
  dsml: TAG_RULES,
  glm: TAG_RULES,
  'kimi-k3': TAG_RULES,
  pythonic: ['Name every argument, and write its value as a Python literal.'],
}

/** Writes a call without checking it. */
export type Sketch = (name: string, args: Record<string, unknown>) => string

export function toolsPrompt(tools: readonly PlainTool[], dialect: Dialect, sketch: Sketch): string {
  // One JSON line for each tool, so that no description can pass for an instruction of ours.
  const definitions = tools.map(({ name, description, schema }) =>
    JSON.stringify({ name, description, parameters: JSON.parse(schema) as unknown }),
  )
  const rules = [
    "Put the tool's name in place of TOOL, and give every required argument under its own name.",
    ...(RULES[dialect] ?? JSON_RULES),
    'Write the call on lines of its own, outside code fences and reasoning. Then stop, and wait for its result.',
  ]
  return [
    '# Tools',
    'You can call these tools. Each line gives one, with the JSON Schema of its arguments.',
    definitions.join('\n'),
    'Write a call in this form:',
    // Small models copy a real tool's example. This one names no tool, so a copy of it cannot run.
    sketch('TOOL', { ARGUMENT: 'value' }),
    rules.map((rule) => `- ${rule}`).join('\n'),
  ].join('\n\n')
}
