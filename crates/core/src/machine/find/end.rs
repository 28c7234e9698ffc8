//! What is known only once the reply has ended.

use super::{Finder, Zone};
use crate::issue::Code;
use crate::machine::enclosure::closing_mark;
use crate::machine::output::Output;
use crate::machine::{Event, Reply};
use crate::read::Context;
use crate::scan::Span;

impl Finder {
    pub fn finish(mut self, cx: &Context) -> (Reply, Vec<Event>) {
        let end = cx.source.len();
        self.check_unread_text(cx);
        if let Zone::Reasoning(..) = self.zone {
            if let Some(first) = self.verdict.held().first() {
                self.output.emit_to(first.span.start());
                self.output.rewind(first.span.start());
                self.output.omit(Span::new(first.span.start(), end));
            }
            self.verdict.settle_reasoning(cx);
        }
        self.close_fence(end);
        if matches!(self.zone, Zone::Prose | Zone::Inline(_)) {
            self.check_signs(cx, end, true);
        }
        self.output.emit_to(end);
        self.verdict.withdraw(closing_mark(cx, self.verdict.calls(), &self.output.text));
        self.verdict.settle_places();
        self.catch_up();
        if cx.is_cut() {
            if let Some(code) = self.fenced_calls.filter(|code| cx.only_ends_follow(code.end()) == Ok(true)) {
                self.verdict.cut_in_code(code.start());
            }
            self.verdict.cut(cx);
            self.verdict.withdraw(self.leftovers.open_argument(cx));
        }
        self.verdict.refuse_empty_answer();
        self.output.release();
        if let Some(events) = &mut self.output.events {
            events.finish(cx, &self.verdict);
        }
        let (Output { text, reasoning, events, .. }, (calls, broken, quoted)) =
            (self.output, self.verdict.into_calls());
        let events = events.map(|events| events.queue).unwrap_or_default();
        (Reply { calls, broken, quoted, text, reasoning, extra_work: 0 }, events)
    }

    /// What was not read as prose may hold the real end of a value.
    fn check_unread_text(&mut self, cx: &Context) {
        let rest = |start: usize| Span::new(start.max(self.calls.end()), cx.source.len());
        let follows_unclosed = self.verdict.calls().last().is_some_and(|call| call.has_issue(Code::UnclosedCall));
        let broken =
            self.verdict.broken().filter(|call| call.tool.is_none() || follows_unclosed).map(|call| (call.span, false));
        let unread = match self.zone {
            Zone::Over { result, .. } => result.map(|label| (rest(after_element(cx, label)), true)),
            Zone::Reasoning(_, start) => Some((rest(start), false)),
            _ => self
                .fence
                .filter(|fence| !fence.may_run)
                .map(|fence| (Span::new(fence.run.end(), cx.source.len()), false)),
        };
        for (span, is_after_result) in [broken, unread].into_iter().flatten() {
            let doubt = self.leftovers.unread_text(cx, self.verdict.calls(), span, is_after_result);
            self.verdict.withdraw(doubt);
        }
    }
}

/// The offset after the closing tag of the element that `opener` starts or, if it has none, after `opener`.
fn after_element(cx: &Context, opener: Span) -> usize {
    let Some(head) = cx.place(opener.start()).ok().and_then(|place| place.head()) else { return opener.end() };
    let closer = format!("</{}>", String::from_utf8_lossy(cx.source.bytes(head.name)));
    memchr::memmem::rfind(cx.source.shadow(), closer.as_bytes()).map_or(0, |at| at + closer.len()).max(opener.end())
}
