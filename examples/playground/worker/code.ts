import type { ParseOptions, ReplyMessage, Tool } from 'toolxml'
import { visible } from '../../../lib/cli/terminal'

/** A module that prints the result which the page shows. */
export function codeFor(tools: Tool[], reply: string | ReplyMessage, options: ParseOptions): string {
  const hasLines = typeof reply === 'string' && reply.includes('\n')
  const given = options.finishReason ? `, { finishReason: ${literal(options.finishReason)} }` : ''
  return `// npm install toolxml, then save this as reply.mjs and run it with node.
import { XmlCorrectionPipeline } from 'toolxml'

const tools = ${literal(tools)}

const reply = ${hasLines ? `${literal(reply.split('\n'))}.join('\\n')` : literal(reply)}

const result = new XmlCorrectionPipeline({ tools }).correct(reply${given})
console.log(JSON.stringify(result, null, 2))
`
}

/** JSON that means the same as JavaScript, and stays a value in a terminal or inside a page's script element. */
function literal(value: unknown): string {
  return visible(JSON.stringify(value, null, 2))
    .replace(/^( *)"__proto__":/gm, '$1["__proto__"]:')
    .replace(/<(?=\/script|!--)/gi, '\\u003c')
}
