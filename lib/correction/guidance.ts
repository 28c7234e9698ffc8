// Words the parser's issues for the model. Every part has a bound, so guidance is short whatever the reply.

import type { Body } from '../parser/prompt'
import { DIALECTS } from '../parser/dialect-names'
import { optionalArguments, type PlainTool } from '../parser/tools'
import type { Dialect, IssueType, XmlIssue } from '../parser/types'
import { clip } from './clip'
import { holdsControlToken, withoutControlTokens } from './control-tokens'
import { blocks, isCutOff, RANK } from './issues'
import type { PluginGuard } from './plugins'
import { callable, list, record, string } from './settings'
import { CUT_OFF_TIP, FALLBACK_TIP, GENERAL_TIPS, NATIVE_FAULTS, takesTip, tipFor } from './tips'
import type { CorrectionGuidance, GuidanceStyle, GuidanceTemplate, GuidanceTemplates, Suggestion } from './types'

const MAX_FINDINGS: Readonly<Record<GuidanceStyle, number>> = { basic: 1, detailed: 3, comprehensive: 4 }
const MAX_EXAMPLES = 2
const MAX_NAME = 64
const MAX_QUOTE = 200
const MAX_DESCRIPTION = 400
const MAX_SUGGESTION = 1000
const MAX_EXAMPLE = 1200

const ASKS_FOR_JSON = /^(invalid_json|json_(quotes|bare_key|trailing_comma|python_literal|comment))$/
/** The example of these lacks what stood outside the call, and a model that copied it would lose that. */
const OUTSIDE_THE_CALL = new Set<unknown>(['argument_after_call', 'second_object'])
/** The same goes for these, unless a mark stands for the value: `[mow('front')]` must not be shown `[mow()]`. */
const UNPLACED_VALUE = new Set<unknown>(['positional_argument', 'arguments_as_text', 'text_between_elements'])

export interface Occasion {
  level: GuidanceStyle
  attempt: number
}

export class GuidanceWriter {
  private readonly templates: Map<string, GuidanceTemplate>

  constructor(
    templates: GuidanceTemplates,
    private readonly guard: PluginGuard,
    private readonly bodyOf: (dialect: Dialect) => Body,
  ) {
    const entries = Object.entries(record('templates', templates))
    this.templates = new Map(entries.map(([key, template]) => [key, callable(`templates.${key}`, template)]))
  }

  /** The parts of the guidance. `habits` are the faults that this model is known for. */
  compose(
    issues: readonly XmlIssue[],
    occasion: Occasion,
    habits: readonly IssueType[],
    tools: readonly PlainTool[],
  ): Pick<CorrectionGuidance, 'guidanceMessage' | 'examples' | 'preventionTips'> {
    const chosen = worthSaying(issues, MAX_FINDINGS[occasion.level])
    if (chosen.length === 0) return { guidanceMessage: '', examples: [], preventionTips: [] }
    const findings = chosen.map((issue) => `- ${this.finding(issue, occasion)}`)
    return {
      guidanceMessage: [headline(chosen[0]), ...findings].join('\n'),
      examples: distinct(chosen.some(hidesExample) ? [] : chosen.map(({ example }) => example))
        .filter((example) => !(isCutOff(chosen[0]) && marksOnlyOptional(example, issues, tools)))
        .slice(0, MAX_EXAMPLES)
        .map(clipExample),
      preventionTips: tips(chosen, occasion.level, habits).filter(
        (tip) => tip !== tipFor('malformed_json') || !this.isNoJson(chosen[0]),
      ),
    }
  }

  /** The parts as one text. */
  join(
    { issues, guidanceMessage, examples, preventionTips }: CorrectionGuidance,
    occasion: Occasion,
    tools: readonly PlainTool[],
  ): string {
    const text = paragraphs(
      string('guidance.guidanceMessage', guidanceMessage),
      list('guidance.preventionTips', preventionTips ?? []).join('\n'),
      showExamples(
        list('guidance.examples', examples ?? []),
        issues?.some(isNative),
        optionalMarks(issues ?? [], examples ?? [], tools),
      ),
    )
    const [worst] = this.templates.has('message') ? worthSaying(issues ?? [], 1) : []
    return (worst && this.reword('message', worst, text, occasion)) ?? text
  }

  /** One fault: what it is, where it is, and what to do. */
  finding(issue: XmlIssue, occasion: Occasion, quote = issue.originalContent): string {
    const shown = hidesQuote(issue) ? '' : clip(quote.trim(), MAX_QUOTE)
    // A host's own issue may have no position.
    const { line } = issue.location
    const place = shown && `\n  ${line > 0 ? `At line ${line}` : 'You wrote'}: ${shown}`
    const suggestion = ASKS_FOR_JSON.test(issue.code ?? '') && this.isNoJson(issue) ? FALLBACK_TIP : issue.suggestion
    const text = withoutControlTokens(
      `${clip(issue.description, MAX_DESCRIPTION)} ${clip(suggestion, MAX_SUGGESTION)}${place}`,
    )
    if (this.templates.size === 0) return text
    for (const key of [issue.code, issue.type, 'default']) {
      const reworded = key === undefined || key === 'message' ? undefined : this.reword(key, issue, text, occasion)
      if (reworded !== undefined) return reworded
    }
    return text
  }

  /** Python and Gemma's quote tokens are read as loose JSON, but their models must not be told to write JSON. */
  private isNoJson({ dialect }: XmlIssue): boolean {
    const body = dialect && DIALECTS.includes(dialect) && this.bodyOf(dialect)
    return body === 'python' || body === 'quote-tokens'
  }

  private reword(key: string, issue: XmlIssue, text: string, occasion: Occasion): string | undefined {
    const template = this.templates.get(key)
    return template && this.guard.text('template', key, () => template(structuredClone(issue), { text, ...occasion }))
  }
}

/** Suggestions as one text, the first few of them. */
export function joinSuggestions(suggestions: readonly Suggestion[], level: GuidanceStyle): string {
  const shown = suggestions.slice(0, MAX_FINDINGS[level])
  const examples = distinct(shown.map(({ example }) => example)).slice(0, MAX_EXAMPLES)
  return paragraphs(shown.map(({ text }) => `- ${text}`).join('\n'), showExamples(examples.map(clipExample)))
}

/**
 * The worst faults, each once. What stops the call comes first and, in a reply that was cut off, alone: its other
 * faults may be no more than the cut. So does an envelope around the arguments, which the others would quote back.
 */
export function worthSaying(issues: readonly XmlIssue[], limit: number): XmlIssue[] {
  const root = issues.find(isCutOff) ?? issues.find(({ code }) => code === 'nested_envelope')
  if (root) return [root]
  // A quoted call is no fault, and a model that is handed one back makes it.
  const faults = issues.filter(({ code }) => code !== 'quoted_call')
  const weight = (issue: XmlIssue) => (blocks(issue) ? RANK.high + 1 : RANK[issue.severity])
  const chosen: XmlIssue[] = []
  for (const issue of faults.toSorted((a, b) => weight(b) - weight(a))) {
    if (chosen.length === limit) break
    if (!chosen.some(({ description }) => description === issue.description)) chosen.push(issue)
  }
  return chosen
}

/** A model that has copied an example copies it again when it is shown again, and it has the form right already. */
function isCopied(issue: XmlIssue): boolean {
  return issue.code === 'placeholder'
}

/** A model copies what it is quoted: the envelope, or the half of a word that a cut left. */
function hidesQuote(issue: XmlIssue): boolean {
  return isCopied(issue) || isCutOff(issue) || issue.code === 'nested_envelope'
}

/** A call that stood beside native ones must not be shown in text again. */
function hidesExample(issue: XmlIssue): boolean {
  const { code, example } = issue
  if (UNPLACED_VALUE.has(code)) return !example?.includes('__FILL_IN_')
  return isCopied(issue) || code === 'call_beside_native' || OUTSIDE_THE_CALL.has(code)
}

function headline(issue: XmlIssue): string {
  if (issue.code === 'no_call' || issue.code === 'several_calls') return 'Nothing was run.'
  const call = issue.tool === undefined ? 'tool call' : `${withoutControlTokens(clip(issue.tool, MAX_NAME))} call`
  return blocks(issue) ? `Your ${call} was not run.` : `Take more care with your next ${call}.`
}

function tips(issues: readonly XmlIssue[], level: GuidanceStyle, habits: readonly IssueType[]): string[] {
  if (level === 'basic') return []
  const faults = blocks(issues[0]) ? issues.filter(blocks) : issues
  // The other tips are about markup, which a native call has none of.
  if (faults.some((issue) => isNative(issue) || issue.code === 'call_beside_native')) {
    const types = faults
      .filter(takesTip)
      .map(({ type }) => type)
      .filter((type) => NATIVE_FAULTS.has(type))
    return distinct(isCutOff(issues[0]) ? [CUT_OFF_TIP] : types.map(tipFor))
  }
  const own = isCutOff(issues[0])
    ? [CUT_OFF_TIP]
    : [...faults.filter(takesTip).map(({ type }) => tipFor(type) ?? FALLBACK_TIP), ...habits.map(tipFor)]
  return distinct(level === 'detailed' ? own : [...own, ...GENERAL_TIPS])
}

function isNative(issue: XmlIssue): boolean {
  return issue.part === 'toolCalls'
}

/** The optional arguments that an example has a mark for. A model with no value for one would copy the mark. */
function optionalMarks(
  issues: readonly XmlIssue[],
  examples: readonly string[],
  tools: readonly PlainTool[],
): string[] {
  const names = examples.flatMap((example) => {
    const name = issues.find((issue) => issue.example === example)?.tool
    const tool = example.includes('__FILL_IN_') ? tools.find((each) => each.name === name) : undefined
    return tool ? optionalArguments(tool).filter((argument) => example.includes(`__FILL_IN_${argument}__`)) : []
  })
  const missing = issues.flatMap(({ code, argument }) => (code === 'missing_argument' ? [argument] : []))
  return distinct(names.filter((name) => !missing.includes(name))).map((name) => JSON.stringify(name))
}

/**
 * After a cut in `<tim`, a model with no value for `<timeout>__FILL_IN_timeout__</timeout>` copies the mark, whatever it
 * is told. Without that line, one that had a value would lose it. So it gets no example, and writes its own call again.
 */
function marksOnlyOptional(example: string, issues: readonly XmlIssue[], tools: readonly PlainTool[]): boolean {
  const optional = optionalMarks(issues, [example], tools).length
  return optional > 0 && optional === example.split('__FILL_IN_').length - 1
}

/** The example of a native call is only its arguments. One in control tokens cannot be shown, and its model knows them. */
function showExamples(all: readonly string[], areArguments = false, optional: string[] = []): string {
  const examples = all.filter((example) => !holdsControlToken(example))
  if (examples.length === 0) return ''
  const what = areArguments ? 'arguments' : 'call'
  const mayGo = optional.length > 0 ? `. If the request gives no value for ${optional.join(' or ')}, leave it out` : ''
  const lead = examples.some((example) => example.includes('__FILL_IN_'))
    ? `Write the ${what} like this, with the real value in place of each FILL_IN mark${mayGo}:`
    : `If this is all of the call that you meant, write ${areArguments ? 'its arguments' : 'it'} like this:`
  // No schema types the members of a free object, so a `"true"` would stay a string.
  const isFree = examples.some((example) => example.includes('"__FILL_IN_key__"'))
  return [lead, ...examples, ...(isFree ? ['Write a number, true or false without quotes.'] : [])].join('\n')
}

function clipExample(example: string): string {
  return clip(example, MAX_EXAMPLE)
}

function paragraphs(...texts: string[]): string {
  return texts.filter(Boolean).join('\n\n')
}

function distinct(texts: readonly (string | undefined)[]): string[] {
  return [...new Set(texts)].filter((text) => text !== undefined)
}
