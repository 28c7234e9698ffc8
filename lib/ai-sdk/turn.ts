// One step of the SDK is one correction loop: the same `runWithCorrection`, whether the replies are whole or streamed.

import { randomUUID } from 'node:crypto'
import { runWithCorrection } from '../correction/loop'
import type { XmlCorrectionPipeline } from '../correction/pipeline'
import type { RenderOptions, ToolCall } from '../parser/types'
import { asText, withInstructions } from './history'
import type { Ending, Message, Params, ToolCallPart, Usage } from './sdk'

const ON_RESULTS = 'After a call, stop. Its result will come in a <tool_response> element, which you must never write.'

/** The finish reasons of a reply that was taken away, not ended. Nothing in it is run, and asking again is no use. */
const BROKEN_OFF = new Set(['content-filter', 'error', 'interrupted'])

export interface Turn {
  /** What the model is sent. */
  params: Params
  /** Reads the replies. Absent when no tool may be called. */
  pipeline?: XmlCorrectionPipeline
  requireCall: boolean
}

/** One request to the model. */
export type Ask = (params: Params) => Promise<Ending & { text: string }>

export interface TurnResult {
  /** To be run. Empty unless the last reply's outcome is `call`. */
  calls: ToolCall[]
  ending: Ending
  /** Why the loop gave up, if it did. */
  failure?: string
}

export function planTurn(params: Params, base: XmlCorrectionPipeline, options: RenderOptions): Turn {
  const { tools = [], toolChoice, ...rest } = params
  const functions = tools.filter((tool) => tool.type === 'function')
  const providerTools = tools.filter((tool) => tool.type !== 'function')
  const all = base.withTools(functions)
  const prompt = asText(params.prompt, all.parser, options)

  const chosen = toolChoice?.type === 'tool' ? toolChoice.toolName : undefined
  const offered = toolChoice?.type === 'none' ? [] : functions.filter(({ name }) => name === (chosen ?? name))
  const native = providerTools.length > 0 && { tools: providerTools }
  if (offered.length === 0)
    return { params: { ...rest, prompt, ...(native && { ...native, toolChoice }) }, requireCall: false }

  const pipeline = offered.length === functions.length ? all : base.withTools(offered)
  const requireCall = chosen !== undefined || toolChoice?.type === 'required'
  const demand = requireCall ? ` In this reply you must call ${chosen ?? 'a tool'}.` : ''
  const instructions = `${pipeline.parser.prompt(options)}\n\n${ON_RESULTS}${demand}`
  return {
    params: { ...rest, prompt: withInstructions(prompt, instructions), ...(!requireCall && native) },
    pipeline,
    requireCall,
  }
}

class BrokenOff extends Error {}

export async function runTurn({ params, pipeline, requireCall }: Turn, ask: Ask): Promise<TurnResult> {
  const endings: Ending[] = []
  const loop = await runWithCorrection({
    messages: params.prompt,
    pipeline,
    requireCall,
    signal: params.abortSignal,
    async generate(messages) {
      const { text, ...ending } = await ask({ ...params, prompt: messages.map(withParts) })
      endings.push(ending)
      if (BROKEN_OFF.has(ending.finishReason.unified)) throw new BrokenOff()
      return { text, finishReason: finishReasonOf(ending) }
    },
  }).catch((error: unknown) => {
    if (!(error instanceof BrokenOff)) throw error
  })
  params.abortSignal?.throwIfAborted()

  const last = { ...endings.at(-1)!, usage: endings.map(({ usage }) => usage).reduce(addUsage) }
  if (!loop) return { calls: [], ending: last }
  const { outcome, reason, attempts, calls, issues } = loop
  const toolxml = { reason, attempts, issues: issues.map((issue) => issue.code ?? issue.type) }
  const wasCut = last.finishReason.unified === 'length'
  const unified =
    outcome === 'call' ? 'tool-calls' : outcome === 'retry' && !wasCut ? 'error' : last.finishReason.unified
  return {
    calls,
    ending: {
      usage: last.usage,
      finishReason: { ...last.finishReason, unified },
      providerMetadata: { ...last.providerMetadata, toolxml },
    },
    ...(outcome === 'retry' && { failure: `toolxml got no safe tool call from the model (${reason})` }),
  }
}

/** What the parser is told. A reason that the SDK does not know may be one that the parser does. */
export function finishReasonOf({ finishReason: { unified, raw } }: Ending): string | undefined {
  return BROKEN_OFF.has(unified) ? 'length' : unified === 'other' ? raw : unified
}

export function newCallId(): string {
  return `call_${randomUUID().replaceAll('-', '')}`
}

export function toolCallPart({ name, args }: ToolCall, toolCallId = newCallId()): ToolCallPart {
  return { type: 'tool-call', toolCallId, toolName: name, input: JSON.stringify(args) }
}

/** The loop's own messages are strings, where the SDK has lists of parts. */
function withParts(message: Message | { role: 'assistant' | 'user'; content: string }): Message {
  if (message.role === 'system' || typeof message.content !== 'string') return message as Message
  return { role: message.role as 'assistant' | 'user', content: [{ type: 'text', text: message.content }] }
}

/** Every attempt was paid for. The provider's raw figures cannot be added, and are left out. */
function addUsage(a: Usage, b: Usage): Usage {
  return {
    inputTokens: addCounts(a.inputTokens, b.inputTokens),
    outputTokens: addCounts(a.outputTokens, b.outputTokens),
  }
}

function addCounts<Counts extends Record<string, number | undefined>>(a: Counts, b: Counts): Counts {
  const sums: Record<string, number | undefined> = { ...a }
  for (const [key, count] of Object.entries(b)) if (count !== undefined) sums[key] = (sums[key] ?? 0) + count
  return sums as Counts
}
