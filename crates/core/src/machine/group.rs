//! The calls that share wrappers, from the first opener to the last closer.

use super::leftover::{directly_after, ends_in_json, is_plain_word, may_have_closed_early, second_object};
use super::words::words;
use crate::dialect::{Closing, Mark, Opening, Place, Position, Role, Wrapper};
use crate::issue::{Code, Issue};
use crate::read::{
    Call, Context, Marking, NeverClosed, NoCall, Read, Reader, Rest, Start, Surroundings, ends_string, half_closer,
    start,
};
use crate::scan::{Scan, Span, utf16};

/// Markup that is no call closes some element within this many units.
const MAX_ELEMENT: usize = 4096;

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "there is one for a reply, and a box would cost each call an allocation")]
pub(super) enum Phase {
    Reading(Reader),
    /// After a call, where its wrappers close or its next sibling starts.
    AfterCall,
    /// In a broken call, looking for a closer. This is the name of its own closing tag.
    Skipping(Span),
    Ended,
}

/// Where a group stands, as far as that is known at its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    Open,
    /// In a fence whose calls may run.
    Fence,
    Reasoning,
    /// Its calls cannot run.
    Quoted,
}

#[derive(Debug)]
pub(super) struct Group {
    pub start: usize,
    pub at: usize,
    /// Where the body of its last call ends.
    pub body_end: usize,
    pub setting: Setting,
    pub phase: Phase,
    pub calls: Vec<Call>,
    /// How many it has read. Those after a broken one are not kept.
    pub calls_read: usize,
    /// Those that are still open, outermost first. In the end, those that the model left open.
    pub wrappers: Vec<Wrapper>,
    pub marking: Marking,
    around: Surroundings,
    /// The name in its first tag, if that is a tool's and yet may be any element's, as `<search>` is.
    plain_name: Option<Span>,
    /// What the last opening was, if it was no call, and where it started and ended.
    pub no_call: Option<(NoCall, Span)>,
    /// How many of its calls a stream has been told of.
    pub shown: usize,
    /// Where the call that is being read starts.
    call_start: usize,
}

impl Group {
    #[inline]
    pub fn new(cx: &Context, first: &Place, reader: Reader, wrappers: Vec<Wrapper>, around: Surroundings) -> Self {
        let marking = match (first.mark, &reader) {
            (Mark::Byte(b'{' | b'['), Reader::Json(_)) => Marking::Unmarked,
            (Mark::Byte(_), Reader::Json(_)) => Marking::Formless,
            _ if is_control_token(cx, first) => Marking::Tokens,
            _ => Marking::Marked,
        };
        let own_tag = first
            .head()
            .filter(|head| marking == Marking::Marked && wrappers.is_empty() && first.is_ordinary() && !head.closing);
        let start = first.at;
        Self {
            start,
            at: start,
            body_end: start,
            setting: Setting::Open,
            phase: Phase::Reading(reader),
            calls: Vec::new(),
            calls_read: 0,
            wrappers,
            marking,
            around,
            plain_name: own_tag.map(|head| head.name).filter(|&name| is_plain_word(cx.source, name)),
            no_call: None,
            shown: 0,
            call_start: start,
        }
    }

    pub fn cursor(&self) -> usize {
        if let Phase::Reading(reader) = &self.phase { reader.progress().0 } else { self.at }
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Ended)
    }

    pub fn is_broken(&self) -> bool {
        self.calls.last().is_some_and(|call| !call.issues.is_safe())
    }

    /// Takes one step, and gives the furthest offset that it looked at.
    #[inline]
    pub fn step(&mut self, cx: &Context, never_closed: &mut NeverClosed) -> Scan<usize> {
        match &mut self.phase {
            Phase::Reading(reader) => {
                let read = reader.step(cx, never_closed)?;
                let reach = reader.progress().1;
                if let Some(read) = read {
                    self.take(cx, read);
                }
                return Ok(reach);
            }
            Phase::AfterCall => self.after_call(cx)?,
            Phase::Skipping(name)
                if name.is_empty() && matches!(self.marking, Marking::Unmarked | Marking::Formless) =>
            {
                self.skip_broken_value(cx)?;
            }
            &mut Phase::Skipping(name) => self.skip_broken_call(cx, name)?,
            Phase::Ended => {}
        }
        Ok(self.at)
    }

    fn report(&mut self, issue: impl Into<Option<Issue>>) {
        if let Some(call) = self.calls.last_mut().filter(|call| call.issues.is_safe()) {
            call.issues.extend(issue.into());
        }
    }

    fn take(&mut self, cx: &Context, read: Read) {
        let (mut calls, end, rest) = match read {
            Read::Calls { calls, end, rest } => (calls, end, rest),
            Read::Prose(found, end) => {
                self.no_call = Some((found, Span::new(self.call_start, end)));
                return self.end(cx);
            }
        };
        if let Some(first) = calls.first().filter(|_| self.calls.is_empty())
            && let Some(resume) = self.weigh(cx, first, end, rest)
        {
            self.no_call = Some((NoCall::Mention, Span::new(self.start, resume)));
            return self.end(cx);
        }
        self.calls_read += calls.len();
        if self.calls.is_empty() && calls.len() == 1 {
            std::mem::swap(&mut self.calls, &mut calls);
        }
        for mut call in calls {
            let is_nameless = call.has_issue(Code::MissingToolName);
            let second =
                self.calls.last().filter(|_| is_nameless).and_then(|last| second_object(cx, last, call.span.start()));
            self.report(second);
            if self.is_broken() {
                break;
            }
            call.joins_previous = !self.calls.is_empty();
            self.calls.push(call);
        }
        (self.at, self.body_end) = (end, end);
        // The body's own end has ended these.
        self.wrappers.retain(|wrapper| wrapper.closing != Closing::None);
        // A broken mention must not swallow the end of its fence or reasoning, unless a cut shows that it was none.
        let runs_on = self.setting == Setting::Open;
        match rest {
            Rest::Nothing => self.phase = Phase::AfterCall,
            Rest::ToCloser(name) if runs_on => self.phase = Phase::Skipping(name),
            _ => {
                if runs_on || cx.is_cut() && rest == Rest::All {
                    self.at = cx.source.len();
                }
                self.wrappers.clear();
                self.end(cx);
            }
        }
    }

    /// Rule 12: takes from the first call how strongly it is marked. If it is only code, gives where prose goes on.
    fn weigh(&mut self, cx: &Context, call: &Call, end: usize, rest: Rest) -> Option<usize> {
        let (source, is_safe) = (cx.source, call.issues.is_safe());
        if call.is_unmarked {
            self.marking = Marking::Formless;
            // The fence under a tool's name is an ordinary one then.
            let is_aside = !is_safe && self.setting == Setting::Quoted;
            return is_aside.then(|| source.up_to(end).find(self.start, b'`')).flatten();
        }
        // A name that starts no such form is followed by a token: `read:0<|tool_call_argument_begin|>`.
        if self.marking == Marking::Formless {
            self.marking = Marking::Tokens;
        }
        let name = self.plain_name?;
        let ends_inside = rest == Rest::All
            && (cx.is_cut() || source.up_to(name.end() + MAX_ELEMENT).find_literal(name.end(), "</").is_none());
        if ends_inside
            || call.has_issue(Code::MisspeltArgument)
            || names_argument(cx, call, Span::new(name.end(), end.max(name.end())))
        {
            return None;
        }
        let is_lone_tag = call.has_issue(Code::BrokenTag) || source.shadow()[..end].ends_with(b"/>");
        let takes_any = || !is_lone_tag && cx.schema(call.tool).argument_names().next().is_none();
        if is_safe && (call.arguments.is_empty() || call.has_issue(Code::BareText) || takes_any()) {
            self.marking = Marking::Element;
        } else if self.around.starts_reply && rest != Rest::All && !is_lone_tag {
            self.marking = Marking::Formless;
        } else {
            return Some(name.end());
        }
        None
    }

    /// Moves past a broken call that nothing marks: to where a line ends in a bracket, and the next does not go on.
    fn skip_broken_value(&mut self, cx: &Context) -> Scan<()> {
        let source = cx.source;
        while let Some(line_end) = source.find(self.at, b'\n') {
            let (last, next) = (source.trim_end(Span::new(0, line_end)), source.skip_space(line_end)?);
            if matches!(source.bytes(last), [.., b'}' | b']' | b')' | b';'])
                && !b"\"'{}[]),".contains(&source.peek(next)?)
            {
                (self.at, self.phase) = (last.end().max(self.at), Phase::AfterCall);
                return Ok(());
            }
            self.at = next;
        }
        self.at = source.len();
        self.phase = source.at_end(Phase::AfterCall)?;
        Ok(())
    }

    /// Moves to the closer that ends a broken call.
    fn skip_broken_call(&mut self, cx: &Context, own_name: Span) -> Scan<()> {
        let source = cx.source;
        let closer = self
            .wrappers
            .last()
            .and_then(|wrapper| cx.closer_text(wrapper).first().copied())
            .map_or(b'<', |unit| unit.min(0x80) as u8);
        loop {
            let Some(found) = memchr::memchr3(b'<', b'[', closer, &source.shadow()[self.at..]) else {
                self.at = source.len();
                self.phase = source.at_end(Phase::AfterCall)?;
                return Ok(());
            };
            self.at += found;
            let place = cx.place(self.at)?;
            let own_closer = cx.span_if(
                &place,
                place.head().is_some_and(|head| head.closing && cx.is_same_name(head.name, own_name)),
            )?;
            let closer = own_closer.or(self.own_closer(cx, &place)?.map(|(_, closer)| closer));
            if closer.map_or(Ok(place.is(Role::Section)), |closer| ends_string(source, closer).map(|ends| !ends))? {
                (self.at, self.phase) = (own_closer.map_or(self.at, Span::end), Phase::AfterCall);
                return Ok(());
            }
            self.at += 1;
        }
    }

    /// The depth of the open wrapper that closes at `place`, and its closer.
    fn own_closer(&self, cx: &Context, place: &Place) -> Scan<Option<(usize, Span)>> {
        for (depth, wrapper) in self.wrappers.iter().enumerate().rev() {
            if let Some(closer) = cx.closer_of(wrapper, place)? {
                return Ok(Some((depth, closer)));
            }
        }
        Ok(None)
    }

    /// Takes one piece of the markup that follows a call, or ends the group.
    fn after_call(&mut self, cx: &Context) -> Scan<()> {
        let place = cx.place_after(self.at)?;
        if self.take_closer(cx, &place)? || self.take_separator(cx, &place)? {
            return Ok(());
        }
        if let Some(issue) =
            self.calls.last().map(|call| directly_after(cx, call, self.at, &place)).transpose()?.flatten()
        {
            let is_json = issue.code != Code::ArgumentAfterCall;
            self.report(issue);
            // `read_file(path="a")]` is a list that has lost its opener.
            if place.is_byte(b"]") {
                self.marking = self.marking.min(Marking::Unmarked);
            }
            if is_json {
                self.at = place.at + 1;
                self.phase =
                    if self.setting == Setting::Open { Phase::Skipping(Span::default()) } else { Phase::AfterCall };
                return Ok(());
            }
        } else if self.take_sibling(cx, &place)? {
            return Ok(());
        }
        self.end(cx);
        Ok(())
    }

    /// A wrapper's closer, or one too many.
    fn take_closer(&mut self, cx: &Context, place: &Place) -> Scan<bool> {
        let source = cx.source;
        let is_wrappers = place.closes(Role::Wrapper)
            && !place.ends_turn()
            && (!self.wrappers.is_empty() || !place.is(Role::Everyday));
        let names_last_call = |call: &Call| {
            place.head().is_some_and(|head| {
                head.closing && crate::schema::same_name(source.units(head.name), call.name(cx.tools, source))
            })
        };
        let is_calls = self.calls.last().is_some_and(|call| place.closes(Role::CallTag) || names_last_call(call));
        let (issue, closer) = if let Some((depth, closer)) = self.own_closer(cx, place)? {
            self.close_for_model(cx, depth + 1);
            let wrapper = self.wrappers.remove(depth);
            self.learn(cx, place, Some(&wrapper));
            wrapper.spaced.then(|| self.report(Issue::new(Code::SpaceInTag, wrapper.span)));
            (cx.has_spaces(place, closer).then(|| Issue::new(Code::SpaceInTag, closer)), closer)
        } else if let Some(closer) = cx.span_if(place, is_wrappers)? {
            let issue = match self.wrappers.pop_if(|wrapper| wrapper.recipient.is_none()) {
                // Where we cannot spell the right closer, none is known to be wrong.
                Some(wrapper) if cx.closer_text(&wrapper).is_empty() => None,
                Some(wrapper) => Some(Issue::new(Code::MismatchedClosingTag, closer).fix(cx.closer_text(&wrapper))),
                None => Some(self.missing_opener(cx, place, closer)),
            };
            (issue, closer)
        } else if let Some(closer) = cx.span_if(place, is_calls)? {
            // Rule 3: after a value and a call that were both ended for the model, this may be their real end.
            let is_guess = |call: &Call| call.has_issue(Code::UnclosedArgument) && call.has_issue(Code::UnclosedCall);
            self.report(self.calls.last().is_some_and(is_guess).then(|| Issue::new(Code::LeftoverClosingTag, closer)));
            self.report(Issue::new(Code::DoubledTag, Span::new(self.at, closer.end())).fix(""));
            self.at = closer.end();
            return Ok(true);
        } else if let Some(wrapper) = self.wrappers.last()
            && let Some(closer) = half_closer(source, place.at)?
        {
            self.report(Issue::new(Code::MismatchedClosingTag, closer).fix(cx.closer_text(wrapper)));
            self.wrappers.pop();
            self.at = closer.end();
            return Ok(true);
        } else {
            return Ok(false);
        };
        self.report(issue);
        self.mark_closed();
        self.at = closer.end();
        Ok(true)
    }

    /// Takes from a closer what it tells of the calls' dialect.
    fn learn(&mut self, cx: &Context, place: &Place, opener: Option<&Wrapper>) {
        for call in
            self.calls.iter_mut().rev().take_while(|_| opener.is_none_or(|opener| opener.closing != Closing::Required))
        {
            call.dialect = cx.dialect_by_closer(call.dialect, place, opener);
            if opener.is_none_or(|opener| call.span.start() <= opener.span.start()) {
                break;
            }
        }
    }

    /// The repair for a wrapper's closing tag that nothing opened. A token's is to write the calls again.
    fn missing_opener(&mut self, cx: &Context, place: &Place, closer: Span) -> Issue {
        self.learn(cx, place, None);
        self.marking = self.marking.min(Marking::Marked);
        let Some(head) = place.head().filter(|head| head.closing) else {
            return Issue::new(Code::MissingOpeningTag, closer);
        };
        let line_break = if cx.source.starts_line(closer.start()) { "\n" } else { "" };
        let opener = cx.tag_text(&head, false, cx.source.units(head.name));
        Issue::new(Code::MissingOpeningTag, Span::at(self.start)).fix([opener, utf16(line_break)].concat())
    }

    /// A `,` or `;` between calls or after the last, or one `}` too many before the closer.
    fn take_separator(&mut self, cx: &Context, place: &Place) -> Scan<bool> {
        if !place.is_byte(b",;.}") || !ends_in_json(cx.source, self.at) {
            return Ok(false);
        }
        let next = cx.place_after(place.at + 1)?;
        let is_taken = if place.is_byte(b"}") {
            let is_surplus = self.own_closer(cx, &next)?.is_some()
                && self.calls.last().is_some_and(|call| !may_have_closed_early(&call.arguments));
            self.report(
                is_surplus.then(|| Issue::new(Code::JsonSurplusBracket, Span::new(place.at, place.at + 1)).fix("")),
            );
            is_surplus
        } else {
            let is_python = matches!(cx.source.shadow()[self.at - 1], b')' | b']');
            let ends_line = !cx.source.is_one_line(Span::new(place.at, next.at)) || cx.only_ends_follow(next.at)?;
            is_python && ends_line && place.at == self.at
                || !place.is_byte(b".")
                    && matches!(cx.opening(&next, &self.position())?, Some(Opening::Json(_, call)) if call.issue.is_none())
        };
        self.at = if is_taken { place.at + 1 } else { self.at };
        Ok(is_taken)
    }

    fn is_unmarked(&self) -> bool {
        self.calls.last().is_some_and(|call| call.is_unmarked)
    }

    fn position(&self) -> Position {
        Position { wrapper: self.wrappers.last().copied(), starts_reply: self.is_unmarked(), unlisted_tools: false }
    }

    /// The next call in the same wrappers, or the next one without a marker.
    fn take_sibling(&mut self, cx: &Context, place: &Place) -> Scan<bool> {
        let next = cx.wrapper(place)?;
        let is_reopened = |open: &Wrapper| next.is_some_and(|next| cx.is_same_wrapper(open, &next));
        let still_open = self.wrappers.iter().position(is_reopened).unwrap_or(self.wrappers.len());
        // A header holds one call. A wrapper that need not close shows nothing about what follows it.
        let mut open: Vec<_> =
            self.wrappers[..still_open].iter().filter(|wrapper| wrapper.recipient.is_none()).copied().collect();
        for wrapper in &mut open {
            wrapper.explicit &= wrapper.closing != Closing::Optional;
        }
        if open.is_empty() && !self.is_unmarked() {
            return self.take_call_after_list(cx, place);
        }
        let around = Surroundings { starts_reply: self.is_unmarked(), in_sentence: false, ..self.around };
        let Start::Call(reader, wrappers) = start(cx, place, &open, around)? else {
            return self.take_call_after_list(cx, place);
        };
        self.close_for_model(cx, still_open);
        self.mark_closed();
        self.wrappers.extend(wrappers);
        (self.phase, self.call_start) = (Phase::Reading(reader), place.at);
        Ok(true)
    }

    /// In `[a(), b()], c()`, the list may or may not have been meant to hold `c`. In `a(); c()`, `c` may be no tool.
    fn take_call_after_list(&mut self, cx: &Context, place: &Place) -> Scan<bool> {
        let last = cx.source.bytes(cx.source.trim_end(Span::new(0, self.at)));
        let ends_list = last.strip_suffix(b"]").is_some_and(|items| items.trim_ascii_end().ends_with(b")"));
        if self.is_broken() || !(ends_list || self.is_unmarked() && place.is_byte(b",;")) {
            return Ok(false);
        }
        let at = cx.source.skip_space(place.at + usize::from(place.is_byte(b",;")))?;
        if cx.source.peek(at)? == b'[' || cx.python(at, true, !ends_list)?.is_none() {
            return Ok(false);
        }
        let name = cx.bare_name(at)?;
        let mut call = cx.unread_call(Issue::new(Code::CallAfterList, name), cx.tools.find(cx.source.units(name)));
        (call.dialect, call.joins_previous) = (self.calls.last().map_or(call.dialect, |last| last.dialect), true);
        self.take(cx, Read::Calls { calls: vec![call], end: name.end(), rest: Rest::ToCloser(Span::default()) });
        Ok(true)
    }

    fn mark_closed(&mut self) {
        self.calls.last_mut().into_iter().for_each(|call| call.closed = true);
    }

    /// Closes all wrappers but the `kept` outermost, and gives them.
    fn close_for_model(&mut self, cx: &Context, kept: usize) -> Vec<Wrapper> {
        let unclosed = self.wrappers.split_off(kept);
        for wrapper in unclosed.iter().rev().filter(|wrapper| wrapper.closing == Closing::Required) {
            let is_on_own_line = matches!(cx.source.peek(wrapper.span.end()), Ok(b'\n' | b'\r'));
            let fix = [utf16(if is_on_own_line { "\n" } else { "" }), cx.closer_text(wrapper)].concat();
            self.report(Issue::new(Code::UnclosedWrapper, Span::at(self.at)).fix(fix));
        }
        unclosed
    }

    fn end(&mut self, cx: &Context) {
        if !self.wrappers.is_empty() {
            self.wrappers = self.close_for_model(cx, 0);
        }
        if let Some(last) = self.calls.last_mut() {
            last.span = Span::new(last.span.start(), self.at.max(last.span.end()));
        }
        self.phase = Phase::Ended;
    }
}

/// Whether a model's own token stands at `place`, and not a marker that is spelt in ordinary text.
fn is_control_token(cx: &Context, place: &Place) -> bool {
    match place.mark {
        Mark::Tag(head) => head.marked,
        // `[TOOL_CALLS]` is one, but a pair in square brackets comes from a prompt.
        Mark::Token(_) if !place.is(Role::Custom) => match cx.source.shadow()[place.at] {
            b'[' => cx.wrapper(place).is_ok_and(|wrapper| wrapper.is_some_and(|own| own.closing == Closing::None)),
            sign => sign == b'<',
        },
        _ => false,
    }
}

/// Whether one of the call's own arguments is named in `body`: as a tag, a key, or an attribute that is no JSX.
fn names_argument(cx: &Context, call: &Call, body: Span) -> bool {
    words(cx.source, body).any(|word| {
        let (before, after) = (cx.source.shadow()[word.start() - 1], &cx.source.shadow()[word.end()..]);
        (before == b'<'
            || matches!(after, [b'>' | b':', ..] | [b'"' | b'\'', b':', ..])
            || after.starts_with(b"=") && !after.starts_with(b"={"))
            && cx.schema(call.tool).argument(cx.source.units(word)).is_some()
    })
}
