import OpenAI from 'openai'
import { BASE_URL, data, pieces, promptTokens, type Say, TOOLS, type Wire } from '../script'

const head = (number, object) => ({ id: `c${number}`, object, created: 1, model: 'm', system_fingerprint: 'fp' })
const usage = ({ tokens = 3 }: Say, number) => ({ prompt_tokens: promptTokens(number), completion_tokens: tokens })
const wireCall = ({ id, name, args }) => ({ id, type: 'function', function: { name, arguments: args } })
const finishOf = ({ finish, calls }: Say) =>
  finish === 'filter' ? 'content_filter' : (finish ?? (calls ? 'tool_calls' : 'stop'))
const detail = (fields) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] })

export const chunk = (delta, finish_reason = null, number = 1) =>
  data({ ...head(number, 'chat.completion.chunk'), choices: [{ index: 0, delta, finish_reason }] })

export const chat: Wire = {
  path: '/v1/chat/completions',
  contentType: 'text/event-stream',
  whole(say, number) {
    const { text = null, reasoning, signature, calls } = say
    const signed = signature && detail({ text: reasoning, signature })
    const message = {
      role: 'assistant',
      content: text,
      reasoning_content: reasoning,
      ...signed,
      tool_calls: calls?.map(wireCall),
    }
    const choices = [{ index: 0, message, finish_reason: finishOf(say) }]
    return JSON.stringify({ ...head(number, 'chat.completion'), choices, usage: usage(say, number) }, null, 1)
  },
  events(say, number) {
    const { text, reasoning, signature, calls = [], error } = say
    const deltas = [
      { role: 'assistant', content: '' },
      ...pieces(reasoning).map((piece) => ({ reasoning_content: piece, ...(signature && detail({ text: piece })) })),
      ...(signature ? [detail({ signature })] : []),
      ...pieces(text).map((content) => ({ content })),
      ...calls.flatMap((call, index) => [
        { tool_calls: [{ index, ...wireCall({ ...call, args: '' }) }] },
        ...pieces(call.args).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
    ].map((delta) => chunk(delta, null, number))
    if (error) return [...deltas, data(chat.error(error))]
    const counted = data({ ...head(number, 'chat.completion.chunk'), choices: [], usage: usage(say, number) })
    return [...deltas, chunk({}, finishOf(say), number), counted, 'data: [DONE]\n\n']
  },
  error: (message) => ({ error: { message, type: 'server_error' } }),
  body: ({ history = [], choice, maxTokens, oneCall, tools = TOOLS, extra }) => ({
    model: 'm',
    messages: [
      { role: 'user', content: 'Go.' },
      ...history.flatMap((call) => [
        { role: 'assistant', content: null, tool_calls: [wireCall(call)] },
        { role: 'tool', tool_call_id: call.id, content: call.result },
      ]),
    ],
    tools: tools.map((tool) => ({ type: 'function', function: tool })),
    tool_choice: /^(required|none|undefined)$/.test(choice) ? choice : { type: 'function', function: { name: choice } },
    max_tokens: maxTokens,
    parallel_tool_calls: oneCall && false,
    ...extra,
  }),
  async ask(fetch, request, isStreamed) {
    const { completions } = new OpenAI({ baseURL: `${BASE_URL}/v1`, apiKey: 'key', fetch, maxRetries: 0 }).chat
    const sent = [chat.body(request), { signal: request.signal }]
    const raw = await (isStreamed ? completions.stream(...sent).finalChatCompletion() : completions.create(...sent))
    const [{ message, finish_reason }] = raw.choices
    return {
      raw,
      text: message.content ?? '',
      calls: (message.tool_calls ?? []).map(({ id, function: made }) => ({
        id,
        name: made.name,
        args: made.arguments,
      })),
      finish: { tool_calls: 'calls', content_filter: 'filter' }[finish_reason] ?? finish_reason,
      usage: raw.usage?.prompt_tokens,
      report: raw.toolxml,
    }
  },
  offered: ({ tools }) => tools?.map((tool) => tool.function.name),
  isHeartbeat: (event) => event.includes('"delta":{},"finish_reason":null'),
}
