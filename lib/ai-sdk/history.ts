// Rewrites a prompt for a model that knows only text: its earlier calls become markup, and their results the user's.

import type { ToolParser } from '../parser/tool-parser'
import type { RenderOptions } from '../parser/types'
import type { AssistantPart, Message, ToolResult, UserPart } from './sdk'

export function asText(prompt: readonly Message[], parser: ToolParser, options: RenderOptions): Message[] {
  const messages: Message[] = []
  for (const message of prompt.flatMap((each) => rewrite(each, parser, options))) {
    const last = messages.at(-1)
    if (last?.role === 'user' && message.role === 'user') {
      // Many chat templates refuse two user messages in a row.
      messages[messages.length - 1] = { ...last, ...message, content: [...last.content, ...message.content] }
    } else {
      messages.push(message)
    }
  }
  return messages
}

function rewrite(message: Message, parser: ToolParser, options: RenderOptions): Message[] {
  if (message.role === 'assistant') {
    const content = message.content.map((part, index): AssistantPart => {
      if (part.type !== 'tool-call' || part.providerExecuted) return part
      // The model copies what it sees, and a call is safest on lines of its own.
      return { type: 'text', text: (index > 0 ? '\n' : '') + renderCall(part.toolName, part.input, parser, options) }
    })
    return [{ ...message, content }]
  }
  if (message.role !== 'tool') return [message]
  const results = message.content.flatMap((part) => (part.type === 'tool-result' ? renderResult(part) : []))
  // What is left answers the provider's own tools, and is the provider's to read.
  const approvals = message.content.filter((part) => part.type !== 'tool-result')
  const split: Message[] = [
    { ...message, content: approvals },
    { ...message, role: 'user', content: results },
  ]
  return split.filter(({ content }) => content.length > 0)
}

/** Adds to the first system message, since many chat templates take only one. */
export function withInstructions([first, ...rest]: readonly Message[], instructions: string): Message[] {
  if (first?.role === 'system') return [{ ...first, content: `${first.content}\n\n${instructions}` }, ...rest]
  return [{ role: 'system', content: instructions }, ...(first ? [first] : []), ...rest]
}

function renderCall(name: string, input: unknown, parser: ToolParser, options: RenderOptions): string {
  try {
    return parser.render({ name, args: input as Record<string, unknown> }, options)
  } catch {
    // The tool is no longer offered, or the dialect cannot hold this input. JSON holds anything.
    return `<tool_call>\n${JSON.stringify({ name, arguments: input }).replaceAll('<', '\\u003c')}\n</tool_call>`
  }
}

function renderResult({ toolName, output }: ToolResult): UserPart[] {
  const status = output.type === 'execution-denied' ? 'denied' : output.type.startsWith('error') ? 'error' : undefined
  const name = toolName.replace(/["<>&]/g, (character) => `&#${character.charCodeAt(0)};`)
  const opening = `<tool_response name="${name}"${status ? ` status="${status}"` : ''}>`
  // A result is untrusted. It must not close its own wrapper and go on in the user's voice.
  const wrap = (body: string): UserPart => ({
    type: 'text',
    text: `${opening}\n${body.replace(/<(?=[\s/]*tool_response)/gi, '&lt;')}\n</tool_response>\n`,
  })
  switch (output.type) {
    case 'text':
    case 'error-text':
      return [wrap(output.value)]
    case 'execution-denied':
      return [wrap(output.reason ?? 'The user did not allow this call.')]
    case 'content': {
      const media = output.value.filter((item) => item.type !== 'text')
      const files = media.map(asFile).filter((file) => file !== undefined)
      const lines = output.value.filter((item) => item.type === 'text').map((item) => item.text)
      if (files.length < media.length) lines.push(`(${media.length - files.length} attached, and not shown)`)
      return [wrap(lines.join('\n')), ...files]
    }
    default:
      return [wrap(JSON.stringify(output.value))]
  }
}

type Media = Extract<ToolResult['output'], { type: 'content' }>['value'][number]

/** A result's image or file as a part of a user message, which has no place for a provider's file id. */
function asFile(item: Media | Extract<UserPart, { type: 'file' }>): UserPart | undefined {
  switch (item.type) {
    case 'file':
      return item
    case 'file-data':
    case 'image-data':
      return { ...item, type: 'file' }
    case 'image-url':
      return { type: 'file', data: new URL(item.url), mediaType: 'image/*' }
    case 'file-url':
      return { type: 'file', data: new URL(item.url), mediaType: item.mediaType ?? 'application/octet-stream' }
    default:
      return undefined
  }
}
