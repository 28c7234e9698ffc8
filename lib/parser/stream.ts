import { checkLength, wrongType } from '../checks'
import { native } from '../native'
import { TAPE, TapeReader } from '../tape'
import { finishOf } from './finish'
import { type Names, readEvents } from './read'
import type { ParseOptions, StreamEvent, ToolStream } from './types'

export class Stream implements ToolStream {
  /** The text lives in Rust alone, and crosses once, at the end. */
  #native: object | undefined
  #length = 0
  readonly #names: Names
  readonly #maxLength: number

  constructor(parser: object, names: Names, maxLength: number) {
    this.#native = native.openStream(parser)
    this.#names = names
    this.#maxLength = maxLength
  }

  push(chunk: string): StreamEvent[] {
    if (typeof chunk !== 'string') throw wrongType('chunk', 'a string', chunk)
    const stream = this.#open()
    this.#length += chunk.length
    // A stream that has lost a chunk must not go on to a result.
    if (this.#length > this.#maxLength) this.discard()
    checkLength('the stream', this.#length, this.#maxLength)
    return readEvents(new TapeReader('', native.pushChunk(stream, chunk, TAPE)), this.#names)
  }

  end(options?: ParseOptions): StreamEvent[] {
    const finish = finishOf(options)
    const stream = this.#open()
    this.#native = undefined
    return readEvents(new TapeReader('', native.endStream(stream, finish, TAPE)), this.#names)
  }

  /** Frees the text now. The garbage collector would get to it late. */
  discard(): void {
    if (this.#native) native.discardStream(this.#native)
    this.#native = undefined
  }

  #open(): object {
    if (this.#native) return this.#native
    checkLength('the stream', this.#length, this.#maxLength)
    throw new Error('the stream has ended')
  }
}
