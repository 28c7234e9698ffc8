// One scripted reply as the events of a stream, in each protocol that an agent speaks.

export interface Reply {
  /** Unique among the replies of a conversation. */
  id: string
  /** A piece for each event. */
  text: string[]
  call?: { name: string; arguments: string[] }
}

const data = (event: object) => `data: ${JSON.stringify(event)}\n\n`
const named = (event: { type: string }) => `event: ${event.type}\n${data(event)}`

export function piecesOf(text: string): string[] {
  return text.match(/[^]{1,4}/g) ?? []
}

export function chatEvents({ id, text, call }: Reply): string[] {
  const head = { id: `chatcmpl-${id}`, object: 'chat.completion.chunk', created: 1, model: 'local' }
  const chunk = (delta: object, finish_reason: string | null = null) =>
    data({ ...head, choices: [{ index: 0, delta, finish_reason }] })
  const callChunk = (fields: object) => chunk({ tool_calls: [{ index: 0, ...fields }] })
  return [
    chunk({ role: 'assistant', content: '' }),
    ...text.map((content) => chunk({ content })),
    ...(call ? [callChunk({ id: `call_${id}`, type: 'function', function: { name: call.name, arguments: '' } })] : []),
    ...(call?.arguments ?? []).map((piece) => callChunk({ function: { arguments: piece } })),
    chunk({}, call ? 'tool_calls' : 'stop'),
    data({ ...head, choices: [], usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 } }),
    'data: [DONE]\n\n',
  ]
}

export function messagesEvents({ id, text, call }: Reply): string[] {
  const block = (index: number, content_block: object, deltas: object[]) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ]
  const usage = { input_tokens: 100, output_tokens: 20 }
  const message = {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model: 'local',
    content: [],
    stop_reason: null,
    usage,
  }
  const inputDeltas = call?.arguments.map((partial_json) => ({ type: 'input_json_delta', partial_json }))
  return [
    { type: 'message_start', message },
    ...block(
      0,
      { type: 'text', text: '' },
      text.map((piece) => ({ type: 'text_delta', text: piece })),
    ),
    ...(call ? block(1, { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} }, inputDeltas!) : []),
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn', stop_sequence: null }, usage },
    { type: 'message_stop' },
  ].map(named)
}

export function responsesEvents({ id, text, call }: Reply): string[] {
  const part = { type: 'output_text', text: text.join(''), annotations: [] }
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', status: 'completed', content: [part] }
  const inPart = { item_id: message.id, output_index: 0, content_index: 0 }
  const args = call?.arguments.join('')
  const item = {
    id: `fc_${id}`,
    type: 'function_call',
    status: 'completed',
    call_id: `call_${id}`,
    name: call?.name,
    arguments: args,
  }
  const inCall = { item_id: item.id, output_index: 1 }
  const callEvents = call && [
    { type: 'response.output_item.added', output_index: 1, item: { ...item, status: 'in_progress', arguments: '' } },
    ...call.arguments.map((delta) => ({ type: 'response.function_call_arguments.delta', ...inCall, delta })),
    { type: 'response.function_call_arguments.done', ...inCall, arguments: args },
    { type: 'response.output_item.done', output_index: 1, item },
  ]
  const response = { id: `resp_${id}`, object: 'response', created_at: 1, model: 'local' }
  const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 }
  return [
    { type: 'response.created', response: { ...response, status: 'in_progress', output: [] } },
    { type: 'response.output_item.added', output_index: 0, item: { ...message, status: 'in_progress', content: [] } },
    { type: 'response.content_part.added', ...inPart, part: { ...part, text: '' } },
    ...text.map((delta) => ({ type: 'response.output_text.delta', ...inPart, delta })),
    { type: 'response.output_text.done', ...inPart, text: part.text },
    { type: 'response.content_part.done', ...inPart, part },
    { type: 'response.output_item.done', output_index: 0, item: message },
    ...(callEvents ?? []),
    {
      type: 'response.completed',
      response: { ...response, status: 'completed', output: call ? [message, item] : [message], usage },
    },
  ].map((event, sequence_number) => named(Object.assign(event, { sequence_number })))
}
