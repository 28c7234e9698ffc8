import type { XmlIssue } from '../parser/types'

/** For a reply that had to call a tool, and only quoted a call. It shows nothing of the call, which may be a warning. */
export function onlyQuotedIssue({ location, tool }: Pick<XmlIssue, 'location' | 'tool'>): XmlIssue {
  return {
    id: 'call-only-quoted',
    type: 'ambiguous_call',
    code: 'call_only_quoted',
    severity: 'high',
    repairable: false,
    confidence: 1,
    location: { ...location, endIndex: location.startIndex },
    description: 'Your reply only quotes a call. Calls in code, in a quotation or as plain data are not run.',
    suggestion: 'To use a tool, end your reply with the call, in the form that your instructions show.',
    originalContent: '',
    ...(tool !== undefined && { tool }),
  }
}
