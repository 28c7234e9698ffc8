// The one place where bytes become text, so that every kind of file may be saved in the same ways.

import { createReadStream } from 'node:fs'
import { TextDecoder } from 'node:util'
import { MAX_LENGTH } from '../checks'
import { Failure, fileFailure } from './failure'

export const STDIN = '-'

/** Enough to tell the encodings apart. */
const HEAD_BYTES = 4
/** A longer line is not gathered, so that a file with no line breaks cannot fill the memory. */
const MAX_LINE = 8 * 1024 * 1024

export function nameOf(path: string): string {
  return path === STDIN ? '<stdin>' : path
}

/** The whole file. Bytes that are not text are refused, since replacing them would change a value. */
export async function readText(path: string): Promise<string> {
  let text = ''
  for await (const chunk of decode(path, { fatal: true })) {
    text += chunk
    if (text.length > MAX_LENGTH)
      throw new Failure(`${nameOf(path)} is past the length limit of ${MAX_LENGTH} characters`)
  }
  return text
}

/** Calls `onLine` with each line, or with `undefined` for one that is too long to hold. */
export async function readLines(
  path: string,
  onLine: (line: string | undefined) => void,
  onBytes: (count: number) => void,
): Promise<void> {
  let open: string | undefined = ''
  let afterReturn = false
  for await (const chunk of decode(path, { fatal: false, onBytes })) {
    if (chunk === '') continue
    const pieces = (afterReturn && chunk[0] === '\n' ? chunk.slice(1) : chunk).split(/\r\n?|\n/)
    afterReturn = chunk.endsWith('\r')
    for (const [index, piece] of pieces.entries()) {
      if (index > 0) {
        onLine(open)
        open = ''
      }
      open = open === undefined || open.length > MAX_LINE ? undefined : open + piece
    }
  }
  if (open !== '') onLine(open)
}

async function* decode(path: string, { fatal, onBytes }: { fatal: boolean; onBytes?: (count: number) => void }) {
  let head = Buffer.alloc(0)
  let decoder: TextDecoder | undefined
  const start = () => new TextDecoder(encodingOf(head, path), { fatal })
  try {
    for await (const bytes of (path === STDIN ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      onBytes?.(bytes.length)
      if (decoder) yield decoder.decode(bytes, { stream: true })
      else if ((head = Buffer.concat([head, bytes])).length >= HEAD_BYTES) {
        decoder = start()
        yield decoder.decode(head, { stream: true })
      }
    }
    yield decoder ? decoder.decode() : start().decode(head)
  } catch (error) {
    const isNotText = (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA'
    throw isNotText ? notText(path) : fileFailure('read', nameOf(path), error)
  }
}

/** By the byte order mark, which the decoder then drops, or else by where the first characters have their zeros. */
function encodingOf(head: Buffer, path: string): string {
  const start = head.toString('hex', 0, HEAD_BYTES)
  if (start === 'fffe0000' || start === '0000feff') throw notText(path)
  if (/^fffe|^(?:(?!00)..00){2}/.test(start)) return 'utf-16le'
  if (/^feff|^(?:00(?!00)..){2}/.test(start)) return 'utf-16be'
  return 'utf-8'
}

function notText(path: string): Failure {
  return new Failure(`${nameOf(path)} is neither UTF-8 nor UTF-16 text: save it as UTF-8`)
}
