import type { ToolParser } from '../parser/tool-parser'
import type { Generated, Model } from './sdk'
import { finishReasonOf, runTurn, toolCallPart, type Turn } from './turn'

/** Returns the last attempt alone: its prose and reasoning without the markup, then its calls. */
export async function generateTurn(turn: Turn, parser: ToolParser, model: Model): Promise<Generated> {
  let last!: Generated
  const { calls, ending, failure } = await runTurn(turn, async (params) => {
    last = await model.doGenerate(params)
    const { finishReason, usage, providerMetadata } = last
    return { text: textOf(last), finishReason, usage, providerMetadata }
  })

  const { text, reasoning } = parser.parse(textOf(last), { finishReason: finishReasonOf(last) })
  const content: Generated['content'] = last.content.filter((part) => part.type !== 'text')
  if (reasoning.trim()) content.push({ type: 'reasoning', text: reasoning })
  if (text.trim()) content.push({ type: 'text', text })
  for (const call of calls) content.push(toolCallPart(call))
  const warnings = failure ? [...last.warnings, { type: 'other' as const, message: failure }] : last.warnings
  return { ...last, ...ending, content, warnings }
}

function textOf({ content }: Generated): string {
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('')
}
