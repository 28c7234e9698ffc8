import type { MapResult, Proposal } from '../types'

export function propose(proposal: Proposal): MapResult {
  return { proposals: [proposal] }
}

export function miss(missingContext: string): MapResult {
  return { proposals: [], missingContext }
}

export function nothing(): MapResult {
  return { proposals: [] }
}
