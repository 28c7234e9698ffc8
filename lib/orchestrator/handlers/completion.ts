import type { HandlerCall, MapperExtras, MapResult, ProposalHandler } from '../types'
import { ifNumber, ifString, isFilled } from '../values'
import { miss, nothing, propose } from './results'

const NO_GEOMETRY = 'Need to place visible parts in the scene before completing.'

/** The handler of a tool that ends the task, with its summary under `argument`. */
export function completeWith(argument: string): ProposalHandler {
  return ({ args, extras, id }) => {
    if (owesGeometry(extras)) return miss(NO_GEOMETRY)
    const summary = args[argument]
    if (!isFilled(summary)) return nothing()
    return propose({ id: id('done'), type: 'completion', summary, confidence: ifNumber(args.confidence) })
  }
}

export function message({ args, extras, id }: HandlerCall): MapResult {
  if (ifString(args.phase)?.toLowerCase() === 'final' && owesGeometry(extras)) return miss(NO_GEOMETRY)
  if (args.phase !== 'final' || !isFilled(args.text)) return nothing()
  return propose({ id: id('done'), type: 'completion', summary: args.text })
}

/** Without scripts, a task that has built nothing visible has done nothing. */
function owesGeometry({ userOptedOut, geometryTracker }: MapperExtras): boolean {
  return Boolean(userOptedOut && geometryTracker && !(geometryTracker.sawCreate && geometryTracker.sawParts))
}
