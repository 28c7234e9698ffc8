import { wrongType } from '../checks'
import { OTHER } from './bounded-map'
import type { GuardOptions } from './guard'
import { subscribe, type Subscription } from './subscribe'

type Attributes = Record<string, string | boolean>

interface InstrumentOptions {
  description: string
  unit: string
  advice?: { explicitBucketBoundaries: number[] }
}

/** The part of OpenTelemetry's `Meter` that is used. Spelt out, so that these types need no optional peer. */
export interface Meter {
  createCounter(name: string, options: InstrumentOptions): { add(value: number, attributes: Attributes): void }
  createHistogram(name: string, options: InstrumentOptions): { record(value: number, attributes: Attributes): void }
}

export interface OpenTelemetryOptions extends GuardOptions {
  /** Default: the meter `toolxml` of the global provider, which must be registered first. */
  meter?: Meter
}

// The SDK's default buckets start at 5 s in this unit, where a reply takes microseconds.
const REPLY_SECONDS = [1e-6, 2.5e-6, 5e-6, 1e-5, 2.5e-5, 5e-5, 1e-4, 2.5e-4, 5e-4, 1e-3, 2.5e-3, 0.01, 0.1, 1]
const LOOP_SECONDS = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160]
const ATTEMPTS = [1, 2, 3, 4, 5, 10]
const MAX_TOOL_LABELS = 100

/** Records every event as OpenTelemetry metrics. Where they go is up to the SDK that the host has set up. */
export function openTelemetrySink(options: OpenTelemetryOptions = {}): Subscription {
  const meter = options.meter ?? globalMeter()
  if (typeof meter.createCounter !== 'function') throw wrongType('meter', 'an OpenTelemetry Meter', meter)
  const counter = (name: string, unit: string, description: string) => meter.createCounter(name, { unit, description })
  const histogram = (name: string, unit: string, description: string, explicitBucketBoundaries: number[]) =>
    meter.createHistogram(name, { unit, description, advice: { explicitBucketBoundaries } })

  const replies = counter('toolxml.replies', '{reply}', 'Replies read')
  const issues = counter('toolxml.issues', '{reply}', 'Replies that had an issue of a type')
  const loops = counter('toolxml.loops', '{loop}', 'Correction loops that ended')
  const attempts = histogram('toolxml.loop.attempts', '{attempt}', 'Times that a loop asked the model', ATTEMPTS)
  const durations = {
    reply: histogram('toolxml.reply.duration', 's', 'Time spent reading and correcting a reply', REPLY_SECONDS),
    loop: histogram('toolxml.loop.duration', 's', 'Time of a whole loop, the model included', LOOP_SECONDS),
  }

  const toolLabel = toolLabels()

  return subscribe((event) => {
    const origin = known({ 'gen_ai.request.model': event.model, variant: event.variant, shadow: event.shadow })
    if (event.timings) durations[event.type].record(event.timings.totalMs / 1000, origin)
    if (event.type === 'loop') {
      loops.add(1, { ...origin, outcome: event.outcome, reason: event.reason })
      attempts.record(event.attempt, origin)
      return
    }
    const call = known({ ...origin, 'gen_ai.tool.name': event.tool && toolLabel(event.tool), dialect: event.dialect })
    replies.add(1, known({ ...call, outcome: event.outcome, repaired: event.repaired, cause: event.cause }))
    for (const type of event.issueTypes) issues.add(1, { ...call, type })
  }, options)
}

/** Every label is a time series, and the clients of a gateway can bring tools without end. */
function toolLabels(): (tool: string) => string {
  const labels = new Set<string>()
  return (tool) => {
    if (labels.size < MAX_TOOL_LABELS) labels.add(tool)
    return labels.has(tool) ? tool : OTHER
  }
}

function known(attributes: Partial<Attributes>): Attributes {
  return Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined)) as Attributes
}

function globalMeter(): Meter {
  try {
    const { metrics }: typeof import('@opentelemetry/api') = require('@opentelemetry/api')
    return metrics.getMeter('toolxml')
  } catch (cause) {
    throw new Error('openTelemetrySink needs the package @opentelemetry/api: install it, or pass a meter', { cause })
  }
}
