// The pieces of JSON Schema that the presets are written in.

/** A preset's tool. Its schema is plain JSON Schema. */
export interface PresetTool {
  readonly name: string
  readonly parameters: Readonly<Record<string, unknown>>
}

export const string = { type: 'string' }
export const nonEmpty = { type: 'string', minLength: 1 }
export const strings = { type: 'array', items: string }
export const boolean = { type: 'boolean' }
export const integer = { type: 'integer' }
export const number = { type: 'number' }

export function between(minimum: number, maximum: number): object {
  return { type: 'number', minimum, maximum }
}

export function object(properties: Record<string, object>, required?: string[]): Record<string, unknown> {
  return required ? { type: 'object', properties, required } : { type: 'object', properties }
}
