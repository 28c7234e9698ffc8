import { setImmediate } from 'node:timers/promises'
import { parseAssistantMessageV2, parseToolXML, XmlCorrectionPipeline } from 'toolxml'
import { settledMemory } from './meters'
import { parser } from './readers'

const pipeline = new XmlCorrectionPipeline()
const CUT_REPLY = `<write_to_file>\n<path>a.ts</path>\n<content>\n${'let a = b < c\n'.repeat(300)}`

/** Work that a server does without end, and how often the long run does it. */
export const ROUTINES: Record<string, { times: number; run(round: number): void }> = {
  parses: {
    times: 1_000_000,
    run(round) {
      const reply = `Round ${round}.\n<read_file>\n<path>${round}.ts${round % 2 ? '</path>' : ''}\n</read_file>`
      parseToolXML(reply)
      parseAssistantMessageV2(reply)
      pipeline.correct(reply)
    },
  },
  'abandoned streams of 4 KB': { times: 100_000, run: () => void parser.stream().push(CUT_REPLY) },
}

/** The bytes by which resident memory grows over `times` rounds, after as many have warmed the process up. */
export async function residentGrowth(run: (round: number) => void, times: number): Promise<number> {
  async function residentAfter(rounds: number): Promise<number> {
    for (let round = 0; round < rounds; round++) {
      run(round)
      // A server goes back to its event loop, and Node frees native objects only there.
      if (round % 100 === 0) await setImmediate()
    }
    return (await settledMemory()).resident
  }
  const before = await residentAfter(times)
  return (await residentAfter(times)) - before
}
