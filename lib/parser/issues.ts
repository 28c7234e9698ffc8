// The wording of every fault that `crates/core/src/issue.rs` declares.

import { issueCatalogue } from '../core'
import type { IssueType, Severity } from './types'

/** The facts of one issue, ready to stand in a sentence. */
export interface Facts {
  /** "the read_file call", or "the call". */
  call: string
  /** `"path"`, or "a value". */
  argument: string
  hasArgument: boolean
  /** The tool's name as the model wrote it, quoted. */
  name: string
  detail: string
  /** The tools that exist, as a list. */
  tools: string
}

export interface Wording {
  type: IssueType
  severity: Severity
  repairable: boolean
  confidence: number
  words(facts: Facts): [description: string, suggestion: string]
}

const STRICT_JSON = 'Write strict JSON.'
const LIST_AS_JSON = 'Write the list as a JSON array.'
const ALONE = 'If you mean the call, write it alone, on lines of its own.'
const USE_CDATA = 'If a value holds tags like its own, wrap the whole value in <![CDATA[ and ]]>.'

/** The codes which say that the reply ended inside a call. Nothing may complete such a call. */
export const ENDED_EARLY: ReadonlySet<string> = new Set(['cut_off', 'unfinished_value', 'unfinished_call'])

const WORDS = {
  unknown_argument: (f) => [
    `${f.argument} is not an argument of ${f.call}.`,
    'Use only the arguments that the tool lists.',
  ],
  wrapped_value: (f) => [
    `${f.argument} in ${f.call} stands in backticks, a code fence or <value> tags. They were kept as part of it.`,
    'Write nothing around a value, unless it belongs to the value.',
  ],
  made_up_result: () => [
    'The reply goes on with a tool result that no tool gave. It was dropped, with all after it.',
    'Stop after the call, and wait for its result.',
  ],
  quoted_call: (f) => [
    `${f.call} stands in ${f.detail}, so it is a quotation and was not run.`,
    'To make a call, end the reply with it, on lines of its own and outside any code fence.',
  ],

  unclosed_call: (f) => [`The closing tag of ${f.call} is missing.`, 'End the call with its closing tag.'],
  unclosed_argument: (f) => [
    `The closing tag of ${f.argument} is missing in ${f.call}.`,
    'End every value with its own closing tag.',
  ],
  unclosed_wrapper: (f) => [`The wrapper around ${f.call} is not closed.`, 'Close the wrapper after the call.'],
  mismatched_closing_tag: (f) => [
    `A closing tag in ${f.call} does not match its opening tag.`,
    'Close every tag with the name that opened it.',
  ],
  stray_closing_tag: (f) => [`A closing tag in ${f.call} closes nothing.`, 'Leave it out.'],
  swapped_closing_tags: (f) => [
    `The closing tags of ${f.argument} and of ${f.call} are swapped.`,
    'Close the value first, then the call.',
  ],
  missing_opening_tag: (f) => [
    `An opening tag is missing in ${f.call}.`,
    'Write an opening tag for every closing tag.',
  ],
  doubled_tag: (f) => [`A tag of ${f.call} is written twice.`, 'Write it once.'],
  needless_container: (f) => [
    `The arguments of ${f.call} stand in an extra element.`,
    "Put the arguments directly inside the tool's tag.",
  ],
  space_in_tag: (f) => [`A tag of ${f.call} has spaces in it.`, 'Write tags without spaces.'],
  damaged_marker: (f) => [`A marker of ${f.call} is missing or altered.`, 'Write the markers exactly.'],
  name_spelling: (f) => [
    `A name in ${f.call} is not spelt as in the tool list.`,
    'Spell names exactly as the tool list does.',
  ],
  bare_text: (f) => [
    `The text in ${f.call} has no argument tag. It was read as ${f.argument}.`,
    `Put it inside the tags of ${f.argument}.`,
  ],
  json_quotes: (f) => [
    `A JSON string in ${f.call} has other quotes than one pair of double ones, or a quote that is not escaped.`,
    'Put strings in double quotes, and write a quote inside one as \\".',
  ],
  json_bare_key: (f) => [`A JSON key in ${f.call} has no quotes.`, STRICT_JSON],
  json_trailing_comma: (f) => [`The JSON in ${f.call} has a trailing comma.`, STRICT_JSON],
  json_raw_line_break: (f) => [
    `A JSON string in ${f.call} holds a raw line break or tab.`,
    'Write a line break as \\n and a tab as \\t.',
  ],
  json_python_literal: (f) => [
    `The JSON in ${f.call} has a Python literal.`,
    'Write true, false and null, and a list in square brackets.',
  ],
  json_lone_backslash: (f) => [
    `A JSON string in ${f.call} has a backslash that starts no escape. It was kept.`,
    'Write a backslash as \\\\.',
  ],
  json_string_arguments: (f) => [
    `${f.hasArgument ? `The JSON of ${f.argument} in ${f.call} is` : `The arguments of ${f.call} are`} written inside a string.`,
    f.hasArgument ? 'Write it without the quotes around it.' : 'Write them as a JSON object.',
  ],
  json_unclosed: (f) => [`The JSON in ${f.call} lacks a closing bracket.`, 'Close every bracket.'],
  comment_between_arguments: (f) => [
    `A comment stands between the arguments of ${f.call}. It was left out.`,
    'Write no comments in a call.',
  ],
  digit_separator: (f) => [`A number in ${f.call} has "_" between its digits.`, 'Write only the digits.'],
  json_fenced: (f) => [`The arguments of ${f.call} stand in a code fence.`, 'Write the JSON object alone.'],
  json_comment: (f) => [`The JSON in ${f.call} has a comment. It was left out.`, STRICT_JSON],
  json_surplus_bracket: (f) => [`The JSON in ${f.call} has one closing bracket too many.`, 'Close every bracket once.'],
  json_joined: (f) => [
    `The arguments of ${f.call} came as several JSON objects in a row, or in pieces.`,
    'Write one object for each call.',
  ],
  extra_envelope: (f) => [
    `The arguments of ${f.call} are wrapped once more, in "${f.detail}".`,
    'Give the arguments directly.',
  ],
  call_in_name: (f) => [
    `The name of ${f.call} holds its arguments too.`,
    "Give the tool's name alone, and the arguments as a JSON object.",
  ],
  split_list: (f) => [
    `${f.argument} in ${f.call} is one string. It was split into a list.`,
    'Write a list as a JSON array.',
  ],
  empty_argument: (f) => [
    `${f.argument} is empty in ${f.call}. It was left out.`,
    'Leave out an argument that has no value.',
  ],

  cut_off: (f) => [
    `The reply was cut off before ${f.call} was complete.`,
    'Send less: make the call shorter, or split the work into several smaller calls.',
  ],
  unfinished_value: (f) => [
    `The reply ends inside ${f.argument} of ${f.call}, so it may have been cut off.`,
    'Send the whole call again. If it was long, send less.',
  ],
  unfinished_call: (f) => [
    `The reply ends inside an opening tag of ${f.call}, so it may have been cut off.`,
    'Send the whole call again. If it was long, send less.',
  ],
  ambiguous_value_end: (f) => [
    `It is not clear where ${f.argument} ends in ${f.call}.`,
    `End every value with its own closing tag. ${USE_CDATA}`,
  ],
  leftover_closing_tag: (f) => [
    `A closing tag is left over after ${f.call}, so its end may be part of a value.`,
    USE_CDATA,
  ],
  inside_unknown_element: (f) => [
    `${f.call} stands inside an element that is not a tool.`,
    `${ALONE} The tools are: ${f.tools}.`,
  ],
  lone_opening_tag: (f) => [
    `The opening tag of ${f.call} comes again, alone, so it may be a second call or the closing tag.`,
    'Write a closing tag with a slash, and close every call.',
  ],
  unopened_call: (f) => [
    `The closing tag of ${f.call} is there, but no call that it could close.`,
    'Write the whole call, from its opening tag.',
  ],
  loose_text: (f) => [
    `There is text in ${f.call} that belongs to no argument.`,
    `Put every value inside the tags of its argument, and write nothing between them.${f.hasArgument ? ` ${USE_CDATA}` : ''}`,
  ],
  call_between_prose: (f) => [
    `${f.call} has text both before and after it, so it may be only an example.`,
    'If you mean the call, end the reply with it.',
  ],
  fenced_call_before_call: () => [
    'A call stands in a code fence, where it does not run, before another call that may build on it.',
    'If you mean the fenced call, write it without the fence. Otherwise leave it out.',
  ],
  unclosed_reasoning: (f) => [
    `${f.call} stands inside reasoning that is never closed, so it may be only a draft.`,
    'Close the reasoning, then write the call after it.',
  ],
  unknown_tool: (f) => [
    `There is no tool named ${f.name}.`,
    `${f.detail && `Did you mean ${f.detail}? `}The tools are: ${f.tools}.`,
  ],
  missing_tool_name: (f) => ['The call names no tool.', `Name one of these tools: ${f.tools}.`],
  tool_definition: (f) => [
    `${f.call} repeats the tool's definition instead of calling it.`,
    'Give only the name and the values of the arguments.',
  ],
  missing_argument: (f) => [`The required argument ${f.argument} is missing in ${f.call}.`, `Add ${f.argument}.`],
  misspelt_argument: (f) => [
    `${f.argument} is not an argument of ${f.call}, and "${f.detail}" is missing.`,
    `Name it "${f.detail}".`,
  ],
  forbidden_argument: (f) => [`${f.argument} is not allowed in ${f.call}.`, 'Leave it out.'],
  conflicting_values: (f) => [
    `${f.argument} has two different values in ${f.call}.`,
    'Give it once. For two values, make two calls.',
  ],
  wrong_type: (f) => [
    `${f.argument} in ${f.call} is not of type ${f.detail}.`,
    `Give ${TYPE_HINTS[f.detail] ?? f.detail}.`,
  ],
  not_in_enum: (f) => [`${f.argument} in ${f.call} is not one of the allowed values.`, `Give one of: ${f.detail}.`],
  out_of_range: (f) => [`${f.argument} in ${f.call} is out of range (${f.detail}).`, `Keep to ${f.detail}.`],
  loses_digits: (f) => [
    `${f.argument} in ${f.call} is a number too large to read without losing digits.`,
    'Give a number below 2^53.',
  ],
  placeholder: (f) => [
    `${f.call} still holds a placeholder for ${f.argument}.`,
    `Take the real value from the request, and write that in its place.${f.detail && ` If the request gives none, leave ${f.argument} out.`}`,
  ],
  invalid_json: (f) => [
    `The JSON in ${f.call} cannot be read.`,
    'Write strict JSON: double quotes, commas between entries, and every bracket closed once.',
  ],
  ambiguous_backslash: (f) => [
    `A string in ${f.call} has backslashes that may or may not start escapes.`,
    'Write every backslash that you mean as \\\\.',
  ],
  ambiguous_bracket: (f) => [
    `The JSON in ${f.call} lacks a closing bracket, which fits in more than one place.`,
    'Close every bracket where its object or list ends.',
  ],
  too_deep: (f) => [`${f.call} nests deeper than the limit (maxDepth).`, 'Send a flatter value.'],
  too_complex: () => [
    'The reply has too many values, or too much unclosed or nested markup, to be read safely.',
    'Send one short, well-formed call.',
  ],
  unreadable_call: (f) => [
    `${f.call} is written in a form that cannot be read.`,
    'Write the call again, exactly in the form that you were shown.',
  ],
  unknown_markers: (f) => [
    `${f.call} stands between markers that are not known, so it may be only a draft.`,
    `${ALONE} Put no markers of your own around it.`,
  ],
  call_only_in_reasoning: (f) => [
    `${f.call} stands only in the reasoning, where it does not run.`,
    'If you mean the call, write it after the reasoning. Otherwise write your answer there.',
  ],
  call_after_list: () => [
    'A further call stands after the end of the list of calls.',
    'Put every call inside one pair of square brackets.',
  ],
  repeated_call: (f) => [
    `${f.call} is repeated until the reply was cut off. None of the repeats was run.`,
    'Write the call once, then stop and wait for its result.',
  ],
  markup_in_value: (f) => [
    `${f.argument} in ${f.call} would take in a broken closing tag, or the markup of a call.`,
    `End every value with exactly its own closing tag. ${USE_CDATA}`,
  ],
  second_object: (f) => [
    `A second JSON object follows the arguments of ${f.call}, and may belong to them.`,
    'Put all the arguments of a call in one object. For two calls, write each in full.',
  ],
  argument_after_call: (f) => [
    `${f.hasArgument ? f.argument : 'An argument'} stands after the end of ${f.call}.`,
    'Write every argument before the end of its call.',
  ],
  text_after_call: (f) => [
    `Text stands between ${f.call} and its end marker, so it may belong to a value.`,
    'Write the end marker directly after the call.',
  ],
  answer_beside_call: (f) => [
    `The reply holds both ${f.call} and a final answer.`,
    'Write either the call or the final answer, not both.',
  ],
  call_after_made_up_turn: (f) => [
    `The reply goes on to write another speaker's turn, and ${f.call} answers that turn.`,
    'Write only your own turn, then stop.',
  ],
  broken_tag: (f) => [
    `A tag in ${f.call} cannot be read.`,
    'Write every tag whole, from < to >, with the value of each attribute in double quotes.',
  ],
  arguments_as_text: (f) => [
    `The arguments of ${f.call} are written as plain text, such as "key: value" or a list.`,
    'Put every value inside the tags of its argument.',
  ],
  dialect_not_allowed: (f) => [
    `${f.call} is written in a form that is not accepted here.`,
    'Write the call again, exactly in the form that you were shown.',
  ],
  validation_failed: (f) => [
    `${f.hasArgument ? `${f.argument} in ${f.call}` : f.call} was refused by the tool's schema: ${f.detail}`,
    'Give a value that meets this.',
  ],
  pattern_mismatch: (f) => [
    `${f.argument} in ${f.call} does not match its pattern.`,
    `Give a value that matches the regular expression ${f.detail}`,
  ],
  call_beside_native: (f) => [
    `${f.call} is written in the text, beside other calls that were made as tool calls.`,
    'Make every call that you mean as a tool call, and write none in the text.',
  ],
  joined_arguments: (f) => [
    `The arguments of ${f.call} are several JSON objects, which may be one call or several.`,
    'Put all the arguments of a call in one object, and make each call separately.',
  ],
  undeclared_argument: (f) => [
    `${f.argument} is not an argument of ${f.call}.`,
    f.detail ? `Use only these: ${f.detail}.` : 'Leave it out.',
  ],
  nested_envelope: (f) => [
    `Arguments of ${f.call} stand inside ${JSON.stringify(f.detail)}, which is not an argument.`,
    'Give the arguments directly, with nothing around them.',
  ],
  unquoted_attribute: (f) => [
    `An attribute in ${f.call} has no straight quotes, so it is not clear where its value ends.`,
    'Put the value of every attribute in double quotes.',
  ],
  unexpected_attribute: (f) => [
    `The tag of ${f.argument} in ${f.call} has attributes that the value has no place for.`,
    'Write the tag without attributes, and the whole value inside it.',
  ],
  text_between_elements: (f) => [
    `${f.argument} in ${f.call} has text between its elements.`,
    'Put every part of the value inside an element, or write the whole value as JSON.',
  ],
  item_without_value: (f) => [`An item of ${f.argument} in ${f.call} is an empty tag.`, LIST_AS_JSON],
  misnumbered_items: (f) => [`The items of ${f.argument} in ${f.call} are not numbered in order.`, LIST_AS_JSON],
  markup_in_list: (f) => [
    `The items of ${f.argument} in ${f.call} cannot be told from the tags, bullets, quotes, brackets or commas around them.`,
    LIST_AS_JSON,
  ],
  mixed_line_breaks: (f) => [
    `A string in ${f.call} has both raw line breaks and escapes such as \\n, which may be meant as written.`,
    'Write every line break as \\n, and every backslash that you mean as \\\\.',
  ],
  escaped_apostrophe: (f) => [
    `A string in ${f.call} has \\', which may or may not be meant to keep its backslash.`,
    "Write an apostrophe as ', and a backslash that you mean as \\\\.",
  ],
  unescaped_path: (f) => [
    `A string in ${f.call} looks like a Windows path, but its backslashes start escapes such as \\t and \\n.`,
    'Write every backslash of a path as \\\\.',
  ],
  markdown_escape: (f) => [
    `The names in ${f.call} have \\_ for _, and so has ${f.argument}, where the backslash may be meant.`,
    'Write _ without a backslash, in names and in values.',
  ],
  leaked_markup: (f) => [
    `${f.argument} in ${f.call} holds a piece of a call's markup, so it may have been split in the wrong place.`,
    'Make the call again, and close each argument before you open the next.',
  ],
  path_in_backticks: (f) => [
    `${f.argument} in ${f.call} is a path in backticks, which may or may not be part of it.`,
    'Write the path without backticks.',
  ],
  unquoted_string: (f) => [
    `${f.argument} in ${f.call} has no quotes, so it is not clear where it ends.`,
    'Put every string between its quote tokens.',
  ],
  invalid_python: (f) => [
    `${f.call} cannot be read as Python.`,
    'Write name(key=value), with Python literals as values, commas between them, and every quote and bracket closed once.',
  ],
  positional_argument: (f) => [
    `${f.call} has an argument without a name.`,
    'Write every argument as a Python keyword argument: key=value.',
  ],
  python_variable: (f) => [
    `${f.argument} in ${f.call} is a Python variable, which has no value here.`,
    'Write the value itself as a Python literal, with quotes around a string.',
  ],
  python_expression: (f) => [
    `${f.argument} in ${f.call} is a Python expression, which is not evaluated.`,
    'Work the value out, and write it as a Python literal.',
  ],
} satisfies Record<string, Wording['words']>

export type ParserIssueCode = keyof typeof WORDS

let catalogue: Record<string, Omit<Wording, 'words'>> | undefined

/** Each code's words, with the type and the effect that the core gives it. They are joined on first use. */
export const WORDINGS: Readonly<Record<string, Wording>> = new Proxy({} as Record<string, Wording>, {
  get(joined, code: string) {
    if (!Object.hasOwn(WORDS, code)) return undefined
    catalogue ??= JSON.parse(issueCatalogue()) as NonNullable<typeof catalogue>
    return (joined[code] ??= { ...catalogue[code], words: WORDS[code as ParserIssueCode] })
  },
})

const TYPE_HINTS: Readonly<Record<string, string>> = {
  'list of lists': 'a JSON array of arrays, such as [[1, 2]]',
  string: 'a string',
  integer: 'a whole number, in digits only',
  number: 'a number, in digits only',
  boolean: 'true or false',
  array: 'a JSON array',
  object: 'a JSON object',
}
