import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']

/** The browser for tests: `CHROMIUM_PATH`, or the first one on the PATH. With none, they skip, except in CI. */
export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)))
  const browser = process.env.CHROMIUM_PATH || candidates.find((path) => existsSync(path))
  if (browser) return browser

  const advice = 'Install Chromium, or set CHROMIUM_PATH to it or to Chrome.'
  if (process.env.CI) throw new Error(`CI must run the browser tests, and found no browser. ${advice}`)
  process.stderr.write(`Skipping the browser tests: found no browser. ${advice}\n`)
  return undefined
}
