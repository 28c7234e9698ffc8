export type * from './parser/types'
export { presets, type Presets, type PresetTool } from './presets'
export type { LatencySummary, LoopEvent, PipelineStats, ReplyEvent, TelemetryEvent } from './telemetry/events'
