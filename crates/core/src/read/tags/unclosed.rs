//! Rule 3: a value whose closing tag never comes. That is known only at the end of the reply, so nothing here starves.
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
use crate::scan::{END, Head, Scan, Span, Tag, TagKind, utf16};
use crate::schema::{Argument, looks_like};

/// Only this many open elements are remembered. A closing tag for an older one counts as not opened.
const MAX_OPEN: usize = 256;
/// A call and its wrappers have at most this many closing tags.
const MAX_CLOSERS: usize = 6;
/// A longer line counts as several.
const MAX_LINE: usize = 1024;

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
        if let Some((closer, _)) = value.passed.filter(|_| !is_cut) {
            // The closing tag did come. The fault is what follows it.
            self.add(inside, value, Span::new(value.start(), closer.start()), closer.end());
            return Ok(Ending::Loose(source.skip_space(closer.end())?));
        }
        // Rule 1. A child runs out at the end of its value, which a stream reads before it knows of any cut.
        let runs_out = (if is_cut { Code::CutOff } else { Code::UnfinishedValue }, source.len(), Rest::All);
        let text_start = source.skip_space(value.start())?;
        let line_end = source.up_to(text_start + MAX_LINE).skip(text_start, |unit| unit != 0x0A)?;
        let mut search =
            Search { inside, value, text_start, line_end, open: Vec::new(), closer: None, is_markup: false };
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
            || !holds_children(inside.cx, trimmed) && ends_in_remains(source, trimmed, &closer)
        {
            return false;
        }
        if let Some(stray) = stray {
            self.add(inside, value, content, stray.end());
            self.issues.push(Issue::new(Code::MismatchedClosingTag, stray).argument(name).fix(closer));
            self.at = stray.end();
            return true;
        }
        // The last line break stands before the next tag, and the closing tag would have stood before it.
        let is_padded = !value.keeps_breaks && source.strip_leading_break(content).is_some();
        let content = source.strip_trailing_break(content).unwrap_or(content);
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
    text_start: usize,
    /// The end of the first line with text.
    line_end: usize,
    /// The elements that the value has opened.
    open: Vec<Head>,
    /// The last tag, if it closes nothing or is like one that would end the value.
    closer: Option<Closer>,
    /// Whether the value holds an element.
    is_markup: bool,
}

#[derive(Clone, Copy)]
struct Closer {
    span: Span,
    /// It is the value's own, misspelt, if the call goes on directly after it.
    is_stray: bool,
    /// It may be the value's end even with text after it.
    is_rival: bool,
}

impl Search<'_> {
    /// How the value ends, and at which offset.
    fn run(&mut self) -> Scan<(End, usize)> {
        let (cx, source) = (self.inside.cx, self.inside.cx.source);
        // A dialect's brackets, and a wrapper's closer, need not start with `<`.
        let bracket = source.shadow()[self.value.tag.head.start];
        let closer = self.inside.element.outer.and_then(|outer| cx.closer_text(&outer).first().copied());
        let closer = closer.map_or(b'<', |unit| unit.min(0x80) as u8);
        let mut at = self.text_start;
        while let Some(start) = memchr::memchr3(b'<', bracket, closer, &source.shadow()[at..]).map(|found| at + found) {
            let place = cx.place(start)?;
            match self.look_at(&place)? {
                Some(end @ End::InDoubt(_)) => return Ok((end, cx.span(&place)?.map_or(start + 1, Span::end))),
                Some(end) => return Ok((end, start)),
                None => at = place.head().map_or(start + 1, |head| head.name.end()),
            }
        }
        let is_nested = self.inside.children.is_some();
        Ok((if is_nested { self.end_at(None, source.len())? } else { End::OfReply }, source.len()))
    }

    fn look_at(&mut self, place: &Place) -> Scan<Option<End>> {
        let (inside, cx, source, at) = (self.inside, self.inside.cx, self.inside.cx.source, place.at);
        let head = place.head();
        let tag = head.map(|head| cx.finish_tag(head)).transpose()?.flatten();
        let closing = tag.filter(|tag| tag.kind == TagKind::Close);
        let in_doubt = |code| Ok(Some(End::InDoubt(code)));
        if let Some(tag) = closing
            && let Some(depth) = self.open.iter().rposition(|open| cx.is_same_name(open.name, tag.name))
        {
            // `<line_count>3</line_count>` after a file's last line is likelier an argument that the tool does not list.
            let opener = self.open.drain(depth..).next().map_or(at, |open| open.start);
            let is_like_argument =
                is_like_a_key(source.bytes(tag.name)) && source.starts_line(opener) && self.text_start < opener;
            self.closer = (is_like_argument || self.is_like_an_end(place, tag.name)).then_some(Closer {
                span: tag.span,
                is_stray: false,
                is_rival: false,
            });
            return Ok(None);
        }
        // Like most tags in a file, `Vec<u8>` is an opening tag that neither the call nor a dialect knows.
        let is_text = place.is_ordinary()
            && head.is_some_and(|head| !head.closing && !inside.declares(head.name) && !cx.is_tool(head.name));
        match if is_text { Next::Loose(at) } else { inside.next_at(place)? } {
            _ if matches!(place.mark, Mark::Token(_)) && place.opens(Role::Wrapper) => {
                return in_doubt(Code::MarkupInValue);
            }
            Next::Argument(tag) if self.is_meant_as_argument(&tag) => return self.end_at(Some(&tag), at).map(Some),
            next if next.is_end_marker() => return self.end_at(None, at).map(Some),
            Next::Boundary(_) if place.ends_turn() && ends_reply(cx, at)? => return Ok(Some(End::OfReply)),
            Next::Boundary(_) if place.closes(Role::Reasoning) && source.starts_line(at) => {
                return in_doubt(Code::AmbiguousValueEnd);
            }
            Next::Boundary(_) if head.is_some() && cx.starts_call(place)? => return in_doubt(Code::MarkupInValue),
            _ if inside.children.is_none() && half_closer(source, at)?.is_some() => return Ok(Some(End::OfReply)),
            _ => {}
        }
        let Some(head) = head else { return Ok(None) };
        // It could close another argument or, after plain text on the opening tag's line, open one that the tool does not list.
        let is_elements = if head.closing {
            inside.declares(head.name) && !self.bears_name(head.name)
        } else {
            let is_unpadded = source.is_one_line(Span::new(self.value.start(), self.text_start));
            !self.is_markup && is_unpadded && self.text_start < at && source.starts_line(at) && self.ends_first_line(at)
        };
        if is_elements || self.closer.is_some_and(|closer| closer.is_rival) {
            return in_doubt(Code::AmbiguousValueEnd);
        }
        self.closer = closing.map(|tag| self.unopened(place, &tag));
        self.is_markup |= !head.closing;
        if !head.closing && tag.is_none_or(|tag| tag.kind == TagKind::Open) {
            self.open.drain(..self.open.len() / MAX_OPEN * MAX_OPEN / 2);
            self.open.push(head);
        }
        Ok(None)
    }

    /// A closing tag that the value did not open is stray if it bears the value's name, or ends a value of one line.
    fn unopened(&self, place: &Place, tag: &Tag) -> Closer {
        let (inside, is_alike) = (self.inside, self.is_like_an_end(place, tag.name));
        let ends_one_line = self.ends_first_line(place.at) && (!self.is_markup || is_alike);
        // An edit is a scrap of a file, which may well end in `</td>`. So may a line of its own.
        let is_own = looks_like(inside.cx.source.units(tag.name), self.value.closer_name(inside.cx.source));
        let may_be_text = self.value.is_verbatim && !is_own || inside.cx.source.starts_line(place.at) && !is_alike;
        // In `<ize>0</Size>`, with no schema to ask, either tag may be the misspelt one.
        let is_known = inside.children.is_none() || inside.declares(self.value.tag.name);
        let is_stray = self.bears_name(tag.name) || is_known && ends_one_line && !may_be_text;
        Closer { span: tag.span, is_stray, is_rival: is_alike || ends_one_line }
    }

    /// Inside a line of a file, `AsRef<Path>` is no attempt at `<path>`.
    fn is_meant_as_argument(&self, tag: &ArgumentTag) -> bool {
        let source = self.inside.cx.source;
        let is_meant =
            |argument: Argument| source.starts_line(tag.span.start()) || argument.name == source.units(tag.name);
        !matches!(tag.form, Form::Plain(_)) || self.inside.argument(tag.name).is_some_and(is_meant)
    }

    /// The value ends at its element's end, or at the `next` argument, if that starts a line, ends the reply or follows a
    /// stray closing tag.
    fn end_at(&self, next: Option<&ArgumentTag>, at: usize) -> Scan<End> {
        let (cx, source) = (self.inside.cx, self.inside.cx.source);
        if self.stray_before(at).is_some() {
            return Ok(End::AtTag);
        }
        let is_placed = match next {
            // `<xsl:param name="x">` is a file's own, unless the value's tag has such a prefix too. Then it is a token.
            Some(tag) if source.bytes(tag.head.name).contains(&b':') => {
                cx.is_same_name(tag.head.name, self.value.tag.head.name)
            }
            // `<parameter=command>` may be a line of the value, if the tool has no such argument.
            Some(tag) if !self.inside.is_free && !self.inside.declares(tag.name) => false,
            // Rule 1. In `<args>⏎<file>⏎<path>`, the last tag is the child of an element that the value has opened.
            Some(tag)
                if matches!(tag.form, Form::Plain(_))
                    && self.open.iter().any(|open| open.start == self.text_start || source.starts_line(open.start)) =>
            {
                false
            }
            Some(tag) => source.starts_line(at) || cx.has_brackets(&tag.head),
            None => source.starts_line(at) || ends_reply(cx, at)?,
        };
        // In a free object, nothing tells a tag in the value from the member after it.
        let is_sure = is_placed && !(self.inside.is_free && self.is_markup);
        Ok(match self.closer {
            Some(closer) if closer.is_rival => End::InDoubt(Code::MarkupInValue),
            Some(closer) if source.skip_space(closer.span.end())? >= at => End::InDoubt(Code::AmbiguousValueEnd),
            _ if is_sure => End::AtTag,
            _ => End::InDoubt(Code::AmbiguousValueEnd),
        })
    }

    fn stray_before(&self, at: usize) -> Option<Span> {
        let is_last = |span: &Span| self.inside.cx.source.skip_space(span.end()).is_ok_and(|next| next >= at);
        self.closer.filter(|closer| closer.is_stray).map(|closer| closer.span).filter(is_last)
    }

    fn bears_name(&self, name: Span) -> bool {
        self.inside.cx.is_same_name(name, self.value.tag.name)
    }

    /// Whether a closing tag is like the value's own, or is one that ends values or calls in some dialect.
    fn is_like_an_end(&self, place: &Place, name: Span) -> bool {
        let source = self.inside.cx.source;
        place.is_shared_by_values()
            || place.ends_a_call()
            || looks_like(source.units(name), self.value.closer_name(source))
    }

    /// Whether the value's text before `at` is one line.
    fn ends_first_line(&self, at: usize) -> bool {
        self.inside.cx.source.trim_end(Span::new(0, at)).end() <= self.line_end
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
