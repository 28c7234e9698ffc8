// The proxy as a process, beside a bare pipe and LiteLLM, on one scripted model. The figures are read from /proc.

import { readFileSync } from 'node:fs'
import { gathering, type Load, load, requestBody, startModel } from '../../scripts/proxy/load'
import { isOnPath, startProxy } from '../../scripts/proxy/processes'
import type { Figure, Suite } from '../suite'
import { type Gateway, startLiteLlm, startPipe } from './proxy/rivals'

type Model = Awaited<ReturnType<typeof startModel>>

const WORDS = 200
const GAP_MS = 10
const AT_ONCE = 50
const STREAMS = 1000
const REQUESTS = 20_000
const MS_PER_TICK = 10
const hasLiteLlm = isOnPath('litellm')

/** User and system time, of all threads. */
function cpuMs({ child }: Gateway): number {
  const fields = readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(') ')[1].split(' ')
  return (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK
}

function megabytes({ child }: Gateway, field: 'VmRSS' | 'VmHWM'): number {
  const status = readFileSync(`/proc/${child.pid}/status`, 'utf8')
  return (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)![1]) * 1024) / 1e6
}

async function using<Result>(starting: Promise<Gateway>, work: (gateway: Gateway) => Promise<Result>): Promise<Result> {
  const gateway = await starting
  return work(gateway).finally(() => gateway.child.kill('SIGKILL'))
}

async function soundLoad({ url, key }: Gateway, options: Load): Promise<void> {
  const [error] = await load(url, { ...options, key })
  if (error) throw error
}

/** Milliseconds for a request, after as many again have warmed the process. */
async function cpuOf(model: Model, gateway: Gateway, count: number): Promise<{ paced: number; atOnce: number }> {
  const measure = async (gapMs: number) => {
    model.script = { words: WORDS, gapMs }
    const before = cpuMs(gateway)
    await soundLoad(gateway, { count, atOnce: AT_ONCE, words: WORDS })
    return (cpuMs(gateway) - before) / count
  }
  await measure(1)
  return { paced: await measure(GAP_MS), atOnce: await measure(0) }
}

async function cpuFigures(model: Model): Promise<Figure[]> {
  const pipe = await using(startPipe(model.url), (gateway) => cpuOf(model, gateway, 400))
  const ours = await using(startProxy(model.url), (gateway) => cpuOf(model, gateway, 400))
  const lite = hasLiteLlm && (await using(startLiteLlm(model.url), (gateway) => cpuOf(model, gateway, AT_ONCE)))
  return (['paced', 'atOnce'] as const).flatMap((way) => {
    const name = way === 'paced' ? 'CPU for a streamed request' : 'CPU when the reply comes at once'
    const beside = (rival: string, theirs: number, atMost: number): Figure[] => [
      { name: `${name}: ${rival}`, value: theirs, unit: 'ms' },
      { name: `${name}, to ${rival}`, value: ours[way] / theirs, unit: 'times', ...(way === 'paced' && { atMost }) },
    ]
    return [
      { name, value: ours[way], unit: 'ms' },
      ...beside('a bare pipe', pipe[way], 2),
      ...(lite ? beside('LiteLLM', lite[way], 0.2) : []),
    ]
  })
}

async function crowdFigures(model: Model, proxy: Gateway): Promise<Figure[]> {
  const { midway, isFull } = gathering(STREAMS)
  model.script = { words: WORDS, gapMs: GAP_MS, midway }
  const errors = await load(proxy.url, { count: STREAMS, atOnce: STREAMS, words: WORDS })
  if (!isFull()) throw new Error(`${STREAMS} streams were never open at once. ${errors[0]?.message ?? ''}`)
  return [
    { name: '1,000 streams at once: peak memory', value: megabytes(proxy, 'VmHWM'), unit: 'MB', atMost: 300 },
    { name: '1,000 streams at once: lost or mixed', value: errors.length, unit: 'streams', atMost: 0 },
  ]
}

async function enduranceFigures(model: Model, proxy: Gateway): Promise<Figure[]> {
  model.script = { words: 5, gapMs: 0 }
  const samples: number[] = []
  const onEnd = (ended: number) => ended % 100 === 0 && samples.push(megabytes(proxy, 'VmRSS'))
  await soundLoad(proxy, { count: REQUESTS, atOnce: 20, words: 5, onEnd })
  const quarter = samples.length / 4
  const [early, late] = [1, 3].map(
    (place) => samples.slice(place * quarter, (place + 1) * quarter).toSorted((a, b) => a - b)[quarter / 2],
  )
  return [
    { name: '20,000 requests: median memory in the last quarter', value: late, unit: 'MB' },
    { name: '20,000 requests: growth since the second quarter', value: late - early, unit: 'MB', atMost: 10 },
  ]
}

async function figures(): Promise<Figure[]> {
  if (process.platform !== 'linux') throw new Error('The proxy suite reads /proc, and so needs Linux.')
  const model = await startModel({ words: WORDS, gapMs: 0 })
  try {
    return [
      ...(await cpuFigures(model)),
      ...(await using(startProxy(model.url), (proxy) => crowdFigures(model, proxy))),
      ...(await using(startProxy(model.url), (proxy) => enduranceFigures(model, proxy))),
    ]
  } finally {
    model.close()
  }
}

const notes = [
  `A request is ${Math.round(requestBody(0).length / 1000)} KB with 12 tools. Its reply is ${WORDS} events of prose and a sound call, ${GAP_MS} ms apart, with ${AT_ONCE} streams open.`,
  ...(hasLiteLlm
    ? []
    : [
        "LiteLLM was NOT measured, since `litellm` is not on the PATH. To get it: `pip install 'litellm[proxy]'`, in a virtual environment.",
      ]),
]

export const suite: Suite = { title: 'The proxy', rows: () => [], figures, notes }
