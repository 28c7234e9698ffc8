// Tools as users have them, brought to one shape.

import { wrongType } from '../checks'
import { toJson } from './to-json'
import type { Tool, ToolDefinition } from './types'

export interface PlainTool {
  name: string
  description?: string
  /** Its JSON Schema, as text. */
  schema: string
}

interface StandardSchema {
  '~standard'?: { jsonSchema?: { input?(options: { target: string }): unknown } }
}

const MAX_SCHEMA_LENGTH = 4 * 1024 * 1024
const NO_ARGUMENTS = { type: 'object', properties: {} }

export function plainTools(tools: readonly Tool[]): PlainTool[] {
  if (!Array.isArray(tools)) throw wrongType('options.tools', 'an array', tools)
  return Array.from(tools, plainTool)
}

function plainTool(tool: Tool, index: number): PlainTool {
  const definition = (tool && typeof tool === 'object' && 'function' in tool ? tool.function : tool) as ToolDefinition
  if (!definition || typeof definition !== 'object') throw wrongType(`tools[${index}]`, 'an object', definition)
  const { name, description } = definition
  if (typeof name !== 'string') throw wrongType(`tools[${index}].name`, 'a string', name)
  if (name.trim() === '') throw new TypeError(`tools[${index}].name must not be blank`)
  try {
    const schema = toJson(
      'its schema',
      jsonSchema(definition.parameters ?? definition.inputSchema ?? definition.input_schema),
      MAX_SCHEMA_LENGTH,
    )
    return typeof description === 'string' ? { name, description, schema } : { name, schema }
  } catch (cause) {
    throw new TypeError(`tool ${JSON.stringify(name)}: ${(cause as Error).message}`, { cause })
  }
}

function jsonSchema(schema: unknown): unknown {
  if (schema === undefined || schema === null) return NO_ARGUMENTS
  const standard = (schema as StandardSchema)['~standard']
  if (standard?.jsonSchema?.input) return standard.jsonSchema.input({ target: 'draft-2020-12' })
  if (standard || typeof (schema as { safeParse?: unknown }).safeParse === 'function') {
    throw new TypeError('its schema does not offer Standard JSON Schema. Convert it, and pass the JSON Schema')
  }
  if (typeof schema !== 'object' || Array.isArray(schema)) throw wrongType('its schema', 'an object', schema)
  // The AI SDK's `jsonSchema()` wraps the schema so.
  return 'jsonSchema' in schema ? schema.jsonSchema : schema
}

export function requiredArguments({ schema }: PlainTool): string[] {
  const { required } = JSON.parse(schema) as { required?: unknown }
  return Array.isArray(required) ? required : []
}
