import { extractStringDeep } from '../../drop-ins/leaves'
import { searchLimit, searchTags } from '../search'
import type { HandlerCall, MapperExtras, MapResult } from '../types'
import { ifNumber, ifString, isFilled, toTexts } from '../values'
import { miss, nothing, propose } from './results'

export function searchAssets({ args, msg, id }: HandlerCall): MapResult {
  const query = extractStringDeep(args.query) || msg || 'button'
  if (!isFilled(query)) return miss('search_assets requires non-empty query parameter')
  const search = { query, tags: searchTags(args.tags), limit: searchLimit(args.limit) }
  return propose({ id: id('asset'), type: 'asset_op', search })
}

export function insertAsset({ args, extras, id }: HandlerCall): MapResult {
  // `Number` alone reads null and blank text as 0, and throws on some objects.
  const [written] = toTexts([args.assetId])
  const assetId = Number(typeof args.assetId === 'boolean' ? args.assetId : written)
  if (!isFilled(written) || !Number.isFinite(assetId)) return miss('Need assetId to insert asset.')
  sawGeometry(extras)
  return propose({ id: id('asset'), type: 'asset_op', insert: { assetId, parentPath: ifString(args.parentPath) } })
}

export function generateAsset({ args, extras, id }: HandlerCall): MapResult {
  if (typeof args.prompt !== 'string') return nothing()
  const generate3d = {
    prompt: args.prompt,
    tags: Array.isArray(args.tags) ? toTexts(args.tags) : undefined,
    style: ifString(args.style),
    budget: ifNumber(args.budget),
  }
  sawGeometry(extras)
  return propose({ id: id('asset'), type: 'asset_op', generate3d })
}

function sawGeometry({ geometryTracker }: MapperExtras): void {
  if (geometryTracker) Object.assign(geometryTracker, { sawCreate: true, sawParts: true })
}
