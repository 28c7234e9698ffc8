// Cline's own reading of a reply, as `crates/core/src/compat/assistant_message.rs` gives it.

import { wrongType } from '../checks'
import * as core from '../core'
import { setOwn } from '../tape'
import { type AssistantMessageContent, type HostNames, type ToolUse, toolUse } from './blocks'

const enum Entry {
  Text,
  LastText,
  Tool,
  Param,
  Content,
  ToolEnd,
  OpenValue,
}

/** Where a call is written. A partial one runs to the end of the reply. */
export interface PlacedCall {
  block: ToolUse
  start: number
  end: number
  /** Whether the reply ends inside one of its values. */
  hasOpenValue?: boolean
}

let defaults: Required<HostNames> | undefined

export function clineNames(): Required<HostNames> {
  return (defaults ??= { toolNames: core.clineToolNames(), paramNames: core.clineParamNames() })
}

/** Adds each call to `placed`, if that is given. */
export function plainBlocks(text: string, names?: HostNames, placed?: PlacedCall[]): AssistantMessageContent[] {
  const tools = names?.toolNames ?? clineNames().toolNames
  const params = names?.paramNames ?? clineNames().paramNames
  const tape = core.parseAssistantMessage(
    text,
    packNames('toolNames', names?.toolNames),
    packNames('paramNames', names?.paramNames),
  )
  const blocks: AssistantMessageContent[] = []
  let tool!: ToolUse
  while (!tape.done) {
    const entry: Entry = tape.int()
    switch (entry) {
      case Entry.Text:
      case Entry.LastText:
        blocks.push({ type: 'text', content: tape.text(), partial: entry === Entry.LastText })
        break
      case Entry.Tool: {
        tool = toolUse(tools[tape.int()])
        blocks.push(tool)
        const start = tape.int()
        placed?.push({ block: tool, start, end: text.length })
        break
      }
      case Entry.Param:
        setOwn(tool.params, params[tape.int()], tape.text())
        break
      case Entry.Content:
        tool.params.content = tape.text()
        break
      case Entry.OpenValue:
        if (placed) placed[placed.length - 1].hasOpenValue = true
        break
      case Entry.ToolEnd: {
        tool.partial = false
        const end = tape.int()
        if (placed) placed[placed.length - 1].end = end
      }
    }
  }
  return blocks
}

/** Checks a list of names. One string crosses to Rust much faster than an array of them. */
export function packNames(option: string, names: readonly string[] | undefined): string | undefined {
  if (names === undefined) return undefined
  if (!Array.isArray(names)) throw wrongType(`options.${option}`, 'an array of strings', names)
  let packed = ''
  for (const name of names) {
    if (typeof name !== 'string') throw wrongType(`each of options.${option}`, 'a string', name)
    if (/[<>]/.test(name)) throw new TypeError(`options.${option} must hold names without < or >, not '${name}'`)
    packed += `${name}>`
  }
  return packed
}
