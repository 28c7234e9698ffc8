// A small model of Cline's loop. Blocks are presented beside the stream, and a call runs as soon as it is not partial.

import type { AssistantMessageContent, ToolUse } from './assistant-message'
import { ClineDefaultTool, finishAssistantMessage, formatResponse } from './assistant-message'
import { getToolUseNames, parseAssistantMessageV2 } from './assistant-message'
import type { Message, Model } from './model'
import type { Chat, Editor, Workspace } from './workspace'

const MAX_MISTAKES = 3

export class Task {
  readonly history: Message[] = []
  private readonly useNativeToolCalls = false
  private readonly diffViewProvider: Editor
  private readonly messageStateHandler: Chat
  private readonly taskState = { consecutiveMistakeCount: 0, ...newRequest() }
  private presenting = Promise.resolve()
  private result?: string

  /** @param mode In serial mode only a reply's first call runs. */
  constructor(
    private readonly model: Model,
    private readonly workspace: Workspace,
    private readonly mode: 'parallel' | 'serial' = 'parallel',
  ) {
    this.diffViewProvider = workspace.editor
    this.messageStateHandler = workspace.chat
  }

  /** Gives the result that the model reports. */
  async run(task: string): Promise<string> {
    let content: Message['content'] = [{ type: 'text', text: task }]
    while (this.result === undefined) {
      if (this.taskState.consecutiveMistakeCount >= MAX_MISTAKES) throw new Error('Too many mistakes in a row.')
      content = await this.request(content)
    }
    return this.result
  }

  /** Makes one request, and returns what answers it. */
  async request(content: Message['content']): Promise<Message['content']> {
    this.history.push({ role: 'user', content })
    Object.assign(this.taskState, newRequest())

    let assistantMessage = ''
    const partialToolBlocks: ToolUse[] = []
    const reading = {
      hold: true,
      toolNames: getToolUseNames(),
      attempt: this.taskState.consecutiveMistakeCount + 1,
      finishReason: '',
    }
    for await (const chunk of this.model(this.history)) {
      if (chunk.type === 'finish') reading.finishReason = chunk.reason
      if (chunk.type === 'tool_calls') partialToolBlocks.push(chunk.call)
      if (chunk.type !== 'text') continue
      assistantMessage += chunk.text
      this.taskState.assistantMessageContent = parseAssistantMessageV2(assistantMessage, reading)
      void this.flushAssistantPresentationOrThrow()
      if (this.taskState.didAlreadyUseTool) break
    }
    const assistantTextOnly = assistantMessage
    this.history.push({ role: 'assistant', content: [{ type: 'text', text: assistantTextOnly }] })

    const { blocks, guidance, withdrawn } = finishAssistantMessage<ClineDefaultTool>(
      partialToolBlocks.length ? '' : assistantTextOnly,
      reading,
    )
    if (withdrawn) await this.flushAssistantPresentationOrThrow().then(() => this.diffViewProvider.revertChanges())
    if (withdrawn)
      this.messageStateHandler.setClineMessages(this.messageStateHandler.getClineMessages().filter((m) => !m.partial))
    this.taskState.assistantMessageContent = blocks
    if (partialToolBlocks.length > 0) {
      await this.presenting
      Object.assign(this.taskState, { assistantMessageContent: partialToolBlocks, index: 0 })
    }
    await this.flushAssistantPresentationOrThrow()

    const didToolUse = this.taskState.assistantMessageContent.some((block) => block.type === 'tool_use')
    // Only this branch counts a mistake, and only a tool that runs resets the count.
    if (!didToolUse || guidance) {
      this.taskState.answer.push({
        type: 'text',
        text: guidance ?? formatResponse.noToolsUsed(this.useNativeToolCalls),
      })
      this.taskState.consecutiveMistakeCount++
    }
    return this.taskState.answer
  }

  private flushAssistantPresentationOrThrow(): Promise<void> {
    return (this.presenting = this.presenting.then(() => this.present()))
  }

  /** Presents the blocks from the index on. The index moves past each that is whole. */
  private async present(): Promise<void> {
    const state = this.taskState
    for (let block; (block = state.assistantMessageContent[state.index]); state.index++) {
      if (block.type === 'text') this.workspace.chat.say(block.content, block.partial)
      else await (block.partial ? this.workspace.preview(block) : this.executeTool(block))
      if (block.partial) return
    }
  }

  private async executeTool(call: ToolUse): Promise<void> {
    const state = this.taskState
    if (state.didAlreadyUseTool) {
      state.answer.push({ type: 'text', text: `${call.name} was skipped: send one call at a time.` })
      return
    }
    state.answer.push({ type: 'text', text: await this.workspace.run(call) })
    state.consecutiveMistakeCount = 0
    state.didAlreadyUseTool = this.mode === 'serial'
    if (call.name === ClineDefaultTool.Complete) this.result = call.params.result
  }
}

function newRequest() {
  return {
    assistantMessageContent: [] as AssistantMessageContent[],
    index: 0,
    didAlreadyUseTool: false,
    answer: [] as Message['content'],
  }
}
