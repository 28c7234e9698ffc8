// Runs a real agent once, with nothing of this user's: no variable but PATH, a new home and a new working folder.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { blocksUnder } from '../proxy/page'
import { serve } from '../proxy/processes'
import type { Agent } from './agents'

export interface Run {
  /** `null` when its time ran out. */
  exitCode: number | null
  output: string
  /** The text files of its working folder. */
  files: Record<string, string>
}

export async function runAgent(agent: Agent, url: string, task: string, limitMs = 120_000): Promise<Run> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'toolxml-agent-')))
  const [home, cwd] = ['home', 'work'].map((name) => join(root, name))
  for (const folder of [home, cwd]) mkdirSync(folder)
  const save = (path: string, content: string) => {
    const file = path.startsWith('~/') ? join(home, path.slice(2)) : join(cwd, path)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, content)
  }
  for (const [path, content] of Object.entries(agent.files ?? {})) save(path, content)

  let [script, args] = [agent.command, agent.args]
  for (const { language, code, path } of blocksUnder(agent.name, { 8787: new URL(url).port })) {
    if (path) save(path, code)
    else if (language === 'python') args = ['-c', code + args[0]]
    else script = code
  }

  // Whatever the agent still wants from another host ends here.
  const deadEnd = await serve((_, response) => response.writeHead(403).end())
  deadEnd.server.on('connect', (_, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'))
  const network = { HTTP_PROXY: deadEnd.url, HTTPS_PROXY: deadEnd.url, NO_PROXY: '127.0.0.1,localhost' }
  const env = { PATH: process.env.PATH, HOME: home, DO_NOT_TRACK: '1', ...network, ...agent.env }
  const child = spawn('sh', ['-c', `${script} "$@"`, 'sh', ...args, task], {
    cwd,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (bytes) => (output += bytes))
  const endGroup = () => {
    try {
      process.kill(-child.pid!, 'SIGKILL')
    } catch {
      // All of its processes have ended.
    }
  }
  const timer = setTimeout(endGroup, limitMs)
  process.on('exit', endGroup)
  child.on('exit', endGroup)
  const [exitCode] = await once(child, 'close')
  clearTimeout(timer)
  process.off('exit', endGroup)
  deadEnd.close()

  const names = readdirSync(cwd).filter((name) => name.endsWith('.txt'))
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(cwd, name), 'utf8')]))
  rmSync(root, { recursive: true, force: true, maxRetries: 3 })
  return { exitCode, output, files }
}
