import { createRequire } from 'node:module'
import { join } from 'node:path'

export type Package = typeof import('toolxml') & typeof import('toolxml/orchestrator')

const load = createRequire(__filename)
const DIST = join(__dirname, '../dist')

/** A copy of the built package that shares nothing with any other, so that one process can hold both engines. */
export function loadOn(engine: Package['engine']): Package {
  const others = Object.entries(load.cache).filter(([path]) => path.startsWith(DIST))
  const forced = process.env.TOOLXML_ENGINE
  const forget = () => Object.keys(load.cache).forEach((path) => path.startsWith(DIST) && delete load.cache[path])
  forget()
  process.env.TOOLXML_ENGINE = engine
  try {
    return { ...load('toolxml'), ...load('toolxml/orchestrator') }
  } finally {
    process.env.TOOLXML_ENGINE = forced ?? ''
    forget()
    Object.assign(load.cache, Object.fromEntries(others))
  }
}
