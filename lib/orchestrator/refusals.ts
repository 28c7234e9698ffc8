// The calls that the parser finds sound, but that would do harm in this app.

import { WORDINGS } from '../parser/issues'
import type { ToolParser } from '../parser/tool-parser'
import type { ParseResult, ToolCall, XmlIssue } from '../parser/types'
import { type Schema, signatures } from './signatures'
import { isRecord } from './values'

const MAX_QUOTE = 200
const PLACEHOLDER = '__FILL_IN_'
const TARGET_TAG = /<(parent_?)?path>/i

interface Fault {
  code: 'missing_argument' | 'wrong_type'
  argument: string
}

/** The first call that must be stopped, and why. The arguments are normalised. `parser` writes the example. */
export function findRefusal(reading: ParseResult, reply: string, parser: ToolParser) {
  const proseHasTarget = TARGET_TAG.test(reading.text)
  for (const [index, call] of reading.calls.entries()) {
    const fault = findFault(call, reading, reply, proseHasTarget)
    if (fault) return { index, issue: toIssue(fault, call, reply, parser) }
  }
  return undefined
}

function findFault(call: ToolCall, reading: ParseResult, reply: string, proseHasTarget: boolean): Fault | undefined {
  const signature = signatures.get(call.name)
  if (!signature) return undefined
  const { properties, required, target } = signature
  const { args } = call

  const missing = required.find((argument) => argument !== target && args[argument] === undefined)
  if (missing) return { code: 'missing_argument', argument: missing }
  if (target && !args[target] && (proseHasTarget || !leavesOut(target, call, reading, reply))) {
    return { code: 'missing_argument', argument: target }
  }
  if (properties.has('edits') && neededRepair(call, reading, endsList)) return { code: 'wrong_type', argument: 'edits' }

  for (const [argument, schema] of properties) {
    if (args[argument] === undefined) continue
    if (!fits(schema, args[argument]))
      return { code: argument === target ? 'missing_argument' : 'wrong_type', argument }
  }
  return undefined
}

/** Whether the model surely means the user's selection: it ended the call itself, and did not merely name the tool. */
function leavesOut(target: string, call: ToolCall, reading: ParseResult, reply: string): boolean {
  const written = reply.slice(call.start, call.end)
  const lostItsTag = call.repaired && new RegExp(`</?\\s*${target}`, 'i').test(written)
  const isMention = written.endsWith('/>') && Object.keys(call.args).length === 0 && followsProse(reply, call.start)
  return !lostItsTag && !isMention && !neededRepair(call, reading, endsCall)
}

function followsProse(reply: string, start: number): boolean {
  let at = start - 1
  while (reply[at] === ' ' || reply[at] === '\t') at--
  return at >= 0 && reply[at] !== '\n' && reply[at] !== '>'
}

/** When some issues went unlisted, it may have. */
function neededRepair(call: ToolCall, reading: ParseResult, repair: (issue: XmlIssue) => boolean): boolean {
  const isOwn = ({ location }: XmlIssue) => call.start <= location.startIndex && location.endIndex <= call.end
  if (!call.repaired) return false
  return Boolean(reading.omittedIssues) || reading.issues.some((issue) => isOwn(issue) && repair(issue))
}

function endsCall({ code, argument }: XmlIssue): boolean {
  return code === 'unclosed_call' || (code === 'json_unclosed' && argument === undefined)
}

/** A list that lacks its bracket may lack items too. */
function endsList({ code, correctedContent = ']' }: XmlIssue): boolean {
  return code === 'json_unclosed' && correctedContent.includes(']')
}

/** Only the types: the parser has checked the bounds. Of alternatives, the handlers take only the first. */
function fits(schema: Schema, value: unknown): boolean {
  const { type, items, properties = {}, anyOf } = schema
  if (anyOf) return fits(anyOf[0], value)
  if (items) return Array.isArray(value) && value.every((item) => fits(items, item))
  if (type !== 'object') return typeof value === type
  return isRecord(value) && Object.entries(properties).every(([key, inner]) => fits(inner, value[key]))
}

function toIssue({ code, argument }: Fault, call: ToolCall, reply: string, parser: ToolParser): XmlIssue {
  const { name, dialect, start, end } = call
  const { properties } = signatures.get(name)!
  const { words, ...kind } = WORDINGS[code]
  const schema = properties.get(argument)!
  const detail = schema.type ?? schema.anyOf![0].type!
  const [description, suggestion] = words({
    call: `the ${name} call`,
    argument: `"${argument}"`,
    hasArgument: true,
    detail,
    name,
    tools: '',
  })
  const before = reply.slice(0, start)
  const [line, column] = [before.split('\n').length, start - before.lastIndexOf('\n')]
  const known = Object.fromEntries(Object.entries(call.args).filter(([key]) => properties.has(key)))
  return {
    id: `${code}-at-${start}`,
    ...kind,
    location: { startIndex: start, endIndex: end, line, column },
    description: description[0].toUpperCase() + description.slice(1),
    suggestion,
    originalContent: reply.slice(start, Math.min(end, start + MAX_QUOTE)),
    code,
    dialect,
    tool: name,
    argument,
    example: parser.sketch({ name, args: { ...known, [argument]: outline(schema, argument) } }, { dialect }),
  }
}

/** A value of the schema's shape, made of placeholders. */
function outline({ items, properties, anyOf }: Schema, name: string): unknown {
  if (anyOf) return outline(anyOf[0], name)
  if (items) return [outline(items, name)]
  if (!properties) return `${PLACEHOLDER}${name}__`
  return Object.fromEntries(Object.entries(properties).map(([key, inner]) => [key, outline(inner, key)]))
}
