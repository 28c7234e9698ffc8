// What only a loop can say to the model, because only a loop knows the conversation.

import type { ParseResult, XmlIssue } from '../parser/types'
import type { ChatMessage } from './flow'

const MAX_TOOL_LIST = 900
const MAX_REQUEST = 300

/** For `requireCall`. */
export function noCallIssue(wasCut: boolean, toolNames: readonly string[]): XmlIssue {
  return {
    id: 'no-call',
    type: 'missing_call',
    code: 'no_call',
    severity: 'high',
    repairable: false,
    confidence: 1,
    location: { startIndex: 0, endIndex: 0, line: 1, column: 1 },
    description: wasCut ? 'Your reply was cut off before it called a tool.' : 'Your reply called no tool.',
    suggestion: `${wasCut ? 'Send less: only' : 'Reply with'} a call to one of these tools: ${listTools(toolNames)}.`,
    originalContent: '',
  }
}

function listTools(names: readonly string[]): string {
  let room = MAX_TOOL_LIST
  const listed = names.filter((name) => (room -= name.length + 2) >= 0)
  const more = names.length - listed.length
  return listed.join(', ') + (more > 0 ? ` and ${more} more` : '')
}

/** Small models do better when the request comes again, last, and a loop runs no call of a failed reply. */
export function withReminders(guidance: string, failed: ParseResult, messages: readonly ChatMessage[]): string {
  const parts = [guidance]
  if (failed.calls.length > 0) parts.push('None of the calls in your reply was run. Send them all again.')
  const request = messages.at(-1)
  // A long message is likelier a tool's result than a request.
  if (request?.role === 'user' && typeof request.content === 'string' && request.content.length <= MAX_REQUEST) {
    parts.push(`Now write the call, with real values, for: ${request.content}`)
  }
  return parts.join('\n\n')
}
