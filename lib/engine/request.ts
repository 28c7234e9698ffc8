// One request to the engine, and the handles that requests name.

import { TapeReader } from '../tape'
import { engine } from './load'
import { Place, REFUSED, WORDS } from './protocol'

/** Read the tape to its end before the next request, which overwrites it. */
export function request(entry: number, text = '', number = 0, handle = 0, aside = ''): TapeReader {
  WORDS[Place.Entry] = entry
  WORDS[Place.Handle] = handle
  WORDS[Place.Number] = number
  WORDS[Place.TextLength] = text.length
  WORDS[Place.AsideLength] = aside.length
  const extra = engine.run(text, aside)
  return new TapeReader(text, extra ?? '', WORDS[0] < WORDS.length ? WORDS : longTape(extra))
}

function longTape(extra: string | undefined): Uint32Array {
  if (WORDS[0] === REFUSED) throw new Error(extra)
  const words = new Uint32Array(WORDS[0] + 1)
  engine.fetchTape(words)
  return words
}

/** The answer of an entry point that only lists names. Those are asked for on first use, so a tape that is being read is kept. */
export function listNames(entry: number): string[] {
  const kept = WORDS.slice(0, WORDS[0] + 1)
  const names: string[] = []
  for (const tape = request(entry); !tape.done;) names.push(tape.text())
  WORDS.set(kept)
  return names
}

const ENTRY_NAMES = listNames(0)

/** The number of an entry point in `crates/core/src/entry/mod.rs`. */
export function entryNamed(name: string): number {
  const entry = ENTRY_NAMES.indexOf(name)
  if (entry < 0) throw new Error(`toolxml's ${engine.name} engine has no "${name}": it was built from another version`)
  return entry
}

const RELEASE = entryNamed('release')
const freeNumbers: number[] = []
let nextNumber = 0

function release(number: number): void {
  request(RELEASE, '', 0, number)
  freeNumbers.push(number)
}

/** workerd has none before its compatibility date of 2025-05-05. */
const abandoned = typeof FinalizationRegistry === 'function' ? new FinalizationRegistry(release) : undefined

/** A parser, a stream or a set of rules in the engine. It is freed there once this is collected. */
export class Handle {
  private readonly number = freeNumbers.pop() ?? nextNumber++
  private restarts = engine.restarts

  /**
   * @param make Makes the value under the number that it is given.
   * @param remake The same, for an engine that has started afresh since.
   */
  constructor(
    make: (number: number) => unknown,
    private readonly remake = make,
  ) {
    abandoned?.register(this, this.number, this)
    make(this.number)
  }

  /** The number, for a request. */
  get(): number {
    if (this.restarts !== engine.restarts) {
      this.remake(this.number)
      this.restarts = engine.restarts
    }
    return this.number
  }

  /** Frees the value now. The handle must not be used again. */
  release(): void {
    abandoned?.unregister(this)
    release(this.number)
  }
}
