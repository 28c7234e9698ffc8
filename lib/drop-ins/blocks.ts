// Cline's blocks.

/** Prose between calls, trimmed. */
export interface TextContent {
  type: 'text'
  content: string
  /** True at the end of the reply, where more of it may come. */
  partial: boolean
}

/** A call. Its values are trimmed and stay strings. `Name` and `Param` are the host's own types for the names. */
export interface ToolUse<Name extends string = string, Param extends string = string> {
  type: 'tool_use'
  name: Name
  params: Partial<Record<Param, string>>
  /** True until the tool's closing tag has come, and always with `hold`. Do not run a partial call. */
  partial: boolean
  /** Eight random URL-safe characters, new at every parse. Not a secret. */
  call_id: string
  isNativeToolCall: false
}

export type AssistantMessageContent<Name extends string = string, Param extends string = string> =
  TextContent | ToolUse<Name, Param>

/** The names that count as tags. */
export interface HostNames {
  /** The tools to know, in place of Cline's. */
  toolNames?: readonly string[]
  /** The parameters to know, in place of Cline's. Any of them is allowed in any tool. */
  paramNames?: readonly string[]
}

const ID_CODES = Uint8Array.from('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_', (character) =>
  character.charCodeAt(0),
)

/** @internal A call that has only just opened. */
export function toolUse(name: string): ToolUse {
  return { type: 'tool_use', name, params: {}, partial: true, call_id: randomId(), isNativeToolCall: false }
}

/** @internal No block for blank text. */
export function textBlocks(text: string, partial = false): TextContent[] {
  const content = text.trim()
  return content ? [{ type: 'text', content, partial }] : []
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
