// What only a loop can say to the model, because only a loop knows the conversation.

import { parseToolXML } from '../drop-ins/tool-xml'
import { type PlainTool, requiredArguments } from '../parser/tools'
import type { ToolCall, XmlIssue } from '../parser/types'
import { clip } from './clip'
import type { ChatMessage } from './flow'
import { blocks } from './issues'

const MAX_NAME = 64
const MAX_PURPOSE = 80
const MAX_TOOL_LIST = 900
const MAX_REQUEST = 300

/** For `requireCall`. */
export function noCallIssue(reply: string, wasCut: boolean, tools: readonly PlainTool[]): XmlIssue {
  return {
    ...ofWholeReply(),
    id: 'no-call',
    type: 'missing_call',
    code: 'no_call',
    description: wasCut ? 'Your reply was cut off before it called a tool.' : whyNoCall(reply, tools),
    suggestion: `${wasCut ? 'Send less: only' : 'Reply with'} a call to one of these tools:\n${listTools(tools)}`,
  }
}

/** For a client that takes one call at a time. To give it only the first would lose the others. */
export function severalCallsIssue(calls: readonly ToolCall[]): XmlIssue {
  return {
    ...ofWholeReply(),
    id: 'several-calls',
    type: 'ambiguous_call',
    code: 'several_calls',
    description: `Your reply has ${calls.length} calls, and only one may be made at a time.`,
    suggestion: `Send only the first, to ${clip(calls[0].name, MAX_NAME)}, and wait for its result.`,
  }
}

/** For a reply that the server failed on, and did not pass on. */
export function unreadCallIssue(): XmlIssue {
  return {
    ...ofWholeReply(),
    id: 'unread-call',
    type: 'malformed_json',
    code: 'server_parse_error',
    description: 'Your tool call could not be read.',
    suggestion: 'Write the call again, in exactly the form that you were shown.',
  }
}

function ofWholeReply() {
  const location = { startIndex: 0, endIndex: 0, line: 1, column: 1 }
  return { severity: 'high', repairable: false, confidence: 1, location, originalContent: '' } as const
}

/** A model that has made a tool up repeats it, unless it is told that the name is the fault. */
function whyNoCall(reply: string, tools: readonly PlainTool[]): string {
  const element = parseToolXML(reply)
  const name = element?.prefixText.includes('<') ? undefined : element?.name
  const isMadeUp = name !== undefined && name.length <= MAX_NAME && !tools.some((tool) => tool.name === name)
  if (!isMadeUp) return 'Your reply called no tool.'
  const meant = likeliest(name, tools)
  return `There is no tool ${JSON.stringify(name)}.${meant ? ` Did you mean ${JSON.stringify(meant)}?` : ''}`
}

/** The one tool that shares the most words with `name`: `execute_command` for `command_execute`. */
function likeliest(name: string, tools: readonly PlainTool[]): string | undefined {
  const wordsOf = (text: string) => text.split(/[\W_]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase())
  const written = wordsOf(name).filter(Boolean)
  const scores = tools.map((tool) => wordsOf(tool.name).filter((word) => written.includes(word)).length)
  const best = Math.max(1, ...scores)
  return scores.indexOf(best) === scores.lastIndexOf(best) ? tools[scores.indexOf(best)]?.name : undefined
}

/** With what each is for and needs, if that fits. Otherwise as many names as do. */
function listTools(tools: readonly PlainTool[]): string {
  const described = tools.map(describe).join('\n')
  if (described.length <= MAX_TOOL_LIST) return described
  let room = MAX_TOOL_LIST
  const listed = tools.map(({ name }) => name).filter((name) => (room -= name.length + 2) >= 0)
  const more = tools.length - listed.length
  return `  ${listed.join(', ')}${more > 0 ? ` and ${more} more` : ''}`
}

function describe(tool: PlainTool): string {
  const purpose = clip(tool.description?.split('\n', 1)[0] ?? '', MAX_PURPOSE)
  const needs = requiredArguments(tool).join(', ')
  return `  ${tool.name}${needs && ` (with ${needs})`}${purpose && `: ${purpose}`}`
}

/**
 * Small models do better when the request comes again, and a loop runs no call of a failed reply. Without the last
 * sentence they apologise, and then quote the right call instead of making it.
 */
export function withReminders(
  guidance: string,
  hadOtherCalls: boolean,
  messages: readonly ChatMessage[],
  issues: readonly XmlIssue[] = [],
): string {
  const parts = [guidance]
  if (hadOtherCalls) parts.push('None of the calls in your reply was run. Send them all again.')
  const request = messages.at(-1)
  // A long message is likelier a tool's result than a request.
  if (request?.role === 'user' && typeof request.content === 'string' && request.content.length <= MAX_REQUEST) {
    parts.push(`The request was: ${request.content}`)
  }
  // A call that may be an example or a draft must not be demanded.
  if (!issues.some((issue) => blocks(issue) && issue.type === 'ambiguous_call')) {
    parts.push(`Reply with only the tool call${hadOtherCalls ? 's' : ''}, with real values, and no other text.`)
  }
  return parts.join('\n\n')
}
