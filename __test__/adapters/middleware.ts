// The AI SDK as a client, with its provider for Chat Completions.

import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { generateText, jsonSchema, streamText, wrapLanguageModel } from 'ai'
import { BASE_URL, type Request, type Result, TOOLS } from './script'

export async function askWithSdk(fetch, middleware, request: Request, isStreamed: boolean): Promise<Result> {
  const { history = [], choice, maxTokens, tools = TOOLS, extra, signal } = request
  const model = createOpenAICompatible({ name: 'local', baseURL: `${BASE_URL}/v1`, fetch })(extra?.model ?? 'm')
  let failure
  const settings = {
    model: middleware ? wrapLanguageModel({ model, middleware }) : model,
    messages: [
      { role: 'user', content: 'Go.' },
      ...history.flatMap(({ id: toolCallId, name: toolName, args, result: value }) => [
        { role: 'assistant', content: [{ type: 'tool-call', toolCallId, toolName, input: JSON.parse(args) }] },
        { role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output: { type: 'text', value } }] },
      ]),
    ],
    tools: Object.fromEntries(tools.map(({ name, parameters }) => [name, { inputSchema: jsonSchema(parameters) }])),
    toolChoice: /^(required|none|undefined)$/.test(choice) ? choice : { type: 'tool', toolName: choice },
    maxOutputTokens: maxTokens,
    maxRetries: 0,
    abortSignal: signal,
    onError: ({ error }) => void (failure ??= error),
  }
  const steps = isStreamed ? streamText(settings).steps : (await generateText(settings)).steps
  const [step] = await Promise.resolve(steps).catch((error) => ((failure ??= error), []))
  if (failure) throw failure
  return {
    raw: step.content,
    text: step.text,
    calls: step.toolCalls.map(({ toolCallId, toolName, input }) => ({
      id: toolCallId,
      name: toolName,
      args: JSON.stringify(input),
    })),
    finish: { 'tool-calls': 'calls', 'content-filter': 'filter' }[step.finishReason] ?? step.finishReason,
    usage: step.usage.inputTokens,
    report: step.providerMetadata?.toolxml,
  }
}
