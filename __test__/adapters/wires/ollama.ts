import { Ollama } from 'ollama'
import { BASE_URL, inline, json, pieces, promptTokens, type Say, TOOLS, type Wire } from '../script'

const line = (message, fields = { done: false }) =>
  `${json({ model: 'm', created_at: 'then', message: { role: 'assistant', content: '', ...message }, ...fields })}\n`
const wireCall = ({ id, name, args }) => ({ id, function: { name, arguments: inline(args) } })
const ending = ({ finish = 'stop', tokens = 3 }: Say, number) => {
  return { done: true, done_reason: finish, prompt_eval_count: promptTokens(number), eval_count: tokens }
}

export const ollama: Wire = {
  path: '/api/chat',
  contentType: 'application/x-ndjson',
  whole: (say, number) =>
    line(
      { content: say.text ?? '', thinking: say.reasoning, tool_calls: say.calls?.map(wireCall) },
      ending(say, number),
    ),
  events: (say, number) => [
    ...pieces(say.reasoning).map((thinking) => line({ thinking })),
    ...pieces(say.text).map((content) => line({ content })),
    ...(say.calls ?? []).map((call) => line({ tool_calls: [wireCall(call)] })),
    say.error ? `${json(ollama.error(say.error))}\n` : line({}, ending(say, number)),
  ],
  error: (error) => ({ error }),
  body: ({ history = [], maxTokens, tools = TOOLS, extra }) => ({
    model: 'm',
    messages: [
      { role: 'user', content: 'Go.' },
      ...history.flatMap(({ name, args, result }) => [
        { role: 'assistant', content: '', tool_calls: [{ function: { name, arguments: JSON.parse(args) } }] },
        { role: 'tool', tool_name: name, content: result },
      ]),
    ],
    tools: tools.map((tool) => ({ type: 'function', function: tool })),
    options: { num_predict: maxTokens },
    ...extra,
  }),
  async ask(fetch, request, stream) {
    const answer = await new Ollama({ host: BASE_URL, fetch }).chat({ ...ollama.body(request), stream })
    const raw = []
    for await (const event of stream ? answer : [answer]) raw.push(event)
    const calls = raw.flatMap(({ message }) => message.tool_calls ?? [])
    const { done_reason, prompt_eval_count, toolxml } = raw.at(-1)
    return {
      raw,
      text: raw.map(({ message }) => message.content).join(''),
      calls: calls.map(({ id, function: made }) => ({ id, name: made.name, args: JSON.stringify(made.arguments) })),
      finish: done_reason === 'stop' && calls.length > 0 ? 'calls' : done_reason,
      usage: prompt_eval_count,
      report: toolxml,
    }
  },
  offered: ({ tools }) => tools?.map((tool) => tool.function.name),
  isHeartbeat: (event) => event.includes('"content":""},"done":false') && !event.includes('"then"'),
}
