// The preset's schemas, flattened: which arguments each tool takes, and which it needs.

import { presets } from '../presets'

/** The part of JSON Schema that the preset uses. */
export interface Schema {
  type?: string
  enum?: string[]
  minLength?: number
  items?: Schema
  properties?: Record<string, Schema>
  required?: string[]
  allOf?: Schema[]
  anyOf?: Schema[]
}

export interface Signature {
  properties: Map<string, Schema>
  required: string[]
  /** The required argument that the app fills in when it is absent, from the user's selection or open script. */
  target?: string
}

export const signatures: ReadonlyMap<string, Signature> = new Map(
  presets.orchestrator.map(({ name, parameters }) => {
    const required = requiredOf(parameters)
    const target = required.find((argument) => argument === 'path' || argument === 'parentPath')
    return [name, { properties: new Map(propertiesOf(parameters)), required, target }]
  }),
)

function propertiesOf({ properties = {}, allOf = [], anyOf = [] }: Schema): [string, Schema][] {
  return [...Object.entries(properties), ...[...allOf, ...anyOf].flatMap(propertiesOf)]
}

/** Of alternatives the first counts: `parent` is only another name for `parentPath`. */
function requiredOf({ required = [], allOf = [], anyOf = [] }: Schema): string[] {
  return [...required, ...[...allOf, ...anyOf.slice(0, 1)].flatMap(requiredOf)]
}
