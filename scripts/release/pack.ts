// `npm run release:pack [-- --publish]`: packs a release from the binaries in artifacts/ into release/.

import { readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { publishRelease } from './publish'
import { repositoryUrl } from './repository'
import { packRelease } from './tarballs'

const { values: flags } = parseArgs({ options: { publish: { type: 'boolean' } } })
const repository = repositoryUrl()
if (!repository) {
  console.error('A release must name its repository. Give this checkout the git remote `origin`, or run the workflow.')
  process.exit(1)
}
const packages = packRelease(readdirSync('npm'), 'artifacts', resolve('release'), repository)
for (const { tarball } of packages) console.log(tarball)
if (flags.publish) for (const name of publishRelease(packages)) console.log(`published ${name}`)
