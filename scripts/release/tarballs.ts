import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { PACKED_WASM } from '../build/rust'
import { manifest } from '../manifest'
import { pack } from '../npm'

export interface Packed {
  name: string
  tarball: string
}

const binaryOf = (platform: string) => `toolxml.${platform}.node`
const manifestOf = (platform: string) => JSON.parse(readFileSync(join('npm', platform, 'package.json'), 'utf8'))

/** A release is many packages and cannot be taken back, so everything is checked before anything is packed. */
function check(platforms: string[], binaries: string): void {
  const faults = platforms.flatMap((platform) => {
    const { version } = manifestOf(platform)
    if (version !== manifest.version) return `npm/${platform} is at ${version}: run \`npx napi version\``
    const binary = join(binaries, binaryOf(platform))
    return existsSync(binary) ? [] : `${binary} is missing`
  })
  if (!existsSync(PACKED_WASM)) faults.push(`${PACKED_WASM} is missing: add the Rust target, and run \`npm run build\``)
  if (faults.length > 0) throw new Error(`Cannot release ${manifest.version}:\n${faults.join('\n')}`)
}

/**
 * Packs a package for each platform, then the main package, which holds no binary and lists those as optional
 * dependencies. The checkout cannot list them: `npm ci` fails on a version that is not published yet.
 * Each names `url` as its repository. They are returned in the order in which to publish them.
 */
export function packRelease(platforms: string[], binaries: string, destination: string, url?: string): Packed[] {
  check(platforms, binaries)
  mkdirSync(destination, { recursive: true })
  const stage = mkdtempSync(join(tmpdir(), 'toolxml-release-'))
  const packed = (folder: string, fields: { name: string }, directory?: string): Packed => {
    const repository = url && { type: 'git', url, directory }
    writeFileSync(join(folder, 'package.json'), `${JSON.stringify({ ...fields, repository }, null, 2)}\n`)
    return { name: fields.name, tarball: pack(folder, destination).tarball }
  }
  try {
    const natives = platforms.map((platform) => {
      cpSync(join('npm', platform), join(stage, platform), { recursive: true })
      cpSync(join(binaries, binaryOf(platform)), join(stage, platform, binaryOf(platform)))
      cpSync('LICENSE', join(stage, platform, 'LICENSE'))
      return packed(join(stage, platform), manifestOf(platform), `npm/${platform}`)
    })

    const main = join(stage, 'main')
    for (const path of pack('.', stage).files) if (!path.endsWith('.node')) cpSync(path, join(main, path))
    const optionalDependencies = Object.fromEntries(platforms.map((name) => [`toolxml-${name}`, manifest.version]))
    const published = { ...manifest, optionalDependencies, scripts: undefined, devDependencies: undefined }
    return [...natives, packed(main, published)]
  } finally {
    rmSync(stage, { recursive: true })
  }
}
