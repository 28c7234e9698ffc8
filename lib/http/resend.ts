// A server may close a connection that it had offered to keep, as llama.cpp does after every stream. A request that is
// sent on it just then fails unread.

/** A request that fails later than this has reached the server, which may have acted on it. */
const AT_ONCE_MS = 2000

/** Sends once more if the first try fails at once, and `mayBeUnread`. */
export async function withResend<Result>(
  send: (isSecond: boolean) => Promise<Result>,
  mayBeUnread: () => boolean,
): Promise<Result> {
  const start = Date.now()
  try {
    return await send(false)
  } catch (error) {
    if (Date.now() - start > AT_ONCE_MS || !mayBeUnread()) throw error
    return send(true)
  }
}
