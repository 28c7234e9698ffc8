// From what the visitor has entered to all that the page shows.

import {
  type CorrectionResult,
  presets,
  type ReplyMessage,
  type Tool,
  type ToolCall,
  XmlCorrectionPipeline,
} from 'toolxml'
import { visible } from '../../../lib/cli/terminal'
import { SAMPLE_TOOLS } from '../samples'
import { type Answer, failure, type Panel, type Work } from '../types'
import { codeFor } from './code'
import { layOut, marksOf } from './marks'
import { readResponse } from './pasted-response'
import { namesOf, readTools } from './pasted-tools'
import { unknownTools } from './unknown-tools'
import { verdictOf } from './verdict'

export type Result = CorrectionResult<ToolCall, unknown>

const MAX_SHOWN_LENGTH = 4000
const MAX_SHOWN_CALLS = 20
const MAX_NAMED_TOOLS = 5
const PRESET_LABELS = { cline: 'Use Cline’s tools', orchestrator: 'Use the orchestrator’s tools' }

const asJson = (value: unknown) => visible(JSON.stringify(value, null, 2))

export function answerFor(work: Work): Answer {
  let tools, pipeline
  try {
    tools = readTools(work.tools)
    pipeline = new XmlCorrectionPipeline({ tools })
  } catch (error) {
    return failure('The tools cannot be read', error, 'cannot be read')
  }
  const names = namesOf(tools)
  const areSamples = work.tools === SAMPLE_TOOLS
  const toolsNote = `${areSamples ? 'the sample’s: ' : ''}${listOf(names)}`
  if (work.reply.trim() === '') {
    const verdict = { tone: 'text', headline: 'No reply yet', detail: 'Paste one, or choose a sample.' } as const
    return { verdict, toolsNote, offers: [], marks: [], panels: {} }
  }

  let response
  try {
    response = readResponse(work.reply)
  } catch (error) {
    return failure('The reply cannot be read', error, toolsNote)
  }
  const reply = response?.message ?? work.reply
  const options = { finishReason: response?.finishReason ?? (work.finishReason || undefined) }
  const result: Result = pipeline.correct(reply, options)
  if (result.error) return failure('The reply cannot be read', result.error, toolsNote)

  const unknown = unknownTools(reply, tools, result)
  const layout = response && layOut(response.message)
  return {
    verdict: verdictOf(
      result,
      unknown.map(({ name }) => name),
      response !== undefined,
    ),
    toolsNote,
    offers: offersFor(unknown, areSamples ? [] : tools),
    response: response && layout && { protocol: response.protocol, finishReason: response.finishReason, ...layout },
    marks: marksOf(result.issues, layout),
    omittedIssues: result.omittedIssues,
    panels: {
      calls: callsPanel(result.calls, ({ dialect, toolCallIndex }) =>
        toolCallIndex === undefined ? dialect : 'native',
      ),
      quoted: callsPanel(result.quotedCalls, ({ dialect }) => dialect),
      guidance: textPanel(result.guidance),
      repaired: textPanel(repairedText(reply, result)),
      code: textPanel(codeFor(tools, reply, options)),
    },
  }
}

function listOf(names: readonly string[]): string {
  const more = names.length - MAX_NAMED_TOOLS
  return names.slice(0, MAX_NAMED_TOOLS).join(', ') + (more > 0 ? ` and ${more} more` : '') || 'none yet'
}

function offersFor(unknown: { name: string }[], kept: Tool[]): Answer['offers'] {
  if (unknown.length === 0) return []
  const hasAll = (preset: readonly { name: string }[]) =>
    unknown.every(({ name }) => preset.some((tool) => tool.name === name))
  const fitting = (['cline', 'orchestrator'] as const).filter((preset) => kept.length === 0 && hasAll(presets[preset]))
  return [
    { label: 'Take the tools from the reply', tools: asJson([...kept, ...unknown]) },
    ...fitting.map((preset) => ({ label: PRESET_LABELS[preset], tools: asJson(presets[preset]) })),
  ]
}

function repairedText(reply: string | ReplyMessage, { calls, message }: Result): string | undefined {
  if (!calls.some((call) => call.repaired)) return undefined
  return typeof reply === 'string' ? (message as string) : asJson(message)
}

function callsPanel(calls: ToolCall[], noteOf: (call: ToolCall) => string): Panel | undefined {
  if (calls.length === 0) return undefined
  const blocks: Panel['blocks'] = calls
    .slice(0, MAX_SHOWN_CALLS)
    .map((call) => ({ title: visible(call.name), note: noteOf(call), text: shortened(asJson(call.args)) }))
  if (calls.length > blocks.length)
    blocks.push({ text: `… and ${calls.length - blocks.length} more. A copy has them all.` })
  return { blocks, copy: asJson(calls.map(({ id, name, args }) => ({ id, name, args }))) }
}

function textPanel(text: string | undefined): Panel | undefined {
  return text ? { blocks: [{ text: visible(shortened(text)) }], copy: text } : undefined
}

/** Laying out a long text would hold up the next key. */
function shortened(text: string): string {
  if (text.length <= MAX_SHOWN_LENGTH) return text
  const half = MAX_SHOWN_LENGTH / 2
  const left = (text.length - MAX_SHOWN_LENGTH).toLocaleString('en-US')
  return `${text.slice(0, half)}\n\n… ${left} more characters. A copy has them all. …\n\n${text.slice(-half)}`
}
