//! Walks the prose, keeps track of code and reasoning, and reports what it meets to the verdict.
//!
//! Calls are read in code and in reasoning as anywhere, so that nothing inside a value can end either.

mod code;
mod zone;

use super::enclosure::enclosed_call;
use super::events::{Event, Events};
use super::group::{Group, Setting};
use super::leftover::{Leftovers, Shows, late_closer, lone_opening_tag, prose_tag, second_object};
use super::output::Output;
use super::sign::{Signs, argument_sign, data_sign, is_copied_form, marker_sign};
use super::verdict::{Doubt, Verdict};
use super::{Reply, Stops};
use crate::dialect::{self, Lexer, Mark, Marker, Place, Role};
use crate::issue::{Code, Issue};
use crate::read::{Context, NoCall, Start, Surroundings, may_start, start};
use crate::scan::{Scan, Span, is_space};
use code::plain_braces_end;
use zone::{Fences, Zone, ends_reasoning, holds_reasoning};

#[derive(Debug)]
pub(super) struct Finder {
    pub at: usize,
    pub verdict: Verdict,
    pub output: Output,
    zone: Zone,
    /// Where the last fence or reasoning started.
    zone_start: Span,
    line_has_prose: bool,
    /// Whether anything but reasoning and markers has come.
    has_answer: bool,
    /// The last group of calls.
    calls: Span,
    fences: Fences,
    /// How many fences that never closed have been read again.
    reread_fences: usize,
    /// For Harmony without its tokens.
    analysis_is_over: bool,
    in_answer: bool,
    leftovers: Leftovers,
    signs: Signs,
}

impl Finder {
    #[inline]
    pub fn new(starts_in_reasoning: bool, has_events: bool) -> Self {
        Self {
            at: 0,
            verdict: Verdict::default(),
            output: Output::new(starts_in_reasoning, has_events.then(Events::default)),
            zone: if starts_in_reasoning { Zone::Reasoning(None) } else { Zone::Prose },
            zone_start: Span::default(),
            line_has_prose: false,
            has_answer: false,
            calls: Span::default(),
            fences: Fences::default(),
            reread_fences: 0,
            analysis_is_over: false,
            in_answer: false,
            leftovers: Leftovers::default(),
            signs: Signs::default(),
        }
    }

    /// Moves on to the next place of interest, and deals with it. Gives how far it looked, or `None` at the end.
    pub fn step(&mut self, cx: &Context, stops: &Stops, group: &mut Option<Group>) -> Scan<Option<usize>> {
        let source = cx.source;
        if let Zone::Over { keeps_text, .. } = self.zone {
            if !keeps_text {
                self.output.omit(Span::new(self.at, source.len()));
            }
            self.at = source.len();
            return Ok(None);
        }
        if !self.line_has_prose {
            self.at += source
                .units(Span::new(self.at, source.len()))
                .iter()
                .take_while(|&&unit| unit != 0x0A && is_space(unit))
                .count();
        }
        let is_first = !self.line_has_prose && (self.starts_reply() || cx.markers.may_start_literal(source, self.at));
        let at = if is_first { self.at } else { stops.next(source, cx.markers, self.at) };
        if !source.trim_end(Span::new(self.at, at)).is_empty() {
            self.pass_prose(cx, at);
        }
        self.at = at;
        match source.shadow().get(at) {
            None => {
                return Ok((source.is_complete() && (self.reread_unclosed_code(cx) || self.reread_unclosed_fence(cx)))
                    .then_some(at));
            }
            Some(b'\n') if self.reread_unclosed_code(cx) => {}
            Some(b'\n') => self.end_line(at + 1),
            Some(b'`') if !cx.markers.may_start_literal(source, at) => self.backtick(cx, stops)?,
            Some(_) => self.markup(cx, &cx.place(at)?, group)?,
        }
        Ok(Some(at))
    }

    /// Inline code with no markup in it is passed over as any word is.
    fn backtick(&mut self, cx: &Context, stops: &Stops) -> Scan<()> {
        let next = if self.zone == Zone::Prose { stops.next(cx.source, cx.markers, self.at + 1) } else { self.at };
        if next > self.at + 1 && matches!(cx.source.shadow()[next..], [b'`', after, ..] if after != b'`') {
            self.pass_prose(cx, next + 1);
            return Ok(());
        }
        self.code_delimiter(cx)
    }

    /// Whether a form without a marker may be a call here.
    fn starts_reply(&self) -> bool {
        match self.zone {
            Zone::Prose => !self.has_answer,
            Zone::Fence(_) => self.output.hold.is_some() && self.verdict.held().is_empty(),
            _ => false,
        }
    }

    fn end_line(&mut self, at: usize) {
        (self.at, self.line_has_prose) = (at, false);
        self.verdict.end_line();
    }

    /// Moves past text that is prose, up to `end`.
    fn pass_prose(&mut self, cx: &Context, end: usize) {
        self.line_has_prose = true;
        match self.zone {
            Zone::Reasoning(_) => {
                self.verdict.keep_draft();
                self.output.hold = None;
            }
            // The rest of a broken call is not other code.
            Zone::Fence(_)
                if self.output.hold.is_some()
                    && self.verdict.held().last().is_some_and(|call| !call.issues.is_safe()) => {}
            Zone::Fence(_) => {
                self.verdict.release();
                self.output.hold = None;
            }
            Zone::AfterFence => self.leave_zone(),
            _ => {}
        }
        if matches!(self.zone, Zone::Prose | Zone::Inline(_)) || self.output.hold.is_none() && !self.output.is_reasoning
        {
            self.verdict.prose(|| starts_sentence(cx, Span::new(self.at.min(end), end)));
            self.has_answer = true;
        }
        self.at = end;
    }

    fn markup(&mut self, cx: &Context, place: &Place, group: &mut Option<Group>) -> Scan<()> {
        if place.is_byte(b"`~") {
            return self.code_delimiter(cx);
        }
        if place.is_byte(b"{")
            && matches!(self.zone, Zone::Inline(_))
            && let Some(end) = plain_braces_end(cx.source, place.at)?
        {
            self.pass_prose(cx, end);
            return Ok(());
        }
        if place.is_byte(b"}") {
            let doubt = self.leftovers.brace(cx.source, self.verdict.calls(), place.at);
            self.withdraw(doubt);
        }
        if let Zone::Reasoning(family) = self.zone
            && let Some(closer) = cx.span_if(place, ends_reasoning(place, family))?
        {
            // A call's opener may end the reasoning too.
            self.leave_reasoning(if place.opens(Role::Wrapper) { Span::at(place.at) } else { closer });
            if cx.is_call_token(place) && !self.verdict.has_draft() {
                self.refuse(cx, Issue::new(Code::UnopenedCall, closer), None);
            }
            return Ok(());
        }
        if !self.analysis_is_over && cx.ends_bare_analysis(place) {
            self.analysis_is_over = true;
            if self.verdict.calls().iter().all(|call| !cx.has_header(call.dialect)) {
                self.drop_drafts(Span::at(place.at));
            }
        }
        let in_code = matches!(self.zone, Zone::Fence(_) | Zone::Inline(_));
        let around = Surroundings { starts_reply: self.starts_reply(), in_sentence: self.line_has_prose, in_code };
        if !may_start(cx, place, around)? {
            return self.other_markup(cx, place);
        }
        match start(cx, place, &[], around)? {
            Start::Call(reader, wrappers) => {
                self.may_be_markup(cx);
                if self.output.hold.is_none() {
                    self.output.emit_to(self.at);
                }
                *group = Some(Group::new(self.at, self.setting(), reader, wrappers));
                Ok(())
            }
            Start::Marker(marker, end) => self.marker(cx, place, marker, Span::new(place.at, end)),
            Start::Nothing => self.other_markup(cx, place),
        }
    }

    /// A tag or a token that opens nothing, or a mere sign.
    fn other_markup(&mut self, cx: &Context, place: &Place) -> Scan<()> {
        let is_prose = matches!(self.zone, Zone::Prose | Zone::AfterFence);
        match place.mark {
            Mark::Byte(b'`') | Mark::Token(_) if cx.source.shadow()[place.at] == b'`' => {
                return self.code_delimiter(cx);
            }
            Mark::Tag(head) if is_prose => {
                let tag = prose_tag(cx, head)?;
                if !self.line_has_prose
                    && let Some(span) = argument_sign(cx, place)?
                {
                    self.leave_zone();
                    self.met_late_closer(span);
                    self.refuse(cx, Issue::new(Code::UnopenedCall, span), None);
                }
                if let Some(tag) = tag.filter(|_| !self.line_has_prose)
                    && is_copied_form(cx, tag.span)?
                {
                    self.leave_zone();
                    self.refuse(cx, Issue::new(Code::MissingToolName, tag.span), None);
                }
                self.pass_prose(cx, tag.map_or(place.at + 1, |tag| tag.span.end()));
                let Some(tag) = tag else { return Ok(()) };
                match self.leftovers.tag(cx, self.verdict.calls(), place, &tag) {
                    Shows::Nothing => {}
                    Shows::Doubt(doubt) => self.verdict.withdraw(doubt),
                    Shows::UnopenedCall(tool) => self.refuse(cx, Issue::new(Code::UnopenedCall, tag.span), tool),
                }
                return Ok(());
            }
            Mark::Token(end) if is_prose => return self.token_in_prose(cx, place, Span::new(place.at, end)),
            // Should the backticks not close, it will be read again, as more than code.
            Mark::Tag(_) | Mark::Token(_) if matches!(self.zone, Zone::Inline(_)) => self.may_be_markup(cx),
            _ => {}
        }
        self.pass_prose(cx, place.at + 1);
        Ok(())
    }

    fn token_in_prose(&mut self, cx: &Context, place: &Place, token: Span) -> Scan<()> {
        let is_sign = marker_sign(cx, place, token)?;
        if place.closes(Role::Wrapper) {
            self.met_late_closer(token);
        }
        if is_sign {
            self.refuse(cx, Issue::new(Code::UnreadableCall, token), None);
        }
        if place.is(Role::Answer) {
            let index = self
                .verdict
                .calls()
                .iter()
                .take(4)
                .position(|call| place.rows().contains(dialect::name_index(call.dialect)));
            self.withdraw(index.map(|index| Doubt { index, issue: Issue::new(Code::AnswerBesideCall, token) }));
            self.verdict.refuse_further(Code::AnswerBesideCall, place.rows());
        }
        if place.is(Role::Unknown) {
            let doubt = self.leftovers.unknown_token(token, self.verdict.next_index());
            self.withdraw(doubt);
        } else if cx.source.bytes(token).starts_with(b"<") && !place.is(Role::Custom)
            || is_sign && !place.is(Role::Phrase)
        {
            self.output.omit(token);
        } else {
            self.pass_prose(cx, place.at + 1);
            return Ok(());
        }
        // A control token is never prose.
        self.at = token.end();
        Ok(())
    }

    fn marker(&mut self, cx: &Context, place: &Place, marker: Marker, span: Span) -> Scan<()> {
        let has_calls = self.verdict.has_calls();
        let last = self.verdict.calls().last().or(self.verdict.broken());
        // `Observation:` is a marker only after a call of its own dialect, and `</s>` only if it closes no `<s>`.
        let is_words = match marker {
            Marker::Result if place.is(Role::Phrase) => {
                !last.is_some_and(|call| place.rows().contains(dialect::name_index(call.dialect)))
            }
            Marker::Result => !has_calls && (self.line_has_prose || cx.source.bytes(span).starts_with(b"`")),
            Marker::Reasoning(_) => place.is(Role::Phrase) && !place.is(Role::Header) && self.has_answer,
            Marker::ReasoningEnd => place.is(Role::Phrase),
            _ => place.head().is_some_and(|head| head.closing && self.leftovers.is_open(cx, head.name)),
        };
        if is_words {
            return self.other_markup(cx, place);
        }
        let ends_part = matches!(marker, Marker::EndOfTurn | Marker::Message { .. });
        match (self.zone, marker) {
            (Zone::Inline(_), _) => {
                self.may_be_markup(cx);
                self.pass_prose(cx, span.end());
            }
            (Zone::Fence(_), Marker::Reasoning(_) | Marker::ReasoningEnd) => {
                self.reasoning_marker_in_fence(cx, marker, span);
            }
            (Zone::Fence(_), _) if ends_part && self.output.hold.is_some() => {}
            (Zone::Fence(_), _) => self.pass_prose(cx, span.end()),
            (Zone::Reasoning(Some(family)), Marker::Message { .. } | Marker::NextTurn { is_own: true })
                if Lexer::is_ended_by_messages(family) =>
            {
                self.leave_reasoning(span);
            }
            (Zone::Reasoning(_), Marker::Result | Marker::ReasoningEnd)
                if place.head().is_some() || marker == Marker::ReasoningEnd =>
            {
                self.pass_prose(cx, span.end());
            }
            (Zone::Reasoning(_), _) => self.output.omit(span),
            // With no call before it, or inside a sentence, it may be no result. A call after it must not be lost.
            (_, Marker::Result) if !has_calls || place.head().is_some() && follows_word(cx, span.start()) => {
                self.verdict.refuse_further(Code::CallAfterMadeUpTurn, dialect::Rows::ALL);
                self.pass_prose(cx, span.end());
                return Ok(());
            }
            (_, Marker::Result | Marker::NextTurn { .. }) if has_calls => {
                self.made_up_result(cx, span);
                return Ok(());
            }
            (_, Marker::Reasoning(family)) => {
                self.enter_zone(cx, Zone::Reasoning(Some(family)), span);
                self.output.omit(span);
                self.output.is_reasoning = true;
            }
            // Its opener was passed over with the rest of a broken call, which is therefore no draft.
            (_, Marker::ReasoningEnd) if self.verdict.broken().is_some_and(|call| holds_reasoning(cx, call.span)) => {
                self.leave_zone();
                self.zone = Zone::Over { keeps_text: false, result: None };
                return Ok(());
            }
            (_, Marker::ReasoningEnd) => self.drop_drafts(span),
            (_, _) => {
                if marker == (Marker::NextTurn { is_own: false }) {
                    self.verdict.refuse_further(Code::CallAfterMadeUpTurn, dialect::Rows::ALL);
                }
                if cx.is_call_token(place) {
                    self.met_late_closer(span);
                    // Only a call's message ends so: its header could not be read.
                    if span.start() > self.calls.end() && matches!(cx.source.shadow()[span.start() - 1], b'}' | b'>') {
                        self.refuse(cx, Issue::new(Code::UnopenedCall, span), None);
                    }
                }
                self.output.omit(span);
            }
        }
        if let Marker::Message { is_answer } = marker {
            self.in_answer = is_answer;
        }
        self.at = span.end();
        if marker != Marker::EndOfTurn && matches!(self.zone, Zone::Prose | Zone::Reasoning(_)) {
            self.end_line(span.end());
        }
        Ok(())
    }

    /// Hands the calls of a group that has ended to the verdict.
    pub fn end_group(&mut self, cx: &Context, group: &mut Group) {
        let (source, span) = (cx.source, Span::new(group.start, group.at));
        let mut calls = std::mem::take(&mut group.calls);
        let is_wanted =
            |call: &crate::read::Call| cx.options.reads(call.dialect, call.markup.as_deref()) && !self.in_answer;
        // A call in a dialect that is not looked for was read only so that nothing inside it is taken for one.
        if !calls.is_empty() && !calls.iter().any(is_wanted) {
            self.check_signs(cx, span.start(), span.end());
            self.pass_prose(cx, span.end());
        } else if !calls.is_empty() || group.no_call.is_none() {
            for call in calls.iter_mut().filter(|call| !is_wanted(call)) {
                call.issues.push(Issue::new(Code::DialectNotAllowed, call.span));
            }
            match group.setting {
                // Should this fence never close, it may be a stray one between two calls.
                Setting::Sample => self.fences.call_between = self.verdict.calls().len().checked_sub(1),
                Setting::Prose => {
                    self.check_signs(cx, span.start(), span.end());
                    self.output.omit(span);
                    if self.line_has_prose && !calls.is_empty() {
                        self.verdict.follows_prose(group.is_announced && ends_sentence(cx, span.start()));
                    }
                    self.line_has_prose &= source.is_one_line(span);
                    let last = self.verdict.calls().len() + calls.len().saturating_sub(1);
                    self.leftovers.after_calls(source, group.body_end, &group.wrappers, last);
                    self.withdraw(
                        calls
                            .first()
                            .filter(|_| self.verdict.broken().is_none())
                            .and_then(|next| lone_opening_tag(self.verdict.calls(), next)),
                    );
                    self.verdict.accept(calls);
                    self.has_answer = true;
                }
                _ => self.verdict.hold(calls),
            }
            (self.at, self.calls) = (span.end(), span);
        }
        if let Some((found, span)) = group.no_call {
            self.pass_no_call(cx, found, span);
        }
    }

    /// What looked like a call at `span` was none.
    fn pass_no_call(&mut self, cx: &Context, found: NoCall, span: Span) {
        if found != NoCall::Mention && self.zone == Zone::Prose && self.verdict.broken().is_none() {
            let index = self.verdict.calls().len().checked_sub(1);
            let issue = index.and_then(|index| second_object(cx, &self.verdict.calls()[index], span.start()));
            self.withdraw(index.zip(issue).map(|(index, issue)| Doubt { index, issue }));
        }
        match (found, self.zone) {
            (NoCall::Data, Zone::Prose) => {
                self.check_signs(cx, span.start() + 1, span.end());
                if let Some((name, tool)) = (!self.line_has_prose).then(|| data_sign(cx, span)).flatten() {
                    self.refuse(cx, Issue::new(Code::UnreadableCall, name), Some(tool));
                    self.signs.from = span.end();
                }
            }
            (NoCall::Data, Zone::Fence(_)) if self.starts_reply() && data_sign(cx, span).is_some() => {
                self.signs.broken_fence = Some(span.start());
            }
            (NoCall::BrokenJson, Zone::Prose) => self.signs.has_broken_json = true,
            (NoCall::BrokenJson, Zone::Fence(_)) if self.starts_reply() => self.signs.broken_fence = Some(span.start()),
            _ => {}
        }
        self.pass_prose(cx, span.end());
    }

    /// Looks for signs of a call in the prose up to `end`, and next from `resume` on.
    fn check_signs(&mut self, cx: &Context, end: usize, resume: usize) {
        if self.zone == Zone::Prose
            && let Some((name, tool)) = self.signs.check(cx, end, resume).filter(|_| self.verdict.broken().is_none())
        {
            self.verdict.accept(vec![cx.unread_call(Issue::new(Code::UnreadableCall, name), Some(tool))]);
        }
        self.signs.from = resume;
    }

    /// A call was meant at the issue's place, though none could be read there.
    fn refuse(&mut self, cx: &Context, issue: Issue, tool: Option<usize>) {
        self.check_signs(cx, issue.span.end(), issue.span.end());
        if self.verdict.broken().is_none() {
            self.verdict.accept(vec![cx.unread_call(issue, tool)]);
        }
    }

    /// After a broken call, the closer is that call's.
    fn met_late_closer(&mut self, closer: Span) {
        self.withdraw(late_closer(self.verdict.calls(), closer).filter(|_| self.verdict.broken().is_none()));
    }

    fn withdraw(&mut self, doubt: Option<Doubt>) {
        if let Some(doubt) = doubt {
            self.verdict.withdraw(doubt);
        }
    }

    /// The budget is spent.
    pub fn give_up(&mut self, cx: &Context) {
        self.leave_zone();
        self.refuse(cx, Issue::new(Code::TooComplex, Span::at(self.at)), None);
        self.zone = Zone::Over { keeps_text: true, result: None };
    }

    pub fn finish(mut self, cx: &Context) -> (Reply, Vec<Event>) {
        let end = cx.source.len();
        let nameless = self.verdict.broken().filter(|call| call.tool.is_none()).map(|call| (call.span, false));
        let unread = match self.zone {
            Zone::Over { result, .. } => result.map(|marker| (Span::new(after_element(cx, marker), end), true)),
            Zone::Fence(_) | Zone::Reasoning(_) => {
                Some((Span::new(self.zone_start.end().max(self.calls.end()), end), false))
            }
            _ => None,
        };
        for (span, is_after_result) in [nameless, unread].into_iter().flatten() {
            let doubt = self.leftovers.unread_text(cx, self.verdict.calls(), span, is_after_result);
            self.withdraw(doubt);
        }
        let run = self.zone_start;
        self.withdraw(
            self.fences.call_between.map(|index| Doubt { index, issue: Issue::new(Code::SeveralFencedCalls, run) }),
        );
        self.settle_zone(cx, end);
        self.withdraw(enclosed_call(cx, self.verdict.calls()));
        if cx.is_cut() {
            self.verdict.cut(cx);
            self.withdraw(self.leftovers.open_argument(cx));
        }
        self.verdict.refuse_empty_answer();
        if let Some(events) = &mut self.output.events {
            events.finish(cx, &self.verdict);
        }
        self.output.emit_to(end);
        let (Output { text, reasoning, events, .. }, (calls, broken)) = (self.output, self.verdict.into_calls());
        (
            Reply { calls, broken, text, reasoning, ..Reply::default() },
            events.map(|events| events.queue).unwrap_or_default(),
        )
    }
}

fn follows_word(cx: &Context, at: usize) -> bool {
    matches!(cx.source.shadow()[..at], [.., b'a'..=b'z', b' '])
}

fn starts_sentence(cx: &Context, prose: Span) -> bool {
    let first = cx.source.units(cx.source.trim(prose)).first();
    first
        .and_then(|&unit| char::from_u32(unit.into()))
        .is_some_and(|sign| sign.is_alphabetic() && !sign.is_lowercase() || matches!(sign, '¿' | '¡'))
}

/// Whether the prose before `at` ends a sentence.
fn ends_sentence(cx: &Context, at: usize) -> bool {
    let last = cx.source.units(cx.source.trim_end(Span::new(0, at))).last();
    last.and_then(|&unit| char::from_u32(unit.into())).is_some_and(|sign| ".!?。！？…؟।".contains(sign))
}

/// The offset after the closing tag of the element that `opener` starts or, if it has none, after `opener`.
fn after_element(cx: &Context, opener: Span) -> usize {
    let Some(head) = cx.place(opener.start()).ok().and_then(|place| place.head()) else { return opener.end() };
    let closer = format!("</{}>", String::from_utf8_lossy(cx.source.bytes(head.name)));
    memchr::memmem::rfind(cx.source.shadow(), closer.as_bytes()).map_or(0, |at| at + closer.len()).max(opener.end())
}
