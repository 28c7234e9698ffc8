// Fails when the committed declarations are stale.

import { existsSync, readFileSync } from 'node:fs'
import { bundleDeclarations } from './bundle'

void bundleDeclarations().then((files) => {
  for (const [path, text] of files) {
    if (existsSync(path) && readFileSync(path, 'utf8') === text) continue
    console.error(`${path} is stale: run \`npm run build:types\` and commit it.`)
    process.exitCode = 1
  }
})
