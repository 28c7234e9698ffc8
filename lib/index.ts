export type * from './parser/types'
export { engine } from './core'
export { DIALECTS } from './parser/dialect-names'
export { ToolParser } from './parser/tool-parser'
export { DEFAULT_TOOLS, presets, type Presets, type PresetTool } from './presets'
export type {
  FailureCause,
  LatencySummary,
  LoopEvent,
  PipelineStats,
  ReplyEvent,
  TelemetryEvent,
} from './telemetry/events'
export { parseAssistantMessageV2, type AssistantMessageOptions } from './drop-ins/assistant-message'
export type { AssistantMessageContent, HostNames, TextContent, ToolUse } from './drop-ins/blocks'
export { finishAssistantMessage, type FinishedMessage, type FinishOptions } from './drop-ins/finish-message'
export { extractStringDeep, toStringArrayFlexible } from './drop-ins/leaves'
export { coercePrimitive, parseToolXML, parseXmlObject, type ParsedTool } from './drop-ins/tool-xml'
export { XMLOutputParser, type ExtractionResult, type XMLOutputParserOptions } from './drop-ins/xml-output-parser'
export { ConversationFlowManager } from './correction/flow'
export type { ChatMessage, ContextSnapshot, CorrectionMessage, FlowOptions } from './correction/flow'
export type { ToolMessage } from './correction/history'
export type { HostOptions, HostVerdict } from './correction/host-loop'
export { runWithCorrection } from './correction/loop'
export type {
  CorrectionLoopOptions,
  CorrectionLoopResult,
  GenerateContext,
  LoopReason,
  MessageReply,
  ModelReply,
} from './correction/loop'
export { XmlCorrectionPipeline } from './correction/pipeline'
export type * from './correction/types'
export { CorrectionGuidanceGenerator, XmlIssueDetector } from './correction/views'
export type { CompletenessResult, ValidationResult } from './correction/views'
