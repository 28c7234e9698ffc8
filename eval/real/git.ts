// Files are read from a commit and never from a work tree, so a clone and a bare mirror give the same figures.

import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from './reply'

/** What the command prints, or nothing if it fails. */
export function git(folder: string, ...args: string[]): string | undefined {
  // Named outright, or git would take a plain folder for part of the repository around it.
  const gitDir = existsSync(join(folder, '.git')) ? join(folder, '.git') : folder
  const run = spawnSync('git', ['--git-dir', gitDir, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 })
  if (run.error) throw new InputError(`could not run git: ${run.error.message}`)
  return run.status === 0 ? run.stdout : undefined
}

export const hasCommit = (folder: string, commit: string): boolean =>
  git(folder, 'cat-file', '-e', `${commit}^{commit}`) !== undefined

/** `file` is `commit:path`. */
export function fileIn(folder: string, file: string): string {
  const text = git(folder, 'cat-file', 'blob', file)
  if (text === undefined) throw new InputError(`${folder} lacks ${file}`)
  return text
}
