// What a pipeline learns about one model: which faults it makes, and which guidance it follows.

import type { XmlIssue } from '../parser/types'
import { flag, LEVELS, list, oneOf, record, share, string } from './settings'
import type { GuidanceStyle, ModelCorrectionSettings } from './types'

const FORMAT_VERSION = 1
const COMMON_ISSUES = 3
/** Each observation weighs the earlier ones down by this much, so the last fifty or so decide. */
const DECAY = 0.98

interface Tally {
  tried: number
  worked: number
}

export class ModelProfile {
  private settings: ModelCorrectionSettings
  /** By issue type. The parser and the rules have a fixed set of types, so this stays small. */
  private faults: Map<string, number>
  private styles = LEVELS.map((): Tally => ({ tried: 0, worked: 0 }))

  constructor(model: Partial<ModelCorrectionSettings>, level: GuidanceStyle) {
    this.settings = readSettings(model, level)
    this.faults = new Map(this.settings.commonIssues.map((type) => [type, 1]))
  }

  get current(): Readonly<ModelCorrectionSettings> {
    return this.settings
  }

  noteIssues(issues: readonly XmlIssue[]): void {
    if (!this.settings.adaptationEnabled || issues.length === 0) return
    for (const [type, weight] of this.faults) this.faults.set(type, weight * DECAY)
    for (const type of new Set(issues.map((issue) => issue.type))) {
      this.faults.set(type, (this.faults.get(type) ?? 0) + 1)
    }
    const ranked = [...this.faults].sort(([, a], [, b]) => b - a)
    this.settings.commonIssues = ranked.slice(0, COMMON_ISSUES).map(([type]) => type)
  }

  /** Notes whether guidance at `level` was answered with a call. */
  noteAnswer(level: GuidanceStyle, worked: boolean): void {
    const { settings } = this
    if (!settings.adaptationEnabled) return
    const tally = this.styles[LEVELS.indexOf(level)]
    tally.tried = tally.tried * DECAY + 1
    tally.worked = tally.worked * DECAY + Number(worked)
    settings.correctionSuccessRate = settings.correctionSuccessRate * DECAY + Number(worked) * (1 - DECAY)
    for (const style of LEVELS) {
      if (this.promise(style) > this.promise(settings.preferredGuidanceStyle)) settings.preferredGuidanceStyle = style
    }
  }

  /** Laplace's rule: an untried style scores a half, so it gets its turn when the others mostly fail. */
  private promise(style: GuidanceStyle): number {
    const { tried, worked } = this.styles[LEVELS.indexOf(style)]
    return (worked + 1) / (tried + 2)
  }

  save(): string {
    const styles = Object.fromEntries(LEVELS.map((level, index) => [level, this.styles[index]]))
    const faults = Object.fromEntries(this.faults)
    return JSON.stringify({ version: FORMAT_VERSION, settings: this.settings, faults, styles })
  }

  /** Changes nothing unless all of `json` is valid. */
  load(json: string): void {
    const saved = record('the saved settings', JSON.parse(string('json', json).replace(/^\uFEFF/, '')))
    if (saved.version !== FORMAT_VERSION) {
      const version = JSON.stringify(saved.version)
      throw new RangeError(`the saved settings have format version ${version}; this toolxml reads ${FORMAT_VERSION}`)
    }
    const settings = readSettings(saved.settings, this.settings.preferredGuidanceStyle)
    const faults = Object.entries(record('faults', saved.faults))
    const weights = new Map(faults.map(([type, value]) => [type, weight(`faults.${type}`, value)]))
    this.styles = LEVELS.map((level) => ({
      tried: weight(`styles.${level}.tried`, saved.styles?.[level]?.tried),
      worked: weight(`styles.${level}.worked`, saved.styles?.[level]?.worked),
    }))
    this.settings = settings
    this.faults = weights
  }
}

function readSettings(model: Partial<ModelCorrectionSettings>, level: GuidanceStyle): ModelCorrectionSettings {
  const { modelId, commonIssues, preferredGuidanceStyle, correctionSuccessRate } = record('model', model)
  return {
    modelId: string('model.modelId', modelId ?? ''),
    commonIssues: list('model.commonIssues', commonIssues ?? []).map((type) => string('model.commonIssues[]', type)),
    preferredGuidanceStyle: oneOf('model.preferredGuidanceStyle', preferredGuidanceStyle ?? level, LEVELS),
    correctionSuccessRate: share('model.correctionSuccessRate', correctionSuccessRate ?? 0.5),
    adaptationEnabled: flag('model.adaptationEnabled', model.adaptationEnabled ?? false),
  }
}

function weight(name: string, value: unknown): number {
  if (typeof value === 'number' && value >= 0 && Number.isFinite(value)) return value
  throw new RangeError(`${name} must be a number from 0 up, not ${JSON.stringify(value)}`)
}
