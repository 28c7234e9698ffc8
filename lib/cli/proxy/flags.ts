// The flags of `toolxml proxy`, checked and turned into the server's options.

import { XmlCorrectionPipeline } from '../../correction/pipeline'
import { DIALECTS } from '../../parser/dialect-names'
import { Failure } from '../failure'
import { choiceOf, fencesOf, type Flags, wholeNumberOf } from '../flags'
import { logTurn } from './log'

const EXAMPLE = 'such as --upstream http://127.0.0.1:8080'

export function readFlags(flags: Flags) {
  const { host = '127.0.0.1', port = '8787', attempts = '3' } = flags
  // Node takes an empty host for every address of the machine.
  if (host.trim() === '') throw new Failure('--host is empty: give an address, such as 127.0.0.1')
  const pipeline = new XmlCorrectionPipeline({
    // Each request brings its own.
    tools: [],
    parserOptions: { fences: fencesOf(flags) },
    maxCorrectionAttempts: wholeNumberOf('attempts', attempts, 1, 100),
    shadow: flags.shadow,
    telemetryEnabled: flags.events !== undefined,
    performanceMonitoring: flags.events !== undefined,
  })
  return {
    host,
    port: wholeNumberOf('port', port, 0, 65_535),
    upstream: upstreamOf(flags.upstream),
    allowedHosts: [host, ...(flags['allow-host'] ?? []).map(hostnameOf)].map((name) => name.toLowerCase()),
    adapter: {
      pipeline,
      mode: choiceOf('mode', flags.mode, ['native', 'prompt']),
      dialect: choiceOf('dialect', flags.dialect, DIALECTS),
      stalls: choiceOf('stalls', flags.stalls, ['pass', 'ask']),
      repeats: choiceOf('repeats', flags.repeats, ['pass', 'tell']),
      onReport: logTurn,
    },
  }
}

/** No message quotes the URL, which may hold a key. */
function upstreamOf(given?: string): URL {
  if (given === undefined) throw new Failure(`proxy needs the URL of the model's server, ${EXAMPLE}`)
  if (!/^https?:\/\//i.test(given) || !URL.canParse(given)) {
    throw new Failure(`--upstream is not an http or https URL: give one ${EXAMPLE}`)
  }
  const url = new URL(given)
  if (url.username || url.password || url.search || url.hash) {
    throw new Failure('--upstream takes no user, password, query or fragment: the client sends its own key and query')
  }
  return url
}

function hostnameOf(given: string): string {
  if (/^[\w.-]+$/.test(given)) return given
  throw new Failure(`--allow-host takes one name with no port, such as proxy.internal, not "${given}"`)
}
