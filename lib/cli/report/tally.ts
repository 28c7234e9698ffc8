// Adds events up as they stream by. Nothing is kept for one event, so memory does not grow with their number.

import { BoundedMap } from '../../telemetry/bounded-map'
import type { LatencySummary, LoopEvent, ReplyEvent, TelemetryEvent } from '../../telemetry/events'
import { Latencies } from '../../telemetry/latencies'
import { type Share, share } from './share'
import { type Kind, type KindCounts, noKinds, Timeline, type TimelineSummary } from './timeline'

const MAX_NAMES = 200
const MAX_NAME_LENGTH = 200
const MAX_VARIANTS = 30
const MAX_TYPES = 50
const UNNAMED = '(none)'

export interface Figures {
  replies: number
  outcomes: KindCounts
  loops: number
  /** Of the first replies that meant a call, those that gave one. */
  firstReplySuccess: Share
  /** Of the malformed replies, those repaired with no model turn. */
  repairSuccess: Share
  /** Of the loops that asked the model again, those that ended in a call. */
  retrySuccess: Share
  /** Of the loops that meant a call, those that ended in one. To answer guidance in prose is to lose the call. */
  loopSuccess: Share
  latency: { reply?: LatencySummary; loop?: LatencySummary }
}

export interface NamedCount {
  name: string
  count: number
}

export interface IssueRow {
  name: string
  replies: number
  /** For each type, the replies that had it. */
  types: NamedCount[]
}

/** What the page shows and `--json` prints. Lists come with the largest first. */
export interface Report extends Figures {
  version: 1
  events: number
  skippedLines: number
  /** The replies seen in shadow mode, whose outcome is the one that correction would have given. */
  shadowReplies: number
  from?: string
  to?: string
  timeline: TimelineSummary
  /** Why the loops that asked the model again did not end in a call. */
  unrecovered: NamedCount[]
  issueTypes: NamedCount[]
  issuesByModel: IssueRow[]
  issuesByTool: IssueRow[]
  variants: ({ name: string } & Figures)[]
}

export class Tally {
  events = 0
  skippedLines = 0
  private shadowReplies = 0
  private from = Infinity
  private to = -Infinity
  private readonly all = new Group()
  private readonly variants = new BoundedMap(MAX_VARIANTS, () => new Group())
  private readonly timeline = new Timeline()
  private readonly unrecovered = new Counter()
  private readonly issueTypes = new Counter()
  private readonly byModel = new IssueTable()
  private readonly byTool = new IssueTable()

  add(event: TelemetryEvent): void {
    this.events++
    this.from = Math.min(this.from, event.time)
    this.to = Math.max(this.to, event.time)
    const variant = this.variants.at(label(event.variant) + (event.shadow ? ' (shadow)' : ''))
    if (event.type === 'loop') {
      this.all.addLoop(event)
      variant.addLoop(event)
      if (event.attempt > 1 && event.outcome !== 'call') this.unrecovered.add(event.reason)
      return
    }
    this.all.addReply(event)
    variant.addReply(event)
    this.timeline.add(event.time, kindOf(event))
    if (event.shadow) this.shadowReplies++
    const types = new Set(event.issueTypes)
    for (const type of types) this.issueTypes.add(type)
    this.byModel.add(event.model, types)
    this.byTool.add(event.tool, types)
  }

  report(): Report {
    const variants = this.variants.entries().map(([name, group]) => ({ name, ...group.figures() }))
    return {
      version: 1,
      events: this.events,
      skippedLines: this.skippedLines,
      shadowReplies: this.shadowReplies,
      ...(this.events > 0 && { from: new Date(this.from).toISOString(), to: new Date(this.to).toISOString() }),
      ...this.all.figures(),
      timeline: this.timeline.summary(),
      unrecovered: this.unrecovered.counts(),
      issueTypes: this.issueTypes.counts(),
      issuesByModel: this.byModel.rows(),
      issuesByTool: this.byTool.rows(),
      variants: largestFirst(variants, (variant) => variant.replies),
    }
  }
}

/** The figures of all events, or of one variant's. */
class Group {
  private readonly outcomes = noKinds()
  private readonly firstReplies = { call: 0, retry: 0, text: 0 }
  private readonly loops = { call: 0, retry: 0, text: 0 }
  private readonly retriedLoops = { call: 0, retry: 0, text: 0 }
  private readonly latencies = { reply: new Latencies(), loop: new Latencies() }

  addReply(event: ReplyEvent): void {
    this.outcomes[kindOf(event)]++
    if (event.attempt <= 1) this.firstReplies[event.outcome]++
    if (event.timings) this.latencies.reply.add(event.timings.totalMs)
  }

  addLoop(event: LoopEvent): void {
    this.loops[event.outcome]++
    if (event.attempt > 1) this.retriedLoops[event.outcome]++
    if (event.timings) this.latencies.loop.add(event.timings.totalMs)
  }

  figures(): Figures {
    const { outcomes, firstReplies, loops, retriedLoops } = this
    return {
      replies: sum(Object.values(outcomes)),
      outcomes,
      loops: sum(Object.values(loops)),
      firstReplySuccess: share(firstReplies.call, firstReplies.call + firstReplies.retry),
      repairSuccess: share(outcomes.repaired, outcomes.repaired + outcomes.retry),
      retrySuccess: share(retriedLoops.call, sum(Object.values(retriedLoops))),
      loopSuccess: share(loops.call, loops.call + loops.retry + retriedLoops.text),
      latency: { reply: this.latencies.reply.summary(), loop: this.latencies.loop.summary() },
    }
  }
}

class Counter {
  private readonly names = new BoundedMap(MAX_TYPES, () => ({ count: 0 }))

  add(name: string): void {
    this.names.at(label(name)).count++
  }

  counts(): NamedCount[] {
    const counts = this.names.entries().map(([name, { count }]) => ({ name, count }))
    return largestFirst(counts, ({ count }) => count)
  }
}

class IssueTable {
  private readonly names = new BoundedMap(MAX_NAMES, () => ({ replies: 0, types: new Counter() }))

  add(name: string | undefined, types: Iterable<string>): void {
    const row = this.names.at(label(name))
    row.replies++
    for (const type of types) row.types.add(type)
  }

  rows(): IssueRow[] {
    const rows = this.names.entries().map(([name, { replies, types }]) => ({ name, replies, types: types.counts() }))
    return largestFirst(rows, (row) => row.replies)
  }
}

export function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0)
}

function kindOf({ outcome, repaired }: ReplyEvent): Kind {
  return outcome !== 'call' ? outcome : repaired ? 'repaired' : 'sound'
}

function label(name: string | undefined): string {
  if (!name) return UNNAMED
  // A slice would keep the whole of a huge name alive. Going through a buffer makes a copy.
  return name.length > MAX_NAME_LENGTH ? `${Buffer.from(name.slice(0, MAX_NAME_LENGTH))}…` : name
}

/** Ties go by name, so the order of the files does not show in the report. */
function largestFirst<Row extends { name: string }>(rows: Row[], size: (row: Row) => number): Row[] {
  return rows.toSorted((a, b) => size(b) - size(a) || (a.name < b.name ? -1 : 1))
}
