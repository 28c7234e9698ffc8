// Joins the `tool_calls` deltas of a stream. Servers send them with missing, repeated or wrong indexes.

import { argumentsText } from '../json'
import type { WireCall } from './wire'

/** One call, as far as it has come. */
class Draft {
  name = ''
  text = ''
  /** The arguments, if they came as one object. */
  object?: object
  /** Everything but the name and the arguments. */
  fields: WireCall = {}
  private depth = 0
  private inString = false
  private isEscaped = false
  private hasOpened = false

  constructor(readonly index?: number) {}

  /** Whether its brackets have closed. This only routes deltas: the core reads the arguments. */
  get isClosed(): boolean {
    return this.hasOpened && this.depth <= 0
  }

  add(text: string): void {
    this.text += text
    for (const character of text) {
      if (this.isEscaped) this.isEscaped = false
      else if (character === '"') this.inString = !this.inString
      else if (this.inString) this.isEscaped = character === '\\'
      else if (character === '{') [this.depth, this.hasOpened] = [this.depth + 1, true]
      else if (character === '}') this.depth--
    }
  }
}

export class CallDeltas {
  /** A client that went by the indexes alone would join the deltas otherwise. */
  isMisnumbered = false
  private readonly drafts: Draft[] = []
  private readonly byId = new Map<string, Draft>()
  private readonly byIndex = new Map<number, Draft>()

  constructor(private readonly toolNames: readonly string[]) {}

  add(delta: WireCall): void {
    if (this.addsOnlyText(delta)) return
    const { index, id, function: given, custom, ...fields } = delta
    const { name: givenName, arguments: args, ...inner } = given ?? {}
    const name = String(givenName ?? custom?.name ?? '')
    const text = custom?.input ?? argumentsText(args)
    const place = typeof index === 'number' ? index : undefined
    let draft = this.continued(place, id ? String(id) : undefined, name, text)
    if (!draft && !id && !name && !text) return
    const isNew = !draft
    if (!draft) this.drafts.push((draft = new Draft(place)))
    this.isMisnumbered ||= this.drafts[place ?? -1] !== draft || (!isNew && name !== '')
    if (place !== undefined && place === draft.index) this.byIndex.set(place, draft)
    if (id) this.byId.set((draft.fields.id = String(id)), draft)
    // Some servers repeat the name in every delta, and some send it in pieces.
    if (name !== draft.name) draft.name += name
    if (text) draft.object = draft.text === '' && typeof args === 'object' ? args! : undefined
    draft.add(text)
    const known = Object.entries(fields).filter(([, value]) => value !== null)
    draft.fields = { ...draft.fields, ...Object.fromEntries(known) }
    if (custom && !given) draft.fields.custom = {}
    else if (!draft.fields.custom) draft.fields.function = { ...draft.fields.function, ...inner }
  }

  /** Nearly every delta is one more piece of the last call's arguments. */
  private addsOnlyText(delta: WireCall): boolean {
    const [last, given] = [this.drafts.at(-1), delta.function]
    if (!last?.text || last.object || delta.index !== this.drafts.length - 1 || delta.index !== last.index) return false
    if (typeof given?.arguments !== 'string' || Object.keys(delta).length + Object.keys(given).length !== 3)
      return false
    last.add(given.arguments)
    return true
  }

  /** The call that a delta belongs to, or `undefined` if it starts one. */
  private continued(index: number | undefined, id: string | undefined, name: string, text: string): Draft | undefined {
    const last = this.drafts.at(-1)
    const atIndex = index === undefined ? last : this.byIndex.get(index)
    if (id !== undefined) {
      const draft = this.byId.get(id)
      // A new id starts a new call, unless the call at that place still lacks one.
      if (!draft) return atIndex && !atIndex.fields.id && !name ? atIndex : undefined
      if (!name) return atIndex?.fields.id === id ? atIndex : draft
      // Some servers give every call the same id.
      const isAnother = draft !== atIndex && (draft.isClosed || !draft.text)
      return !isAnother && this.takesName(draft, name) ? draft : undefined
    }
    if (name) return atIndex && this.takesName(atIndex, name) ? atIndex : undefined
    if (!atIndex) return last?.isClosed && text.trimStart().startsWith('{') ? undefined : last
    // The index of a call that is whole is wrong, when a later call is still open.
    return atIndex.isClosed && text !== '' && !last!.isClosed ? last : atIndex
  }

  private takesName(draft: Draft, name: string): boolean {
    if (draft.name === '' || draft.name === name) return true
    const isWhole = this.toolNames.includes(draft.name) && !this.toolNames.includes(draft.name + name)
    return draft.text === '' && !isWhole
  }

  get calls(): WireCall[] {
    return this.drafts.map(({ fields, name, text, object }) =>
      fields.custom
        ? { ...fields, function: undefined, custom: { name, input: text } }
        : { ...fields, function: { ...fields.function, name, arguments: object ?? text } },
    )
  }
}
