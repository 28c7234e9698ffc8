// A scripted day of traffic, through real rollouts and correction loops, on a simulated clock. In the afternoon the
// first model's replies start to be cut off, which the canary, with its single attempt, cannot recover from. The
// variant with a new prompt makes half as many faults.

import { presets, runWithCorrection, type Tool } from 'toolxml'
import { type Alert, Rollout } from 'toolxml/rollout'

export const DAY_START = Date.UTC(2025, 2, 3)
export const HOUR_MS = 3_600_000
export const OUTAGE = { from: DAY_START + 14 * HOUR_MS, to: DAY_START + 17 * HOUR_MS }

/** A reply, with what the policy says of it. */
export interface Script {
  text: string
  verdict: 'sound' | 'repairable' | 'unsafe' | 'text'
  tool?: string
  issueType?: string
  /** Why an unsafe one fails. */
  cause?: string
  finishReason?: string
}

const CUT: Script = {
  text: '<write_to_file>\n<path>a.ts</path>\n<content>const a',
  finishReason: 'length',
  verdict: 'unsafe',
  tool: 'write_to_file',
  issueType: 'incomplete_param',
  cause: 'cut',
}

const SOUND: Script[] = [
  { text: '<read_file><path>a.ts</path></read_file>', verdict: 'sound', tool: 'read_file' },
  { text: '<execute_command><command>ls</command></execute_command>', verdict: 'sound', tool: 'execute_command' },
  {
    text: '<write_to_file><path>a.ts</path><content>a</content></write_to_file>',
    verdict: 'sound',
    tool: 'write_to_file',
  },
  { text: 'All done.', verdict: 'text' },
]

const FAULTY: Script[] = [
  {
    text: '<read_file>\n<path>a.ts\n</read_file>',
    verdict: 'repairable',
    tool: 'read_file',
    issueType: 'missing_closing_tag',
  },
  {
    text: '<write_to_file>\n<path>a.ts</path>\n<content>a</content>',
    verdict: 'repairable',
    tool: 'write_to_file',
    issueType: 'missing_closing_tag',
  },
  {
    text: '<execute_command>\n<command>ls</ command>\n</execute_command>',
    verdict: 'repairable',
    tool: 'execute_command',
    issueType: 'extra_whitespace',
  },
  {
    text: '<tool_call>{"name": "read_file", "arguments": {"path": "a.ts",}}</tool_call>',
    verdict: 'repairable',
    tool: 'read_file',
    issueType: 'malformed_json',
  },
  {
    text: '<read_file><path>a.ts</path><start_line>top</start_line></read_file>',
    verdict: 'unsafe',
    tool: 'read_file',
    issueType: 'invalid_value',
    cause: 'invalid_value',
  },
  {
    text: '<write_to_file><path>a.ts</path></write_to_file>',
    verdict: 'unsafe',
    tool: 'write_to_file',
    issueType: 'incomplete_param',
    cause: 'missing_argument',
  },
  CUT,
]

export interface FleetOptions {
  /** Each is sloppier than the one before. */
  models: string[]
  turns: number
  extraTools?: Tool[]
  extraFaults?: Script[]
}

/** What the script did in one turn, noted apart from the telemetry. */
export interface Turn {
  time: number
  model: string
  variant: string
  replies: Script[]
}

export async function runFleet({ models, turns, extraTools = [], extraFaults = [] }: FleetOptions) {
  const alerts: Alert[] = []
  const ledger: Turn[] = []
  const faults = [...FAULTY, ...extraFaults]
  const rollouts = models.map(
    (modelId) =>
      new Rollout({
        config: {
          tools: [...presets.cline, ...extraTools],
          model: { modelId },
          telemetryEnabled: true,
          performanceMonitoring: true,
        },
        variants: {
          control: { weight: 80 },
          canary: { weight: 10, config: { maxCorrectionAttempts: 1 } },
          'new prompt': { weight: 10 },
        },
        alerts: [
          {
            variant: 'canary',
            of: 'loop',
            failureRate: 0.3,
            windowMs: 2 * HOUR_MS,
            rollback: true,
            onAlert: (alert) => alerts.push(alert),
          },
        ],
      }),
  )

  const random = seeded(1)
  const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)]
  const clock = simulatedClock()
  try {
    for (let turn = 0; turn < turns; turn++) {
      // Traffic swells towards noon.
      const share = turn / turns
      const time = (clock.time = Math.floor(DAY_START + 24 * HOUR_MS * (share + Math.sin(2 * Math.PI * share) / 12)))
      const index = Math.floor(random() ** 1.5 * models.length)
      const user = `user-${Math.floor(random() * 5000)}`
      const cutRate = index === 0 && time >= OUTAGE.from && time < OUTAGE.to ? 0.45 : 0
      const replies: Script[] = []
      const variant = rollouts[index].variantFor(user)
      const faultRate = (variant === 'new prompt' ? 0.04 : 0.08) * (index + 1)
      ledger.push({ time, model: models[index], variant, replies })
      await runWithCorrection({
        messages: [],
        pipeline: rollouts[index].pipelineFor(user),
        generate() {
          clock.waitedMs += 400 - 700 * Math.log(random())
          replies.push(random() < cutRate ? CUT : pick(random() < faultRate ? faults : SOUND))
          return replies.at(-1)!
        },
      })
    }
  } finally {
    clock.restore()
  }
  return { alerts, ledger, rollouts }
}

/** The date is the script's. The stopwatch is the real one, plus the time that the models are said to have taken. */
function simulatedClock() {
  const [date, stopwatch] = [Date.now, performance.now.bind(performance)]
  const clock = {
    time: DAY_START,
    waitedMs: 0,
    restore() {
      Date.now = date
      performance.now = stopwatch
    },
  }
  Date.now = () => clock.time
  performance.now = () => stopwatch() + clock.waitedMs
  return clock
}

/** Park and Miller's generator: numbers above 0 and below 1. */
function seeded(seed: number): () => number {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
}
