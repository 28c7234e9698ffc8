// Checked by `npm run check:types`: the drop-ins fit the types that the two apps have declared for themselves.

import { finishAssistantMessage, parseAssistantMessageV2 } from 'toolxml'
import { createProposalMapper } from 'toolxml/orchestrator'
import { type AssistantMessageContent, ClineDefaultTool as Tool } from '../../examples/cline-loop/assistant-message'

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

// The example's route, which Next checks only when it builds.
export { POST } from '../../examples/next-orchestrator/app/api/chat/route'

// Cline's enum comes from the variable that takes the blocks, or from `toolNames`.
export const streamed: AssistantMessageContent[] = parseAssistantMessageV2('')
const listed = parseAssistantMessageV2('', { toolNames: Object.values(Tool) })
const finished = finishAssistantMessage('', { toolNames: Object.values(Tool) })
export const inferred: AssistantMessageContent[][] = [listed, finished.blocks]

// A list of strings narrows nothing, as in the first release.
const [block] = parseAssistantMessageV2('', { toolNames: ['dig'] as const, paramNames: ['depth'] })
export const other = block.type === 'tool_use' && block.name === 'fill' && block.params.width
