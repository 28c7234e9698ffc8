// A chat-completions request: what it asks, and how it is sent again.

import { isObject } from '../../parser/schemas'
import type { Failed } from '../../turn/attempt'
import type { Entry } from '../../turn/habits'
import type { Demands, Teaching } from '../../turn/plan'
import type { RequestTool } from '../../turn/toolbox'
import { shownResult } from '../../turn/wording'
import { append, joined, otherParts, resultText, textOf, usersWords, withInstructions } from '../content'
import { argumentsValue, isListOfObjects, objectsIn, type Open, positive, stringOr } from '../json'
import type { Body, Reply } from '../protocol'
import { choiceOf, wireCalls } from './reply'
import { echoed } from './signatures'
import type { WireCall } from './wire'

export function functions(tools: Open[]): RequestTool[] {
  return tools.flatMap((tool) => (isObject(tool.function) ? [tool.function as unknown as RequestTool] : []))
}

function nameOf(tool: Open): unknown {
  return ((tool.function ?? tool.custom) as Open | undefined)?.name
}

export function demands(body: Body): Demands | undefined {
  if (!isListOfObjects(body.messages)) return undefined
  return {
    ...toolChoice(body.tool_choice),
    hasOtherTools: body.tools.some((tool) => !isObject(tool.function)),
    oneCall: body.parallel_tool_calls === false,
    wantsJson: stringOr((body.response_format as Open | undefined)?.type).startsWith('json'),
    // With several choices, the usage is that of them all.
    maxTokens: Number(body.n) > 1 ? undefined : positive(body.max_completion_tokens ?? body.max_tokens),
    request: usersWords((body.messages as Open[]).at(-1)),
  }
}

function toolChoice(choice: unknown): Pick<Demands, 'allowed' | 'isRequired'> {
  if (choice === 'none') return { allowed: [], isRequired: false }
  if (!isObject(choice)) return { isRequired: choice === 'required' || choice === 'any' }
  const list = choice.allowed_tools
  if (isObject(list)) return { allowed: objectsIn(list.tools).map(nameOf), isRequired: list.mode === 'required' }
  return nameOf(choice) === undefined ? { isRequired: false } : { allowed: [nameOf(choice)], isRequired: true }
}

export function history(body: Body): Entry[] {
  return (body.messages as Open[]).flatMap(({ role, content, tool_calls, tool_call_id }): Entry[] => {
    if (role === 'tool') return [{ kind: 'result', id: tool_call_id, content }]
    if (role === 'user') return [{ kind: 'user' }]
    return objectsIn<WireCall>(tool_calls).map((call) => ({ kind: 'call', id: call.id, ...nameAndArguments(call) }))
  })
}

function nameAndArguments(call: WireCall): { name: string; args: unknown } {
  return { name: String(nameOf(call)), args: call.custom?.input ?? argumentsValue(call.function?.arguments) }
}

/** Within the result, since Mistral refuses a user's message after one. */
export function withNote(body: Body, note: string): Body {
  const messages = [...(body.messages as Open[])]
  const last = messages.findLastIndex(({ role }) => role === 'tool')
  messages[last] = { ...messages[last], content: joined(messages[last].content, note, '\n\n') }
  return { ...body, messages }
}

export function withFailed(body: Body, failed: Failed<Reply>[], allowed?: readonly unknown[]): Body {
  const added = failed.flatMap(({ reply, text, calls, guidance }): Open[] => {
    const said = { role: 'assistant', ...echoed(choiceOf(reply).message ?? {}), content: text }
    if (calls.length === 0) return [said, { role: 'user', content: guidance }]
    const results = calls.map(({ id, result }) => ({ role: 'tool', tool_call_id: id, content: result }))
    return [{ ...said, tool_calls: wireCalls(calls, reply, body) }, ...results]
  })
  return {
    ...body,
    messages: [...(body.messages as Open[]), ...added],
    tools: allowed ? body.tools.filter((tool) => allowed.includes(nameOf(tool))) : body.tools,
    // Each choice is asked for again by itself.
    ...(body.n !== undefined && { n: 1 }),
  }
}

/** Earlier calls become markup, and their results the user's. Ollama's messages have this shape too. */
export function asText(body: Body, { instructions, keepsOtherTools, show }: Teaching): Open {
  const names = new Map<unknown, string>()
  const messages: Open[] = []
  for (const { tool_calls, tool_call_id, tool_name, ...message } of body.messages as Open[]) {
    const calls = objectsIn<WireCall>(tool_calls).map((call) => {
      const { name, args } = nameAndArguments(call)
      names.set(call.id, name)
      return show(name, args)
    })
    if (calls.length > 0) message.content = [textOf(message.content).trimEnd(), ...calls].filter(Boolean).join('\n')
    const name = stringOr(tool_name) || (names.get(tool_call_id) ?? 'unknown')
    append(messages, message.role === 'tool' ? result(name, message) : message)
  }
  const { tools, tool_choice, parallel_tool_calls: _, ...rest } = body
  const others = keepsOtherTools ? tools.filter((tool) => !isObject(tool.function)) : []
  return {
    ...rest,
    messages: withInstructions(messages, instructions),
    ...(others.length > 0 && { tools: others, ...(instructions === undefined && { tool_choice }) }),
  }
}

function result(name: string, { content, images, cache_control }: Open): Open {
  const text = shownResult(name, resultText(content))
  const others = otherParts(content)
  const mark = objectsIn(content).findLast((part) => part.cache_control)?.cache_control
  const parts = (others.length > 0 || mark !== undefined) && [{ type: 'text', text, cache_control: mark }, ...others]
  return { role: 'user', content: parts || text, images, cache_control }
}
