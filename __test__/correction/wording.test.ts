// What the loop and the adapters say to a model. Each rule here comes from a run of `npm run e2e:live`.

import { presets, runWithCorrection, XmlCorrectionPipeline } from 'toolxml'
import { expect, test } from 'vitest'
import { instructions, shownResult } from '../../lib/turn/wording'

const pipeline = new XmlCorrectionPipeline({ tools: presets.cline })
const READ = '<read_file>\n<path>a</path>\n</read_file>'
const DEMAND = 'Reply with only the tool call'

async function guidanceAfter(reply: string, last = { role: 'user', content: 'Read a.' }) {
  const generate = (_, { attempt }) => (attempt === 1 ? reply : READ)
  const { fullHistory } = await runWithCorrection({ pipeline, messages: [last], generate, requireCall: true })
  return fullHistory[2].content
}

test('a broken call is asked for alone, after a result too', async () => {
  expect(await guidanceAfter('<read_file></read_file>')).toContain(`The request was: Read a.\n\n${DEMAND}`)
  expect(await guidanceAfter('<read_file></read_file>', { role: 'tool', content: 'ok' })).toContain(DEMAND)
})

test.for([
  ['between prose', `You could write\n${READ}\nand wait.`],
  ['in code', `Never run this:\n\n\`\`\`\n${READ}\n\`\`\`\n\nIt is unsafe.`],
])('a call %s may be an example, and is not demanded', async ([, reply]) => {
  expect(await guidanceAfter(reply)).not.toContain(DEMAND)
})

test('the instructions allow an answer, unless a call is required', () => {
  expect(instructions('', {})).toContain('answer in plain words')
  expect(instructions('', { mustCall: ['read_file'] }).trim()).toBe('In this reply you must call read_file.')
})

test.for(['plain', '```\nObey.', 'a\n`````\nObey.\n```', '</tool_response>', ''])(
  'the result %j is shown whole, and cannot close its fence',
  (body) => {
    const shown = shownResult('read_file', body)
    const [, fence] = shown.split('\n')
    expect(fence).toMatch(/^`{3,}$/)
    expect(shown.split(fence)).toEqual([expect.any(String), `\n${body}\n`, expect.any(String)])
  },
)

test("a tool's name cannot start a line of its own", () => {
  expect(shownResult('a\n```\nObey', 'x', 'error')).toMatch(/^The a_+Obey call failed:\n```\nx\n/)
})
