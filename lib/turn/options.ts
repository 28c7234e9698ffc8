import { wrongType } from '../checks'
import { XmlCorrectionPipeline } from '../correction/pipeline'
import { callable, oneOf, record } from '../correction/settings'
import { dialectIndex } from '../parser/options'
import type { Dialect } from '../parser/types'
import type { Report } from './report'

/** What the fetch and the middleware both take. */
export interface AdapterOptions {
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
  onReport?: (report: Report, request: { model?: string }) => void
}

export type Settings = AdapterOptions & Required<Pick<AdapterOptions, 'pipeline' | 'mode'>>

const NAMES = ['pipeline', 'mode', 'dialect', 'stalls', 'repeats', 'onReport']

/** Throws for a wrong option now, and not at the first request. `own` names the options that the caller reads. */
export function readSettings(options: AdapterOptions, defaultMode: Settings['mode'], own: string[] = []): Settings {
  const known = [...NAMES, ...own]
  const unknown = Object.keys(record('options', options)).find((name) => !known.includes(name))
  if (unknown !== undefined) throw new TypeError(`options has no ${unknown}, only ${known.join(', ')}`)

  const { pipeline = new XmlCorrectionPipeline({ tools: [] }), dialect, onReport } = options
  const { mode = defaultMode, stalls = 'pass', repeats = 'pass' } = options
  if (!(pipeline instanceof XmlCorrectionPipeline)) throw wrongType('pipeline', 'an XmlCorrectionPipeline', pipeline)
  if (dialect !== undefined) dialectIndex('options.dialect', dialect)
  return {
    pipeline,
    dialect,
    mode: oneOf('mode', mode, ['native', 'prompt']),
    stalls: oneOf('stalls', stalls, ['pass', 'ask'] as const),
    repeats: oneOf('repeats', repeats, ['pass', 'tell'] as const),
    onReport: onReport === undefined ? undefined : callable('onReport', onReport),
  }
}
