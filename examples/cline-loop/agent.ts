// An agent loop in the manner of Cline's, in which a malformed or cut-off reply is never an error.

import { ConversationFlowManager, parseAssistantMessageV2, presets, XmlCorrectionPipeline } from 'toolxml'
import type { ChatMessage } from 'toolxml'
import type { Model } from './model'

export interface Host {
  model: Model
  /** Runs a tool, and gives its result for the model. */
  run(name: string, params: Partial<Record<string, string>>): string
  log(line: string): void
}

const NO_TOOL_USED = 'Your reply used no tool. Use one, or attempt_completion if the task is done.'
const MAX_STEPS = 20

const pipeline = new XmlCorrectionPipeline({ tools: presets.cline })

/** The result that the model reports, or `undefined` if it never does. */
export async function runTask(task: string, host: Host): Promise<string | undefined> {
  const history: ChatMessage[] = [{ role: 'user', content: task }]
  for (let step = 0; step < MAX_STEPS; step++) {
    const turn = await nextTool(history, host)
    if (!turn) return undefined
    const { name, params } = turn.tool
    if (name === 'attempt_completion') return params.result
    // Models imitate their history, so it gets the repaired reply and none of the failed attempts.
    history.push({ role: 'assistant', content: turn.message }, { role: 'user', content: host.run(name, params) })
  }
  return undefined
}

/** Asks until a reply holds a call that is safe to run, or until asking again is of no use. */
async function nextTool(history: ChatMessage[], host: Host) {
  const flow = new ConversationFlowManager({ messages: history, pipeline })
  while (flow.maintainConversationContinuity()) {
    const { reply, finishReason } = await stream(flow.messages, host)
    const blocks = parseAssistantMessageV2(reply, { correct: true, finishReason })
    const tool = blocks.find((block) => block.type === 'tool_use')
    const { outcome, message } = pipeline.correct(reply, { finishReason })
    if (outcome === 'call' && tool && !tool.partial) {
      if (message !== reply) host.log('  repaired its markup')
      return { tool, message }
    }

    const { issues, attempt } = flow.preserveContext(reply, { finishReason })
    const guidance = pipeline.generate(pipeline.analyze(issues, { attempt })) || NO_TOOL_USED
    flow.injectCorrectionGuidance(guidance)
    host.log(`  not run. Guidance:\n${guidance.replace(/^/gm, '  | ')}`)
  }
  host.log(`stopped: ${flow.stopReason}`)
  return undefined
}

/** Shows each block as it begins. Nothing runs before the reply has ended. */
async function stream(messages: ChatMessage[], host: Host): Promise<{ reply: string; finishReason?: string }> {
  let reply = ''
  let shown = 0
  for await (const chunk of host.model(messages)) {
    if (chunk.type === 'finish') return { reply, finishReason: chunk.reason }
    reply += chunk.text
    const blocks = parseAssistantMessageV2(reply).filter((block) => block.type === 'tool_use' || !block.partial)
    for (const block of blocks.slice(shown)) {
      host.log(block.type === 'text' ? `model: ${block.content}` : `  writing ${block.name}`)
    }
    shown = blocks.length
  }
  // A stream that ends with no finish reason was dropped on the way.
  return { reply, finishReason: 'length' }
}
