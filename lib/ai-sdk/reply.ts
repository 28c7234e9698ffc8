// One reply of an AI SDK model: its attempt, and the content that answers for it.

import { isGemini, UNSIGNED } from '../protocols/chat/signatures'
import { spread } from '../protocols/content'
import type { Answer, Attempt, Call } from '../turn/attempt'
import { faultIn } from '../turn/faults'
import type { Turn } from '../turn/plan'
import { PreviewStream } from '../turn/preview'
import type { Report } from '../turn/report'
import type { Content, Ending, ToolCallPart } from './sdk'
import { TextParts } from './text-parts'

/** The finish reasons of a reply that was taken away, not ended. */
const BROKEN_OFF = new Set(['content-filter', 'error', 'interrupted'])

export interface Reply extends Attempt {
  content: Content[]
  ending: Ending
  /** The part that each of `calls` came in. */
  parts: ToolCallPart[]
  /** The model needs a signature on a call in its history. */
  needsSignature: boolean
}

/** Whether this is a call that the client would run, and so must wait for the end of the turn. */
export function isClientCall(part: { type: string; providerExecuted?: boolean }): part is ToolCallPart {
  return part.type === 'tool-call' && !part.providerExecuted
}

/** @param otherTools The names of the tools that the provider defines. Calls to them are not judged. */
export function replyOf(content: Content[], ending: Ending, turn: Turn, otherTools: readonly string[]): Reply {
  const all = content.filter(isClientCall)
  const parts = all.filter(({ toolName }) => !otherTools.includes(toolName))
  const textOf = (type: 'text' | 'reasoning') => content.map((part) => (part.type === type ? part.text : '')).join('')
  const { unified, raw } = ending.finishReason
  return {
    content,
    ending,
    parts,
    needsSignature: turn.isNative && isGemini(turn.demands.model),
    text: textOf('text'),
    reasoning: textOf('reasoning'),
    calls: parts.map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, arguments: input })),
    hasOtherCalls: all.length > parts.length,
    isIrregular: new Set(parts.map(({ toolCallId }) => toolCallId)).size < parts.length,
    // A reason that the SDK does not know may be one that the parser does.
    finishReason: BROKEN_OFF.has(unified) ? 'length' : unified === 'other' ? raw : unified,
    isBrokenOff: BROKEN_OFF.has(unified),
    fault: faultIn(raw),
    usage: { ...ending.usage, raw: undefined },
    outputTokens: ending.usage?.outputTokens?.total,
  }
}

/** A native call keeps the provider's metadata, which the next request needs. */
export function callParts(calls: readonly Call[], reply: Reply): ToolCallPart[] {
  return calls.map(({ id, name, arguments: input, origin }, place) => {
    const given = origin === undefined ? undefined : reply.parts[origin]
    const isUnsigned = !given && place === 0 && reply.needsSignature
    const signed = isUnsigned && { providerMetadata: { google: { thoughtSignature: UNSIGNED } } }
    return { ...given, ...signed, type: 'tool-call', toolCallId: id, toolName: name, input }
  })
}

export function otherCalls({ reply, keepsOtherCalls }: Answer<Reply>): ToolCallPart[] {
  return keepsOtherCalls ? reply.content.filter(isClientCall).filter((part) => !reply.parts.includes(part)) : []
}

/** Whether the text stays as the model wrote it. Otherwise its reasoning and its calls are shown as parts of their own. */
export function keepsText(turn: Turn): boolean {
  return turn.isNative || !turn.pipeline.corrects
}

/** The answer's prose and reasoning, then its calls. Each text part keeps its own prose, as it keeps its metadata. */
export function contentOf(answer: Answer<Reply>, turn: Turn, before = ''): Content[] {
  const { reply } = answer
  const texts = reply.content.filter((part) => part.type === 'text')
  const given = texts.map(({ text }) => text)
  const { prose, reasoning } = keepsText(turn)
    ? { prose: spread(given, answer.text), reasoning: '' }
    : withoutMarkup(given, turn, answer)
  const first = prose.findIndex((text) => text.trim())
  if (first >= 0) prose[first] = before + prose[first]

  const own = prose.values()
  const content = reply.content.flatMap((part): Content[] => {
    if (part.type !== 'text') return isClientCall(part) ? [] : [part]
    const text = own.next().value!
    const thoughts: Content[] = part === texts[0] && reasoning.trim() ? [{ type: 'reasoning', text: reasoning }] : []
    return text.trim() ? [...thoughts, { ...part, text }] : thoughts
  })
  if (first < 0 && before.trim()) content.push({ type: 'text', text: before })

  const calls = callParts(answer.calls, reply)
  // With no prose, the text's metadata goes on the call, which the next prompt shows as text again.
  const providerMetadata = turn.isNative || first >= 0 ? undefined : texts.at(-1)?.providerMetadata
  if (providerMetadata && calls.length > 0) calls[0] = { providerMetadata, ...calls[0] }
  return [...content, ...calls, ...otherCalls(answer)]
}

function withoutMarkup(
  parts: string[],
  turn: Turn,
  { reply, read }: Answer<Reply>,
): { prose: string[]; reasoning: string } {
  if (read && parts.length === 1 && reply.reasoning === '') return { prose: [read.text], reasoning: read.reasoning }
  const reader = new TextParts<undefined>(new PreviewStream(turn))
  const placed = parts.flatMap((text) => [...reader.mark(undefined), ...reader.push(text)])
  const prose: string[] = []
  let reasoning = ''
  for (const each of [...placed, ...reader.end(reply.finishReason)]) {
    if (each.type === 'mark') prose.push('')
    else if (each.type === 'text') prose[prose.length - 1] += each.text
    else if (each.type === 'reasoning') reasoning += each.text
  }
  return { prose, reasoning }
}

export function withReport(
  { providerMetadata }: Pick<Ending, 'providerMetadata'>,
  report: Report,
): Pick<Ending, 'providerMetadata'> {
  return { providerMetadata: { ...providerMetadata, toolxml: report as never } }
}

/** How a changed answer ends. */
export function endingOf(answer: Answer<Reply>, report: Report): Ending {
  const { ending, fault } = answer.reply
  const given = ending.finishReason.unified
  const hasCalls = answer.calls.length > 0 || otherCalls(answer).length > 0
  const unified =
    answer.end === 'cut' ? 'length' : hasCalls ? 'tool-calls' : given === 'tool-calls' || fault ? 'stop' : given
  return { ...ending, finishReason: { ...ending.finishReason, unified }, ...withReport(ending, report) }
}
