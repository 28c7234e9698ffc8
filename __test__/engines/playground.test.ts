// examples/playground, built as its README says, and opened from the disk in Chromium.

import { execSync } from 'node:child_process'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { type Browser, chromium, type Page } from 'playwright-core'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { SAMPLES } from '../../examples/playground/samples'
import { findChromium } from '../../scripts/chromium'
import { HAS_WASM, ROOT } from './support'

const executablePath = HAS_WASM ? findChromium() : undefined

describe.runIf(executablePath)('the playground', () => {
  let browser: Browser
  let page: Page
  let faults: string[]
  const textOf = (selector: string) => page.locator(selector).allTextContents()

  beforeAll(async () => {
    execSync('npm run --silent playground -- --build', { cwd: ROOT })
    browser = await chromium.launch({ executablePath })
  }, 60_000)
  afterAll(() => browser?.close())

  beforeEach(async () => {
    faults = []
    page = await browser.newPage()
    page.on('pageerror', (error) => faults.push(error.message))
    page.on('dialog', (dialog) => (faults.push(`a dialog: ${dialog.message()}`), dialog.dismiss()))
    page.on('request', (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()))
    await page.goto(pathToFileURL(join(ROOT, 'examples/playground/index.html')).href)
  }, 60_000)
  afterEach(async () => {
    await page.close()
    expect(faults).toEqual([])
  })

  test('opens on a broken reply: its call, its issues marked in the text, and the repaired reply', async () => {
    const [call] = await textOf('#calls pre')
    expect(JSON.parse(/\{.*\}/s.exec(call)[0])).toEqual({ restaurant: 'Café Olé', guests: 4, outside: true })
    expect(await textOf('#issues pre')).toEqual([await page.inputValue('#reply')])
    expect(await textOf('#issues mark')).toContain('</resturant>')
    expect(await page.locator('#issues .number').count()).toBe(await page.locator('#issues li').count())
    expect(await textOf('#repaired pre')).toEqual([expect.stringContaining('Café Olé</restaurant>')])
  })

  test('gives each sample its outcome', async () => {
    const outcomes = []
    for (const name of Object.keys(SAMPLES)) {
      await page.selectOption('#sample', name)
      outcomes.push(await page.getAttribute('#outcome', 'class'))
    }
    expect(outcomes).toEqual(['call', 'call', 'retry', 'retry', 'call', 'text'])
  })

  test('follows the typing, with the tools that were pasted', async () => {
    await page.fill('#tools', '[{"name": "wait", "parameters": {"properties": {"days": {"type": "integer"}}}}]')
    await page.fill('#reply', '<wait><days>soon</days></wait>')
    expect(await textOf('#guidance pre')).toEqual([expect.stringContaining('wait call was not run')])
    await page.fill('#reply', '<wait><days>')
    await page.locator('#reply').pressSequentially('3</days></wait>')
    expect(await textOf('#calls pre')).toEqual([expect.stringContaining('"days": 3')])
    expect(await textOf('#guidance')).toEqual([])
  })

  test('says what is wrong with the tools', async () => {
    await page.fill('#tools', '[{"name": ')
    expect(await textOf('#outcome')).toEqual([expect.stringMatching(/^The tools cannot be read: .*JSON/)])
    expect(await textOf('#result section')).toEqual([])
  })

  test('keeps a script in a reply as text, in every section', async () => {
    const markup = '<script>alert(1)</script><img src=x onerror=alert(2)>'
    const whole = `<write_file><path>a.html</pth><content>${markup}</content></write_file>`
    await page.fill('#reply', `${markup}\n${whole}\n<book_table><guests>${markup}</guests></book_table>`)
    expect(await page.locator('#result section').count()).toBe(4)
    for (const id of ['calls', 'issues', 'repaired']) expect((await textOf(`#${id}`))[0]).toContain(markup)
    expect(await page.locator('#output script, #output img').count()).toBe(0)
  })
})
