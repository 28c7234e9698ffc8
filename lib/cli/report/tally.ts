// Adds events up as they stream by. Nothing is kept for one event, so memory does not grow with their number.

import { BoundedMap, OTHER } from '../../telemetry/bounded-map'
import type { LatencySummary, LoopEvent, ReplyEvent, TelemetryEvent } from '../../telemetry/events'
import { Latencies } from '../../telemetry/latencies'
import { causeOfEvent } from './causes'
import { compare, type Comparison, MIN_SAMPLES } from './comparison'
import { Counter, label, largestFirst, type NamedCount, sum, UNNAMED } from './counts'
import { type Share, share } from './share'
import { type Kind, type KindCounts, noKinds, Timeline, type TimelineSummary } from './timeline'

const MAX_NAMES = 200
const MAX_VARIANTS = 30
const SHADOW = ' (shadow)'

export interface Figures {
  replies: number
  outcomes: KindCounts
  /** The turns that ran in a loop, whether or not it asked again. */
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

export interface ModelRow {
  name: string
  /** Of the first replies that meant a call, those that gave none. Later attempts would count one fault again. */
  failures: Share
  /** Why those failed. */
  causes: NamedCount[]
  /** The first replies that gave a call once they were repaired. */
  repaired: number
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
  /** By failure rate. Those with only a few call attempts come last. */
  models: ModelRow[]
  /** Why first replies failed. */
  causes: NamedCount[]
  /** Each other variant against the baseline. */
  comparisons: Comparison[]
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
  private readonly models = new BoundedMap(MAX_NAMES, () => ({ ...noKinds(), causes: new Counter() }))
  private readonly causes = new Counter()
  private readonly timeline = new Timeline()
  private readonly unrecovered = new Counter()
  private readonly issueTypes = new Counter()
  private readonly byModel = new IssueTable()
  private readonly byTool = new IssueTable()

  add(event: TelemetryEvent): void {
    this.events++
    this.from = Math.min(this.from, event.time)
    this.to = Math.max(this.to, event.time)
    const variant = this.variants.at(label(event.variant) + (event.shadow ? SHADOW : ''))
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
    if (event.attempt <= 1) this.addFirstReply(event)
    const types = new Set(event.issueTypes)
    for (const type of types) this.issueTypes.add(type)
    this.byModel.add(event.model, types)
    this.byTool.add(event.tool, types)
  }

  private addFirstReply(event: ReplyEvent): void {
    const model = this.models.at(label(event.model))
    model[kindOf(event)]++
    if (event.outcome !== 'retry') return
    const cause = causeOfEvent(event)
    model.causes.add(cause)
    this.causes.add(cause)
  }

  report(): Report {
    const models = this.models.entries().map(([name, { sound, repaired, retry, causes }]) => {
      return { name, failures: share(retry, sound + repaired + retry), causes: causes.counts(), repaired }
    })
    const variants = largestFirst(
      this.variants.entries().map(([name, group]) => ({ name, ...group.figures() })),
      (variant) => variant.replies,
    )
    return {
      version: 1,
      events: this.events,
      skippedLines: this.skippedLines,
      shadowReplies: this.shadowReplies,
      ...(this.events > 0 && { from: new Date(this.from).toISOString(), to: new Date(this.to).toISOString() }),
      ...this.all.figures(),
      models: largestFirst(models, ({ failures: { rate = -1, total } }) => (total < MIN_SAMPLES ? rate - 2 : rate)),
      causes: this.causes.counts(),
      comparisons: comparisonsOf(variants),
      timeline: this.timeline.summary(),
      unrecovered: this.unrecovered.counts(),
      issueTypes: this.issueTypes.counts(),
      issuesByModel: this.byModel.rows(),
      issuesByTool: this.byTool.rows(),
      variants,
    }
  }
}

/** The baseline is `control`, else the events with no variant, else the largest variant. */
function comparisonsOf(variants: Report['variants']): Comparison[] {
  const arms = variants
    .filter(({ name }) => name !== OTHER)
    .map((variant) => ({ ...variant, shadow: variant.name.endsWith(SHADOW) }))
  const named = (wanted: string) => arms.find(({ name }) => name === wanted)
  const baseline = named('control') ?? named(UNNAMED) ?? arms.find(({ shadow }) => !shadow) ?? arms[0]
  return arms.filter((arm) => arm !== baseline).flatMap((arm) => compare(arm, baseline))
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

function kindOf({ outcome, repaired }: ReplyEvent): Kind {
  return outcome !== 'call' ? outcome : repaired ? 'repaired' : 'sound'
}
