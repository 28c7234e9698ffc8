// Draws an answer. What a reply or a link holds only ever enters the page as text nodes.

import { type Answer, type Block, type Mark, PANELS } from './types'

export interface Actions {
  goTo(mark: Mark): void
  useTools(tools: string): void
  pasteTools(): void
}

const EFFECTS = { retry: 'Stops the call', repaired: 'Repaired', note: 'Note' }
const COPIED_MS = 1500

export function find<Found extends HTMLElement>(selector: string): Found {
  return document.querySelector(selector)!
}

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className })
  made.append(...children)
  return made
}

function button(onClick: () => void, ...children: (Node | string)[]): HTMLElement {
  const made = element('button', '', ...children)
  made.addEventListener('click', onClick)
  return made
}

/** An equal text is left alone, or a screen reader would say it again. */
function write(selector: string, text: string): void {
  if (find(selector).textContent !== text) find(selector).textContent = text
}

export function notify(text: string): void {
  write('#notice', text)
  find('#notice').hidden = text === ''
}

export function copies(control: HTMLElement, text: () => string | Promise<string | undefined>): void {
  control.addEventListener('click', async () => {
    const copy = await text()
    if (copy === undefined) return
    try {
      await navigator.clipboard.writeText(copy)
    } catch {
      return notify(
        'The browser did not allow the copy. It needs a page on https or on localhost, and your permission.',
      )
    }
    control.classList.add('copied')
    setTimeout(() => control.classList.remove('copied'), COPIED_MS)
  })
}

let shown: Answer | undefined
for (const name of PANELS) copies(find(`#${name} button`), () => shown!.panels[name]!.copy)

export function draw(answer: Answer, actions: Actions): void {
  const { verdict, offers, response, marks, omittedIssues, panels } = (shown = answer)
  find('#verdict').className = verdict.tone
  write('#verdict strong', verdict.headline)
  write('#verdict span', verdict.detail)
  write('#tools small', answer.toolsNote)

  find('#offers').hidden = offers.length === 0
  find('#offers div').replaceChildren(
    ...offers.map(({ label, tools }) => button(() => actions.useTools(tools), label)),
    button(actions.pasteTools, 'Paste my tools'),
  )

  find('#response').hidden = !response
  write('#response small', response?.protocol ?? '')
  // A response's own finish reason takes the place of the visitor's.
  find('#reply label').hidden = !!response?.finishReason
  write('#reply small', response?.finishReason ? `Finish reason in the response: ${response.finishReason}` : '')

  find('#issues').hidden = marks.length === 0
  write('#issues small', omittedIssues ? `and ${omittedIssues} more` : 'Choose one to go to its place')
  find('#issues ol').replaceChildren(...marks.map((mark) => issueItem(mark, actions)))

  for (const name of PANELS) {
    find(`#${name}`).hidden = !panels[name]
    find(`#${name} div`).replaceChildren(...(panels[name]?.blocks ?? []).map(blockOf))
  }
}

function issueItem(mark: Mark, actions: Actions): HTMLElement {
  const { effect, place, code, description, suggestion } = mark
  const facts = element('small', '', element('b', '', EFFECTS[effect]), ` · ${place} · ${code}`)
  const words = effect === 'retry' ? `${description} ${suggestion}` : description
  return element(
    'li',
    effect,
    button(() => actions.goTo(mark), facts, words),
  )
}

function blockOf({ title, note = '', text }: Block): HTMLElement {
  const caption =
    title === undefined ? [] : [element('figcaption', '', element('b', '', title), ' ', element('small', '', note))]
  return element('figure', '', ...caption, element('pre', '', text))
}
