//! Structure that is left over. The rule: if a call could have owned it, that call may have ended too early or have
//! been part of a value, and is not safe. Each function here asks which call that is.

use super::verdict::Doubt;
use crate::dialect::{Place, Position, Role, Wrapper};
use crate::issue::{Code, Issue};
use crate::read::{Call, Context};
use crate::scan::{Head, Scan, Source, Span, Tag, TagKind, Value};

const MAX_OPEN: usize = 64;
/// A tag that is no call is read only this far. It matters just for what it leaves open.
const MAX_PROSE_TAG: usize = 512;

#[derive(Debug)]
struct OpenElement {
    name: Span,
    /// The index of the first call that lies inside it.
    first_call: usize,
    /// What its closing tag would show.
    fault: Code,
}

/// What the prose has left open so far.
#[derive(Debug, Default)]
pub(super) struct Leftovers {
    open: Vec<OpenElement>,
    /// The index of the first call after the last control token that we do not know.
    unknown_token: Option<usize>,
    /// The last closing tag in prose, and its name.
    last_closer: Option<(Span, Span)>,
    /// Where the JSON of the last call ended, until prose has had a brace.
    json_end: Option<usize>,
    /// For each tool, the index of its first call, among the first `indexed` calls.
    first_calls: Vec<(Option<usize>, usize)>,
    /// Among those, the first with a value that was ended for the model.
    first_guess: Option<usize>,
    indexed: usize,
}

/// What a closing tag in prose shows.
pub(super) enum Shows {
    Nothing,
    Doubt(Doubt),
    /// The end of a call, of this tool if it is known, whose start could not be read.
    UnopenedCall(Option<usize>),
}

impl Leftovers {
    fn push(&mut self, element: OpenElement) {
        if self.open.len() == MAX_OPEN {
            self.open.drain(..MAX_OPEN / 2);
        }
        self.open.push(element);
    }

    /// Takes note of the calls that end at `end`. Should a wrapper that was closed for the model close after all, the
    /// prose was inside it.
    pub fn after_calls(&mut self, source: &Source, end: usize, unclosed: &[Wrapper], last: usize) {
        self.json_end = matches!(source.shadow()[..end].last(), Some(b'}' | b'"')).then_some(end);
        self.leave_open(unclosed, last);
    }

    /// Takes note of wrappers that are still open, around the calls from `first_call` on.
    pub fn leave_open(&mut self, wrappers: &[Wrapper], first_call: usize) {
        for head in wrappers.iter().filter_map(|wrapper| wrapper.head) {
            self.push(OpenElement { name: head.name, first_call, fault: Code::TextAfterCall });
        }
    }

    pub fn awaits_brace(&self) -> bool {
        self.json_end.is_some()
    }

    pub fn has_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn is_open(&self, cx: &Context, name: Span) -> bool {
        self.open.iter().any(|element| cx.is_same_name(element.name, name))
    }

    pub fn tag(&mut self, cx: &Context, calls: &[Call], place: &Place, tag: &Tag) -> Shows {
        if tag.kind == TagKind::Open && !place.is(Role::Transparent) {
            self.push(OpenElement { name: tag.name, first_call: calls.len(), fault: Code::InsideUnknownElement });
        }
        if tag.kind != TagKind::Close {
            return Shows::Nothing;
        }
        let (source, last_closer) = (cx.source, self.last_closer.replace((tag.span, tag.name)));
        let has_opener = self.is_open(cx, tag.name);
        if let Some(doubt) = self.closing_tag(cx, calls, place, tag) {
            return Shows::Doubt(doubt);
        }
        let tool = cx.tools.find(source.units(tag.name));
        // Rule 10: it may end a draft, whose opener was in the prompt.
        if !has_opener && tool.is_none() && place.is_ordinary() && !follows_word(source, tag.span) {
            return Shows::Doubt(Doubt { index: 0, issue: Issue::new(Code::UnknownMarkers, tag.span) });
        }
        // `<function>…</function>` is everyday XML.
        let follows_json = !has_opener && source.bytes(source.trim_end(Span::new(0, tag.span.start()))).ends_with(b"}");
        let is_wrappers =
            place.closes(Role::Wrapper) && (place.ends_a_call() || follows_json && !place.is(Role::Transparent));
        let ends_call = tool.is_some() || is_wrappers || place.ends_a_call() && !has_opener;
        let closer_before = last_closer.filter(|(span, _)| source.skip_space(span.end()) == Ok(tag.span.start()));
        let is_laid_out = match tool.filter(|_| is_plain_word(source, tag.name)) {
            // `</search>` is HTML too, unless one of the tool's arguments ends before it.
            Some(tool) => {
                closer_before.is_some_and(|(_, name)| cx.tools.get(tool).argument(source.units(name)).is_some())
            }
            None => closer_before.is_some() || follows_json || source.starts_line(tag.span.start()),
        };
        if ends_call && is_laid_out { Shows::UnopenedCall(tool) } else { Shows::Nothing }
    }

    /// The first call that a closing tag stands around, or whose real end it could be.
    fn closing_tag(&mut self, cx: &Context, calls: &[Call], place: &Place, tag: &Tag) -> Option<Doubt> {
        let name = cx.source.units(tag.name);
        let depth = self.open.iter().rposition(|element| cx.is_same_name(element.name, tag.name));
        let (index, fault) = match depth.and_then(|depth| self.open.drain(depth..).next()) {
            Some(element) => (element.first_call, element.fault),
            None if place.is_shared_by_values() => (0, Code::LeftoverClosingTag),
            None if cx.tools.has_argument(name) => (
                self.first_call(calls, |tool| cx.schema(tool).argument(name).is_some()).unwrap_or(0),
                Code::LeftoverClosingTag,
            ),
            None => {
                let own = cx.tools.find(name).and_then(|named| self.first_call(calls, |tool| tool == Some(named)));
                self.index(calls);
                let guess = self.first_guess.filter(|_| place.ends_a_call());
                (own.or(guess)?, Code::LeftoverClosingTag)
            }
        };
        let argument = cx.schema(calls.get(index)?.tool).argument(name).filter(|_| fault == Code::LeftoverClosingTag);
        Some(Doubt {
            index,
            issue: Issue { argument: argument.map(|argument| argument.name.into()), ..Issue::new(fault, tag.span) },
        })
    }

    /// Looks among the tools that were called, which are few, and not among the calls.
    fn first_call(&mut self, calls: &[Call], is_wanted: impl Fn(Option<usize>) -> bool) -> Option<usize> {
        self.index(calls);
        self.first_calls.iter().find(|&&(tool, index)| index < calls.len() && is_wanted(tool)).map(|&(_, index)| index)
    }

    fn index(&mut self, calls: &[Call]) {
        for (index, call) in calls.iter().enumerate().skip(self.indexed) {
            if self.first_calls.iter().all(|&(tool, _)| tool != call.tool) {
                self.first_calls.push((call.tool, index));
            }
            if call.has_issue(Code::UnclosedArgument) {
                self.first_guess.get_or_insert(index);
            }
        }
        self.indexed = calls.len();
    }

    /// Two control tokens that we do not know may be a pair, and the calls between them drafts.
    pub fn unknown_token(&mut self, token: Span, next_index: usize) -> Option<Doubt> {
        let index = self.unknown_token.replace(next_index).filter(|&index| index < next_index)?;
        Some(Doubt { index, issue: Issue::new(Code::UnknownMarkers, token) })
    }

    /// `"}` that nothing opened shows that a string of the last call ended too early.
    pub fn brace(&mut self, source: &Source, at: usize) -> Option<Issue> {
        let end = self
            .json_end
            .take_if(|&mut end| source.bytes(source.trim_end(Span::new(end.min(at), at))).ends_with(b"\""))?;
        source.up_to(at).find(end, b'{').is_none().then(|| Issue::new(Code::InvalidJson, Span::new(end, at + 1)))
    }

    /// In a reply that was cut: an argument's tag that starts a line and never closes may hold the calls after it.
    pub fn open_argument(&self, cx: &Context) -> Option<Doubt> {
        let is_argument = |element: &&OpenElement| {
            cx.tools.has_argument(cx.source.units(element.name)) && cx.source.starts_line(element.name.start() - 1)
        };
        self.open
            .iter()
            .find(is_argument)
            .map(|element| Doubt { index: element.first_call, issue: Issue::new(Code::CutOff, element.name) })
    }

    /// At the end of the reply, in text that was not read as prose: a fence or reasoning that never closes, a made-up
    /// result, or a broken call that names no tool or follows an unclosed one. Any of those may have been part of a value.
    pub fn unread_text(&mut self, cx: &Context, calls: &[Call], span: Span, is_after_result: bool) -> Option<Doubt> {
        // A wrapper may well close after the result.
        self.open.retain(|element| !is_after_result || element.fault != Code::TextAfterCall);
        let mut first: Option<Doubt> = None;
        for at in memchr::memchr_iter(b'<', cx.source.bytes(span)).map(|at| span.start() + at) {
            let calls = &calls[..first.as_ref().map_or(calls.len(), |doubt| doubt.index)];
            let place = cx.place(at).ok()?;
            if calls.is_empty() || is_after_result && cx.starts_call(&place) == Ok(true) {
                break;
            }
            let Some(head) = place.head() else { continue };
            match prose_tag(cx, head).ok()? {
                Some(tag) if tag.kind == TagKind::Close => first = self.closing_tag(cx, calls, &place, &tag).or(first),
                Some(Tag { kind: TagKind::SelfClosing, .. }) => {}
                // The lexer does not read `<parameter=city>`.
                _ if !head.closing => self.push(OpenElement {
                    name: head.name,
                    first_call: calls.len(),
                    fault: Code::InsideUnknownElement,
                }),
                _ => {}
            }
        }
        first
    }
}

/// "This removes the stray </div>." only names the tag.
fn follows_word(source: &Source, tag: Span) -> bool {
    matches!(source.shadow()[..tag.start()], [.., b'a'..=b'z', b' '])
}

/// A tag of only letters may be HTML or JSX, whatever tool has its name.
pub(super) fn is_plain_word(source: &Source, name: Span) -> bool {
    source.bytes(name).iter().all(u8::is_ascii_alphabetic)
}

/// A tag in prose. Words after a `<` are taken for attributes only if the first has a value.
pub(super) fn prose_tag(cx: &Context, head: Head) -> Scan<Option<Tag>> {
    let near = cx.source.up_to(head.start + MAX_PROSE_TAG);
    if head.spaced && !head.closing {
        return Ok(None);
    }
    let word = near.word(near.skip_indent(head.name.end())?)?;
    if !word.is_empty() && near.peek(word.end())? != b'=' {
        return Ok(None);
    }
    cx.over(&near).finish_tag(head)
}

/// A closer or an argument that belongs to the last call shows that the prose before it was inside that call.
pub(super) fn late_closer(calls: &[Call], closer: Span) -> Option<Doubt> {
    let index = calls.len().checked_sub(1).filter(|&last| !calls[last].closed)?;
    Some(Doubt { index, issue: Issue::new(Code::TextAfterCall, Span::new(calls[index].span.end(), closer.start())) })
}

/// What stands at `place`, directly after `call` and its `end`, if the call could have owned it.
pub(super) fn directly_after(cx: &Context, call: &Call, end: usize, place: &Place) -> Scan<Option<Issue>> {
    let source = cx.source;
    if let Some(head) = place.head().filter(|head| !head.closing) {
        // An argument that the call lacks: it may have been closed too early.
        let name = cx.argument(place)?.map_or(head.name, |tag| tag.name);
        let Some(argument) = absent_argument(cx, call, name) else { return Ok(None) };
        let is_stray = cx.opening(place, &Position::default())?.is_none();
        return Ok(
            is_stray.then(|| Issue::new(Code::ArgumentAfterCall, Span::new(head.start, name.end())).argument(argument))
        );
    }
    if !ends_in_json(source, end) {
        return Ok(None);
    }
    // `[a()] + [b()]` or `[a()][0]`: the call is part of an expression.
    let is_python = matches!(source.shadow()[..end], [.., b')'] | [.., b')', b']']);
    let is_operator = place.is_byte(b"+=#") || place.at == end && place.is_byte(b"[(");
    if is_python && is_operator && source.is_one_line(Span::new(end, place.at)) {
        return Ok(Some(Issue::new(Code::TextAfterCall, Span::new(place.at, place.at + 1))));
    }
    // `}, "limit": 5}`: a bracket or a quote closed too early, and arguments may lie beyond it.
    let next = source.skip_space(place.at + usize::from(place.is_byte(b",")))?;
    let is_quote = matches!(source.peek(next)?, b'"' | b'\'');
    let key = source.word(next + usize::from(is_quote))?;
    let key = Span::new(key.start(), source.up_to(key.end()).find(key.start(), b':').unwrap_or(key.end()));
    let (last, sign) = (source.shadow()[end - 1], source.peek(key.end())?);
    let is_declared = cx.schema(call.tool).argument(source.units(key)).is_some();
    let is_key = (last, sign) == (b')', b'=') || is_declared && matches!(sign, b'"' | b':');
    let is_joined = place.at == end && !place.is_byte(b"'") || place.is_byte(b",");
    let is_more = place.is_byte(if last == b')' { b"}])" } else { b"}]" })
        || is_joined && (is_quote || is_key)
        || is_quote && is_key;
    Ok(is_more.then(|| Issue::new(Code::InvalidJson, Span::new(place.at, place.at + 1))))
}

/// The declared name of the argument that `key` spells, if `call` lacks it.
fn absent_argument<'a>(cx: &Context<'a>, call: &Call, key: Span) -> Option<&'a [u16]> {
    let name = cx.schema(call.tool).argument(cx.source.units(key))?.name;
    call.arguments.iter().all(|given| given.key.units(cx.source) != name).then_some(name)
}

pub(super) fn ends_in_json(source: &Source, end: usize) -> bool {
    matches!(source.shadow()[..end].last(), Some(b'}' | b']' | b')' | b'"'))
}

/// Where the text before `at` ends, less space and a comma.
pub(super) fn before_comma(source: &Source, at: usize) -> usize {
    let before = source.trim_end(Span::new(0, at));
    source.trim_end(Span::new(0, before.end() - usize::from(source.bytes(before).ends_with(b",")))).end()
}

/// An object at `start` that is no call may hold more arguments of the `call` directly before it: if that ends in
/// JSON too, or lacks the argument that is the object's first key.
pub(super) fn second_object(cx: &Context, call: &Call, start: usize) -> Option<Issue> {
    let source = cx.source;
    let start = source.skip_space(start).ok()?;
    let end = before_comma(source, start);
    let first_key = || source.word(source.eat(source.skip_space(start + 1).ok()?, "\"").ok()??).ok();
    let is_second = source.shadow().get(start) == Some(&b'{')
        && call.span.end() >= end
        && (source.shadow()[..end].ends_with(b"}")
            || first_key().is_some_and(|key| absent_argument(cx, call, key).is_some()));
    is_second.then(|| Issue::new(Code::SecondObject, Span::new(start, start + 1)))
}

/// A lone opening tag after an unclosed call of the same tool may be that call's closing tag, less its slash.
pub(super) fn lone_opening_tag(calls: &[Call], next: &Call) -> Option<Doubt> {
    let is_lone = next.arguments.is_empty() && next.has_issue(Code::UnclosedCall);
    let index = calls
        .len()
        .checked_sub(1)
        .filter(|&last| is_lone && calls[last].tool == next.tool && calls[last].has_issue(Code::UnclosedCall))?;
    Some(Doubt { index, issue: Issue::new(Code::LoneOpeningTag, next.span) })
}

/// Whether a surplus `}` could as well be one inside the call, which would have moved the members after it up a level.
pub(super) fn may_have_closed_early(members: &[crate::scan::Member]) -> bool {
    fn holds_such(value: &Value) -> bool {
        match value {
            Value::Object(members, _) => may_have_closed_early(members),
            Value::Array(items) => items.iter().any(holds_such),
            _ => false,
        }
    }
    members.iter().rev().skip(1).any(|member| matches!(member.value, Value::Object(..)))
        || members.iter().any(|member| holds_such(&member.value))
}
