// A whole message: its attempt, and the message that answers for it.

import type { Answer, Call } from '../../turn/attempt'
import { spread, textOf } from '../content'
import { argumentsText, objectsIn, type Open, parseExactly, positive, stringOr } from '../json'
import type { Body, Reply } from '../protocol'

/** A streamed block's input, as the text that came. */
export const INPUT_TEXT = Symbol('input text')

export interface Block extends Open {
  [INPUT_TEXT]?: string
}

/** The stop reasons of a reply that must be discarded. */
const BROKEN_OFF = new Set<unknown>(['refusal', 'schema_enforcement_failed'])

/** The provider's own tools have a versioned type, such as `bash_20250124`, and no schema. */
export function isFunction(tool: Open): boolean {
  return (tool.type ?? 'custom') === 'custom'
}

/** Tells the calls that are judged from those to the provider's tools. */
export function judgedIn({ tools }: Body): (block: Open) => boolean {
  const others = new Set(tools.filter((tool) => !isFunction(tool)).map(({ name }) => name))
  return (block) => block.type === 'tool_use' && !block.toolset_name && !others.has(block.name)
}

export function inputText(block: Block): string {
  return block[INPUT_TEXT] || argumentsText(block.input ?? {})
}

export function read(response: Open, request: Body): Reply[] | undefined {
  if (!Array.isArray(response.content)) return undefined
  const blocks = objectsIn<Block>(response.content)
  const native = blocks.filter(judgedIn(request))
  const hasOwnIds = new Set(native.map(({ id }) => id).filter(Boolean)).size === native.length
  const reason = stringOr(response.stop_reason) || undefined
  return [
    {
      response,
      choice: 0,
      text: textOf(blocks),
      reasoning: blocks.map(({ type, thinking }) => (type === 'thinking' ? stringOr(thinking) : '')).join(''),
      calls: native.map((block) => {
        return { id: stringOr(block.id) || undefined, name: stringOr(block.name), arguments: inputText(block) }
      }),
      hasOtherCalls: reason === 'pause_turn' || blocks.filter(({ type }) => type === 'tool_use').length > native.length,
      isIrregular: !hasOwnIds || native.some(({ input }) => typeof input === 'string' && input !== ''),
      // The server has paused its own tools, between two blocks.
      finishReason: reason === 'pause_turn' ? 'stop' : reason,
      isBrokenOff: BROKEN_OFF.has(reason),
      usage: response.usage,
      outputTokens: positive((response.usage as Open | undefined)?.output_tokens),
    },
  ]
}

export function blank({ model }: Body): Open {
  const ending = { stop_reason: 'end_turn', stop_sequence: null, usage: { input_tokens: 0, output_tokens: 0 } }
  return { id: `msg_${crypto.randomUUID()}`, type: 'message', role: 'assistant', model, content: [], ...ending }
}

type Rewrite = Pick<Answer<Reply>, 'reply' | 'text' | 'keepsOtherCalls'> & { calls: readonly Call[] }

/** A reply's blocks from `from` on, with another text and other calls. Thinking and the provider's own blocks stay. */
export function rewrite({ reply, text, calls, keepsOtherCalls }: Rewrite, request: Body, from = 0): Block[] {
  const all = objectsIn<Block>(reply.response.content)
  const isJudged = judgedIn(request)
  const blocks = all.slice(from).filter((block) => block.type !== 'tool_use' || (keepsOtherCalls && !isJudged(block)))
  if (!blocks.some(({ type }) => type === 'text')) {
    const firstCall = blocks.findIndex(({ type }) => type === 'tool_use')
    blocks.splice(firstCall < 0 ? blocks.length : firstCall, 0, { type: 'text', text: '' })
  }
  const parts = blocks.filter(({ type }) => type === 'text').map((block) => stringOr(block.text))
  const texts = spread(parts, text).values()
  const kept = blocks
    .map((block) => (block.type === 'text' ? { ...block, text: texts.next().value! } : block))
    // The API refuses a blank text block in a history.
    .filter((block) => block.type !== 'text' || /\S/.test(stringOr(block.text)))

  const given = all.filter(isJudged)
  const written = calls.map(({ id, name, arguments: args, origin }): Block => {
    const original = origin === undefined ? undefined : given[origin]
    return { ...original, type: 'tool_use', id, name, input: parseExactly(args), [INPUT_TEXT]: args }
  })
  return [...kept, ...written]
}

export function stopReasonOf({ reply, end }: Answer<Reply>, blocks: Block[]): unknown {
  const reason = reply.response.stop_reason
  if (end === 'cut') return reason === 'model_context_window_exceeded' ? reason : 'max_tokens'
  if (blocks.some(({ type }) => type === 'tool_use')) return 'tool_use'
  return !reason || reason === 'tool_use' ? 'end_turn' : reason
}

export function write([answer]: Answer<Reply>[], request: Body): Open {
  const content = rewrite(answer, request)
  return { ...answer.reply.response, content, stop_reason: stopReasonOf(answer, content) }
}
