// The Rust core, on whichever engine loaded. Everything else in `lib/` reaches it through here.
// Read a tape to its end before the next call of any of these, which overwrites it. Only the lists of names do not.

import { engine as loaded } from './engine/load'
import { entryNamed, Handle, listNames, request } from './engine/request'
import type { TapeReader } from './tape'

export type { Handle }

/** Which build of the core is running: the native addon or WebAssembly. Both give the same results. */
export const engine: 'native' | 'wasm' = loaded.name

const CREATE_PARSER = entryNamed('createParser')
const ARGUMENT_NAMES = entryNamed('argumentNames')
const PARSE_REPLY = entryNamed('parseReply')
const REPAIR_REPLY = entryNamed('repairReply')
const PARSE_MESSAGE = entryNamed('parseMessage')
const REPAIR_MESSAGE = entryNamed('repairMessage')
const PARSE_ARGUMENTS = entryNamed('parseArguments')
const RENDER_CALL = entryNamed('renderCall')
const SKETCH_CALL = entryNamed('sketchCall')
const OPEN_STREAM = entryNamed('openStream')
const PUSH_CHUNK = entryNamed('pushChunk')
const END_STREAM = entryNamed('endStream')
const CREATE_RULES = entryNamed('createRules')
const ADD_RULE = entryNamed('addRule')
const FIND_RULES = entryNamed('findRules')
const PARSE_TOOL_CALL = entryNamed('parseToolCall')
const COERCE_PRIMITIVE = entryNamed('coercePrimitive')
const PARSE_XML_OBJECT = entryNamed('parseXmlObject')
const PARSE_LIST = entryNamed('parseList')
const PARSE_ASSISTANT_MESSAGE = entryNamed('parseAssistantMessage')
const EXTRACT_TAG = entryNamed('extractTag')
const UNPAIRED_TAG = entryNamed('unpairedTag')
const SALVAGE_EDITS = entryNamed('salvageEdits')
const SALVAGE_WHOLE_EDITS = entryNamed('salvageWholeEdits')

export const issueCodes = (): string[] => listNames(entryNamed('issueCodes'))
/** As JSON. */
export const issueCatalogue = (): string => listNames(entryNamed('issueCatalogue'))[0]
export const clineToolNames = (): string[] => listNames(entryNamed('clineToolNames'))
export const clineParamNames = (): string[] => listNames(entryNamed('clineParamNames'))

/** @throws {Error} that names the tool or the option at fault. */
export function createParser(names: readonly string[], schemas: readonly string[], options: string): Handle {
  let [texts, lengths] = [options, `${options.length}`]
  names.forEach((name, index) => {
    texts += name + schemas[index]
    lengths += `,${name.length},${schemas[index].length}`
  })
  return new Handle((handle) => request(CREATE_PARSER, texts, 0, handle, lengths))
}

/** For each tool, the names that a result gives by their index. */
export function argumentNames(parser: Handle): string[][] {
  const tools: string[][] = []
  for (const tape = request(ARGUMENT_NAMES, '', 0, parser.get()); !tape.done;) {
    const names: string[] = []
    for (let left = tape.int(); left > 0; left--) names.push(tape.text())
    tools.push(names)
  }
  return tools
}

/** With `repairs`, the result is followed by a flag and, if it is set, the repaired text. */
export function parseReply(parser: Handle, text: string, finish: number, repairs: boolean): TapeReader {
  return request(repairs ? REPAIR_REPLY : PARSE_REPLY, text, finish, parser.get())
}

/** `lib/parser/message.ts` frames the message, and reads the answer. */
export function parseMessage(parser: Handle, framed: string, finish: number, repairs: boolean): TapeReader {
  return request(repairs ? REPAIR_MESSAGE : PARSE_MESSAGE, framed, finish, parser.get())
}

/** Whether a native call's arguments are one call with no issue and, if so, their span and typed values. */
export function parseArguments(parser: Handle, json: string, tool: number): TapeReader {
  return request(PARSE_ARGUMENTS, json, tool, parser.get())
}

/** Whether the text parses back to the call, then the text. Unless `checks`, the tools are not consulted. */
export function renderCall(parser: Handle, name: string, args: string, dialect: number, checks: boolean): TapeReader {
  return request(checks ? RENDER_CALL : SKETCH_CALL, args, dialect, parser.get(), name)
}

export function openStream(parser: Handle): Handle {
  return new Handle((handle) => request(OPEN_STREAM, '', parser.get(), handle), refuseLostStream)
}

function refuseLostStream(): never {
  throw new Error('the stream has lost its text: the WebAssembly engine started afresh after a trap')
}

export function pushChunk(stream: Handle, chunk: string): TapeReader {
  return request(PUSH_CHUNK, '', 0, stream.get(), chunk)
}

export function endStream(stream: Handle, finish: number): TapeReader {
  return request(END_STREAM, '', finish, stream.get())
}

/** Users' own detection rules. */
export class RuleSet {
  private readonly patterns: string[] = []
  private readonly handle = new Handle((handle) => {
    request(CREATE_RULES, '', 0, handle)
    for (const pattern of this.patterns) request(ADD_RULE, pattern, 0, handle)
  })

  /** @throws {Error} with the `regex` crate's own explanation when it refuses the pattern. */
  add(pattern: string): void {
    request(ADD_RULE, pattern, 0, this.handle.get())
    this.patterns.push(pattern)
  }

  /** The rule, start and end of the first `limit` matches of each rule. */
  find(text: string, limit: number): TapeReader {
    return request(FIND_RULES, text, Math.min(limit, 0xffff_ffff), this.handle.get())
  }
}

export const parseToolCall = (text: string, hasStopped: boolean): TapeReader =>
  request(PARSE_TOOL_CALL, text, Number(hasStopped))
export const coercePrimitive = (text: string): TapeReader => request(COERCE_PRIMITIVE, text)
export const parseXmlObject = (text: string): TapeReader => request(PARSE_XML_OBJECT, text)
export const parseList = (text: string): TapeReader => request(PARSE_LIST, text)
export const unpairedTag = (text: string): TapeReader => request(UNPAIRED_TAG, text)
export const salvageEdits = (text: string): TapeReader => request(SALVAGE_EDITS, text)
export const salvageWholeEdits = (text: string): TapeReader => request(SALVAGE_WHOLE_EDITS, text)

/** The bits of a request's number, as in `crates/core/src/entry/drop_ins.rs`. */
const enum Bit {
  OwnTools = 1,
  OwnParams = 2,
  Trim = 4,
  Unescape = 8,
}

export const enum Pick {
  All,
  First,
  Last,
}

/** `tools` and `params` replace Cline's names. Each name in them is followed by `>`. */
export function parseAssistantMessage(text: string, tools?: string, params?: string): TapeReader {
  const own = (tools === undefined ? 0 : Bit.OwnTools) | (params === undefined ? 0 : Bit.OwnParams)
  return request(PARSE_ASSISTANT_MESSAGE, text, own, 0, own ? `${tools ?? ''}<${params ?? ''}` : '')
}

/** The number of occurrences; then, for each that is picked, whether it is closed and its content. */
export function extractTag(text: string, name: string, pick: Pick, trims: boolean, unescapes: boolean): TapeReader {
  return request(EXTRACT_TAG, text, pick | (trims ? Bit.Trim : 0) | (unescapes ? Bit.Unescape : 0), 0, name)
}

export const firstLeaf = (value: unknown): string | undefined => loaded.leaves(value, false)[0]
export const allLeaves = (value: unknown): string[] => loaded.leaves(value, true)
