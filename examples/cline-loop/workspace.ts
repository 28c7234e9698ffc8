// What a call acts on: the files, the editor that previews a write, and the chat.

import { ClineDefaultTool, type ToolUse } from './assistant-message'

/** As in Cline, the first preview of a write opens the editor, and the write then goes to whichever file is open. */
export class Editor {
  openPath?: string

  constructor(readonly files: Map<string, string>) {}

  async open(path: string): Promise<void> {
    if (this.openPath !== undefined) return
    // Opening takes a while, so a stream can end in the middle of it.
    for (let tick = 0; tick < 20; tick++) await Promise.resolve()
    this.openPath = path
  }

  save(content: string): void {
    this.files.set(this.openPath!, content)
    this.openPath = undefined
  }

  async revertChanges(): Promise<void> {
    this.openPath = undefined
  }
}

export interface ChatRow {
  text: string
  partial: boolean
}

export class Chat {
  private rows: ChatRow[] = []

  /** Takes the place of a partial last row. */
  say(text: string, partial: boolean): void {
    if (this.rows.at(-1)?.partial) this.rows.pop()
    this.rows.push({ text, partial })
  }

  getClineMessages(): ChatRow[] {
    return this.rows
  }

  setClineMessages(rows: ChatRow[]): void {
    this.rows = rows
  }
}

export class Workspace {
  readonly editor: Editor
  readonly chat = new Chat()
  /** Every call that has run, in order. */
  readonly ran: ToolUse[] = []

  constructor(readonly files = new Map<string, string>()) {
    this.editor = new Editor(files)
  }

  async preview({ name, params: { path, content }, partial }: ToolUse): Promise<void> {
    this.chat.say(name, partial)
    if (name === ClineDefaultTool.Write && path && content !== undefined) await this.editor.open(path)
  }

  /** Gives the result for the model. */
  async run(call: ToolUse): Promise<string> {
    const { path = '', content = '' } = call.params
    await this.preview(call)
    this.ran.push(call)
    if (call.name === ClineDefaultTool.Write) this.editor.save(content)
    return call.name === ClineDefaultTool.Read ? (this.files.get(path) ?? 'No such file.') : `${call.name} is done.`
  }
}
