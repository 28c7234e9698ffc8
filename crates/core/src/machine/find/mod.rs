//! Walks the prose, keeps track of code and reasoning, and reports what it meets to the verdict.
//!
//! Calls are read in code and in reasoning as anywhere, so that nothing inside a value can end either.

mod calls;
mod code;
mod end;
mod marker;
mod skim;

use super::Stops;
use super::events::Events;
use super::group::{Group, Setting};
use super::leftover::{Leftovers, Shows, before_comma, late_closer, prose_tag};
use super::made_up::result_label;
use super::output::Output;
use super::sign::{Signs, argument_sign, is_copied_form};
use super::verdict::{Doubt, Verdict};
use crate::dialect::{Family, Mark, Place, Role, Rows};
use crate::issue::{Code, Issue};
use crate::read::{Context, Site, Stand, Start, Surroundings, may_start, start};
use crate::scan::{Scan, Span, is_space};
use code::Fence;
use skim::{is_inside_run, is_plain_bracket};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Zone {
    Prose,
    /// With the family of its opener, or `None` when the prompt opened it, and the offset after the opener.
    Reasoning(Option<Family>, usize),
    /// With the run of backticks that may have opened it.
    Inline(Span),
    /// The reply has ended for our purposes, at the label of a made-up `result` if it has one.
    Over {
        keeps_text: bool,
        result: Option<Span>,
    },
}

#[derive(Clone, Copy, Debug, Default)]
struct Line {
    start: usize,
    has_prose: bool,
    /// Where its first call starts.
    first_call: Option<usize>,
    /// Markdown's `>` or indent sets it off.
    quotation: Option<Site>,
    /// The line before is blank or indented code, so an indent makes code of this one.
    may_be_code: bool,
}

#[derive(Debug)]
pub(super) struct Finder {
    pub at: usize,
    pub verdict: Verdict,
    pub output: Output,
    zone: Zone,
    fence: Option<Fence>,
    line: Line,
    prose_end: usize,
    /// The last group of calls.
    calls: Span,
    /// The last code that held calls which may run.
    fenced_calls: Option<Span>,
    /// From here the text is read again, should the code or the reasoning around it never close.
    fork: Option<usize>,
    /// How many fences that never closed have been read again.
    reread_fences: usize,
    /// An opener of reasoning has found no closer, so no later one will.
    reasoning_never_closes: bool,
    /// The dialects whose calls are text in this message: all, in an answer such as Harmony's `final`.
    quotes: Rows,
    /// For Harmony without its tokens.
    analysis_is_over: bool,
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
            zone: if starts_in_reasoning { Zone::Reasoning(None, 0) } else { Zone::Prose },
            fence: None,
            line: Line::default(),
            prose_end: 0,
            calls: Span::default(),
            fenced_calls: None,
            fork: None,
            reread_fences: 0,
            reasoning_never_closes: false,
            quotes: Rows::NONE,
            analysis_is_over: false,
            leftovers: Leftovers::default(),
            signs: Signs::default(),
        }
    }

    /// Moves from one place of interest to the next, and deals with each. Gives how far it looked, or `None` at the end.
    pub fn step(&mut self, cx: &Context, stops: &Stops, group: &mut Option<Group>) -> Scan<Option<usize>> {
        let source = cx.source;
        if let Zone::Over { keeps_text, .. } = self.zone {
            if !keeps_text {
                self.output.omit(Span::new(self.at, source.len()));
            }
            self.at = source.len();
            return Ok(None);
        }
        loop {
            if self.at == self.line.start && !self.line.has_prose {
                self.skim(cx, stops);
            }
            let is_first = !self.line.has_prose && self.begin_line(cx)?;
            if let Zone::Over { .. } = self.zone {
                return Ok(Some(self.at));
            }
            let at = if is_first { self.at } else { stops.next(source, cx.markers, self.at) };
            let prose = source.trim_end(Span::new(self.at, at));
            if !prose.is_empty() {
                self.pass_prose(prose.end());
            }
            self.at = at;
            match source.shadow().get(at) {
                None => return Ok((source.is_complete() && self.reread(cx)).then_some(at)),
                Some(b'\n') if matches!(self.zone, Zone::Inline(_)) && self.reread(cx) => {}
                Some(b'\n') => self.end_line(at + 1),
                Some(b'`') if !cx.markers.may_start_literal(source, at) => self.backtick(cx, stops)?,
                Some(b'[' | b'{') if !self.follows_call(cx) && !self.starts_reply() && is_plain_bracket(cx, at)? => {
                    self.pass_prose(at + 1);
                }
                Some(_) => self.markup(cx, &cx.place(at)?, group)?,
            }
            // Until there is a call, or text is held, the machine has nothing to do between two places.
            if group.is_some() || self.output.is_held() || self.verdict.has_calls() {
                return Ok(Some(at));
            }
        }
    }

    /// Moves past the indent, and takes what the start of a line shows. `true` if markup may start here.
    fn begin_line(&mut self, cx: &Context) -> Scan<bool> {
        let source = cx.source;
        let rest = source.units(Span::new(self.at, source.len()));
        self.at += rest.iter().take_while(|&&unit| unit != 0x0A && is_space(unit)).count();
        let Some(&first) = source.shadow().get(self.at).filter(|&&first| first != b'\n') else { return Ok(false) };
        if self.zone == Zone::Prose && !self.in_sample() {
            if self.verdict.has_calls()
                && !self.is_among_tags(cx)
                && let Some(label) = result_label(cx, self.at)?
            {
                self.made_up_result(cx, label);
                return Ok(false);
            }
            let is_indented = self.at - self.line.start >= 4 || source.shadow()[self.line.start] == b'\t';
            let is_code = is_indented && self.line.may_be_code && self.verdict.has_prose() && !self.verdict.has_calls();
            self.line.quotation =
                if first == b'>' && self.line.first_call.is_none() && source.eat(self.at, ">>>")?.is_none() {
                    Some(Site::BlockQuote)
                } else {
                    is_code.then_some(Site::Code)
                };
        }
        let may_name_tool = || Ok(cx.tools.may_start_with([source.unit(self.at)?, source.unit(self.at + 1)?]));
        Ok(self.starts_reply()
            || cx.markers.may_start_literal(source, self.at)
            || first.is_ascii_alphabetic() && self.zone == Zone::Prose && may_name_tool()?)
    }

    /// Whether nothing stands before the cursor in the reply, or in the fence around it.
    fn starts_reply(&self) -> bool {
        let is_empty = || !self.verdict.has_prose() && !self.verdict.has_calls();
        self.zone == Zone::Prose && self.fence.map_or_else(is_empty, |fence| fence.is_empty)
    }

    /// Whether a bracket at the cursor may hold more of the last call.
    fn follows_call(&self, cx: &Context) -> bool {
        self.verdict.calls().last().is_some_and(|call| call.span.end() >= before_comma(cx.source, self.at))
    }

    /// In a fence whose calls cannot run.
    fn in_sample(&self) -> bool {
        self.fence.is_some_and(|fence| !fence.may_run)
    }

    /// Outside code, reasoning and a message that holds no calls.
    fn in_open(&self) -> bool {
        self.zone == Zone::Prose && self.fence.is_none() && self.quotes != Rows::ALL
    }

    fn end_line(&mut self, at: usize) {
        let is_blank = !self.line.has_prose && self.line.first_call.is_none();
        let may_be_code = is_blank || self.line.quotation == Some(Site::Code);
        (self.at, self.line) = (at, Line { start: at, may_be_code, ..Line::default() });
        if let Zone::Inline(_) = self.zone {
            self.zone = Zone::Prose;
        }
    }

    /// Moves past text that is prose, up to `end`.
    #[inline]
    fn pass_prose(&mut self, end: usize) {
        (self.at, self.prose_end, self.line.has_prose) = (end, end, true);
        if self.output.is_reasoning {
            return self.verdict.keep_draft();
        }
        if let Some(fence) = &mut self.fence {
            fence.is_empty = false;
            // The rest of a broken call is not other code.
            if fence.may_run && self.verdict.broken().is_some_and(|call| call.span.start() > fence.run.start()) {
                return;
            }
            self.make_sample();
        } else if let Some(start) = self.line.first_call.take() {
            let in_sentence = |stand: &mut Stand| stand.site = stand.site.max(Site::Sentence);
            self.verdict.restate(start, in_sentence);
        }
        self.verdict.prose();
    }

    /// Hands out the text that the last step has decided.
    #[inline]
    pub fn catch_up(&mut self) {
        if !self.output.is_held() {
            return;
        }
        if !self.verdict.restored.is_empty() {
            self.output.restore(std::mem::take(&mut self.verdict.restored));
            self.output.events.iter_mut().for_each(|events| events.abort(self.verdict.calls().len(), None));
        }
        if !self.verdict.is_pending() && self.fork.is_none() && self.fence.is_none_or(|fence| !fence.may_run) {
            self.output.release();
        }
    }

    /// What follows may have to be read again.
    fn fork_here(&mut self) {
        self.output.hold(self.at);
        self.fork.get_or_insert(self.at);
    }

    /// The code or the reasoning around the cursor has not closed, so it was none. `true` if the cursor moved back.
    fn reread(&mut self, cx: &Context) -> bool {
        // Each costs a reading of the rest of the reply.
        const MAX_REREAD_FENCES: usize = 4;
        let Some(fork) = self.fork.take() else { return false };
        match self.zone {
            // After a cut, the backticks might have closed yet.
            Zone::Inline(_) if self.at == cx.source.len() => self.fenced_calls = Some(Span::new(fork, self.at)),
            Zone::Inline(_) => {}
            Zone::Reasoning(..) => self.reasoning_never_closes = true,
            _ => {
                (self.fence, self.reread_fences) = (None, self.reread_fences + 1);
                if self.reread_fences > MAX_REREAD_FENCES {
                    self.give_up(cx);
                    return false;
                }
            }
        }
        let zone = std::mem::replace(&mut self.zone, Zone::Prose);
        self.line = Line { start: fork, has_prose: matches!(zone, Zone::Inline(_)), ..Line::default() };
        (self.at, self.prose_end, self.output.is_reasoning) = (fork, fork, false);
        self.verdict.forget_from(fork);
        self.output.rewind(fork);
        self.signs.from = self.signs.from.min(fork);
        if let Zone::Reasoning(..) = zone {
            self.pass_prose(fork + 1);
        }
        true
    }

    fn markup(&mut self, cx: &Context, place: &Place, group: &mut Option<Group>) -> Scan<()> {
        if place.is_byte(b"`~") {
            return self.code_delimiter(cx);
        }
        if matches!(self.zone, Zone::Inline(_)) && !matches!(place.mark, Mark::Byte(b'A'..=b'Z' | b'a'..=b'z')) {
            self.fork_here();
        }
        if place.is_byte(b"}")
            && let Some(issue) = self.leftovers.brace(cx.source, place.at)
        {
            let last = self.verdict.calls().len().checked_sub(1);
            self.verdict.withdraw(last.map(|index| Doubt { index, issue: issue.clone() }));
            self.refuse(cx, issue, None);
        }
        if is_inside_run(cx, place)? {
            self.pass_prose(place.at + 1);
            return Ok(());
        }
        if !place.is_ordinary() && self.end_reasoning(cx, place)? {
            return Ok(());
        }
        if self.line.has_prose && self.is_named_wrapper(cx, place)? {
            return self.pass_mention(cx, place);
        }
        let in_code = self.fence.is_some() || matches!(self.zone, Zone::Inline(_));
        let around = Surroundings { starts_reply: self.starts_reply(), in_sentence: self.line.has_prose, in_code };
        match if may_start(cx, place, around)? { start(cx, place, &[], around)? } else { Start::Nothing } {
            Start::Call(reader, wrappers) => {
                self.output.emit_to(self.at);
                let group = group.insert(Group::new(cx, place, reader, wrappers, around));
                group.setting = match self.stand(cx, group.marking, Span::default()) {
                    _ if self.output.is_reasoning => Setting::Reasoning,
                    stand if !self.may_run(cx, stand) => Setting::Quoted,
                    _ if in_code => Setting::Fence,
                    _ => Setting::Open,
                };
                Ok(())
            }
            Start::Marker(marker, end) => self.marker(cx, place, marker, Span::new(place.at, end)),
            Start::Nothing => self.other_markup(cx, place),
        }
    }

    /// A tag or a token that opens nothing, or a mere sign.
    fn other_markup(&mut self, cx: &Context, place: &Place) -> Scan<()> {
        match place.mark {
            _ if cx.source.shadow()[place.at] == b'`' => return self.code_delimiter(cx),
            Mark::Token(end) if self.in_open() => return self.token(cx, place, Span::new(place.at, end)),
            Mark::Tag(head) if self.in_open() => {
                let tag = prose_tag(cx, head)?;
                if !self.line.has_prose {
                    let is_copied = tag.map_or(Ok(false), |tag| is_copied_form(cx, tag.span))?;
                    if let Some(span) = argument_sign(cx, place)? {
                        self.met_late_closer(span);
                        self.refuse(cx, Issue::new(Code::UnopenedCall, span), None);
                    } else if let Some(tag) = tag.filter(|_| is_copied) {
                        self.refuse(cx, Issue::new(Code::MissingToolName, tag.span), None);
                    }
                }
                if let Some(tag) = tag {
                    match self.leftovers.tag(cx, self.verdict.calls(), place, &tag) {
                        Shows::Nothing => {}
                        Shows::Doubt(doubt) => self.verdict.withdraw(Some(doubt)),
                        Shows::UnopenedCall(tool) => self.refuse(cx, Issue::new(Code::UnopenedCall, tag.span), tool),
                    }
                    // `<answer>` around a call is no prose beside it.
                    if place.is(Role::Transparent) {
                        self.at = tag.span.end();
                    } else {
                        self.pass_prose(tag.span.end());
                    }
                    return Ok(());
                }
            }
            _ => {}
        }
        self.pass_prose(place.at + 1);
        Ok(())
    }

    /// Looks for a sign of a call in the prose up to `end`, where a call starts or the reply ends.
    #[inline]
    fn check_signs(&mut self, cx: &Context, end: usize, ends_reply: bool) {
        if self.signs.from < end
            && self.quotes != Rows::ALL
            && let Some((name, tool)) = self.signs.check(cx, end, ends_reply)
        {
            self.refuse(cx, Issue::new(Code::UnreadableCall, name), Some(tool));
        }
    }

    /// A call was meant at the issue's place, though none could be read there.
    fn refuse(&mut self, cx: &Context, issue: Issue, tool: Option<usize>) {
        // After a broken call, it only shows that that one was meant.
        if self.verdict.broken().is_none() || self.verdict.is_pending() {
            self.verdict.accept(cx, vec![cx.unread_call(issue, tool)]);
        }
    }

    /// After a broken call, the closer is that call's.
    fn met_late_closer(&mut self, closer: Span) {
        self.verdict.withdraw(late_closer(self.verdict.calls(), closer).filter(|_| self.verdict.broken().is_none()));
    }

    /// The budget is spent. What is left stays text.
    pub fn give_up(&mut self, cx: &Context) {
        self.make_sample();
        self.refuse(cx, Issue::new(Code::TooComplex, Span::at(self.at)), None);
        (self.fence, self.fork, self.zone) = (None, None, Zone::Over { keeps_text: true, result: None });
    }
}
