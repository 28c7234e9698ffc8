import type { IncomingHttpHeaders } from 'node:http'
import { isIP } from 'node:net'

/** These describe one connection, and not the message that it carries. */
const HOP_BY_HOP = new Set([
  'connection',
  'expect',
  'host',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
])

/** The headers of a request or a response that the next hop gets. */
export function endToEnd(headers: IncomingHttpHeaders): [string, string][] {
  const named = headers.connection?.toLowerCase().split(/\s*,\s*/) ?? []
  const kept: [string, string][] = []
  for (const [name, value = []] of Object.entries(headers)) {
    if (HOP_BY_HOP.has(name) || named.includes(name)) continue
    for (const each of typeof value === 'string' ? [value] : value) kept.push([name, each])
  }
  return kept
}

/** A web page can point a name of its own at this machine, and so pass for the same origin. It cannot do that with an address. */
export function isOwnHost(hostname: string, allowed: readonly string[]): boolean {
  return hostname === 'localhost' || isIP(hostname.replace(/^\[|\]$/g, '')) !== 0 || allowed.includes(hostname)
}
