// A Messages request: what it asks, and how it is sent again.

import { isObject } from '../../parser/schemas'
import type { Failed } from '../../turn/attempt'
import type { Entry } from '../../turn/habits'
import type { Demands, Teaching } from '../../turn/plan'
import type { RequestTool } from '../../turn/toolbox'
import { shownResult } from '../../turn/wording'
import { joined, otherParts, partsOf, resultText, usersWords } from '../content'
import { isListOfObjects, objectsIn, type Open, positive, stringOr } from '../json'
import type { Body, Reply } from '../protocol'
import { isFunction, judgedIn, rewrite } from './reply'

export function functions(tools: Open[]): RequestTool[] {
  return tools.filter(isFunction).map(({ name, description, input_schema, input_examples }) => {
    return { name, description, parameters: input_schema, examples: objectsIn(input_examples) } as RequestTool
  })
}

export function demands(body: Body): Demands | undefined {
  if (!isListOfObjects(body.messages)) return undefined
  const { type, name, disable_parallel_tool_use } = isObject(body.tool_choice) ? body.tool_choice : ({} as Open)
  return {
    allowed: type === 'none' ? [] : type === 'tool' ? [name] : undefined,
    isRequired: type === 'any' || type === 'tool',
    hasOtherTools: !body.tools.every(isFunction),
    oneCall: disable_parallel_tool_use === true,
    wantsJson: Boolean((body.output_config as Open | undefined)?.format ?? body.output_format),
    maxTokens: positive(body.max_tokens),
    request: usersWords((body.messages as Open[]).at(-1)),
  }
}

export function history(body: Body): Entry[] {
  return (body.messages as Open[]).flatMap(({ role, content }): Entry[] => {
    const entries = objectsIn(content).flatMap((block): Entry[] => {
      if (block.type === 'tool_use')
        return [{ kind: 'call', id: block.id, name: stringOr(block.name), args: block.input }]
      const content = [resultText(block.content), otherParts(block.content)]
      return block.type === 'tool_result' ? [{ kind: 'result', id: block.tool_use_id, content }] : []
    })
    return role === 'user' && entries.length === 0 ? [{ kind: 'user' }] : entries
  })
}

export function withNote(body: Body, note: string): Body {
  const messages = [...(body.messages as Open[])]
  const last = messages.findLastIndex(({ role }) => role === 'user')
  messages[last] = { ...messages[last], content: joined(messages[last].content, note, '\n\n') }
  return { ...body, messages }
}

export function withFailed(body: Body, failed: Failed<Reply>[], allowed?: readonly unknown[]): Body {
  const added = failed.flatMap(({ guidance, ...attempt }): Open[] => {
    const results = attempt.calls.map(({ id, result }) => {
      return { type: 'tool_result', tool_use_id: id, is_error: true, content: result }
    })
    return [
      { role: 'assistant', content: rewrite({ ...attempt, keepsOtherCalls: false }, body) },
      { role: 'user', content: guidance ?? results },
    ]
  })
  const tools = allowed ? body.tools.filter(({ name }) => allowed.includes(name)) : body.tools
  return { ...body, tools, messages: [...(body.messages as Open[]), ...added] }
}

/** Earlier calls become markup, and their results text. Each keeps its cache mark. */
export function asText(body: Body, { instructions, keepsOtherTools, show }: Teaching): Open {
  const { tools, tool_choice, ...rest } = body
  const others = keepsOtherTools ? tools.filter((tool) => !isFunction(tool)) : []
  const isJudged = judgedIn({ tools: others })
  const names = new Map<unknown, string>()

  const asBlocks = (block: Open, place: number): Open[] => {
    const { cache_control } = block
    if (isJudged(block)) {
      names.set(block.id, stringOr(block.name))
      return [{ type: 'text', text: (place > 0 ? '\n' : '') + show(stringOr(block.name), block.input), cache_control }]
    }
    const name = block.type === 'tool_result' ? names.get(block.tool_use_id) : undefined
    if (name === undefined) return [block]
    const text = shownResult(name, resultText(block.content), block.is_error ? 'error' : undefined)
    const attached = otherParts(block.content).filter(({ type }) => type !== 'tool_reference')
    return [{ type: 'text', text, cache_control }, ...attached]
  }
  const messages = (body.messages as Open[]).map((message) => {
    if (!Array.isArray(message.content)) return message
    const blocks = objectsIn(message.content).flatMap(asBlocks)
    // The results of the provider's own tools must come first.
    const isResult = ({ type }: Open) => Number(type === 'tool_result')
    return { ...message, content: blocks.sort((a, b) => isResult(b) - isResult(a)) }
  })

  const cache_control = tools.findLast((tool) => isFunction(tool) && tool.cache_control)?.cache_control
  const isParted = cache_control !== undefined || Array.isArray(body.system)
  const taught = isParted
    ? [...partsOf(body.system), { type: 'text', text: `${body.system ? '\n\n' : ''}${instructions}`, cache_control }]
    : joined(body.system, instructions, '\n\n')
  return {
    ...rest,
    messages,
    ...(instructions !== undefined && { system: taught }),
    ...(others.length > 0 && { tools: others, ...(instructions === undefined && { tool_choice }) }),
  }
}
