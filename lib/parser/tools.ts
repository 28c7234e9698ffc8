// Tools as users have them, brought to one shape.

import { wrongType } from '../checks'
import { fieldsOf, isObject, isSchema, jsonSchemaOf, type Validate, validatorOf } from './schemas'
import { toJson } from './to-json'
import type { ToolList, ToolRecord } from './types'

export interface PlainTool {
  name: string
  description?: string
  /** Its JSON Schema, as text. */
  schema: string
  /** The validator that came with its schema. */
  validate?: Validate
}

const MAX_SCHEMA_LENGTH = 4 * 1024 * 1024
const NO_ARGUMENTS = '{"type":"object","properties":{}}'
const SCHEMA_KEYS = ['parameters', 'inputSchema', 'input_schema', 'parametersJsonSchema', 'schema']
/** Keys whose schema describes something other than the arguments. */
const OTHER_SCHEMAS = /output|response|result|return|context|meta/i

export function plainTools(tools: ToolList | ToolRecord): PlainTool[] {
  if (Array.isArray(tools)) return addListed([], tools, 'tools')
  // A promise or a Map has no entries either, and would pass for a parser without tools.
  const entries = isObject(tools) ? Object.entries(tools) : []
  if (entries.length === 0) throw wrongType('options.tools', 'an array, or a record of one or more tools', tools)
  return entries.map(([name, tool]) => {
    const definition = isSchema(tool) ? { schema: tool } : unwrap(tool, `tools.${name}`)
    return plainTool(name, definition, 'a key of tools')
  })
}

/** Gemini groups its tools in `functionDeclarations`. */
function addListed(plain: PlainTool[], tools: readonly unknown[], listPlace: string): PlainTool[] {
  for (let index = 0; index < tools.length; index++) {
    const place = `${listPlace}[${index}]`
    const definition = unwrap(tools[index], place)
    const group = definition.functionDeclarations
    if (Array.isArray(group)) addListed(plain, group, `${place}.functionDeclarations`)
    else plain.push(plainTool(definition.name, definition, `${place}.name`))
  }
  return plain
}

/** OpenAI wraps a tool in `function`, and Bedrock in `toolSpec`. */
function unwrap(tool: unknown, place: string): Record<string, unknown> {
  const definition = isObject(tool) ? ('function' in tool ? tool.function : (tool.toolSpec ?? tool)) : tool
  if (!isObject(definition)) throw wrongType(place, 'an object', definition)
  if (definition.type !== 'custom' || !isObject(definition.custom)) return definition
  throw new TypeError(`tool ${JSON.stringify(definition.custom.name)}: a custom tool takes free text, not arguments`)
}

function plainTool(name: unknown, definition: Record<string, unknown>, place: string): PlainTool {
  if (typeof name !== 'string') throw wrongType(place, 'a string', name)
  if (name.trim() === '') throw new TypeError(`${place} must not be blank`)
  try {
    const schemas = schemasOf(definition)
    const schema = schemas.length > 0 ? toJson('its schema', jsonSchemaOf(schemas[0]), MAX_SCHEMA_LENGTH) : NO_ARGUMENTS
    const tool: PlainTool = { name, schema }
    if (typeof definition.description === 'string') tool.description = definition.description
    // A JSON Schema may have its validator beside it: `{ parameters: json, schema: zod3 }`.
    for (const each of schemas) tool.validate ??= validatorOf(each)
    return tool
  } catch (cause) {
    throw new TypeError(`tool ${JSON.stringify(name)}: ${(cause as Error).message}`, { cause })
  }
}

function schemasOf(definition: Record<string, unknown>): unknown[] {
  const schemas = SCHEMA_KEYS.map((key) => definition[key]).filter((schema) => schema !== undefined && schema !== null)
  if (schemas.length > 0) return schemas
  // A tool that had lost its schema would run with any arguments, or none.
  const holdsSchema = (value: unknown) => isSchema(value) || fieldsOf(value) !== undefined
  const stray = Object.keys(definition).find(
    (key) => key === 'properties' || (!OTHER_SCHEMAS.test(key) && holdsSchema(definition[key])),
  )
  if (stray === undefined) return schemas
  throw new TypeError(`${JSON.stringify(stray)} holds a schema, which is read only from ${SCHEMA_KEYS.join(', ')}`)
}

interface Requirements {
  properties?: object
  required?: unknown
  allOf?: Requirements[]
  anyOf?: Requirements[]
}

/** Guidance asks for these with every retry. */
const ARGUMENTS = new WeakMap<PlainTool, { required: string[]; optional: string[] }>()

function argumentsOf(tool: PlainTool): { required: string[]; optional: string[] } {
  if (ARGUMENTS.has(tool)) return ARGUMENTS.get(tool)!
  const root = JSON.parse(tool.schema) as Requirements
  const requiredBy = (part?: Requirements): string[] => [
    ...(Array.isArray(part?.required) ? part.required : []),
    ...[...(part?.allOf ?? []), ...(part?.anyOf?.slice(0, 1) ?? [])].flatMap(requiredBy),
  ]
  const [needed, declared] = [new Set(requiredBy(root)), Object.keys(root.properties ?? {})]
  const required = [...new Set([...declared.filter((name) => needed.has(name)), ...needed])]
  return ARGUMENTS.set(tool, { required, optional: declared.filter((name) => !needed.has(name)) }).get(tool)!
}

/** The arguments that a call needs, in the order of the schema. Of alternatives, those of the first. */
export function requiredArguments(tool: PlainTool): string[] {
  return argumentsOf(tool).required
}

export function optionalArguments(tool: PlainTool): string[] {
  return argumentsOf(tool).optional
}

/** What stands for a value in an example. The core refuses a call that holds it. */
export function placeholder(argument: string): string {
  return `__FILL_IN_${argument}__`
}
