import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'

const ROOT = join(__dirname, '../..')
const RELEASES = readdirSync(__dirname).filter((name) => /^\d/.test(name))

describe.each(RELEASES)('programs written against %s', (release) => {
  const programs = readdirSync(join(__dirname, release)).filter((name) => name.endsWith('.mts'))
  const project = mkdtempSync(join(tmpdir(), 'toolxml-release-'))
  const node = (...args: string[]) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8' })
    return { status, printed: stdout + stderr }
  }
  let compiled

  beforeAll(() => {
    cpSync(join(__dirname, release), project, { recursive: true })
    mkdirSync(join(project, 'node_modules'))
    symlinkSync(ROOT, join(project, 'node_modules/toolxml'), 'junction')
    for (const name of ['@types', '@opentelemetry', 'ai', 'openai', 'zod']) {
      symlinkSync(join(ROOT, 'node_modules', name), join(project, 'node_modules', name), 'junction')
    }
    const compilerOptions = { strict: true, target: 'es2022', module: 'node16', types: ['node'], skipLibCheck: true }
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: programs }))
    compiled = node(join(ROOT, 'node_modules/typescript/bin/tsc'))
  }, 120_000)
  afterAll(() => rmSync(project, { recursive: true }))

  test('compile', () => expect(compiled).toEqual({ status: 0, printed: '' }))
  test.each(programs)('%s runs', (name) => expect(node(name.replace(/ts$/, 'js'))).toEqual({ status: 0, printed: '' }))
})
