// A scripted model with two faults. It breaks its first call off in the middle of a value, and writes the second in its text.

import { serve } from '../proxy/processes'
import { chatEvents, messagesEvents, piecesOf, type Reply, responsesEvents } from '../proxy/wire'
import type { Agent } from './agents'

export const TASK = 'Make one.txt and two.txt.'
export const FILES = { 'one.txt': 'first-file\n', 'two.txt': 'second-file\n' }
export const LAST_WORDS = 'Both files are made.'
/** It stands only in the broken call. */
export const BROKEN_MARK = 'half-writ'

const PROTOCOLS = {
  '/v1/chat/completions': chatEvents,
  '/v1/messages': messagesEvents,
  '/v1/responses': responsesEvents,
}
/** An agent that goes round in circles is stopped. */
const MAX_REQUESTS = 20

/** @param isHopeless Every reply is the broken one. */
export async function startModel({ shell }: Agent, isHopeless: boolean) {
  /** The bodies of the requests that offered the shell. */
  const requests: string[] = []

  function replyTo(body: string): Omit<Reply, 'id'> {
    const json = (command: string) => JSON.stringify(shell.args(command))
    const native = (text: string) => ({
      text: piecesOf('First one.txt.'),
      call: { name: shell.name, arguments: piecesOf(text) },
    })
    if (requests.length === 1 || isHopeless) return native(json(`echo ${BROKEN_MARK}ten > one.txt`).split('ten >')[0])
    if (!body.includes('first-file')) return native(json('echo first-file > one.txt'))
    if (body.includes('second-file')) return { text: piecesOf(LAST_WORDS) }
    const call = `{"name": "${shell.name}", "arguments": ${json('echo second-file > two.txt')}}`
    return { text: piecesOf(`Now two.txt.\n<tool_call>\n${call}\n</tool_call>`) }
  }

  let count = 0
  const server = await serve(async (request, response) => {
    const body = String(Buffer.concat(await request.toArray()))
    const eventsOf = PROTOCOLS[request.url!.split('?')[0] as keyof typeof PROTOCOLS]
    if (!eventsOf || ++count > MAX_REQUESTS) return void response.writeHead(404).end()
    // Agents also ask for titles and summaries.
    const isTask = JSON.stringify(JSON.parse(body).tools ?? []).includes(`"${shell.name}"`)
    if (isTask) requests.push(body)
    const reply = isTask ? replyTo(body) : { text: ['Two files'] }
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of eventsOf({ id: String(count), ...reply })) response.write(event)
    response.end()
  })
  return { ...server, requests }
}
