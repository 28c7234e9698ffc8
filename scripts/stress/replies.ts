// The worst replies that we know, each at any size. Tools and arguments are those of Cline's preset.

/** Makes a text of about `size` UTF-16 units. */
export type Reply = (size: number) => string

export function repeated(unit: string, before = '', after = ''): Reply {
  return (size) => before + unit.repeat(Math.ceil(size / unit.length)) + after
}

/** No two units are the same, which defeats any list that is searched from its start. */
export function numbered(unit: (id: string) => string, before = '', after = ''): Reply {
  return (size) => {
    const text = Buffer.alloc(size + 1000)
    let length = text.write(before)
    for (let count = 0; length < size; count++) length += text.write(unit(count.toString(36)), length)
    return text.toString('latin1', 0, length + text.write(after, length))
  }
}

function nested(open: string, close: string, before = '', after = ''): Reply {
  return (size) => {
    const depth = Math.ceil(size / (open.length + close.length))
    return before + open.repeat(depth) + '1' + close.repeat(depth) + after
  }
}

const CALL = '<read_file>\n<path>a.ts</path>\n</read_file>\n'
const JSON_CALL = '{"name":"read_file","arguments":{"path":"a.ts"}}'
const WRITE = ['<write_to_file>\n<path>a.ts</path>\n<content>\n', '\n</content>\n</write_to_file>'] as const
const MCP = [
  '<use_mcp_tool>\n<server_name>s</server_name>\n<tool_name>t</tool_name>\n<arguments>',
  '</arguments>\n</use_mcp_tool>',
] as const
/** Just inside the depth limit, so that each level may be tempted to read the whole text again. */
const HUNDRED_DEEP = [MCP[0] + '<a>'.repeat(100), '</a>'.repeat(100) + MCP[1]] as const
const JSON_MCP = ['{"name":"use_mcp_tool","arguments":{"server_name":"s","tool_name":"t","arguments":', '}}'] as const

export const REPLIES: Record<string, Reply> = {
  'only <': repeated('<'),
  'only < in a value': repeated('<', ...WRITE),
  'only >': repeated('>'),
  'only <|': repeated('<|'),
  'only &': repeated('&', '<think>', '</think>'),
  'only backticks': repeated('`'),
  'only line breaks': repeated('\n', '<read_file>'),
  'only line breaks in an object': repeated('\n', `${MCP[0]}{`),
  'only line breaks in a child': repeated('\n', `${MCP[0]}<a>`),
  'only spaces after <': repeated(' ', '<'),
  'lone surrogates': repeated('\ud83d<é', ...WRITE),

  'unclosed tags': repeated('<a>'),
  'unclosed tags, each with its own name': numbered((id) => `<a_${id}>\n`),
  'unclosed tags in a call': numbered((id) => `<a${id}>x\n`, '<read_file>\n', '</read_file>'),
  'unclosed calls': repeated('<read_file>\n<path>a.ts</path>\n'),
  'unclosed values': repeated('<read_file>\n<path>a.ts\n</read_file>\n'),
  'unclosed calls and values': repeated('<read_file>\n<path>a.ts\n'),
  'unclosed pairs of tags in a sentence': repeated('<a_b><c>', 'Use '),
  'unclosed wrappers': repeated('<tool_call>'),
  'unclosed quotes in tags': repeated('<read_file path="'),
  'unclosed CDATA': repeated('<path><![CDATA[', '<read_file>'),
  'unclosed comments': repeated('<!--'),
  'unclosed <think>': repeated('<think>'),
  'unclosed <think> of calls': repeated(CALL, '<think>'),
  'unclosed fence of calls': repeated(CALL, '```xml\n'),
  'unclosed fences': repeated('```json\n{'),
  'unclosed inline code': repeated('`<read_file> '),
  'unclosed {': repeated('{'),
  'unclosed { on each line': repeated('{"name":\n'),
  'unclosed [': repeated('['),
  'only [{': repeated('[{'),
  'only [}': repeated('[}'),
  'only {<': repeated('{<'),
  'unclosed JSON string': repeated('\\"', '<tool_call>{"name":"read_file","arguments":{"path":"'),
  'unclosed Python calls': repeated('[read_file(path='),
  'unclosed Qwen calls': repeated('<function=read_file>\n<parameter=path>\n'),
  'unclosed invoke calls': repeated('<invoke name="read_file">\n<parameter name="path">'),
  'unclosed special tokens': repeated('<|tool_call_begin|><｜tool▁call▁begin｜>[TOOL_CALLS]<|channel|><|python_tag|>'),
  'stray closing tags': repeated('</path>', CALL),
  'stray </think>': repeated(`${CALL}</think>`),
  'a value full of its own closing tag': repeated('</content>x', ...WRITE),

  'deep elements': nested('<a>', '</a>'),
  'deep elements in a value': nested('<a>', '</a>', ...MCP),
  'deep calls': nested('<read_file><path>', '</path></read_file>'),
  'deep JSON': nested('{"a":', '}', ...JSON_MCP),
  'deep JSON in a value': nested('[', ']', ...MCP),
  'a hundred elements around one text': repeated('some words ', ...HUNDRED_DEEP),
  'a hundred JSON objects around many': repeated(
    '1,',
    `${JSON_MCP[0]}${'{a:'.repeat(100)}[`,
    `]${'}'.repeat(100)}${JSON_MCP[1]}`,
  ),
  'a hundred elements around many': repeated('<b>1</b>', ...HUNDRED_DEEP),

  'one endless tag name': repeated('a', '<'),
  'one endless argument name': repeated('a', '<read_file><', '>1</a></read_file>'),
  'one endless tool name': repeated('a', '<tool_call>{"name":"', '","arguments":{}}</tool_call>'),
  'one endless number': repeated('9', '<read_file><path>a</path><start_line>', '</start_line></read_file>'),

  'many attributes': numbered((id) => ` a${id}="1"`, '<read_file path="a.ts"', '></read_file>'),
  'many attributes, never closed': repeated(' a', '<read_file'),
  'many arguments': numbered((id) => `<a${id}>1</a${id}>`, '<read_file><path>a.ts</path>', '</read_file>'),
  'many repeats of an argument': repeated('<path>a.ts</path>', '<read_file>', '</read_file>'),
  'many list items': numbered(
    (id) => `${id},`,
    '<ask_followup_question><question>q</question><options>',
    '</options></ask_followup_question>',
  ),
  'many search tags': numbered((id) => `${id} `, '<search_assets><query>q</query><tags>', '</tags></search_assets>'),
  'many JSON keys': numbered((id) => `a${id}:1,`, `${JSON_MCP[0]}{`, `}${JSON_MCP[1]}`),
  'many JSON items': repeated('1,', `${JSON_MCP[0]}{a:[`, `]}${JSON_MCP[1]}`),
  'many calls': repeated(CALL),
  'many calls on one line': repeated(CALL.replaceAll('\n', '')),
  'many bare calls on one line': repeated('list_files()'),
  'many drafts on one line': repeated('list_files()</think>'),
  'many calls to repair': repeated('< read_file >\n<path>a.ts</pth>\n</read_file>\n'),
  'many JSON calls': repeated(`${JSON_CALL},`, '<tool_call>[', `${JSON_CALL}]</tool_call>`),
  'many fenced calls': repeated(`\`\`\`json\n${JSON_CALL}\n\`\`\`\n`),
  'many reasoning blocks': repeated('<think>a</think>'),
}

const NATIVE_MCP = '{"server_name":"s","tool_name":"t","arguments":'

/** The arguments of a provider's own call of `use_mcp_tool`. */
export const ARGUMENTS: Record<string, Reply> = {
  'unclosed {': repeated('{'),
  'unclosed JSON string': repeated('\\"', '{"server_name":"'),
  'deep JSON': nested('{"a":', '}', NATIVE_MCP, '}'),
  'many JSON keys': numbered((id) => `a${id}:1,`, `${NATIVE_MCP}{`, '}}'),
  'many JSON items': repeated('1,', `${NATIVE_MCP}{a:[`, ']}}'),
  'many objects in a row': repeated(`${NATIVE_MCP}{}}`),
  'many calls as markup': repeated(CALL),
}
