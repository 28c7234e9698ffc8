import { checkText, wrongType } from '../checks'
import type { FinishReason } from '../parser/types'
import { type AssistantMessageContent, type HostNames, textBlocks } from './blocks'
import { clineReader } from './cline-reader'
import { plainBlocks } from './plain-blocks'

export interface AssistantMessageOptions extends HostNames {
  /** For a reply that is streaming: keeps every call partial, so that none runs before `finishAssistantMessage`. */
  hold?: boolean
  /** For a finished reply: makes the safe repairs, leaves an unsafe call partial, and gives a mere mention as text. */
  correct?: boolean
  /** With `correct`: why the model stopped. Pass it whenever you have it. */
  finishReason?: FinishReason | null
}

/** With the members of an enum as `toolNames`, the blocks' names are of that enum. A list of strings narrows nothing. */
export function parseAssistantMessageV2<Name extends string, Param extends string = string>(
  text: string,
  options: AssistantMessageOptions & { toolNames: readonly Name[] } & (`${Name}` extends Name ? never : unknown),
): AssistantMessageContent<Name, Param>[]
/**
 * Splits a reply, or the part of it that has streamed in, into text and tool calls, exactly as Cline does. The types of
 * the names are those of the variable that takes the result, so they must match `toolNames` and `paramNames`.
 *
 * @example
 * parseAssistantMessageV2('Reading.\n<read_file><path>a.ts</path></read_file>')
 * // [{ type: 'text', content: 'Reading.', … }, { type: 'tool_use', name: 'read_file', params: { path: 'a.ts' }, … }]
 */
export function parseAssistantMessageV2<Name extends string = string, Param extends string = string>(
  text: string,
  options?: AssistantMessageOptions,
): AssistantMessageContent<Name, Param>[]
export function parseAssistantMessageV2(text: string, options?: AssistantMessageOptions): AssistantMessageContent[] {
  checkText('text', text)
  if (options !== undefined && typeof options !== 'object') throw wrongType('options', 'an object', options)
  const blocks = options?.correct ? correctedBlocks(text, options) : plainBlocks(text, options)
  return options?.hold ? held(blocks) : blocks
}

function held(blocks: AssistantMessageContent[]): AssistantMessageContent[] {
  for (const block of blocks) if (block.type === 'tool_use') block.partial = true
  return blocks
}

function correctedBlocks(text: string, options: AssistantMessageOptions): AssistantMessageContent[] {
  const reader = clineReader(options)
  const reading = reader.read(text, options)
  const blocks = reader.blocks(text, reading)
  const { broken } = reading.layout
  const end = reading.calls.at(-1)?.end ?? 0
  if (!broken) return blocks.concat(textBlocks(text.slice(end), true))

  const preview = reader.partialBlock(text, broken)
  if (preview) blocks.push(...textBlocks(text.slice(end, broken.start)), preview)
  // The parser gives no call after a broken one. The host still shows them, so the rest is split as Cline splits it.
  const rest = text.slice(preview ? broken.end : end)
  return rest.trim() ? blocks.concat(held(plainBlocks(rest, options))) : blocks
}
