// A whole chat completion: its attempts, and the completion that answers for them.

import { isObject } from '../../parser/schemas'
import type { Answer, Call } from '../../turn/attempt'
import { faultIn } from '../../turn/faults'
import { otherParts, textOf } from '../content'
import { argumentsText, objectsIn, type Open, positive, stringOr } from '../json'
import type { Body, Reply } from '../protocol'
import { withSignature } from './signatures'
import { type Choice, isCustom, type WireCall } from './wire'

/** Marks a choice whose deltas had wrong indexes. */
export const MISNUMBERED = Symbol('misnumbered')

interface ChatReply extends Reply {
  given: Choice
}

export function choiceOf(reply: Reply): Choice {
  return (reply as ChatReply).given
}

export function read(response: Open, request: Body): Reply[] | undefined {
  const choices = objectsIn<Choice>(response.choices)
  // Gemini gives no message with a malformed call.
  if (!choices.some(({ message, finish_reason }) => isObject(message) || faultIn(finish_reason))) return undefined
  return choices.map((given, place): ChatReply => {
    const message = given.message ?? {}
    const all = objectsIn<WireCall>(message.tool_calls)
    const native = all.filter((call) => !isCustom(call))
    const finishReason = typeof given.finish_reason === 'string' ? given.finish_reason : undefined
    const hasOwnIds = new Set(native.map(({ id }) => id).filter(Boolean)).size === native.length
    const usage = place === 0 ? (response.usage ?? undefined) : undefined
    return {
      response,
      given,
      choice: typeof given.index === 'number' ? given.index : place,
      text: textOf(message.content),
      reasoning: stringOr(message.reasoning_content) || stringOr(message.reasoning),
      calls: native.map(({ id, function: call }) => ({
        id: id ? String(id) : undefined,
        name: String(call?.name ?? ''),
        arguments: argumentsText(call?.arguments),
      })),
      hasOtherCalls: native.length < all.length,
      isIrregular: MISNUMBERED in given || !hasOwnIds || native.some((call) => isObject(call.function?.arguments)),
      finishReason,
      isBrokenOff: finishReason === 'content_filter' || finishReason === 'error' || Boolean(message.refusal),
      fault: faultIn(finishReason) ?? faultIn(given.native_finish_reason),
      usage,
      outputTokens: limitedTokens(usage as Open | undefined, request),
    }
  })
}

/** More tokens than the limit show a server that does not count reasoning toward it. */
function limitedTokens(usage: Open | undefined, request: Body): number | undefined {
  const all = positive(usage?.completion_tokens)
  const reasoning = positive((usage?.completion_tokens_details as Open | undefined)?.reasoning_tokens) ?? 0
  return all && all > Number(request.max_completion_tokens ?? request.max_tokens) ? all - reasoning : all
}

export function blank({ model }: Body): Open {
  const choices = [{ index: 0, message: { role: 'assistant', content: null }, finish_reason: 'stop' }]
  return {
    id: `chatcmpl-${crypto.randomUUID()}`,
    object: 'chat.completion',
    created: Math.floor(Date.now() / 1000),
    model,
    choices,
  }
}

/** A native call keeps the fields that its server gave it. */
export function wireCalls(calls: readonly Call[], reply: Reply, request: Body): WireCall[] {
  const message = choiceOf(reply).message ?? {}
  const given = objectsIn<WireCall>(message.tool_calls).filter((call) => !isCustom(call))
  const written = calls.map(({ id, name, arguments: args, origin }): WireCall => {
    const { index: _, ...original } = origin === undefined ? ({} as WireCall) : given[origin]
    return { ...original, id, type: 'function', function: { ...original.function, name, arguments: args } }
  })
  return withSignature(written, message, request.model)
}

export function write(answers: Answer<Reply>[], request: Body): Open {
  // The first response's usage holds every choice.
  return { ...answers[0].reply.response, choices: answers.map((answer) => writeChoice(answer, request)) }
}

export function writeChoice({ reply, text, calls, end, keepsOtherCalls }: Answer<Reply>, request: Body): Choice {
  const given = choiceOf(reply)
  const message = { role: 'assistant', ...given.message }
  const customs = keepsOtherCalls ? objectsIn<WireCall>(message.tool_calls).filter(isCustom) : []
  const toolCalls = [...wireCalls(calls, reply, request), ...customs]
  if (text !== textOf(message.content)) {
    const [said, others] = [/\S/.test(text) ? text : '', otherParts(message.content)]
    const content = others.length > 0 ? [...others, ...(said ? [{ type: 'text', text: said }] : [])] : said
    message.content = content || (toolCalls.length > 0 ? null : '')
  }
  if (toolCalls.length > 0) message.tool_calls = toolCalls
  else delete message.tool_calls

  const reason = given.finish_reason
  // Clients go by the finish reason, so it says `tool_calls` just when there are calls.
  const claimsCalls = !reason || reason === 'tool_calls' || reason === 'function_call'
  let finish_reason = toolCalls.length > 0 ? 'tool_calls' : claimsCalls ? 'stop' : reason
  if (end === 'cut') finish_reason = claimsCalls || reason === 'stop' ? 'length' : reason
  return { ...given, index: reply.choice, message, finish_reason }
}
