// Drives `runWithCorrection` against a real model, and prints how many turns end in a usable call.

import { appendFileSync, writeFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { runWithCorrection, type ToolCall, ToolParser, XmlCorrectionPipeline } from 'toolxml'
import { complete, type Endpoint } from './endpoint'
import { type Setting, settings, type Task } from './tasks'

const USAGE = `Usage: npm run e2e:live -- --url URL [options]

  --url URL          the base of an OpenAI-compatible API, such as http://127.0.0.1:8080/v1
  --model NAME       the model, if the endpoint serves several
  --temperature N    default 0.8
  --max-tokens N     default 120
  --attempts N       maxCorrectionAttempts, default 3
  --seed N           default 1
  --log FILE         writes each conversation as a line of JSON

A key, if the endpoint needs one, is read from TOOLXML_LIVE_API_KEY.`

const TIMEOUT_MS = 10 * 60_000

interface Turn {
  /** What it took to get a call, if one came. */
  by: 'strict' | 'repair' | 'retry' | 'none'
  /** The first call names the task's tool and holds its words. */
  right: boolean
  reason: string
  totalMs: number
  modelMs: number
}

function readOptions() {
  const text = { type: 'string' } as const
  const { values } = parseArgs({
    options: { url: text, model: text, temperature: text, 'max-tokens': text, attempts: text, seed: text, log: text },
  })
  if (!values.url) throw new Error(`name an endpoint with --url\n\n${USAGE}`)
  const number = (name: keyof typeof values, fallback: number) => {
    const value = Number(values[name] ?? fallback)
    if (!(value >= 0)) throw new Error(`--${name} must be a number from 0 up`)
    return value
  }
  const endpoint: Endpoint = {
    url: values.url,
    model: values.model,
    apiKey: process.env.TOOLXML_LIVE_API_KEY,
    temperature: number('temperature', 0.8),
    maxTokens: number('max-tokens', 120),
  }
  return { endpoint, attempts: number('attempts', 3), seed: number('seed', 1), log: values.log }
}

function opening({ role, tools, dialect, example: [request, call] }: Setting) {
  const parser = new ToolParser({ tools })
  return [
    { role: 'system', content: `${role} Always reply with a tool call.\n\n${parser.prompt({ dialect })}` },
    { role: 'user', content: request },
    { role: 'assistant', content: parser.render(call, { dialect }) },
  ]
}

function isRight(call: ToolCall | undefined, [, tool, ...words]: Task): boolean {
  const values = JSON.stringify(Object.values(call?.args ?? {})).toLowerCase()
  return call?.name === tool && words.every((word) => values.includes(word.toLowerCase()))
}

async function runTasks({ endpoint, attempts, seed, log }: ReturnType<typeof readOptions>): Promise<Turn[]> {
  const turns: Turn[] = []
  if (log) writeFileSync(log, '')
  for (const setting of settings) {
    const { tools, dialect } = setting
    const pipeline = new XmlCorrectionPipeline({ tools, maxCorrectionAttempts: attempts })
    const messages = opening(setting)
    for (const task of setting.tasks) {
      let modelMs = 0
      const started = performance.now()
      const result = await runWithCorrection({
        pipeline,
        messages: [...messages, { role: 'user', content: task[0] }],
        requireCall: true,
        timeoutMs: TIMEOUT_MS,
        async generate(history, { signal, attempt }) {
          const asked = performance.now()
          const reply = await complete(endpoint, history, seed * 10_000 + turns.length * 100 + attempt, signal)
          modelMs += performance.now() - asked
          return reply
        },
      })
      const totalMs = performance.now() - started
      const { calls, reason } = result
      const firstTry = calls.some((call) => call.repaired) ? 'repair' : 'strict'
      const by = reason !== 'call' ? 'none' : result.attempts > 1 ? 'retry' : firstTry
      const turn: Turn = { by, right: isRight(calls[0], task), reason, totalMs, modelMs }
      turns.push(turn)
      console.error(`${String(turns.length).padStart(2)} ${dialect.padEnd(6)} ${by.padEnd(6)} ${task[0]}`)
      if (log)
        appendFileSync(log, `${JSON.stringify({ ...turn, history: result.fullHistory.slice(messages.length) })}\n`)
    }
  }
  return turns
}

function report(turns: Turn[]): void {
  const share = (part: Turn[], whole: Turn[]) =>
    `${part.length} of ${whole.length} (${whole.length ? Math.round((100 * part.length) / whole.length) : 0}%)`
  const having = (...ways: Turn['by'][]) => turns.filter(({ by }) => ways.includes(by))
  const row = (usable: Turn[]) => ({
    'usable call': share(usable, turns),
    'and the right one': share(
      usable.filter(({ right }) => right),
      turns,
    ),
  })
  console.table({
    'strict parser': row(having('strict')),
    'with repair': row(having('strict', 'repair')),
    'with repair and retries': row(having('strict', 'repair', 'retry')),
  })

  console.log(`Loops that asked again and ended in a call: ${share(having('retry'), having('retry', 'none'))}`)
  for (const reason of new Set(having('none').map((turn) => turn.reason))) {
    console.log(`Ended by ${reason}: ${turns.filter((turn) => turn.reason === reason).length}`)
  }
  const totalMs = turns.reduce((sum, turn) => sum + turn.totalMs, 0)
  const ownMs = totalMs - turns.reduce((sum, turn) => sum + turn.modelMs, 0)
  const [own, total] = [(ownMs / turns.length).toFixed(2), (totalMs / turns.length).toFixed(0)]
  console.log(`toolxml's share of a turn: ${own} ms of ${total} ms (${((100 * ownMs) / totalMs).toPrecision(2)}%)`)
}

async function main(): Promise<void> {
  if (process.argv.includes('--help')) console.log(USAGE)
  else report(await runTasks(readOptions()))
}

main().catch((error: Error) => {
  console.error(`e2e:live: ${error.message}`)
  process.exitCode = 1
})
