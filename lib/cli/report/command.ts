import { existsSync, statSync, writeFileSync } from 'node:fs'
import { EXIT, Failure, fileFailure } from '../failure'
import { nameOf, readLines, STDIN } from '../files'
import { counted, print, printError, printJson, Progress } from '../terminal'
import { sum } from './counts'
import { readEvent } from './event-line'
import { page } from './page'
import { Tally } from './tally'

const DAMAGE_SHOWN = 5

export async function report(paths: string[], options: { output?: string; json?: boolean }): Promise<number> {
  const output = options.output ?? (options.json ? undefined : 'report.html')
  if (options.json && output === STDIN) throw new Failure('--json and "-o -" cannot share standard output')
  const files = paths.filter((path) => path !== STDIN).map(statOf)
  if (output !== undefined) refuseToOverwrite(output, files)

  const tally = await read(paths, paths.includes(STDIN) ? 0 : sum(files.map((file) => Number(file.size))))
  if (tally.skippedLines > 0) printError(`skipped ${counted(tally.skippedLines, 'damaged line')}`)
  if (tally.events === 0 && tally.skippedLines > 0) throw new Failure('no line is an event that fileSink wrote')

  const figures = tally.report()
  if (output === STDIN) print(page(figures))
  else if (output !== undefined) write(output, page(figures))
  if (options.json) printJson(figures)
  else if (output !== STDIN) print(`wrote ${output}: ${counted(figures.events, 'event')}`)
  return EXIT.ok
}

/** `totalBytes` is 0 when it is not known. */
async function read(paths: string[], totalBytes: number): Promise<Tally> {
  const tally = new Tally()
  const progress = new Progress()
  const damage: string[] = []
  let bytesRead = 0
  const onBytes = (count: number) => {
    bytesRead += count
    progress.show(() => {
      const done = totalBytes > 0 ? ` (${Math.min(100, Math.floor((100 * bytesRead) / totalBytes))}%)` : ''
      return `reading: ${counted(tally.events, 'event')}${done}`
    })
  }
  try {
    for (const path of paths) {
      let lineNumber = 0
      const onLine = (line: string | undefined) => {
        lineNumber++
        // Trimming also takes off the byte order marks of files that were joined together.
        const content = line?.trim()
        if (content === '') return
        const event = content === undefined ? 'too long' : readEvent(content)
        if (typeof event !== 'string') tally.add(event)
        else if (++tally.skippedLines <= DAMAGE_SHOWN) damage.push(`${nameOf(path)}:${lineNumber}: ${event}`)
      }
      await readLines(path, onLine, onBytes)
    }
  } finally {
    progress.clear()
  }
  for (const line of damage) printError(line)
  return tally
}

function statOf(path: string) {
  try {
    return statSync(path, { bigint: true })
  } catch (error) {
    throw fileFailure('read', path, error)
  }
}

function refuseToOverwrite(output: string, inputs: { dev: bigint; ino: bigint }[]): void {
  const target = existsSync(output) && statOf(output)
  if (target && inputs.some(({ dev, ino }) => dev === target.dev && ino === target.ino)) {
    throw new Failure(`${output} is one of the event files: give -o another name`)
  }
}

function write(path: string, content: string): void {
  try {
    writeFileSync(path, content)
  } catch (error) {
    throw fileFailure('write', path, error)
  }
}
