// examples/playground, built and served by its documented command.

import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { gzipSync } from 'node:zlib'
import { XmlCorrectionPipeline } from 'toolxml'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { SAMPLES } from '../../examples/playground/samples'
import { HAS_WASM, ROOT } from '../engines/support'
import { hasBrowser, hiddenSideways, SCREENS, tabTo, visitor } from './browser'
import { ARGS, REPLY, responses, TOOL, TOOL_SHAPES } from './material'
import { Playground } from './playground-page'

const RUNS = 'It runs as it is'
const FIXED = 'toolxml fixes it'
const RETRY = 'Not safe to run: toolxml asks again'
const PROSE = 'A line of prose, which makes the reply long.\n'.repeat(4600)
const POLL = { timeout: 30_000 }

const canRun = hasBrowser && HAS_WASM
let server: ChildProcess | undefined
let address: string

beforeAll(async () => {
  if (!canRun) return
  const command = ['--import', 'tsx', 'scripts/playground.ts', '--port', '0']
  server = spawn(process.execPath, command, { cwd: ROOT, stdio: ['ignore', 'pipe', 'inherit'] })
  const [line] = await Promise.race([once(server.stdout!, 'data'), once(server, 'exit')])
  address = /http:\/\/127\.0\.0\.1:\d+\//.exec(String(line))![0]
}, 120_000)
afterAll(() => server?.kill())

describe.runIf(canRun).each(SCREENS)('the playground on a $name', (screen) => {
  const visit = visitor(screen)
  let shared: Playground | undefined

  /** The first sample, on a page that the tests share, since a new one costs more than most tests. */
  async function open(): Promise<Playground> {
    shared ??= new Playground(await visit(address))
    await shared.page.bringToFront()
    await shared.page.evaluate(() => void (location.hash = crypto.randomUUID()))
    return shared.settled()
  }

  async function openAnew(at = address): Promise<Playground> {
    const page = await visit(at)
    onTestFinished(() => page.close())
    return new Playground(page).settled()
  }

  test('opens from the disk too, and gives each sample its verdict', async () => {
    const site = await openAnew(pathToFileURL(join(ROOT, 'examples/playground/index.html')).href)
    expect(await site.args()).toEqual([{ restaurant: 'Café Olé', guests: 4, outside: true }])
    expect(await site.texts('#repaired pre')).toEqual([expect.stringContaining('Café Olé</restaurant>')])
    const headlines = [await site.headline()]
    await tabTo(site.page, '#sample')
    while (headlines.length < Object.keys(SAMPLES).length) {
      await site.page.keyboard.press('ArrowDown')
      headlines.push(await (await site.settled()).headline())
    }
    expect(headlines).toEqual([
      FIXED,
      FIXED,
      RETRY,
      RETRY,
      RUNS,
      FIXED,
      'Quoted, so it does not run',
      'No call: this is text',
    ])
  })

  test('names a tool that it does not know, and takes the tools from the reply or from a paste', async () => {
    const site = await open()
    await site.paste({ reply: REPLY })
    expect(await site.headline()).toBe('Unknown tool: "forecast"')
    await site.press('#offers button:first-child')
    expect([await site.headline(), await site.args()]).toEqual([RUNS, [ARGS]])

    await site.paste({ tools: '' })
    await site.press('#offers button:last-child')
    await site.pasteHere(TOOL)
    expect([await (await site.settled()).headline(), await site.texts('#tools small')]).toEqual([RUNS, ['forecast']])
  })

  test('reads tools as people have them, and says what is wrong with others', async () => {
    const site = await open()
    await site.paste({ reply: REPLY, tools: '[{"name": ' })
    expect(await site.texts('#verdict')).toEqual([expect.stringMatching(/^The tools cannot be read .*JSON/)])
    expect(await site.page.locator('#output section:visible').count()).toBe(0)
    for (const shape of ['an MCP result in its envelope', 'a Messages request', 'one tool'] as const) {
      await site.paste({ tools: TOOL_SHAPES[shape] })
      expect([shape, await site.args()]).toEqual([shape, [ARGS]])
    }
  })

  test("reads a provider's response, with its finish reason, and marks a native call", async () => {
    const site = await open()
    await site.paste({ tools: TOOL, reply: responses(ARGS).Messages })
    expect([await site.headline(), await site.args()]).toEqual([RUNS, [ARGS]])
    await site.paste({ reply: responses(ARGS, true).Messages })
    expect(await site.texts('#verdict')).toEqual([expect.stringContaining('cut off')])
    expect(await site.texts('#reply small')).toEqual(['Finish reason in the response: max_tokens'])
    await site.paste({ reply: responses({ city: 'Oslo', days: 'soon' })['Chat Completions'] })
    await site.press('#issues button')
    expect(await site.selection()).toMatch(/^("days":)?"?soon"?$/)
  })

  test('keeps the work in the fragment, for a reload or another visitor', async () => {
    const site = await open()
    const requests: string[] = []
    site.page.on('request', (request) => requests.push(request.url()))
    const reply = `Größe 🌲 #&%\n${REPLY.slice(0, -15)}`
    await site.page.selectOption('#finish', 'length')
    await site.paste({ reply, tools: TOOL })
    const link = await site.copy('#copy-link')
    expect([link, link.split('#')[0], requests]).toEqual([site.page.url(), address, []])

    await site.page.reload()
    for (const each of [await site.settled(), await openAnew(link)]) {
      const work = [await each.reply(), await each.texts('#tools small'), await each.page.inputValue('#finish')]
      expect(work).toEqual([reply, ['forecast'], 'length'])
    }
  })

  test('says so when a link is cut short, or unpacks to too much', async () => {
    const linkTo = (reply: string) =>
      `${address}#work=${gzipSync(JSON.stringify({ reply, tools: '', finishReason: '' })).toString('base64url')}`
    for (const link of [linkTo(REPLY).slice(0, -12), linkTo('a'.repeat(2 ** 24))]) {
      const site = await openAnew(link)
      expect([await site.texts('#notice'), await site.headline()]).toEqual([
        [expect.stringContaining('damaged')],
        FIXED,
      ])
    }
  })

  test('comes back from samples, by its button or by Back', async () => {
    const site = await open()
    await site.paste({ reply: REPLY, tools: TOOL })
    for (const name of ['Loose JSON', 'Only a mention']) await site.page.selectOption('#sample', name)
    expect(await (await site.settled()).reply()).toBe(SAMPLES['Only a mention'].reply)
    await site.press('#restore')
    expect([await site.reply(), await site.args(), await site.page.isVisible('#restore')]).toEqual([
      REPLY,
      [ARGS],
      false,
    ])

    await site.page.selectOption('#sample', 'Loose JSON')
    await site.settled()
    await site.page.goBack()
    await expect.poll(() => site.reply(), POLL).toBe(REPLY)
  })

  test('in a 200 KB reply no key waits for the parser, and little is drawn', async () => {
    const site = await openAnew()
    const { page } = site
    await site.paste({ tools: TOOL, reply: `<forecast><city>${PROSE}</city><days>` })
    const [worker] = page.workers()
    await worker.evaluate(() => {
      const [send, held] = [postMessage, [] as unknown[]]
      Object.assign(self, { held, postMessage: (answer: unknown) => held.push(answer) })
      Object.assign(self, { release: () => ((self.postMessage = send), held.forEach((answer) => send(answer))) })
    })
    await page.keyboard.type('1')
    await expect.poll(() => worker.evaluate('held.length'), POLL).toBe(1)
    await page.keyboard.type('2</days></forecast>')
    expect(await site.texts('#reply .cm-line:last-child')).toEqual(['</city><days>12</days></forecast>'])
    expect([await site.headline(), await worker.evaluate('held.length')]).toEqual([RETRY, 1])

    await worker.evaluate('release()')
    expect(await (await site.settled()).texts('#calls pre')).toEqual([expect.stringContaining('"days": 12')])
    expect(await page.evaluate(() => document.body.textContent!.length)).toBeLessThan(PROSE.length / 5)
    expect(JSON.parse(await site.copy('#calls button'))[0].args.city.trim()).toBe(PROSE.trim())
  })

  test('an issue goes to its place in a long reply, by the keyboard or a click', async () => {
    const site = await open()
    await site.paste({ tools: TOOL, reply: `${PROSE}<forecast>\n<city>Oslo</cty>\n</forecast>` })
    for (const choose of [() => site.press('#issues button'), () => site.page.click('#issues button')]) {
      await site.page.keyboard.press('ControlOrMeta+Home')
      await expect.poll(() => site.page.locator('#reply .cm-lintRange').count(), POLL).toBe(0)
      await choose()
      await expect.poll(() => site.shows('#reply .cm-lintRange'), POLL).toBe(true)
      expect(await site.selection()).toBe('</cty>')
    }
  })

  test('a mark in right-to-left text lies on its own characters, and moves no other', async () => {
    const site = await open()
    const lines = ['<city>القاهرة 🌲 שלום</cty>', '<days>שלושה ימים</days>']
    const placesOfCharacters = () =>
      site.page.locator('#reply .cm-content').evaluate((content) => {
        const [walker, range, places] = [document.createTreeWalker(content, NodeFilter.SHOW_TEXT), new Range(), []]
        while (walker.nextNode()) {
          for (let index = 0; index < walker.currentNode.textContent!.length; index++) {
            range.setStart(walker.currentNode, index)
            range.setEnd(walker.currentNode, index + 1)
            places.push(range.getBoundingClientRect().left)
          }
        }
        return places as number[]
      })
    await site.paste({ tools: '', reply: `<forecast>\n${lines.join('\n')}\n</forecast>` })
    const unmarked = await placesOfCharacters()
    await site.paste({ tools: TOOL })
    expect(await site.texts('#reply .cm-lintRange')).toEqual(['</cty>', expect.stringContaining('שלושה ימים')])
    expect(await placesOfCharacters()).toEqual(unmarked.map((left) => expect.closeTo(left, 0)))
  })

  test('copies the calls, the guidance, and code that gives the same result when it is run', async () => {
    const site = await open()
    const city = '`${process.exit(1)}` \'"\\ </script> \u2028 \u202e'
    const reply = `${REPLY.replace('Oslo', () => city)}\n<forecast><days>2</days></forecast>`
    const expected = new XmlCorrectionPipeline({ tools: [TOOL] }).correct(reply, { finishReason: 'stop' })
    await site.page.selectOption('#finish', 'stop')
    await site.paste({ tools: TOOL, reply })
    expect(JSON.parse(await site.copy('#calls button'))).toEqual([{ name: 'forecast', args: { city, days: 3 } }])
    expect(await site.copy('#guidance button')).toBe(expected.guidance)
    const input = await site.copy('#code button')
    const printed = execFileSync(process.execPath, ['--input-type=module'], { cwd: ROOT, input, encoding: 'utf8' })
    expect(JSON.parse(printed)).toEqual(expected)
  })

  test('the verdict is on the screen, and the page fits it', async () => {
    const site = await open()
    await site.paste({ reply: `${PROSE}<book_table><${'long_'.repeat(60)}>1</book_table>` })
    expect(await site.shows('#verdict')).toBe(true)
    await site.paste({ tools: [{ name: 'long_'.repeat(60) }, TOOL] })
    expect(await site.shows('#verdict')).toBe(true)
    expect(await hiddenSideways(site.page)).toEqual([])
  })

  test('"not built" shows when the page is not built, and not while its script loads', async () => {
    const { page } = await openAnew()
    await page.route('**/main.js', () => {})
    await page.reload({ waitUntil: 'commit' })
    await page.waitForFunction(() => document.styleSheets.length > 0 && document.querySelector('#verdict'))
    expect([await page.isVisible('#unbuilt'), await page.innerText('#verdict')]).toEqual([false, 'Loading…'])
    await page.route('**/dist/*', (route) => route.fulfill({ status: 404 }))
    await page.reload()
    expect(await page.isVisible('#unbuilt')).toBe(true)
  })

  test('shows a quoted call as quoted, with the reason', async () => {
    const site = await open()
    await site.paste({ tools: TOOL, reply: `Never run this:\n\n\`\`\`xml\n${REPLY}\n\`\`\`\n\nIt costs money.` })
    expect(await site.texts('#verdict')).toEqual([expect.stringMatching(/^Quoted, so it does not run .*in code/)])
    expect(await site.args()).toEqual([])
    expect(JSON.parse(await site.copy('#quoted button'))).toEqual([{ name: 'forecast', args: ARGS }])
    await site.press('#issues button')
    expect(await site.selection()).toContain('<forecast>')
  })

  test('markup in a reply, a tool or a response stays text', async () => {
    const site = await open()
    const markup = '<script>alert(1)</script><img src=x onerror=alert(2)>'
    const call = `<tool_call>{"name": "${markup}", "arguments": {"${markup}": "${markup}",}}</tool_call>`
    const response = { choices: [{ message: { role: 'assistant', content: call }, finish_reason: markup }] }
    const steps = [
      [{ reply: call }, '#verdict', '#issues', '#guidance'],
      [{ tools: { name: markup } }, '#tools small', '#calls', '#repaired'],
      [{ reply: response }, '#reply small', '#response'],
    ] as const
    for (const [texts, ...places] of steps) {
      await site.paste(texts)
      for (const place of places)
        expect([place, await site.page.textContent(place)]).toEqual([place, expect.stringContaining(markup)])
      expect(await site.page.locator('body :is(script, img[src], [onerror])').count()).toBe(0)
    }
  })
})
