// One step of the SDK: its turn, and what the model is sent for each attempt.

import { parseObject } from '../protocols/json'
import { type Failed, GAVE_UP, type GivenUp, RetryRefused } from '../turn/attempt'
import { blamesRequest, faultIn } from '../turn/faults'
import { noteOnRepeats } from '../turn/habits'
import type { Settings } from '../turn/options'
import { Turn } from '../turn/plan'
import { type RequestTool, toolboxFor } from '../turn/toolbox'
import { asText, entriesOf, failedMessages, withInstructions, withNote } from './history'
import { type Reply, replyOf } from './reply'
import type { Content, Ending, Params, Warning } from './sdk'

type Tools = NonNullable<Params['tools']>

/** Stands in for the ending of a reply that had none, and so may have been cut anywhere. */
export const UNFINISHED: Ending = {
  finishReason: { unified: 'other', raw: 'length' },
  usage: {
    inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
    outputTokens: { total: undefined, text: undefined, reasoning: undefined },
  },
}

function functions(tools: Tools): RequestTool[] {
  return tools
    .filter((tool) => tool.type === 'function')
    .map(({ name, description, inputSchema, inputExamples }) => {
      return { name, description, parameters: inputSchema, examples: inputExamples?.map(({ input }) => input) }
    })
}

export class Step {
  readonly turn: Turn
  private readonly providerTools: Tools
  /** What the model threw for the first attempt, if it failed on the markup. */
  firstError?: unknown

  constructor(
    private readonly given: Params,
    settings: Settings,
    model?: string,
  ) {
    const { tools = [], toolChoice, responseFormat, prompt, maxOutputTokens } = given
    const last = prompt.at(-1)
    const words = last?.role === 'user' && last.content.length === 1 ? last.content[0] : undefined
    this.providerTools = tools.filter((tool) => tool.type !== 'function')
    this.turn = new Turn(settings, toolboxFor(settings, tools, functions), {
      model,
      allowed: toolChoice?.type === 'none' ? [] : toolChoice?.type === 'tool' ? [toolChoice.toolName] : undefined,
      isRequired: toolChoice?.type === 'tool' || toolChoice?.type === 'required',
      hasOtherTools: this.providerTools.length > 0,
      wantsJson: responseFormat?.type === 'json',
      maxTokens: maxOutputTokens,
      request: words?.type === 'text' ? words.text : undefined,
    })
  }

  get warnings(): Warning[] {
    const message = (cause: string) => `toolxml checks only the required arguments and plain types of the ${cause}`
    return this.turn.offered.refusals.map((cause) => ({ type: 'other', message: message(cause) }))
  }

  /** What the model is sent, after the attempts that have failed. */
  params(failed: Failed<Reply>[] = []): Params {
    const { given, turn } = this
    const note = turn.tellsOfRepeats ? noteOnRepeats(entriesOf(given.prompt)) : undefined
    const messages = [...(note ? withNote(given.prompt, note) : given.prompt), ...failed.flatMap(failedMessages)]
    if (turn.isNative) {
      // A server may ignore the tool choice.
      const allowed = failed.length > 0 && turn.demands.allowed
      return {
        ...given,
        prompt: messages,
        ...(allowed && { tools: given.tools!.filter(({ name }) => allowed.includes(name)) }),
      }
    }
    const { tools: _, toolChoice, ...rest } = given
    const { instructions, keepsOtherTools, show } = turn.teaching()
    const prompt = asText(messages, show)
    const native = keepsOtherTools && this.providerTools.length > 0 && { tools: this.providerTools }
    if (instructions === undefined) return { ...rest, prompt, ...(native && { ...native, toolChoice }) }
    return { ...rest, prompt: withInstructions(prompt, instructions), ...native }
  }

  replyOf(content: Content[], ending: Ending): Reply {
    const others = this.providerTools.map(({ name }) => name)
    return replyOf(content, ending, this.turn, others)
  }

  /** The failed attempt that an error of the model stands for. Any other error is thrown on. */
  replyOfError(error: unknown, isRetry: boolean): Reply {
    const fault = faultOf(error)
    if (fault) {
      if (!isRetry) this.firstError = error
      return { ...this.replyOf([], UNFINISHED), fault }
    }
    const { statusCode, message } = Object(error)
    throw isRetry && blamesRequest(statusCode, String(message)) ? new RetryRefused() : error
  }
}

/** The SDK's errors hold the server's body, and a stream's error part may be that body itself. */
export function faultOf(error: unknown): Reply['fault'] {
  if (!(error instanceof Error)) return faultIn(error)
  const { responseBody } = error as { responseBody?: string }
  return faultIn(parseObject(responseBody ?? '') ?? error.message)
}

/** It has the fields of the SDK's `APICallError`, whose class is not loaded. */
export function failureOf({ message, report }: GivenUp<Reply>): Error {
  const fields = { name: 'ToolCallFailedError', statusCode: GAVE_UP.status, code: GAVE_UP.code, isRetryable: false }
  return Object.assign(new Error(message), fields, { toolxml: report })
}
