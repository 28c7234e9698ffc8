import { wrongType } from '../checks'
import { XmlCorrectionPipeline } from '../correction/pipeline'
import { record } from '../correction/settings'
import type { Dialect } from '../parser/types'
import { generateTurn } from './generate'
import type { Model, Params } from './sdk'
import { streamTurn } from './stream'
import { planTurn } from './turn'

export interface ToolxmlMiddlewareOptions {
  /** Gives the limit on attempts, the guidance and the telemetry. The tools are each request's, not the pipeline's. */
  pipeline?: XmlCorrectionPipeline
  /** The markup that the prompt teaches and the history shows. Replies are read in any. Default: the parser's first. */
  dialect?: Dialect
}

/** A `LanguageModelMiddleware`. It returns what the model it wraps does, so it fits AI SDK 6 and 7 alike. */
export interface ToolxmlMiddleware {
  readonly specificationVersion: 'v3'
  wrapGenerate<Options, Result>(call: {
    params: Options
    model: { doGenerate(params: Options): PromiseLike<Result> }
  }): Promise<Result>
  wrapStream<Options, Result>(call: {
    params: Options
    model: { doStream(params: Options): PromiseLike<Result> }
  }): Promise<Result>
}

/** Gives a text model tool calling. Pass it to the SDK's `wrapLanguageModel`. */
export function toolxmlMiddleware(options: ToolxmlMiddlewareOptions = {}): ToolxmlMiddleware {
  const { pipeline = new XmlCorrectionPipeline(), dialect } = record('options', options)
  if (!(pipeline instanceof XmlCorrectionPipeline)) throw wrongType('pipeline', 'an XmlCorrectionPipeline', pipeline)
  // Throws for an unknown dialect now, and not at the first request.
  pipeline.parser.prompt({ dialect })

  return {
    specificationVersion: 'v3',
    async wrapGenerate({ params, model }: { params: Params; model: Model }) {
      const turn = planTurn(params, pipeline, { dialect })
      return turn.pipeline ? generateTurn(turn, turn.pipeline.parser, model) : model.doGenerate(turn.params)
    },
    async wrapStream({ params, model }: { params: Params; model: Model }) {
      const turn = planTurn(params, pipeline, { dialect })
      return turn.pipeline ? streamTurn(turn, turn.pipeline.parser, model) : model.doStream(turn.params)
    },
  } as ToolxmlMiddleware
}
