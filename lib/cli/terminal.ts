// Replies, file names and tool names are untrusted, and a terminal obeys what it is sent. All output passes here.

/** Controls but tab and line feed, the marks that reorder or break a line, and halves of surrogate pairs. */
const UNSAFE = /(?![\t\n])[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/gu

/** Writes each unsafe character as `\u001b`. Inside a JSON string that is the same character, so JSON stays exact. */
export function visible(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

const STYLES = { bold: '1', red: '1;31', green: '1;32', yellow: '1;33', blue: '1;34', cyan: '1;36' }
export type Style = keyof typeof STYLES

/** Text, or text in a style. Keeping the two apart lets the text be escaped after the layout is done. */
export type Piece = string | [Style, string]

export function print(...pieces: Piece[]): void {
  writeLine(process.stdout, pieces)
}

export function printError(...pieces: Piece[]): void {
  writeLine(process.stderr, pieces)
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2))
}

function writeLine(stream: NodeJS.WriteStream, pieces: Piece[]): void {
  // `hasColors` follows NO_COLOR and TERM, and exists only on a terminal.
  const inColor = stream.hasColors?.() === true
  const painted = pieces.map((piece) => {
    if (typeof piece === 'string') return visible(piece)
    return inColor ? `\x1b[${STYLES[piece[0]]}m${visible(piece[1])}\x1b[0m` : visible(piece[1])
  })
  stream.write(`${painted.join('')}\n`)
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`
}

const REDRAW_MS = 100

/** One line of standard error that is drawn over and over. It is silent unless that is a terminal. */
export class Progress {
  private drawnAt = -Infinity

  show(describe: () => string): void {
    if (!process.stderr.isTTY || performance.now() - this.drawnAt < REDRAW_MS) return
    this.drawnAt = performance.now()
    process.stderr.write(`\r${visible(describe())}\x1b[K`)
  }

  clear(): void {
    if (this.drawnAt > -Infinity) process.stderr.write('\r\x1b[K')
  }
}
