// The ways to the model that are compared, and one turn through any of them.

import type { Dialect } from 'toolxml'
import { toolxmlFetch, type ToolxmlFetchOptions } from 'toolxml/openai'
import { type Ask, type ChatRequest, type Choice, choiceOf, type Message, type Served } from './endpoint'

export interface Arm {
  label: string
  /** Absent for the server's own tool calling, with no toolxml. */
  options?: ToolxmlFetchOptions
  ask: Ask
}

/** `plain`, `native`, `prompt` or `prompt:DIALECT`. */
export function armOf(label: string, ask: Ask): Arm {
  if (label === 'plain') return { label, ask }
  const [, mode, dialect] = /^(native$|prompt)(?::(.+))?$/.exec(label) ?? []
  if (!mode) throw new Error(`an arm is plain, native, prompt or prompt:DIALECT, not ${JSON.stringify(label)}`)
  const options = { mode, dialect: dialect as Dialect | undefined } as ToolxmlFetchOptions
  // Refuses an unknown dialect before the model has done any work.
  toolxmlFetch(options)
  return { label, options, ask }
}

export interface Turn {
  /** What the client got. Absent after an error. */
  message?: Message
  /** Each request that reached the server, by its last message, and the reply or the error. */
  attempts: { sent: Message; reply: Choice | string }[]
}

/** @param seeded Stands in for the model's first reply. */
export async function takeTurn({ options, ask }: Arm, request: ChatRequest, seeded?: Choice): Promise<Turn> {
  const attempts: Turn['attempts'] = []
  let outage: unknown
  async function server(_url: unknown, init?: RequestInit): Promise<Response> {
    const sent = (await new Response(init?.body).json()) as ChatRequest
    const served =
      seeded && attempts.length === 0
        ? completion(seeded)
        : await ask(sent).catch((error: unknown) => Promise.reject((outage = error)))
    attempts.push({ sent: sent.messages.at(-1)!, reply: choiceOf(served) ?? served.body })
    return new Response(served.body, { status: served.status, headers: { 'content-type': 'application/json' } })
  }

  const client = options ? toolxmlFetch({ ...options, fetch: server }) : server
  const response = await client('http://model.invalid/chat/completions', {
    method: 'POST',
    body: JSON.stringify(request),
  })
  // The adapter may answer for a retry that failed, which must not count against the model.
  if (outage) throw outage
  return { message: choiceOf({ status: response.status, body: await response.text() })?.message, attempts }
}

function completion(choice: Choice): Served {
  return { status: 200, body: JSON.stringify({ object: 'chat.completion', choices: [{ index: 0, ...choice }] }) }
}
