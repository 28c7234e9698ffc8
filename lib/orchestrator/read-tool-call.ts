import { MAX_LENGTH, wrongType } from '../checks'
import { correctForHost, type HostOptions, type HostVerdict } from '../correction/host-loop'
import { XmlCorrectionPipeline } from '../correction/pipeline'
import { type ParsedTool, parseToolXML } from '../drop-ins/tool-xml'
import type { CallLayout } from '../parser/layout'
import type { ToolCall, XmlIssue } from '../parser/types'
import { presets } from '../presets'
import { part } from '../tape'
import { Reader } from './reader'

/** If the pipeline was made with `tools`, only those are read. */
export interface ReadOptions extends HostOptions {}

export interface ReadResult extends HostVerdict {
  /** The first call, repaired and normalised, or `null` when it is not safe or none was meant. */
  tool: ParsedTool | null
  issues: XmlIssue[]
  /** The safe calls after the first, when there are any. */
  laterTools?: ParsedTool[]
  /** The reply with its repairs made, when `tool` is set and it needed any. */
  repairedReply?: string
  /** What kept the reply from being read, such as the `RangeError` of the length limit. */
  error?: unknown
}

const readers = new WeakMap<XmlCorrectionPipeline, Reader>()
let defaultPipeline: XmlCorrectionPipeline | undefined

/**
 * Takes the place of `parseToolXML` in the orchestrator. It reads by the tools' schemas, repairs what is safe, and
 * normalises the arguments. Whatever the reply holds, it does not throw.
 */
export function readToolCall(reply: string | null | undefined, options: ReadOptions = {}): ReadResult {
  const text = reply ?? ''
  if (typeof text !== 'string') throw wrongType('reply', 'a string', text)
  if (!options || typeof options !== 'object') throw wrongType('options', 'an object', options)
  const pipeline = options.pipeline ?? (defaultPipeline ??= new XmlCorrectionPipeline({ tools: presets.orchestrator }))
  const reader = readerOf(pipeline)
  if (!pipeline.corrects) return readAsBefore(pipeline, text, options, reader)

  const { result, verdict } = correctForHost(pipeline, text, options, reader)
  const { calls, issues, message, strategy, error, layout } = result
  const source = strategy === undefined ? text : message
  const [tool = null, ...laterTools] = calls.map((call, index) => toParsedTool(call, layout!.calls[index], source))
  return {
    tool,
    issues,
    ...verdict,
    ...(laterTools.length > 0 && { laterTools }),
    ...(tool && message !== text && { repairedReply: message }),
    ...(error !== undefined && { error }),
  }
}

/** The app's old reading. It is given no finish reason, since the app never ran an unclosed call. */
function readAsBefore(pipeline: XmlCorrectionPipeline, text: string, options: ReadOptions, reader: Reader): ReadResult {
  const tool = text.length > MAX_LENGTH ? null : parseToolXML(text)
  // The app answers any other name with an error, so that is no call in the totals.
  const calls = tool && reader.knows(tool.name) ? [tool] : []
  const placed = calls.map(({ name, args, prefixText, suffixText }) => {
    return { name, args, start: prefixText.length, end: text.length - suffixText.length }
  })
  const { result, verdict } = correctForHost(pipeline, text, options, reader, placed)
  const { issues, error } = result
  return error === undefined ? { tool, issues, ...verdict } : { tool: null, issues, ...verdict, error }
}

function readerOf(pipeline: XmlCorrectionPipeline): Reader {
  if (!(pipeline instanceof XmlCorrectionPipeline)) throw wrongType('pipeline', 'an XmlCorrectionPipeline', pipeline)
  const reader = readers.get(pipeline) ?? new Reader(pipeline.parserOptions)
  readers.set(pipeline, reader)
  return reader
}

function toParsedTool({ name, args, start, end }: ToolCall, layout: CallLayout, source: string): ParsedTool {
  const innerRaw = part(source, layout.insideStart, layout.insideEnd)
  return { name, args, prefixText: part(source, 0, start), suffixText: part(source, end, source.length), innerRaw }
}
