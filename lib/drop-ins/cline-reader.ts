// `ToolParser` decides what is a call, and Cline's blocks carry the answer.

import { aliasesAmong } from '../correction/aliases'
import { isCutOff } from '../correction/issues'
import type { ArgumentLayout, CallLayout } from '../parser/layout'
import { ToolParser } from '../parser/tool-parser'
import { placeholder } from '../parser/tools'
import type { ParseOptions, ToolCall, ToolDefinition, ToolParserOptions } from '../parser/types'
import { presets } from '../presets'
import { part, setOwn } from '../tape'
import { type AssistantMessageContent, type HostNames, textBlocks, type ToolUse, toolUse } from './blocks'
import { clineNames, packNames } from './plain-blocks'
import { type Fault, type Reading, refuse } from './refusal'

/** The part of JSON Schema that the preset uses. */
interface Schema {
  properties: Record<string, { type?: string; anyOf?: object[] }>
  required: string[]
  anyOf?: { required: string[] }[]
}

const NO_OPTIONS = {}
const STRING = { type: 'string' }
/** Any tool takes it, and it changes nothing that the tool does. */
const CHECKLIST = { open: '<task_progress>', close: '</task_progress>' }

/** Cline passes its names at every call, and they seldom change. */
const lastReaders = new WeakMap<object, { key: string; reader: ClineReader }>()

export function clineReader(names: HostNames, options: Partial<ToolParserOptions> = NO_OPTIONS): ClineReader {
  const key = `${packNames('toolNames', names.toolNames)}<${packNames('paramNames', names.paramNames)}`
  let last = lastReaders.get(options)
  if (last?.key !== key) lastReaders.set(options, (last = { key, reader: new ClineReader(names, options) }))
  return last.reader
}

export class ClineReader {
  private readonly parser: ToolParser
  private readonly options: ToolParserOptions<ToolDefinition[]>
  private checklistParser?: ToolParser
  private readonly params: ReadonlySet<string>
  /** The host's parameters that Cline does not have. One of them may hold the others, as Roo Code's `<args>` does. */
  private readonly ownParams: readonly string[]
  private readonly schemas = new Map<string, Schema>()

  constructor(names: HostNames, options: Partial<ToolParserOptions>) {
    const { toolNames = clineNames().toolNames, paramNames = clineNames().paramNames } = names
    this.params = new Set(paramNames)
    this.ownParams = paramNames.filter((param) => !clineNames().paramNames.includes(param))
    const bareText: Record<string, string> = {}
    const tools = [...new Set(toolNames)].map((name): ToolDefinition => {
      const schema = this.schemaOf(name)
      this.schemas.set(name, schema)
      const required = requiredOf(schema)[0]
      if (required.length === 1) setOwn(bareText, name, required[0])
      // Only `lacks` can tell whether a required parameter is nested in one of the host's own.
      return { name, parameters: this.ownParams.length > 0 ? { properties: schema.properties } : schema }
    })
    const aliases = aliasesAmong(options.aliases, tools)
    // Cline's prompt teaches tags, so bare JSON or a Python list is part of an answer.
    this.options = { ...options, tools, aliases, bareText, layouts: true, unmarked: 'never' }
    this.parser = new ToolParser(this.options)
  }

  /** One of Cline's tools keeps its schema and gains the host's own parameters. Another tool takes any, as a string. */
  private schemaOf(name: string): Schema {
    const strings = (params: Iterable<string>) => Object.fromEntries([...params].map((key) => [key, STRING]))
    const preset = presets.cline.find((tool) => tool.name === name)?.parameters as Schema | undefined
    if (!preset) return { properties: strings(this.params), required: [] }
    const schema = name === 'attempt_completion' ? withResponse(preset) : preset
    const isKnown = (param: string) => this.params.has(param)
    const anyOf = schema.anyOf?.filter(({ required }) => required.every(isKnown))
    return {
      properties: { ...orText(schema.properties), ...strings(this.ownParams) },
      required: schema.required.filter(isKnown),
      anyOf: anyOf?.length ? anyOf : undefined,
    }
  }

  get toolNames(): readonly string[] {
    return this.parser.toolNames
  }

  read(reply: string, options: ParseOptions): Reading {
    const reading = this.parse(reply, options)
    const { broken, calls } = reading.layout
    // All after the place of a cut is the value that it fell in.
    if (broken && reading.issues.some(isCutOff)) broken.end = reply.length
    if (this.ownParams.length === 0) return reading
    for (const [index, call] of reading.calls.entries()) {
      const fault = this.lacks(call, calls[index])
      if (fault) return refuse(reading, index, fault, reply)
    }
    return reading
  }

  /** Models often write their checklist beside the call. It is then read as reasoning is: no argument, and no prose. */
  private parse(reply: string, options: ParseOptions): Reading {
    const reading = this.parser.parse(reply, options) as Reading
    if (reading.outcome === 'call' || !reply.includes(CHECKLIST.open)) return reading
    const { markers } = this.options
    const reasoning = [...(markers?.reasoning ?? []), CHECKLIST]
    this.checklistParser ??= new ToolParser({ ...this.options, markers: { ...markers, reasoning } })
    const again = this.checklistParser.parse(reply, options) as Reading
    const isBetter = again.calls.length > reading.calls.length && again.layout.calls.every(({ closed }) => closed)
    return isBetter ? again : reading
  }

  private lacks({ name, args, dialect }: ToolCall, { argumentTags }: CallLayout): Fault | undefined {
    const mayBeNested = this.ownParams.some((param) => Object.hasOwn(args, param))
    const has = (param: string) => Object.hasOwn(args, param) || (mayBeNested && argumentTags.includes(param))
    const choices = requiredOf(this.schemas.get(name)!)
    if (choices.some((required) => required.every(has))) return undefined
    const marks = Object.fromEntries(choices[0].map((param) => [param, placeholder(param)]))
    const example = this.parser.sketch({ name, args: marks }, { dialect })
    return { code: 'missing_argument', argument: choices[0].find((param) => !has(param)), example }
  }

  /** The parameters that the call could still take. */
  absentParams({ name, args }: Pick<ToolCall, 'name' | 'args'>): string[] {
    const { properties, anyOf = [] } = this.schemas.get(name)!
    const settled = anyOf.flatMap(({ required }) => required)
    const isAbsent = (param: string) => this.params.has(param) && !Object.hasOwn(args, param)
    return Object.keys(properties).filter((param) => isAbsent(param) && !settled.includes(param))
  }

  requires(tool: string, param: string): boolean {
    return this.schemas.get(tool)!.required.includes(param)
  }

  /** The safe calls, each after the text before it. The text starts at `from`. */
  blocks(reply: string, { calls, issues, omittedIssues, layout }: Reading, from = 0): AssistantMessageContent[] {
    const mayBeRepaired = ({ start, end }: ArgumentLayout) =>
      omittedIssues || issues.some(({ location }) => start <= location.startIndex && location.startIndex < end)
    const blocks: AssistantMessageContent[] = []
    let at = from
    for (const [index, call] of calls.entries()) {
      const block = { ...toolUse(call.name), partial: false }
      for (const [param, value] of Object.entries(call.args)) {
        if (!this.params.has(param)) continue
        const places = layout.calls[index].arguments.filter(({ name }) => name === param)
        const isSound = !call.repaired || !places.some(mayBeRepaired)
        const text =
          typeof value === 'string' ? value : (isSound && asWritten(value, places, reply)) || JSON.stringify(value)
        setOwn(block.params, param, text.trim())
      }
      blocks.push(...textBlocks(part(reply, at, call.start)), block)
      at = Math.max(at, call.end)
    }
    return blocks
  }

  /** The broken call with the values that it has in tags, if it is an element that names a known tool. */
  partialBlock(reply: string, broken: CallLayout): ToolUse | undefined {
    if (!this.schemas.has(broken.name) || broken.insideStart === broken.start) return undefined
    const block = toolUse(broken.name)
    for (const { name, form, start, valueStart, valueEnd } of broken.arguments) {
      // A value that was lost in JSON does not run on to the end, as one after a tag does.
      const isInTags = form === 'lost' ? reply[start] === '<' : form !== 'encoded'
      if (!isInTags || !this.params.has(name)) continue
      setOwn(block.params, name, reply.slice(valueStart, form === 'lost' ? broken.end : valueEnd).trim())
    }
    return block
  }
}

/** Cline's parameters are strings, which its handlers check. The types serve only to read JSON and other markups. */
function orText(properties: Schema['properties']): Schema['properties'] {
  const widened = Object.entries(properties).map(([param, schema]) => [
    param,
    schema.type === 'string' ? schema : { anyOf: [schema, STRING] },
  ])
  return Object.fromEntries(widened)
}

/** Each set of parameters that is enough for a call. */
function requiredOf({ required, anyOf = [{ required: [] }] }: Schema): string[][] {
  return anyOf.map((choice) => [...choice.required, ...required])
}

/** Cline takes `<response>` for the `<result>`. In the preset that would leave bare text with two places to go. */
function withResponse({ properties }: Schema): Schema {
  const anyOf = [{ required: ['result'] }, { required: ['response'] }]
  return { properties: { ...properties, response: properties.result }, required: [], anyOf }
}

/** Cline's handlers read numbers, flags and JSON from the text, so that is kept where one plain tag holds it. */
function asWritten(value: unknown, [place, second]: ArgumentLayout[], reply: string): string | undefined {
  if (place?.form !== 'tags' || second) return undefined
  const written = part(reply, place.valueStart, place.valueEnd).trim()
  const isReadable = typeof value !== 'object' || written.startsWith(Array.isArray(value) ? '[' : '{')
  return isReadable ? written : undefined
}
