import { buildPath, isScriptPath, isTopLevel, isWorkspace, splitPath, WORKSPACE } from '../paths'
import type { HandlerCall, MapperInput, MapResult, ObjectOp } from '../types'
import { ifString, isFilled } from '../values'
import { miss, nothing, propose } from './results'

const SCRIPT_CLASSES = new Set(['Script', 'LocalScript', 'ModuleScript'])
const PART_CLASSES = new Set([
  'Part',
  'MeshPart',
  'UnionOperation',
  'WedgePart',
  'CornerWedgePart',
  'TrussPart',
  'Seat',
  'VehicleSeat',
  'ModelPart',
])
const GEOMETRY_PROPS = ['Size', 'CFrame', 'Position', 'Anchored', 'Transparency', 'Color', 'Shape', 'Material']
const MAX_CLIMB = 10

type Props = Record<string, unknown>

export function createInstance(call: HandlerCall): MapResult {
  const { args, input, extras } = call
  const { className } = args
  const parentPath = ifString(args.parentPath)
  if (!parentPath) return miss('Need parent selection to create instance.')
  if (typeof className !== 'string') return nothing()
  // Checking them is the app's validation's job.
  const props = args.props as Props | undefined

  if (extras.geometryTracker) {
    extras.geometryTracker.sawCreate = true
    if (PART_CLASSES.has(className)) extras.geometryTracker.sawParts = true
  }
  if (SCRIPT_CLASSES.has(className) && isFilled(props?.Source)) {
    extras.recordScriptSource?.(buildPath(parentPath, ifString(props.Name) ?? 'Script'), props.Source)
  }
  return proposeOps(call, ...missingModel(parentPath, input), { op: 'create_instance', className, parentPath, props })
}

/** Creates the workspace's child that `path` lies in, unless the scene lists `path` or an ancestor up to that child. */
function missingModel(path: string, input: MapperInput, climbed = 0): ObjectOp[] {
  const inWorkspace = /^game\.workspace\./i.test(path) || path.startsWith('Workspace.')
  if (!inWorkspace || climbed === MAX_CLIMB) return []
  const shortPath = path.replace(/^game\./, '')
  if (input.context?.scene?.nodes?.some((node) => node.path === path || node.path === shortPath)) return []

  const { parent, name } = splitPath(path)
  if (!isWorkspace(parent)) return missingModel(parent, input, climbed + 1)
  const parentPath = parent === 'Workspace' ? WORKSPACE : parent
  return [{ op: 'create_instance', className: 'Model', parentPath, props: { Name: name || 'Model' } }]
}

export function setProperties(call: HandlerCall): MapResult {
  const { args, extras } = call
  const { path } = args
  if (typeof path !== 'string' || typeof args.props !== 'object' || args.props === null) {
    return miss('Need selected instance to set properties.')
  }
  const props = args.props as Props

  if (extras.geometryTracker && GEOMETRY_PROPS.some((key) => Object.hasOwn(props, key))) {
    extras.geometryTracker.sawParts = true
  }
  if (isScriptPath(path) && isFilled(props.Source)) extras.recordScriptSource?.(path, props.Source)
  return proposeOps(call, { op: 'set_properties', path, props })
}

export function renameInstance(call: HandlerCall): MapResult {
  const path = ifString(call.args.path)
  const newName = ifString(call.args.newName)
  if (!path || newName === undefined) return miss('Need selected instance to rename.')
  return proposeOps(call, { op: 'rename_instance', path, newName })
}

export function deleteInstance(call: HandlerCall): MapResult {
  const selection = call.input.context?.selection
  const path = ifString(call.args.path) || (selection?.length === 1 && selection[0].path)
  if (!path) return miss('Need selected instance to delete.')
  return isTopLevel(path) ? nothing() : proposeOps(call, { op: 'delete_instance', path })
}

function proposeOps({ name, id }: HandlerCall, ...ops: ObjectOp[]): MapResult {
  return propose({ id: id('obj'), type: 'object_op', ops, notes: `Parsed from ${name}` })
}
