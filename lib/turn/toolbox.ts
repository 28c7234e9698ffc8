// The tools of a request: the pipeline that reads their calls, and their text for a model that knows only text.
// An agent sends the same tools in every turn, so the last few sets are kept.

import type { XmlCorrectionPipeline } from '../correction/pipeline'
import { isObject } from '../parser/schemas'
import type { Dialect } from '../parser/types'
import type { Settings } from './options'
import { type Markup, shownCall, toolsSection } from './wording'

const JSON_TYPES = new Set<unknown>(['string', 'number', 'integer', 'boolean', 'array', 'object'])
const MAX_KEPT_SETS = 32
/** Of the JSON of all the sets that one pipeline keeps. */
const MAX_KEPT_LENGTH = 4 * 1024 * 1024
/** A tool choice narrows a set, and a client may choose another tool in each turn. */
const MAX_KEPT_CHOICES = 4

/** So that a stream takes for a call just what the text of a message does. */
const AS_MESSAGE = { unmarked: 'alone' } as const

export interface RequestTool {
  name: string
  description?: string
  /** JSON Schema. */
  parameters?: object
  examples?: readonly unknown[]
}

export class Toolbox {
  readonly pipeline: XmlCorrectionPipeline
  readonly tools: readonly RequestTool[]
  /** For each tool whose schema the parser refuses, why. Only its required arguments and their types are checked. */
  readonly refusals: string[] = []
  private readonly sections = new Map<Dialect | undefined, string>()
  private readonly choices = new Map<string, Toolbox>()

  constructor(
    private readonly pipelineFor: (tools: readonly RequestTool[]) => XmlCorrectionPipeline,
    tools: readonly RequestTool[],
  ) {
    const named = tools.filter(({ name }) => typeof name === 'string' && name.trim() !== '')
    this.tools = [...new Map(named.map((tool) => [tool.name, tool])).values()]
    try {
      this.pipeline = pipelineFor(this.tools)
    } catch {
      this.pipeline = pipelineFor(this.tools.map((tool) => this.readable(tool)))
    }
  }

  /** One odd schema must not fail a request that the provider would serve. */
  private readable(tool: RequestTool): RequestTool {
    try {
      this.pipelineFor([tool])
      return tool
    } catch (error) {
      this.refusals.push((error as Error).message)
      return { name: tool.name, description: tool.description, parameters: outline(tool.parameters) }
    }
  }

  /** The tools that a tool choice allows. */
  only(names: readonly unknown[]): Toolbox {
    const key = JSON.stringify(names)
    let chosen = this.choices.get(key)
    if (chosen) return chosen
    const allowed = new Set(names)
    const tools = this.tools.filter(({ name }) => allowed.has(name))
    chosen = tools.length === this.tools.length ? this : new Toolbox(this.pipelineFor, tools)
    if (this.choices.size === MAX_KEPT_CHOICES) this.choices.clear()
    this.choices.set(key, chosen)
    return chosen
  }

  markup(dialect: Dialect | undefined): Markup {
    return { parser: this.pipeline.parser, dialect }
  }

  /** The tools section of the system prompt. */
  section(dialect: Dialect | undefined): string {
    if (!this.sections.has(dialect)) {
      const markup = this.markup(dialect)
      const described = markup.parser.tools.map((tool, index) => {
        const { parameters } = this.tools[index]
        return parameters && this.refusals.length > 0 ? { ...tool, schema: JSON.stringify(parameters) } : tool
      })
      const examples = this.tools.flatMap(({ name, examples = [] }) =>
        examples.map((args) => shownCall(markup, name, args)),
      )
      this.sections.set(dialect, toolsSection(markup, described, examples))
    }
    return this.sections.get(dialect)!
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

/** A request's list of tools, and what was made of it. */
export interface KeptTools {
  /** Whoever read the list. The same JSON means other tools in another protocol. */
  reader: unknown
  mode: Settings['mode']
  json: string
  list: unknown
  toolbox: Toolbox
}

/** The newest is first. A pipeline has a new `config` after each switch, which a toolbox's copy of it would miss. */
const kept = new WeakMap<XmlCorrectionPipeline['config'], KeptTools[]>()

export function keptTools({ pipeline, mode }: Settings, fits: (set: KeptTools) => boolean): KeptTools | undefined {
  const sets = kept.get(pipeline.config) ?? []
  const place = sets.findIndex((set) => set.mode === mode && fits(set))
  if (place > 0) sets.unshift(...sets.splice(place, 1))
  return place < 0 ? undefined : sets[0]
}

/** The toolbox for a request's list of tools, which `reader` turns into function tools unless it has done so lately. */
export function toolboxFor<List>(settings: Settings, given: List, reader: (list: List) => RequestTool[]): Toolbox {
  const { pipeline, mode } = settings
  const json = JSON.stringify(given)
  const found = keptTools(settings, (set) => set.reader === reader && set.json === json)
  if (found) return found.toolbox

  // The caller may change its own list later.
  const list = JSON.parse(json) as List
  const toolbox = new Toolbox((tools) => pipeline.withTools(tools, mode === 'native' ? AS_MESSAGE : {}), reader(list))
  if (json.length > MAX_KEPT_LENGTH) return toolbox
  let room = MAX_KEPT_LENGTH
  const sets = [{ reader, mode, json, list, toolbox }, ...(kept.get(pipeline.config) ?? [])]
  kept.set(
    pipeline.config,
    sets.filter((set, place) => place < MAX_KEPT_SETS && (room -= set.json.length) >= 0),
  )
  return toolbox
}
