import type { HandlerCall, MapResult } from '../types'
import { ifString, toTexts } from '../values'
import { miss } from './results'

export function startPlan({ args, extras }: HandlerCall): MapResult {
  if (!Array.isArray(args.steps) || args.steps.length === 0) return miss('Provide at least one plan step.')
  const steps = toTexts(args.steps)
  extras.recordPlanStart?.(steps)
  return { proposals: [], contextResult: { steps } }
}

export function updatePlan({ args, extras }: HandlerCall): MapResult {
  const update = {
    completedStep: ifString(args.completedStep),
    nextStep: ifString(args.nextStep),
    notes: ifString(args.notes),
  }
  extras.recordPlanUpdate?.(update)
  return { proposals: [], contextResult: { ...update } }
}
