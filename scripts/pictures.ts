// Draws the pictures in docs/ anew: `npm run playground -- --build && npx tsx scripts/pictures.ts [NAME…]`.

import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'
import { fileSink } from 'toolxml/telemetry'
import { findChromium } from './chromium'
import { runFleet } from './fleet'

/** Each gives the path of its page. */
const PAGES: Record<string, (folder: string) => Promise<string>> = {
  async dashboard(folder) {
    const [events, report] = [join(folder, 'events.jsonl'), join(folder, 'report.html')]
    const sink = fileSink(events)
    await runFleet({ models: ['coder-32b', 'chat-8b', 'mini-3b'], turns: 20_000 })
    sink.close()
    execFileSync(process.execPath, ['dist/cli/index.js', 'report', events, '-o', report])
    return report
  },
  playground: async () => resolve('examples/playground/index.html'),
}

async function main(folder: string, names: string[]): Promise<void> {
  const browser = await chromium.launch({ executablePath: findChromium() })
  try {
    for (const name of names) {
      const page = await browser.newPage({ viewport: { width: 1200, height: 800 } })
      await page.goto(pathToFileURL(await PAGES[name](folder)).href)
      await page.waitForSelector('main:not([aria-busy=true])')
      await page.screenshot({ path: `docs/${name}.png`, fullPage: true })
    }
  } finally {
    await browser.close()
  }
}

const folder = mkdtempSync(join(tmpdir(), 'toolxml-picture-'))
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PAGES)
void main(folder, names).finally(() => rmSync(folder, { recursive: true }))
