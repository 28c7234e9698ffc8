import { checkText, wrongType } from '../checks'
import { correctForHost, type HostOptions, type HostVerdict } from '../correction/host-loop'
import { XmlCorrectionPipeline } from '../correction/pipeline'
import { askForCall } from '../correction/required-call'
import type { ParseOptions } from '../parser/types'
import { type AssistantMessageContent, type HostNames, textBlocks, type ToolUse } from './blocks'
import { isCutCall, withoutCutCall } from './cline-cuts'
import { type ClineReader, clineReader } from './cline-reader'
import { type PlacedCall, plainBlocks } from './plain-blocks'
import type { Reading } from './refusal'

export interface FinishOptions extends HostNames, HostOptions {}

export interface FinishedMessage<Name extends string = string, Param extends string = string> extends HostVerdict {
  /** The text before the first streamed call as it was, then the rest corrected. None is partial: run each call. */
  blocks: AssistantMessageContent<Name, Param>[]
  /** The call that the host was previewing, unless it runs next just as it was shown. Close its preview first. */
  withdrawn?: ToolUse<Name, Param>
}

const PRESENTED_IS_GONE =
  'options.presented is gone: stream with parseAssistantMessageV2(text, { hold: true }), so that no call runs before ' +
  'this verdict, and leave presented out. See docs/migrating.md#cline'

let defaultPipeline: XmlCorrectionPipeline | undefined

/**
 * The verdict on a reply whose stream has ended, for a host that streamed it with `hold`, and so has run nothing yet.
 * The tools are those of `toolNames`, not the pipeline's.
 *
 * @example
 * finishAssistantMessage('<read_file>\n<path>a.ts\n</read_file>').blocks
 * // [{ type: 'tool_use', name: 'read_file', params: { path: 'a.ts' }, partial: false, … }]
 */
export function finishAssistantMessage<Name extends string = string, Param extends string = string>(
  reply: string,
  options?: FinishOptions & { toolNames?: readonly Name[] },
): FinishedMessage<Name, Param>
/** For a host whose list of names is `string[]`: the type arguments name the types of its blocks. */
export function finishAssistantMessage<Name extends string = string, Param extends string = string>(
  reply: string,
  options?: FinishOptions,
): FinishedMessage<Name, Param>
export function finishAssistantMessage(reply: string, options: FinishOptions = {}): FinishedMessage {
  checkText('reply', reply)
  if (!options || typeof options !== 'object') throw wrongType('options', 'an object', options)
  // A host that still passes it has run calls while they streamed, and would run them again.
  if ('presented' in options) throw new TypeError(PRESENTED_IS_GONE)
  const pipeline = options.pipeline ?? (defaultPipeline ??= new XmlCorrectionPipeline({ tools: [] }))
  if (!(pipeline instanceof XmlCorrectionPipeline)) throw wrongType('pipeline', 'an XmlCorrectionPipeline', pipeline)

  const placed: PlacedCall[] = []
  const streamed = plainBlocks(reply, options, placed)
  const reader = clineReader(options, pipeline.parserOptions)
  const repair = (text: string, ending: ParseOptions = {}) => ({
    ...askForCall(withoutCutCall(reader.read(text, ending), text, ending, reader)),
    message: text,
  })
  const ranBefore = pipeline.corrects ? undefined : placed.filter((call) => !isCutCall(call, reply, options, reader))
  const uncorrected = ranBefore?.map(({ block: { name, params }, start, end }) => ({ name, args: params, start, end }))
  const { result, verdict } = correctForHost(
    pipeline,
    reply,
    options,
    { repair, toolNames: reader.toolNames },
    uncorrected,
  )
  if (result.error !== undefined) throw result.error

  const reading = result as typeof result & Reading
  const [previewed] = placed
  const shown = previewed && streamed[0].type === 'text' ? streamed.slice(0, 1) : []
  const rest = ranBefore
    ? streamed.slice(shown.length, streamed.length - (placed.length - ranBefore.length)).map(completed)
    : correctedBlocks(reader, reading, reply.slice(0, previewed?.start ?? 0))

  const stop = reading.layout.broken
  if (verdict.guidance && stop && placed.some(({ start }) => start >= stop.end)) {
    verdict.guidance += '\n\nThe calls after that one were not run either.'
  }
  const withdrawn = previewed && !isSameCall(previewed.block, rest[0]) && { ...previewed.block, partial: true }
  return { blocks: [...shown, ...rest], ...verdict, ...(withdrawn && { withdrawn }) }
}

/** The safe calls and the text around them, but for the text that the host has `shown`. */
function correctedBlocks(
  reader: ClineReader,
  reading: Reading & { message: string },
  shown: string,
): AssistantMessageContent[] {
  const { calls, layout, message } = reading
  // A strategy may have rewritten that text too.
  const from = message.startsWith(shown) ? shown.length : 0
  const stop = layout.calls[calls.length] ?? layout.broken
  const lastText = message.slice(Math.max(from, calls.at(-1)?.end ?? 0), stop?.start)
  return reader.blocks(message, reading, from).concat(textBlocks(lastText))
}

function completed(block: AssistantMessageContent): AssistantMessageContent {
  return { ...block, partial: false }
}

/** Cline writes a file through the editor that its preview opened, so another path must not inherit that editor. */
function isSameCall({ name, params }: ToolUse, next: AssistantMessageContent | undefined): boolean {
  if (next?.type !== 'tool_use' || next.name !== name) return false
  return Object.keys({ ...params, ...next.params }).every((param) => params[param] === next.params[param])
}
