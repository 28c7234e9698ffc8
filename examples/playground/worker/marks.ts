// Where each issue is drawn.

import type { ReplyMessage, XmlIssue } from 'toolxml'
import { visible } from '../../../lib/cli/terminal'
import type { Mark } from '../types'

interface Layout {
  text: string
  headings: number[]
  /** Where each part's own text starts, by the part's name. */
  starts: Map<string, number>
}

/** An issue's offsets are in one part of a message, and the page shows all the parts as one text. */
export function layOut({ text, reasoning, toolCalls }: ReplyMessage): Layout {
  const layout: Layout = { text: '', headings: [], starts: new Map() }
  const add = (part: string, content: string, heading = part) => {
    if (layout.text !== '') layout.text += '\n'
    layout.headings.push(layout.text.length)
    layout.text += `${heading}\n`
    layout.starts.set(part, layout.text.length)
    layout.text += content
  }
  if (reasoning) add('reasoning', reasoning)
  if (text || !toolCalls?.length) add('text', text ?? '')
  for (const [index, { name, arguments: args }] of (toolCalls ?? []).entries()) {
    const json = typeof args === 'string' ? args : args ? JSON.stringify(args) : ''
    add(callPart(index), json, `${callPart(index)}: ${JSON.stringify(name)}`)
  }
  return layout
}

export function marksOf(issues: XmlIssue[], layout?: Layout): Mark[] {
  return issues.map(({ location, part, toolCallIndex, repairable, code, type, description, suggestion }) => {
    const partName = toolCallIndex === undefined ? part : callPart(toolCallIndex)
    const start = layout?.starts.get(partName!) ?? 0
    return {
      from: start + location.startIndex,
      to: start + location.endIndex,
      place: `${partName ? `${partName}, ` : ''}line ${location.line}`,
      effect: !repairable ? 'retry' : NOTES.has(code!) ? 'note' : 'repaired',
      code: code ?? type,
      description: visible(description),
      suggestion: visible(suggestion),
    }
  })
}

const NOTES = new Set(['unknown_argument', 'made_up_result', 'quoted_call'])

function callPart(index: number): string {
  return `call ${index + 1}`
}
