// Bundles lib/ into dist/: once for Node, and as ES modules for each other place that package.json's exports name.

import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { builtinModules } from 'node:module'
import { posix } from 'node:path'
import { type OutputOptions, type Plugin, rolldown } from 'rolldown'
import { entryPoints, manifest } from '../manifest'
import { writeLicences } from './licences'
import { PACKED_WASM, WASM_FILE } from './rust'

interface Flavour {
  directory: string
  /** For `lib/x.ts`, the first `lib/x.<suffix>.ts` that exists is bundled in its place. */
  suffixes: string[]
  /** What `#wasm-base64` or `#wasm-module` becomes, as seen from the shared chunk. */
  wasm: string
}

const NODE: Flavour = { directory: 'dist', suffixes: [], wasm: './wasm.js' }
const MODULES: Flavour[] = [
  { directory: 'dist/esm/node', suffixes: ['bundled'], wasm: '../../wasm.mjs' },
  { directory: 'dist/esm/browser', suffixes: ['browser', 'portable'], wasm: '../../wasm.mjs' },
  { directory: 'dist/esm/workerd', suffixes: ['edge', 'portable'], wasm: '../../toolxml.wasm' },
  { directory: 'dist/esm/edge-light', suffixes: ['edge', 'portable'], wasm: '../../toolxml.wasm?module' },
]

/** Names and lines stay, for stack traces. V8 holds a source that is all ASCII in half the memory. */
const COMMON_JS: OutputOptions = {
  format: 'cjs',
  strict: true,
  esModule: true,
  minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
}

/**
 * Each takes a file with all that it imports. The subpaths share them, since a class must exist once. Each chunk costs
 * Node time, but one large one costs more memory to compile than several in turn.
 */
const CHUNKS = [
  { name: 'engine', test: /[\\/]lib[\\/]parser[\\/]issues\.ts$/, priority: 3 },
  { name: 'parser', test: /[\\/]lib[\\/]parser[\\/]tool-parser\.ts$/, priority: 2 },
  { name: 'pipeline', test: /[\\/]lib[\\/]correction[\\/]pipeline\.ts$/, priority: 1 },
  { name: 'root', test: /[\\/]lib[\\/]index\.ts$/ },
]

function flavoured({ suffixes, wasm }: Flavour): Plugin {
  return {
    name: 'flavoured',
    async resolveId(id, importer) {
      if (id.startsWith('#wasm-')) return { id: wasm, external: 'absolute' }
      const resolved = id.startsWith('.') && (await this.resolve(id, importer))
      if (!resolved) return null
      const others = suffixes.map((suffix) => resolved.id.replace(/\.ts$/, `.${suffix}.ts`))
      return others.find((path) => existsSync(path)) ?? resolved
    },
  }
}

/** Returns the files that were bundled. */
async function bundle(flavour: Flavour, input: Record<string, string>, output: OutputOptions): Promise<string[]> {
  const build = await rolldown({
    input,
    platform: 'neutral',
    resolve: { mainFields: ['module', 'main'] },
    external: [/^node:/, ...builtinModules, ...Object.keys(manifest.peerDependencies ?? {})],
    plugins: [flavoured(flavour)],
    makeAbsoluteExternalsRelative: false,
    optimization: { inlineConst: true },
    onwarn: (warning) => {
      throw new Error(warning.message)
    },
  })
  const extension = output.format === 'cjs' ? 'js' : 'mjs'
  const written = await build.write({
    dir: flavour.directory,
    entryFileNames: `[name].${extension}`,
    chunkFileNames: `shared/[name].${extension}`,
    codeSplitting: { groups: CHUNKS },
    minifyInternalExports: false,
    comments: { jsdoc: false },
    ...output,
  })
  return written.output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []))
}

function writeWasm(): void {
  const isBuilt = existsSync(WASM_FILE)
  const body = isBuilt
    ? `return '${readFileSync(WASM_FILE).toString('base64')}'`
    : `throw new Error('this copy of toolxml was built without its WebAssembly module: see docs/install.md in the package')`
  mkdirSync('dist/esm', { recursive: true })
  writeFileSync('dist/shared/wasm.js', `exports.default = function () { ${body} }\n`)
  writeFileSync('dist/esm/wasm.mjs', `export default function () { ${body} }\n`)
  if (isBuilt) copyFileSync(WASM_FILE, PACKED_WASM)
}

/** The declarations are CommonJS, and so would promise a default export that the ES module lacks. */
function writeBrowserTypes(): void {
  for (const { types, browserTypes } of entryPoints) {
    const path = posix.relative(posix.dirname(browserTypes), types).replace(/\.d\.ts$/, '.js')
    writeFileSync(browserTypes, `export * from '${path}'\n`)
  }
}

async function main(): Promise<void> {
  rmSync('dist', { recursive: true, force: true })
  const input = Object.fromEntries(
    entryPoints.map(({ source }) => [source.slice('lib/'.length, -'.ts'.length), source]),
  )
  const bundled = await Promise.all([
    bundle(NODE, { ...input, 'cli/index': 'lib/cli/index.ts' }, COMMON_JS),
    ...MODULES.map((flavour) => bundle(flavour, input, { format: 'esm' })),
  ])
  chmodSync('dist/cli/index.js', 0o755)
  writeWasm()
  writeBrowserTypes()
  writeLicences(bundled.flat())
}

void main()
