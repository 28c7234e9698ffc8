import Anthropic from '@anthropic-ai/sdk'
import { BASE_URL, inline, json, named, pieces, promptTokens, type Say, TOOLS, type Wire } from '../script'

const head = (number) => ({ id: `msg_${number}`, type: 'message', role: 'assistant', model: 'm', stop_sequence: null })
const stopOf = ({ finish, calls }: Say) =>
  ({ length: 'max_tokens', filter: 'refusal' })[finish] ?? (calls ? 'tool_use' : 'end_turn')
const use = ({ id, name }, input) => ({ type: 'tool_use', id, name, input })

export const messages: Wire = {
  path: '/v1/messages',
  contentType: 'text/event-stream',
  whole(say, number) {
    const { text, reasoning, signature = '', calls = [], tokens = 3 } = say
    const content = [
      ...(reasoning ? [{ type: 'thinking', thinking: reasoning, signature }] : []),
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map((call) => use(call, inline(call.args))),
    ]
    const usage = { input_tokens: promptTokens(number), output_tokens: tokens }
    return json({ ...head(number), content, stop_reason: stopOf(say), usage })
  },
  events(say, number) {
    const { text, reasoning, signature = '', calls = [], tokens = 3, error } = say
    const deltas = (type, key, whole) => pieces(whole).map((piece) => ({ type, [key]: piece }))
    const thought = [...deltas('thinking_delta', 'thinking', reasoning), { type: 'signature_delta', signature }]
    const blocks = [
      ...(reasoning ? [[{ type: 'thinking', thinking: '', signature: '' }, thought]] : []),
      ...(text ? [[{ type: 'text', text: '' }, deltas('text_delta', 'text', text)]] : []),
      ...calls.map((call) => [use(call, {}), deltas('input_json_delta', 'partial_json', call.args)]),
    ]
    const usage = { input_tokens: promptTokens(number), output_tokens: 1 }
    const ending = [
      {
        type: 'message_delta',
        delta: { stop_reason: stopOf(say), stop_sequence: null },
        usage: { output_tokens: tokens },
      },
      { type: 'message_stop' },
    ]
    return [
      { type: 'message_start', message: { ...head(number), content: [], stop_reason: null, usage } },
      ...blocks.flatMap(([content_block, parts], index) => [
        { type: 'content_block_start', index, content_block },
        ...parts.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      ...(error ? [messages.error(error)] : ending),
    ].map(named)
  },
  error: (message) => ({ type: 'error', error: { type: 'api_error', message } }),
  body({ history = [], choice, maxTokens = 1000, oneCall, tools = TOOLS, extra }) {
    const type = { required: 'any', none: 'none', undefined: 'auto' }[choice] ?? 'tool'
    return {
      model: 'm',
      max_tokens: maxTokens,
      messages: [
        { role: 'user', content: 'Go.' },
        ...history.flatMap((call) => [
          { role: 'assistant', content: [use(call, JSON.parse(call.args))] },
          { role: 'user', content: [{ type: 'tool_result', tool_use_id: call.id, content: call.result }] },
        ]),
      ],
      tools: tools.map(({ name, parameters }) => ({ name, input_schema: parameters })),
      tool_choice: { type, name: type === 'tool' ? choice : undefined, disable_parallel_tool_use: oneCall },
      ...extra,
    }
  },
  async ask(fetch, request, isStreamed) {
    const client = new Anthropic({ baseURL: BASE_URL, apiKey: 'key', fetch, maxRetries: 0 })
    const sent = [messages.body(request), { signal: request.signal }]
    let report
    const stream = () => client.messages.stream(...sent).on('streamEvent', (event) => (report ??= event.toolxml))
    const raw = await (isStreamed ? stream().finalMessage() : client.messages.create(...sent))
    const blocks = (kind) => raw.content.filter(({ type }) => type === kind)
    // The API refuses these in the next request.
    if (blocks('text').some(({ text }) => !text.trim())) throw new Error('A text block is blank.')
    return {
      raw,
      text: blocks('text')
        .map(({ text }) => text)
        .join(''),
      calls: blocks('tool_use').map(({ id, name, input }) => ({ id, name, args: JSON.stringify(input) })),
      finish: { tool_use: 'calls', max_tokens: 'length', refusal: 'filter', end_turn: 'stop' }[raw.stop_reason],
      usage: raw.usage.input_tokens,
      report: report ?? raw.toolxml,
    }
  },
  offered: ({ tools }) => tools?.map(({ name }) => name),
  isHeartbeat: (event) => event.includes('"ping"'),
}
