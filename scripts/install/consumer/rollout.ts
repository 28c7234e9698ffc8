import { XmlCorrectionPipeline } from 'toolxml'
import { Rollout } from 'toolxml/rollout'

const rollout = new Rollout({ variants: { control: { weight: 90 }, canary: { weight: 10 } } })
const pipeline: XmlCorrectionPipeline = rollout.pipelineFor('some user')
const { outcome } = pipeline.correct('<read_file><path>a.')

console.log(JSON.stringify([pipeline instanceof XmlCorrectionPipeline, outcome]))
