// Measures what a key costs the playground's main thread in a 200 KB reply. Build the playground first.

import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'
import { findChromium } from './chromium'

const KEYS = 20
const BODY = 'export const total = items.reduce((sum, item) => sum + item.price, 0)\n'.repeat(2900)
const REPLIES = {
  'many lines': `<write_file>\n<path>a.ts</pth>\n<content>\n${BODY}</content>\n</write_file>\n`,
  'one line': `<tool_call>${JSON.stringify({ name: 'write_file', arguments: { path: 'a.ts', content: BODY } })}</tool_call>`,
}

async function main(): Promise<void> {
  const browser = await chromium.launch({ executablePath: findChromium() })
  const page = await browser.newPage()
  const session = await page.context().newCDPSession(page)
  // The thread's own clock does not count what other processes take.
  await session.send('Performance.enable', { timeDomain: 'threadTicks' })
  const busyMs = async () => {
    const { metrics } = await session.send('Performance.getMetrics')
    return 1000 * metrics.find(({ name }) => name === 'TaskDuration')!.value
  }
  const settled = () => page.waitForSelector('main[aria-busy=false]')
  const costOfAKey = async (afterEach?: () => Promise<unknown>) => {
    const before = await busyMs()
    for (let key = 0; key < KEYS; key++) {
      await page.keyboard.press('x')
      await afterEach?.()
    }
    return (((await busyMs()) - before) / KEYS).toFixed(1)
  }

  await page.goto(pathToFileURL(resolve('examples/playground/index.html')).href)
  for (const [name, reply] of Object.entries(REPLIES)) {
    await settled()
    await page.click('#reply .cm-content')
    await page.keyboard.press('ControlOrMeta+a')
    await page.evaluate((text) => {
      const clipboardData = new DataTransfer()
      clipboardData.setData('text/plain', text)
      document.activeElement!.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))
    }, reply)
    await settled()
    console.log(
      `${name}: ${await costOfAKey()} ms a key, and ${await costOfAKey(settled)} ms with the result drawn after each`,
    )
  }
  await browser.close()
}

void main()
