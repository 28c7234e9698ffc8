import OpenAI from 'openai'
import { BASE_URL, named, pieces, promptTokens, type Say, TOOLS, type Wire } from '../script'

const part = (text) => ({ type: 'output_text', text, annotations: [] })

function responseOf({ text, reasoning, signature, calls = [], finish, tokens = 3 }: Say, number) {
  const thought = { content: [{ type: 'reasoning_text', text: reasoning }], encrypted_content: signature }
  const output = [
    ...(reasoning ? [{ type: 'reasoning', id: `rs_${number}`, summary: [], ...thought }] : []),
    ...(text
      ? [{ type: 'message', id: `msg_${number}`, role: 'assistant', status: 'completed', content: [part(text)] }]
      : []),
    ...calls.map(({ id, name, args }) => ({
      type: 'function_call',
      id: `fc_${id}`,
      call_id: id,
      name,
      arguments: args,
    })),
  ]
  return {
    id: `resp_${number}`,
    object: 'response',
    model: 'm',
    status: finish ? 'incomplete' : 'completed',
    incomplete_details: finish ? { reason: finish === 'length' ? 'max_output_tokens' : 'content_filter' } : null,
    output,
    usage: { input_tokens: promptTokens(number), output_tokens: tokens },
  }
}

/** The fields that an item starts without, and the events that bring them. */
function growthOf(item) {
  const deltas = (type, whole) => pieces(whole).map((delta) => ({ type: `response.${type}.delta`, delta }))
  if (item.type === 'function_call') {
    const done = { type: 'response.function_call_arguments.done', arguments: item.arguments }
    return [{ arguments: '' }, [...deltas('function_call_arguments', item.arguments), done]]
  }
  const [whole] = item.content
  const events = [
    { type: 'response.content_part.added', part: { ...whole, text: '' } },
    ...deltas(whole.type, whole.text),
    { type: `response.${whole.type}.done`, text: whole.text },
    { type: 'response.content_part.done', part: whole },
  ]
  return [{ content: [], encrypted_content: undefined }, events.map((event) => ({ ...event, content_index: 0 }))]
}

export const responses: Wire = {
  path: '/v1/responses',
  contentType: 'text/event-stream',
  whole: (say, number) => JSON.stringify(responseOf(say, number), null, 1),
  events(say, number) {
    const response = responseOf(say, number)
    return [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
      ...response.output.flatMap((item, output_index) => {
        const [start, events] = growthOf(item)
        return [
          { type: 'response.output_item.added', item: { ...item, ...start } },
          ...events.map((event) => ({ ...event, item_id: item.id })),
          { type: 'response.output_item.done', item },
        ].map((event) => ({ ...event, output_index }))
      }),
      say.error ? { type: 'error', ...responses.error(say.error) } : { type: `response.${response.status}`, response },
    ].map((event, sequence_number) => named({ ...event, sequence_number }))
  },
  error: (message) => ({ error: { message, type: 'server_error' } }),
  body: ({ history = [], choice, maxTokens, oneCall, tools = TOOLS, extra }) => ({
    model: 'm',
    input: [
      { role: 'user', content: 'Go.' },
      ...history.flatMap(({ id, name, args, result }) => [
        { type: 'function_call', call_id: id, name, arguments: args },
        { type: 'function_call_output', call_id: id, output: result },
      ]),
    ],
    tools: tools.map((tool) => ({ type: 'function', ...tool })),
    tool_choice: /^(required|none|undefined)$/.test(choice) ? choice : { type: 'function', name: choice },
    max_output_tokens: maxTokens,
    parallel_tool_calls: oneCall && false,
    ...extra,
  }),
  async ask(fetch, request, isStreamed) {
    const client = new OpenAI({ baseURL: `${BASE_URL}/v1`, apiKey: 'key', fetch, maxRetries: 0 })
    const sent = [responses.body(request), { signal: request.signal }]
    const [done, said] = [[], []]
    const stream = () =>
      client.responses
        .stream(...sent)
        .on('response.output_item.done', ({ item }) => done.push(item.id))
        .on('response.output_text.delta', ({ delta }) => said.push(delta))
    const raw = await (isStreamed ? stream().finalResponse() : client.responses.create(...sent))
    const text = raw.output
      .flatMap((item) => (item.type === 'message' ? item.content.map((each) => each.text) : []))
      .join('')
    // Codex goes by the events, and this client by the last of them.
    const isSame = done.join() === raw.output.map(({ id }) => id).join() && said.join('') === text
    if (isStreamed && !isSame) throw new Error(`The events differ from the response: ${done}, ${said.join('')}`)
    const calls = raw.output.filter(({ type }) => type === 'function_call')
    const cut = { max_output_tokens: 'length', content_filter: 'filter' }[raw.incomplete_details?.reason]
    return {
      raw,
      text,
      calls: calls.map(({ call_id, name, arguments: args }) => ({ id: call_id, name, args })),
      finish: cut ?? (calls.length > 0 ? 'calls' : 'stop'),
      usage: raw.usage?.input_tokens,
      report: raw.toolxml,
    }
  },
  offered: ({ tools }) => tools?.map(({ name }) => name),
  isHeartbeat: (event) => event.includes('"keepalive"'),
}
