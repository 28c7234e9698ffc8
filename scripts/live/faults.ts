// A model seldom needs guidance, so there would be few loops to count. These stand in for its first reply to a task
// that it gets right, and the model answers what toolxml then says.

import { ToolParser } from 'toolxml'
import { type Arm, takeTurn, type Turn } from './arms'
import type { Choice, Message } from './endpoint'
import type { Call, Half, Task } from './tasks'
import { makesCalls, requestFor } from './trial'

export const HINT = 'That was not a valid tool call. Try again.'

/** A call as the arm's model would make it, of which `share` is kept. */
type Write = (call: Call, share?: number) => Choice

const FAULTS = {
  'an argument dropped'({ name, args }, write, { tools }) {
    const dropped = tools.find((tool) => tool.name === name)!.parameters.required.at(-1)
    return write({ name, args: Object.fromEntries(Object.entries(args).filter(([key]) => key !== dropped)) })
  },
  'cut off': (call, write) => write(call, 0.7),
  /** `read_file` becomes `file_read`. */
  'the tool renamed': ({ name, args }, write) => write({ name: name.split('_').reverse().join('_'), args }),
} satisfies Record<string, (call: Call, write: Write, half: Half) => Choice>

export type Fault = keyof typeof FAULTS
export const FAULT_NAMES = Object.keys(FAULTS) as Fault[]

export interface Loop extends Turn {
  cause: string
  right: boolean
}

/** The faults take turns, so that each meets every tool. */
export async function seedFault(arm: Arm, half: Half, task: Task): Promise<Loop> {
  const cause = FAULT_NAMES[half.tasks.indexOf(task) % FAULT_NAMES.length]
  const faulty = FAULTS[cause](task.steps[0], writerFor(arm), half)
  const turn = await takeTurn(arm, requestFor(half, task), faulty)
  return { ...turn, cause, right: makesCalls(turn.message, task.steps) }
}

/** The same arm with a fixed sentence in place of all guidance. */
export function withHint(arm: Arm): Arm {
  const reword = (message: Message, at: number) =>
    at > 1 && message.role !== 'assistant' ? { ...message, content: HINT } : message
  return { ...arm, ask: (request) => arm.ask({ ...request, messages: request.messages.map(reword) }) }
}

export function said(content: string, finish_reason = 'stop'): Choice {
  return { message: { role: 'assistant', content }, finish_reason }
}

/** Writes a call that its tool may refuse, in the arm's dialect or the default one. */
export function inText({ options }: Arm, { name, args }: Call): string {
  const typed = Object.entries(args).map(([key, value]) => [key, typeof value === 'string' ? { type: 'string' } : {}])
  const parameters = { type: 'object', properties: Object.fromEntries(typed) as object }
  const parser = new ToolParser({ tools: [{ name, parameters }] })
  return parser.render({ name, args }, { dialect: options?.dialect ?? 'hermes' })
}

function writerFor(arm: Arm): Write {
  return (call, share = 1) => {
    const kept = (text: string) => text.slice(0, Math.floor(text.length * share))
    if (arm.options?.mode === 'prompt') return said(kept(inText(arm, call)), share < 1 ? 'length' : 'stop')
    const made = { name: call.name, arguments: kept(JSON.stringify(call.args)) }
    return {
      message: { role: 'assistant', content: '', tool_calls: [{ id: 'seeded001', type: 'function', function: made }] },
      finish_reason: share < 1 ? 'length' : 'tool_calls',
    }
  }
}
