// Builds the playground and serves it on loopback: `npm run playground [-- --build | --port N]`.

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { build, context } from 'esbuild'
import { writeLicences } from './build/licences'

const FOLDER = 'examples/playground'

async function main(): Promise<void> {
  const { values } = parseArgs({ options: { build: { type: 'boolean' }, port: { type: 'string' } } })
  if (values.port !== undefined && !/^\d+$/.test(values.port)) throw new Error('--port takes a number')
  if (!existsSync('dist/esm/toolxml.wasm'))
    throw new Error('the WebAssembly engine is not built: run `npm run build:wasm && npm run build:lib`')

  const options = { bundle: true, minify: true, metafile: true } as const
  const worker = await build({ ...options, entryPoints: [`${FOLDER}/worker/index.ts`], write: false })
  const page = await build({
    ...options,
    entryPoints: ['main.ts', 'style.css'].map((file) => ({ in: `${FOLDER}/${file}`, out: 'main' })),
    outdir: `${FOLDER}/dist`,
    define: { WORKER_SOURCE: JSON.stringify(worker.outputFiles[0].text) },
  })
  const bundled = [worker, page].flatMap(({ metafile }) => Object.keys(metafile.inputs).map((file) => resolve(file)))
  writeLicences(bundled, `${FOLDER}/dist/THIRD-PARTY-LICENSES.txt`)
  if (values.build) return

  const server = await context({})
  const asked = values.port === undefined ? undefined : Number(values.port)
  const { port } = await server.serve({ servedir: FOLDER, host: '127.0.0.1', port: asked })
  console.log(`The playground is at http://127.0.0.1:${port}/ until you press Ctrl+C.`)
}

main().catch((error: Error) => {
  console.error(`playground: ${error.message}`)
  process.exit(1)
})
