import { runWithCorrection, XmlCorrectionPipeline } from 'toolxml'
import { expect, test } from 'vitest'
import { LACKING, SOUND } from './fixtures'

const model = {
  modelId: 'small',
  commonIssues: [],
  preferredGuidanceStyle: 'basic' as const,
  correctionSuccessRate: 0.5,
  adaptationEnabled: true,
}

/** Turns with a model that follows only comprehensive guidance. Gives the attempts that the last one took. */
async function converse(pipeline: XmlCorrectionPipeline, turns: number): Promise<number> {
  const comprehensive = new XmlCorrectionPipeline({ guidanceLevel: 'comprehensive' }).correct(LACKING).guidance!
  let attempts = 0
  for (let turn = 0; turn < turns; turn++) {
    ;({ attempts } = await runWithCorrection({
      pipeline,
      messages: [],
      generate: (messages, { attempt }) =>
        String(messages.at(-1)?.content).includes(comprehensive) ? SOUND : `${LACKING}\nTry ${attempt}.`,
    }))
  }
  return attempts
}

test('it learns the common issues and the style that works, without touching the given settings', async () => {
  const pipeline = new XmlCorrectionPipeline({ model: Object.freeze(model), maxCorrectionAttempts: 5 })
  expect(await converse(pipeline, 10)).toBe(2)
  expect(pipeline.modelSettings).toMatchObject({
    commonIssues: ['incomplete_param'],
    preferredGuidanceStyle: 'comprehensive',
  })
  expect(pipeline.modelSettings.correctionSuccessRate).toBeGreaterThan(0.5)
  expect(model.commonIssues).toEqual([])
})

test('with adaptation off, the settings act and stay', async () => {
  const fixed = { ...model, adaptationEnabled: false }
  const pipeline = new XmlCorrectionPipeline({ model: fixed, maxCorrectionAttempts: 5 })
  expect(await converse(pipeline, 10)).toBe(4)
  expect(pipeline.modelSettings).toEqual(fixed)
})

test('guidance warns against the common issues', () => {
  const tips = (commonIssues: string[]) => {
    const pipeline = new XmlCorrectionPipeline({ model: { commonIssues } })
    return pipeline.analyze(pipeline.detect(LACKING)).preventionTips
  }
  expect(tips(['extra_whitespace'])).toEqual([...tips([]), 'Put no spaces inside a tag.'])
})

test('a loaded pipeline goes on learning exactly as the saved one', async () => {
  const first = new XmlCorrectionPipeline({ model })
  await converse(first, 3)
  const second = new XmlCorrectionPipeline()
  second.loadModelSettings(first.saveModelSettings())
  expect(JSON.parse(first.saveModelSettings()).version).toBe(1)
  await converse(first, 2)
  await converse(second, 2)
  expect(second.saveModelSettings()).toBe(first.saveModelSettings())
})

test.for<[object, RegExp]>([
  [{ version: 2 }, /format version 2/],
  [{ settings: { preferredGuidanceStyle: 'loud' } }, /preferredGuidanceStyle/],
  [{ faults: { a: -1 } }, /faults\.a/],
  [{ styles: {} }, /styles\.basic\.tried/],
])('saved settings with %j are refused, and change nothing', ([damage, message]) => {
  const pipeline = new XmlCorrectionPipeline({ model })
  const saved = pipeline.saveModelSettings()
  expect(() => pipeline.loadModelSettings(JSON.stringify({ ...JSON.parse(saved), ...damage }))).toThrow(message)
  expect(pipeline.saveModelSettings()).toBe(saved)
})
