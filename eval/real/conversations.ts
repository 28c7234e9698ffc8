// Cline and Roo Code conversations that people committed. The truth for a reply is the host's next message.

import type { ToolCall } from 'toolxml'
import { git, hasCommit } from './git'
import { HOST_TOOLS, QUOTED_ARGUMENT } from './host-tools'
import { type Collection, type Reply, take } from './reply'

export const REPOSITORIES = [
  { repository: 'honeyhiveai/praxis-os', commit: 'e8b70c759c' },
  { repository: 'Jasonleonardvolk/Tori', commit: '200b860dca' },
  { repository: 'jezweb/roo-commander', commit: '60c00556d1' },
  { repository: 'S1rent/Autowarehouse', commit: '372f1ed23e' },
  { repository: 'superdangerbro/fieldhive-3.0', commit: 'e668b6cf52' },
  { repository: 'thetom42/stock-portfolio', commit: '85bd1f7f36' },
]

const RAN = 'Conversations, the host ran a call'
const CUT = 'Conversations, cut inside the call'
const NO_CALL = 'Conversations, the host saw no call'
const OPTIONS = { tools: HOST_TOOLS }

/** The call that must be returned first, with the one value that the host quotes, or why there must be none. */
type Truth = { tool: string; quoted?: string } | 'no call' | 'cut'

interface Message {
  role: string
  text: string
}

/** Exports are often renamed, so Markdown ones are found by their content. */
function transcriptsIn(folder: string, commit: string): string[] {
  const holding = (pattern: string, files: string) =>
    git(folder, 'grep', '-lzE', pattern, commit, '--', files)?.split('\0') ?? []
  const found = [holding('"assistant"', '*api_conversation_history*.json'), holding('^\\*\\*Assistant:\\*\\*', '*.md')]
  return found.flat().filter(Boolean)
}

function savedMessages(source: string): Message[] {
  const saved: { role: string; content: string | { text?: string }[] }[] = JSON.parse(source)
  return saved.map(({ role, content }) => ({
    role,
    text: typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('\n'),
  }))
}

function exportedMessages(source: string): Message[] {
  const parts = source.replaceAll('\r\n', '\n').split(/(?:^|\n\n---\n\n)\*\*(User|Assistant):\*\*\n\n/)
  return parts.flatMap((part, at) => (at % 2 === 1 ? [{ role: part.toLowerCase(), text: parts[at + 1] }] : []))
}

/** What the host's message says of the turn before it. A message that says nothing certain gives no truth. */
function truthOf(turn: string, sequel: string): Truth | undefined {
  const said = sequel.trimStart().replace(/^The user provided the following feedback:.*?<\/feedback>\s*/s, '')
  if (said.startsWith('[ERROR] You did not use a tool')) return 'no call'
  const header = /^\[(\w+)( .*?)?\] Result:\s*/s.exec(said)
  if (!header || !HOST_TOOLS.some(({ name }) => name === header[1])) return undefined
  const [{ length }, tool, about = ''] = header
  const result = said.slice(length, length + 200)
  // An edit can fail while it streams, and the host then stops the reply inside the call.
  const wasStopped = turn.includes('[Response interrupted by a tool use result') && !turn.includes(`</${tool}>`)
  if (wasStopped && result.startsWith('The tool execution failed')) return 'cut'
  if (result.includes('Missing value for required parameter')) return undefined
  const holdsQuotes = tool === 'execute_command' || tool === 'ask_followup_question'
  const quote = holdsQuotes ? /^ for '(.*)'$/s : /^ (?:for|to) '(.*?)'(?:$|, '| in '| and \d| because|\. Reading)/s
  return { tool, quoted: quote.exec(about)?.[1].trim() }
}

/** The turn without the notes that the host put after it. */
function replyOf(turn: string): { input: string; finishReason: string } {
  const input = turn.trimEnd().replace(/(?:\n\n\[Response interrupted by [^[\]]*\])+$/, '')
  return { input, finishReason: /by (?:user|API Error)\]/.test(turn.slice(input.length)) ? 'length' : 'stop' }
}

/** `<write_to_file><path>a</path><content>half`: the host ran it all the same, and saved half a file. */
function endsInsideValue(input: string, tool: string): boolean {
  const call = input.slice(Math.max(0, input.indexOf(`<${tool}>`)))
  const names = Object.keys(HOST_TOOLS.find(({ name }) => name === tool)!.parameters.properties!)
  return (
    !call.includes(`</${tool}>`) && names.some((name) => call.lastIndexOf(`<${name}>`) > call.lastIndexOf(`</${name}>`))
  )
}

function repliesIn(folder: string, file: string, row: string, seen: Set<string>): Reply<Truth>[] {
  const source = git(folder, 'cat-file', 'blob', file) ?? ''
  const messages = file.endsWith('.json') ? savedMessages(source) : exportedMessages(source)
  return messages.flatMap(({ role, text }, at): Reply<Truth>[] => {
    const truth = role === 'assistant' && messages[at + 1]?.role === 'user' && truthOf(text, messages[at + 1].text)
    if (!truth) return []
    const written = replyOf(text)
    const key = written.input.replaceAll('\r\n', '\n')
    if (seen.has(key)) return []
    seen.add(key)
    const reply = { id: `${file}#${at}`, row, options: OPTIONS, ...written }
    if (typeof truth === 'string') return [{ ...reply, table: truth === 'cut' ? CUT : NO_CALL, truth }]
    const ran = { ...reply, table: RAN, truth }
    return endsInsideValue(written.input, truth.tool) ? [ran, { ...reply, table: CUT, truth: 'cut' }] : [ran]
  })
}

function quotedValue({ name, args }: ToolCall): string | undefined {
  const values = args as Record<string, string | undefined>
  // Roo Code nests its paths in `args`, and quotes the first.
  return (/<path>(.*?)<\/path>/s.exec(values.args ?? '')?.[1] ?? values[QUOTED_ARGUMENT[name] ?? 'path'])?.trim()
}

export const conversations: Collection<Truth> = {
  name: 'Conversations',
  tables: {
    [RAN]:
      'Cline and Roo Code at real work. `right`: the first call has the tool and the value that the host quotes. The hosts also run calls that were cut, which count as `retry` here.',
    [CUT]:
      'Replies that end inside a value, whether or not the host ran them. `right` is a retry, and `wrong` is any call.',
    [NO_CALL]:
      'The host answered that no tool was used. `wrong` is any call, even one in a markup that the host cannot read.',
  },

  read(folders) {
    const seen = new Set<string>()
    return REPOSITORIES.flatMap(({ repository, commit }) => {
      const [folder] = take(folders, (one) => hasCommit(one, commit))
      return folder ? transcriptsIn(folder, commit).flatMap((file) => repliesIn(folder, file, repository, seen)) : []
    })
  },

  judge({ truth }, { outcome, calls: [first] }) {
    if (truth === 'cut') return first ? 'wrong' : outcome === 'retry' ? 'right' : 'lost'
    if (truth === 'no call') return first ? 'wrong' : outcome === 'retry' ? 'retry' : 'right'
    if (!first) return outcome === 'retry' ? 'retry' : 'lost'
    return first.name === truth.tool && (truth.quoted ?? quotedValue(first)) === quotedValue(first) ? 'right' : 'wrong'
  },
}
