// The host's own types. Only the parser comes from toolxml.

export { finishAssistantMessage, parseAssistantMessageV2 } from 'toolxml'

export enum ClineDefaultTool {
  Read = 'read_file',
  Write = 'write_to_file',
  List = 'list_files',
  Command = 'execute_command',
  Mcp = 'use_mcp_tool',
  Complete = 'attempt_completion',
}

export interface ToolUse {
  type: 'tool_use'
  name: ClineDefaultTool
  params: Partial<Record<'path' | 'absolutePath' | 'content' | 'command' | 'result', string>>
  partial: boolean
  isNativeToolCall?: boolean
}

export type AssistantMessageContent = { type: 'text'; content: string; partial: boolean } | ToolUse

/** Cline's list grows at run time, so it is asked for at every request. */
export function getToolUseNames(): string[] {
  return Object.values(ClineDefaultTool)
}

export const formatResponse = {
  noToolsUsed: (isNative: boolean) => `Your reply used no tool. Use one${isNative ? '' : ', in XML tags'}.`,
}
