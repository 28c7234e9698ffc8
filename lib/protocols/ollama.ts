// Ollama's chat: a line of JSON for each event, streamed by default, with arguments as objects.

import { isObject } from '../parser/schemas'
import type { Answer, Call, Failed } from '../turn/attempt'
import type { Signals } from '../turn/gate'
import type { Report } from '../turn/report'
import { asText, functions, history, withNote } from './chat/request'
import type { WireCall, WireMessage } from './chat/wire'
import { usersWords } from './content'
import { argumentsText, isListOfObjects, objectsIn, type Open, parseExactly, positive, stringOr } from './json'
import type { Body, Protocol, Remainder, Reply, StreamReader, StreamWriter } from './protocol'

function messageOf(response: Open): WireMessage {
  return isObject(response.message) ? response.message : {}
}

function read(response: Open): Reply[] | undefined {
  if (!isObject(response.message)) return undefined
  const { content, thinking, tool_calls } = response.message
  const given = objectsIn<WireCall>(tool_calls)
  const { prompt_eval_count, eval_count } = response
  const calls = given.map(({ id, function: call }) => {
    return {
      id: stringOr(id) || undefined,
      name: stringOr(call?.name),
      arguments: argumentsText(call?.arguments ?? {}),
    }
  })
  const ids = calls.flatMap(({ id }) => id ?? [])
  return [
    {
      response,
      choice: 0,
      text: stringOr(content),
      reasoning: stringOr(thinking),
      calls,
      isIrregular: new Set(ids).size < ids.length || given.some((call) => typeof call.function?.arguments === 'string'),
      finishReason: response.done === false ? 'length' : stringOr(response.done_reason) || undefined,
      usage: eval_count === undefined ? undefined : { prompt_eval_count, eval_count },
      outputTokens: positive(eval_count),
    },
  ]
}

function wireCalls(calls: readonly Call[], reply: Reply): WireCall[] {
  const given = objectsIn<WireCall>(messageOf(reply.response).tool_calls)
  return calls.map(({ id, name, arguments: args, origin }, index) => {
    const original = origin === undefined ? undefined : given[origin]
    return { ...original, id, function: { ...original?.function, index, name, arguments: parseExactly(args) } }
  })
}

function withFailed(body: Body, failed: Failed<Reply>[]): Body {
  const added = failed.flatMap(({ reply, text, calls, guidance }): Open[] => {
    const said = { role: 'assistant', content: text, thinking: reply.reasoning || undefined }
    if (calls.length === 0) return [said, { role: 'user', content: guidance }]
    const results = calls.map(({ id, name, result }) => ({
      role: 'tool',
      tool_name: name,
      tool_call_id: id,
      content: result,
    }))
    return [{ ...said, tool_calls: wireCalls(calls, reply) }, ...results]
  })
  return { ...body, messages: [...(body.messages as Open[]), ...added] }
}

function write([{ reply, text, calls, end }]: Answer<Reply>[]): Open {
  const content = /\S/.test(text) ? text : ''
  const tool_calls = calls.length > 0 ? wireCalls(calls, reply) : undefined
  const message = { ...messageOf(reply.response), role: 'assistant', content, tool_calls }
  return {
    ...reply.response,
    message,
    done: true,
    done_reason: end === 'cut' ? 'length' : (reply.finishReason ?? 'stop'),
  }
}

class OllamaReader implements StreamReader {
  private last?: Open
  private readonly message = { role: 'assistant', content: '', thinking: '', tool_calls: [] as WireCall[] }

  constructor(private readonly signals: Signals) {}

  read(event: Open): ReturnType<StreamReader['read']> {
    if (event.error) return 'error'
    if (!isObject(event.message) && event.done !== true) return 'unknown'
    const { signals, message } = this
    const { content, thinking, tool_calls } = messageOf((this.last = event))
    if (event.done === true) signals.hold(0)
    for (const call of objectsIn<WireCall>(tool_calls)) {
      signals.hold(argumentsText(call.function).length || 1)
      message.tool_calls.push(call)
    }
    message.content += stringOr(content)
    message.thinking += stringOr(thinking)
    signals.text(stringOr(content))
    signals.content(stringOr(thinking).length)
    return event.done === true ? 'end' : 'known'
  }

  whole(hasEnded: boolean): Open | undefined {
    return this.last && { ...this.last, message: this.message, done: hasEnded }
  }
}

class OllamaWriter implements StreamWriter {
  private shownThinking = 0

  constructor(private readonly request: Body) {}

  passed(event: Open): void {
    this.shownThinking += stringOr(messageOf(event).thinking).length
  }

  heartbeat(): Open {
    return { ...blank(this.request), done: false, done_reason: undefined }
  }

  finish([{ rest, answer, isFresh }]: Remainder[], toolxml: Report): Open[] {
    const { message, ...ending } = write([answer])
    const { reasoning } = answer.reply
    const gap = reasoning && this.shownThinking > 0 ? '\n\n' : ''
    const thinking = (isFresh ? gap + reasoning : reasoning.slice(this.shownThinking)) || undefined
    const content = rest + (isFresh ? answer.text : '')
    return [
      { ...this.heartbeat(), message: { ...(message as Open), content, thinking } },
      { ...ending, message: { role: 'assistant', content: '' }, toolxml },
    ]
  }

  fail(body: Open): Open[] {
    return [{ ...body, error: stringOr(body.error) || JSON.stringify(body) }]
  }
}

function blank({ model }: Body): Open {
  const message = { role: 'assistant', content: '' }
  return { model, created_at: new Date().toISOString(), message, done: true, done_reason: 'stop' }
}

export const ollama: Protocol = {
  path: /\/api\/chat\/?$/,
  framing: 'lines',
  functions,
  demands(body) {
    if (!isListOfObjects(body.messages)) return undefined
    return {
      isRequired: false,
      hasOtherTools: false,
      wantsJson: Boolean(body.format),
      maxTokens: positive((body.options as Open | undefined)?.num_predict),
      request: usersWords((body.messages as Open[]).at(-1)),
    }
  },
  isStreamed: (body) => body.stream !== false,
  // Results follow their calls in order, and most clients give them no id.
  history: (body) => history(body).map((entry) => ({ ...entry, id: undefined })),
  withNote,
  withFailed,
  asText,
  read,
  blank,
  write,
  error: ({ code, message, report }) => ({ error: message, code, toolxml: report }),
  reader: (signals) => new OllamaReader(signals),
  writer: (request) => new OllamaWriter(request),
}
