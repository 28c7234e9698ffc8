// The one stream that the client gets, however many attempts lie behind it.

import type { Open } from '../protocols/json'
import type { StreamWriter } from '../protocols/protocol'
import { Outlet } from '../turn/outlet'
import { frame } from './events'
import type { Exchange } from './exchange'

const encoder = new TextEncoder()

export class Outgoing {
  readonly outlet: Outlet<Uint8Array>
  readonly writer: StreamWriter
  private latest: Open = {}

  constructor(private readonly exchange: Exchange) {
    this.outlet = new Outlet(exchange.request.signal)
    this.writer = exchange.protocol.writer(exchange.outline)
  }

  send(data: string | Uint8Array): void {
    if (data.length > 0) this.outlet.send(typeof data === 'string' ? encoder.encode(data) : data)
  }

  sendEvents(events: Open[]): void {
    this.send(frame(events, this.exchange.protocol.framing))
  }

  keepAlive(latest = this.latest): void {
    this.latest = latest
    this.outlet.keepAlive(this.heartbeat)
  }

  private readonly heartbeat = () => {
    const event = this.writer.heartbeat(this.latest)
    return event && encoder.encode(frame([event], this.exchange.protocol.framing))
  }
}
