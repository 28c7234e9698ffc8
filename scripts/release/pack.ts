// Packs a release from the binaries in artifacts/ into release/, and prints the tarballs. It publishes nothing.

import { readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { packRelease } from './tarballs'

console.log(packRelease(readdirSync('npm'), 'artifacts', resolve('release')).join('\n'))
