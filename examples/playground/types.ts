// What the page and its worker send each other.

/** All that the visitor has entered. */
export interface Work {
  reply: string
  tools: string
  /** Empty when it is not known. */
  finishReason: string
}

/** An issue, at offsets in the text that shows it: the reply, or what was read from a response. */
export interface Mark {
  from: number
  to: number
  /** Such as `line 3`. */
  place: string
  effect: 'retry' | 'repaired' | 'note'
  code: string
  description: string
  suggestion: string
}

export interface Block {
  title?: string
  note?: string
  text: string
}

/** `blocks` are short enough to draw at once, and `copy` is the whole. */
export interface Panel {
  blocks: Block[]
  copy: string
}

export const PANELS = ['calls', 'quoted', 'guidance', 'repaired', 'code'] as const

/** The parts of a provider's response as one text, each under a heading. */
export interface ResponseView {
  protocol: string
  finishReason?: string
  text: string
  /** Where the headings start. */
  headings: number[]
}

export interface Verdict {
  tone: 'call' | 'repaired' | 'retry' | 'text'
  headline: string
  detail: string
}

export interface Answer {
  verdict: Verdict
  toolsNote: string
  /** For a reply that calls a tool which is not known: texts for the tools' editor. */
  offers: { label: string; tools: string }[]
  response?: ResponseView
  marks: Mark[]
  omittedIssues?: number
  panels: Partial<Record<(typeof PANELS)[number], Panel>>
}

export function failure(headline: string, error: unknown, toolsNote = ''): Answer {
  const detail = error instanceof Error ? error.message : String(error)
  return { verdict: { tone: 'retry', headline, detail }, toolsNote, offers: [], marks: [], panels: {} }
}
