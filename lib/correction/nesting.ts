import * as core from '../core'
import type { XmlIssue } from '../parser/types'
import { clip } from './clip'
import { locate } from './issues'

const MAX_NAME = 64
const MAX_QUOTE = 200

/** The first tag of the text that lacks its partner, if there is one. */
export function nestingIssues(text: string): XmlIssue[] {
  const tape = core.unpairedTag(text)
  if (tape.done) return []
  const [isCloser, name, start, end] = [tape.flag(), clip(tape.text(), MAX_NAME), tape.int(), tape.int()]
  const issue: XmlIssue = {
    id: `unpaired_tag-at-${start}`,
    type: isCloser ? 'malformed_nesting' : 'missing_closing_tag',
    code: 'unpaired_tag',
    severity: 'high',
    repairable: false,
    confidence: 1,
    location: locate(text, start, end),
    description: isCloser ? `</${name}> closes nothing.` : `<${name}> is not closed.`,
    suggestion: isCloser ? `Remove it, or open <${name}> before it.` : `Add </${name}> where its content ends.`,
    originalContent: clip(text.slice(start, end), MAX_QUOTE),
  }
  return [issue]
}
