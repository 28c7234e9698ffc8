// Reads a reply as the app needs it read: more lenient than the preset about spellings, stricter about what is absent.

import { aliasesAmong } from '../correction/aliases'
import { blocks, isCutOff, locate } from '../correction/issues'
import { onlyQuotedIssue } from '../correction/quoted-wording'
import { askForCall } from '../correction/required-call'
import { type Fault, type Reading, refuse, toIssue } from '../drop-ins/refusal'
import { coercePrimitive, parseXmlObject } from '../drop-ins/tool-xml'
import { Finish, finishOf } from '../parser/finish'
import type { CallLayout } from '../parser/layout'
import { ToolParser } from '../parser/tool-parser'
import { plainTools } from '../parser/tools'
import type { ParseOptions, ToolCall, ToolParserOptions } from '../parser/types'
import { presets } from '../presets'
import { exampleArgs, withoutEcho, withPresetValues } from './examples'
import { normalizeToolArgs } from './normalize'
import { readingTool } from './reading-tools'
import { findFault } from './refusals'
import { signatures } from './signatures'
import { isRecord } from './values'

type Repaired = Reading & { message: string }

/** The wrappers that `parseToolXML` reads a call in. */
const WRAPPER = /^(tool|function)_?call$/i

const BARE_TEXT = Object.fromEntries(
  [...signatures]
    .filter(([, { required }]) => required.length === 1)
    .map(([name, { required }]) => [name, required[0]]),
)

/** Stands in for a pipeline's own parser, so that its guidance and telemetry tell what the app really got. */
export class Reader {
  /** Requires no argument of the preset's tools: one may come under another name, or be the app's to fill in. */
  private readonly parser: ToolParser

  constructor({ tools = presets.orchestrator, ...options }: Partial<ToolParserOptions>) {
    const habits = { bareText: BARE_TEXT, flatJson: true, unlistedTools: true, layouts: true }
    const read = plainTools(tools).map(readingTool)
    const aliases = aliasesAmong(options.aliases, read)
    this.parser = new ToolParser({ ...options, ...habits, aliases, tools: read })
  }

  repair(reply: string, options?: ParseOptions): Repaired {
    const found = this.parser.repair(reply, options) as Repaired
    if (found.outcome === 'text') return this.withAttemptInProse(askForCall(found), reply)

    const hasStopped = finishOf(options) === Finish.Stop
    const reading = { ...found, calls: [] as ToolCall[] }
    for (const [index, written] of found.calls.entries()) {
      const layout = found.layout.calls[index]
      const args = withFlags(unquoted(written, layout), layout, reply)
      const call = { ...written, args: normalizeToolArgs(written.name, args) }
      reading.calls.push(call)
      const fault = this.unknown(call.name) ?? findFault({ call, written, layout, reading: found, hasStopped })
      if (!fault) continue
      // Shown its cut call with a closing tag, a model would copy that, and so lose what the cut took.
      if (fault.code !== 'unknown_tool' && fault.code !== 'unfinished_call') {
        fault.example = this.parser.sketch({ name: call.name, args: exampleArgs(call, fault.argument) }, call)
      }
      return { ...refuse(reading, index, fault, reply), message: reply }
    }
    if (!found.layout.broken) return reading
    const refused = this.withFullExample(reading, found.layout.broken, reply)
    const written = reply.slice(found.layout.broken.start, found.layout.broken.end)
    return { ...refused, issues: refused.issues.map((issue) => withPresetValues(withoutEcho(issue, written))) }
  }

  get toolNames(): readonly string[] {
    return this.parser.toolNames
  }

  knows(tool: string): boolean {
    return this.toolNames.includes(tool)
  }

  private unknown(name: string): Fault | undefined {
    return this.knows(name) ? undefined : { code: 'unknown_tool', tools: this.toolNames.join(', ') }
  }

  /** The app ran a call in a code fence, and named a tool that it did not know. Each is owed more than its general hint. */
  private withAttemptInProse(found: Repaired, reply: string): Repaired {
    if (found.outcome !== 'text') return found
    const { elements, argumentTags } = found.layout
    const fenced = elements.find(({ name }) => this.knows(name)) ?? elements.find(({ name }) => WRAPPER.test(name))
    // HTML's `<details><summary>` is no call.
    const element = fenced ?? elements.find(({ name, child }) => name !== 'details' && argumentTags.includes(child))
    if (!element) return found
    const issue = fenced
      ? onlyQuotedIssue({ location: locate(reply, fenced.start, fenced.end) })
      : toIssue(this.unknown(element.name)!, element, reply)
    return { ...found, outcome: 'retry', issues: [...found.issues, issue] }
  }

  /** The parser's example has only the arguments that were written. Without its path, it would teach a wrong call. */
  private withFullExample(reading: Repaired, broken: CallLayout, reply: string): Repaired {
    const faults = reading.issues.filter(({ location }) => location.startIndex >= broken.start)
    const unknown = broken.name && faults.every(({ code }) => code !== 'unknown_tool') && this.unknown(broken.name)
    if (unknown && (broken.arguments.length > 0 || !faults.some(isCutOff))) {
      const earlier = reading.issues.filter((issue) => !faults.includes(issue))
      return { ...reading, issues: [...earlier, toIssue(unknown, broken, reply)] }
    }

    const { required = [], properties, target } = signatures.get(broken.name) ?? {}
    const written = broken.arguments.map(({ name }) => name).filter((name) => properties?.has(name))
    const meansSelection = broken.closed && written.length > 0
    if (required.every((name) => written.includes(name) || (name === target && meansSelection))) return reading
    const args = exampleArgs({ name: broken.name, args: {} }, ...written)
    const example = this.parser.sketch({ name: broken.name, args }, { dialect: faults.find(blocks)?.dialect })
    for (const issue of faults) issue.example &&= example
    return reading
  }
}

/** Takes the quotes off a value such as `<className>"Part"</className>`. In JSON or CDATA they are the value's own. */
function unquoted({ name, args }: ToolCall, layout: CallLayout): ToolCall['args'] {
  const result = { ...args }
  for (const argument of signatures.get(name)?.properties.keys() ?? []) {
    const value = args[argument]
    if (typeof value !== 'string' || !value.startsWith('"')) continue
    if (layout.arguments.some((each) => each.name === argument && each.form === 'tags')) {
      result[argument] = coercePrimitive(value)
    }
  }
  return result
}

/** To the app, `<Anchored/>` among the props is `true`. By the policy it is as blank as `<Text></Text>`. */
function withFlags(args: ToolCall['args'], layout: CallLayout, reply: string): ToolCall['args'] {
  const { props } = args
  const place = layout.arguments.find(({ name, form }) => name === 'props' && form === 'tags')
  if (!place || !isRecord(props) || !Object.values(props).includes('')) return args
  const asBefore = parseXmlObject(reply.slice(place.valueStart, place.valueEnd))
  const entries = Object.entries(props).map(([key, value]) => [
    key,
    (value === '' && asBefore?.[key] === true) || value,
  ])
  return { ...args, props: Object.fromEntries(entries) }
}
