import { ToolParser } from '../parser/tool-parser'
import type { ToolParserOptions } from '../parser/types'
import { DEFAULT_TOOLS } from '../presets'
import { aliasesAmong } from './aliases'

let defaultParser: ToolParser | undefined

/** With no tools named, it knows `DEFAULT_TOOLS` and takes any other snake_case element with children for a call. */
export function parserFor(options: Partial<ToolParserOptions>): ToolParser {
  const { tools } = options
  if (tools !== undefined) return new ToolParser({ ...options, tools })
  const make = () =>
    new ToolParser({
      ...options,
      tools: DEFAULT_TOOLS,
      aliases: aliasesAmong(options.aliases, DEFAULT_TOOLS),
      unlistedTools: true,
    })
  // A loop or a flow manager with no pipeline makes one for each turn, and should not compile fifty schemas for it.
  return Object.values(options).every((value) => value === undefined) ? (defaultParser ??= make()) : make()
}
