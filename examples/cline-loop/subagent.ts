// A small model of a subagent's loop, which shows nothing and reads each reply whole.

import type { AssistantMessageContent, ToolUse } from './assistant-message'
import { ClineDefaultTool, finishAssistantMessage, formatResponse } from './assistant-message'
import type { Message, Model } from './model'
import type { Workspace } from './workspace'

const MAX_RETRIES = 3
const useNativeToolCalls = false

type SubagentToolCall = ToolUse

function parseNonNativeToolCalls(parsedBlocks: AssistantMessageContent[]): SubagentToolCall[] {
  return parsedBlocks.filter((block) => block.type === 'tool_use')
}

/** Gives the result that the model reports. */
export async function runSubagent(prompt: string, model: Model, workspace: Workspace): Promise<string | undefined> {
  const conversation: Message[] = [{ role: 'user', content: [{ type: 'text', text: prompt }] }]
  for (let emptyAssistantResponseRetries = 0; emptyAssistantResponseRetries <= MAX_RETRIES;) {
    let assistantText = ''
    for await (const chunk of model(conversation)) if (chunk.type === 'text') assistantText += chunk.text
    conversation.push({ role: 'assistant', content: [{ type: 'text', text: assistantText }] })

    const { blocks, guidance } = finishAssistantMessage<ClineDefaultTool>(useNativeToolCalls ? '' : assistantText, {
      attempt: emptyAssistantResponseRetries + 1,
    })
    const parsedNonNativeToolCalls = parseNonNativeToolCalls(blocks)
    if (parsedNonNativeToolCalls.length === 0) {
      emptyAssistantResponseRetries++
      conversation.push({
        role: 'user',
        content: [{ type: 'text', text: guidance ?? formatResponse.noToolsUsed(useNativeToolCalls) }],
      })
      continue
    }

    emptyAssistantResponseRetries = 0
    const toolResultBlocks: Message['content'] = []
    for (const call of parsedNonNativeToolCalls) {
      if (call.name === ClineDefaultTool.Complete) return call.params.result
      toolResultBlocks.push({ type: 'text', text: await workspace.run(call) })
    }
    conversation.push({
      role: 'user',
      content: guidance ? [...toolResultBlocks, { type: 'text', text: guidance }] : toolResultBlocks,
    })
  }
  throw new Error('The subagent did not complete.')
}
