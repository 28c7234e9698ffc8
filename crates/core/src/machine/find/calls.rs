//! Says where each group of calls stands, and hands it to the verdict.

use super::{Finder, Zone};
use crate::dialect::Rows;
use crate::issue::{Code, Issue};
use crate::machine::group::Group;
use crate::machine::leftover::{lone_opening_tag, second_object};
use crate::machine::verdict::Doubt;
use crate::read::{Call, Context, Marking, NoCall, Site, Stand, Unmarked, ends_sentence};
use crate::scan::Span;

impl Finder {
    /// How a call with this marking stands at the cursor.
    pub(super) fn stand(&self, cx: &Context, marking: Marking, extent: Span) -> Stand {
        let site = match self.line.quotation {
            _ if self.quotes == Rows::ALL => Site::Answer,
            _ if matches!(self.zone, Zone::Inline(_)) => Site::Code,
            _ if self.is_part_of_code(cx, marking) => Site::Code,
            _ if self.fence.is_some() && cx.options.runs_fences && !self.in_sample() => Site::Open,
            _ if self.fence.is_some() => Site::Fence,
            Some(site) if site == Site::Code || self.line.has_prose => site,
            // A doubled bracket, or the remains of a token, is no sentence.
            _ if self.prose_end == self.at && matches!(cx.source.shadow()[..self.at], [.., b'[' | b'{' | b'|']) => {
                Site::Open
            }
            _ if self.line.has_prose && !ends_sentence(cx.source, self.prose_end) => Site::Sentence,
            _ => Site::Open,
        };
        let marking = match marking {
            Marking::Formless if self.fence.is_some() && site == Site::Open => Marking::Unmarked,
            Marking::Unmarked if cx.unmarked == Unmarked::Alone => Marking::Formless,
            _ => marking,
        };
        Stand { marking, site, extent }
    }

    /// Whether a call that little marks follows other code in a fence, or other tags inside an element.
    fn is_part_of_code(&self, cx: &Context, marking: Marking) -> bool {
        match (marking, self.fence) {
            (Marking::Element | Marking::Formless, Some(fence)) => !fence.may_run && !fence.is_empty,
            (Marking::Element, None) => self.is_among_tags(cx),
            _ => false,
        }
    }

    /// Inside an element, and directly after a tag.
    pub(super) fn is_among_tags(&self, cx: &Context) -> bool {
        self.leftovers.has_open()
            && self.prose_end > self.calls.start()
            && cx.source.shadow()[self.prose_end - 1] == b'>'
    }

    pub(super) fn may_run(&self, cx: &Context, stand: Stand) -> bool {
        let is_unmarked = matches!(stand.marking, Marking::Unmarked | Marking::Formless);
        self.verdict.may_run(stand) && !(is_unmarked && cx.unmarked == Unmarked::Never)
    }

    /// Hands the calls of a group that has ended to the verdict.
    pub fn end_group(&mut self, cx: &Context, group: &mut Group) {
        let span = Span::new(group.start, group.at);
        let mut calls = std::mem::take(&mut group.calls);
        let is_wanted = |call: &Call| cx.options.reads(call.dialect, call.markup.as_deref());
        if !calls.is_empty() && !calls.iter().any(is_wanted) {
            // A call in a dialect that is not looked for was read only so that nothing inside it is taken for one.
            self.pass_prose(span.end());
            self.signs.from = span.end();
        } else if !calls.is_empty() || group.no_call.is_none() {
            for call in calls.iter_mut().filter(|call| !is_wanted(call)) {
                call.issues.push(Issue::new(Code::DialectNotAllowed, call.span));
            }
            if self.output.is_reasoning {
                self.output.hold(span.start());
                self.verdict.hold(calls);
            } else {
                self.place_calls(cx, group, calls);
            }
            (self.at, self.calls) = (span.end(), span);
        }
        if let Some((found, span)) = group.no_call {
            if found != NoCall::Mention && span.start() == group.start && self.in_open() {
                // Data in `<tools>` leaves that tag to close as any element does.
                self.leftovers.leave_open(&group.wrappers, usize::MAX);
            }
            self.pass_no_call(cx, found, span);
        }
    }

    fn place_calls(&mut self, cx: &Context, group: &Group, mut calls: Vec<Call>) {
        let (span, is_whole) = (Span::new(group.start, group.at), calls.iter().all(|call| call.issues.is_safe()));
        if self.fence.is_some_and(|fence| fence.takes_for_code(cx, group.marking, is_whole)) {
            self.make_sample();
        }
        let mut stand = self.stand(cx, group.marking, span);
        if calls.first().is_some_and(|call| self.quotes.contains(call.dialect)) {
            stand.site = Site::Answer;
        }
        for call in &mut calls {
            call.stand = stand;
        }
        if matches!(stand.site, Site::Open | Site::Sentence) && self.fence.is_none() {
            let last = self.verdict.calls().len() + calls.len().saturating_sub(1);
            self.leftovers.after_calls(cx.source, group.body_end, &group.wrappers, last);
        }
        if self.may_run(cx, stand) {
            self.check_signs(cx, span.start(), false);
            let next = calls.first().filter(|_| self.verdict.broken().is_none());
            self.verdict.withdraw(next.and_then(|next| lone_opening_tag(self.verdict.calls(), next)));
            self.output.hold(span.start());
            self.output.omit(span);
            self.verdict.accept(cx, calls);
            self.line.has_prose &= cx.source.is_one_line(span);
            self.line.first_call.get_or_insert(span.start());
            self.fence.iter_mut().for_each(|fence| fence.is_empty = false);
        } else {
            // A `>` at the start of its later lines would be read as part of its values.
            if stand.site == Site::BlockQuote && !cx.source.is_one_line(span) {
                calls.clear();
            }
            self.signs.look(cx, span.start());
            self.pass_prose(span.end());
            self.verdict.quote(calls);
        }
        (self.signs.from, self.signs.opens_reply) = (span.end(), !self.verdict.has_prose());
    }

    /// What looked like a call at `span` was none.
    fn pass_no_call(&mut self, cx: &Context, found: NoCall, span: Span) {
        if found != NoCall::Mention && self.in_open() {
            let index = self.verdict.calls().len().checked_sub(1).filter(|_| self.verdict.broken().is_none());
            let issue = index.and_then(|index| second_object(cx, &self.verdict.calls()[index], span.start()));
            if let (Some(index), Some(issue)) = (index, issue) {
                self.verdict.withdraw(Some(Doubt { index, issue: issue.clone() }));
                self.refuse(cx, issue, None);
            } else if self.stand(cx, Marking::Unmarked, span).site == Site::Open {
                self.signs.json.get_or_insert(span.start());
            }
        }
        self.pass_prose(span.end());
    }
}
