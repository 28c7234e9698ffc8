// The pieces that the page is built from.

import { type Content, type Html, html } from './html'

export function section(id: string, title: string, caption: Content, content: Content): Html {
  return html`<section id="${id}">
    <h2>${title}</h2>
    <p>${caption}</p>
    ${content}
  </section>`
}

export function empty(reason: Content): Html {
  return html`<p class="empty">${reason}</p>`
}

export function disclosure(summary: string, content: Content): Html {
  return html`<details>
    <summary>${summary}</summary>
    ${content}
  </details>`
}

interface Row {
  name: string
  /** `heat`, from 0 to 1, shades a cell. */
  cells: { content: Content; heat?: number }[]
}

/** Each cell carries its column's name, since on a phone a row is laid out as a list. */
export function table(subject: string, columns: string[], rows: Row[]): Html {
  const line = ({ name, cells }: Row) =>
    html`<tr>
      <th>${name}</th>
      ${cells.map(({ content, heat }, index) => {
        const shade =
          heat !== undefined && html`class="${heat > 0 ? 'heat' : 'cold'}" style="--heat:${heat.toFixed(2)}"`
        return html`<td data-column="${columns[index]}" ${shade}>${content}</td>`
      })}
    </tr>`
  return html`<div class="scroll">
    <table class="grid">
      <thead>
        <tr>
          ${[subject, ...columns].map((column) => html`<th>${column}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(line)}
      </tbody>
    </table>
  </div>`
}
