// Built from lib/ by `npm run build:types`. Do not edit.
/* oxlint-disable */

import { AdapterOptions } from './shared/options.js'
export { Report } from './shared/options.js'
import './shared/pipeline.js'
import './shared/events.js'
import './shared/loop.js'

/** The default `mode` is `prompt`. */
type ToolxmlMiddlewareOptions = AdapterOptions
/** A `LanguageModelMiddleware`. It returns what the model it wraps does, so it fits AI SDK 6 and 7 alike. */
interface ToolxmlMiddleware {
  readonly specificationVersion: 'v3'
  wrapGenerate<Options, Result>(call: {
    params: Options
    model: {
      doGenerate(params: Options): PromiseLike<Result>
    }
  }): Promise<Result>
  wrapStream<Options, Result>(call: {
    params: Options
    model: {
      doStream(params: Options): PromiseLike<Result>
    }
  }): Promise<Result>
}
/** Gives a text model tool calling, or makes a provider's own calls sound. Pass it to the SDK's `wrapLanguageModel`. */
declare function toolxmlMiddleware(options?: ToolxmlMiddlewareOptions): ToolxmlMiddleware

export { AdapterOptions, toolxmlMiddleware }
export type { ToolxmlMiddleware, ToolxmlMiddlewareOptions }
