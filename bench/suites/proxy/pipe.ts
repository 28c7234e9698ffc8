// The least that a proxy on Node can do. Its argument is the upstream's URL.

import { createServer, request } from 'node:http'
import type { AddressInfo } from 'node:net'

const server = createServer((incoming, outgoing) => {
  const { method, headers, url } = incoming
  incoming.pipe(
    request(process.argv[2] + url, { method, headers }, (answer) => {
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers))
    }),
  )
})
server.listen(0, '127.0.0.1', () =>
  console.log(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`),
)
