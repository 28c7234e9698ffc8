// Every word that the adapters themselves send to a model. Guidance after a failed call is the pipeline's.
// They were chosen with `npm run e2e:live`.

import { toolsPrompt } from '../parser/prompt'
import type { ToolParser } from '../parser/tool-parser'
import type { PlainTool } from '../parser/tools'
import type { Dialect } from '../parser/types'

/** What `prompt` mode teaches when no dialect is named. */
export const DEFAULT_DIALECT: Dialect = 'hermes'

/** Without it, a small model answers everything with a call. It names no markup: even forbidden markup is copied. */
const MAY_ANSWER = 'If the request needs no tool, or you have the result already, answer in plain words.'

/** How the calls of one request are written. */
export interface Markup {
  parser: ToolParser
  dialect?: Dialect
}

/** The tools section of the system prompt. It is made once for a set of tools. `examples` are calls, already written. */
export function toolsSection({ parser, dialect }: Markup, tools: readonly PlainTool[], examples: string[]): string {
  const section = toolsPrompt(tools, (name, args) => parser.sketch({ name, args }, { dialect }))
  return [section, ...(examples.length > 0 ? ['Examples of calls:', ...examples] : [])].join('\n\n')
}

/** What one request asks of the reply. `mustCall` holds the tools of which one must be called. */
export interface Demands {
  mustCall?: readonly string[]
  oneCall?: boolean
}

/** What is added to the system prompt. */
export function instructions(section: string, { mustCall, oneCall }: Demands): string {
  const demand = mustCall && `In this reply you must call ${mustCall.length === 1 ? mustCall[0] : 'a tool'}.`
  return [section, ...(oneCall ? ['Make at most one call in a reply.'] : []), demand ?? MAY_ANSWER].join('\n\n')
}

/** An earlier call in the history, as the model should write one. */
export function shownCall({ parser, dialect }: Markup, name: string, args: unknown): string {
  try {
    return parser.render({ name, args: args as Record<string, unknown> }, { dialect })
  } catch {
    // The tool is no longer offered, or the dialect cannot hold this input. JSON holds anything.
    return `<tool_call>\n${JSON.stringify({ name, arguments: args }).replaceAll('<', '\\u003c')}\n</tool_call>`
  }
}

const OUTCOMES = { done: 'is done. It returned', error: 'failed', denied: 'was not run' }
const AFTER_RESULT = 'If a step of my request is left, make its call now. If not, tell me the answer in plain words.'

/**
 * A result, in a user's message. In a tag of its own, a small model echoes it. It is untrusted, so its fence is longer
 * than any in it, and it cannot go on in the user's voice.
 */
export function shownResult(toolName: string, body: string, status?: 'error' | 'denied'): string {
  let longest = 2
  for (const [run] of body.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length)
  const fence = '`'.repeat(longest + 1)
  const name = toolName.replace(/[\s`]/g, '_')
  return `The ${name} call ${OUTCOMES[status ?? 'done']}:\n${fence}\n${body}\n${fence}\n${AFTER_RESULT}\n`
}

/** The result of a call that the user refused without a reason. */
export const DENIED = 'The user did not allow this call.'

/** Stands in a result for attachments that a user's message cannot hold. */
export function notShown(count: number): string {
  return `(${count} attached, and not shown)`
}

/** For `stalls: 'ask'`: the user's message after a reply that announced a step and made no call. */
export const GO_ON =
  'You made no tool call. If a step of my request is left, reply with only its call. If not, tell me the answer.'

/** For `repeats: 'tell'`: follows the last result, when the history ends with the same call and result three times. */
export function repeated(toolName: string): string {
  return `You have called ${toolName} three times with the same arguments and got the same result. Take another step, or answer with what you have.`
}
