// An agent's request, and a sound reply to it: 100 pieces of prose, then a call in 100 more.

const PIECES = 100

export function requestWith(toolCount: number): string {
  const tools = Array.from({ length: toolCount }, (_, index) => {
    const properties = {
      path: { type: 'string', description: 'The path of the file, from the root of the workspace.' },
      content: { type: 'string', description: 'All that the file is to hold afterwards.' },
      mode: { type: 'string', enum: ['create', 'replace', 'append'] },
    }
    const description = `Writes a file of kind ${index}. `.repeat(8)
    const parameters = { type: 'object', properties, required: ['path', 'content'] }
    return { type: 'function', function: { name: `write_${index}`, description, parameters } }
  })
  const messages = [
    { role: 'system', content: 'You are a careful engineer. '.repeat(100) },
    { role: 'user', content: 'Write the notes.' },
  ]
  return JSON.stringify({ model: 'local', stream: true, messages, tools })
}

function chunk(delta: object, finish_reason: string | null = null): string {
  const head = { id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1767052800, model: 'local' }
  return `data: ${JSON.stringify({ ...head, choices: [{ index: 0, delta, finish_reason }] })}\n\n`
}

const words = Array.from({ length: PIECES }, (_, index) => (index % 12 === 11 ? ' notes.\n' : ` word${index}`))
const argument = (text: string) => chunk({ tool_calls: [{ index: 0, function: { arguments: text } }] })

export const EVENTS = [
  chunk({ role: 'assistant', content: '' }),
  ...words.map((content) => chunk({ content })),
  chunk({ tool_calls: [{ index: 0, id: 'call_1', type: 'function', function: { name: 'write_1', arguments: '' } }] }),
  argument('{"path":"notes.md","content":"'),
  ...words.map((word) => argument(JSON.stringify(word).slice(1, -1))),
  argument('"}'),
  chunk({}, 'tool_calls'),
  'data: [DONE]\n\n',
]
