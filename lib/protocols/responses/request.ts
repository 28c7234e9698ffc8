// A Responses request: what it asks, and how it is sent again.

import { isObject } from '../../parser/schemas'
import type { Failed } from '../../turn/attempt'
import type { Entry } from '../../turn/habits'
import type { Demands, Teaching } from '../../turn/plan'
import { shownResult } from '../../turn/wording'
import { append, joined, otherParts, resultText, usersWords } from '../content'
import { argumentsValue, isListOfObjects, objectsIn, type Open, positive, stringOr } from '../json'
import type { Body, Reply } from '../protocol'
import { isStored, rewrite, textPart, UNSTORED } from './reply'
import { filterTools, indexOf } from './tools'

function inputOf({ input }: Body): Open[] {
  return typeof input === 'string' ? [{ role: 'user', content: input }] : objectsIn(input)
}

export function demands(body: Body): Demands | undefined {
  // The reply to a request in the background is fetched later, by another.
  if (body.background || (typeof body.input === 'object' && !isListOfObjects(body.input))) return undefined
  const format = (body.text as Open | undefined)?.format as Open | undefined
  return {
    ...toolChoice(body),
    hasOtherTools: indexOf(body.tools).others.length > 0,
    oneCall: body.parallel_tool_calls === false,
    wantsJson: stringOr(format?.type).startsWith('json'),
    maxTokens: positive(body.max_output_tokens),
    request: usersWords(inputOf(body).at(-1)),
  }
}

function toolChoice({ tool_choice: choice, tools }: Body): Pick<Demands, 'allowed' | 'isRequired'> {
  if (choice === 'none') return { allowed: [], isRequired: false }
  if (!isObject(choice)) return { isRequired: choice === 'required' }
  const listed = [...indexOf(tools).functions.values()]
  const keysOf = ({ type, name }: Open): unknown[] => {
    const found = listed.filter(({ tool, namespace }) => (type === 'namespace' ? namespace : tool.name) === name)
    return found.length > 0 ? found.map(({ key }) => key) : [name ?? type]
  }
  if (choice.type !== 'allowed_tools') return { allowed: keysOf(choice), isRequired: true }
  return { allowed: objectsIn(choice.tools).flatMap(keysOf), isRequired: choice.mode === 'required' }
}

export function history(body: Body): Entry[] {
  return inputOf(body).flatMap(({ type, role, call_id: id, name, arguments: args, output }): Entry[] => {
    if (type === 'function_call') return [{ kind: 'call', id, name: stringOr(name), args: argumentsValue(args) }]
    if (type === 'function_call_output') return [{ kind: 'result', id, content: output }]
    // The output of another kind of tool ends a run of repeats too.
    return role === 'user' || id !== undefined ? [{ kind: 'user' }] : []
  })
}

export function withNote(body: Body, note: string): Body {
  const input = [...inputOf(body)]
  const last = input.findLastIndex(({ type }) => type === 'function_call_output')
  input[last] = { ...input[last], output: joined(input[last].output, note, '\n\n', 'input_text') }
  return { ...body, input }
}

export function withFailed(body: Body, failed: Failed<Reply>[], allowed?: readonly unknown[]): Body {
  const index = indexOf(body.tools)
  const chosen = allowed?.map((key) => index.naming(String(key)).name)
  const tools = chosen ? filterTools(body.tools, ({ name, type }) => chosen.includes(name ?? type)) : body.tools
  const last = failed.at(-1)!
  // The server has added the input and the attempt to the conversation already, unless it failed on them.
  if (body.conversation && !last.reply.fault) return { ...body, tools, input: answersTo(last) }
  if (isStored(last.reply, body)) {
    // All input enters the stored chain, and `instructions` do not.
    const told = failed.flatMap(({ calls, guidance }) => guidance ?? calls.map(({ result }) => result))
    return { ...body, tools, instructions: joined(body.instructions, told.join('\n\n'), '\n\n') }
  }
  const added = failed.flatMap((attempt) => {
    // A reasoning item with no content only points to one that was not stored.
    const isWhole = (item: Open) =>
      item.type !== 'reasoning' || item.encrypted_content || objectsIn(item.content).length > 0
    return [...rewrite({ ...attempt, keepsOtherCalls: false }, body).filter(isWhole), ...answersTo(attempt)]
  })
  return { ...body, tools, input: [...inputOf(body), ...added] }
}

function answersTo({ calls, guidance }: Failed<Reply>): Open[] {
  if (guidance !== undefined) return [userMessage([{ type: 'input_text', text: guidance }])]
  return calls.map(({ id, result }) => ({ type: 'function_call_output', call_id: id, output: result }))
}

function userMessage(content: Open[]): Open {
  return { type: 'message', role: 'user', content }
}

function resultMessage(name: string, { output }: Open): Open {
  return userMessage([{ type: 'input_text', text: shownResult(name, resultText(output)) }, ...otherParts(output)])
}

/** The server's copy of a response has a promoted call only as text, and would refuse an output for it. */
export function asNative(body: Body): Body | undefined {
  if (!body.previous_response_id && !body.conversation) return undefined
  const input = inputOf(body)
  const made = new Set(input.filter(({ type }) => type === 'function_call').map(({ call_id }) => call_id))
  const isOrphan = ({ type, call_id }: Open) =>
    type === 'function_call_output' && stringOr(call_id).startsWith(UNSTORED) && !made.has(call_id)
  if (!input.some(isOrphan)) return undefined
  return { ...body, input: input.map((item) => (isOrphan(item) ? resultMessage('tool', item) : item)) }
}

/** Earlier calls become markup, and their results the user's. */
export function asText(body: Body, { instructions, keepsOtherTools, show }: Teaching): Open {
  const { tools, tool_choice, parallel_tool_calls: _, ...rest } = body
  const index = indexOf(tools)
  const names = new Map<unknown, string>()
  const input: Open[] = []
  for (const item of inputOf(body)) {
    if (item.type === 'function_call_output') {
      append(input, resultMessage(names.get(item.call_id) ?? 'tool', item), 'input_text')
    } else if (item.type === 'function_call') {
      names.set(item.call_id, index.keyOf(item))
      const text = show(index.keyOf(item), argumentsValue(item.arguments))
      const said = input.at(-1)?.role === 'assistant' ? input.pop() : undefined
      const content = joined(said?.content, [textPart(said ? `\n${text}` : text)], '', 'output_text')
      input.push({ type: 'message', role: 'assistant', status: 'completed', ...said, content })
    } else append(input, item, 'input_text')
  }
  const others = keepsOtherTools ? filterTools(tools, ({ type }) => type !== 'function') : []
  return {
    ...rest,
    input,
    ...(instructions !== undefined && { instructions: joined(body.instructions, instructions, '\n\n') }),
    ...(others.length > 0 && { tools: others, ...(instructions === undefined && { tool_choice }) }),
  }
}
