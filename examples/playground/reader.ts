// The parser runs in a worker, so no key waits for it.

import { type Answer, failure, type Work } from './types'

/** `worker/index.ts`, bundled. A page that is opened from the disk may not load a worker by its path. */
declare const WORKER_SOURCE: string

const worker = new Worker(URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' })))

const crash = new Promise<Answer>((resolve) =>
  worker.addEventListener('error', ({ message }) =>
    resolve(failure('toolxml cannot run in this browser', message ?? 'It needs workers and WebAssembly.')),
  ),
)

/** Wait for one answer before asking for the next. */
export function read(work: Work): Promise<Answer> {
  return new Promise((resolve) => {
    worker.addEventListener('message', ({ data }) => resolve(data), { once: true })
    worker.postMessage(work, {})
    void crash.then(resolve)
  })
}
