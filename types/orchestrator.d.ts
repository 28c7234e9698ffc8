// Built from lib/ by `npm run build:types`. Do not edit.
/* oxlint-disable */

import { HostOptions, HostVerdict, ParsedTool } from '../index.js'
import { XmlIssue } from '../index.js'
import './shared/pipeline.js'

/**
 * Reads the `classWhitelist` of `list_children` from a list, JSON, XML, or names separated by commas or spaces.
 * Gives `undefined` when it names no class.
 */
declare function toClassWhitelist(raw: unknown): Record<string, boolean> | undefined

/** A place in a script. Both count from 0, and `character` counts UTF-16 units. */
interface EditPosition {
  line: number
  character: number
}
/** Replaces the text from `start` up to `end`. */
interface Edit {
  start: EditPosition
  end: EditPosition
  text: string
}
interface EditFile {
  path: string
  diff: {
    mode: 'rangeEDITS'
    edits: Edit[]
  }
  preview: {
    unified: string
  }
  /** Lets the plugin check that the script is still the text that was edited. `beforeHash` is its SHA-1. */
  safety: {
    beforeHash: string
    baseText: string
    anchors: {
      startLineText: string
      endLineText: string
    }
  }
}
/** `path`, `diff`, `preview` and `safety` repeat those of the first file. */
interface EditProposal extends EditFile {
  id: string
  type: 'edit'
  files: EditFile[]
  notes: string
}
type ObjectOp =
  | {
      op: 'create_instance'
      className: string
      parentPath: string
      props?: Record<string, unknown>
    }
  | {
      op: 'set_properties'
      path: string
      props: Record<string, unknown>
    }
  | {
      op: 'rename_instance'
      path: string
      newName: string
    }
  | {
      op: 'delete_instance'
      path: string
    }
interface ObjectProposal {
  id: string
  type: 'object_op'
  ops: ObjectOp[]
  notes: string
}
/** Has exactly one of `search`, `insert` and `generate3d`. */
interface AssetProposal {
  id: string
  type: 'asset_op'
  search?: {
    query: string
    tags?: string[]
    limit: number
  }
  insert?: {
    assetId: number
    parentPath?: string
  }
  generate3d?: {
    prompt: string
    tags?: string[]
    style?: string
    budget?: number
  }
}
interface CompletionProposal {
  id: string
  type: 'completion'
  summary: string
  confidence?: number
}
/** A change for the Studio plugin to apply. Switch on `type`. */
type Proposal = EditProposal | ObjectProposal | AssetProposal | CompletionProposal
interface MapResult<P = Proposal> {
  /** The built-in handlers give one at most. */
  proposals: P[]
  /** Why there is no proposal, in words for the model. */
  missingContext?: string
  /** The tool's answer, for the next prompt. */
  contextResult?: Record<string, unknown>
}
/** The part of the app's request that the handlers read. It is never copied or changed. */
interface MapperInput {
  context?: {
    activeScript?: {
      path: string
      text: string
    } | null
    selection?: readonly {
      path: string
    }[]
    scene?: {
      nodes?: readonly {
        path: string
      }[]
    }
  }
}
interface PlanUpdate {
  completedStep?: string
  nextStep?: string
  notes?: string
}
/** The app's state and side effects, for one call. Callbacks run at once, in order. */
interface MapperExtras {
  /** Reads the script cache. */
  getScriptSource?(path: string): string | undefined
  /** Writes the script cache, with the text that the script has once the proposal is applied. */
  recordScriptSource?(path: string, text: string): void
  recordPlanStart?(steps: string[]): void
  recordPlanUpdate?(update: PlanUpdate): void
  /** The user wants no scripts. */
  userOptedOut?: boolean
  /** Changed in place, and only ever to `true`. */
  geometryTracker?: {
    sawCreate: boolean
    sawParts: boolean
  }
}
type IdPrefix = 'edit' | 'obj' | 'asset' | 'done'
/** What a handler is given: the mapper's arguments, and a maker of proposal ids. */
interface HandlerCall {
  name: string
  args: Readonly<Record<string, unknown>>
  input: MapperInput
  /** The user's message. */
  msg: string
  extras: MapperExtras
  id: (prefix: IdPrefix) => string
}
type ProposalHandler<P = Proposal> = (call: HandlerCall) => MapResult<P>
/** `Own` is the type of the proposals that only the app's handlers make. */
interface MapperHost<Own = never> {
  /** Makes a proposal's id. Default: the prefix, six random characters and the time, joined by `_`. */
  id?(prefix: IdPrefix): string
  /** Handlers by tool name. They are added to `proposalHandlers`, and win over them. */
  handlers?: Readonly<Record<string, ProposalHandler<Proposal | Own>>>
}
/** The signature of `mapToolToProposals`. */
type ProposalMapper<P = Proposal> = (
  name: string,
  args: Readonly<Record<string, unknown>>,
  input: MapperInput,
  msg: string,
  extras?: MapperExtras,
) => MapResult<P>

/**
 * Brings an `edits` argument to an array, and validates nothing. From text that is not JSON it salvages the edits
 * that it can find, so a list that was cut off comes back shorter. `normalizeToolArgs` refuses such a list.
 */
declare function normalizeEditsPayload(raw: unknown): unknown[] | undefined

/** The built-in handlers, by tool name. An override can call the one that it replaces. */
declare const proposalHandlers: Readonly<Record<string, ProposalHandler>>
/**
 * Makes `mapToolToProposals`, which turns a call into proposals. It is synchronous and keeps no state. Bad arguments
 * give a `missingContext` or no proposal, and so does a tool that has no handler.
 */
declare function createProposalMapper<Own = never>(host?: MapperHost<Own>): ProposalMapper<Proposal | Own>

type Args = Record<string, unknown>
/**
 * Brings a call's arguments to the types of `presets.orchestrator`, so that every spelling that a handler accepts
 * passes validation first. What cannot be read safely comes back in a form that fails. It is pure and idempotent.
 * Run it before filling in defaults.
 */
declare function normalizeToolArgs(name: string, args: Readonly<Args>): Args

/** If the pipeline was made with `tools`, only those are read. */
interface ReadOptions extends HostOptions {}
interface ReadResult extends HostVerdict {
  /** The first call, repaired and normalised, or `null` when it is not safe or none was meant. */
  tool: ParsedTool | null
  issues: XmlIssue[]
  /** The safe calls after the first, when there are any. */
  laterTools?: ParsedTool[]
  /** The reply with its repairs made, when `tool` is set and it needed any. */
  repairedReply?: string
  /** What kept the reply from being read, such as the `RangeError` of the length limit. */
  error?: unknown
}
/**
 * Takes the place of `parseToolXML` in the orchestrator. It reads by the tools' schemas, repairs what is safe, and
 * normalises the arguments. Whatever the reply holds, it does not throw.
 */
declare function readToolCall(reply: string | null | undefined, options?: ReadOptions): ReadResult

export {
  createProposalMapper,
  normalizeEditsPayload,
  normalizeToolArgs,
  proposalHandlers,
  readToolCall,
  toClassWhitelist,
}
export type {
  AssetProposal,
  CompletionProposal,
  Edit,
  EditFile,
  EditPosition,
  EditProposal,
  HandlerCall,
  IdPrefix,
  MapResult,
  MapperExtras,
  MapperHost,
  MapperInput,
  ObjectOp,
  ObjectProposal,
  PlanUpdate,
  Proposal,
  ProposalHandler,
  ProposalMapper,
  ReadOptions,
  ReadResult,
}
