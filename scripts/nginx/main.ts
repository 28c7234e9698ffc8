// `npm run e2e:nginx` runs two copies of the proxy behind the nginx config of docs/proxy.md, and stops one under load.

import { execSync } from 'node:child_process'
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Targets } from '../figures'
import { load, startModel } from '../proxy/load'
import { blocksUnder } from '../proxy/page'
import { freePort, isOnPath, startProgram, startProxy } from '../proxy/processes'

const LOAD = { count: 600, atOnce: 40, words: 20 }
const STOP_AT = 200
const TEMPORARY = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']

/** The page's config, in what a system's own nginx.conf would put around it. */
function startNginx(folder: string, ports: Record<number, string>) {
  const [{ code }] = blocksUnder('Several copies', ports)
  const paths = TEMPORARY.map((name) => `${name}_temp_path ${name};`).join('\n')
  // Some builds default to a group that the system lacks.
  const user = process.getuid?.() === 0 ? `user nobody ${execSync('id -gn nobody').toString().trim()};` : ''
  const config = join(folder, 'nginx.conf')
  writeFileSync(
    config,
    `${user}\ndaemon off;\npid nginx.pid;\nevents {}\nhttp {\naccess_log off;\n${paths}\n${code}\n}\n`,
  )
  return startProgram(
    'nginx',
    ['-p', folder, '-c', config, '-e', 'stderr'],
    `http://127.0.0.1:${ports[8000]}/toolxml/health`,
  )
}

async function main(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'toolxml-nginx-'))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
  // Started by root, nginx runs its workers as another user.
  chmodSync(folder, 0o755)
  const model = await startModel({ words: LOAD.words, gapMs: 10 })
  // Each copy has a path of its own at the model, which shows who serves what.
  const [stopped, kept] = await Promise.all(['/stopped', '/kept'].map((path) => startProxy(model.url + path)))
  const served = { stopped: 0, kept: 0 }
  let openAtStopped = 0
  model.server.on('request', ({ url }, response) => {
    const copy = url!.startsWith('/stopped') ? 'stopped' : 'kept'
    served[copy]++
    if (copy === 'kept') return
    openAtStopped++
    response.on('close', () => openAtStopped--)
  })

  const ports = { 8787: new URL(stopped.url).port, 8788: new URL(kept.url).port, 8000: await freePort() }
  await startNginx(folder, ports)
  let openAtSignal = 0
  model.script.midway = () => {
    if (stopped.child.killed || served.stopped + served.kept < STOP_AT || openAtStopped < LOAD.atOnce / 4) return
    openAtSignal = openAtStopped
    stopped.child.kill('SIGTERM')
  }
  const errors = await load(`http://127.0.0.1:${ports[8000]}`, LOAD)

  console.log(`${LOAD.count} streams, ${LOAD.atOnce} at a time: ${errors.length} failed.`)
  console.log(
    `The copy that got SIGTERM served ${served.stopped}, ${openAtSignal} of them open then. The other served ${served.kept}.`,
  )
  const targets = new Targets()
  if (errors.length > 0) targets.fail('a stream failed', errors[0].message)
  if (openAtSignal === 0) targets.fail('the trial', 'no copy was stopped under load')
  if (stopped.child.exitCode !== 0) targets.fail('the stopped copy', `its exit code is ${stopped.child.exitCode}`)
  if (served.stopped + served.kept !== LOAD.count) targets.fail('the model', 'it did not get each request once')
  targets.finish()
  process.exit()
}

if (isOnPath('nginx')) void main()
else {
  console.error('This needs nginx on the PATH. On Debian: apt-get install nginx')
  process.exitCode = 2
}
