// The Cline example runs as a bundle that is built the way a VS Code extension's is, and the guide quotes the examples.

import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { build, type BuildOptions } from 'esbuild'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'

const root = join(__dirname, '../..')

describe('an esbuild bundle', () => {
  const extension = mkdtempSync(join(tmpdir(), 'toolxml-extension-'))
  afterAll(() => rmSync(extension, { recursive: true }))

  // The extension ships the package beside its bundle. The copy is outside the checkout, so nothing else can be found.
  beforeAll(() => {
    const installed = join(extension, 'node_modules/toolxml')
    const binaries = readdirSync(root).filter((name) => name.endsWith('.node'))
    for (const entry of ['package.json', 'dist', ...binaries]) {
      cpSync(join(root, entry), join(installed, entry), { recursive: true })
    }
    cpSync(join(root, 'examples/cline-loop'), join(extension, 'src'), { recursive: true })
  })

  const options: BuildOptions = {
    absWorkingDir: extension,
    outfile: 'dist/extension.js',
    bundle: true,
    minify: true,
    platform: 'node',
    format: 'cjs',
    logLevel: 'silent',
  }

  async function bundleAndRun(entry: string): Promise<string> {
    await build({ ...options, entryPoints: [entry], external: ['vscode', 'toolxml', 'toolxml-*'] })
    expect(readFileSync(join(extension, 'dist/extension.js'), 'utf8')).toContain('require("toolxml')
    return execFileSync(process.execPath, ['dist/extension.js'], { cwd: extension, encoding: 'utf8' })
  }

  test('runs the Cline example, which recovers from each bad reply', async () => {
    const lines = (await bundleAndRun('src/main.ts')).trim().split('\n')
    expect(lines.filter((line) => /^(?!>)./.test(line) || line.endsWith('was not run.'))).toEqual([
      '> Your write_to_file call was not run.',
      'ran read_file greet.js',
      'ran write_to_file greet.js',
      'ran attempt_completion',
      'result: Fixed the typo in greet.js.',
      'greet.js: console.log("hello")',
    ])
  })

  test('keeps a subpath external too', async () => {
    const program = `import { readToolCall } from 'toolxml/orchestrator'
      console.log(readToolCall('<complete>Done.</complete>').tool?.args.summary)`
    writeFileSync(join(extension, 'src/subpath.ts'), program)
    expect(await bundleAndRun('src/subpath.ts')).toBe('Done.\n')
  })
})

test.for([
  ['src/core/task/index.ts', 'examples/cline-loop/task.ts'],
  ['src/core/task/tools/subagent/SubagentRunner.ts', 'examples/cline-loop/subagent.ts'],
])("the lines that the guide adds to Cline's %s are those of %s", ([file, example]) => {
  const guide = readFileSync(join(root, 'docs/migrating.md'), 'utf8')
  const diffs = guide.split(/^ *(?=@@|```)/m).filter((diff) => diff.startsWith(`@@ ${file} @@`))
  const added = diffs.flatMap((diff) => diff.match(/(?<=^ *\+)(?!import).*/gm) ?? [])
  // The two projects format their code differently.
  const squeezed = (code: string) => code.replace(/[\s,]/g, '').replaceAll('"', "'")
  const source = squeezed(readFileSync(join(root, example), 'utf8'))
  expect(added.length).toBeGreaterThan(3)
  expect(added.filter((line) => !source.includes(squeezed(line)))).toEqual([])
})
