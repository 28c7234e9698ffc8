// CodeMirror draws only the lines in view, so a key costs the same in a long reply as in a short one.

import { defaultKeymap, history, historyKeymap, isolateHistory } from '@codemirror/commands'
import { lintGutter, lintKeymap, setDiagnostics } from '@codemirror/lint'
import { Compartment, EditorState, type Extension } from '@codemirror/state'
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from '@codemirror/view'
import type { Mark } from './types'

const SEVERITIES = { retry: 'error', repaired: 'warning', note: 'info' } as const
const HEADING = Decoration.line({ class: 'heading' })

export class Editor {
  private readonly view: EditorView
  private readonly headings = new Compartment()

  /** Tab is left to the browser, so that the keyboard can leave the editor. */
  static editable(parent: Element, label: string, hint: string, onChange: () => void): Editor {
    return new Editor(parent, label, [
      lineNumbers(),
      history(),
      placeholder(hint),
      keymap.of(historyKeymap),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onChange()),
    ])
  }

  /** It keeps a carriage return as a character, so that offsets hold in any text. */
  static readOnly(parent: Element, label: string): Editor {
    return new Editor(parent, label, [EditorState.readOnly.of(true), EditorState.lineSeparator.of('\n')])
  }

  private constructor(parent: Element, label: string, extensions: Extension[]) {
    this.view = new EditorView({
      parent,
      extensions: [
        extensions,
        this.headings.of([]),
        lintGutter(),
        highlightSpecialChars(),
        keymap.of([...defaultKeymap, ...lintKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': label }),
      ],
    })
  }

  get text(): string {
    return this.view.state.doc.toString()
  }

  /** `headings` are the starts of the lines to draw as such. */
  setText(text: string, headings: number[] = []): void {
    if (text === this.text) return
    const lines = Decoration.set(headings.map((start) => HEADING.range(start)))
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: text },
      effects: this.headings.reconfigure(EditorView.decorations.of(lines)),
      annotations: isolateHistory.of('full'),
    })
  }

  setMarks(marks: Mark[]): void {
    const diagnostics = marks.map(({ from, to, effect, description, suggestion }) => {
      return { from, to, severity: SEVERITIES[effect], message: `${description} ${suggestion}` }
    })
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics))
  }

  /** Scrolls to a mark and selects it. The text may have shrunk since it was read. */
  goTo({ from, to }: Mark): void {
    const [head, anchor] = [from, to].map((offset) => Math.min(offset, this.view.state.doc.length))
    this.focus()
    this.view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(head, { y: 'center' }) })
  }

  /** Selects all, so that a paste replaces it. */
  awaitPaste(): void {
    this.focus()
    this.view.dispatch({ selection: { anchor: 0, head: this.view.state.doc.length } })
  }

  private focus(): void {
    this.view.dom.scrollIntoView({ block: 'nearest' })
    this.view.focus()
  }
}
