/** As many as the SDK makes by default. */
const RETRY_DELAYS_MS = [500, 2000]
const MAX_RETRY_DELAY_MS = 60_000

/** The SDK retries only the request that opens a stream, so a later attempt's is retried here. */
export async function withRetries<T>(request: () => PromiseLike<T>, signal: AbortSignal): Promise<T> {
  for (const fallback of RETRY_DELAYS_MS) {
    try {
      return await request()
    } catch (error) {
      const { isRetryable, responseHeaders = {} } = Object(error)
      if (isRetryable !== true) throw error
      const asked = Number(responseHeaders['retry-after-ms'] ?? responseHeaders['retry-after'] * 1000)
      await pause(asked >= 0 && asked <= MAX_RETRY_DELAY_MS ? asked : fallback, signal)
      signal.throwIfAborted()
    }
  }
  return request()
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer)
      signal.removeEventListener('abort', end)
      resolve()
    }
    const timer = setTimeout(end, signal.aborted ? 0 : ms)
    signal.addEventListener('abort', end)
  })
}
