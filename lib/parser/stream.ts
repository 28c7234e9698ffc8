import type { NativeParser, NativeStream } from '../../binding.js'
import { checkLength, wrongType } from '../checks'
import { native } from '../native'
import { TAPE, TapeReader } from '../tape'
import { finishOf } from './finish'
import { readEvents } from './read'
import type { ParseOptions, StreamEvent, ToolStream } from './types'

export class Stream implements ToolStream {
  /** The text lives in Rust alone, and crosses once, at the end. */
  #native: NativeStream | undefined
  #length = 0
  readonly #toolNames: readonly string[]
  readonly #maxLength: number

  constructor(parser: NativeParser, toolNames: readonly string[], maxLength: number) {
    this.#native = new native.NativeStream(parser)
    this.#toolNames = toolNames
    this.#maxLength = maxLength
  }

  push(chunk: string): StreamEvent[] {
    if (typeof chunk !== 'string') throw wrongType('chunk', 'a string', chunk)
    const stream = this.#open()
    this.#length += chunk.length
    // A stream that has lost a chunk must not go on to a result.
    if (this.#length > this.#maxLength) this.discard()
    checkLength('the stream', this.#length, this.#maxLength)
    return readEvents(new TapeReader('', stream.push(chunk, TAPE)), this.#toolNames)
  }

  end(options?: ParseOptions): StreamEvent[] {
    const finish = finishOf(options)
    const stream = this.#open()
    this.#native = undefined
    return readEvents(new TapeReader('', stream.end(finish, TAPE)), this.#toolNames)
  }

  /** Frees the text now. The garbage collector would get to it late. */
  discard(): void {
    this.#native?.discard()
    this.#native = undefined
  }

  #open(): NativeStream {
    if (this.#native) return this.#native
    checkLength('the stream', this.#length, this.#maxLength)
    throw new Error('the stream has ended')
  }
}
