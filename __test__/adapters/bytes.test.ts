import { XmlCorrectionPipeline } from 'toolxml'
import { toolxmlFetch } from 'toolxml/openai'
import { expect, test } from 'vitest'

const body = JSON.stringify({ stream: true, messages: [], tools: [{ type: 'function', function: { name: 'read' } }] })
const event = (content, finish_reason = null) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason }] })}`

async function through(bytes, config) {
  const server = async () => new Response(bytes, { headers: { 'content-type': 'text/event-stream' } })
  const fetch = toolxmlFetch({ fetch: server, pipeline: new XmlCorrectionPipeline(config) })
  const response = await fetch('http://127.0.0.1/v1/chat/completions', { method: 'POST', body })
  return Buffer.from(await response.arrayBuffer())
}

test.each([{}, { shadow: true }])('a last event without its blank line is passed on: %j', async (config) => {
  const bytes = Buffer.from(`${event('It is ')}\n\n${event('done.', 'stop')}`)
  expect(await through(bytes, config)).toEqual(bytes)
})

test('prose that is not UTF-8 keeps its bytes', async () => {
  const bytes = Buffer.from(`${event('Un café. ')}\n\n${event('', 'stop')}\n\ndata: [DONE]\n\n`, 'latin1')
  expect(await through(bytes, {})).toEqual(bytes)
})
