// A visitor's own tools and replies, in the shapes that people have them in.

const name = 'forecast'
const schema = {
  type: 'object',
  properties: { city: { type: 'string' }, days: { type: 'integer' } },
  required: ['city'],
}

export const ARGS = { city: 'Oslo', days: 3 }
export const REPLY = '<forecast>\n<city>Oslo</city>\n<days>3</days>\n</forecast>'
export const TOOL = { name, parameters: schema }

const mcp = { tools: [{ name, inputSchema: schema }] }
const chat = { model: 'm', messages: [{ role: 'user', content: 'Hi' }], tools: [{ type: 'function', function: TOOL }] }

export const TOOL_SHAPES = {
  'one tool': TOOL,
  'one wrapped tool': chat.tools[0],
  'a list': [TOOL],
  'an MCP result': mcp,
  'an MCP result in its envelope': { jsonrpc: '2.0', id: 1, result: mcp },
  'a Chat Completions request': chat,
  'an Ollama request': { ...chat, stream: false, options: { num_ctx: 8192 } },
  'a Messages request': {
    ...chat,
    max_tokens: 100,
    tools: [{ name, input_schema: schema }],
  },
  'a Responses request': {
    model: 'm',
    input: 'Hi',
    tools: [{ type: 'web_search' }, { type: 'custom', name: 'patch' }, { type: 'function', ...TOOL }],
  },
  'a Responses request with a namespace': {
    model: 'm',
    input: 'Hi',
    tools: [{ type: 'namespace', name: 'weather', tools: [{ type: 'function', ...TOOL }] }],
  },
}

/** Each protocol's response with a native call, whole or cut by the token limit. */
export function responses(args: object, isCut = false) {
  const json = JSON.stringify(args)
  const call = { id: 'c1', type: 'function', function: { name, arguments: json } }
  return {
    'Chat Completions': {
      object: 'chat.completion',
      choices: [
        {
          index: 0,
          message: { role: 'assistant', content: 'Let me look.', tool_calls: [call] },
          finish_reason: isCut ? 'length' : 'tool_calls',
        },
      ],
    },
    Messages: {
      type: 'message',
      role: 'assistant',
      content: [
        { type: 'thinking', thinking: 'They want the weather.', signature: 's' },
        { type: 'tool_use', id: 'c1', name, input: args },
      ],
      stop_reason: isCut ? 'max_tokens' : 'tool_use',
    },
    Responses: {
      object: 'response',
      status: isCut ? 'incomplete' : 'completed',
      incomplete_details: isCut ? { reason: 'max_output_tokens' } : null,
      output: [{ type: 'function_call', id: 'f1', call_id: 'c1', name, arguments: json }],
    },
    Ollama: {
      model: 'm',
      message: { role: 'assistant', content: '', tool_calls: [{ function: { name, arguments: args } }] },
      done: true,
      done_reason: isCut ? 'length' : 'stop',
    },
  }
}
