// A whole response: its attempt, and the response that answers for it.

import type { Answer, Call } from '../../turn/attempt'
import { faultIn } from '../../turn/faults'
import { isText, spread, textOf } from '../content'
import { argumentsText, objectsIn, type Open, positive, stringOr } from '../json'
import type { Body, Reply } from '../protocol'
import { indexOf, judgedIn } from './tools'

/** Starts the id of a call that the server's stored response does not have. */
export const UNSTORED = 'call_toolxml_'

const CLIENT_CALLS = /^(function|custom_tool|computer|local_shell|shell|apply_patch)_call$|^mcp_approval_request$/

/** Whether the client would act on this item. */
export function isClientCall(item: Open): boolean {
  return CLIENT_CALLS.test(stringOr(item.type)) || (item.type === 'tool_search_call' && item.execution === 'client')
}

/** Whether a later request may go on from the server's own copy of this response. */
export function isStored({ response }: Reply, request: Body): boolean {
  return (
    request.store !== false &&
    Boolean(request.previous_response_id || request.conversation || request.store || response.store)
  )
}

export function proseIn(item: Open): string {
  return item.type === 'message' ? textOf(item.content) : ''
}

export function read(response: Open, request: Body): Reply[] | undefined {
  const { status } = response
  if (!Array.isArray(response.output) || status === 'queued' || status === 'in_progress') return undefined
  const items = objectsIn(response.output)
  const native = items.filter(judgedIn(request))
  const parts = items.flatMap(({ content }) => objectsIn(content))
  const cut =
    status === 'incomplete' ? stringOr((response.incomplete_details as Open | null)?.reason, 'length') : undefined
  const hasFailed = status === 'failed' || status === 'cancelled'
  const hasOwnIds = new Set(native.map(({ call_id }) => call_id).filter(Boolean)).size === native.length
  return [
    {
      response,
      choice: 0,
      text: items.map(proseIn).join(''),
      reasoning: parts.map(({ type, text }) => (type === 'reasoning_text' ? stringOr(text) : '')).join(''),
      calls: native.map((item) => ({
        id: stringOr(item.call_id) || undefined,
        name: indexOf(request.tools).keyOf(item),
        arguments: argumentsText(item.arguments),
      })),
      hasOtherCalls: items.filter(isClientCall).length > native.length,
      isIrregular: !hasOwnIds || native.some((item) => typeof item.arguments !== 'string'),
      finishReason: cut ?? (native.some((item) => item.status === 'incomplete') ? 'length' : 'stop'),
      isBrokenOff: hasFailed || cut === 'content_filter' || parts.some(({ type }) => type === 'refusal'),
      fault: hasFailed ? faultIn(response.error) : undefined,
      usage: response.usage ?? undefined,
      outputTokens: positive((response.usage as Open | undefined)?.output_tokens),
    },
  ]
}

export function blank({ model }: Body): Open {
  const created_at = Math.floor(Date.now() / 1000)
  return { id: `resp_${crypto.randomUUID()}`, object: 'response', created_at, model, status: 'completed', output: [] }
}

export function textPart(text: string): Open {
  return { type: 'output_text', text, annotations: [] }
}

/** A message item with another text. */
export function withText(item: Open, text: string): Open {
  const given = objectsIn(item.content)
  const parts = given.some(isText) ? given : [...given, textPart('')]
  const texts = spread(
    parts.filter(isText).map((part) => stringOr(part.text)),
    text,
  ).values()
  return {
    ...item,
    status: 'completed',
    content: parts.map((part) => (isText(part) ? { ...part, text: texts.next().value } : part)),
  }
}

type Rewrite = Pick<Answer<Reply>, 'reply' | 'text' | 'keepsOtherCalls'> & { calls: readonly Call[] }

/** A reply's items from `from` on, with another text and other calls. Reasoning and the provider's own items stay. */
export function rewrite({ reply, text, calls, keepsOtherCalls }: Rewrite, request: Body, from = 0): Open[] {
  const all = objectsIn(reply.response.output)
  const isJudged = judgedIn(request)
  const items = all.slice(from).filter((item) => !isClientCall(item) || (keepsOtherCalls && !isJudged(item)))
  if (/\S/.test(text) && !items.some(({ type }) => type === 'message')) {
    items.push({ type: 'message', id: `msg_${crypto.randomUUID()}`, role: 'assistant' })
  }
  const texts = spread(items.filter(({ type }) => type === 'message').map(proseIn), text).values()
  // OpenAI refuses a reasoning item in a history without the item that followed it.
  const isSigned = (item?: Open) =>
    item?.type === 'reasoning' && Boolean(item.encrypted_content || isStored(reply, request))
  const followers = new Set(all.filter((_, place) => isSigned(all[place - 1])))
  const kept = items.flatMap((item) => {
    if (item.type !== 'message') return [item]
    const own = texts.next().value!
    const isNeeded = /\S/.test(own) || !objectsIn(item.content).every(isText) || followers.has(item)
    return isNeeded ? [withText(item, own)] : []
  })

  const given = all.filter(isJudged)
  const written = calls.map(({ id, name, arguments: args, origin }): Open => {
    const original = origin === undefined ? undefined : given[origin]
    const isOwn = original?.call_id === id
    const call_id = !isOwn && isStored(reply, request) ? UNSTORED + id : id
    const named = indexOf(request.tools).naming(name)
    return {
      ...original,
      type: 'function_call',
      ...(!isOwn && { id: `fc_${id}` }),
      call_id,
      ...named,
      arguments: args,
      status: 'completed',
    }
  })
  const output = [...kept, ...written]
  return isSigned(output.at(-1)) ? output.slice(0, -1) : output
}

/** The response, with the status that the answer has. */
export function withOutput({ reply, end }: Answer<Reply>, output: Open[]): Open {
  const response = { ...reply.response, output, output_text: undefined }
  if (end === 'whole') return { ...response, status: 'completed', error: null, incomplete_details: null }
  if (end === 'broken_off' || reply.response.status === 'incomplete') return response
  return { ...response, status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }
}

export function write([answer]: Answer<Reply>[], request: Body): Open {
  return withOutput(answer, rewrite(answer, request))
}
