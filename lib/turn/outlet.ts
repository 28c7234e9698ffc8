/** Clients give up on a stream that is silent, some after a few seconds. */
const HEARTBEAT_MS = 500

/** A stream that is written from a loop. Its signal fires when the reader cancels it or the caller aborts. */
export class Outlet<Part> {
  readonly readable: ReadableStream<Part>
  private stream!: ReadableStreamDefaultController<Part>
  private readonly controller = new AbortController()
  private wake?: () => void
  private isOpen = true
  private lastSent = Date.now()
  /** Set while something has come since then. */
  private heartbeat?: () => Part | undefined
  private timer?: ReturnType<typeof setTimeout>

  constructor(private readonly outer?: AbortSignal) {
    this.readable = new ReadableStream<Part>({
      start: (stream) => void (this.stream = stream),
      pull: () => this.wake?.(),
      cancel: (reason) => {
        this.release()
        this.stop(reason)
      },
    })
    if (outer?.aborted) this.abort()
    else outer?.addEventListener('abort', this.abort)
  }

  get signal(): AbortSignal {
    return this.controller.signal
  }

  send(part: Part): void {
    if (this.isOpen) this.stream.enqueue(part)
    this.lastSent = Date.now()
    this.heartbeat = undefined
  }

  /** Says that the model is still writing, though nothing of it can be sent. A silent server gets no such cover. */
  keepAlive(heartbeat: () => Part | undefined): void {
    this.heartbeat = heartbeat
    if (this.isOpen) this.timer ??= setTimeout(this.beat, Math.max(0, this.lastSent + HEARTBEAT_MS - Date.now()))
  }

  private readonly beat = () => {
    const { heartbeat } = this
    this.timer = undefined
    if (!heartbeat || this.isFull) return
    const silence = Date.now() - this.lastSent
    if (silence >= 0 && silence < HEARTBEAT_MS) return this.keepAlive(heartbeat)
    const part = heartbeat()
    if (part !== undefined) this.send(part)
  }

  /** Nothing may come between the last events, or after them. */
  stopBeating(): void {
    clearTimeout(this.timer)
    this.timer = undefined
  }

  /** Whether the reader has yet to take what was sent. A slow one must hold the model's stream back. */
  get isFull(): boolean {
    return this.isOpen && this.stream.desiredSize! <= 0
  }

  async drained(): Promise<void> {
    while (this.isFull) await new Promise<void>((resolve) => (this.wake = resolve))
    this.wake = undefined
  }

  close(): void {
    if (this.isOpen) this.stream.close()
    this.release()
  }

  /** The reader gets `error` as it is. */
  fail(error: unknown): void {
    if (this.isOpen) this.stream.error(error)
    this.release()
  }

  private stop(reason: unknown): void {
    this.controller.abort(reason)
    this.wake?.()
  }

  private readonly abort = () => {
    this.fail(this.outer?.reason)
    this.stop(this.outer?.reason)
  }

  private release(): void {
    this.isOpen = false
    this.stopBeating()
    this.outer?.removeEventListener('abort', this.abort)
  }
}
