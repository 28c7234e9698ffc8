import { AGAINST_LARGE, large } from './large-schema'
import { eventsOf, fetched, parseNative, READERS, responseOf, streamed } from './readers'
import { MB } from './meters'
import { isPastLimit } from './refusal'
import { ARGUMENTS, REPLIES } from './replies'
import { GETTER_ERROR, SCHEMA_READERS, SCHEMAS, VALUES, WALKERS } from './values'

/** One worst case through one entry point. */
export interface Trial {
  entry: string
  input: string
  /** False for a JavaScript value, and where the time is that of a million calls, whatever the reply. */
  isReplyOrSchema: boolean
  /** Builds the input, and returns the work that is measured. That rejects on any error that is not allowed. */
  prepare(size: number): () => Promise<unknown>
}

/** A value or a schema is the programmer's, and may be refused. A reply may not. */
function isRefusal(error: unknown): boolean {
  // A bug is a `TypeError` too, but only a refusal says which value is at fault.
  const namesItsCause =
    error instanceof TypeError && /^(tool "tool"|options\.tools|call\.args|Converting circular)/.test(error.message)
  return error === GETTER_ERROR || namesItsCause || isPastLimit(error)
}

function cross<Input>(
  entries: Record<string, (input: Input) => unknown>,
  inputs: Record<string, (size: number) => Input>,
  isAllowed: (error: unknown, entry: string) => boolean,
  isReplyOrSchema = true,
): Trial[] {
  return Object.entries(entries).flatMap(([entry, run]) =>
    Object.entries(inputs).map(([input, make]) => ({
      entry,
      input,
      isReplyOrSchema,
      prepare(size) {
        const made = make(size)
        // V8 joins the parts of a string at its first use, which is the input's cost and not ours.
        if (typeof made === 'string') Number(made)
        return async () => {
          try {
            return await run(made)
          } catch (error) {
            if (!isAllowed(error, entry)) throw error
          }
        }
      },
    })),
  )
}

/** A list of the orchestrator's has a lower length limit of its own. */
const LIST_READERS = ['readToolCall', 'normalizeToolArgs', 'toClassWhitelist']

/** The middleware throws when it gets no safe call. */
function isAnswer(error: unknown, entry: string): boolean {
  if (entry === 'toolxmlMiddleware') return error instanceof Error && error.name === 'ToolCallFailedError'
  return LIST_READERS.includes(entry) && isPastLimit(error)
}

/** The response has the size that is asked for. With JSON's escapes, the reply in it is shorter. */
function responses(encode: typeof responseOf): Record<string, (size: number) => Uint8Array<ArrayBuffer>> {
  return Object.fromEntries(
    Object.entries(REPLIES).map(([name, make]) => [
      name,
      (size: number) => encode(make(size / (encode(make(MB / 10)).length / (MB / 10)))),
    ]),
  )
}

/** Ten million pushes take seconds, so these are only the replies that keep one token undecided to the end. */
const UNDECIDED = Object.entries(REPLIES).filter(([name]) =>
  /^only (<|spaces)|endless tag|never closed|JSON string/.test(name),
)

export const TRIALS: Trial[] = [
  ...cross(READERS, REPLIES, isAnswer),
  ...cross({ toolxmlFetch: (response) => fetched(response) }, responses(responseOf), () => false),
  ...cross({ 'toolxmlFetch, streamed': (response) => fetched(response, true) }, responses(eventsOf), () => false),
  ...cross({ 'ToolParser.parse of a native call': parseNative }, ARGUMENTS, () => false),
  ...cross({ 'ToolParser.parse with a large schema': (reply) => large().parse(reply) }, AGAINST_LARGE, () => false),
  ...cross(
    { 'ToolParser.stream by single characters': (reply) => streamed(reply, 1) },
    Object.fromEntries(UNDECIDED),
    () => false,
    false,
  ),
  ...cross(WALKERS, VALUES, isRefusal, false),
  ...cross(SCHEMA_READERS, SCHEMAS, isRefusal),
]
