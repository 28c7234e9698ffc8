import { appendFileSync } from 'node:fs'
import type { AddressInfo } from 'node:net'
import { listen } from '../../http/proxy/server'
import { fileSink } from '../../telemetry/file-sink'
import { EXIT, Failure, fileFailure, systemMessage } from '../failure'
import type { Flags } from '../flags'
import { print } from '../terminal'
import { readFlags } from './flags'
import { log } from './log'

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/
const EVERY_ADDRESS = /^(0\.0\.0\.0|\[::\])$/

export async function proxy(flags: Flags): Promise<number> {
  const { host, port, ...options } = readFlags(flags)
  if (flags.events !== undefined) recordEvents(flags.events)
  // A log that nobody reads any more must not end the open streams.
  process.stderr.on('error', () => {})

  const server = await listen(host, port, { ...options, log }).catch((error: NodeJS.ErrnoException) => {
    const advice = error.code === 'EADDRINUSE' ? ': give another --port' : ''
    throw new Failure(`cannot listen on ${host}:${port}: ${systemMessage(error)}${advice}`)
  })
  const own = urlOf(server.address)
  if (isSameServer(own, options.upstream)) {
    await server.close()
    throw new Failure("--upstream is the proxy's own address: give that of the model's server, or another --port")
  }

  const stopped = stopSignal()
  print(`listening on ${own.origin}\n${directions(own, options.upstream)}`)
  await stopped
  const closed = server.close()
  log('stopping when the open requests have ended; Ctrl-C stops at once')
  await closed
  return EXIT.ok
}

function recordEvents(path: string): void {
  try {
    appendFileSync(path, '')
  } catch (error) {
    throw fileFailure('write', path, error)
  }
  fileSink(path)
}

function urlOf({ address, family, port }: AddressInfo): URL {
  return new URL(`http://${family === 'IPv6' ? `[${address}]` : address}:${port}`)
}

/** Each request would go round for ever. */
function isSameServer(own: URL, upstream: URL): boolean {
  if (own.protocol !== upstream.protocol || own.port !== upstream.port) return false
  if (EVERY_ADDRESS.test(own.hostname) || upstream.hostname === 'localhost') {
    return [own, upstream].every(({ hostname }) => LOOPBACK.test(hostname) || EVERY_ADDRESS.test(hostname))
  }
  return own.hostname === upstream.hostname
}

/** Paths are appended to the upstream, so a `/v1` that it already has must not come again. */
function directions(own: URL, upstream: URL): string {
  const base = EVERY_ADDRESS.test(own.hostname) ? `http://127.0.0.1:${own.port || 80}` : own.origin
  const settings = /\/v\d\w*(\/|$)/.test(upstream.pathname)
    ? [`OPENAI_BASE_URL=${base}`]
    : [`OPENAI_BASE_URL=${base}/v1`, `ANTHROPIC_BASE_URL=${base}`]
  return [
    `Requests go to ${upstream.href}. Point your agent here, and leave its key and model as they are:`,
    ...settings.map((setting) => `  ${setting}`),
    'docs/proxy.md in the package has the settings of each agent.',
  ].join('\n')
}

/**
 * Settles at the first signal. Ctrl-C then ends the process, by way of `exit`, which writes the last events out. A second
 * SIGTERM does not, since a service manager and a wrapper such as npm may each send one.
 */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      process.once('SIGINT', () => process.exit(EXIT.ok))
      resolve()
    }
    process.on('SIGTERM', stop).on('SIGINT', stop)
  })
}
