import { checkText } from '../checks'
import * as core from '../core'
import { Finish, finishOf } from '../parser/finish'
import type { ParseOptions } from '../parser/types'
import { part } from '../tape'

/** The first call of a reply, and the text around it. */
export interface ParsedTool {
  name: string
  /** Typed by their looks, as `coercePrimitive` does. */
  args: Record<string, any>
  /** Everything before the call, untrimmed. */
  prefixText: string
  /** Everything after the call, untrimmed. */
  suffixText: string
  /** The text between the call's tags or, for a JSON call, the JSON. */
  innerRaw: string
}

/**
 * Reads the first tool call of a reply, written as XML or JSON, without a list of tools.
 *
 * @returns `null` when there is no call, or it has no closing tag. With a `finishReason` that is a stop, an unclosed
 * call whose values are all closed counts too.
 * @example
 * parseToolXML('<search><query>oak</query><limit>3</limit></search>')?.args // { query: 'oak', limit: 3 }
 */
export function parseToolXML(text: string | null | undefined, options?: ParseOptions): ParsedTool | null
/** As a callback, such as `map`'s. */
export function parseToolXML(text: string | null | undefined): ParsedTool | null
export function parseToolXML(text: string | null | undefined, options?: ParseOptions | number): ParsedTool | null {
  if (text === null || text === undefined) return null
  checkText('text', text)
  // `map` passes an index.
  const hasStopped = options !== undefined && typeof options !== 'number' && finishOf(options) === Finish.Stop
  const tape = core.parseToolCall(text, hasStopped)
  if (tape.done) return null
  return {
    name: tape.text(),
    args: tape.value() as ParsedTool['args'],
    prefixText: part(text, 0, tape.int()),
    suffixText: part(text, tape.int(), text.length),
    innerRaw: tape.text(),
  }
}

/**
 * Types a text by its looks: `true`, `false`, `null`, a number, or JSON (also fenced, or with single quotes, bare
 * keys, trailing commas or raw line breaks). Blank text gives `''`. Anything else comes back as it came, and so does
 * a number that reading would change, such as `007`.
 */
export function coercePrimitive(text: string): any {
  checkText('text', text)
  return core.coercePrimitive(text).value()
}

/**
 * Reads elements as the keys of an object. Repeated ones become arrays.
 *
 * @returns `null` unless the trimmed text starts with `<` and holds an element.
 * @example
 * parseXmlObject('<size unit="m">4</size><tag>a</tag><tag>b</tag>') // { size: { unit: 'm', value: 4 }, tag: ['a', 'b'] }
 */
export function parseXmlObject(text: string): Record<string, any> | null {
  checkText('text', text)
  const tape = core.parseXmlObject(text)
  return tape.done ? null : (tape.value() as Record<string, unknown>)
}
