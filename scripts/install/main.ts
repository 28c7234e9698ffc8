// `npm run check:install [WAY…]`: installs toolxml in each way that users do, and proves that all of it works.

import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { npm, pack } from '../npm'
import { packRelease } from '../release/tarballs'
import { Project } from './project'

const sandbox = mkdtempSync(join(tmpdir(), 'toolxml-install-'))

function lint(tarball: string): string {
  npm('.', 'exec', '--no', '--', 'publint', 'run', tarball, '--strict')
  npm('.', 'exec', '--no', '--', 'attw', tarball, '--no-definitely-typed')
  return tarball
}

/** A repository of the working tree's sources, so that changes count before they are committed. */
function repository(): string {
  const folder = join(sandbox, 'repository')
  const sources = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
  for (const path of String(sources).split('\0')) if (existsSync(path)) cpSync(path, join(folder, path))
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, stdio: 'pipe' })
  git('init')
  git('add', '--all')
  git('-c', 'user.name=toolxml', '-c', 'user.email=', 'commit', '--message', 'Sources')
  return `git+${pathToFileURL(folder)}`
}

/** What to give `npm install`. */
const WAYS: Record<string, () => string[]> = {
  tarball: () => [lint(pack('.', sandbox).tarball)],
  // As from a registry: the main package without a binary, and this platform's package beside it.
  release: () => {
    const built = readdirSync('npm').filter((platform) => existsSync(`toolxml.${platform}.node`))
    const tarballs = packRelease(built, '.', join(sandbox, 'packages')).map(({ tarball }) => tarball)
    lint(tarballs.at(-1)!)
    return ['--offline', ...tarballs]
  },
  git: () => [repository()],
}

try {
  for (const way of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)) {
    if (!Object.hasOwn(WAYS, way))
      throw new Error(`The ways to install are ${Object.keys(WAYS).join(', ')}, not ${way}`)
    console.log(`${way}: installing${way === 'git' ? ', which builds from source' : ''}`)
    const project = new Project(join(sandbox, way)).install(...WAYS[way]())
    project.checkEverything()
    project.checkEngines()
    console.log(`${way}: ESM, CommonJS, strict TypeScript, the command and both engines all work`)
  }
} finally {
  rmSync(sandbox, { recursive: true })
}
