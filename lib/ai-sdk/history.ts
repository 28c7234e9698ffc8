// The prompt as the model is sent it.

import type { Toolbox } from '../integration/toolbox'
import type { Added } from '../integration/turn'
import { DENIED, notShown, shownResult } from '../turn/wording'
import type { AssistantPart, Content, Message, ToolCallPart, ToolResult, UserPart } from './sdk'

/** The loop's messages as the SDK has them. Each failed attempt keeps the signed reasoning that its calls need. */
export function inSdkForm(
  added: Added[],
  attempts: readonly { content: Content[]; calls: ToolCallPart[] }[],
): Message[] {
  const messages: Message[] = []
  const names = new Map<string, string>()
  let count = 0
  for (const message of added) {
    const last = messages.at(-1)
    if (message.role === 'tool') {
      const { tool_call_id: toolCallId, content: value } = message
      const output = { type: 'error-text' as const, value }
      const result: ToolResult = { type: 'tool-result', toolCallId, toolName: names.get(toolCallId)!, output }
      if (last?.role === 'tool') last.content.push(result)
      else messages.push({ role: 'tool', content: [result] })
    } else if (message.role === 'user' || !message.tool_calls) {
      if (message.role === 'assistant') count++
      messages.push({ role: message.role, content: [{ type: 'text', text: message.content }] })
    } else {
      const { content, calls } = attempts[count++]
      const parts = content.flatMap((part): AssistantPart[] =>
        part.type === 'reasoning' || (part.type === 'text' && part.text.trim())
          ? [{ type: part.type, text: part.text, providerOptions: part.providerMetadata }]
          : [],
      )
      for (const [index, { id, function: call }] of message.tool_calls.entries()) {
        names.set(id, call.name)
        const [input, providerOptions] = [JSON.parse(call.arguments), calls[index].providerMetadata]
        parts.push({ type: 'tool-call', toolCallId: id, toolName: call.name, input, providerOptions })
      }
      messages.push({ role: 'assistant', content: parts })
    }
  }
  return messages
}

/** For a model that knows only text: its earlier calls become markup, and their results the user's. */
export function asText(prompt: readonly Message[], toolbox: Toolbox): Message[] {
  const messages: Message[] = []
  for (const message of prompt.flatMap((each) => rewrite(each, toolbox))) {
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

function rewrite(message: Message, toolbox: Toolbox): Message[] {
  if (message.role === 'assistant') {
    const content = message.content.map((part, index): AssistantPart => {
      if (part.type !== 'tool-call' || part.providerExecuted) return part
      // The model copies what it sees, and a call is safest on lines of its own.
      const text = (index > 0 ? '\n' : '') + toolbox.call(part.toolName, part.input)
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
