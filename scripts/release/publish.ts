import { spawnSync } from 'node:child_process'
import { manifest } from '../manifest'
import { npm, npmCli } from '../npm'
import type { Packed } from './tarballs'

function isPublished(name: string, flags: string[]): boolean {
  const args = [npmCli(), 'view', `${name}@${manifest.version}`, 'version', ...flags]
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: 'utf8' })
  return status === 0 && stdout.trim() !== ''
}

/** Publishes in order, and skips what is there, so a run that stopped halfway can be started again. Returns the names sent. */
export function publishRelease(packages: Packed[], ...flags: string[]): string[] {
  const tag = manifest.version.includes('-') ? 'next' : 'latest'
  const missing = packages.filter(({ name }) => !isPublished(name, flags))
  for (const { tarball } of missing) npm('.', 'publish', tarball, '--access', 'public', '--tag', tag, ...flags)
  return missing.map(({ name }) => name)
}
