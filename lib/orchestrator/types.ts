/** A place in a script. Both count from 0, and `character` counts UTF-16 units. */
export interface EditPosition {
  line: number
  character: number
}

/** Replaces the text from `start` up to `end`. */
export interface Edit {
  start: EditPosition
  end: EditPosition
  text: string
}

export interface EditFile {
  path: string
  diff: { mode: 'rangeEDITS'; edits: Edit[] }
  preview: { unified: string }
  /** Lets the plugin check that the script is still the text that was edited. `beforeHash` is its SHA-1. */
  safety: { beforeHash: string; baseText: string; anchors: { startLineText: string; endLineText: string } }
}

/** `path`, `diff`, `preview` and `safety` repeat those of the first file. */
export interface EditProposal extends EditFile {
  id: string
  type: 'edit'
  files: EditFile[]
  notes: string
}

export type ObjectOp =
  | { op: 'create_instance'; className: string; parentPath: string; props?: Record<string, unknown> }
  | { op: 'set_properties'; path: string; props: Record<string, unknown> }
  | { op: 'rename_instance'; path: string; newName: string }
  | { op: 'delete_instance'; path: string }

export interface ObjectProposal {
  id: string
  type: 'object_op'
  ops: ObjectOp[]
  notes: string
}

/** Has exactly one of `search`, `insert` and `generate3d`. */
export interface AssetProposal {
  id: string
  type: 'asset_op'
  search?: { query: string; tags?: string[]; limit: number }
  insert?: { assetId: number; parentPath?: string }
  generate3d?: { prompt: string; tags?: string[]; style?: string; budget?: number }
}

export interface CompletionProposal {
  id: string
  type: 'completion'
  summary: string
  confidence?: number
}

/** A change for the Studio plugin to apply. Switch on `type`. */
export type Proposal = EditProposal | ObjectProposal | AssetProposal | CompletionProposal

export interface MapResult<P = Proposal> {
  /** The built-in handlers give one at most. */
  proposals: P[]
  /** Why there is no proposal, in words for the model. */
  missingContext?: string
  /** The tool's answer, for the next prompt. */
  contextResult?: Record<string, unknown>
}

/** The part of the app's request that the handlers read. It is never copied or changed. */
export interface MapperInput {
  context?: {
    activeScript?: { path: string; text: string } | null
    selection?: readonly { path: string }[]
    scene?: { nodes?: readonly { path: string }[] }
  }
}

export interface PlanUpdate {
  completedStep?: string
  nextStep?: string
  notes?: string
}

/** The app's state and side effects, for one call. Callbacks run at once, in order. */
export interface MapperExtras {
  /** Reads the script cache. */
  getScriptSource?(path: string): string | undefined
  /** Writes the script cache, with the text that the script has once the proposal is applied. */
  recordScriptSource?(path: string, text: string): void
  recordPlanStart?(steps: string[]): void
  recordPlanUpdate?(update: PlanUpdate): void
  /** The user wants no scripts. */
  userOptedOut?: boolean
  /** Changed in place, and only ever to `true`. */
  geometryTracker?: { sawCreate: boolean; sawParts: boolean }
}

export type IdPrefix = 'edit' | 'obj' | 'asset' | 'done'

/** What a handler is given: the mapper's arguments, and a maker of proposal ids. */
export interface HandlerCall {
  name: string
  args: Readonly<Record<string, unknown>>
  input: MapperInput
  /** The user's message. */
  msg: string
  extras: MapperExtras
  id: (prefix: IdPrefix) => string
}

export type ProposalHandler<P = Proposal> = (call: HandlerCall) => MapResult<P>

/** `Own` is the type of the proposals that only the app's handlers make. */
export interface MapperHost<Own = never> {
  /** Makes a proposal's id. Default: the prefix, six random characters and the time, joined by `_`. */
  id?(prefix: IdPrefix): string
  /** Handlers by tool name. They are added to `proposalHandlers`, and win over them. */
  handlers?: Readonly<Record<string, ProposalHandler<Proposal | Own>>>
}

/** The signature of `mapToolToProposals`. */
export type ProposalMapper<P = Proposal> = (
  name: string,
  args: Readonly<Record<string, unknown>>,
  input: MapperInput,
  msg: string,
  extras?: MapperExtras,
) => MapResult<P>
