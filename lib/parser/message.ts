// A reply as a provider gives it. This frames its parts for `crates/core/src/parser/message.rs`, and joins the results.

import { checkLength, wrongType } from '../checks'
import type { TapeReader } from '../tape'
import { addIssues, type Names, readRepairedText, readResult } from './read'
import { isObject } from './schemas'
import { toJson } from './to-json'
import type { NativeToolCall, ParseResult, RepairedMessage, ReplyMessage, ToolCall, XmlIssue } from './types'

/** Each call costs some hundred bytes on both sides, however short it is. No model makes this many. */
const MAX_NATIVE_CALLS = 10_000

/** A checked message, with every part as text. Checking it again changes nothing. */
interface Message extends RepairedMessage {
  toolCalls: (RepairedMessage['toolCalls'][number] & Pick<NativeToolCall, 'forwarded'>)[]
}

/** @throws {TypeError} for what is no message, such as a provider's own, whose parts would go unread. */
export function checkReply(name: string, reply: unknown): asserts reply is string | ReplyMessage {
  if (typeof reply === 'string') return
  if (!isObject(reply)) throw wrongType(name, 'a string', reply)
  if (!('text' in reply || 'toolCalls' in reply || 'reasoning' in reply)) {
    throw new TypeError(`${name} must be a string or { text, reasoning, toolCalls }, and has none of those keys`)
  }
  if (reply.toolCalls === undefined && (reply.tool_calls ?? undefined) !== undefined) {
    throw new TypeError(`${name} has tool_calls. Give them as toolCalls: [{ id, name, arguments }]`)
  }
}

export function messageOf(reply: ReplyMessage): RepairedMessage {
  const calls = reply.toolCalls ?? []
  if (!Array.isArray(calls)) throw wrongType('toolCalls', 'an array', calls)
  return {
    text: optionalText('text', reply.text),
    reasoning: optionalText('reasoning', reply.reasoning),
    toolCalls: joinPieces(Array.from(calls, nativeCall)),
  }
}

/** Some servers give each delta a new id. A piece with no name continues the call before it, and is left empty. */
function joinPieces(calls: Message['toolCalls']): Message['toolCalls'] {
  let [owner] = calls
  for (const [index, call] of calls.entries()) {
    if (!isPiece(calls, index)) owner = call
    else [owner.arguments, call.arguments] = [owner.arguments + call.arguments, '']
  }
  return calls
}

function isPiece(calls: Message['toolCalls'], index: number): boolean {
  return index > 0 && calls[index]?.name === ''
}

function optionalText(name: string, text: unknown): string {
  if (typeof text === 'string' || text === undefined || text === null) return text ?? ''
  throw wrongType(name, 'a string', text)
}

function nativeCall(call: NativeToolCall, index: number): Message['toolCalls'][number] {
  if (typeof call?.name !== 'string') throw wrongType(`toolCalls[${index}].name`, 'a string', call?.name)
  const { name, arguments: given } = call
  const id = optionalText(`toolCalls[${index}].id`, call.id)
  if (typeof given === 'string' || given === null) {
    return { ...entry(id || undefined, name, given ?? ''), ...(call.forwarded && { forwarded: true }) }
  }
  // Under another key, such as `input` or `args`, they would be lost.
  const stray = given === undefined && ['args', 'input', 'parameters'].some((key) => key in call)
  if (stray || (given !== undefined && typeof given !== 'object')) {
    throw wrongType(`toolCalls[${index}].arguments`, 'a string or an object', given)
  }
  const json = toJson(`toolCalls[${index}].arguments`, given, 2 ** 28) ?? ''
  return entry(id || undefined, name, json)
}

/** @throws {RangeError} past a limit. */
export function frame(message: RepairedMessage, maxLength: number): string {
  const { text, reasoning, toolCalls }: Message = message
  if (toolCalls.length > MAX_NATIVE_CALLS) {
    const cause = `the reply has ${toolCalls.length} tool calls, past the limit of ${MAX_NATIVE_CALLS}`
    throw Object.assign(new RangeError(cause), { code: 'TOOLXML_LIMIT' })
  }
  const length = toolCalls.reduce((sum, call) => sum + call.name.length + call.arguments.length, 0)
  checkLength('reply', text.length + reasoning.length + length, maxLength)
  let framed = `${text.length}:${text}${reasoning.length}:${reasoning}`
  for (const [index, { name, arguments: args, forwarded }] of toolCalls.entries()) {
    if (isPiece(toolCalls, index)) continue
    framed += `${name.length}${isPiece(toolCalls, index + 1) ? '+' : ':'}${name}${args.length}${forwarded ? '=' : ':'}${args}`
  }
  return framed
}

/** The result of a message and, with `repairs`, the message with its repairs made. */
export function readMessage(
  tape: TapeReader,
  message: RepairedMessage,
  names: Names,
  repairs: boolean,
): ParseResult & { message?: RepairedMessage } {
  const issues: XmlIssue[] = []
  let omittedIssues = 0
  const readPart = (source: string, part: Part): ParseResult => {
    tape.source = source
    const found = readResult(tape, names)
    for (const issue of found.issues) issues.push(Object.assign(issue, part))
    omittedIssues += found.omittedIssues ?? 0
    return found
  }

  const answer = readPart(message.text, { part: 'text' })
  const text = repairs ? readRepairedText(tape, message.text) : ''
  let isBroken = readPart(message.reasoning, { part: 'reasoning' }).outcome === 'retry' || answer.outcome === 'retry'
  const { calls, quotedCalls } = answer
  const repaired: RepairedMessage['toolCalls'] = []
  const ids = new Set(message.toolCalls.map(({ id }) => id))
  const count = tape.int()
  let left = count
  for (const [index, given] of (message as Message).toolCalls.entries()) {
    if (isPiece(message.toolCalls, index)) continue
    const found = left-- > 0 ? readPart(given.arguments, nativePart(message, index)) : undefined
    const isExact = found !== undefined && tape.flag()
    isBroken ||= found?.outcome !== 'call'
    if (found?.outcome !== 'call') repaired.push(entry(given.id, given.name, given.arguments))
    for (const [place, call] of found?.calls.entries() ?? []) {
      if (given.id !== undefined) call.id = place === 0 ? given.id : unusedId(given.id, ids)
      call.toolCallIndex = index
      if (!isBroken) calls.push(call)
      const exact = isExact ? given.arguments.slice(call.start, call.end) : undefined
      if (exact !== undefined && given.forwarded) call.exactArguments = exact
      if (repairs) repaired.push(entry(call.id, call.name, exact ?? JSON.stringify(call.args)))
    }
  }

  const outcome = isBroken ? 'retry' : calls.length > 0 ? 'call' : 'text'
  const reasoning = message.reasoning + answer.reasoning
  const joined: ParseResult = { outcome, calls, quotedCalls, text: answer.text, reasoning, issues: [] }
  if (omittedIssues > 0) joined.omittedIssues = omittedIssues
  const result = addIssues(joined, issues, names.maxIssues)
  if (!repairs) return result
  // The twins of native calls are left out of the text.
  const hasTwins = count > 0 && answer.outcome !== 'retry'
  const parts = hasTwins ? { text: answer.text, reasoning } : { text, reasoning: message.reasoning }
  return Object.assign(result, { message: { ...parts, toolCalls: repaired } })
}

function entry(id: string | undefined, name: string, args: string): RepairedMessage['toolCalls'][number] {
  return id === undefined ? { name, arguments: args } : { id, name, arguments: args }
}

/** For the second of two calls that came joined under one id. */
function unusedId(id: string, taken: Set<string | undefined>): string {
  let count = taken.size + 1
  while (taken.has(`${id}_${count}`)) count++
  taken.add(`${id}_${count}`)
  return `${id}_${count}`
}

type Part = Pick<XmlIssue, 'part' | 'toolCallIndex' | 'toolCallId'>

function nativePart(message: Message, toolCallIndex: number): Part {
  const toolCallId = message.toolCalls[toolCallIndex].id
  return { part: 'toolCalls', toolCallIndex, ...(toolCallId !== undefined && { toolCallId }) }
}

/** The text that a call's offsets are in, and what an issue says of it. */
export function partOfCall(reply: string | ReplyMessage, { toolCallIndex }: ToolCall): { source: string; part?: Part } {
  if (typeof reply === 'string') return { source: reply }
  const message = messageOf(reply)
  if (toolCallIndex === undefined) return { source: message.text, part: { part: 'text' } }
  return { source: message.toolCalls[toolCallIndex].arguments, part: nativePart(message, toolCallIndex) }
}
