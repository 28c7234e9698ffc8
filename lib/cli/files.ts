// The one place where bytes become text, so that every kind of file may be saved in the same ways.

import { isUtf8 } from 'node:buffer'
import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { decodeBuffer, DecodeStream } from 'encoding-sniffer'
import split from 'split2'
import { MAX_LENGTH } from '../checks'
import { Failure, fileFailure } from './failure'

export const STDIN = '-'

/** UTF-8, unless a byte order mark says UTF-16. Nothing in the text has a say. */
const ENCODING = { transportLayerEncodingLabel: 'utf-8', maxBytes: 3 }
/** No text within the length limit takes more. */
const MAX_BYTES = 3 * (MAX_LENGTH + 1)
/** What UTF-32, or UTF-16 with no mark, decodes to: a NUL at the start, or on both sides of a bracket. */
const MISREAD = /^.?\0|\0[<{[]\0/s
/** A longer line is not gathered, so that a file with no line breaks cannot fill the memory. */
const MAX_LINE = 8 * 1024 * 1024
/** A CR at the end of a chunk waits for the LF that may follow. */
const LINE_END = /\r?\n|\r(?!$)/

export function nameOf(path: string): string {
  return path === STDIN ? '<stdin>' : path
}

/** The whole file. Bytes that are not text are refused, since replacing them would change a value. */
export async function readText(path: string): Promise<string> {
  const tooLong = () => new Failure(`${nameOf(path)} is past the length limit of ${MAX_LENGTH} characters`)
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of read(path)) {
    if ((size += chunk.length) > MAX_BYTES) throw tooLong()
    chunks.push(chunk)
  }
  const bytes = Buffer.concat(chunks)
  const text = decodeBuffer(bytes, ENCODING)
  if (text.length > MAX_LENGTH) throw tooLong()
  if (MISREAD.test(text) || (text.includes('\ufffd') && !isUtf8(bytes))) {
    throw new Failure(`${nameOf(path)} is neither UTF-8 nor UTF-16 text with a byte order mark: save it as UTF-8`)
  }
  return text
}

/** Calls `onLine` with each line, or with `undefined` for one that is too long to hold. */
export async function readLines(
  path: string,
  onLine: (line: string | undefined) => void,
  onBytes: (count: number) => void,
): Promise<void> {
  const lines = split(LINE_END, (line) => void onLine(line.length > MAX_LINE ? undefined : line))
  await pipeline(read(path, onBytes), new DecodeStream(ENCODING), withoutEndlessLines, lines.resume())
}

/** Passes on only enough of a long line to show that it is too long. */
async function* withoutEndlessLines(chunks: AsyncIterable<string>) {
  let unbroken = 0
  for await (const chunk of chunks) {
    if (/[\r\n]/.test(chunk)) unbroken = 0
    else if (unbroken > MAX_LINE) continue
    else unbroken += chunk.length
    yield chunk
  }
}

async function* read(path: string, onBytes?: (count: number) => void): AsyncGenerator<Buffer> {
  try {
    for await (const bytes of path === STDIN ? process.stdin : createReadStream(path)) {
      onBytes?.(bytes.length)
      yield bytes
    }
  } catch (error) {
    throw fileFailure('read', nameOf(path), error)
  }
}
