import { timed } from './meters'
import { fetched, parser, READERS, responseOf } from './readers'

const MAX_LENGTH = 32 * 1024 * 1024

export const isPastLimit = (error: unknown) =>
  error instanceof RangeError && 'code' in error && error.code === 'TOOLXML_LIMIT'

/** The integrations give the client a failure that quotes the error. */
function reportsLimit(result: unknown): boolean {
  const text = result instanceof ArrayBuffer ? Buffer.from(result).toString() : JSON.stringify(result)
  return text.includes('past the length limit')
}

/** Piece by piece, a stream cannot know the length before it is there. */
const ENTRIES: typeof READERS = {
  ...READERS,
  'ToolParser.stream': (reply) => parser.stream().push(reply),
  toolxmlFetch: (reply) => fetched(responseOf(reply)),
}

/** Gives each entry point a call that is one unit too long. */
export async function refusals(): Promise<{ entry: string; refused: boolean; ms?: number }[]> {
  const reply = '<list_selection></list_selection>'.padEnd(MAX_LENGTH + 1)
  // V8 joins the parts of a string at its first use.
  Number(reply)
  const found = []
  for (const [entry, read] of Object.entries(ENTRIES)) {
    await read('')
    const { result, ms } = await timed(async () => {
      try {
        return reportsLimit(await read(reply))
      } catch (error) {
        return isPastLimit(error) || reportsLimit((error as Error).message)
      }
    })
    // A `fetch` has to read the response before it can know the reply's length.
    found.push({ entry, refused: result === true, ms: entry === 'toolxmlFetch' ? undefined : ms })
  }
  return found
}
