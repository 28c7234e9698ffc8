import type { Work } from './types'

const text = { type: 'string' }

const TOOLS = [
  {
    name: 'book_table',
    parameters: {
      type: 'object',
      properties: { restaurant: text, guests: { type: 'integer' }, outside: { type: 'boolean' } },
      required: ['restaurant', 'guests'],
    },
  },
  {
    name: 'write_file',
    parameters: { type: 'object', properties: { path: text, content: text }, required: ['path', 'content'] },
  },
]

export const SAMPLE_TOOLS = JSON.stringify(TOOLS, null, 2)

const REPLIES = {
  'Broken tags': {
    reply: `I will book it.

<book_table>
<restaurant>Café Olé</resturant>
<guests>4
<outside>true</outside>
</book_table>`,
    finishReason: '',
  },
  'Loose JSON': {
    reply: `<tool_call>
{name: 'book_table', "arguments": {"restaurant": "Café Olé", "guests": "4",}}
</tool_call>`,
    finishReason: '',
  },
  'Cut off by the token limit': {
    reply: `<write_file>
<path>menu.md</path>
<content>
# Menu

- Soup of the`,
    finishReason: 'length',
  },
  'A missing argument': {
    reply: `<tool_call>
<function=book_table>
<parameter=restaurant>
Café Olé
</parameter>
</function>
</tool_call>`,
    finishReason: '',
  },
  'Markup inside a value': {
    reply: `<write_file>
<path>index.html</path>
<content>
<script>if (a < b && ready) alert('hello')</script>
</content>
</write_file>`,
    finishReason: '',
  },
  'A provider’s response': {
    reply: JSON.stringify(
      {
        object: 'chat.completion',
        choices: [
          {
            message: {
              role: 'assistant',
              content:
                '<tool_call>\n{"name": "book_table", "arguments": {"restaurant": "Café Olé", "guests": 4}}\n</tool_call>',
            },
            finish_reason: 'stop',
          },
        ],
      },
      null,
      2,
    ),
    finishReason: '',
  },
  'A quoted call': {
    reply: `A booking would look like this:

\`\`\`xml
<book_table><restaurant>Café Olé</restaurant><guests>4</guests></book_table>
\`\`\`

Shall I go ahead?`,
    finishReason: '',
  },
  'Only a mention': {
    reply: 'Once you pick a place, I can use `<book_table>` to reserve it.',
    finishReason: '',
  },
}

export const SAMPLES: Record<string, Work> = Object.fromEntries(
  Object.entries(REPLIES).map(([name, sample]) => [name, { ...sample, tools: SAMPLE_TOOLS }]),
)
