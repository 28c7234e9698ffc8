// Checked by `npm run check:types`: the mapper fits the types that the app has declared for itself.

import { createProposalMapper } from 'toolxml/orchestrator'

type Position = { line: number; character: number }
type Diff = { mode: 'rangeEDITS'; edits: { start: Position; end: Position; text: string }[] }
type Op =
  | { op: 'create_instance'; className: string; parentPath: string; props?: Record<string, unknown> }
  | { op: 'set_properties'; path: string; props: Record<string, unknown> }
  | { op: 'rename_instance'; path: string; newName: string }
  | { op: 'delete_instance'; path: string }

type Proposal =
  | { id: string; type: 'edit'; files: { path: string; diff: Diff }[]; path?: string; diff?: Diff; notes?: string }
  | { id: string; type: 'object_op'; ops: Op[]; notes?: string }
  | { id: string; type: 'asset_op'; search?: { query: string; tags?: string[] }; insert?: { assetId: number } }
  | { id: string; type: 'completion'; summary: string; confidence?: number }

interface ChatInput {
  projectId: string
  context: { activeScript?: { path: string; text: string } | null; selection?: { className: string; path: string }[] }
}

export const mapToolToProposals: (
  name: string,
  args: Record<string, unknown>,
  input: ChatInput,
  msg: string,
  extras?: { getScriptSource?: (path: string) => string | undefined; userOptedOut?: boolean },
) => { proposals: Proposal[]; missingContext?: string; contextResult?: unknown } = createProposalMapper()
