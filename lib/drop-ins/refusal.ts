// For a call that the parser finds sound, but that one host must not run.

import { clip } from '../correction/clip'
import { locate } from '../correction/issues'
import { WORDINGS } from '../parser/issues'
import type { ReplyLayout } from '../parser/layout'
import type { ParseResult, ToolCall, XmlIssue } from '../parser/types'

const MAX_NAME = 64
const MAX_QUOTE = 200

/** The result of a parser with the option `layouts`. */
export type Reading = ParseResult & { layout: ReplyLayout }

export interface Fault {
  /** One of the parser's codes, or one that has its own `words`. */
  code: string
  argument?: string
  /** In place of the code's own description and suggestion. */
  words?: [description: string, suggestion: string]
  /** For the code's own words: the type that was due, and the tools that exist. */
  detail?: string
  tools?: string
  example?: string
}

type Place = Pick<ToolCall, 'name' | 'start' | 'end'> & Partial<Pick<ToolCall, 'dialect'>>

/** Without a finish reason, `<insert_asset><assetId>5150</assetId>` may have lost its next argument to a cut. */
export function mayBeCut(tool: string, argument: string): Fault {
  return {
    code: 'unfinished_call',
    argument,
    words: [
      `The ${tool} call has no closing tag, so it may have been cut off before "${argument}" was complete.`,
      'Send the whole call again, with its closing tag.',
    ],
  }
}

export function wordsOf({ code, argument, words, detail = '', tools = '' }: Fault, tool: string): [string, string] {
  if (words) return words
  const names = { call: `the ${tool} call`, name: JSON.stringify(tool), argument: JSON.stringify(argument) }
  return WORDINGS[code].words({ ...names, hasArgument: argument !== undefined, detail, tools })
}

export function toIssue(fault: Fault, { name, dialect, start, end }: Place, reply: string): XmlIssue {
  const { code, argument, example } = fault
  const { type = 'ambiguous_call', confidence = 1 } = WORDINGS[code] ?? {}
  const tool = clip(name, MAX_NAME)
  const [description, suggestion] = wordsOf(fault, tool)
  return {
    id: `${code}-at-${start}`,
    type,
    severity: 'high',
    repairable: false,
    confidence,
    location: locate(reply, start, end),
    description: description[0].toUpperCase() + description.slice(1),
    suggestion,
    originalContent: reply.slice(start, Math.min(end, start + MAX_QUOTE)),
    code,
    tool,
    ...(dialect && { dialect }),
    ...(argument && { argument }),
    ...(example && { example }),
  }
}

/** Makes the call at `index` the broken one. */
export function refuse<Result extends Reading>(reading: Result, index: number, fault: Fault, reply: string): Result {
  const { calls, layout } = reading
  const { start, end } = calls[index]
  // An unknown argument may be the missing one under another name.
  const isKept = ({ code, location }: XmlIssue) => location.startIndex < (code === 'unknown_argument' ? end : start)
  return {
    ...reading,
    outcome: 'retry',
    calls: calls.slice(0, index),
    issues: [...reading.issues.filter(isKept), toIssue(fault, calls[index], reply)],
    layout: { ...layout, calls: layout.calls.slice(0, index), broken: layout.calls[index] },
  }
}
