// One task, as an agent would run it: a turn, the results of its calls, the next turn.

import { type Arm, takeTurn, type Turn } from './arms'
import type { ChatRequest, Message, WireCall } from './endpoint'
import { type Call, type Half, isRight, type Task } from './tasks'

export interface Trial {
  task: Task
  right: boolean
  turns: (Turn & { right: boolean; wantsCall: boolean })[]
}

export function requestFor({ system, tools }: Half, { request }: Task): ChatRequest {
  return {
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: request },
    ],
    tools: tools.map((tool) => ({ type: 'function', function: tool })),
  }
}

/** Whether the message has calls, and they are the next of the right ones. */
export function makesCalls(message: Message | undefined, right: readonly Call[]): boolean {
  const calls = message?.tool_calls ?? []
  return calls.length > 0 && calls.length <= right.length && calls.every((call, at) => isRight(callOf(call), right[at]))
}

function callOf({ function: { name, arguments: text } }: WireCall): Call {
  try {
    return { name, args: { ...(JSON.parse(text) as object) } }
  } catch {
    return { name, args: {} }
  }
}

/** Whether the message is prose alone, and holds the word. A result that is only echoed is no answer. */
export function answers(message: Message | undefined, word = ''): boolean {
  const text = message?.content?.trim().toLowerCase()
  if (!text || text.startsWith('<tool_response') || message?.tool_calls?.length) return false
  return text.includes(word.toLowerCase())
}

/** It ends at the first wrong turn. */
export async function runTask(arm: Arm, half: Half, task: Task): Promise<Trial> {
  const request = requestFor(half, task)
  const steps = [...task.steps]
  const turns: Trial['turns'] = []
  for (;;) {
    const turn = await takeTurn(arm, request)
    const wantsCall = steps.length > 0
    const right = wantsCall ? makesCalls(turn.message, steps) : answers(turn.message, task.answer)
    turns.push({ ...turn, right, wantsCall })
    if (!right || steps[0]?.result === undefined) return { task, right, turns }

    const { content, tool_calls } = turn.message!
    request.messages.push({ role: 'assistant', content, tool_calls })
    for (const { id } of tool_calls!) {
      request.messages.push({ role: 'tool', tool_call_id: id, content: steps.shift()!.result })
    }
  }
}
