// The loop of examples/next-orchestrator: its limits, and what a cut or a lost value may not do to the selection.

import fc from 'fast-check'
import { parseToolXML, presets, ToolParser, XmlCorrectionPipeline } from 'toolxml'
import { readToolCall } from 'toolxml/orchestrator'
import { describe, expect, test } from 'vitest'
import { DIALECTS } from '../../eval/cases'
import { POST } from '../../examples/next-orchestrator/app/api/chat/route'
import * as providers from '../../examples/next-orchestrator/lib/providers'
import { isValidationFailure, runLLM } from '../../examples/next-orchestrator/lib/run-llm'
import { studio } from '../../examples/next-orchestrator/lib/studio'
import { runs } from '../parser/support'

const BUOY = 'game.Workspace.Buoy'
const PIER = 'game.Workspace.Pier'
const NAMELESS = '<rename_instance></rename_instance>'

const run = (...replies: providers.ProviderReply[]) => runLLM('Do it.', studio, providers.scriptedProvider(replies))

/** Without its id. `undefined` when the loop ends in its error or its fallback. */
async function proposalOf(content: string, finishReason?: string) {
  const { proposals } = await run({ content, finishReason }).catch((error) => {
    if (isValidationFailure(error)) return { proposals: [] }
    throw error
  })
  return proposals[0] && proposals[0].id !== 'fallback' ? { ...proposals[0], id: '' } : undefined
}

describe('the limits', () => {
  test('a call that keeps failing ends after three requests, in an error and not in the fallback', async () => {
    const seen: providers.Message[][] = []
    const provider: providers.Provider = async (messages) => (seen.push([...messages]), { content: NAMELESS })
    await expect(runLLM('Do it.', studio, provider)).rejects.toThrow(/failed repeatedly[^]*newName/)
    expect(seen).toHaveLength(3)
    const [, reply, first, , second] = seen[2].map(({ content }) => content)
    expect(reply).toBe(NAMELESS)
    expect(second.length).toBeGreaterThan(first.length)
  })

  test('only four replies without a call reach the fallback', async () => {
    const { proposals, history } = await run({ content: 'Which pier?' })
    expect([proposals[0].id, history.length]).toEqual(['fallback', 5])
  })

  test('the route gives the proposal of a second attempt', async () => {
    const replies = [{ content: NAMELESS }, { content: '<rename_instance><newName>007</newName></rename_instance>' }]
    const response = await POST(new Request('http://localhost/', { method: 'POST', body: JSON.stringify({ replies }) }))
    expect(await response.json()).toMatchObject({ proposals: [{ ops: [{ path: BUOY, newName: '007' }] }] })
  })
})

test("each provider's finish reason tells a stop from a cut", async () => {
  const text = '<insert_asset><assetId>5150</assetId>'
  const replies = (stops: boolean) => [
    providers.fromChatCompletion({
      choices: [{ message: { content: text }, finish_reason: stops ? 'stop' : 'length' }],
    }),
    providers.fromGemini({
      candidates: [{ content: { parts: [{ text }] }, finishReason: stops ? 'STOP' : 'MAX_TOKENS' }],
    }),
    providers.fromBedrock({
      output: { message: { content: [{ text }] } },
      stopReason: stops ? 'end_turn' : 'max_tokens',
    }),
  ]
  for (const reply of replies(true)) expect((await run(reply)).proposals).toMatchObject([{ insert: { assetId: 5150 } }])
  for (const reply of replies(false)) await expect(run(reply)).rejects.toThrow('cut off')
})

describe('what gave a proposal before the swap', () => {
  const edits = [{ start: { line: 0, character: 0 }, end: { line: 0, character: 1 }, text: 'a' }]
  const files = JSON.stringify([{ path: 'a.lua', baseText: 'x', edits }])
  const gives = async ([reply, expected]: [string, object]) => expect(await proposalOf(reply)).toMatchObject(expected)

  test.for<[string, object]>([
    [
      '<create_instance className="Part" anchored="true"><props>{"Name":"Floor"}</props></create_instance>',
      { ops: [{ className: 'Part', parentPath: BUOY, props: { Name: 'Floor' } }] },
    ],
    ['<final_message><summary>Done.</summary></final_message>', { summary: 'Done.' }],
    ['<final_message><result>Done.</result></final_message>', { summary: 'Done.' }],
    ['<final_message><text>Done.</text><summary>Short.</summary></final_message>', { summary: 'Done.' }],
    [`<show_diff><files>${files}</files></show_diff>`, { files: [{ path: 'a.lua', diff: { edits } }] }],
    [
      '<set_properties><props>"{\\"Anchored\\":true}"</props></set_properties>',
      { ops: [{ props: { Anchored: true } }] },
    ],
    [
      '<set_properties><props><Anchored/><Text></Text><Locked>false</Locked></props></set_properties>',
      { ops: [{ props: { Anchored: true, Text: '', Locked: false } }] },
    ],
    [`<deleteInstance><path>${PIER}</path></deleteInstance>`, { ops: [{ path: PIER }] }],
  ])('still does: %s', gives)

  test('still does with a comment in the call', () =>
    gives([
      `<delete_instance>\n<!-- the old one -->\n<path>${PIER}</path>\n</delete_instance>`,
      { ops: [{ path: PIER }] },
    ]))

  test.for(['- Dig\n- Build', '* Dig\n* Build', '1. Dig\n2) Build'])('the steps %j lose their bullets', (steps) => {
    expect(readToolCall(`<start_plan><steps>\n${steps}\n</steps></start_plan>`).tool?.args).toEqual({
      steps: ['Dig', 'Build'],
    })
  })
})

const DELETE = `<delete_instance><path>${PIER}</path></delete_instance>`

test.for<[string, RegExp]>([
  [`\`\`\`xml\n${DELETE}\n\`\`\`\nThat removes it.`, /in code/],
  [`Here:\n\`\`\`xml\n${DELETE}\n\`\`\`\nThat removes it.`, /in code/],
  ['Here:\n```\n<tool_call>{"name": "list_selection", "arguments": {}}</tool_call>\n```\nThen more.', /in code/],
  [`<move_instance><to>${PIER}</to></move_instance>\n<complete>Moved.</complete>`, /no tool named "move_instance"/],
  [`Now: <teleport><path>${PIER}</path></teleport>`, /no tool named "teleport"/],
  ['<delete_instance><path></path></delete_instance>', /"path"/],
  ['<delete_instance><path/></delete_instance>', /"path"/],
  ['<delete_instance><path>null</path></delete_instance>', /"path"/],
  ['<delete_instance path=" "/>', /"path"/],
  ['{"tool": "rename_instance", "path": "", "newName": "A"}', /"path"/],
  ['<create_instance><className>Part</className><parent></parent></create_instance>', /"parentPath"/],
  [
    `<insert_asset><assetId>1</assetId><destination>${PIER}</destination></insert_asset>`,
    /"parentPath"[^]*"destination"/,
  ],
  [
    `<create_instance><className>Part</className><parentPath>${PIER}</parentPath><properties>{"A":1}</properties></create_instance>`,
    /"props"/,
  ],
  ['<create_instance><className>Part</className><properties>Anchored=true</properties></create_instance>', /"props"/],
  [`<delete_instance><!-- ${PIER} --></delete_instance>`, /"path"/],
  ['<insert_asset>\n<assetId>5150</assetId>\n', /no closing tag/],
  ['<rename_instance>Marker</rename_instance>', /<path>__FILL_IN_path__[^]*<newName>/],
])('%j gets guidance that matches %s', ([reply, cause]) => {
  expect(readToolCall(reply)).toMatchObject({ tool: null, guidance: expect.stringMatching(cause) })
})

test.for([
  `Never send this:\n\`\`\`xml\n${DELETE}\n\`\`\``,
  `Use \`${DELETE}\` for that.`,
  `You wrote:\n> ${DELETE}\nWhy?`,
])('the quoted call in %j gets guidance that does not hand it back', (reply) => {
  const { tool, guidance } = readToolCall(reply)
  expect([tool, guidance]).toEqual([null, expect.stringContaining('in code')])
  expect(guidance).not.toContain(PIER)
})

test.for(['<insert_asset>\n<assetId>5150</assetId>\n', `Well.\n${DELETE}\nThat would remove it.`])(
  'the guidance for %j does not show that same call as its example',
  (reply) => {
    const { tool, issues } = readToolCall(reply)
    expect([tool, issues.flatMap(({ example }) => example ?? [])]).toEqual([null, []])
  },
)

test("guidance lists only the preset's values of an enum", () => {
  const { guidance } = readToolCall('<message><text>a</text><phase>done</phase></message>')
  expect(guidance).toContain('"start", "update", "final".')
})

test.for(['ServerScriptService.Ferry', 'game.ServerScriptService.Ferry'])(
  'an edit of %s keeps its base',
  async (path) => {
    const edits = '[{"start":{"line":0,"character":0},"end":{"line":0,"character":5},"text":"a"}]'
    expect(await proposalOf(`<show_diff><path>${path}</path><edits>${edits}</edits></show_diff>`)).toMatchObject({
      safety: { baseText: studio.context.activeScript.text },
    })
  },
)

describe.for([{ enabled: false }, { shadow: true }])('a pipeline with %j', (config) => {
  const pipeline = new XmlCorrectionPipeline(config)

  test.for([
    `Here:\n\`\`\`xml\n${DELETE}\n\`\`\`\nThat removes it.`,
    `<set_properties><path>${PIER}</path><props>{Anchored: true,}</props></set_properties>`,
    `<delete_instance><path>${PIER}</path>and so on</delete_instance>`,
  ])('proposes what the old parser read in %j, and not the fallback', async (content) => {
    expect(readToolCall(content, { pipeline })).toEqual({ tool: parseToolXML(content), issues: expect.any(Array) })
    const { proposals } = await runLLM('Do it.', studio, providers.scriptedProvider([{ content }]), pipeline)
    expect(proposals).toMatchObject([{ ops: [{ path: PIER }] }])
  })

  test("leaves a broken call to the app's own validation", async () => {
    const provider = providers.scriptedProvider([{ content: NAMELESS }])
    await expect(runLLM('Do it.', studio, provider, pipeline)).rejects.toThrow(/failed repeatedly[^]*expected string/)
  })

  test.for([undefined, 'length', 'stop'])('gives no unclosed call after the finish reason %s', (finishReason) => {
    expect(readToolCall('<insert_asset>\n<assetId>5150</assetId>\n', { pipeline, finishReason }).tool).toBeNull()
  })
})

test('HTML in a reply names no tool', () => {
  expect(readToolCall('<details>\n<summary>Why</summary>\n<ul><li>a</li></ul>\n</details>').guidance).toBeUndefined()
})

const edit = (line: number) => ({ start: { line, character: 0 }, end: { line, character: 1 }, text: 'a("b")' })
const CALLS: Record<string, Record<string, unknown>> = {
  insert_asset: { assetId: 5150, parentPath: PIER },
  delete_instance: { path: PIER },
  rename_instance: { path: PIER, newName: 'Old pier' },
  set_properties: { path: PIER, props: { Anchored: true, Size: { x: 1, y: 2 } } },
  create_instance: { className: 'Part', parentPath: PIER, props: { Name: 'Plank' } },
  search_assets: { query: 'rowing boat', tags: ['wood', 'small'], limit: 12 },
  generate_asset_3d: { prompt: 'winch', tags: ['iron', 'old'], style: 'low poly', budget: 30 },
  open_or_create_script: { parentPath: 'game.ServerStorage', name: 'Tide' },
  show_diff: { path: 'game.ServerStorage.Tide', edits: [edit(0), edit(1)] },
  complete: { summary: 'Done.', confidence: 0.75 },
}

test.for(Object.keys(CALLS))("no prefix of %s gives a proposal other than the whole call's", async (name) => {
  const writer = new ToolParser({ tools: presets.orchestrator })
  const entries = Object.entries(CALLS[name])
  const call = fc
    .shuffledSubarray(entries, { minLength: entries.length })
    .map((list) => ({ name, args: Object.fromEntries(list) }))
  const dialect = fc.oneof(fc.constant('xml'), fc.constantFrom(...DIALECTS))
  // Many replies share their starts, and a start that gives no tool gives none in any of them.
  const refused = new Set<string>()
  const property = fc.asyncProperty(call, dialect, fc.boolean(), async (each, markup, repeatsTags) => {
    const written = writer.render(each, { dialect: markup })
    const repeated = (_: string, json: string) =>
      JSON.parse(json)
        .map((tag: string) => `<tags>${tag}</tags>`)
        .join('\n')
    const reply = repeatsTags ? written.replace(/<tags>(\[".*\])<\/tags>/, repeated) : written
    const whole = await proposalOf(reply)
    expect(whole).toBeDefined()
    for (let end = 0; end < reply.length; end++) {
      const cut = reply.slice(0, end)
      if (refused.has(cut)) continue
      const running = [undefined, 'length'].filter((finishReason) => readToolCall(cut, { finishReason }).tool)
      if (running.length === 0) refused.add(cut)
      for (const finishReason of running)
        expect([undefined, whole], cut).toContainEqual(await proposalOf(cut, finishReason))
    }
  })
  await fc.assert(property, runs(20))
})
