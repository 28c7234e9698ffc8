import { getSystemErrorMap } from 'node:util'

export const EXIT = {
  ok: 0,
  /** A call was meant, but is not safe to run. */
  retry: 1,
  /** The command could not do its work: bad arguments, or a file that cannot be read or written. */
  failure: 2,
  /** `check` only: the calls are safe, but needed a repair. */
  repaired: 3,
} as const

/** Something that the user can put right. It is printed without a stack. */
export class Failure extends Error {}

/** Words an error of the file system, such as `cannot read a.txt: no such file or directory`. */
export function fileFailure(verb: 'read' | 'write', name: string, error: unknown): Failure {
  if (error instanceof Failure) return error
  return new Failure(`cannot ${verb} ${name}: ${systemMessage(error as Error)}`)
}

export function systemMessage({ errno, message }: NodeJS.ErrnoException): string {
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message
}
