// What toolxml says to a model outside a failed call. Each situation is set up for a task that the model gets right.

import { type Arm, takeTurn } from './arms'
import type { ChatRequest, Choice, Message } from './endpoint'
import { inText, type Loop, said } from './faults'
import type { Call, Half, Task } from './tasks'
import { answers, makesCalls, requestFor } from './trial'

interface Setup {
  options?: Arm['options']
  request?: Partial<ChatRequest>
  /** Follows the user's request. */
  history?: Message[]
  /** Stands in for the model's first reply. */
  reply?: Choice
  /** The model should now answer in prose. Otherwise it should make the task's call. */
  wantsAnswer?: boolean
}

function exchange({ name, args }: Call, result: string, id: string): Message[] {
  const call = { id, type: 'function', function: { name, arguments: JSON.stringify(args) } } as const
  return [
    { role: 'assistant', content: '', tool_calls: [call] },
    { role: 'tool', tool_call_id: id, content: result },
  ]
}

const thrice = (call: Call) => [1, 2, 3].flatMap((n) => exchange(call, 'Error: not available.', `repeated${n}`))

const SITUATIONS: Record<string, (call: Call, arm: Arm) => Setup> = {
  "a stall, with `stalls: 'ask'`": ({ name }) => ({
    options: { stalls: 'ask' },
    reply: said(`I will ${name.replace('_', ' the ')} now:`),
  }),
  'three repeats': (call) => ({ history: thrice(call), wantsAnswer: true }),
  "three repeats, with `repeats: 'tell'`": (call) => ({
    options: { repeats: 'tell' },
    history: thrice(call),
    wantsAnswer: true,
  }),
  'no call where one is required': () => ({ request: { tool_choice: 'required' }, reply: said('I cannot do that.') }),
  'a quoted call where one is required': (call, arm) => ({
    request: { tool_choice: 'required' },
    reply: said(`You could use this:\n\n\`\`\`\n${inText(arm, call)}\n\`\`\`\n\nThat would do it.`),
  }),
  'two calls where one is allowed': (call, arm) => ({
    request: { parallel_tool_calls: false },
    reply: said(`${inText(arm, call)}\n${inText(arm, call)}`),
  }),
}

export const SITUATION_NAMES = Object.keys(SITUATIONS)

export async function trySituation(arm: Arm, half: Half, task: Task, cause: string): Promise<Loop> {
  const { options, request, history = [], reply, wantsAnswer } = SITUATIONS[cause](task.steps[0], arm)
  const asked = { ...requestFor(half, task), ...request }
  asked.messages.push(...history)
  const turn = await takeTurn({ ...arm, options: { ...arm.options, ...options } }, asked, reply)
  return { ...turn, cause, right: wantsAnswer ? answers(turn.message) : makesCalls(turn.message, task.steps) }
}
