import {
  finishAssistantMessage,
  parseAssistantMessageV2,
  parseToolXML,
  type ToolUse,
  XmlCorrectionPipeline,
  XMLOutputParser,
} from 'toolxml'
import { readToolCall } from 'toolxml/orchestrator'
import { settledMemory } from './meters'
import { parser, streamed } from './readers'

const pipeline = new XmlCorrectionPipeline()
const CUT_REPLY = `<write_to_file>\n<path>a.ts</path>\n<content>\n${'let a = b < c\n'.repeat(300)}`

/** Work that a server does without end. */
interface Routine {
  /** How often the long run does it. */
  times: number
  /** The rounds between two collections. Garbage that piles up stays resident by chance, and would read as a leak. */
  batch: number
  run(round: number): void
}

export const ROUTINES: Record<string, Routine> = {
  parses: {
    times: 1_000_000,
    batch: 20_000,
    run(round) {
      const reply = `Round ${round}.\n<read_file>\n<path>${round}.ts${round % 2 ? '</path>' : ''}\n</read_file>`
      parseToolXML(reply)
      parseAssistantMessageV2(reply)
      pipeline.correct(reply)
    },
  },
  'abandoned streams of 4 KB': { times: 100_000, batch: 500, run: () => void parser.stream().push(CUT_REPLY) },
}

/** The bytes by which resident memory grows over `times` rounds, after as many have warmed the process up. */
export async function residentGrowth({ times, batch, run }: Routine): Promise<number> {
  async function residentAfterRun(): Promise<number> {
    for (let round = 0; round < times; round++) {
      if (round % batch === 0) await settledMemory()
      run(round)
    }
    return (await settledMemory()).resident
  }
  const before = await residentAfterRun()
  return (await residentAfterRun()) - before
}

const pathIn = (blocks: object[]) => (blocks.at(-1) as ToolUse).params.path

/** Each takes the path out of a reply that writes a file. */
export const KEEPERS: Record<string, (reply: string) => unknown> = {
  'ToolParser.parse': (reply) => parser.parse(reply).calls[0].args.path,
  'ToolParser.stream': (reply) => {
    const last = streamed(reply, 4096).at(-1)
    return last?.type === 'finish' && last.result.calls[0].args.path
  },
  parseToolXML: (reply) => parseToolXML(reply)?.args.path,
  parseAssistantMessageV2: (reply) => pathIn(parseAssistantMessageV2(reply)),
  finishAssistantMessage: (reply) => pathIn(finishAssistantMessage(reply).blocks),
  XMLOutputParser: (reply) => new XMLOutputParser().extract(reply, 'path').content,
  readToolCall: (reply) => readToolCall(reply.replaceAll('write_to_file', 'open_or_create_script')).tool?.args.path,
}

/** The bytes that stay in use while the paths from 200 replies of 500 KB are kept. */
export async function keptBytes(keep: (reply: string) => unknown): Promise<number> {
  const pathOf = (round: number) => `src/components/list-${round}.tsx`
  const before = await settledMemory()
  const paths = Array.from({ length: 200 }, (_, round) =>
    keep(`<write_to_file><path>${pathOf(round)}</path><content>${'x'.repeat(500_000)}</content></write_to_file>`),
  )
  const after = await settledMemory()
  if (paths.some((path, round) => path !== pathOf(round))) throw new Error('a path is wrong')
  return Math.max(0, after.javaScript - before.javaScript)
}
