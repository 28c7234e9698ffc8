import type { DIALECTS } from './dialect-names'

/** A markup in which models write calls. */
export type Dialect = (typeof DIALECTS)[number]

/** The markers of a model that no dialect covers, such as a fine-tune. They are matched exactly. */
export interface Markers {
  /** What stands around a call. Its body is any that toolxml reads: JSON, Python or tags. */
  calls?: readonly { open: string; close?: string }[]
  /** What stands around reasoning. */
  reasoning?: readonly { open: string; close: string }[]
  /** Tokens that end the model's turn, and are left out of the text. */
  endOfTurn?: readonly string[]
}
