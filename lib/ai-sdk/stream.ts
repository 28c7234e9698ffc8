import type { ToolParser } from '../parser/tool-parser'
import { Display } from './display'
import type { Ending, Model, Params, Streamed, StreamPart } from './sdk'
import { finishReasonOf, runTurn, type Turn } from './turn'

/** Stands in for the `finish` of a stream that stopped without one, whose reply may have been cut anywhere. */
const UNFINISHED: Ending = {
  finishReason: { unified: 'other', raw: 'length' },
  usage: {
    inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
    outputTokens: { total: undefined, text: undefined, reasoning: undefined },
  },
}

/**
 * Joins the attempts of one turn into one stream, with one start and one finish. It settles when the first request
 * does, so that the SDK sees that request's failure as the model's own, and can retry it.
 */
export function streamTurn(turn: Turn, parser: ToolParser, model: Model): Promise<Streamed> {
  const { readable, writable } = new TransformStream<StreamPart, StreamPart>()
  const writer = writable.getWriter()
  const cancelled = new AbortController()
  writer.closed.catch((reason: unknown) => cancelled.abort(reason))
  const abortSignal = AbortSignal.any([cancelled.signal, turn.params.abortSignal ?? cancelled.signal])
  const send = async (parts: StreamPart[]) => {
    for (const part of parts) await writer.write(part)
  }

  return new Promise((resolve, reject) => {
    let display: Display | undefined

    const ask = async (params: Params) => {
      const isFirst = display === undefined
      if (display) await send(display.commit([]))
      const { stream, ...rest } = await model.doStream(params)
      resolve({ ...rest, stream: readable })
      display = new Display()
      return relay(stream, { parser, display, send, isFirst, abortSignal })
    }

    const run = async () => {
      try {
        const { calls, ending } = await runTurn({ ...turn, params: { ...turn.params, abortSignal } }, ask)
        await send([...display!.commit(calls), { type: 'finish', ...ending }])
      } catch (error) {
        if (!display || abortSignal.aborted) throw error
        await send([...display.commit([]), { type: 'error', error }])
      }
      await writer.close()
    }

    run().catch((error: unknown) => {
      reject(error)
      return writer.abort(error)
    })
  })
}

interface Relay {
  parser: ToolParser
  display: Display
  send: (parts: StreamPart[]) => Promise<void>
  isFirst: boolean
  abortSignal: AbortSignal
}

/** Shows one reply as it comes, and returns it whole. */
async function relay(stream: Streamed['stream'], { parser, display, send, isFirst, abortSignal }: Relay) {
  const reader = parser.stream()
  const chunks: string[] = []
  let ending = UNFINISHED
  let failed = false

  const translate = (part: StreamPart): StreamPart[] => {
    switch (part.type) {
      case 'text-delta':
        chunks.push(part.delta)
        return reader.push(part.delta).flatMap((event) => display.show(event))
      case 'text-start':
      case 'text-end':
        return []
      case 'stream-start':
        return isFirst ? [part] : []
      case 'finish':
        ending = { finishReason: part.finishReason, usage: part.usage, providerMetadata: part.providerMetadata }
        return []
      default:
        failed ||= part.type === 'error'
        return [part]
    }
  }

  await stream.pipeTo(new WritableStream({ write: (part) => send(translate(part)) }), { signal: abortSignal })
  // A chunk may be missing from the middle of a value, whatever the provider says of the end.
  if (failed) ending = { ...ending, finishReason: { ...ending.finishReason, unified: 'error' } }
  await send(reader.end({ finishReason: finishReasonOf(ending) }).flatMap((event) => display.show(event)))
  return { ...ending, text: chunks.join('') }
}
