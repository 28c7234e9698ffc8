import { generateText, jsonSchema, wrapLanguageModel } from 'ai'
import { MockLanguageModelV3 } from 'ai/test'
import { XmlCorrectionPipeline } from 'toolxml'
import { toolxmlMiddleware } from 'toolxml/ai-sdk'

const model = new MockLanguageModelV3({
  doGenerate: {
    content: [{ type: 'text', text: '<forecast><days>3</days></forecast>' }],
    finishReason: { unified: 'stop', raw: 'stop' },
    usage: {
      inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
      outputTokens: { total: 1, text: 1, reasoning: 0 },
    },
    warnings: [],
  },
})

void generateText({
  model: wrapLanguageModel({ model, middleware: toolxmlMiddleware({ pipeline: new XmlCorrectionPipeline() }) }),
  tools: { forecast: { inputSchema: jsonSchema({ type: 'object', properties: { days: { type: 'integer' } } }) } },
  prompt: 'Will it rain?',
}).then(({ toolCalls }) => console.log(JSON.stringify(toolCalls.map((call) => [call.toolName, call.input]))))
