// Reads the tape that `crates/core/src/tape.rs` writes.

import { native } from './native'

/** Word 0 counts the words. */
const WORDS = new Uint32Array(4096)
/** Pass this to a native function, then give what it returns to `TapeReader`. */
export const TAPE = WORDS.buffer

const IN_EXTRA = 0x8000_0000
const NUMBER_BITS = new DataView(new ArrayBuffer(8))

const enum Kind {
  Null,
  False,
  True,
  Number,
  String,
  Array,
  Object,
}

/** Sets an own property whatever its name. Plain assignment to `__proto__` would replace the prototype. */
export function setOwn(object: Record<string, unknown>, key: string, value: unknown): void {
  if (key === '__proto__') {
    Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true })
  } else {
    object[key] = value
  }
}

/** Read it to the end before the next native call, which overwrites the tape. */
export class TapeReader {
  private readonly words = WORDS
  private at = 1

  constructor(
    public source: string,
    private readonly extra: string = '',
  ) {
    if (WORDS[0] >= WORDS.length) {
      this.words = new Uint32Array(WORDS[0] + 1)
      native.fetchTape(this.words.buffer)
    }
  }

  /** Whether every word has been read. */
  get done(): boolean {
    return this.at > this.words[0]
  }

  int(): number {
    return this.words[this.at++]
  }

  flag(): boolean {
    return this.int() !== 0
  }

  text(): string {
    const start = this.int()
    const end = this.int()
    return start < IN_EXTRA ? this.source.slice(start, end) : this.extra.slice(start - IN_EXTRA, end)
  }

  value(): unknown {
    const kind: Kind = this.int()
    // Most values are strings. This much is inlined into the caller, which the recursive rest cannot be.
    return kind === Kind.String ? this.text() : this.other(kind)
  }

  private other(kind: Exclude<Kind, Kind.String>): unknown {
    switch (kind) {
      case Kind.Null:
        return null
      case Kind.False:
        return false
      case Kind.True:
        return true
      case Kind.Number:
        NUMBER_BITS.setUint32(0, this.int())
        NUMBER_BITS.setUint32(4, this.int())
        return NUMBER_BITS.getFloat64(0)
      case Kind.Array: {
        const items: unknown[] = []
        for (let left = this.int(); left > 0; left--) items.push(this.value())
        return items
      }
      case Kind.Object: {
        const object: Record<string, unknown> = {}
        for (let left = this.int(); left > 0; left--) setOwn(object, this.text(), this.value())
        return object
      }
    }
  }
}
