// `npm run e2e:agents` runs each agent that is on the PATH against a faulty scripted model, without the proxy and
// through it. `npm run e2e:agents -- pi codex` runs the ones named, and `--verbose` prints what they print.

import { spawnSync } from 'node:child_process'
import { isDeepStrictEqual, parseArgs } from 'node:util'
import { markdownTable, Targets } from '../figures'
import { isOnPath, startProxy } from '../proxy/processes'
import { type Agent, AGENTS } from './agents'
import { BROKEN_MARK, FILES, LAST_WORDS, startModel, TASK } from './model'
import { type Run, runAgent } from './run'

interface Trial {
  name: string
  isProxied: boolean
  isHopeless: boolean
  expected: string
  holds(run: Run, requests: string[]): boolean
}

const TRIALS: Trial[] = [
  {
    name: 'without the proxy',
    isProxied: false,
    isHopeless: false,
    expected: 'fails the task',
    holds: ({ files }, requests) => requests.length > 0 && !('two.txt' in files),
  },
  {
    name: 'through it',
    isProxied: true,
    isHopeless: false,
    expected: 'finishes',
    holds: ({ exitCode, files, output }, requests) =>
      exitCode === 0 &&
      isDeepStrictEqual(files, FILES) &&
      output.includes(LAST_WORDS) &&
      !requests.at(-1)!.includes(BROKEN_MARK),
  },
  {
    name: 'if every call is broken',
    isProxied: true,
    isHopeless: true,
    expected: 'fails and says why',
    holds: ({ exitCode, files, output }) =>
      Boolean(exitCode) && isDeepStrictEqual(files, {}) && output.includes('no safe tool call'),
  },
]

const { values, positionals: asked } = parseArgs({ allowPositionals: true, options: { verbose: { type: 'boolean' } } })
const targets = new Targets()

async function attempt(agent: Agent, trial: Trial): Promise<string> {
  const model = await startModel(agent, trial.isHopeless)
  const proxy = trial.isProxied ? await startProxy(model.url) : undefined
  const run = await runAgent(agent, (proxy ?? model).url, TASK)
  proxy?.child.kill('SIGKILL')
  model.close()
  const holds = trial.holds(run, model.requests)
  const cell = holds ? trial.expected : 'UNEXPECTED'
  console.error(`${agent.name}, ${trial.name}: ${cell}`)
  if (!holds) targets.fail(`${agent.name}, ${trial.name}`, `expected that it ${trial.expected}`)
  if (!holds || values.verbose) {
    const facts = `exit code ${run.exitCode}, ${model.requests.length} requests, files ${JSON.stringify(run.files)}`
    console.error(`${facts}\n${run.output}${proxy?.output.stderr ?? ''}`)
  }
  return cell
}

function isInstalled({ command }: Agent): boolean {
  return command === 'python3' ? spawnSync(command, ['-c', 'import openai']).status === 0 : isOnPath(command)
}

async function main(): Promise<void> {
  for (const name of asked.filter((each) => !AGENTS.some(({ command }) => command === each))) {
    targets.fail(name, `the agents are ${AGENTS.map(({ command }) => command).join(', ')}`)
  }
  const lines: string[][] = []
  const protocols = new Set<string>()
  for (const agent of AGENTS.filter(({ command }) => asked.length === 0 || asked.includes(command))) {
    const cells = [agent.name, agent.protocol]
    lines.push(cells)
    if (isInstalled(agent)) {
      protocols.add(agent.protocol)
      for (const trial of TRIALS) cells.push(await attempt(agent, trial))
    } else {
      cells.push(`not run: ${agent.install}`)
      if (asked.length > 0) targets.fail(agent.name, 'it is not on the PATH')
    }
  }
  console.log(markdownTable(['agent', 'protocol', ...TRIALS.map(({ name }) => name)], lines))
  for (const protocol of asked.length > 0 ? [] : new Set(AGENTS.map((agent) => agent.protocol))) {
    if (!protocols.has(protocol)) targets.fail(protocol, 'no agent that speaks it is on the PATH')
  }
  targets.finish()
}

// So that the `exit` listeners stop what was started.
process.on('SIGINT', () => process.exit(130))
void main()
