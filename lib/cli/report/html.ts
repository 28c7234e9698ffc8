import { visible } from '../terminal'

/** Markup that is safe as it stands. A plain string never is: `html` escapes it. */
export class Html {
  constructor(readonly source: string) {}
}

export type Content = Html | string | number | false | undefined | Content[]

/** A template whose every value stays text, in an element or in a quoted attribute. */
export function html(markup: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(markup.map((piece, index) => piece.replace(/\s+/g, ' ') + write(values[index])).join(''))
}

function write(content: Content): string {
  if (content === undefined || content === false) return ''
  if (content instanceof Html) return content.source
  if (Array.isArray(content)) return content.map(write).join('')
  return visible(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}
