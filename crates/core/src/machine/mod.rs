//! The loop over a reply: prose, then a group of calls, then prose again.
//!
//! A step that starves keeps only the progress that more text cannot undo, so the machine can stop after any chunk.

mod enclosure;
mod events;
mod find;
mod group;
mod leftover;
mod made_up;
mod output;
mod sign;
mod stops;
mod verdict;
mod words;

pub use events::{Event, whole_characters};
pub use stops::Stops;
pub use verdict::STUCK_REPEATS;

use crate::read::{Call, Context, NeverClosed};
use crate::scan::{Scan, Span};
use find::Finder;
use group::Group;

/// More calls than a model can write in one reply. Each costs far more memory than its text.
const MAX_CALLS: usize = 10_000;

/// What a reply holds.
#[derive(Debug, Default)]
pub struct Reply {
    /// The calls that are safe to run, in order.
    pub calls: Vec<Call>,
    /// The call after those that is not. With one, the outcome is a retry.
    pub broken: Option<Call>,
    /// The whole calls that are only quoted. They stay in the text.
    pub quoted: Vec<Call>,
    pub text: Vec<Span>,
    pub reasoning: Vec<Span>,
    /// The work that reading it took beyond one pass: units read again, and steps that did not move on.
    pub extra_work: usize,
}

/// Makes a hang impossible. A step either moves the cursor on, or pays for all that will be read again.
///
/// That a value never closes is known only at the end of the reply, and what follows it is then read once more. Honest
/// replies need that a few times.
#[derive(Debug, Default)]
struct Budget {
    cursor: usize,
    furthest: usize,
    spent: usize,
}

impl Budget {
    const READINGS: usize = 4;
    const ALLOWANCE: usize = 1 << 20;
    /// What a step that does not move on costs, in units.
    const STEP: usize = 8;

    /// Pays for a step that looked as far as `reach`, and left the cursor at `cursor`. `false` if it cannot.
    fn pay(&mut self, reach: usize, cursor: usize) -> bool {
        let reach = reach.max(self.cursor).max(cursor);
        self.spent = self.spent.saturating_add(reach - cursor + if cursor > self.cursor { 0 } else { Self::STEP });
        (self.cursor, self.furthest) = (cursor, self.furthest.max(reach));
        self.spent <= self.furthest.saturating_mul(Self::READINGS).saturating_add(Self::ALLOWANCE)
    }
}

#[derive(Debug)]
pub struct Machine {
    finder: Finder,
    /// The calls that are being read. Without any, the finder is in prose.
    group: Option<Group>,
    never_closed: NeverClosed,
    budget: Budget,
    /// How many calls the groups that have ended held, whatever became of them.
    calls_read: usize,
}

impl Machine {
    #[inline]
    pub fn new(starts_in_reasoning: bool, has_events: bool) -> Self {
        let finder = Finder::new(starts_in_reasoning, has_events);
        Self { finder, group: None, never_closed: NeverClosed::default(), budget: Budget::default(), calls_read: 0 }
    }

    /// The offset before which nothing is read again.
    pub fn cursor(&self) -> usize {
        self.group.as_ref().map_or(self.finder.at, Group::cursor)
    }

    /// Reads as far as the text so far allows.
    pub fn advance(&mut self, cx: &Context, stops: &Stops) {
        self.run(cx, stops);
        let Finder { output, verdict, at, .. } = &mut self.finder;
        // Prose up to the end of the chunk may have withdrawn a call.
        if let (None, Some(events)) = (&self.group, &mut output.events) {
            events.follow(cx, verdict, None);
        }
        output.emit_decided(cx.source, *at);
        if let (Some(group), Some(events)) = (&mut self.group, &mut output.events) {
            events.preview(cx, verdict, group);
        }
    }

    pub fn take_events(&mut self) -> impl Iterator<Item = Event> {
        self.finder.output.events.iter_mut().flat_map(|events| events.queue.drain(..))
    }

    pub fn finish(mut self, cx: &Context, stops: &Stops) -> (Reply, Vec<Event>) {
        self.run(cx, stops);
        let (reply, events) = self.finder.finish(cx);
        (Reply { extra_work: self.budget.spent, ..reply }, events)
    }

    /// The one loop. It ends when the text does.
    fn run(&mut self, cx: &Context, stops: &Stops) {
        while let Ok(Some(reach)) = self.step(cx, stops) {
            if !self.budget.pay(reach, self.cursor()) || self.has_too_many_calls() {
                self.group = None;
                self.finder.give_up(cx);
            }
            self.finder.catch_up();
            if let Some(events) = &mut self.finder.output.events {
                events.follow(cx, &self.finder.verdict, self.group.as_mut());
            }
        }
        self.finder.catch_up();
    }

    /// Before they are accepted, so that no more than the limit are.
    fn has_too_many_calls(&self) -> bool {
        self.group.as_ref().is_some_and(|group| self.calls_read + group.calls_read > MAX_CALLS)
    }

    /// How far the step looked, or `None` once there is no more text.
    #[inline]
    fn step(&mut self, cx: &Context, stops: &Stops) -> Scan<Option<usize>> {
        match &mut self.group {
            None => self.finder.step(cx, stops, &mut self.group),
            Some(group) if group.has_ended() => {
                self.calls_read += group.calls_read;
                self.finder.end_group(cx, group);
                self.group = None;
                Ok(Some(self.finder.at))
            }
            Some(group) => group.step(cx, &mut self.never_closed).map(Some),
        }
    }
}
