//! Sorts the reply, front to back, into text, reasoning and neither. A stream is told only what cannot change.

use super::events::{Event, Events, whole_characters};
use crate::scan::{Source, Span};

#[derive(Debug, Default)]
pub(super) struct Output {
    pub text: Vec<Span>,
    pub reasoning: Vec<Span>,
    /// Only a stream has them.
    pub events: Option<Events>,
    pub is_reasoning: bool,
    /// What stands from this offset on may be sorted anew, so a stream has not been told of it.
    held_from: Option<usize>,
    done: usize,
}

impl Output {
    pub fn new(is_reasoning: bool, events: Option<Events>) -> Self {
        Self { events, is_reasoning, ..Self::default() }
    }

    pub fn emit_to(&mut self, end: usize) {
        if end <= self.done {
            return;
        }
        let span = Span::new(self.done, end);
        self.done = end;
        append(if self.is_reasoning { &mut self.reasoning } else { &mut self.text }, span);
        if let (Some(events), None) = (&mut self.events, self.held_from) {
            events.queue.push(if self.is_reasoning { Event::Reasoning(span) } else { Event::Text(span) });
        }
    }

    /// Hands out what is before `end`, at the end of a chunk.
    pub fn emit_decided(&mut self, source: &Source, end: usize) {
        self.emit_to(whole_characters(source.units(Span::new(0, end))).len());
    }

    /// Hands out what is before `span`, and leaves `span` out.
    pub fn omit(&mut self, span: Span) {
        self.emit_to(span.start());
        self.done = self.done.max(span.end());
    }

    pub fn hold(&mut self, start: usize) {
        self.emit_to(start);
        self.held_from.get_or_insert(start);
    }

    pub fn is_held(&self) -> bool {
        self.held_from.is_some()
    }

    pub fn release(&mut self) {
        let (Some(start), Some(events)) = (self.held_from.take(), &mut self.events) else { return };
        let text = tail(&self.text, start).map(|span| (span.start(), Event::Text(span)));
        let reasoning = tail(&self.reasoning, start).map(|span| (span.start(), Event::Reasoning(span)));
        let mut held: Vec<_> = text.chain(reasoning).collect();
        held.sort_by_cached_key(|&(start, _)| start);
        events.queue.extend(held.into_iter().map(|(_, event)| event));
    }

    /// Forgets all that is held from `start` on.
    pub fn rewind(&mut self, start: usize) {
        truncate(&mut self.text, start);
        truncate(&mut self.reasoning, start);
        self.done = self.done.min(start);
    }

    /// Leaves the held text in `span` out, but not its reasoning.
    pub fn erase(&mut self, span: Span) {
        truncate(&mut self.text, span.start());
        self.done = span.end();
    }

    /// Makes text of all in these held spans, which are in order.
    pub fn restore(&mut self, mut spans: Vec<Span>) {
        let (Some(start), Some(end)) = (spans.first().map(|span| span.start()), spans.last().map(|span| span.end()))
        else {
            return;
        };
        self.emit_to(end);
        let is_outside = |piece: &Span| {
            let around = spans.get(spans.partition_point(|span| span.end() <= piece.start()));
            around.is_none_or(|span| span.start() > piece.start())
        };
        let reasoning: Vec<_> = tail(&self.reasoning, start).filter(is_outside).collect();
        truncate(&mut self.reasoning, start);
        self.reasoning.extend(reasoning);
        spans.extend(tail(&self.text, start));
        spans.sort_by_cached_key(|span| span.start());
        truncate(&mut self.text, start);
        for span in spans {
            append(&mut self.text, span);
        }
    }
}

fn append(pieces: &mut Vec<Span>, span: Span) {
    match pieces.last_mut() {
        Some(last) if last.end() >= span.start() => *last = Span::new(last.start(), span.end().max(last.end())),
        _ => pieces.push(span),
    }
}

/// What `pieces` cover from `start` on.
fn tail(pieces: &[Span], start: usize) -> impl Iterator<Item = Span> {
    let later = &pieces[pieces.partition_point(|piece| piece.end() <= start)..];
    later.iter().map(move |piece| Span::new(piece.start().max(start), piece.end()))
}

fn truncate(pieces: &mut Vec<Span>, end: usize) {
    pieces.truncate(pieces.partition_point(|piece| piece.start() < end));
    if let Some(last) = pieces.last_mut() {
        *last = Span::new(last.start(), last.end().min(end));
    }
}
