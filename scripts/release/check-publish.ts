// `npm run check:publish`: publishes a release to a Verdaccio on loopback, installs from it, and uses what it got.

import assert from 'node:assert/strict'
import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { type RequestListener, type Server, createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'
import { Project } from '../install/project'
import { manifest } from '../manifest'
import { npm } from '../npm'
import { publishRelease } from './publish'
import { repositoryUrl } from './repository'
import { packRelease } from './tarballs'

/** The last line that runs on Node 20. */
const VERDACCIO = 'verdaccio@~6.2'
const PLATFORMS = readdirSync('npm')
const REPLY = '<read_file>\n<path>a.ts\n</read_file>'

const sandbox = mkdtempSync(join(tmpdir(), 'toolxml-publish-'))
const children: ChildProcess[] = []

async function serve(listener?: RequestListener): Promise<{ server: Server; port: number }> {
  const server = createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return { server, port: (server.address() as AddressInfo).port }
}

/** Starts a Node program, and returns the first address on loopback that it prints. */
async function start(...args: string[]): Promise<string> {
  const child = spawn(process.execPath, args, { cwd: sandbox, stdio: ['ignore', 'pipe', 'inherit'] })
  children.push(child)
  for await (const line of createInterface(child.stdout)) {
    const address = /http:\/\/127\.0\.0\.1:\d+/.exec(line)
    if (address) return address[0]
  }
  throw new Error(`${args[0]} ended before it listened`)
}

/** Returns the flags that point npm at it. It has no uplink, so nothing can come from or go to another registry. */
async function startRegistry(): Promise<string[]> {
  new Project(join(sandbox, 'registry')).install(VERDACCIO)
  const { server, port } = await serve()
  await once(server.close(), 'close')
  const config = join(sandbox, 'registry/config.yaml')
  const packages = { '**': { access: '$all', publish: '$all' } }
  const log = { type: 'stdout', format: 'pretty', level: 'warn' }
  writeFileSync(config, JSON.stringify({ storage: './storage', uplinks: {}, packages, web: { enable: false }, log }))
  const url = await start(
    'registry/node_modules/verdaccio/bin/verdaccio',
    '--config',
    config,
    '--listen',
    `127.0.0.1:${port}`,
  )
  // npm publishes only with a token, and this registry takes any.
  writeFileSync(join(sandbox, 'npmrc'), `//127.0.0.1:${port}/:_authToken=unused\n`)
  return ['--registry', url, '--userconfig', join(sandbox, 'npmrc'), '--cache', join(sandbox, 'cache')]
}

/** A platform with no binary here or in artifacts/ gets an empty file, which shows that npm passes its package over. */
function gatherBinaries(): string {
  const folder = join(sandbox, 'binaries')
  mkdirSync(folder)
  for (const name of PLATFORMS.map((platform) => `toolxml.${platform}.node`)) {
    const built = [name, join('artifacts', name)].find(existsSync)
    if (built) copyFileSync(built, join(folder, name))
    else writeFileSync(join(folder, name), '')
  }
  return folder
}

async function checkProxy(project: string): Promise<void> {
  const choices = [{ index: 0, message: { role: 'assistant', content: REPLY }, finish_reason: 'stop' }]
  const { server, port } = await serve((request, response) => {
    request.resume()
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ choices }))
  })
  server.unref()
  const command = join(project, 'node_modules/toolxml/dist/cli/index.js')
  const proxy = await start(command, 'proxy', '--port', '0', '--upstream', `http://127.0.0.1:${port}`)
  const parameters = { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] }
  const tools = [{ type: 'function', function: { name: 'read_file', parameters } }]
  const response = await fetch(`${proxy}/v1/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'any', messages: [{ role: 'user', content: 'Read a.ts.' }], tools }),
  })
  const [{ function: call }] = (await response.json()).choices[0].message.tool_calls
  assert.deepEqual([call.name, JSON.parse(call.arguments)], ['read_file', { path: 'a.ts' }])
}

function checkDropIn(project: string): void {
  const program = `const { engine, parseToolXML } = require('toolxml')
    JSON.stringify([engine, parseToolXML('<move><x>1</x></move>').args])`
  const printed = execFileSync(process.execPath, ['--print', program], { cwd: project, encoding: 'utf8' })
  assert.deepEqual(JSON.parse(printed), ['native', { x: 1 }])
}

async function main(): Promise<void> {
  const repository = repositoryUrl() ?? `git+${pathToFileURL('.')}`
  const packages = packRelease(PLATFORMS, gatherBinaries(), join(sandbox, 'packages'), repository)
  const registry = await startRegistry()
  assert.deepEqual(publishRelease(packages.slice(0, 1), ...registry), [packages[0].name])
  assert.equal(publishRelease(packages, ...registry).length, packages.length - 1, 'a second run sends only the rest')
  for (const { name } of packages)
    assert.equal(npm('.', 'view', name, 'repository.url', ...registry).trim(), repository)
  console.log(`published ${packages.length} packages at ${manifest.version}, each with its repository`)

  const project = join(sandbox, 'project')
  new Project(project).install('toolxml', ...registry)
  const installed = readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'))
  assert.equal(installed.length, 2, `npm installed ${installed.join(', ')}`)
  assert.match(npm(project, 'exec', '--no', '--', 'toolxml', '--version'), RegExp(manifest.version))
  console.log(`installed ${installed.join(' and ')}`)

  checkDropIn(project)
  await checkProxy(project)
  console.log('a drop-in reads a call with the native binary, and the proxy mends one')
}

void main().finally(async () => {
  const running = children.filter((child) => child.exitCode === null && child.kill('SIGKILL'))
  await Promise.all(running.map((child) => once(child, 'exit')))
  rmSync(sandbox, { recursive: true })
})
