//! A value whose closing tag never comes. That is known only at the end of the reply, so nothing here starves.
//!
//! The candidate for its end is the first markup that belongs to its element. Markup before that which might be an end
//! too is a rival: a closing tag that the value did not open, or the start of another call.

use super::closer::OpenValue;
use super::next::{Inside, Next, half_closer};
use super::remains::{closer_without_its_end, ends_in_remains};
use super::value::{Ending, Values, holds_children};
use crate::dialect::{ArgumentTag, Form, Mark, Place, Role};
use crate::issue::{Code, Issue};
use crate::read::{Context, Finish, Rest};
use crate::scan::{END, Scan, Source, Span, Tag, TagKind, utf16};
use crate::schema::looks_like;

/// Only this many open elements are remembered. A closing tag for an older one counts as not opened.
const MAX_OPEN: usize = 256;
/// A call and its wrappers have at most this many closing tags.
const MAX_CLOSERS: usize = 6;

enum End {
    /// At a tag of its element.
    AtTag,
    OfReply,
    InDoubt(Code),
}

impl Values {
    pub(super) fn end_unclosed(&mut self, inside: &Inside, value: &OpenValue) -> Scan<Ending> {
        let (cx, source) = (inside.cx, inside.cx.source);
        let is_cut = cx.is_cut() && inside.children.is_none();
        let name = source.units(value.tag.name);
        self.at = value.start();
        if let Some((closer, _)) = value.passed
            && (!is_cut
                || source.find_literal(closer.end(), &String::from_utf16_lossy(&inside.closer_text())).is_some())
        {
            // The closing tag did come. The fault is what follows it.
            self.add(inside, value, Span::new(value.start(), closer.start()), closer.end());
            return Ok(Ending::Loose(source.skip_space(closer.end())?));
        }
        // A child runs out at the end of its value, which a stream reads before it knows of any cut.
        let runs_out = (if is_cut { Code::CutOff } else { Code::UnfinishedValue }, source.len(), Rest::All);
        let mut search = Search {
            inside,
            value,
            open: Vec::new(),
            unopened: None,
            lookalike: None,
            has_tags: false,
            is_markup: false,
            first_line_end: None,
        };
        let (code, end, rest) = if is_cut || value.is_in_cdata() {
            runs_out
        } else {
            let (end, at) = search.run()?;
            self.reach = self.reach.max(at);
            let trusts_stop = cx.options.trust_stop && cx.finish == Finish::Stop && !inside.element.in_code;
            let stray = search.stray_before(at).or(half_closer(source, at)?.filter(|_| matches!(end, End::OfReply)));
            match end {
                End::AtTag if self.end_at(inside, value, at, stray) => {
                    self.unless_closed =
                        Some(Box::new(Issue::new(Code::AmbiguousValueEnd, value.tag.span).argument(name)));
                    return Ok(Ending::Whole(None));
                }
                End::OfReply if trusts_stop && self.end_at(inside, value, at, stray) => return Ok(Ending::Whole(None)),
                End::OfReply => runs_out,
                End::AtTag => (Code::AmbiguousValueEnd, at, inside.element.rest()),
                End::InDoubt(code) => (code, at, Rest::All),
            }
        };
        self.lose(value);
        Ok(Ending::Broken(Issue::new(code, Span::new(value.tag.span.start(), end)).argument(name), rest))
    }

    /// Ends the value at `end`, or at the `stray` closing tag before that.
    ///
    /// `false` for what is never closed for the model: an empty value, an unknown argument, or a value that ends in
    /// the remains of a tag.
    fn end_at(&mut self, inside: &Inside, value: &OpenValue, end: usize, stray: Option<Span>) -> bool {
        let source = inside.cx.source;
        let (name, closer) = (source.units(value.tag.name), value.closer_text(inside.cx));
        let stray = stray.or_else(|| closer_without_its_end(source, Span::new(value.start(), end), &closer));
        let content = Span::new(value.start(), stray.map_or(end, Span::start));
        let trimmed = source.trim(content);
        if trimmed.is_empty()
            || !inside.is_free && !inside.declares(value.tag.name)
            || source.whole_cdata(trimmed).is_none()
                && !holds_children(inside.cx, trimmed)
                && ends_in_remains(source, trimmed, &closer)
        {
            return false;
        }
        if let Some(stray) = stray {
            self.add(inside, value, content, stray.end());
            self.issues.push(Issue::new(Code::MismatchedClosingTag, stray).argument(name).fix(closer));
            self.at = stray.end();
            return true;
        }
        let (content, is_padded) = content_as_if_closed(source, content, value);
        self.add(inside, value, content, content.end());
        self.at = source.strip_trailing_break(content).filter(|_| is_padded).unwrap_or(content).end();
        let fix = [utf16(if is_padded { "\n" } else { "" }), closer].concat();
        self.issues.push(Issue::new(Code::UnclosedArgument, Span::at(self.at)).argument(name).fix(fix));
        true
    }
}

struct Search<'a> {
    inside: &'a Inside<'a>,
    value: &'a OpenValue,
    /// The names of the elements that the value has opened.
    open: Vec<Span>,
    /// The last tag, if it closes nothing, and whether it is one that ends calls or values in some dialect.
    unopened: Option<(Tag, bool)>,
    /// The last tag, if it closes an element of the value and could as well be meant to end the value or its call.
    lookalike: Option<Tag>,
    has_tags: bool,
    /// Whether the value holds an element.
    is_markup: bool,
    /// The end of the first line with text, once the search has passed it.
    first_line_end: Option<usize>,
}

impl Search<'_> {
    /// How the value ends, and at which offset.
    fn run(&mut self) -> Scan<(End, usize)> {
        let (cx, source) = (self.inside.cx, self.inside.cx.source);
        // A dialect's brackets, and a wrapper's closer, need not start with `<`.
        let bracket = source.shadow()[self.value.tag.head.start];
        let closer = self.inside.element.outer.and_then(|outer| cx.closer_text(&outer).first().copied());
        let closer = closer.map_or(b'<', |unit| unit.min(0x80) as u8);
        let mut at = source.skip_space(self.value.start())?;
        while let Some(start) = memchr::memchr3(b'<', bracket, closer, &source.shadow()[at..]).map(|found| at + found) {
            self.first_line_end = self.first_line_end.or_else(|| source.up_to(start).find(at, b'\n'));
            let place = cx.place(start)?;
            match self.look_at(&place)? {
                Some(end @ End::InDoubt(_)) => return Ok((end, cx.span(&place)?.map_or(start + 1, Span::end))),
                Some(end) => return Ok((end, start)),
                None => {}
            }
            at = place.head().map_or(start + 1, |head| head.name.end());
        }
        self.first_line_end = self.first_line_end.or_else(|| source.find(at, b'\n'));
        let is_nested = self.inside.children.is_some();
        Ok((if is_nested { self.end_at(&Next::OuterCloser, source.len())? } else { End::OfReply }, source.len()))
    }

    fn look_at(&mut self, place: &Place) -> Scan<Option<End>> {
        let (inside, cx, at) = (self.inside, self.inside.cx, place.at);
        let head = place.head();
        let tag = head.map(|head| cx.finish_tag(head)).transpose()?.flatten();
        let in_doubt = |code| Ok(Some(End::InDoubt(code)));
        if let Some(tag) = tag.filter(|tag| tag.kind == TagKind::Close)
            && let Some(depth) = self.open.iter().rposition(|&name| cx.is_same_name(name, tag.name))
        {
            // `<line_count>3</line_count>` after a file's last line is likelier an argument that the tool does not list.
            let opener = self.open.drain(depth..).next().map_or(at, |name| name.start() - 1);
            let is_like_argument = is_like_a_key(cx.source.bytes(tag.name))
                && cx.source.starts_line(opener)
                && cx.source.skip_space(self.value.start())? < opener;
            self.unopened = None;
            self.lookalike =
                Some(tag).filter(|tag| is_like_argument || place.ends_a_call() || self.is_named_for_value(place, tag));
            return Ok(None);
        }
        // Like most tags in a file, `Vec<u8>` stands inside a line, and neither the call nor a dialect knows it.
        let is_text = place.is_ordinary()
            && head.is_some_and(|head| {
                !head.closing && !inside.declares(head.name) && !inside.is_own(head.name) && !cx.is_tool(head.name)
            })
            && !cx.source.starts_line(at);
        if matches!(place.mark, Mark::Token(_)) && (place.opens(Role::Wrapper) || place.closes(Role::Reasoning)) {
            return in_doubt(Code::MarkupInValue);
        }
        if !is_text {
            match inside.next_at(place, at)? {
                Next::Argument(tag) if !(self.is_like_own(&tag) && self.is_expected(&tag)) => {
                    return in_doubt(Code::AmbiguousValueEnd);
                }
                next @ Next::Argument(ArgumentTag { form: Form::Labelled { .. } | Form::Pair { .. }, .. }) => {
                    return self.end_at(&next, at).map(Some);
                }
                Next::Argument(tag) if self.is_meant_as_argument(&tag) => {
                    return self.end_at(&Next::Argument(tag), at).map(Some);
                }
                next if next.is_end_marker() => return self.end_at(&next, at).map(Some),
                Next::Boundary(_) if place.ends_turn() && ends_reply(cx, at)? => return Ok(Some(End::OfReply)),
                Next::Boundary(_) if place.closes(Role::Reasoning) && cx.source.starts_line(at) => {
                    return in_doubt(Code::AmbiguousValueEnd);
                }
                Next::Boundary(_) if head.is_some() && inside.starts_call(place)? => {
                    return in_doubt(Code::MarkupInValue);
                }
                _ if inside.children.is_none() && half_closer(cx.source, at)?.is_some() => {
                    return Ok(Some(End::OfReply));
                }
                _ => {}
            }
        }
        let Some(head) = head else { return Ok(None) };
        // It could close another argument, or open one that the tool does not list.
        let is_elements = if head.closing {
            inside.declares(head.name) && !self.bears_name(head.name)
        } else {
            self.follows_a_plain_line(at) || place.is_shared_by_values() && !self.value.is_plain()
        };
        if is_elements || self.unopened.is_some_and(|(closer, is_known)| is_known || self.could_be_an_end(&closer)) {
            return in_doubt(Code::AmbiguousValueEnd);
        }
        self.unopened =
            tag.filter(|_| head.closing).map(|tag| (tag, place.ends_a_call() || place.is_shared_by_values()));
        self.has_tags = true;
        if !head.closing && tag.is_none_or(|tag| tag.kind == TagKind::Open) {
            if self.open.len() == MAX_OPEN {
                self.open.drain(..MAX_OPEN / 2);
            }
            self.open.push(head.name);
        }
        self.is_markup |= !head.closing;
        Ok(None)
    }

    /// `<xsl:param name="x">` in a file is no argument of a call that writes `<parameter>`.
    fn is_like_own(&self, tag: &ArgumentTag) -> bool {
        let (source, own) = (self.inside.cx.source, &self.value.tag);
        let has_affix = source.bytes(tag.head.name).contains(&b':');
        matches!(tag.form, Form::Plain(_))
            || !has_affix
            || source.units(tag.head.name).first() == source.units(own.head.name).first()
    }

    /// An argument that the tool does not declare must at least start its line.
    fn is_expected(&self, tag: &ArgumentTag) -> bool {
        let inside = self.inside;
        matches!(tag.form, Form::Plain(_))
            || inside.is_free
            || inside.declares(tag.name)
            || inside.cx.source.starts_line(tag.span.start())
    }

    /// Inside the lines of a file, `AsRef<Path>` is no attempt at `<path>`.
    fn is_meant_as_argument(&self, tag: &ArgumentTag) -> bool {
        let (source, at) = (self.inside.cx.source, tag.span.start());
        let is_padded = source.strip_leading_break(Span::new(self.value.start(), source.len())).is_some();
        let is_placed =
            self.first_line_end.is_none() && !is_padded || source.starts_line(at) || self.stray_before(at).is_some();
        self.inside.argument(tag.name).is_some_and(|argument| is_placed || argument.name == source.units(tag.name))
            || self.inside.is_free && self.follows_a_plain_line(at)
    }

    /// The value ends at a tag of its element that starts a line, ends the reply or follows a stray closing tag.
    fn end_at(&self, next: &Next, at: usize) -> Scan<End> {
        let cx = self.inside.cx;
        if self.stray_before(at).is_some() {
            return Ok(End::AtTag);
        }
        let is_end = |&(closer, is_known): &(Tag, bool)| {
            is_known || self.is_last_before(&closer, at) || self.could_be_an_end(&closer)
        };
        let is_placed = cx.source.starts_line(at)
            || match next {
                // `<rfl:parameter` is a token, and no text holds it by chance.
                Next::Argument(tag) if cx.source.bytes(tag.head.name).contains(&b':') => !self.value.is_plain(),
                // So is one in a dialect's own brackets.
                Next::Argument(tag) => cx.has_brackets(&tag.head),
                _ => ends_reply(cx, at)?,
            };
        // Rule 1. In `<args>⏎<file>⏎<path>`, the last tag is the child of an element that the value has opened.
        let stands_alone = |name: &Span| {
            cx.source.starts_line(name.start() - 1) || cx.source.skip_space(self.value.start()) == Ok(name.start() - 1)
        };
        Ok(match () {
            () if matches!(next, Next::Argument(ArgumentTag { form: Form::Plain(_), .. }))
                && self.open.iter().any(stands_alone) =>
            {
                End::InDoubt(Code::AmbiguousValueEnd)
            }
            // In a free object, nothing tells a tag in the value from the member after it.
            () if self.inside.is_free && self.is_markup => End::InDoubt(Code::AmbiguousValueEnd),
            () if self.lookalike.is_some_and(|closer| self.is_last_before(&closer, at)) => {
                End::InDoubt(Code::AmbiguousValueEnd)
            }
            () if self.unopened.as_ref().is_some_and(is_end) => End::InDoubt(Code::MarkupInValue),
            () if is_placed => End::AtTag,
            () => End::InDoubt(Code::AmbiguousValueEnd),
        })
    }

    /// A closing tag is stray if the value did not open it, and it ends a one-line value or bears the value's name.
    fn stray_before(&self, at: usize) -> Option<Span> {
        let (cx, name) = (self.inside.cx, self.value.tag.name);
        // An edit is a scrap of a file, which may well end in `</td>`. So may a line of its own.
        let may_be_text = |closer: &Tag| {
            (cx.tools.is_verbatim(cx.source.units(name)) || cx.source.starts_line(closer.span.start()))
                && !cx.place(closer.span.start()).is_ok_and(|place| self.is_named_for_value(&place, closer))
        };
        // In `<ize>0</Size>`, with no schema to ask, either tag may be the misspelt one.
        let is_known = self.inside.children.is_none() || self.inside.declares(name);
        let is_stray = |closer: &Tag| {
            self.bears_name(closer.name) || is_known && self.ends_one_line(closer) && !may_be_text(closer)
        };
        self.unopened
            .map(|(closer, _)| closer)
            .filter(|closer| self.is_last_before(closer, at) && is_stray(closer))
            .map(|closer| closer.span)
    }

    fn is_last_before(&self, closer: &Tag, at: usize) -> bool {
        self.inside.cx.source.skip_space(closer.span.end()).is_ok_and(|next| next >= at)
    }

    fn bears_name(&self, name: Span) -> bool {
        self.inside.cx.is_same_name(name, self.value.tag.name) || self.value.has_name(self.inside.cx.source, name)
    }

    /// Whether the closing tag is like the value's own, or is one that ends values in some dialect.
    fn is_named_for_value(&self, place: &Place, closer: &Tag) -> bool {
        place.is(Role::ArgumentTag) || place.is(Role::ArgumentValue) || self.looks_like_own(closer)
    }

    fn looks_like_own(&self, closer: &Tag) -> bool {
        let source = self.inside.cx.source;
        let name = source.units(closer.name);
        looks_like(name, source.units(self.value.tag.name)) || looks_like(name, self.value.closer_name(source))
    }

    /// Whether the value's text before `closer` is one line. In markup, a closing tag on the next line is a second.
    fn ends_one_line(&self, closer: &Tag) -> bool {
        let text_end = self.inside.cx.source.trim_end(Span::new(0, closer.span.start())).end();
        self.first_line_end.is_none_or(|end| text_end <= end && (!self.is_markup || self.looks_like_own(closer)))
    }

    /// Whether `at` starts a line, after a value that stands whole and without tags on its opening tag's line.
    fn follows_a_plain_line(&self, at: usize) -> bool {
        let (source, text) = (self.inside.cx.source, Span::new(self.value.start(), at));
        !self.has_tags
            && source.starts_line(at)
            && !source.trim(text).is_empty()
            && source.is_one_line(source.trim_end(text))
    }

    /// Whether a closing tag that would stay in the value looks like an attempt to end it, or its element.
    fn could_be_an_end(&self, closer: &Tag) -> bool {
        let element = self.inside.closer_name();
        self.ends_one_line(closer)
            || self.looks_like_own(closer)
            || !element.is_empty() && looks_like(self.inside.cx.source.units(closer.name), element)
    }
}

/// A name of several words, as `line_count` and `lineCount` are, or a longer one than HTML's everyday elements have.
fn is_like_a_key(name: &[u8]) -> bool {
    name.len() > "section".len()
        || name.windows(2).any(|pair| matches!(pair, [_, b'_' | b'-'] | [b'a'..=b'z', b'A'..=b'Z']))
}

/// Whether only the closers of calls, and end-of-turn tokens, stand between `at` and the end of the reply.
fn ends_reply(cx: &Context, at: usize) -> Scan<bool> {
    let mut place = cx.place(at)?;
    for _ in 0..MAX_CLOSERS {
        let is_closer =
            place.at == at || place.ends_turn() || place.closes(Role::CallTag) || place.closes(Role::Wrapper);
        let Some(closer) = cx.span_if(&place, is_closer)? else { break };
        place = cx.place_after(closer.end())?;
    }
    Ok(place.is_byte(&[END]))
}

/// What would stand between the value's tags had it been closed, and whether it starts with a line break.
fn content_as_if_closed(source: &Source, content: Span, value: &OpenValue) -> (Span, bool) {
    let is_padded = !value.keeps_breaks && source.strip_leading_break(content).is_some();
    let Some(shorter) = source.strip_trailing_break(content) else { return (content, is_padded) };
    let closed = match source.strip_trailing_break(shorter) {
        // A blank line is where the closing tag stood. The break before it is the value's padding.
        Some(_) if is_padded => shorter,
        Some(line) if value.is_plain() && source.is_one_line(line) => line,
        _ if is_padded => content,
        _ => shorter,
    };
    (closed, is_padded)
}
