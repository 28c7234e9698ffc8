import { runTask } from './agent'
import { scriptedModel } from './model'

const files = new Map([['greet.js', 'console.log("helo")']])

const model = scriptedModel([
  // A closing tag is missing. There is one way to repair that.
  { text: 'I will read the file first.\n<read_file>\n<path>greet.js\n</read_file>' },
  // The reply is cut off. Closing its tags would write half a file.
  {
    text: 'There is a typo.\n<write_to_file>\n<path>greet.js</path>\n<content>\nconsole.log("he',
    finishReason: 'length',
  },
  {
    text: 'Once more.\n<write_to_file>\n<path>greet.js</path>\n<content>\nconsole.log("hello")\n</content>\n</write_to_file>',
  },
  // A required argument is missing. Only the model knows its value.
  { text: '<attempt_completion>\n</attempt_completion>' },
  { text: '<attempt_completion>\n<result>Fixed the typo in greet.js.</result>\n</attempt_completion>' },
])

function run(name: string, { path = '', content = '' }: Partial<Record<string, string>>): string {
  console.log(`  ran ${name} on ${path}`)
  if (name === 'read_file') return files.get(path) ?? `There is no file ${path}.`
  if (name !== 'write_to_file') return `This host has no tool ${name}.`
  files.set(path, content)
  return `Wrote ${path}.`
}

runTask('Fix the typo in greet.js.', { model, run, log: console.log }).then((result) => {
  console.log(`result: ${result}\ngreet.js: ${files.get('greet.js')}`)
})
