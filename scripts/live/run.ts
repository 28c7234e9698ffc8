// `npm run e2e:live`: the same tasks on a real model, with toolxml and without.

import { writeFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { armOf } from './arms'
import { EXTRAS, measure } from './compare'
import { connect } from './endpoint'
import { report } from './report'
import { HALVES } from './tasks'

const DEFAULTS = {
  half: 'held-out',
  arms: 'plain,native,prompt,prompt:xml,prompt:json',
  extras: 'faults',
  'max-tokens': '80',
}

const USAGE = `Usage: npm run e2e:live -- --url URL [options]

  --url URL        the base of an OpenAI-compatible API, such as http://127.0.0.1:8080/v1
  --model NAME     the model, if the endpoint serves several
  --half NAME      tuning, on which to choose wording, or held-out, the default
  --arms LIST      plain is the server's own tool calling. Default: ${DEFAULTS.arms}
  --extras LIST    faults: seeds a fault in each right call, the default
                   hint: answers the same faults with one fixed sentence
                   situations: stalls, repeats and tool choices
                   none: the tasks alone
  --max-tokens N   default ${DEFAULTS['max-tokens']}
  --cache FILE     saves each response under its model and request, and asks for none that it holds.
                   It needs --model. With no --url, the run is replayed from it
  --log FILE       writes every reply, as JSON

The arms run at once, so give a local server a slot for each. The temperature is 0.
A key, if the endpoint needs one, is read from TOOLXML_LIVE_API_KEY.`

function oneOf<Name extends string>(option: string, value: string, names: readonly Name[]): Name {
  if (names.includes(value as Name)) return value as Name
  throw new Error(`--${option} takes ${names.join(', ')}, not ${JSON.stringify(value)}`)
}

function readOptions() {
  const text = { type: 'string' } as const
  const options = { url: text, model: text, half: text, arms: text, extras: text, cache: text, log: text }
  const values = { ...DEFAULTS, ...parseArgs({ options: { ...options, 'max-tokens': text } }).values }
  const { url, model, cache, log } = values
  if (!url && !cache) throw new Error(`name an endpoint with --url\n\n${USAGE}`)
  if (cache && !model) throw new Error("--cache needs --model, or one model's replies would pass for another's")
  const maxTokens = Number(values['max-tokens'])
  if (!Number.isInteger(maxTokens) || maxTokens < 1) throw new Error('--max-tokens must be a whole number from 1 up')
  const ask = connect({ url, model, cache, maxTokens, apiKey: process.env.TOOLXML_LIVE_API_KEY })
  return {
    arms: values.arms.split(',').map((label) => armOf(label, ask)),
    half: HALVES[oneOf('half', values.half, ['tuning', 'held-out'])],
    extras: values.extras.split(',').map((extra) => oneOf('extras', extra, [...EXTRAS, 'none'])),
    log,
  }
}

async function main(): Promise<void> {
  if (process.argv.includes('--help')) return console.log(USAGE)
  const { arms, half, extras, log } = readOptions()
  const results = await Promise.all(arms.map((arm) => measure(arm, half, extras)))
  console.log(report(results))
  if (log) writeFileSync(log, JSON.stringify(results, null, 1))
}

main().catch((error: Error) => {
  console.error(`e2e:live: ${error.message}`)
  process.exitCode = 1
})
