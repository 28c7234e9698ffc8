//! Markers that open no call: those of reasoning, of a turn's end, and of a made-up result.

use super::{Finder, Zone};
use crate::dialect::{self, Lexer, Marker, Place, Role, Rows};
use crate::issue::{Code, Issue};
use crate::machine::leftover::Leftovers;
use crate::machine::sign::{Signs, marker_sign};
use crate::machine::verdict::Doubt;
use crate::read::{Context, Wording};
use crate::scan::{Scan, Span};

impl Finder {
    fn wording(&self, cx: &Context, marker: Span) -> Scan<Wording> {
        Wording::of(cx.source, marker, self.line.has_prose.then_some(self.prose_end))
    }

    /// Rule 10: ends the reasoning, if its closer stands at `place`. `true` if that is all there is to do here.
    pub(super) fn end_reasoning(&mut self, cx: &Context, place: &Place) -> Scan<bool> {
        if let Zone::Reasoning(family, _) = self.zone {
            let is_closer = family.map_or(place.closes(Role::Reasoning), |family| place.ends(family));
            if let Some(closer) = cx.span_if(place, is_closer)?
                && (place.closes(Role::Reasoning) || !self.wording(cx, closer)?.is_word())
            {
                // A call's opener may end the reasoning too.
                self.leave_reasoning(if place.opens(Role::Wrapper) { Span::at(place.at) } else { closer });
                if cx.is_call_token(place) {
                    self.refuse(cx, Issue::new(Code::UnopenedCall, closer), None);
                }
                return Ok(true);
            }
        }
        if cx.ends_bare_analysis(place)? {
            let has_header = self.verdict.calls().iter().any(|call| cx.has_header(call.dialect));
            if !std::mem::replace(&mut self.analysis_is_over, true) && !has_header {
                self.drop_drafts(Span::at(place.at));
            }
        }
        Ok(false)
    }

    fn leave_reasoning(&mut self, closer: Span) {
        self.output.omit(closer);
        self.verdict.keep_draft();
        (self.zone, self.fork, self.output.is_reasoning) = (Zone::Prose, None, false);
        self.signs.from = closer.end();
        self.end_line(closer.end());
    }

    /// A closer of reasoning with no opener: all before it was reasoning.
    fn drop_drafts(&mut self, closer: Span) {
        self.catch_up();
        self.verdict.drop_drafts(!closer.is_empty());
        // This step may go on to the next call, which takes the first draft's index.
        self.output.events.iter_mut().for_each(|events| events.abort(0, None));
        (self.leftovers, self.signs, self.fence) = (Leftovers::default(), Signs::default(), None);
        self.leave_reasoning(closer);
    }

    pub(super) fn made_up_result(&mut self, cx: &Context, label: Span) {
        self.close_fence(label.start());
        self.check_signs(cx, label.start(), false);
        self.verdict.made_up_result(label);
        (self.zone, self.fenced_calls) = (Zone::Over { keeps_text: false, result: Some(label) }, None);
    }

    /// Rule 12: whether the marker at `place` is a word in a sentence, or a phrase that is none here.
    fn is_mention(&self, cx: &Context, place: &Place, marker: Marker) -> Scan<bool> {
        let Some(span) = cx.span(place)? else { return Ok(false) };
        if place.is(Role::Phrase) && !place.is(Role::Header) {
            return Ok(!matches!(marker, Marker::Reasoning(_)) || self.verdict.has_prose() || self.verdict.has_calls());
        }
        if place.head().is_some_and(|head| head.closing && self.leftovers.is_open(cx, head.name)) {
            return Ok(true);
        }
        if !self.line.has_prose && marker != Marker::EndOfTurn {
            return Ok(false);
        }
        let wording = self.wording(cx, span)?;
        Ok(match marker {
            Marker::Reasoning(_) | Marker::ReasoningEnd => wording.is_word(),
            Marker::EndOfTurn if wording.is_set_off && wording.goes_on => true,
            _ => wording.has_begun && (wording.goes_on || wording.is_set_off && !wording.ends_prose),
        })
    }

    /// Rule 12: whether a wrapper is only named: `Put it in <tool_call> and </tool_call>.`
    pub(super) fn is_named_wrapper(&self, cx: &Context, place: &Place) -> Scan<bool> {
        let is_marker = place.opens(Role::Wrapper) && !place.is(Role::Phrase) && cx.source.shadow()[place.at] != b'`';
        let Some(span) = cx.span_if(place, is_marker)? else { return Ok(false) };
        if !self.wording(cx, span)?.is_word() {
            return Ok(false);
        }
        let next = cx.source.word(cx.source.skip_space(span.end())?)?;
        Ok(next.is_empty() || !cx.is_tool(next) && !b"<[{(".contains(&cx.source.peek(next.end())?))
    }

    pub(super) fn marker(&mut self, cx: &Context, place: &Place, marker: Marker, span: Span) -> Scan<()> {
        let has_calls = self.verdict.has_calls();
        if let Zone::Inline(_) = self.zone {
            return self.other_markup(cx, place);
        }
        if let Some(fence) = self.fence.filter(|_| self.zone == Zone::Prose) {
            let is_reply = match marker {
                Marker::Reasoning(_) => !self.reasoning_never_closes,
                Marker::ReasoningEnd => false,
                _ => !fence.is_empty,
            };
            if !(fence.may_run && is_reply) {
                return self.marker_in_code(cx, place, marker);
            }
        }
        if self.is_mention(cx, place, marker)? {
            return self.pass_mention(cx, place);
        }
        match (self.zone, marker) {
            (Zone::Reasoning(None, _), Marker::Message { quotes: Rows::ALL }) => self.leave_reasoning(span),
            (Zone::Reasoning(Some(family), _), Marker::Message { .. } | Marker::NextTurn { is_own: true })
                if Lexer::is_ended_by_messages(family) =>
            {
                self.leave_reasoning(span);
            }
            (Zone::Reasoning(..), Marker::ReasoningEnd | Marker::Result) => return self.pass_mention(cx, place),
            (Zone::Reasoning(..), _) => self.output.omit(span),
            (_, Marker::Result | Marker::NextTurn { .. }) if has_calls => {
                self.made_up_result(cx, span);
                return Ok(());
            }
            // With no call before it, it may be no result. A call after it must not be lost.
            (_, Marker::Result) => {
                if !self.line.has_prose && cx.source.shadow()[place.at] != b'`' {
                    self.verdict.refuse_further(Code::CallAfterMadeUpTurn, Rows::ALL);
                }
                return self.other_markup(cx, place);
            }
            (_, Marker::Reasoning(family)) => {
                // In a sentence or in a fence, it opens reasoning only if its closer comes.
                let wording = self.verdict.has_prose().then(|| self.wording(cx, span)).transpose()?;
                if self.fence.is_some() || wording.is_some_and(|wording| wording.has_begun || wording.goes_on) {
                    if self.reasoning_never_closes {
                        return self.pass_mention(cx, place);
                    }
                    self.fork_here();
                }
                self.fence.iter_mut().for_each(|fence| fence.quotes_reasoning = true);
                self.signs.look(cx, span.start());
                self.output.omit(span);
                (self.zone, self.output.is_reasoning) = (Zone::Reasoning(Some(family), span.end()), true);
            }
            // Its opener was passed over with the rest of a broken call, which is therefore no draft.
            (_, Marker::ReasoningEnd) if self.verdict.broken().is_some_and(|call| holds_reasoning(cx, call.span)) => {
                self.zone = Zone::Over { keeps_text: false, result: None };
                return Ok(());
            }
            (_, Marker::ReasoningEnd) => self.drop_drafts(span),
            (_, _) => self.end_of_part(cx, place, marker, span),
        }
        match marker {
            Marker::Message { quotes } if self.zone == Zone::Prose => self.quotes = quotes,
            Marker::EndOfTurn | Marker::Message { .. } => {}
            _ => self.quotes = Rows::NONE,
        }
        if marker == Marker::EndOfTurn {
            self.at = span.end();
        } else {
            self.end_line(span.end());
        }
        Ok(())
    }

    /// A tag still counts as an element's, so that no call inside its pair runs. Backticks still count as code's.
    pub(super) fn pass_mention(&mut self, cx: &Context, place: &Place) -> Scan<()> {
        if place.head().is_some() || cx.source.shadow()[place.at] == b'`' {
            return self.other_markup(cx, place);
        }
        self.pass_prose(place.at + 1);
        Ok(())
    }

    /// A closer with no opener, at the start of a line, ends the reasoning if the fence never closes.
    fn marker_in_code(&mut self, cx: &Context, place: &Place, marker: Marker) -> Scan<()> {
        let Some(fence) = &mut self.fence else { return Ok(()) };
        fence.quotes_reasoning |= matches!(marker, Marker::Reasoning(_));
        // After a broken call, the fence and the closer may both be part of its value.
        let may_end = !fence.quotes_reasoning && !self.line.has_prose && self.verdict.broken().is_none();
        if marker == Marker::ReasoningEnd && may_end {
            self.fork_here();
        }
        self.other_markup(cx, place)
    }

    fn end_of_part(&mut self, cx: &Context, place: &Place, marker: Marker, span: Span) {
        if marker == (Marker::NextTurn { is_own: false }) {
            self.verdict.refuse_further(Code::CallAfterMadeUpTurn, Rows::ALL);
        }
        if cx.is_call_token(place) {
            self.met_late_closer(span);
            // Only a call's message ends so: its header could not be read.
            if span.start() > self.calls.end() && matches!(cx.source.shadow()[span.start() - 1], b'}' | b'>') {
                self.refuse(cx, Issue::new(Code::UnopenedCall, span), None);
            }
        }
        if !self.verdict.has_prose() {
            self.signs.from = span.end();
        }
        self.output.omit(span);
    }

    /// A token in the open that opens nothing. A control token is prose only as a word in a sentence.
    pub(super) fn token(&mut self, cx: &Context, place: &Place, token: Span) -> Scan<()> {
        if self.wording(cx, token)?.is_word() {
            return self.pass_mention(cx, place);
        }
        let is_sign = marker_sign(cx, place, token)?;
        if place.closes(Role::Wrapper) {
            self.met_late_closer(token);
        }
        if is_sign {
            self.refuse(cx, Issue::new(Code::UnreadableCall, token), None);
        }
        if place.is(Role::Answer) {
            let is_own = |call: &crate::read::Call| place.rows().contains(dialect::name_index(call.dialect));
            let index = self.verdict.calls().iter().take(4).position(is_own);
            self.verdict.withdraw(index.map(|index| Doubt { index, issue: Issue::new(Code::AnswerBesideCall, token) }));
            self.verdict.refuse_further(Code::AnswerBesideCall, place.rows());
        }
        if place.is(Role::Unknown) {
            self.verdict.withdraw(self.leftovers.unknown_token(token, self.verdict.calls().len()));
        } else if cx.source.bytes(token).starts_with(b"<") && !place.is(Role::Custom)
            || is_sign && !place.is(Role::Phrase)
        {
            self.output.omit(token);
        } else {
            // Rule 12: Harmony's `final` is the answer, with its tokens or without.
            if cx.starts_bare_answer(token) {
                self.quotes = Rows::ALL;
            }
            return self.pass_mention(cx, place);
        }
        self.at = token.end();
        Ok(())
    }
}

fn holds_reasoning(cx: &Context, span: Span) -> bool {
    let source = cx.source.up_to(span.end());
    let mut starts = memchr::memchr2_iter(b'<', b'[', source.bytes(span));
    starts.any(|at| cx.over(&source).place(span.start() + at).is_ok_and(|place| place.opens(Role::Reasoning)))
}
