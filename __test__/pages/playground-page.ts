// What a visitor does in the playground, by the keyboard alone.

import type { Page } from 'playwright-core'
import { tabTo, textsOf } from './browser'

export class Playground {
  constructor(readonly page: Page) {}

  /** Waits until the result and the address are those of the present work. */
  async settled(): Promise<this> {
    await this.page.waitForFunction(() => document.querySelector('main')!.ariaBusy === 'false')
    return this
  }

  /** Replaces each editor's text. What is not a string is pasted as JSON. */
  async paste(texts: { reply?: unknown; tools?: unknown }): Promise<void> {
    for (const [id, text] of Object.entries(texts)) {
      await this.page.focus(`#${id} .cm-content`)
      await this.page.keyboard.press('ControlOrMeta+a')
      await this.pasteHere(text)
    }
    await this.settled()
  }

  async pasteHere(text: unknown): Promise<void> {
    await this.page.evaluate(
      (pasted) => navigator.clipboard.writeText(pasted),
      typeof text === 'string' ? text : JSON.stringify(text, null, 2),
    )
    await this.page.keyboard.press(text === '' ? 'Delete' : 'ControlOrMeta+v')
  }

  async press(selector: string): Promise<void> {
    await tabTo(this.page, selector)
    await this.page.keyboard.press('Enter')
    await this.settled()
  }

  async copy(selector: string): Promise<string> {
    await this.page.evaluate(() => navigator.clipboard.writeText(''))
    await this.press(selector)
    let copy = ''
    while (copy === '') copy = await this.page.evaluate(() => navigator.clipboard.readText())
    return copy
  }

  texts(selector: string): Promise<string[]> {
    return textsOf(this.page, selector)
  }

  headline(): Promise<string> {
    return this.page.innerText('#verdict strong')
  }

  /** Of a reply short enough to be drawn whole. */
  async reply(): Promise<string> {
    return (await this.page.locator('#reply .cm-line').allTextContents()).join('\n')
  }

  async args(): Promise<unknown[]> {
    return (await this.page.locator('#calls pre').allTextContents()).map((json) => JSON.parse(json))
  }

  selection(): Promise<string> {
    return this.page.evaluate(() => getSelection()!.toString())
  }

  /** Whether the middle of the element is in view, with nothing over it. */
  shows(selector: string): Promise<boolean> {
    return this.page.locator(selector).evaluate((element) => {
      const { x, y, width, height } = element.getClientRects()[0]
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2))
    })
  }
}
