import { deepStrictEqual } from 'node:assert'
import { spawnSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type CorrectionResult, presets, XmlCorrectionPipeline, type XmlCorrectionOptions } from 'toolxml'
import { subscribe } from 'toolxml/telemetry'
import type { Figure, Row, Suite } from '../suite'
import { workloads } from '../workloads'

const EVENTS = 1_000_000
const BASELINE = 'correct, with the recorder taken out'
/** What two rows that run the same code differ by. */
const NOISE = 1.05

function pipeline(options?: XmlCorrectionOptions): XmlCorrectionPipeline {
  return new XmlCorrectionPipeline({ tools: presets.cline, ...options })
}

/** The small call is the worst case: the cost of telemetry does not grow with a reply. */
function row(name: string, subject: XmlCorrectionPipeline, atMost?: number): Row {
  const { reply, args } = workloads.small
  return {
    name,
    run: () => subject.correct(reply),
    check: ({ calls }: CorrectionResult) => deepStrictEqual(calls[0].args, args),
    ratios: name === BASELINE ? [] : [{ to: BASELINE, atMost }],
  }
}

function rows(): Row[] {
  // Somebody listens throughout, so "off" is the pipeline's setting and not an empty channel.
  subscribe(() => {})
  return [
    row(BASELINE, Object.assign(pipeline(), { recorder: { now: () => 0, reply() {} } })),
    row('telemetry off', pipeline(), NOISE),
    row('telemetry on', pipeline({ telemetryEnabled: true })),
    row('telemetry on, with timings', pipeline({ telemetryEnabled: true, performanceMonitoring: true })),
  ]
}

/** A month of events in which every name and timing differs, so that nothing is small by repetition. */
function writeEvents(path: string): void {
  for (let start = 0; start < EVENTS; start += 10_000) {
    const lines = Array.from({ length: 10_000 }, (_, offset) => {
      const n = start + offset
      const names = {
        model: `model-${n}`,
        variant: `variant-${n % 1000}`,
        tool: `tool_${n}`,
        issueTypes: [`type_${n % 997}`],
      }
      const kind = n % 4 === 0 ? { type: 'loop', reason: 'call' } : { type: 'reply', repaired: n % 7 === 0 }
      const timings = { totalMs: 10 ** (8 * Math.random() - 3) }
      return JSON.stringify({
        version: 1,
        time: 1.7e12 + n * 2600,
        outcome: 'call',
        attempt: 1,
        ...kind,
        ...names,
        timings,
      })
    })
    appendFileSync(path, `${lines.join('\n')}\n`)
  }
}

function figures(): Figure[] {
  const folder = mkdtempSync(join(tmpdir(), 'toolxml-bench-'))
  try {
    const events = join(folder, 'events.jsonl')
    writeEvents(events)
    const probe =
      "data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))"
    const command = [join(__dirname, '../../dist/cli/index.js'), 'report', events, '--json', '-o', `${events}.html`]
    const { stdout, stderr } = spawnSync(process.execPath, ['--import', probe, ...command], {
      encoding: 'utf8',
      maxBuffer: Infinity,
    })
    deepStrictEqual(JSON.parse(stdout).events, EVENTS)
    const usage: NodeJS.ResourceUsage = JSON.parse(stderr)
    return [
      { name: 'report of a million events: the file', value: statSync(events).size / 1e6, unit: 'MB' },
      {
        name: 'report of a million events: peak resident memory',
        value: (usage.maxRSS * 1024) / 1e6,
        unit: 'MB',
        atMost: 200,
      },
      {
        name: 'report of a million events: CPU time',
        value: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
        unit: 's',
      },
    ]
  } finally {
    rmSync(folder, { recursive: true })
  }
}

export const suite: Suite = { title: 'Telemetry and the report', rows, figures }
