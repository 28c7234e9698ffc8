import { fstatSync } from 'node:fs'
import type { CorrectionResult } from '../correction/types'
import { EXIT } from './failure'
import type { Flags } from './flags'
import { frame, heading } from './frame'
import type { Reply } from './reply-input'
import { counted, type Piece, print, printError, printJson, visible } from './terminal'

export function parse({ result, source }: Reply, { json }: Flags): number {
  if (json) {
    const { outcome, calls, quotedCalls, text, reasoning, issues, omittedIssues } = result
    printJson({ outcome, calls, quotedCalls, text, reasoning, issues, omittedIssues })
  } else {
    print(...verdict(result))
    for (const { name, args } of result.calls) print('\n', ['bold', name], ` ${JSON.stringify(args, null, 2)}`)
    for (const { name, args } of result.quotedCalls) {
      print('\n', ['cyan', 'quoted, not to be run: '], ['bold', name], ` ${JSON.stringify(args, null, 2)}`)
    }
    for (const issue of result.issues) printError(...heading(issue, source))
  }
  return exitCode(result)
}

/** Prints no reply that is not safe, so that a pipe cannot run it. */
export function repair({ result, source }: Reply, { json, exact }: Flags): number {
  if (json) {
    printJson(result)
  } else if (result.outcome === 'retry') {
    for (const issue of result.issues) printError(...heading(issue, source))
    printError(...verdict(result))
  } else {
    // The reply keeps a quoted call as it is, where it can pass for one that runs.
    for (const issue of result.issues) if (issue.code === 'quoted_call') printError(...heading(issue, source))
    printReply(exact ? result.message : `${result.message}\n`)
  }
  return exitCode(result)
}

export function check({ result, source, pipeline }: Reply, { json }: Flags): number {
  const { outcome, issues, omittedIssues, quotedCalls } = result
  const repaired = result.calls.some((call) => call.repaired)
  const guidance = result.guidance ?? (repaired ? pipeline.generate(pipeline.analyze(issues)) : undefined)
  if (json) {
    printJson({ outcome, issues, omittedIssues, quotedCalls, guidance })
  } else {
    for (const issue of issues) for (const line of [...frame(issue, source), []]) print(...line)
    if (guidance) print(['bold', 'Guidance for the model:'], '\n\n', guidance.replace(/^(?=.)/gm, '  '), '\n')
    print(...verdict(result))
  }
  return outcome === 'call' && repaired ? EXIT.repaired : exitCode(result)
}

function exitCode({ outcome }: CorrectionResult): number {
  return outcome === 'retry' ? EXIT.retry : EXIT.ok
}

function verdict({ outcome, calls, quotedCalls, issues, omittedIssues = 0 }: CorrectionResult): Piece[] {
  const issueCount = issues.length + omittedIssues
  const quoted = quotedCalls.length > 0 ? `; ${counted(quotedCalls.length, 'call')} only quoted` : ''
  const found = `${quoted} (${issueCount > 0 ? counted(issueCount, 'issue') : 'no issues'}${omittedIssues > 0 ? `, ${issues.length} shown` : ''})`
  if (outcome === 'text') return [['bold', 'text'], `: no call was meant${found}`]
  if (outcome === 'retry') return [['red', 'retry'], `: a call was meant, but is not safe to run${found}`]
  const once = calls.some((call) => call.repaired) ? ' once repaired' : ''
  return [['green', 'call'], `: ${counted(calls.length, 'call')}, safe to run${once}${found}`]
}

/** A file gets the reply exactly. A pipe may end at a terminal, so it is treated as one. */
function printReply(reply: string): void {
  const shown = fstatSync(process.stdout.fd).isFile() ? reply : reply.split('\r\n').map(visible).join('\r\n')
  process.stdout.write(shown)
  if (shown !== reply) printError('note: control characters are shown escaped; --json or "> FILE" gives them exactly')
}
