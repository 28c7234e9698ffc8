// The proxy's log, on standard error. It holds no key and none of a reply's text.

import type { Report } from '../../turn/report'
import { counted, printError } from '../terminal'

const MAX_NAME = 80

export function log(line: string): void {
  printError(`${new Date().toISOString().slice(0, 19)}Z ${line.replaceAll('\n', '\\n')}`)
}

/** Such as `local: asked again, and got a call in 2 attempts (missing_argument)`. A turn that needed nothing has no line. */
export function logTurn(report: Report, { model = 'a model with no name' }: { model?: string }): void {
  const deed = deedOf(report)
  const issues = report.issues.length > 0 ? ` (${report.issues.join(', ')})` : ''
  if (deed) log(`${model.slice(0, MAX_NAME)}: ${deed}${issues}`)
}

function deedOf({ action, reason, attempts, promoted }: Report): string | undefined {
  switch (action) {
    case 'passed':
      return reason === 'disabled' ? 'would have repaired or asked again' : undefined
    case 'repaired':
      return promoted.length > 0 ? `repaired, with ${counted(promoted.length, 'call')} from the text` : 'repaired'
    case 'asked_again':
      return `asked again, and got ${reason === 'call' ? 'a call' : 'no call'} in ${attempts} attempts`
    case 'gave_up':
      return `gave up after ${counted(attempts, 'attempt')}, for ${reason}`
  }
}
