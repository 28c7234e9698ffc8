// Servers on loopback, in this process or in one of their own, for the proxy's tests, trials and benchmark.

import { type ChildProcess, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer, type RequestListener, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const BIN = join(__dirname, '../../dist/cli/index.js')
const START_LIMIT_MS = 300_000

export interface Running {
  url: string
  child: ChildProcess
  output: { stdout: string; stderr: string }
  /** Settles with the exit code. */
  ended: Promise<number | null>
  /** Settles once standard error matches. */
  logged(pattern: RegExp): Promise<void>
}

/** Runs a Node program that prints `listening on URL`. It does not outlive this process. */
export async function startServer(args: string[]): Promise<Running> {
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'pipe'] })
  const kill = () => child.kill('SIGKILL')
  process.setMaxListeners(0).on('exit', kill)
  const ended = once(child, 'close').then(([code]) => (process.off('exit', kill), code))
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'] as const) child[name]!.on('data', (bytes) => (output[name] += bytes))

  async function printed(name: keyof typeof output, pattern: RegExp): Promise<RegExpExecArray> {
    for (let hasEnded = false; ;) {
      const match = pattern.exec(output[name])
      if (match) return match
      if (hasEnded) throw new Error(`${args.join(' ')} ended before it printed ${pattern}:\n${output.stderr}`)
      hasEnded = await Promise.race([once(child[name]!, 'data').then(() => false), ended.then(() => true)])
    }
  }
  const [, url] = await printed('stdout', /^listening on (\S+)\n/)
  return { url, child, output, ended, logged: async (pattern) => void (await printed('stderr', pattern)) }
}

export function startProxy(upstream: string, flags: string[] = [], nodeFlags: string[] = []): Promise<Running> {
  return startServer([...nodeFlags, BIN, 'proxy', '--upstream', upstream, '--port', '0', ...flags])
}

export async function serve(listener?: RequestListener): Promise<{ url: string; server: Server; close(): void }> {
  const server = createServer(listener).listen({ host: '127.0.0.1', port: 0, backlog: 4096 })
  await once(server, 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { url, server, close: () => server.close().closeAllConnections() }
}

/** For a program that cannot take a free port by itself. */
export async function freePort(): Promise<string> {
  const { url, server } = await serve()
  await once(server.close(), 'close')
  return new URL(url).port
}

/** Runs a server that says nothing when it is ready, and waits until `url` answers. It does not outlive this process. */
export async function startProgram(
  command: string,
  args: string[],
  url: string,
  env?: NodeJS.ProcessEnv,
): Promise<ChildProcess> {
  const child = spawn(command, args, { env, stdio: ['ignore', 'ignore', 'pipe'] })
  process.on('exit', () => child.kill())
  let errors = ''
  child.stderr.on('data', (bytes) => (errors = (errors + bytes).slice(-2000)))
  for (
    const deadline = Date.now() + START_LIMIT_MS;
    child.exitCode === null && Date.now() < deadline;
    await sleep(250)
  ) {
    if (
      await fetch(url).then(
        ({ ok }) => ok,
        () => false,
      )
    )
      return child
  }
  child.kill()
  throw new Error(`${command} did not start:\n${errors}`)
}

export function isOnPath(command: string): boolean {
  return spawnSync('sh', ['-c', 'command -v "$0"', command]).status === 0
}
