import { type AdapterOptions, readSettings } from '../turn/options'
import { generateStep } from './generate'
import type { Model, Params } from './sdk'
import { Step } from './step'
import { streamStep } from './stream'

export type { AdapterOptions } from '../turn/options'
export type { Report } from '../turn/report'

/** The default `mode` is `prompt`. */
export type ToolxmlMiddlewareOptions = AdapterOptions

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

/** Gives a text model tool calling, or makes a provider's own calls sound. Pass it to the SDK's `wrapLanguageModel`. */
export function toolxmlMiddleware(options: ToolxmlMiddlewareOptions = {}): ToolxmlMiddleware {
  const settings = readSettings(options, 'prompt')
  return {
    specificationVersion: 'v3',
    async wrapGenerate({ params, model }: { params: Params; model: Model }) {
      const step = new Step(params, settings, model.modelId)
      return step.turn.isJudged ? generateStep(step, model, params.abortSignal) : model.doGenerate(step.params())
    },
    async wrapStream({ params, model }: { params: Params; model: Model }) {
      const step = new Step(params, settings, model.modelId)
      return step.turn.isJudged ? streamStep(step, model, params.abortSignal) : model.doStream(step.params())
    },
  } as ToolxmlMiddleware
}
