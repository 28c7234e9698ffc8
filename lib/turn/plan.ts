// What one request asks of the model, in no protocol's words.

import type { XmlCorrectionPipeline } from '../correction/pipeline'
import type { Settings } from './options'
import type { Toolbox } from './toolbox'
import { DEFAULT_DIALECT, instructions, shownCall } from './wording'

export interface Demands {
  model?: string
  /** The names that the tool choice allows, if not all. */
  allowed?: readonly unknown[]
  isRequired: boolean
  /** The model may also call tools that are not functions, such as the provider's own. Those calls are not judged. */
  hasOtherTools: boolean
  /** The client takes one call at a time. */
  oneCall?: boolean
  /** The client asked for an answer in JSON. */
  wantsJson: boolean
  maxTokens?: number
  /** The last message, if that is the user's own words. Guidance may repeat it. */
  request?: string
}

/** What `prompt` mode puts in place of a request's tools. */
export interface Teaching {
  /** For the system prompt. Absent when no tool may be called. */
  instructions?: string
  /** Whether the tools that are not functions are still sent. They would let the model evade a demanded call. */
  keepsOtherTools: boolean
  /** An earlier call, as text. */
  show(name: string, args: unknown): string
}

export class Turn {
  /** Reads the calls of the tools that may be called. */
  readonly pipeline: XmlCorrectionPipeline
  readonly offered: Toolbox
  readonly isNative: boolean
  readonly requireCall: boolean
  /** A reply that is an object is the answer, even if it is shaped like a call. */
  readonly isStructured: boolean
  /** Nothing may be changed or held back. */
  readonly onlyRecords: boolean

  constructor(
    readonly settings: Settings,
    private readonly all: Toolbox,
    readonly demands: Demands,
  ) {
    const { allowed, isRequired, hasOtherTools, wantsJson } = demands
    this.offered = allowed ? all.only(allowed) : all
    this.pipeline = this.offered.pipeline
    this.isNative = settings.mode === 'native'
    const mayCallOthers = allowed ? new Set(allowed).size > this.offered.tools.length : hasOtherTools
    this.requireCall = isRequired && this.isJudged && !(this.isNative && mayCallOthers)
    this.isStructured = wantsJson && !isRequired
    this.onlyRecords = this.isNative && !this.pipeline.corrects
  }

  /** Whether any function may be called. */
  get isJudged(): boolean {
    return this.offered.tools.length > 0
  }

  get tellsOfRepeats(): boolean {
    return this.settings.repeats === 'tell' && this.pipeline.corrects && this.isJudged
  }

  teaching(): Teaching {
    const { oneCall, wantsJson } = this.demands
    const named = this.settings.dialect ?? this.pipeline.parserOptions.dialects?.[0] ?? DEFAULT_DIALECT
    // A call that is bare JSON would pass for the answer.
    const dialect = wantsJson && named === 'json' ? 'hermes' : named
    const mustCall = this.requireCall ? this.pipeline.parser.toolNames : undefined
    const markup = this.all.markup(dialect)
    return {
      instructions: this.isJudged ? instructions(this.offered.section(dialect), { mustCall, oneCall }) : undefined,
      keepsOtherTools: !this.requireCall,
      show: (name, args) => shownCall(markup, name, args),
    }
  }
}
