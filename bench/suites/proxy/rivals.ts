import type { ChildProcess } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { buildSync } from 'esbuild'
import { freePort, startProgram, startServer } from '../../../scripts/proxy/processes'

const FOLDER = resolve('target/bench')

export interface Gateway {
  url: string
  child: ChildProcess
  key?: string
}

export function startPipe(upstream: string): Promise<Gateway> {
  const outfile = `${FOLDER}/pipe.cjs`
  buildSync({ entryPoints: ['bench/suites/proxy/pipe.ts'], outfile, format: 'cjs' })
  return startServer([outfile, upstream])
}

/** One worker, with no database or logging. It does not start without a key of its own. */
export async function startLiteLlm(upstream: string): Promise<Gateway> {
  const litellm_params = { model: 'openai/local', api_base: `${upstream}/v1`, api_key: 'none' }
  const config = `${FOLDER}/litellm.yaml`
  mkdirSync(FOLDER, { recursive: true })
  writeFileSync(config, JSON.stringify({ model_list: [{ model_name: 'local', litellm_params }] }))
  const port = await freePort()
  const url = `http://127.0.0.1:${port}`
  const key = `sk-${randomBytes(32).toString('hex')}`
  const offline = { LITELLM_LOCAL_MODEL_COST_MAP: 'True', LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: 'True' }
  const env = {
    PATH: process.env.PATH,
    HOME: FOLDER,
    LITELLM_MASTER_KEY: key,
    LITELLM_MODE: 'PRODUCTION',
    LITELLM_LOG: 'ERROR',
    ...offline,
  }
  const args = ['--config', config, '--host', '127.0.0.1', '--port', port, '--telemetry', 'False']
  return { url, key, child: await startProgram('litellm', args, `${url}/health/liveliness`, env) }
}
