// Finds the tools that a reply calls and the list lacks. Only the parser judges what is a call: `<search>…</search>`
// is text to it until `search` is a tool, so words of the reply are tried as tools.

import { type ParseResult, type ReplyMessage, type Tool, type ToolCall, ToolParser } from 'toolxml'
import { namesOf } from './pasted-tools'

interface Guess {
  name: string
  parameters: { type: 'object'; properties: Record<string, { type?: string }> }
}

/** Each costs a parse of the reply. */
const MAX_TOOLS = 20
const WORDS_AT_EACH_END = 25
const WORD = /[\p{L}_][\p{L}\p{N}_.-]*/gu

/** Each with the arguments that the reply gives it. `result` is the reply's with `tools` alone. */
export function unknownTools(reply: string | ReplyMessage, tools: Tool[], result: ParseResult): Guess[] {
  const text = typeof reply === 'string' ? reply : (reply.text ?? '')
  const found: Guess[] = []
  const parseWith = (...more: Guess[]) => new ToolParser({ tools: [...tools, ...found, ...more] }).parse(reply)
  const known = new Set(namesOf(tools))
  const tried = new Set(known)
  const words = nameLikeWords(result.outcome === 'call' ? result.text : text)

  // A word that is no longer in the prose belongs to a call, or is a marker.
  const isLeft = (word: string, reading: ParseResult) => reading.outcome === 'retry' || reading.text.includes(word)
  // In `<function name="search">`, either word would do as the tool.
  const isWrapper = (word: string) =>
    words.some((other) => !tried.has(other) && !isLeft(word, parseWith(guessOf(other))))

  while (found.length < MAX_TOOLS) {
    const refused = result.issues.find(({ code, tool }) => code === 'unknown_tool' && tool?.trim() && !tried.has(tool))
    const name = refused?.tool ?? words.find((word) => !tried.has(word) && isLeft(word, result))
    if (name === undefined) break
    tried.add(name)
    // Any word may be an argument. A missing closing tag is repaired only where the value is known to be a string.
    const left = words.filter((word) => isLeft(word, result) && !known.has(word))
    let trial = parseWith(guessOf(name, left))
    if (trial.outcome === 'retry') {
      const withStrings = parseWith(guessOf(name, left, { type: 'string' }))
      if (callsOf(withStrings).length > callsOf(trial).length) trial = withStrings
    }
    if (!refused && (!showsCall(name, trial, result) || isWrapper(name))) continue
    found.push(guessFrom(trial, name))
    known.add(name)
    result = parseWith()
  }
  if (found.length > 0 || result.outcome !== 'text') {
    return found.toSorted((a, b) => text.indexOf(a.name) - text.indexOf(b.name))
  }

  // A bare list is a list of calls only when all its names are tools.
  const together = parseWith(...words.filter((word) => !known.has(word)).map((word) => guessOf(word)))
  const names = together.calls.length > 1 ? together.calls.map(({ name }) => name) : []
  return [...new Set(names)].filter((name) => !known.has(name)).map((name) => guessFrom(together, name))
}

/** The words that touch a mark, as a name does and a word of prose seldom does, from both ends of a long text. */
function nameLikeWords(text: string): string[] {
  const words = [...text.matchAll(WORD)]
    .filter(
      ({ 0: word, index }) => /[^\s/]/.test(text.charAt(index - 1)) || /[({:<]/.test(text.charAt(index + word.length)),
    )
    .map(([word]) => word)
  const [first, last] = [words, words.toReversed()].map((order) => [...new Set(order)].slice(0, WORDS_AT_EACH_END))
  // A name may have a prefix: `functions.search`.
  return [...new Set([...first, ...last.toReversed()].flatMap((word) => [word.split('.').at(-1) || word, word]))]
}

function callsOf(result: ParseResult): ToolCall[] {
  return [...result.calls, ...result.quotedCalls]
}

function showsCall(name: string, trial: ParseResult, before: ParseResult): boolean {
  const own = trial.issues.filter(({ tool }) => tool === name)
  // `Read` would take a call of `read`, and `<b>bold</b>` would pass for a call with one argument.
  if (own.some(({ code }) => code === 'name_spelling' || code === 'bare_text')) return false
  // With no argument, only its name or its standing alone tells `<list_files/>` from `<br/>`.
  const isCall = (call: ToolCall) =>
    call.name === name && (Object.keys(call.args).length > 0 || name.includes('_') || trial.text.trim() === '')
  if (callsOf(trial).length > callsOf(before).length && callsOf(trial).some(isCall)) return true
  const isBroken = own.some(({ argument, repairable }) => !repairable && (argument || name.includes('_')))
  return isBroken && before.outcome === 'text' && before.quotedCalls.length === 0
}

function guessOf(name: string, argumentNames: string[] = [], schema: { type?: string } = {}): Guess {
  const properties = Object.create(null)
  for (const argument of argumentNames) if (argument !== name) properties[argument] = schema
  return { name, parameters: { type: 'object', properties } }
}

/** The tool with the arguments that its calls have, or that the issues of a broken one name. */
function guessFrom(result: ParseResult, name: string): Guess {
  const guess = guessOf(name)
  const { properties } = guess.parameters
  for (const call of callsOf(result).filter((each) => each.name === name)) {
    for (const [key, value] of Object.entries(call.args)) {
      const type = value === null ? undefined : Array.isArray(value) ? 'array' : typeof value
      properties[key] = key in properties && properties[key].type !== type ? {} : { type }
    }
  }
  for (const { tool, argument } of result.issues) {
    if (tool === name && argument && !/[.[]/.test(argument)) properties[argument] ??= { type: 'string' }
  }
  return guess
}
