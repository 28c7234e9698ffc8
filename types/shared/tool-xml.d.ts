// Built from lib/ by `npm run build:types`. Do not edit.
/* oxlint-disable */

import { ParseOptions } from './events.js'
import { XmlCorrectionPipeline } from './pipeline.js'

interface HostOptions extends ParseOptions {
  /** Gives the guidance, the telemetry and the rollout. If it is disabled or a shadow, the host's old rules read the reply. */
  pipeline?: XmlCorrectionPipeline
  /**
   * The host's count of failed replies in a row, plus 1. The guidance says more with each, and the pipeline counts the
   * host's loops by it.
   */
  attempt?: number
}
interface HostVerdict {
  /** When a call was meant but does not run: the text to send to the model, also if other calls run. */
  guidance?: string
  /** Set when no call runs and `attempt` has reached the pipeline's `maxCorrectionAttempts`. */
  stopReason?: 'max_attempts'
}

/** The first call of a reply, and the text around it. */
interface ParsedTool {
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
declare function parseToolXML(text: string | null | undefined, options?: ParseOptions): ParsedTool | null
/** As a callback, such as `map`'s. */
declare function parseToolXML(text: string | null | undefined): ParsedTool | null
/**
 * Types a text by its looks: `true`, `false`, `null`, a number, or JSON (also fenced, or with single quotes, bare
 * keys, trailing commas or raw line breaks). Blank text gives `''`. Anything else comes back as it came, and so does
 * a number that reading would change, such as `007`.
 */
declare function coercePrimitive(text: string): any
/**
 * Reads elements as the keys of an object. Repeated ones become arrays.
 *
 * @returns `null` unless the trimmed text starts with `<` and holds an element.
 * @example
 * parseXmlObject('<size unit="m">4</size><tag>a</tag><tag>b</tag>') // { size: { unit: 'm', value: 4 }, tag: ['a', 'b'] }
 */
declare function parseXmlObject(text: string): Record<string, any> | null

export { coercePrimitive, parseToolXML, parseXmlObject }
export type { HostOptions, HostVerdict, ParsedTool }
