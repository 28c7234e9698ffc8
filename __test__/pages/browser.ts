// One Chromium for the tests of both pages.

import { type Browser, type BrowserContext, chromium, type Page } from 'playwright-core'
import { afterAll, afterEach, expect } from 'vitest'
import { findChromium } from '../../scripts/chromium'

export const SCREENS = [
  { name: 'desktop', width: 1280, height: 800 },
  { name: 'phone', width: 375, height: 667 },
]

const executablePath = findChromium()
export const hasBrowser = executablePath !== undefined

let browser: Promise<Browser> | undefined
afterAll(async () => (await browser)?.close(), 60_000)

/** Opens pages on a screen. A test fails if one throws, shows a dialog, or asks for anything from elsewhere. */
export function visitor({ width, height }: (typeof SCREENS)[number]): (address: string) => Promise<Page> {
  let context: BrowserContext | undefined
  const faults: string[] = []
  afterEach(() => expect(faults.splice(0)).toEqual([]))
  afterAll(() => context?.close(), 60_000)

  return async (address) => {
    browser ??= chromium.launch({ executablePath })
    const permissions = ['clipboard-read', 'clipboard-write']
    context ??= await (await browser).newContext({ viewport: { width, height }, permissions })
    const page = await context.newPage()
    const folder = new URL('.', address).href
    page.on('pageerror', (error) => faults.push(error.message))
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()))
    page.on('dialog', (dialog) => (faults.push(`a dialog: ${dialog.message()}`), dialog.dismiss()))
    page.on('request', (request) => {
      const url = request.url()
      if (!url.startsWith(folder) && !/^(blob|data):/.test(url)) faults.push(url)
    })
    await page.goto(address)
    return page
  }
}

export async function textsOf(page: Page, selector: string): Promise<string[]> {
  return (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim())
}

/** Presses Tab until the focus is on a match, which fails if the keyboard cannot get there. */
export async function tabTo(page: Page, selector: string): Promise<void> {
  for (let presses = 0; presses < 60; presses++) {
    if (await page.evaluate((wanted) => document.activeElement!.matches(wanted), selector)) return
    await page.keyboard.press('Tab')
  }
  throw new Error(`Tab does not reach ${selector}`)
}

/** The text of whatever is drawn past the left or right edge of the screen. */
export function hiddenSideways(page: Page): Promise<string[]> {
  return page.evaluate(() =>
    [...document.querySelectorAll('main *')]
      .filter((element) => {
        const { left, right } = element.getBoundingClientRect()
        return element.checkVisibility() && (left < 0 || right > innerWidth)
      })
      .map((element) => `${element.tagName} ${element.textContent!.slice(0, 40)}`),
  )
}
