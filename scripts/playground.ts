// Builds the playground and serves it on loopback: `npm run playground [-- --build | --port N]`.

import { existsSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { build, context } from 'esbuild'

const FOLDER = 'examples/playground'

async function main(): Promise<void> {
  const { values } = parseArgs({ options: { build: { type: 'boolean' }, port: { type: 'string' } } })
  if (values.port !== undefined && !/^\d+$/.test(values.port)) throw new Error('--port takes a number')
  if (!existsSync('dist/esm/toolxml.wasm'))
    throw new Error('the WebAssembly engine is not built: run `npm run build:wasm && npm run build:lib`')

  await build({ entryPoints: [`${FOLDER}/main.ts`], outdir: `${FOLDER}/dist`, bundle: true, minify: true })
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
