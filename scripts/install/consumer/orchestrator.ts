import { XmlCorrectionPipeline } from 'toolxml'
import { createProposalMapper, readToolCall } from 'toolxml/orchestrator'

const reply = '<search_assets><query>tree</query><tags>nature, plant</tags></search_assets>'
const { tool } = readToolCall(reply, { pipeline: new XmlCorrectionPipeline() })
const [proposal] = createProposalMapper()(tool!.name, tool!.args, { context: {} }, '').proposals

console.log(JSON.stringify(proposal.type === 'asset_op' && proposal.search))
