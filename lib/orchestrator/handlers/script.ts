import { editFile } from '../edits/file'
import { toEditArray } from '../edits/payload'
import { buildPath, isSamePath, isScriptPath, splitPath } from '../paths'
import type { Edit, EditFile, HandlerCall, MapResult, ObjectOp } from '../types'
import { ifString, isRecord } from '../values'
import { miss, propose } from './results'

export function editScript(call: HandlerCall): MapResult {
  const { name, args, input, extras, id } = call
  if (extras.userOptedOut) return miss('Scripting is disabled for this request; use object tools instead.')
  const notes = `Parsed from ${name}`

  const files = Array.isArray(args.files) ? args.files.flatMap((entry) => listedFile(call, entry) ?? []) : []
  if (files.length > 0) return propose({ id: id('edit'), type: 'edit', files, ...files[0], notes })

  const path = ifString(args.path) || input.context?.activeScript?.path
  if (!path) return miss('Need active script (auto-open the relevant Script).')
  const edits = toEditArray(args.edits)
  if (!edits) return miss('Need edit payload with valid ranges.')
  const file = recordEdit(call, path, activeText(call, path) ?? extras.getScriptSource?.(path) ?? '', edits)
  return propose({ id: id('edit'), type: 'edit', files: [file], notes, ...file })
}

function listedFile(call: HandlerCall, entry: unknown): EditFile | undefined {
  if (!isRecord(entry) || typeof entry.path !== 'string') return undefined
  const edits = toEditArray(entry.edits)
  const baseText = ifString(entry.baseText) ?? activeText(call, entry.path)
  return edits && baseText !== undefined ? recordEdit(call, entry.path, baseText, edits) : undefined
}

function recordEdit({ extras }: HandlerCall, path: string, baseText: string, edits: Edit[]): EditFile {
  const { file, editedText } = editFile(path, baseText, edits)
  if (isScriptPath(path)) extras.recordScriptSource?.(path, editedText)
  return file
}

/** The active script's text, if `path` names it. */
function activeText({ input }: HandlerCall, path: string): string | undefined {
  const script = input.context?.activeScript
  return script && isSamePath(script.path, path) ? script.text : undefined
}

export function openOrCreateScript(call: HandlerCall): MapResult {
  const { args, extras, id } = call
  if (extras.userOptedOut) return miss('Scripting is disabled for this request; operate directly on Instances instead.')

  let [path, parentPath, name] = [args.path, args.parentPath, args.name].map((value) => ifString(value)?.trim())
  if (!path && !(parentPath && name)) return miss('Need script path or (parentPath + name).')
  const parts = splitPath(path ?? '')
  parentPath ||= parts.parent
  name ||= parts.name
  if (!parentPath) return miss('Unable to determine parent path for script.')
  if (!path || !name) {
    name ||= 'Script'
    path = buildPath(parentPath, name)
  }

  const text = ifString(extras.getScriptSource?.(path)) ?? activeText(call, path)
  if (text !== undefined) return { proposals: [], contextResult: { path, text, created: false } }

  extras.recordScriptSource?.(path, '')
  const op: ObjectOp = { op: 'create_instance', className: 'Script', parentPath, props: { Name: name, Source: '' } }
  return {
    ...propose({ id: id('obj'), type: 'object_op', notes: 'Ensure script exists before editing.', ops: [op] }),
    contextResult: { path, text: '', created: true },
  }
}
