// Every way in which a reply enters toolxml.

import {
  coercePrimitive,
  extractStringDeep,
  finishAssistantMessage,
  parseAssistantMessageV2,
  parseToolXML,
  parseXmlObject,
  presets,
  runWithCorrection,
  type StreamEvent,
  ToolParser,
  toStringArrayFlexible,
  XmlCorrectionPipeline,
  XMLOutputParser,
} from 'toolxml'
import { toolxmlMiddleware } from 'toolxml/ai-sdk'
import { toolxmlFetch } from 'toolxml/openai'
import { normalizeEditsPayload, normalizeToolArgs, readToolCall, toClassWhitelist } from 'toolxml/orchestrator'

/** Two branches that look alike at every level, so that trying both doubles the work at each. */
const branch = (required: string) => ({
  type: 'object',
  properties: { a: { $ref: '#/$defs/tree' } },
  required: [required],
})
const RECURSIVE_TOOL = {
  name: 'use_mcp_tool',
  parameters: {
    type: 'object',
    properties: { server_name: { type: 'string' }, tool_name: { type: 'string' }, arguments: { $ref: '#/$defs/tree' } },
    $defs: {
      tree: {
        anyOf: [branch('left'), branch('a'), { type: 'array', items: { $ref: '#/$defs/tree' } }, { type: 'integer' }],
      },
    },
  },
}

export const parser = new ToolParser({ tools: presets.cline })
const recursive = new ToolParser({ tools: [RECURSIVE_TOOL] })
const pipeline = new XmlCorrectionPipeline()
const phases = new XMLOutputParser()

/** Returns the events of `end`, the last of which holds the result. */
export function streamed(reply: string, chunkSize: number): StreamEvent[] {
  const stream = parser.stream()
  for (let at = 0; at < reply.length; at += chunkSize) stream.push(reply.slice(at, at + chunkSize))
  return stream.end()
}

function generated(text: string): Promise<unknown> {
  const tools = presets.cline.map(({ name, parameters }) => ({ type: 'function', name, inputSchema: parameters }))
  const doGenerate = async () => ({
    content: [{ type: 'text', text }],
    finishReason: { unified: 'stop' },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  })
  return toolxmlMiddleware({ pipeline }).wrapGenerate({ params: { prompt: [], tools }, model: { doGenerate } })
}

export function parseNative(json: string): unknown {
  return parser.parse({ toolCalls: [{ id: 'a', name: 'use_mcp_tool', arguments: json }] })
}

export function responseOf(content: string): Uint8Array<ArrayBuffer> {
  const choices = [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }]
  return new TextEncoder().encode(JSON.stringify({ choices }))
}

/** A chat completion's events, each with a few lines' worth of the reply. */
export function eventsOf(content: string): Uint8Array<ArrayBuffer> {
  const chunk = (delta: object, finish_reason?: string) =>
    `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`
  const pieces = content.match(/[^]{1,200}/g)!.map((piece) => chunk({ content: piece }))
  return new TextEncoder().encode(`${pieces.join('')}${chunk({}, 'stop')}data: [DONE]\n\n`)
}

/** As from a socket. Given the bytes themselves, `Response` would copy them. */
function streamOf(bytes: Uint8Array, size: number): ReadableStream {
  return new ReadableStream({
    start(controller) {
      for (let at = 0; at < bytes.length; at += size) controller.enqueue(bytes.subarray(at, at + size))
      controller.close()
    },
  })
}

export async function fetched(response: Uint8Array<ArrayBuffer>, stream = false): Promise<ArrayBuffer> {
  const headers = { 'content-type': stream ? 'text/event-stream' : 'application/json' }
  const tools = presets.cline.map((tool) => ({ type: 'function', function: tool }))
  const fetch = toolxmlFetch({
    pipeline,
    fetch: async () => new Response(streamOf(response, stream ? 65_536 : Infinity), { headers }),
  })
  const body = JSON.stringify({ messages: [], tools, stream })
  return (await fetch('http://127.0.0.1/v1/chat/completions', { method: 'POST', body })).arrayBuffer()
}

/** For the entry points that report what others throw. */
function rethrown<Result extends { error?: unknown }>(result: Result): Result {
  if (result.error) throw result.error
  return result
}

export const READERS: Record<string, (reply: string) => unknown> = {
  parseToolXML,
  parseXmlObject,
  coercePrimitive,
  extractStringDeep,
  toStringArrayFlexible,
  parseAssistantMessageV2: (reply) => parseAssistantMessageV2(reply),
  'parseAssistantMessageV2 with correct': (reply) => parseAssistantMessageV2(reply, { correct: true }),
  finishAssistantMessage: (reply) => finishAssistantMessage(reply),
  'XMLOutputParser.extract': (reply) => phases.extract(reply, 'think'),
  'XMLOutputParser.extractAll': (reply) => phases.extractAll(reply, 'path'),
  'ToolParser.parse': (reply) => parser.parse(reply),
  'ToolParser.parse with a recursive $ref': (reply) => recursive.parse(reply),
  'ToolParser.stream': (reply) => streamed(reply, 16),
  'detect, analyze, generate and apply': (reply) =>
    pipeline.apply(reply, pipeline.generate(pipeline.analyze(pipeline.detect(reply)))),
  runWithCorrection: async (reply) =>
    rethrown(await runWithCorrection({ generate: () => reply, messages: [], pipeline })),
  readToolCall: (reply) => rethrown(readToolCall(reply)),
  normalizeToolArgs: (reply) => normalizeToolArgs('search_assets', { query: reply, tags: reply }),
  normalizeEditsPayload,
  toClassWhitelist,
  toolxmlMiddleware: generated,
}
