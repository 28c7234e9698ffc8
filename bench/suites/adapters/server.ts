// Streams one sound chat completion for every request. It runs in a process of its own, so that its CPU is not counted.

import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout } from 'node:timers/promises'
import { EVENTS } from './traffic'

const server = createServer(async (request, response) => {
  await request.toArray()
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  if (request.url!.startsWith('/burst')) return response.end(EVENTS.join(''))
  for (const event of EVENTS) {
    response.write(event)
    await setTimeout(1)
  }
  response.end()
})

server.listen(0, '127.0.0.1', () => process.send!((server.address() as AddressInfo).port))
process.on('disconnect', () => process.exit())
