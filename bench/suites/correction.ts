import { deepStrictEqual, ok, strictEqual } from 'node:assert'
import { setImmediate } from 'node:timers/promises'
import { type CorrectionResult, XmlCorrectionPipeline, type XmlIssue } from 'toolxml'
import { jsonParseRow } from '../baselines'
import type { Figure, Row, Suite } from '../suite'
import { workloads } from '../workloads'

const REPLIES = 100_000
const FLOOR = 'JSON.parse, 4 KB'

const workload = workloads['4 KB']
const repairable = workload.reply.replace('</path>', '</pth>')
const unclosed = workload.reply.replace('</content>', '')
const cutOff = workload.reply.slice(0, -100)

function fourSteps(pipeline: XmlCorrectionPipeline, reply: string): string {
  return pipeline.apply(reply, pipeline.generate(pipeline.analyze(pipeline.detect(reply))))
}

function rows(): Row[] {
  const pipeline = new XmlCorrectionPipeline()
  const issues = pipeline.detect(cutOff)
  const guidance = pipeline.analyze(issues)
  return [
    jsonParseRow('4 KB', workload),
    {
      name: 'four steps, misspelt tag',
      run: () => fourSteps(pipeline, repairable),
      check: (message) => strictEqual(message, workload.reply),
      ratios: [{ to: FLOOR, atMost: 25 }],
    },
    {
      name: 'four steps, long value unclosed',
      run: () => fourSteps(pipeline, unclosed),
      check: (message: string) => deepStrictEqual(pipeline.correct(message).calls[0].args, workload.args),
      ratios: [{ to: FLOOR, atMost: 25 }],
    },
    {
      name: 'four steps, cut off',
      run: () => fourSteps(pipeline, cutOff),
      check: (message: string) => ok(message.includes('&lt;write_to_file>') && !message.includes('<')),
      ratios: [{ to: FLOOR, atMost: 25 }],
    },
    {
      name: 'correct, misspelt tag',
      run: () => pipeline.correct(repairable),
      check: ({ calls }: CorrectionResult) => deepStrictEqual(calls[0].args, workload.args),
      ratios: [{ to: FLOOR }],
    },
    {
      name: 'correct, cut off',
      run: () => pipeline.correct(cutOff),
      check: (result: CorrectionResult) => strictEqual(result.guidance, pipeline.generate(guidance)),
      ratios: [{ to: FLOOR }],
    },
    {
      name: 'detect, cut off',
      run: () => pipeline.detect(cutOff),
      check: (found: XmlIssue[]) => ok(found.some((issue) => issue.severity === 'high')),
      atMostMicroseconds: 100,
    },
    {
      name: 'analyze',
      run: () => pipeline.analyze(issues),
      check: ({ overallSeverity }) => strictEqual(overallSeverity, 'high'),
      atMostMicroseconds: 500,
    },
    {
      name: 'generate',
      run: () => pipeline.generate(guidance),
      check: (text: string) => ok(text.includes('write_to_file')),
      atMostMicroseconds: 1000,
    },
  ]
}

/** Each reply is a new string, and everything that keeps state is on. */
async function figures(): Promise<Figure[]> {
  const pipeline = new XmlCorrectionPipeline({
    model: { modelId: 'bench', adaptationEnabled: true },
    rules: [{ pattern: '// list' }],
    telemetryEnabled: true,
    performanceMonitoring: true,
  })
  const memoryAfter = async (replies: number) => {
    for (let index = 0; index < replies; index++) fourSteps(pipeline, `${index}\n${index % 2 ? cutOff : repairable}`)
    globalThis.gc!()
    await setImmediate()
    globalThis.gc!()
    return process.memoryUsage()
  }
  const start = await memoryAfter(0)
  const first = await memoryAfter(REPLIES)
  const second = await memoryAfter(REPLIES)
  const growth = (name: string, bytes: number): Figure => ({ name, value: bytes / 1e6, unit: 'MB', atMost: 5 })
  return [
    growth(
      'heap and external growth, 100,000 replies',
      first.heapUsed + first.external - start.heapUsed - start.external,
    ),
    growth('resident growth, the next 100,000', second.rss - first.rss),
  ]
}

export const suite: Suite = {
  title: 'Correction of a malformed 4 KB reply',
  rows,
  figures,
  notes: ['The four steps are `detect`, `analyze`, `generate` and `apply`, on a pipeline with no arguments.'],
}
