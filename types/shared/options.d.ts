// Built from lib/ by `npm run build:types`. Do not edit.
/* oxlint-disable */

import { XmlCorrectionPipeline } from './pipeline.js'
import { Dialect } from './events.js'
import { LoopReason } from './loop.js'

/** How one turn ended. It holds none of the model's text. */
interface Report {
  /** The most that toolxml did. A disabled or shadow pipeline always has `passed`. */
  action: 'passed' | 'repaired' | 'asked_again' | 'gave_up'
  /**
   * Why the loop ended. `broken_off`: an error, a refusal or a filter took the reply away. `retry_refused`: the server
   * would not take a further attempt, as when that overflows the context.
   */
  reason: LoopReason | 'broken_off' | 'retry_refused'
  attempts: number
  /** The codes of every attempt's issues, each once. */
  issues: string[]
  /** The calls that stood in the text. */
  promoted: {
    id: string
    name: string
  }[]
  /** The calls that needed a repair. */
  repaired: {
    id: string
    name: string
  }[]
  /** The sum over all attempts, in the provider's own shape. The response's `usage` is that of one attempt. */
  usage?: unknown
  /** For each tool whose schema could not be read, why. */
  refusedSchemas?: string[]
}

/** What the fetch and the middleware both take. */
interface AdapterOptions {
  /** Gives the limit on attempts, the guidance, the validators and the telemetry. The tools are each request's. */
  pipeline?: XmlCorrectionPipeline
  /** `native` sends the tools to the server. `prompt` teaches them in the system message instead. */
  mode?: 'native' | 'prompt'
  /** For `prompt`: the markup that is taught and that the history shows. Replies are read in any. */
  dialect?: Dialect
  /** With `ask`, a reply that announces a step and makes no call is asked once to go on. Default `pass`. */
  stalls?: 'pass' | 'ask'
  /** With `tell`, a model whose last three calls and results were the same is told so. Default `pass`. */
  repeats?: 'pass' | 'tell'
  /** Hears how each turn ended, sound ones too. What it throws fails the request. */
  onReport?: (
    report: Report,
    request: {
      model?: string
    },
  ) => void
}

export type { AdapterOptions, Report }
