import { paragraphBreak } from '../turn/prose'
import { runTurn } from '../turn/turn'
import { contentOf, endingOf, keepsText, type Reply, withReport } from './reply'
import type { Generated, Model } from './sdk'
import { failureOf, type Step } from './step'

export async function generateStep(step: Step, model: Model, signal?: AbortSignal): Promise<Generated> {
  const results = new Map<Reply, Generated>()
  const verdict = await runTurn<Reply>(
    step.turn,
    async (failed) => {
      let result: Generated
      try {
        result = await model.doGenerate(step.params(failed))
      } catch (error) {
        return step.replyOfError(error, failed.length > 0)
      }
      const { content, finishReason, usage, providerMetadata } = result
      const reply = step.replyOf(content, { finishReason, usage, providerMetadata })
      results.set(reply, result)
      return reply
    },
    signal,
  )

  if (verdict.kind === 'failure') throw failureOf(verdict)
  const reply = 'answer' in verdict ? verdict.answer.reply : verdict.attempts[0]
  const result = results.get(reply)
  if (!result && verdict.kind !== 'changed') throw step.firstError
  const warnings = [...(result?.warnings ?? []), ...step.warnings]
  const asItCame = { ...result!, warnings, ...withReport(reply.ending, verdict.report) }
  if (!('answer' in verdict)) return { ...asItCame, content: reply.content.filter(({ type }) => type !== 'tool-call') }
  if (verdict.kind === 'unchanged' && keepsText(step.turn)) return asItCame

  const { answer, leadIn = '', report } = verdict
  const content = contentOf(answer, step.turn, leadIn + paragraphBreak(leadIn, answer.text))
  return { ...asItCame, content, ...(verdict.kind === 'changed' && endingOf(answer, report)) }
}
