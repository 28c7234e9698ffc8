import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DIALECTS, ToolParser } from 'toolxml'
import { expect, test } from 'vitest'
import { brief } from './support'

const page = readFileSync(join(__dirname, '../../docs/dialects.md'), 'utf8')
const parser = new ToolParser({
  tools: [{ name: 'weather', parameters: { properties: { city: { type: 'string' } } } }],
})
const CALL = { name: 'weather', args: { city: 'Oslo' } }

/** The items of the first list after `heading`, each as the text of its pieces of code. */
function itemsAfter(heading: string): string[][] {
  const [list] = /(^- .*\r?\n)+/m.exec(page.slice(page.indexOf(heading)))
  const codeIn = (item: string) =>
    [...item.matchAll(/(`+) ?(.*?) ?(?<!`)\1(?!`)/g)].map(([, , code]) => code.replaceAll('⏎', '\n'))
  return list.trim().split('\n').map(codeIn)
}

test('the list of models shows every dialect as render writes it', () => {
  const rendered = DIALECTS.map((dialect) => [dialect, parser.render(CALL, { dialect })])
  expect(Object.fromEntries(itemsAfter('# Models'))).toEqual(Object.fromEntries(rendered))
})

test.each(itemsAfter('## Forms without a marker'))('%j is a call', (form) => {
  expect(brief(parser.parse(form))).toEqual([CALL])
})
