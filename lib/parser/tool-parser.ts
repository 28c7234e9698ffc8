import { checkText, wrongType } from '../checks'
import * as core from '../core'
import { compiled } from './compiled'
import { Finish, finishOf } from './finish'
import { checkReply, frame, messageOf, readMessage } from './message'
import { coreOptions, dialectIndex } from './options'
import { toolsPrompt } from './prompt'
import { type Names, readArguments, readRepairedText, readResult } from './read'
import { type Conclude, eventsOf, Stream } from './stream'
import { toJson } from './to-json'
import { type PlainTool, plainTools } from './tools'
import type {
  CallOf,
  Dialect,
  ParseOptions,
  ParseResult,
  RenderOptions,
  RepairedMessage,
  ReplyMessage,
  StreamEvent,
  ToolCall,
  ToolList,
  ToolParserOptions,
  ToolRecord,
  ToolStream,
} from './types'
import { Validators } from './validate'

const DEFAULT_MAX_ISSUES = 100
/** As in the core. A call with more would be written only to be refused. */
const MAX_VALUES = 2 ** 18

/**
 * Reads the tool calls in a model's reply: in any markup, typed by the tools' schemas, repaired when that is safe.
 * It keeps nothing between replies, so one parser serves any number of conversations.
 *
 * The type arguments are inferred. Without them, the type stands for a parser of any tools.
 */
export class ToolParser<Tools extends ToolRecord = any, Validates extends boolean = any> {
  /** @internal */
  readonly toolNames: readonly string[]
  /** @internal */
  readonly tools: readonly PlainTool[]
  /** @internal With `validate`. */
  readonly validators?: Validators
  /** @internal */
  readonly maxLength: number
  readonly #handle: core.Handle
  readonly #names: Names
  readonly #defaultDialect: Dialect

  /** @throws {TypeError} for a bad option or tool, which it names. */
  constructor(options: ToolParserOptions<Tools | ToolList, Validates>) {
    if (!options || typeof options !== 'object') throw wrongType('options', 'an object', options)
    const { json, maxLength, defaultDialect } = coreOptions(options)
    const { validate = false, limits } = options
    if (typeof validate !== 'boolean') throw wrongType('options.validate', 'a boolean', validate)
    this.tools = plainTools(options.tools)
    this.toolNames = this.tools.map((tool) => tool.name)
    this.#defaultDialect = defaultDialect
    this.maxLength = maxLength
    const { handle, arguments: argumentNames } = compiled(this.tools, json)
    this.#handle = handle
    this.#names = {
      tools: this.toolNames,
      arguments: argumentNames,
      hasLayouts: options.layouts === true,
      maxIssues: limits?.maxIssues ?? DEFAULT_MAX_ISSUES,
    }
    if (validate) this.validators = new Validators(this.tools, this.#names.maxIssues)
  }

  /**
   * Reads a whole reply: its text, or a message with the provider's own tool calls. Nothing that a model writes makes
   * it throw, the length limit aside.
   * @throws {RangeError} with code `TOOLXML_LIMIT` for a reply past `limits.maxLength`.
   * @throws {TypeError} when a validator is async.
   */
  parse(reply: string | ReplyMessage, options?: ParseOptions): ParseResult<CallOf<Tools, Validates>>
  parse(reply: string | ReplyMessage, options?: ParseOptions): ParseResult<unknown> {
    return this.#validated(this.read(reply, options), reply)
  }

  /** The result of `parse`, and in `message` the reply with the repairs of its whole calls made. */
  repair(
    reply: ReplyMessage,
    options?: ParseOptions,
  ): ParseResult<CallOf<Tools, Validates>> & { message: RepairedMessage }
  repair(reply: string, options?: ParseOptions): ParseResult<CallOf<Tools, Validates>> & { message: string }
  repair(reply: string | ReplyMessage, options?: ParseOptions): ParseResult<unknown> {
    return this.#validated(this.read(reply, options, true), reply)
  }

  /** @internal The core's result, which no validator has seen. With `repairs`, it has `message`. */
  read(reply: string | ReplyMessage, options?: ParseOptions, repairs = false): ParseResult {
    if (typeof reply !== 'string') return this.#readMessage(reply, options, repairs)
    checkText('reply', reply, this.maxLength)
    const tape = core.parseReply(this.#handle, reply, finishOf(options), repairs)
    const result = readResult(tape, this.#names)
    return repairs ? Object.assign(result, { message: readRepairedText(tape, reply) }) : result
  }

  #readMessage(reply: ReplyMessage, options: ParseOptions | undefined, repairs: boolean): ParseResult {
    checkReply('reply', reply)
    const finish = finishOf(options)
    const sound = repairs || finish === Finish.Cut ? undefined : this.#readSoundCall(reply)
    if (sound) return sound
    const message = messageOf(reply)
    const tape = core.parseMessage(this.#handle, frame(message, this.maxLength), finish, repairs)
    return readMessage(tape, message, this.#names, repairs)
  }

  /** Most messages are one sound call and nothing else. Its arguments then cross alone, with no framing. */
  #readSoundCall({ text, reasoning, toolCalls }: ReplyMessage): ParseResult | undefined {
    if ((text ?? '') !== '' || (reasoning ?? '') !== '' || toolCalls?.length !== 1 || !toolCalls[0]) return undefined
    const { id, name, arguments: json, forwarded } = toolCalls[0]
    const tool = this.toolNames.indexOf(name)
    if (tool < 0 || forwarded || typeof json !== 'string' || name.length + json.length > this.maxLength)
      return undefined
    if (id !== undefined && (typeof id !== 'string' || id === '')) return undefined
    const tape = core.parseArguments(this.#handle, json, tool)
    if (!tape.flag()) return undefined
    const start = tape.int()
    const end = tape.int()
    const args = readArguments(tape, this.#names.arguments[tool])
    const call: ToolCall =
      id === undefined
        ? { name, args, dialect: 'json', start, end, repaired: false, toolCallIndex: 0 }
        : { name, args, dialect: 'json', start, end, repaired: false, id, toolCallIndex: 0 }
    return { outcome: 'call', calls: [call], quotedCalls: [], text: '', reasoning: '', issues: [] }
  }

  #validated(result: ParseResult, reply: string | ReplyMessage): ParseResult {
    return this.validators ? this.validators.apply(result, reply) : result
  }

  /** Starts to read a reply chunk by chunk. However it is cut into chunks, it ends in the result of `parse`. */
  stream(): ToolStream<ParseResult<CallOf<Tools, Validates>>> {
    return this.#stream()
  }

  /**
   * The events of a stream of chunks, the last being `finish`.
   * @param options Read once the chunks have ended, so `finishReason` may be set on it while they flow.
   */
  events(
    chunks: AsyncIterable<string> | Iterable<string>,
    options?: ParseOptions,
  ): AsyncGenerator<StreamEvent<ParseResult<CallOf<Tools, Validates>>>, void, undefined> {
    return eventsOf(() => this.#stream(), chunks, options)
  }

  #stream() {
    return this.open((result, reply) => this.#validated(result, reply) as ParseResult<CallOf<Tools, Validates>>)
  }

  /** @internal A stream that ends in what `conclude` makes of the core's result. */
  open<Result>(conclude: Conclude<Result>): Stream<Result> {
    return new Stream(this.#handle, this.#names, this.maxLength, conclude)
  }

  /**
   * Writes a call that parses back to itself, for history and examples.
   * @throws {TypeError} when no text does, as when the call does not fit its tool.
   */
  render(call: Pick<ToolCall, 'name' | 'args'>, options?: RenderOptions): string {
    const [holds, text] = this.#write(call, this.#dialect(options), true)
    if (holds) return text
    const { issues, outcome } = this.read(text)
    const cause = issues.find((issue) => !issue.repairable) ?? issues[0]
    const otherwise =
      outcome === 'text' ? 'The parser does not know that tool or read that dialect.' : 'A value would change its type.'
    throw new TypeError(
      `the call of ${JSON.stringify(call.name)} would not parse back to itself. ${cause?.description ?? otherwise}`,
    )
  }

  /** @internal Writes a call without checking it against the tools. */
  sketch(call: Pick<ToolCall, 'name' | 'args'>, options?: RenderOptions): string {
    return this.#write(call, this.#dialect(options), false)[1]
  }

  /** The tools section of a system prompt: the tools, and how to call them in the dialect. */
  prompt(options?: RenderOptions): string {
    return toolsPrompt(this.tools, (name, args) => this.sketch({ name, args }, options))
  }

  #dialect(options: RenderOptions | undefined): Dialect {
    if (options !== undefined && typeof options !== 'object') throw wrongType('options', 'an object', options)
    return options?.dialect ?? this.#defaultDialect
  }

  #write(call: Pick<ToolCall, 'name' | 'args'>, dialect: Dialect, checks: boolean): [holds: boolean, text: string] {
    if (!call || typeof call !== 'object') throw wrongType('call', 'an object', call)
    const { name, args = {} } = call
    checkText('call.name', name)

    const json = toJson('call.args', args, this.maxLength, MAX_VALUES)
    if (!json?.startsWith('{')) throw wrongType('call.args', 'an object', args)
    const tape = core.renderCall(this.#handle, name, json, dialectIndex('options.dialect', dialect), checks)
    return [tape.flag(), tape.text()]
  }
}
