// The trials run the very settings that docs/proxy.md prints.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'

const PAGE = join(__dirname, '../../docs/proxy.md')

export interface Block {
  language: string
  code: string
  /** From the words "In `PATH`:" above it. */
  path?: string
}

/** The code blocks under a heading, with each of the page's ports replaced as `ports` says. */
export function blocksUnder(heading: string, ports: Record<number, string>): Block[] {
  const sections = readFileSync(PAGE, 'utf8').replaceAll('\r\n', '\n').split(/^##+ /m)
  const section = sections.find((each) => each.startsWith(`${heading}\n`))
  if (!section) throw new Error(`docs/proxy.md has no heading "${heading}"`)
  const moved = (_: string, port: number) => {
    if (!ports[port]) throw new Error(`no server stands in for port ${port}, under "${heading}"`)
    return `127.0.0.1:${ports[port]}`
  }
  return Array.from(section.matchAll(/(?:In `(\S+)`:\n\n)?```(\w+)\n([^]*?)\n```/g), ([, path, language, code]) => ({
    language,
    code: code.replace(/127\.0\.0\.1:(\d+)/g, moved),
    path,
  }))
}
