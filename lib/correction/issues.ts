// Questions about issues that the parser found. They also hold for issues that lack the optional fields.

import { ENDED_EARLY } from '../parser/issues'
import type { IssueLocation, Severity, XmlIssue } from '../parser/types'
import { list, record, string } from './settings'

/** Whether this fault alone makes the call unsafe to run. */
export function blocks(issue: XmlIssue): boolean {
  return !(issue.repairable ?? issue.severity !== 'high')
}

/** Whether the reply ended inside the call. Some providers report such a cut as a stop. */
export function isCutOff(issue: XmlIssue): boolean {
  return issue.code !== undefined && ENDED_EARLY.has(issue.code)
}

export const RANK: Readonly<Record<Severity, number>> = { low: 0, medium: 1, high: 2 }

export function worstSeverity(issues: readonly XmlIssue[]): Severity {
  let worst: Severity = 'low'
  for (const { severity } of issues) if (RANK[severity] > RANK[worst]) worst = severity
  return worst
}

export function locate(text: string, startIndex: number, endIndex: number): IssueLocation {
  let [line, lineStart] = [1, 0]
  for (let at = text.indexOf('\n'); at >= 0 && at < startIndex; at = text.indexOf('\n', lineStart)) {
    line++
    lineStart = at + 1
  }
  return { startIndex, endIndex, line, column: startIndex - lineStart + 1 }
}

/** Issues can come back from storage or from a host's own detector. */
export function checkIssues(issues: readonly XmlIssue[]): readonly XmlIssue[] {
  for (const issue of list('issues', issues)) {
    record("an issue's location", record('an issue', issue).location)
    string("an issue's description", issue.description)
    string("an issue's suggestion", issue.suggestion)
    string("an issue's originalContent", issue.originalContent)
  }
  return issues
}
