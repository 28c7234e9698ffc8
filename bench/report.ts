// A suite's results as a Markdown table, each target beside what was measured.

import type { Figure, Ratio, Row } from './suite'

const HEADER = ['', 'measured', 'ratio', 'to', 'target']
const RIGHT_ALIGNED = new Set([1, 2])

export function report(rows: Row[], times: Map<string, number>, figures: Figure[]): string {
  return table([...rows.flatMap((row) => rowLines(row, times)), ...figures.map(figureLine)])
}

function rowLines({ name, ratios = [], atMostMicroseconds }: Row, times: Map<string, number>): string[][] {
  const time = times.get(name)!
  const comparisons = ratios.map((ratio) => comparison(time, ratio, times))
  const [first = ['', '', verdict(time, atMostMicroseconds, ' µs')], ...more] = comparisons
  return [[name, duration(time), ...first], ...more.map((cells) => ['', '', ...cells])]
}

function comparison(time: number, { to, atMost, stretch }: Ratio, times: Map<string, number>): string[] {
  const other = times.get(to)
  if (other === undefined) throw new Error(`no row is named '${to}'`)
  const ratio = time / other
  const targets = [verdict(ratio, atMost), stretch && `stretch ${verdict(ratio, stretch)}`]
  return [`${digits(ratio)}×`, to, targets.filter(Boolean).join('; ')]
}

function figureLine({ name, value, unit, atMost }: Figure): string[] {
  return [name, `${digits(value)} ${unit}`, '', '', verdict(value, atMost, ` ${unit}`)]
}

function verdict(value: number, atMost: number | undefined, unit = ''): string {
  return atMost === undefined ? '' : `≤ ${atMost}${unit} ${value <= atMost ? 'met' : 'MISSED'}`
}

function digits(value: number): string {
  return Math.abs(value) >= 100 ? value.toFixed(0) : value.toPrecision(3)
}

function duration(microseconds: number): string {
  return microseconds < 1000 ? `${digits(microseconds)} µs` : `${digits(microseconds / 1000)} ms`
}

function table(lines: string[][]): string {
  const widths = HEADER.map((title, column) => Math.max(title.length, ...lines.map((cells) => cells[column].length)))
  const pad = (cell: string, column: number) => cell[RIGHT_ALIGNED.has(column) ? 'padStart' : 'padEnd'](widths[column])
  const rule = widths.map((width, column) => '-'.repeat(width - 1) + (RIGHT_ALIGNED.has(column) ? ':' : '-'))
  return [HEADER, rule, ...lines].map((cells) => `| ${cells.map(pad).join(' | ')} |`).join('\n')
}
