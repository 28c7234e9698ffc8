// npm refuses a publish with provenance unless the package names the repository that built it.

import { spawnSync } from 'node:child_process'

/** A remote as a web address, with no user or password. A remote on this machine's disk has none. */
export function webAddress(remote: string): string | undefined {
  const address = /^(?:git\+)?(?:https?|ssh|git):\/\//.test(remote)
    ? remote.replace(/^git\+/, '')
    : remote.replace(/^[\w.-]+@([\w.-]+):/, 'ssh://$1/')
  if (!URL.canParse(address)) return undefined
  const { protocol, host, hostname, pathname } = new URL(address)
  const path = pathname.replace(/(\.git)?\/*$/, '')
  if (!hostname || !path) return undefined
  return protocol.startsWith('http') ? `${protocol}//${host}${path}` : `https://${hostname}${path}`
}

/** The URL for `repository`: the workflow's own, or else that of the remote `origin`. */
export function repositoryUrl(): string | undefined {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name } = process.env
  const origin = () => spawnSync('git', ['remote', 'get-url', 'origin'], { encoding: 'utf8' }).stdout?.trim() ?? ''
  const address = webAddress(server && name ? `${server}/${name}` : origin())
  return address && `git+${address}.git`
}
