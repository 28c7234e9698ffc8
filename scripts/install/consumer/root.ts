import { parseToolXML, presets, ToolParser, type ParseResult, XmlCorrectionPipeline } from 'toolxml'

const broken = '<read_file>\n<path>a.ts</path>\n<start_line>7\n</read_file>'
const result: ParseResult = new ToolParser({ tools: presets.cline }).parse(broken)
const { message } = new XmlCorrectionPipeline().correct(broken)

// @ts-expect-error The types are real ones, and not `any`.
result.outcome satisfies number

console.log(JSON.stringify([result.outcome, result.calls[0].name, parseToolXML(message)?.args]))
