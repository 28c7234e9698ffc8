import { deepStrictEqual } from 'node:assert'
import { XMLOutputParser, parseAssistantMessageV2, parseToolXML } from 'toolxml'
import type { Row, Suite } from '../suite'
import { fileWrite } from '../workloads'

const CALL = '<read_file><path>a</path></read_file>'
const COUNT = 2_000

/** Text of `count` parts that a careless parser would read again and again. */
const NOISE: Record<string, (count: number) => string> = {
  'unclosed tags of one name': (count) => 'A <b> c. '.repeat(count),
  'unclosed tags of distinct names': (count) => Array.from({ length: count }, (_, n) => `A <b${1e5 + n}> c. `).join(''),
  'unclosed reasoning blocks': (count) => '<think>\n'.repeat(count),
  'lone angle brackets': (count) => '<'.repeat(count),
}

/** The row at `count`, and at ten times that. */
function scaled(name: string, count: number, row: (count: number) => Pick<Row, 'run' | 'check'>): Row[] {
  const small = `${name}: ${count}`
  return [
    { name: small, ...row(count) },
    { name: `${name}: ${10 * count}`, ...row(10 * count), ratios: [{ to: small, atMost: 20 }] },
  ]
}

function parserRows(label: string, count: number, reply: (count: number) => string, path: string): Row[] {
  return [
    ...scaled(`parseToolXML, ${label}`, count, (size) => {
      const text = reply(size)
      return { run: () => parseToolXML(text), check: (call) => deepStrictEqual(call.args.path, path) }
    }),
    ...scaled(`parseAssistantMessageV2, ${label}`, count, (size) => {
      const text = reply(size)
      return { run: () => parseAssistantMessageV2(text), check: ([, call]) => deepStrictEqual(call.params.path, path) }
    }),
  ]
}

export const suite: Suite = {
  title: 'The drop-ins on ten times the input',
  rows: () => [
    ...parserRows('characters of a file', 10_000, (size) => fileWrite(size).reply, 'src/list.tsx'),
    ...Object.entries(NOISE).flatMap(([label, noise]) => parserRows(label, COUNT, (n) => noise(n) + CALL, 'a')),
    ...scaled('XMLOutputParser, unclosed tags', COUNT, (count) => {
      const [parser, text] = [new XMLOutputParser(), '<plan>a'.repeat(count)]
      return {
        run: () => parser.extract(text, 'plan'),
        check: ({ content }) => deepStrictEqual(content, text.slice(6)),
      }
    }),
  ],
}
