// Draws docs/dashboard.png anew: `npx tsx scripts/dashboard-picture.ts`.

import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'
import { fileSink } from 'toolxml/telemetry'
import { findChromium } from './chromium'
import { runFleet } from './fleet'

async function main(folder: string): Promise<void> {
  const [events, report] = [join(folder, 'events.jsonl'), join(folder, 'report.html')]
  const sink = fileSink(events)
  await runFleet({ models: ['coder-32b', 'chat-8b', 'mini-3b'], turns: 20_000 })
  sink.close()
  execFileSync(process.execPath, [join(__dirname, '../dist/cli/index.js'), 'report', events, '-o', report])

  const browser = await chromium.launch({ executablePath: findChromium() })
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 800 } })
    await page.goto(pathToFileURL(report).href)
    await page.screenshot({ path: join(__dirname, '../docs/dashboard.png'), fullPage: true })
  } finally {
    await browser.close()
  }
}

const folder = mkdtempSync(join(tmpdir(), 'toolxml-picture-'))
void main(folder).finally(() => rmSync(folder, { recursive: true }))
