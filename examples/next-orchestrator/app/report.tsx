// Everything here that came from a model is a React text child, so it is never read as HTML.

import { Fragment, type ReactNode } from 'react'
import type { XmlIssue } from 'toolxml'
import type { Turn } from '../lib/turn'

export function Report({ reply, turn }: { reply: string; turn: Turn }) {
  const { calls, issues, repairedReply, guidance, proposals, missingContext, contextResult } = turn
  return (
    <div className="report">
      <p role="status">{verdict(turn)}</p>
      <div>
        <Section title="Issues">
          <MarkedReply reply={reply} issues={issues} />
          {issues.length === 0 && <p>None.</p>}
          <ol>
            {issues.map(({ id, severity, location, description }) => (
              <li key={id}>
                <b className={severity}>{severity}</b> Line {location.line}: {description}
              </li>
            ))}
          </ol>
        </Section>
        {repairedReply && <TextSection title="Repaired reply" text={repairedReply} />}
      </div>
      <div>
        {guidance && <TextSection title="Guidance" text={guidance} />}
        {calls.length > 0 && <TextSection title="Calls" text={json(calls)} />}
        {proposals.length > 0 && <TextSection title="Proposals" text={json(proposals)} />}
        {missingContext && <TextSection title="Missing context" text={missingContext} />}
        {contextResult && <TextSection title="Result for the model" text={json(contextResult)} />}
      </div>
    </div>
  )
}

function verdict({ calls, guidance, repairedReply }: Turn): string {
  if (calls.length > 0) return repairedReply ? 'Repaired, and safe to run.' : 'Safe to run.'
  return guidance ? 'Not safe to run: the model is asked again.' : 'No call was meant.'
}

/** Issues can overlap, and one for a missing tag is empty. So the text is cut at every edge, and numbered at each end. */
function MarkedReply({ reply, issues }: { reply: string; issues: XmlIssue[] }) {
  const edges = issues.flatMap(({ location }) => [location.startIndex, location.endIndex])
  const cuts = [...new Set([0, ...edges, reply.length])].toSorted((a, b) => a - b)
  const pieces = cuts.map((start, index) => {
    const text = reply.slice(start, cuts[index + 1] ?? start)
    const around = issues.findLast(({ location }) => location.startIndex <= start && start < location.endIndex)
    return (
      <Fragment key={start}>
        {issues.map(
          ({ id, location, severity, description }, number) =>
            location.endIndex === start && (
              <mark key={id} className={severity} title={description} data-number={number + 1} />
            ),
        )}
        {around ? (
          <mark className={around.severity} title={around.description}>
            {text}
          </mark>
        ) : (
          text
        )}
      </Fragment>
    )
  })
  return <pre>{pieces}</pre>
}

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  )
}

function TextSection({ title, text }: { title: string; text: string }) {
  return (
    <Section title={title}>
      <pre>{text}</pre>
    </Section>
  )
}

function json(value: unknown): string {
  return JSON.stringify(value, null, 2)
}
