// Narrow views of a pipeline, for hosts that want one step of its work.

import { ToolParser } from '../parser/tool-parser'
import type { ParseOptions, ParseResult, ToolList, ToolRecord, XmlIssue } from '../parser/types'
import { parserFor } from './default-tools'
import { joinSuggestions } from './guidance'
import { blocks, checkIssues, isCutOff } from './issues'
import { nestingIssues } from './nesting'
import { XmlCorrectionPipeline } from './pipeline'
import { list, record, string } from './settings'
import type { Suggestion, ToolParams, XmlCorrectionOptions } from './types'

/** How much of the line before a fault a contextual suggestion quotes. */
const LEAD_IN = 60
const ANY_TOOL = 'any_tool'
const STRUCTURAL = new Set(['missing_closing_tag', 'extra_whitespace', 'malformed_nesting', 'malformed_json'])

export interface ValidationResult {
  valid: boolean
  issues: XmlIssue[]
}

export interface CompletenessResult {
  complete: boolean
  /** The arguments that are required and have no value. */
  missing: string[]
  issues: XmlIssue[]
}

function pipelineOf(
  source?: XmlCorrectionPipeline | XmlCorrectionOptions<ToolList | ToolRecord>,
): XmlCorrectionPipeline {
  return source instanceof XmlCorrectionPipeline ? source : new XmlCorrectionPipeline(source)
}

export class XmlIssueDetector {
  private readonly pipeline: XmlCorrectionPipeline
  private widened?: ToolParser

  /** Takes a pipeline to share, or the options of one. */
  constructor(pipeline?: XmlCorrectionPipeline | XmlCorrectionOptions<ToolList | ToolRecord>) {
    this.pipeline = pipelineOf(pipeline)
  }

  detectIssues(message: string, options?: ParseOptions): XmlIssue[] {
    return this.pipeline.detect(message, options)
  }

  /**
   * The faults in the markup of the calls, repairable or not. Names and values are not judged. In a text with no call,
   * the first tag that does not nest.
   */
  validateTagStructure(content: string): ValidationResult {
    const found = this.pipeline.parser.read(string('content', content))
    const issues = found.issues.filter(isStructural)
    // A call's values may hold any markup.
    if (issues.length === 0 && found.outcome === 'text') issues.push(...nestingIssues(content))
    return { valid: issues.length === 0, issues }
  }

  /**
   * Checks parsed arguments against the tool's schema. With no tool named, each argument given is taken as required
   * and must not be blank. The issues' locations are in a call made from `params`.
   */
  checkParameterCompleteness(params: ToolParams, toolName?: string): CompletenessResult {
    const given = Object.entries(record('params', params))
    const { issues } =
      toolName === undefined
        ? checkCall(parserRequiring(given.map(([key]) => key)), ANY_TOOL, Object.fromEntries(given.filter(hasValue)))
        : checkCall(this.jsonParser, string('toolName', toolName), params)
    const missing = issues.flatMap(({ code, argument }) => (code === 'missing_argument' && argument) || [])
    return { complete: !issues.some(blocks), missing, issues }
  }

  /** The pipeline's own parser may be narrowed to dialects that do not read JSON. */
  private get jsonParser(): ToolParser {
    const { parser, parserOptions } = this.pipeline
    if (!parserOptions.dialects) return parser
    return (this.widened ??= parserFor({ ...parserOptions, dialects: undefined }))
  }
}

function isStructural(issue: XmlIssue): boolean {
  return STRUCTURAL.has(issue.type) || isCutOff(issue)
}

function hasValue([, value]: [string, unknown]): boolean {
  return typeof value === 'string' ? value.trim() !== '' : value !== undefined && value !== null
}

function parserRequiring(required: string[]): ToolParser {
  const properties = Object.fromEntries(required.map((key) => [key, {}]))
  return new ToolParser({ tools: [{ name: ANY_TOOL, parameters: { type: 'object', properties, required } }] })
}

function checkCall(parser: ToolParser, name: string, args: object): ParseResult {
  return parser.read(`<tool_call>${JSON.stringify({ name, arguments: args })}</tool_call>`)
}

export class CorrectionGuidanceGenerator {
  private readonly pipeline: XmlCorrectionPipeline

  /** Takes a pipeline to share, or the options of one. */
  constructor(pipeline?: XmlCorrectionPipeline | XmlCorrectionOptions<ToolList | ToolRecord>) {
    this.pipeline = pipelineOf(pipeline)
  }

  generateGuidance(issues: readonly XmlIssue[]): string {
    return this.pipeline.generate(this.pipeline.analyze(issues))
  }

  /** One suggestion for each issue, quoting the fault with what leads up to it on its line. */
  createContextualSuggestions(issues: readonly XmlIssue[], originalMessage: string): Suggestion[] {
    string('originalMessage', originalMessage)
    const occasion = { level: this.pipeline.levelAt(1), attempt: 1 }
    return checkIssues(issues).map((issue) => {
      const { startIndex } = issue.location
      const before = originalMessage.slice(Math.max(0, startIndex - LEAD_IN), startIndex)
      const leadIn = before.slice(before.lastIndexOf('\n') + 1).replace(/^[\uDC00-\uDFFF]/, '')
      const text = this.pipeline.writer.finding(issue, occasion, leadIn + issue.originalContent)
      return issue.example === undefined
        ? { issueId: issue.id, text }
        : { issueId: issue.id, text, example: issue.example }
    })
  }

  formatGuidanceMessage(suggestions: readonly Suggestion[]): string {
    return joinSuggestions(list('suggestions', suggestions), this.pipeline.levelAt(1))
  }
}
