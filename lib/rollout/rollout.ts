import { wrongType } from '../checks'
import { XmlCorrectionPipeline } from '../correction/pipeline'
import { flag, list, oneOf, record, string } from '../correction/settings'
import type { PipelineStats, TelemetryEvent } from '../telemetry/events'
import { guarded } from '../telemetry/guard'
import { Alarm, amount, checkRule } from './alarm'
import { assign } from './assign'
import type { Alert, RolloutOptions } from './types'

interface Arm {
  pipeline: XmlCorrectionPipeline
  /** What its config says, to go back to when the rollout is switched on again. */
  enabled: boolean
  alarms: Alarm[]
}

/** Splits users among named configs, each with a pipeline of its own, and takes a bad one out of service. */
export class Rollout {
  /** The variant that takes the users of one that is rolled back. */
  readonly control: string

  private readonly names: string[]
  private readonly salt: string
  private readonly arms = new Map<string, Arm>()
  private readonly withdrawn = new Set<string>()
  private weights = new Map<string, number>()
  private switchedOn = true

  constructor(options: RolloutOptions) {
    const { variants, config = {}, alerts = [], control, salt = '' } = record('options', options)
    this.names = Object.keys(record('variants', variants))
    if (this.names.length === 0) throw new RangeError('variants must name at least one variant')
    this.control = oneOf('control', control ?? (this.names.includes('control') ? 'control' : this.names[0]), this.names)
    this.salt = string('salt', salt)
    this.setWeights(
      Object.fromEntries(this.names.map((name) => [name, record(`variants.${name}`, variants[name]).weight])),
    )

    const rules = list('alerts', alerts).map((rule, index) => ({
      rule,
      checked: checkRule(`alerts[${index}]`, rule, this.names),
      notify: guarded('An alert’s onAlert', (alert: Alert) => rule.onAlert?.(alert), options),
    }))
    for (const variant of this.names) {
      const watches = rules
        .filter(({ rule }) => (rule.variant ?? variant) === variant)
        .map((watch) => ({ ...watch, alarm: new Alarm(watch.checked) }))
      const pipeline = new XmlCorrectionPipeline({
        ...record('config', config),
        ...record(`variants.${variant}.config`, variants[variant].config ?? {}),
        ...(watches.some(({ rule }) => rule.latencyMs !== undefined) && { performanceMonitoring: true }),
        variant,
      })
      this.arms.set(variant, { pipeline, enabled: pipeline.enabled, alarms: watches.map(({ alarm }) => alarm) })
      if (watches.length === 0) continue
      pipeline.recorder.watcher = (event: TelemetryEvent) => {
        for (const { rule, alarm, notify } of watches) {
          const counts = alarm.observe(event)
          if (!counts) continue
          const rolledBack = rule.rollback === true && variant !== this.control && !this.withdrawn.has(variant)
          if (rolledBack) this.rollBack(variant)
          notify({ rule, variant, time: event.time, ...counts, rolledBack })
        }
      }
    }
  }

  /** The variant that serves this user or conversation now. */
  variantFor(key: string | number): string {
    if (typeof key !== 'string' && typeof key !== 'number') throw wrongType('key', 'a string or a number', key)
    const variant = assign(this.salt, String(key), this.weights)
    return this.withdrawn.has(variant) ? this.control : variant
  }

  /** That variant's pipeline. Ask again for each turn: a pipeline that you keep does not follow a rollback. */
  pipelineFor(key: string | number): XmlCorrectionPipeline {
    return this.arms.get(this.variantFor(key))!.pipeline
  }

  /** Changes the weights that it names. A variant whose weight grows keeps all its users. */
  setWeights(weights: Readonly<Record<string, number>>): void {
    const next = new Map(this.weights)
    for (const [name, weight] of Object.entries(record('weights', weights))) {
      next.set(oneOf('variant', name, this.names), amount(`the weight of ${name}`, weight))
    }
    if (![...next.values()].some((weight) => weight > 0)) throw new RangeError('some weight must be above 0')
    this.weights = next
  }

  /** Sends one variant's users to the control or, with no name, everybody. */
  rollBack(variant?: string): void {
    for (const name of this.select(variant)) if (name !== this.control) this.withdrawn.add(name)
  }

  /** Undoes the rollback of one variant, or of all. Their alerts start afresh. */
  resume(variant?: string): void {
    for (const name of this.select(variant)) {
      if (this.withdrawn.delete(name)) for (const alarm of this.arms.get(name)!.alarms) alarm.reset()
    }
  }

  /** The variants that are rolled back. */
  get rolledBack(): string[] {
    return [...this.withdrawn]
  }

  /** `false` switches correction off in every variant's pipeline, from its next reply. `true` restores each config. */
  get enabled(): boolean {
    return this.switchedOn
  }

  set enabled(enabled: boolean) {
    this.switchedOn = flag('enabled', enabled)
    for (const arm of this.arms.values()) arm.pipeline.enabled = enabled && arm.enabled
  }

  /** Each variant's running totals. */
  stats(): Record<string, PipelineStats> {
    return Object.fromEntries(Array.from(this.arms, ([name, { pipeline }]) => [name, pipeline.stats()]))
  }

  private select(variant?: string): string[] {
    return variant === undefined ? this.names : [oneOf('variant', variant, this.names)]
  }
}
