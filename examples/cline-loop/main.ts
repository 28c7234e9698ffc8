import { type Model, scriptedModel } from './model'
import { Task } from './task'
import { Workspace } from './workspace'

const workspace = new Workspace(new Map([['greet.js', 'console.log("helo")']]))

const write = (path: string) =>
  `<write_to_file>\n<path>${path}</path>\n<content>\nconsole.log("hello")\n</content>\n</write_to_file>`

const script = scriptedModel([
  // A closing tag is missing. There is one way to repair that.
  { text: 'I will read the file first.\n<read_file>\n<path>greet.js\n</read_file>', finishReason: 'stop' },
  // The reply is cut off. Closing its tags would write half a file.
  { text: `There is a typo.\n${write('greet.js').split('llo')[0]}`, finishReason: 'length' },
  // The first call is a draft. It is previewed, and then withdrawn.
  { text: `<thinking>\n${write('hello.js')}\nNo, in place.\n</thinking>\n${write('greet.js')}`, finishReason: 'stop' },
  { text: '<attempt_completion>\n<result>Fixed the typo in greet.js.</result>\n</attempt_completion>' },
])

const model: Model = (messages) => {
  for (const { text } of messages.at(-1)!.content) console.log(`${text.replace(/^/gm, '> ')}\n`)
  return script(messages)
}

const task = new Task(model, workspace, process.argv.includes('--serial') ? 'serial' : 'parallel')

void task.run('Fix the typo in greet.js.').then((result) => {
  for (const { name, params } of workspace.ran) console.log(`ran ${name} ${params.path ?? ''}`.trim())
  console.log(`result: ${result}`)
  for (const [path, content] of workspace.files) console.log(`${path}: ${content}`)
})
