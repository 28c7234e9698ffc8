import { checkText, wrongType } from '../checks'
import { native } from '../native'
import type { FinishReason } from '../parser/types'
import { TAPE, TapeReader, setOwn } from '../tape'
import { correctedBlocks } from './corrected-message'

/** Prose between calls, trimmed. */
export interface TextContent {
  type: 'text'
  content: string
  /** True at the end of the reply, where more of it may come. */
  partial: boolean
}

/** A call. Its values are trimmed and stay strings. */
export interface ToolUse {
  type: 'tool_use'
  name: string
  params: Partial<Record<string, string>>
  /** True until the tool's closing tag has come. Do not run a partial call. */
  partial: boolean
  /** Eight random URL-safe characters, new at every parse. Not a secret. */
  call_id: string
  isNativeToolCall: false
}

export type AssistantMessageContent = TextContent | ToolUse

export interface AssistantMessageOptions {
  /** The tools to know, in place of Cline's. */
  toolNames?: readonly string[]
  /** The parameters to know, in place of Cline's. Any of them is allowed in any tool. */
  paramNames?: readonly string[]
  /** For a finished reply: makes the safe repairs, leaves an unsafe call partial, and gives a mere mention as text. */
  correct?: boolean
  /** With `correct`: why the model stopped. Pass it whenever you have it. */
  finishReason?: FinishReason | null
}

/** As in `crates/core/src/compat/assistant_message.rs`. */
const enum Entry {
  Text,
  LastText,
  Tool,
  Param,
  Content,
  ToolEnd,
}

/** @internal */
export const CLINE_TOOL_NAMES: readonly string[] = native.clineToolNames()
/** @internal */
export const CLINE_PARAM_NAMES: readonly string[] = native.clineParamNames()

const ID_CODES = Buffer.from('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_')

/**
 * Splits a reply, or the part of it that has streamed in, into text and tool calls, exactly as Cline does.
 *
 * @example
 * parseAssistantMessageV2('Reading.\n<read_file><path>a.ts</path></read_file>')
 * // [{ type: 'text', content: 'Reading.', … }, { type: 'tool_use', name: 'read_file', params: { path: 'a.ts' }, … }]
 */
export function parseAssistantMessageV2(text: string, options?: AssistantMessageOptions): AssistantMessageContent[] {
  checkText('text', text)
  if (options !== undefined && typeof options !== 'object') throw wrongType('options', 'an object', options)
  return options?.correct ? correctedBlocks(text, options) : readBlocks(text, options?.toolNames, options?.paramNames)
}

/** @internal */
export function readBlocks(
  text: string,
  tools?: readonly string[],
  params?: readonly string[],
): AssistantMessageContent[] {
  native.parseAssistantMessage(text, TAPE, packNames('toolNames', tools), packNames('paramNames', params))
  const tape = new TapeReader(text)
  const blocks: AssistantMessageContent[] = []
  let tool!: ToolUse
  while (!tape.done) {
    const entry: Entry = tape.int()
    switch (entry) {
      case Entry.Text:
      case Entry.LastText:
        blocks.push({ type: 'text', content: tape.text(), partial: entry === Entry.LastText })
        break
      case Entry.Tool:
        tool = toolUse((tools ?? CLINE_TOOL_NAMES)[tape.int()])
        blocks.push(tool)
        break
      case Entry.Param:
        setOwn(tool.params, (params ?? CLINE_PARAM_NAMES)[tape.int()], tape.text())
        break
      case Entry.Content:
        tool.params.content = tape.text()
        break
      case Entry.ToolEnd:
        tool.partial = false
    }
  }
  return blocks
}

/** @internal A call that has only just opened. */
export function toolUse(name: string): ToolUse {
  return { type: 'tool_use', name, params: {}, partial: true, call_id: randomId(), isNativeToolCall: false }
}

/** One string crosses to Rust much faster than an array of them. */
function packNames(option: string, names: readonly string[] | undefined): string | undefined {
  if (names === undefined) return undefined
  if (!Array.isArray(names)) throw wrongType(`options.${option}`, 'an array of strings', names)
  let packed = ''
  for (const name of names) {
    if (typeof name !== 'string') throw wrongType(`each of options.${option}`, 'a string', name)
    if (/[<>]/.test(name)) throw new TypeError(`options.${option} must hold names without < or >, not '${name}'`)
    packed += `${name}>`
  }
  return packed
}

function randomId(): string {
  const high = (Math.random() * 2 ** 24) | 0
  const low = (Math.random() * 2 ** 24) | 0
  // prettier-ignore
  return String.fromCharCode(
    ID_CODES[high >> 18], ID_CODES[(high >> 12) & 63], ID_CODES[(high >> 6) & 63], ID_CODES[high & 63],
    ID_CODES[low >> 18], ID_CODES[(low >> 12) & 63], ID_CODES[(low >> 6) & 63], ID_CODES[low & 63],
  )
}
