// Lines are gathered and appended in blocking writes. An asynchronous queue would grow without bound, or drop events,
// under a loop that never yields, and would be lost at `process.exit()`.

import { appendFileSync, closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { resolve } from 'node:path'
import { wrongType } from '../checks'
import { guarded, type GuardOptions } from './guard'
import { FILE_VERSION } from './protocol'
import { subscribe, type Subscription } from './subscribe'

const BATCH_LENGTH = 64 * 1024
const BATCH_MS = 100

export interface FileSink extends Subscription {
  /** Writes out what is held now, without waiting for the batch to fill. */
  flush(): void
  /** The events lost to failed writes. */
  readonly dropped: number
}

/** Appends every event to a JSON Lines file, which `toolxml report` reads. */
export function fileSink(path: string | URL, options: GuardOptions = {}): FileSink {
  if (typeof path !== 'string' && !(path instanceof URL)) throw wrongType('path', 'a string or a URL', path)
  const file = typeof path === 'string' ? resolve(path) : path
  let batch = ''
  let held = 0
  let dropped = 0
  let timer: NodeJS.Timeout | undefined

  const write = () => {
    clearTimeout(timer)
    try {
      appendLines(file, batch)
    } catch (error) {
      dropped += held
      throw error
    } finally {
      batch = ''
      held = 0
    }
  }
  const flush = guarded('The telemetry file sink', write, options)

  const subscription = subscribe((event) => {
    batch += `${JSON.stringify({ version: FILE_VERSION, ...event })}\n`
    if (++held === 1) timer = setTimeout(flush, BATCH_MS).unref()
    if (batch.length >= BATCH_LENGTH) flush()
  }, options)
  const flushHeld = () => void (held > 0 && flush())
  process.on('exit', flushHeld)
  // Makes the file, so that a bad path is reported at start-up.
  flush()

  return {
    flush: flushHeld,
    close() {
      subscription.close()
      process.off('exit', flushHeld)
      flushHeld()
    },
    get dropped() {
      return dropped
    },
  }
}

/** Opens the file anew each time, which follows log rotation and outlives a full disk. */
function appendLines(file: string | URL, lines: string): void {
  const fd = openSync(file, 'a+')
  try {
    appendFileSync(fd, endsMidLine(fd) ? `\n${lines}` : lines)
  } finally {
    closeSync(fd)
  }
}

/** A writer that crashed leaves half a line, which must not take a good one with it. */
function endsMidLine(fd: number): boolean {
  const { size } = fstatSync(fd)
  const last = Buffer.alloc(1)
  return size > 0 && readSync(fd, last, 0, 1, size - 1) === 1 && last.toString() !== '\n'
}
