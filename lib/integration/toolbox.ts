// The tools of one request: the pipeline that reads their calls, and their text for a model that knows only text.

import type { XmlCorrectionPipeline } from '../correction/pipeline'
import { isObject } from '../parser/schemas'
import { DEFAULT_DIALECT, instructions, type Markup, shownCall, toolsSection } from '../turn/wording'
import type { Settings } from './options'

const JSON_TYPES = new Set<unknown>(['string', 'number', 'integer', 'boolean', 'array', 'object'])

export interface RequestTool {
  name: string
  description?: string
  /** JSON Schema. */
  parameters?: object
  examples?: readonly unknown[]
}

export class Toolbox {
  readonly pipeline: XmlCorrectionPipeline
  /** For each tool whose schema the parser refuses, why. Only its required arguments and their types are checked. */
  readonly refusals: string[] = []
  private readonly tools: RequestTool[]
  private readonly markup: Markup

  /** @param isStructured The answer must be JSON, so a call must not be taught as bare JSON. */
  constructor({ pipeline, dialect = DEFAULT_DIALECT }: Settings, tools: readonly RequestTool[], isStructured = false) {
    const named = tools.filter(({ name }) => typeof name === 'string' && name.trim() !== '')
    this.tools = [...new Map(named.map((tool) => [tool.name, tool])).values()]
    try {
      this.pipeline = pipeline.withTools(this.tools)
    } catch {
      this.pipeline = pipeline.withTools(this.tools.map((tool) => this.readable(pipeline, tool)))
    }
    this.markup = { parser: this.pipeline.parser, dialect: isStructured && dialect === 'json' ? 'hermes' : dialect }
  }

  /** One odd schema must not fail a request that the provider would serve. */
  private readable(pipeline: XmlCorrectionPipeline, tool: RequestTool): RequestTool {
    try {
      pipeline.withTools([tool])
      return tool
    } catch (error) {
      this.refusals.push((error as Error).message)
      return { name: tool.name, description: tool.description, parameters: outline(tool.parameters) }
    }
  }

  /** The tools section of the system prompt. `demand` is what the model must call, if anything. */
  instructions(demand?: string, oneCall = false): string {
    const described = this.pipeline.parser.tools.map((tool, index) => {
      const { parameters } = this.tools[index]
      return parameters && this.refusals.length > 0 ? { ...tool, schema: JSON.stringify(parameters) } : tool
    })
    const examples = this.tools.flatMap(({ name, examples = [] }) => examples.map((args) => this.call(name, args)))
    const mustCall = demand === undefined ? undefined : this.tools.map(({ name }) => name)
    return instructions(toolsSection(this.markup, described, examples), { mustCall, oneCall })
  }

  /** An earlier call, as the model should write one. */
  call(name: string, args: unknown): string {
    return shownCall(this.markup, name, args)
  }
}

/** The names, plain types and required arguments of a schema. */
function outline(schema: unknown): object {
  const { properties, required } = isObject(schema) ? schema : { properties: {}, required: [] }
  const typed = Object.entries(isObject(properties) ? properties : {}).map(([name, property]) => [
    name,
    isObject(property) && JSON_TYPES.has(property.type) ? { type: property.type } : {},
  ])
  const names = Array.isArray(required) ? required.filter((name) => typeof name === 'string') : []
  return { type: 'object', properties: Object.fromEntries(typed), required: names }
}
