import type { Dialect, Markers } from './dialects'

export interface Limits {
  /** The longest reply, in UTF-16 units. A longer one throws a `RangeError`. Default 32 Mi. */
  maxLength?: number
  /** The deepest nesting of elements or JSON. A deeper call is `retry`. Default 128. */
  maxDepth?: number
  /** The most issues listed for one reply. The rest are counted in `omittedIssues`. Default 100. */
  maxIssues?: number
}

/** Other names, for a model that was trained on another agent's tools. Calls come back under the real names. */
export interface Aliases {
  /** From each alias to a tool: `{ Bash: 'execute_command' }`. */
  tools?: Readonly<Record<string, string>>
  /** For each tool, from each alias to one of its arguments: `{ read_file: { file_path: 'path' } }`. */
  arguments?: Readonly<Record<string, Readonly<Record<string, string>>>>
}

/** How a parser reads, whatever its tools. */
export interface ReadingOptions {
  /** The markups to look for. Default: all. The first is the default of `render` and `prompt`. */
  dialects?: readonly Dialect[]
  markers?: Markers
  limits?: Limits
  /** Lets a tag value end at the end of a reply whose finish reason is a stop. Some providers report a cut so. */
  trustStop?: boolean
  /** The prompt ended with `<think>`, so the reply starts inside its reasoning. */
  startWithReasoning?: boolean
  /** The arguments, by name, whose XML entities are decoded. Other strings stay exactly as written. */
  decodeEntities?: readonly string[]
  /**
   * The arguments, by name and at any depth, whose one line is not trimmed between plain XML tags. The list replaces
   * the default: `old_` and `new_` with `string`, `str` or `text`, in any spelling.
   */
  verbatim?: readonly string[]
  aliases?: Aliases
  /** An argument that the schema does not list: `'keep'` (the default) passes it on with a note, `'retry'` refuses the call. */
  unknownArguments?: 'keep' | 'retry'
  /**
   * A call in a code fence beside prose: `'quote'` (the default) leaves it in the text. `'run'` is for a prompt that
   * teaches fenced calls: a fence that holds only calls then counts as the open.
   */
  fences?: 'quote' | 'run'
  /** @internal Where a call with no marker runs: at an edge of the reply (the default), only as all of it, or never. */
  unmarked?: 'edge' | 'alone' | 'never'
  /** @internal Reads an unknown snake_case element with child elements as a call. */
  unlistedTools?: boolean
  /** @internal A reply that is only `{"tool": "read_file", "path": "a"}` is a call. */
  flatJson?: boolean
  /** @internal For each tool, the argument that bare text stands for, in place of its only required one. */
  bareText?: Readonly<Record<string, string>>
  /** @internal Results have `layout`. */
  layouts?: boolean
}
