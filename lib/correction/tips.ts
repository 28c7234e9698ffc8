// Advice against each kind of fault. It holds no markup, so it fits every dialect and gives nothing to copy.

import type { IssueCode, IssueType, XmlIssue } from '../parser/types'
import { WORDINGS } from '../parser/issues'

/** A reply that was cut off must never be told to close its tags: it would close them around half a value. */
export const CUT_OFF_TIP = 'Keep your prose short, and make one call at a time.'

export const FALLBACK_TIP = 'Write calls in the form that your instructions show.'

export const GENERAL_TIPS = [
  'Use only the tools and arguments that you were given, spelt as they were given.',
  'End your reply after the call.',
]

/** The faults whose tip holds for a native call too. */
export const NATIVE_FAULTS: ReadonlySet<IssueType> = new Set([
  'incomplete_param',
  'malformed_json',
  'invalid_value',
  'unknown_name',
])

const TIPS = new Map<IssueType, string>([
  ['missing_closing_tag', 'End each argument, and then the call, with its own closing tag.'],
  ['extra_whitespace', 'Put no spaces inside a tag.'],
  ['incomplete_param', 'Give every required argument, with its whole value.'],
  ['malformed_nesting', 'Finish one argument before you start the next, and put nothing else inside the call.'],
  ['malformed_json', 'In JSON, use double quotes, and escape quotes, backslashes and line breaks inside strings.'],
  ['invalid_value', 'Give each argument once, with a value of the type that the tool asks for.'],
  ['unknown_name', 'Copy the names of tools and arguments exactly.'],
  ['ambiguous_call', 'Put the call on lines of its own, outside reasoning and code fences.'],
])

export function tipFor(type: IssueType): string | undefined {
  return TIPS.get(type)
}

/**
 * The parser's faults that the tip of their type is about. A type is broad: a call that is repeated up to a cut is an
 * `ambiguous_call` too, and advice on code fences would send the model after the wrong thing.
 */
const TIP_FITS: ReadonlySet<IssueCode> = new Set<IssueCode>(
  `unclosed_call unclosed_argument unclosed_wrapper mismatched_closing_tag ambiguous_value_end markup_in_value
  space_in_tag bare_text missing_argument
  loose_text swapped_closing_tags stray_closing_tag leftover_closing_tag missing_opening_tag doubled_tag
  invalid_json json_quotes json_bare_key json_raw_line_break json_lone_backslash ambiguous_backslash mixed_line_breaks
  conflicting_values wrong_type split_list
  unknown_tool unknown_argument undeclared_argument misspelt_argument forbidden_argument name_spelling
  call_between_prose fenced_call_before_call quoted_call call_only_in_reasoning`.split(/\s+/),
)

/** False where the issue's own suggestion says all. A host's or a rule's issue is known only by its type. */
export function takesTip({ code }: XmlIssue): boolean {
  return code === undefined || TIP_FITS.has(code) || (WORDINGS[code] === undefined && code !== 'several_calls')
}
