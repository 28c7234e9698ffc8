import { XmlCorrectionPipeline } from '../correction/pipeline'
import type { CorrectionResult } from '../correction/types'
import type { Tool } from '../parser/types'
import { presets } from '../presets'
import { Failure } from './failure'
import { nameOf, readText, STDIN } from './files'
import { fencesOf, type Flags } from './flags'
import type { Source } from './frame'
import { printError } from './terminal'

export interface Reply {
  source: Source
  pipeline: XmlCorrectionPipeline
  result: CorrectionResult
}

export async function readReply(path: string, options: Flags): Promise<Reply> {
  if (path === STDIN && options.tools === STDIN)
    throw new Failure('the reply and the tools cannot both be standard input')
  const pipeline = await pipelineFor(options)
  const saved = await readText(path)
  const source = { name: nameOf(path), ...(options.exact ? { text: saved, skippedLines: 0 } : asWritten(saved)) }
  if (!options.exact && source.text.includes('\r\n')) {
    printError(`note: ${source.name} has both LF and CRLF line ends, so they are kept as they are`)
  }
  if (saved.trim() === '') printError(`note: ${source.name} is empty`)
  const result = pipeline.correct(source.text, { finishReason: options['finish-reason'] })
  if (result.reason === 'detection_failed') throw result.error
  return { source, pipeline, result }
}

/** The reply as the model wrote it, without the blank lines around it and the line ends that saving it added. */
function asWritten(file: string): { text: string; skippedLines: number } {
  const saved = file.includes('\n') ? file : file.replaceAll('\r', '\n')
  const start = saved.lastIndexOf('\n', saved.length - saved.trimStart().length) + 1
  const contentEnd = Math.max(start, saved.trimEnd().length)
  const body = saved.slice(start, contentEnd + saved.slice(contentEnd).search(/[\r\n]|$/))
  return {
    // An editor converts every line end. Where there are both kinds, the CRLFs are the model's, and part of a value.
    text: /(?<!\r)\n/.test(body) ? body : body.replaceAll('\r\n', '\n'),
    skippedLines: saved.slice(0, start).split('\n').length - 1,
  }
}

async function pipelineFor(flags: Flags): Promise<XmlCorrectionPipeline> {
  const { tools, preset } = flags
  const parserOptions = { fences: fencesOf(flags) }
  if (tools === undefined)
    return new XmlCorrectionPipeline({ tools: preset === undefined ? undefined : presetNamed(preset), parserOptions })
  if (preset !== undefined) throw new Failure('give --tools or --preset, not both')
  const text = await readText(tools)
  try {
    return new XmlCorrectionPipeline({ tools: toolsIn(JSON.parse(text)), parserOptions })
  } catch (error) {
    const problem = error instanceof SyntaxError ? 'is not JSON' : 'is not a list of tools'
    throw new Failure(`${nameOf(tools)} ${problem}: ${(error as Error).message.replace(/\s+/g, ' ')}`)
  }
}

function presetNamed(name: string): readonly Tool[] {
  if (Object.hasOwn(presets, name)) return presets[name as keyof typeof presets]
  throw new Failure(`unknown preset "${name}": use ${Object.keys(presets).join(' or ')}`)
}

/** A list, a request or an MCP listing that holds one, or a single tool. */
function toolsIn(json: Tool[] | { tools?: Tool[]; name?: string; function?: object } | null): Tool[] {
  if (Array.isArray(json)) return json
  if (Array.isArray(json?.tools)) return json.tools
  if (json?.name !== undefined || json?.function !== undefined) return [json as Tool]
  throw new TypeError('expected an array, or an object with "tools"')
}
