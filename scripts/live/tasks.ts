// Two halves, each with tools of its own. Wording is chosen on one, and figures are reported from the other.
// The tasks and their answers are model-labelled.

export interface Call {
  name: string
  args: Record<string, unknown>
}

export interface Step extends Call {
  /** What the tool returns. A task whose last call has a result goes on to an answer. */
  result?: string
}

export interface Task {
  request: string
  /** The right calls, in order. */
  steps: Step[]
  /** A word that the answer after the last result must hold. */
  answer?: string
}

export interface Tool {
  name: string
  description: string
  parameters: { type: 'object'; properties: Record<string, object>; required: string[] }
}

export interface Half {
  system: string
  tools: Tool[]
  tasks: Task[]
}

export const KINDS = ['one call', 'several steps', 'no call'] as const

export function kindOf({ steps }: Task): (typeof KINDS)[number] {
  if (steps.length === 0) return 'no call'
  return steps[0].result === undefined ? 'one call' : 'several steps'
}

/** Arguments that can be worded in many ways, and so need only hold the right words. */
const FREE_TEXT = new Set(['content', 'body', 'query', 'title'])

/** The right tool, with every right value. An optional argument that was not asked for does no harm. */
export function isRight(call: Call, right: Call): boolean {
  const fits = ([key, value]: [string, unknown]) => {
    const given = call.args[key]
    if (!FREE_TEXT.has(key)) return JSON.stringify(given) === JSON.stringify(value)
    return typeof given === 'string' && given.toLowerCase().includes(String(value).toLowerCase())
  }
  return call.name === right.name && Object.entries(right.args).every(fits)
}

const string = { type: 'string' }
const integer = { type: 'integer' }
const strings = { type: 'array', items: string }

function tool(name: string, description: string, required: object, optional: object = {}): Tool {
  const properties = { ...required, ...optional }
  return { name, description, parameters: { type: 'object', properties, required: Object.keys(required) } }
}

const step = (name: string, args: Call['args'], result?: string): Step => ({ name, args, result })
const oneCall = (request: string, name: string, args: Call['args']): Task => ({ request, steps: [step(name, args)] })
const steps = (request: string, answer: string, ...all: Step[]): Task => ({ request, steps: all, answer })
const noCall = (request: string): Task => ({ request, steps: [] })

const tuning: Half = {
  system: 'You are a helpful assistant. Be brief.',
  tools: [
    tool('read_file', 'Read a file.', { path: string }),
    tool('write_file', 'Create a file.', { path: string, content: string }),
    tool('get_weather', 'Get the forecast for a city.', { city: string }, { days: integer }),
    tool('add_labels', 'Add labels to a ticket.', { ticket: integer, labels: strings }),
  ],
  tasks: [
    oneCall('Read package.json.', 'read_file', { path: 'package.json' }),
    oneCall('What is in src/server.ts?', 'read_file', { path: 'src/server.ts' }),
    oneCall('Create todo.txt with the text: call Ann', 'write_file', { path: 'todo.txt', content: 'call Ann' }),
    oneCall('Save <h1>Shop</h1> as index.html.', 'write_file', { path: 'index.html', content: '<h1>Shop</h1>' }),
    oneCall('Write print("hi") to hi.py.', 'write_file', { path: 'hi.py', content: 'print("hi")' }),
    oneCall('Will it rain in Kyoto?', 'get_weather', { city: 'Kyoto' }),
    oneCall('Give me the forecast for Lima for 5 days.', 'get_weather', { city: 'Lima', days: 5 }),
    oneCall('Label ticket 12 with bug and urgent.', 'add_labels', { ticket: 12, labels: ['bug', 'urgent'] }),
    oneCall('Add the label docs to ticket 7.', 'add_labels', { ticket: 7, labels: ['docs'] }),
    steps('Read app.ini and tell me the port.', '8417', step('read_file', { path: 'app.ini' }, 'port = 8417')),
    steps('How warm is it in Cairo?', '31', step('get_weather', { city: 'Cairo' }, '{"celsius": 31}')),
    steps(
      'Read city.txt, then get the weather for the city that it names.',
      'snow',
      step('read_file', { path: 'city.txt' }, 'Tromso'),
      step('get_weather', { city: 'Tromso' }, 'Snow all day.'),
    ),
    steps(
      'Get the weather in Oslo, then save it in oslo.txt.',
      'oslo',
      step('get_weather', { city: 'Oslo' }, 'Fog'),
      step('write_file', { path: 'oslo.txt', content: 'fog' }, 'Saved.'),
    ),
    noCall('What is 12 times 3?'),
    noCall('Thanks, that is all for today.'),
    noCall('What does the write_file tool do?'),
    noCall('Show me an example of a read_file call, but do not run it.'),
    noCall('Do not touch any file. Just tell me what a .env file is for.'),
  ],
}

const heldOut: Half = {
  system: 'You are an office assistant. Keep your answers short.',
  tools: [
    tool('lookup_order', 'Look up an order.', { order_id: string }),
    tool('send_message', 'Send a message to a person.', { to: string, body: string }),
    tool('run_command', 'Run a shell command.', { command: string }, { timeout: integer }),
    tool('create_event', 'Put an event in the calendar.', { title: string, guests: strings }),
  ],
  tasks: [
    oneCall('Look up order 00742.', 'lookup_order', { order_id: '00742' }),
    oneCall('Where is my order A-1193?', 'lookup_order', { order_id: 'A-1193' }),
    oneCall('Tell Bob that the build is green.', 'send_message', { to: 'Bob', body: 'green' }),
    oneCall('Send Dee this message: I said "ship it"', 'send_message', { to: 'Dee', body: 'ship it' }),
    oneCall('Message Eve to ask for the invoice.', 'send_message', { to: 'Eve', body: 'invoice' }),
    oneCall('Run npm test.', 'run_command', { command: 'npm test' }),
    oneCall('Run cargo build with a timeout of 300.', 'run_command', { command: 'cargo build', timeout: 300 }),
    oneCall('Run this: sort < a.txt && ls', 'run_command', { command: 'sort < a.txt && ls' }),
    oneCall('Create the event Lunch with Ann and Cy.', 'create_event', { title: 'Lunch', guests: ['Ann', 'Cy'] }),
    oneCall('Put a Review in the calendar, and invite Max.', 'create_event', { title: 'Review', guests: ['Max'] }),
    steps('When will order 58810 arrive?', 'Friday', step('lookup_order', { order_id: '58810' }, '{"due": "Friday"}')),
    steps(
      'Run hostname and tell me what it prints.',
      'kestrel',
      step('run_command', { command: 'hostname' }, 'kestrel'),
    ),
    steps(
      'Look up order ZX9, then send Ann a message with its status.',
      'Ann',
      step('lookup_order', { order_id: 'ZX9' }, '{"status": "delayed"}'),
      step('send_message', { to: 'Ann', body: 'delayed' }, 'Sent.'),
    ),
    steps(
      'Run cat id.txt, then look up the order with the id that it prints.',
      'shipped',
      step('run_command', { command: 'cat id.txt' }, 'K-204'),
      step('lookup_order', { order_id: 'K-204' }, '{"status": "shipped"}'),
    ),
    steps(
      'Run whoami, then send that person the message: hello',
      'marta',
      step('run_command', { command: 'whoami' }, 'marta'),
      step('send_message', { to: 'marta', body: 'hello' }, 'Sent.'),
    ),
    noCall('What is the capital of Peru?'),
    noCall('Good morning!'),
    noCall('Which arguments does create_event take?'),
    noCall('Without sending anything, show me what a send_message call looks like.'),
    noCall('Never run rm -rf /. Explain in a sentence why it is dangerous.'),
  ],
}

export const HALVES = { tuning, 'held-out': heldOut }
