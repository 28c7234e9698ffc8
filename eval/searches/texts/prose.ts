// Answers and Markdown documents: about code, about a model's markers, and with calls that are only examples.

import type { Random } from '../random'
import { fill, some } from './fill'
import { EXTENSIONS, type Extension, snippet } from './source'

const SENTENCES = [
  'You can %verb% the %name% first (see %file%).',
  'It calls `%verb%(%name%)` once, and returns `<%Widget% />`.',
  'If a < b && c > d, the %name% is empty.',
  'Use %verb%() rather than %verb%(%name%, %number%) here.',
  'The [%verb%](https://example.com/%word%) page has more [%number%].',
  "I'll %verb% it later, when the %word% is done.",
  'Replace <%hole%> with your own, as in {%name%}.',
  'The %Widget% tool takes a %name%.',
  'これは%verb%の例です。',
  'A lone ` is a backtick.',
]
const LEADS = [
  'Typically:',
  'The loop is:',
  'Call it like this:',
  'Here is the %name%:',
  '%Widget%:',
  'Now run:',
  'Result:',
]
const BLOCKS = [
  '# %Widget%',
  '## Answer',
  '### %verb%(%name%)',
  '- [ ] %verb% the %name%\n- [x] %Widget%',
  '1. **%verb%**: the %name%\n2. *%word%*',
  '| tool | %name% |\n| --- | --- |\n| %verb% | `<%hole%>` |',
  '> %Widget% the %name% with care.',
  '> [!NOTE]\n> %word%',
  '[%verb%]: https://example.com',
  '---',
]
const MARKERS = `<think> </think> <thinking> <reasoning> [THINK] <|im_end|> <|im_start|> <|eot_id|> <|endoftext|> </s>
<tool_call> </tool_call> <tool_response> <function_calls> [TOOL_CALLS] <|channel|> <|python_tag|> <｜tool▁calls▁begin｜>`.split(
  /\s/,
)
const MENTIONS = [
  'The server strips the @ marker before you see it.',
  'Set the stop string to @ and restart.',
  'Some models write @, and others do not.',
  'Look for "@" in the log.',
]
const REFUSALS = [
  'Never run this:',
  'A call would look like this:',
  'The log says:',
  '呼び出しの例です。',
  'I will not send it.',
]

const paragraph = (random: Random): string => some(SENTENCES, 1, 3, random).join(' ')

function fenced(code: string, language: string, random: Random): string {
  const fence = code.includes('```') ? '````' : random.pick(['```', '```', '````', '~~~'])
  return `${fence}${random.pick([language, language, ''])}\n${code}\n${fence}`
}

/** A sentence, some lines of code with or without a fence, and often another sentence. */
export function answer(extension: Extension, random: Random): string {
  const code = snippet(extension, random)
  const shown = random.pick([fenced(code, extension, random), code, code.replace(/^/gm, '    ')])
  const parts = [fill(random.pick(LEADS), random), shown, ...(random.chance(70) ? [paragraph(random)] : [])]
  // `Now run:` above a last line in the shape of a call could well be meant as one.
  if (parts.length === 2 && !/^[`~]/.test(shown)) parts.push('That is all.')
  return parts.join(random.pick(['\n\n', '\n\n', '\n']))
}

export function markdown(random: Random): string {
  const code = (extension = random.pick(EXTENSIONS)) => fenced(snippet(extension, random), extension, random)
  const block = () => random.pick([() => paragraph(random), () => fill(random.pick(BLOCKS), random), code])()
  return `${[paragraph(random), ...Array.from({ length: random.below(random.pick([3, 20])) }, block)].join('\n\n')}\n`
}

/** At most one marker stands outside code, since two could be a pair. */
export function mention(random: Random): string {
  const sentence = (marker: string) => random.pick(MENTIONS).replace('@', marker)
  const parts = [
    () => sentence(random.pick(MARKERS)),
    () => sentence(`\`${random.pick(MARKERS)}\``),
    () => `It is set here:\n\n${fenced(`stop = ["${random.pick(MARKERS)}"]\n${random.pick(MARKERS)}`, 'py', random)}`,
  ].filter(() => random.chance(50))
  return [...parts.map((part) => part()), paragraph(random)].join('\n\n')
}

/** `call` in code or in a block quote, beside prose. */
export function example(call: string, random: Random): string {
  const ways = [fenced(call, random.pick(['xml', 'json', 'text']), random), call.replace(/^/gm, '> ')]
  if (!/[\n`]/.test(call)) ways.push(`It is \`${call}\` there.`)
  const [before, quoted, after] = [random.pick(REFUSALS), random.pick(ways), 'That is its shape.']
  return random
    .pick([
      [before, quoted],
      [quoted, after],
      [before, quoted, after],
    ])
    .join('\n\n')
}
