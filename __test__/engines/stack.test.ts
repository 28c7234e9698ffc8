import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { expect, test } from 'vitest'
import { HAS_WASM } from './support'

const ROOT = join(__dirname, '../..')
const node = (engine: string, ...args: string[]) =>
  spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8', env: { ...process.env, TOOLXML_ENGINE: engine } })

function outcomesOn(engine: string, stackMegabytes: number): string[] {
  // Built beforehand, since tsx does not start on so small a stack.
  const outfile = join(ROOT, 'target/deep-worker.cjs')
  buildSync({ entryPoints: [join(__dirname, 'deep-worker.ts')], outfile, format: 'cjs' })
  const { status, signal, stdout, stderr } = node(engine, outfile, String(stackMegabytes))
  expect({ status, signal, stderr }).toEqual({ status: 0, signal: null, stderr: '' })
  return stdout.trim().split('\n')
}

test.each([0.5, 4])('the deepest replies are read by the addon with little left of a stack of %d MB', (megabytes) => {
  expect(outcomesOn('native', megabytes)).toEqual(Array(5).fill('call'))
})

test.runIf(HAS_WASM)('in WebAssembly they are read, or the overflow is an error', () => {
  expect(outcomesOn('wasm', 0.5)).toEqual(Array(5).fill(expect.stringMatching(/^(call|RangeError)$/)))
})

test('an uncaught error prints a short line of source, and our own names', () => {
  const { stderr } = node(
    'native',
    '--eval',
    "new (require('toolxml').ToolParser)({ tools: [], limits: { maxDepth: 0 } })",
  )
  expect(stderr).toMatch(/RangeError: options.limits.maxDepth.*at limitsOf .*at new ToolParser /s)
  expect(Math.max(...stderr.split('\n').map((line) => line.length))).toBeLessThan(300)
})
