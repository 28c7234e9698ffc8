// Writes the committed declaration files.

import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { bundleDeclarations } from './bundle'

void bundleDeclarations().then((files) => {
  for (const [path, text] of files) {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text)
  }
})
