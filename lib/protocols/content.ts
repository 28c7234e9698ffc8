// A message's content, which in every protocol is a string or a list of parts.

import { objectsIn, type Open, stringOr } from './json'

export function isText({ type }: Open): boolean {
  return type === 'text' || type === 'input_text' || type === 'output_text'
}

export function textOf(content: unknown): string {
  if (typeof content === 'string') return content
  let text = ''
  for (const part of objectsIn(content)) if (isText(part)) text += stringOr(part.text)
  return text
}

/** The parts that are not text, such as images. */
export function otherParts(content: unknown): Open[] {
  return objectsIn(content).filter((part) => !isText(part))
}

/** The text of a tool's result. Its parts are separate pieces, unlike those of a reply. */
export function resultText(content: unknown): string {
  if (!Array.isArray(content))
    return typeof content === 'string' ? content : (JSON.stringify(content ?? undefined) ?? '')
  return objectsIn(content)
    .filter(isText)
    .map(({ text }) => stringOr(text))
    .join('\n')
}

export function partsOf(content: unknown, type = 'text'): Open[] {
  return Array.isArray(content) ? content : textOf(content) === '' ? [] : [{ type, text: content }]
}

/** Two contents as one. Parts stay as they are, with their cache marks. */
export function joined(first: unknown, second: unknown, gap: string, type = 'text'): unknown {
  if (Array.isArray(first) || Array.isArray(second)) return [...partsOf(first, type), ...partsOf(second, type)]
  return textOf(first) === '' ? textOf(second) : textOf(first) + gap + textOf(second)
}

/** Shares a new text out among the parts of the old one. Each keeps its own, up to the first that has changed. */
export function spread(parts: readonly string[], text: string): string[] {
  let at = 0
  return parts.map((part, place) => {
    const own = place < parts.length - 1 && text.startsWith(part, at) ? part : text.slice(at)
    at += own.length
    return own
  })
}

/** Many chat templates refuse two messages of one role in a row. Adds a message, or joins it to the last. */
export function append<Message extends Open>(messages: Message[], next: Message, type = 'text'): void {
  const last = messages.at(-1)
  if (last?.role !== 'user' || next.role !== 'user') return void messages.push(next)
  const images = [last.images, next.images].filter(Array.isArray).flat()
  const content = joined(last.content, next.content, '\n', type)
  messages[messages.length - 1] = { ...last, content, ...(images.length > 0 && { images }) }
}

/** Adds to the first system message, since many chat templates take only one. */
export function withInstructions(messages: Open[], instructions: string | undefined): Open[] {
  if (instructions === undefined) return messages
  const [first, ...rest] = messages
  if (first?.role !== 'system' && first?.role !== 'developer')
    return [{ role: 'system', content: instructions }, ...messages]
  return [{ ...first, content: joined(first.content, instructions, '\n\n') }, ...rest]
}

/** The words of a message that holds nothing but the user's text. */
export function usersWords(message: Open | undefined): string | undefined {
  return message?.role === 'user' && otherParts(message.content).length === 0 ? textOf(message.content) : undefined
}
