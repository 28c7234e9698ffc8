// Draws an issue under its source line, as a compiler does. The work and the output are bounded for each issue,
// however long its line or its span.

import type { Severity, XmlIssue } from '../parser/types'
import { type Piece, type Style, visible } from './terminal'

/** The longest line that is shown whole, in UTF-16 units. */
const WHOLE = 140
/** Of a longer one: the most that is shown before a span, of it, and after it. */
const BEFORE = 36
const INSIDE = 48
const AFTER = 24

const LEVELS: Record<Severity, [Style, string]> = {
  high: ['red', 'error'],
  medium: ['yellow', 'warning'],
  low: ['cyan', 'note'],
}

const GRAPHEMES = new Intl.Segmenter()
/** What takes two cells: emoji, Hangul, the CJK blocks and the fullwidth forms. */
const WIDE =
  /\p{Emoji_Presentation}|\ufe0f|[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u
const ZERO_WIDTH = /^[\p{Mn}\p{Cf}]+$/u

export interface Source {
  name: string
  text: string
  /** The lines of the file that come before `text`. */
  skippedLines: number
}

/** The issue on one line, in the form that editors link to its place. */
export function heading(issue: XmlIssue, source: Source): Piece[] {
  return [`${placeOf(issue, source)}: `, labelOf(issue), `: ${oneLine(issue.description)}`]
}

/** The lines of the drawing. A span of several lines shows its first and its last. */
export function frame(issue: XmlIssue, source: Source): Piece[][] {
  const { text, skippedLines } = source
  const [style] = LEVELS[issue.severity]
  const { startIndex, endIndex } = issue.location
  const spanned = text.slice(startIndex, endIndex).replace(/\r?\n$/, '')
  const end = startIndex + spanned.length
  const first = issue.location.line + skippedLines
  const last = first + spanned.split('\n').length - 1
  const gutter = (label: string | number, mark = '|'): Piece => [
    'blue',
    `${String(label).padStart(String(last).length)} ${mark}`,
  ]
  const row = (line: number, from: number, to: number): Piece[][] => {
    const { before, inside, after } = excerpt(text, from, to)
    return [
      [gutter(line), ` ${before}${inside}${after}`.trimEnd()],
      [gutter(''), ' '.repeat(1 + widthOf(before)), [style, '^'.repeat(Math.max(1, widthOf(inside)))]],
    ]
  }

  return [
    [labelOf(issue), ['bold', `: ${oneLine(issue.description)}`]],
    [['blue', `${' '.repeat(String(last).length)}--> `], placeOf(issue, source)],
    [gutter('')],
    ...row(first, startIndex, last === first ? end : startIndex + spanned.search(/\r?\n/)),
    ...(last > first + 1 ? [[gutter('', ':')]] : []),
    ...(last > first ? row(last, startIndex + spanned.lastIndexOf('\n') + 1, end) : []),
    [gutter('', '='), ['bold', ' help'], `: ${oneLine(issue.suggestion)}`],
  ]
}

function labelOf({ severity, code, type }: XmlIssue): Piece {
  const [style, level] = LEVELS[severity]
  return [style, `${level}[${code ?? type}]`]
}

function placeOf({ location }: XmlIssue, { name, skippedLines }: Source): string {
  return `${oneLine(name)}:${location.line + skippedLines}:${location.column}`
}

/** A span that lies on one line and its surroundings there, each clipped and made printable. */
function excerpt(text: string, start: number, end: number) {
  const left = text
    .slice(Math.max(0, start - WHOLE - 1), start)
    .split('\n')
    .at(-1)!
  const middle = text.slice(start, end)
  const right = text.slice(end, end + WHOLE + 1).split(/\r?\n/)[0]
  const clips = (part: string, most: number) => part.length > most && left.length + middle.length + right.length > WHOLE
  return {
    before: printable(clips(left, BEFORE) ? `…${tail(left, BEFORE)}` : left),
    inside: printable(clips(middle, INSIDE) ? `${head(middle, INSIDE / 2)}…${tail(middle, INSIDE / 2)}` : middle),
    after: printable(clips(right, AFTER) ? `${head(right, AFTER)}…` : right),
  }
}

function head(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, '')
}

function tail(text: string, length: number): string {
  return text.slice(-length).replace(/^[\udc00-\udfff]/, '')
}

function printable(text: string): string {
  return visible(text).replaceAll('\t', '    ')
}

/** Text that a reply or a file name had a part in must not start a line of its own, and pass for another issue. */
function oneLine(text: string): string {
  return text.replaceAll('\n', '\\n')
}

function widthOf(text: string): number {
  let width = 0
  for (const { segment } of GRAPHEMES.segment(text)) width += ZERO_WIDTH.test(segment) ? 0 : WIDE.test(segment) ? 2 : 1
  return width
}
