import { getEventListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { ConversationFlowManager, type ModelReply, runWithCorrection, XmlCorrectionPipeline } from 'toolxml'
import { describe, expect, test, vi } from 'vitest'
import { bare, CUT, LACKING, REPAIRABLE, SOUND, toolSets } from './fixtures'

const messages = Object.freeze([Object.freeze({ role: 'user', content: 'Read src/a.ts.' })])
const assistant = (content: string) => ({ role: 'assistant', content })

function script(...replies: ModelReply[]) {
  return vi.fn(async (_messages: unknown[]) => replies.shift()!)
}

describe('runWithCorrection', () => {
  test('a repair takes no model turn', async () => {
    const result = await runWithCorrection({ generate: script(REPAIRABLE), messages })
    expect(result).toMatchObject({ outcome: 'call', reason: 'call', attempts: 1, text: 'Reading.\n' })
    expect(bare(result.calls)).toEqual([{ name: 'read_file', args: { path: 'src/a.ts' } }])
    expect(result.cleanHistory).toEqual([...messages, assistant(SOUND)])
    expect(result.fullHistory).toEqual([...messages, assistant(REPAIRABLE)])
  })

  test('an unsafe reply is answered with guidance, which a person never sees', async () => {
    const unclosed = '<read_file>\n<path>src</path>\n'
    const generate = script({ text: unclosed, finishReason: 'length' }, { text: SOUND, finishReason: 'stop' })
    const result = await runWithCorrection({ generate, messages })
    expect(result).toMatchObject({ reason: 'call', attempts: 2, cleanHistory: [...messages, assistant(SOUND)] })
    expect(generate.mock.calls).toEqual([
      [messages, expect.anything()],
      [result.fullHistory.slice(0, 3), expect.anything()],
    ])
    expect(result.fullHistory).toMatchSnapshot()
  })

  test('the whole calls of a failed reply are not run, and the model is told so', async () => {
    const result = await runWithCorrection({ generate: script(`${SOUND}\n${CUT}`, 'I give up.'), messages })
    expect(result).toMatchObject({ reason: 'text', calls: [], text: 'I give up.' })
    expect(result.fullHistory[2].content).toContain('Send them all again')
  })

  test('requireCall asks again after prose, and lists the tools', async () => {
    const pipeline = new XmlCorrectionPipeline({ tools: toolSets.coding })
    const generate = script('Sure.', { text: null }, SOUND)
    const result = await runWithCorrection({ generate, messages, pipeline, requireCall: true })
    expect(result).toMatchObject({ reason: 'call', attempts: 3 })
    expect(result.fullHistory[2].content).toMatchSnapshot()
  })

  test('the list of tools is bounded', async () => {
    const pipeline = new XmlCorrectionPipeline({
      tools: Array.from({ length: 500 }, (_, n) => ({ name: `tool_${n}` })),
    })
    const { fullHistory } = await runWithCorrection({ generate: () => 'No.', messages, pipeline, requireCall: true })
    expect(fullHistory[2].content).toMatch(/tool_0, .* and \d+ more/)
    expect(fullHistory[2].content.length).toBeLessThan(1500)
  })

  test.for([
    ['max_attempts', {}, [CUT, LACKING, `${SOUND}\n${CUT}`], 3],
    ['max_attempts', { maxCorrectionAttempts: 1 }, [CUT], 1],
    ['repeated_reply', { maxCorrectionAttempts: 9 }, [CUT, LACKING, `${CUT}\n`], 3],
    ['disabled', { enabled: false }, [REPAIRABLE], 1],
    ['detection_failed', { parserOptions: { limits: { maxLength: 5 } } }, [SOUND], 1],
  ] as const)('it ends with %s given %j', async ([reason, options, replies, attempts]) => {
    const pipeline = new XmlCorrectionPipeline(options)
    const result = await runWithCorrection({ generate: script(...replies, SOUND), messages, pipeline })
    expect(result).toMatchObject({ outcome: 'retry', reason, attempts, calls: [], cleanHistory: messages })
    expect(result.fullHistory.at(-1)).toEqual(assistant(replies.at(-1)!))
    expect(pipeline.stats()).toMatchObject({ replies: attempts, loops: { finished: 1, recovered: 0 } })
  })

  test('a timeout ends a request that ignores the signal', async () => {
    let given!: AbortSignal
    const generate = (_: unknown, { signal }: { signal: AbortSignal }) => (
      (given = signal),
      new Promise<string>(() => {})
    )
    expect(await runWithCorrection({ generate, messages, timeoutMs: 20 })).toMatchObject({
      reason: 'timeout',
      calls: [],
    })
    expect(given.reason.name).toBe('TimeoutError')
  })

  test('a timeout ends a loop that never waits', async () => {
    const pipeline = new XmlCorrectionPipeline({ maxCorrectionAttempts: 1e9 })
    const result = await runWithCorrection({
      generate: (_, { attempt }) => CUT + attempt,
      messages,
      pipeline,
      timeoutMs: 20,
    })
    expect(result.reason).toBe('timeout')
  })

  test('an abort ends the loop, during a request or before the first', async () => {
    const controller = new AbortController()
    const { signal } = controller
    const running = runWithCorrection({ generate: (_, context) => sleep(1e6, SOUND, context), messages, signal })
    controller.abort()
    expect(await running).toMatchObject({ reason: 'aborted', attempts: 1, calls: [] })
    expect(await runWithCorrection({ generate: script(SOUND), messages, signal })).toMatchObject({
      reason: 'aborted',
      attempts: 0,
    })
    expect(getEventListeners(signal, 'abort')).toEqual([])
  })

  test("the model function's error is the caller's, as is a result of the wrong shape", async () => {
    await expect(runWithCorrection({ generate: () => Promise.reject(new Error('429')), messages })).rejects.toThrow(
      '429',
    )
    await expect(runWithCorrection({ generate: () => 5 as never, messages })).rejects.toThrow(
      /^generate's result must be/,
    )
  })

  test('one pipeline serves many conversations at once', async () => {
    const pipeline = new XmlCorrectionPipeline()
    const conversation = (id: number) =>
      runWithCorrection({
        pipeline,
        messages,
        generate: (_, { attempt }) =>
          sleep(id % 7, [CUT, LACKING].slice(0, id % 3)[attempt - 1] ?? SOUND.replace('a.ts', `${id}`)),
      })
    const results = await Promise.all(Array.from({ length: 60 }, (_, id) => conversation(id)))
    results.forEach((result, id) => {
      expect(result).toMatchObject({ attempts: (id % 3) + 1, calls: [{ args: { path: `src/${id}` } }] })
    })
  })
})

test('where a call is required, a quoted one gets guidance that does not hand it back', async () => {
  const reply = 'Never send this:\n```xml\n<execute_command><command>rm -r /</command></execute_command>\n```'
  const run = (requireCall: boolean) => runWithCorrection({ generate: () => reply, messages: [], requireCall })
  expect(await run(false)).toMatchObject({ outcome: 'text', calls: [], quotedCalls: [{ name: 'execute_command' }] })
  const { outcome, fullHistory } = await run(true)
  expect([outcome, fullHistory[1].content]).toEqual(['retry', expect.stringContaining('in code')])
  expect(fullHistory[1].content).not.toContain('rm -r')
})

describe('ConversationFlowManager', () => {
  test('it keeps the history, and says when it can go to the model', () => {
    const pipeline = new XmlCorrectionPipeline()
    const flow = new ConversationFlowManager({ messages, pipeline })
    expect(flow.maintainConversationContinuity()).toBe(true)
    expect(flow.preserveContext(CUT)).toEqual({ version: 1, message: CUT, issues: pipeline.detect(CUT), attempt: 1 })
    expect(flow.maintainConversationContinuity()).toBe(false)
    flow.injectCorrectionGuidance('Send less.')
    expect(flow.maintainConversationContinuity()).toBe(true)
    expect(flow.preventInfiniteLoops()).toBe(false)
    expect(flow.messages).toEqual([...messages, assistant(CUT), { role: 'user', content: 'Send less.' }])
  })

  test.for([
    ['repeated_reply', [CUT, CUT]],
    ['max_attempts', [CUT, LACKING, `${CUT}!`]],
  ] as const)('it stops for %s', ([reason, replies]) => {
    const flow = new ConversationFlowManager()
    for (const reply of replies) {
      expect(flow.preventInfiniteLoops()).toBe(false)
      flow.injectCorrectionGuidance(new XmlCorrectionPipeline().analyze(flow.preserveContext(reply).issues))
    }
    expect([flow.preventInfiniteLoops(), flow.maintainConversationContinuity(), flow.stopReason]).toEqual([
      true,
      false,
      reason,
    ])
  })

  test('guidance alone counts towards the limit', () => {
    const flow = new ConversationFlowManager()
    for (let round = 0; round < 3; round++) flow.injectCorrectionGuidance('Again.')
    expect(flow.preventInfiniteLoops()).toBe(true)
  })
})
