import type { ParseOptions, ParseResult } from '../parser/types'

/** What reads a text for a pipeline: its parser, or a host's reader in its place. */
export interface Repairer {
  /** A host's tools, where they are not the pipeline's. Events name only these. */
  toolNames?: readonly string[]
  repair(reply: string, options?: ParseOptions): ParseResult & { message: string }
}
