import { Editor } from './editor'
import { fromFragment, toFragment } from './link'
import { read } from './reader'
import { SAMPLES } from './samples'
import type { Answer, Work } from './types'
import { copies, draw, find, notify } from './view'

/** How long the typing must pause before the reply is read. */
const PAUSE_MS = 120
const TOO_LONG = 'This work is too long for a link, so a reload would lose it.'

const REPLY_HINT = 'A model’s reply, or a provider’s whole response.'
const TOOLS_HINT = 'JSON: a list of tools, one tool, a request body, or the result of MCP’s tools/list.'
const reply = Editor.editable(find('#reply'), 'Reply', REPLY_HINT, changed)
const tools = Editor.editable(find('#tools'), 'Tools', TOOLS_HINT, changed)
const response = Editor.readOnly(find('#response'), 'Read from the response')
const [sample, finish] = ['#sample', '#finish'].map(find<HTMLSelectElement>)

/** The work that samples have replaced, the latest last. */
const setAside: Work[] = []
/** Counts the edits, so that what was begun before one can be dropped. */
let edits = 0
let pause: ReturnType<typeof setTimeout> | undefined
let queue = Promise.resolve()

/** Reading, and changes of the address, take turns. */
function inTurn(job: () => Promise<void>): Promise<void> {
  return (queue = queue.then(job).catch(reportError))
}

function currentWork(): Work {
  return { reply: reply.text, tools: tools.text, finishReason: finish.value }
}

function sampleOf(work: Work): string | undefined {
  const fields = ['reply', 'tools', 'finishReason'] as const
  return Object.keys(SAMPLES).find((name) => fields.every((field) => SAMPLES[name][field] === work[field]))
}

function load(work: Work): void {
  reply.setText(work.reply)
  tools.setText(work.tools)
  finish.value = work.finishReason
  changed()
}

/** All that a key costs, besides the editor's own work. */
function changed(): void {
  const edit = ++edits
  find('main').ariaBusy = 'true'
  clearTimeout(pause)
  pause = setTimeout(() => inTurn(() => update(edit)), PAUSE_MS)
}

async function update(edit: number): Promise<void> {
  if (edit !== edits) return
  const work = currentWork()
  const [answer, fragment] = await Promise.all([read(work), toFragment(work)])
  if (edit !== edits) return
  sample.value = sampleOf(work) ?? ''
  // A first visit keeps its short address.
  if (location.hash !== '' || sample.selectedIndex !== 1) save(fragment)
  show(answer)
  find('main').ariaBusy = 'false'
}

function save(fragment: string | undefined): void {
  history.replaceState(null, '', fragment ?? '#')
  if (!fragment) notify(TOO_LONG)
  else if (find('#notice').textContent === TOO_LONG) notify('')
}

function show(answer: Answer): void {
  const marked = answer.response ? response : reply
  response.setText(answer.response?.text ?? '', answer.response?.headings)
  for (const editor of [reply, response]) editor.setMarks(editor === marked ? answer.marks : [])
  draw(answer, {
    goTo: (mark) => marked.goTo(mark),
    pasteTools: () => tools.awaitPaste(),
    useTools(text) {
      tools.setText(text)
      find('#verdict').focus()
    },
  })
}

/** Leaves the present work in the browser's history, so that Back returns to it too. */
function replaceWork(work: Work): void {
  const replaced = currentWork()
  void inTurn(async () => {
    save(await toFragment(replaced))
    history.pushState(null, '', '#')
  })
  load(work)
  notify('')
  find('#restore').hidden = setAside.length === 0
}

async function openLink(): Promise<void> {
  const [first] = Object.values(SAMPLES)
  const edit = ++edits
  find('main').ariaBusy = 'true'
  const work = await fromFragment(location.hash).catch(() =>
    notify('This link is damaged or too long. It may have been cut short on its way.'),
  )
  if (edit === edits) load(work ?? first)
}

sample.append(...Object.keys(SAMPLES).map((name) => new Option(name)))
sample.addEventListener('change', () => {
  const work = currentWork()
  if (!sampleOf(work)) setAside.push(work)
  replaceWork(SAMPLES[sample.value])
})
find('#restore').addEventListener('click', () => {
  replaceWork(setAside.pop()!)
  sample.focus()
})
finish.addEventListener('change', changed)
copies(find('#copy-link'), async () => {
  const fragment = await toFragment(currentWork())
  if (!fragment) notify(TOO_LONG)
  return fragment && new URL(fragment, location.href).href
})
addEventListener('popstate', openLink)
void openLink()
