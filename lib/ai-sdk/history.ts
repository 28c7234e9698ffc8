// The prompt as the model is sent it.

import type { Failed } from '../turn/attempt'
import type { Entry } from '../turn/habits'
import type { Teaching } from '../turn/plan'
import { DENIED, notShown, shownResult } from '../turn/wording'
import { callParts, type Reply } from './reply'
import type { AssistantPart, Message, ToolResult, UserPart } from './sdk'

/** A failed attempt and its guidance. It keeps the signed reasoning that its calls need. */
export function failedMessages({ reply, text, calls, guidance }: Failed<Reply>): Message[] {
  const parts = reply.content.flatMap((part): AssistantPart[] =>
    part.type === 'reasoning' || (part.type === 'text' && calls.length > 0 && part.text.trim())
      ? [{ type: part.type, text: part.text, providerOptions: part.providerMetadata }]
      : [],
  )
  if (guidance !== undefined) {
    return [
      { role: 'assistant', content: [{ type: 'text', text }] },
      { role: 'user', content: [{ type: 'text', text: guidance }] },
    ]
  }
  for (const { toolCallId, toolName, input, providerMetadata } of callParts(calls, reply)) {
    parts.push({ type: 'tool-call', toolCallId, toolName, input: JSON.parse(input), providerOptions: providerMetadata })
  }
  const results = calls.map(({ id, name, result }): ToolResult => {
    return { type: 'tool-result', toolCallId: id, toolName: name, output: { type: 'error-text', value: result } }
  })
  return [
    { role: 'assistant', content: parts },
    { role: 'tool', content: results },
  ]
}

export function entriesOf(prompt: readonly Message[]): Entry[] {
  return prompt.flatMap(({ role, content }): Entry[] => {
    if (role === 'user') return [{ kind: 'user' }]
    if (typeof content === 'string') return []
    return content.flatMap((part): Entry[] => {
      if (part.type === 'tool-call')
        return [{ kind: 'call', id: part.toolCallId, name: part.toolName, args: part.input }]
      return part.type === 'tool-result' ? [{ kind: 'result', id: part.toolCallId, content: part.output }] : []
    })
  })
}

/** Within the last result if that is text or JSON, since Mistral refuses a user's message after one. */
export function withNote(prompt: readonly Message[], note: string): Message[] {
  const last = prompt.at(-1)!
  const result = last.role === 'tool' && last.content.length === 1 ? last.content[0] : undefined
  if (result?.type !== 'tool-result' || !('value' in result.output) || result.output.type === 'content') {
    return [...prompt, { role: 'user', content: [{ type: 'text', text: note }] }]
  }
  const { type, value } = result.output
  const text = `${type.endsWith('text') ? value : JSON.stringify(value)}\n\n${note}`
  const output = { ...result.output, type: type.startsWith('error') ? 'error-text' : 'text', value: text } as const
  return [...prompt.slice(0, -1), { ...last, role: 'tool', content: [{ ...result, output }] }]
}

/** For a model that knows only text: its earlier calls become markup, and their results the user's. */
export function asText(prompt: readonly Message[], show: Teaching['show']): Message[] {
  const messages: Message[] = []
  for (const message of prompt.flatMap((each) => rewrite(each, show))) {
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

function rewrite(message: Message, show: Teaching['show']): Message[] {
  if (message.role === 'assistant') {
    const content = message.content.map((part, index): AssistantPart => {
      if (part.type !== 'tool-call' || part.providerExecuted) return part
      // The model copies what it sees, and a call is safest on lines of its own.
      const text = (index > 0 ? '\n' : '') + show(part.toolName, part.input)
      return { type: 'text', text, ...(part.providerOptions && { providerOptions: part.providerOptions }) }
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

function renderResult({ toolName, output }: ToolResult): UserPart[] {
  const status = output.type === 'execution-denied' ? 'denied' : output.type.startsWith('error') ? 'error' : undefined
  const wrap = (body: string): UserPart => ({ type: 'text', text: shownResult(toolName, body, status) })
  switch (output.type) {
    case 'text':
    case 'error-text':
      return [wrap(output.value)]
    case 'execution-denied':
      return [wrap(output.reason ?? DENIED)]
    case 'content': {
      const media = output.value.filter((item) => item.type !== 'text')
      const files = media.map(asFile).filter((file) => file !== undefined)
      const lines = output.value.filter((item) => item.type === 'text').map((item) => item.text)
      if (files.length < media.length) lines.push(notShown(media.length - files.length))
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
