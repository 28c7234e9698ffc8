//! Where a value without a closing tag ends. The first tag that belongs to the call decides: the value ends there,
//! or its end is in doubt.

use super::ElementReader;
use super::next::{GENERIC, Next, half_closer};
use super::value::OpenValue;
use crate::dialect::{self, Form, Mark, Marker, Place, is_call_closer, spells_any, wrapper_closer};
use crate::parser::context::Context;
use crate::scan::{END, Head, Scan, Span, Tag, TagKind};
use crate::schema::{Argument, looks_like, same_name};

/// Only this many open elements are remembered. A closing tag for an older one counts as not opened.
const MAX_OPEN: usize = 256;
/// A call and its wrappers have at most this many closing tags.
const MAX_CLOSERS: usize = 6;

/// `stray` is a closing tag that stands in the place of the value's own.
pub(super) enum End {
    AtTag { stray: Option<Span> },
    OfReply { stray: Option<Span> },
    Doubtful,
}

struct OpenElement {
    name: Span,
    /// It opens another call, on a line of its own.
    is_call: bool,
}

pub(super) struct Search<'a> {
    reader: &'a ElementReader,
    cx: &'a Context<'a>,
    value: &'a OpenValue,
    open: Vec<OpenElement>,
    /// The last tag, if it closes nothing.
    unopened: Option<Tag>,
    has_tags: bool,
    /// Whether the value has opened an element.
    is_markup: bool,
    /// The end of the first line with text, once the search has passed it.
    first_line_end: Option<usize>,
}

impl<'a> Search<'a> {
    pub fn new(reader: &'a ElementReader, cx: &'a Context<'a>, value: &'a OpenValue) -> Self {
        Self {
            reader,
            cx,
            value,
            open: Vec::new(),
            unopened: None,
            has_tags: false,
            is_markup: false,
            first_line_end: None,
        }
    }

    /// How the value ends, and at which offset.
    pub fn run(mut self) -> Scan<(End, usize)> {
        let source = self.cx.source;
        let mut at = source.skip_space(self.value.start())?;
        while let Some(start) = source.find(at, b'<') {
            self.first_line_end = self.first_line_end.or_else(|| source.up_to(start).find(at, b'\n'));
            if let Some(end) = self.look_at(&self.cx.place(start)?)? {
                return Ok(end);
            }
            at = start + 1;
        }
        Ok((End::OfReply { stray: self.stray_before(source.len()) }, source.len()))
    }

    fn look_at(&mut self, place: &Place) -> Scan<Option<(End, usize)>> {
        let (source, at) = (place.source, place.at);
        let tag = if let Mark::Tag(head) = place.mark { source.finish_tag(head)? } else { None };
        if tag.is_some_and(|tag| tag.kind == TagKind::Close && self.close(tag.name)) {
            return Ok(None);
        }
        let doubtful = Some((End::Doubtful, tag.map_or(at + 1, |tag| tag.span.end())));
        let next = if self.is_plain_text(place) { Next::Loose(at) } else { self.reader.next_at(self.cx, place, at)? };
        if self.belongs_to_call(&next, at) {
            return Ok(self.end_at(&next, at)?.map(|end| (end, at)).or(doubtful));
        }
        match dialect::marker(place)? {
            Some((Marker::EndOfTurn | Marker::MessageBreak, _)) if ends_reply(self.cx, at)? => {
                return Ok(Some((End::OfReply { stray: self.stray_before(at) }, at)));
            }
            Some((Marker::ReasoningEnd(_), _)) if source.starts_line(at) => return Ok(doubtful),
            _ => {}
        }
        if let Some(half) = half_closer(source, at)? {
            return Ok(Some((End::OfReply { stray: Some(half) }, half.end())));
        }
        let Mark::Tag(head) = place.mark else { return Ok(None) };
        if self.could_be_the_calls(head) || self.unopened.is_some_and(|closer| self.could_be_an_end(&closer)) {
            return Ok(doubtful);
        }
        (self.unopened, self.has_tags) = (tag.filter(|tag| tag.kind == TagKind::Close), true);
        if !head.closing && tag.is_none_or(|tag| tag.kind == TagKind::Open) {
            if self.open.len() == MAX_OPEN {
                self.open.drain(..MAX_OPEN / 2);
            }
            let is_call = matches!(next, Next::Boundary(_)) && source.starts_line(at);
            self.open.push(OpenElement { name: head.name, is_call });
            self.is_markup = true;
        }
        Ok(None)
    }

    /// An opening tag inside a line that neither the call nor a dialect knows, like most in a file: `Vec<u8>`.
    fn is_plain_text(&self, place: &Place) -> bool {
        matches!(place.mark, Mark::Tag(head @ Head { closing: false, marked: false, .. })
            if !self.reader.declares(self.cx, head.name))
            && dialect::is_ordinary_tag(place)
            && !place.source.starts_line(place.at)
    }

    /// `false` if the value did not open it.
    fn close(&mut self, name: Span) -> bool {
        let source = self.cx.source;
        let place = self.open.iter().rposition(|open| same_name(source.units(open.name), source.units(name)));
        if let Some(place) = place {
            self.open.truncate(place);
            self.unopened = None;
        }
        place.is_some()
    }

    fn belongs_to_call(&self, next: &Next, at: usize) -> bool {
        match next {
            Next::Argument(tag) if matches!(tag.form, Form::Plain(_)) => {
                // Inside the lines of a file, `AsRef<Path>` is no attempt at `<path>`.
                let written = self.cx.source.units(tag.name);
                let is_placed = || self.cx.source.starts_line(at) || self.stray_before(at).is_some();
                let is_meant = |argument: Argument| {
                    argument.name == written || self.first_line_end.is_none() && !self.is_padded() || is_placed()
                };
                self.reader.schema(self.cx).argument(written).is_some_and(is_meant)
                    || self.reader.takes_any_argument(self.cx) && self.follows_a_plain_line(at)
            }
            Next::Argument(_) => true,
            _ => next.is_end_marker(),
        }
    }

    /// The value ends at a tag of its call that starts a line, ends the reply or follows a stray closing tag.
    fn end_at(&self, next: &Next, at: usize) -> Scan<Option<End>> {
        let stray = self.stray_before(at);
        let is_placed = stray.is_some()
            || self.cx.source.starts_line(at)
            || !matches!(next, Next::Argument(_)) && ends_reply(self.cx, at)?;
        // A fragment of markup may end in a closing tag that it did not open. Other text does not.
        let is_loose =
            |closer: Tag| !self.is_markup && self.is_last_before(&closer, at) || self.could_be_an_end(&closer);
        let has_loose_closer = stray.is_none() && self.unopened.is_some_and(is_loose);
        let is_in_another_call = self.open.iter().any(|open| open.is_call);
        Ok((is_placed && !has_loose_closer && !is_in_another_call).then_some(End::AtTag { stray }))
    }

    /// A closing tag is stray if the value did not open it, and it ends a one-line value or bears the argument's name.
    fn stray_before(&self, at: usize) -> Option<Span> {
        let is_stray = |closer: &Tag| self.bears_name(closer.name) || self.ends_one_line(closer);
        self.unopened.filter(|closer| self.is_last_before(closer, at) && is_stray(closer)).map(|closer| closer.span)
    }

    fn is_padded(&self) -> bool {
        self.cx.source.strip_leading_break(Span::new(self.value.start(), self.cx.source.len())).is_some()
    }

    fn is_last_before(&self, closer: &Tag, at: usize) -> bool {
        self.cx.source.skip_space(closer.span.end()).is_ok_and(|next| next >= at)
    }

    fn bears_name(&self, name: Span) -> bool {
        same_name(self.cx.source.units(name), self.cx.source.units(self.value.tag.name))
    }

    /// Whether the value's text before `closer` is one line. In markup, a closing tag on the next line is a second.
    fn ends_one_line(&self, closer: &Tag) -> bool {
        let source = self.cx.source;
        let is_own_line = self.is_markup && !looks_like(source.units(closer.name), source.units(self.value.tag.name));
        let before = Span::new(0, closer.span.start());
        self.first_line_end.is_none_or(|end| !is_own_line && source.trim_end(before).end() <= end)
    }

    /// Whether `at` starts a line, after a value that stands whole and without tags on its opening tag's line.
    fn follows_a_plain_line(&self, at: usize) -> bool {
        let source = self.cx.source;
        let text = Span::new(self.value.start(), at);
        !self.has_tags
            && source.starts_line(at)
            && !source.trim(text).is_empty()
            && source.is_one_line(source.trim_end(text))
    }

    /// Whether the tag could close another argument, or open one that the tool does not list.
    fn could_be_the_calls(&self, head: Head) -> bool {
        if head.closing {
            self.reader.declares(self.cx, head.name) && !self.bears_name(head.name)
        } else {
            self.follows_a_plain_line(head.start)
        }
    }

    /// Whether a closing tag that would stay in the value looks like an attempt to end it, or its call.
    fn could_be_an_end(&self, closer: &Tag) -> bool {
        let source = self.cx.source;
        let name = source.units(closer.name);
        self.ends_one_line(closer)
            || is_call_closer(source, closer.name)
            || spells_any(source, closer.name, GENERIC)
            || looks_like(name, source.units(self.value.tag.name))
            || looks_like(name, self.reader.closer_name(self.cx))
    }
}

/// Whether only closing tags of calls, and end-of-turn tokens, stand between `at` and the end of the reply.
fn ends_reply(cx: &Context, at: usize) -> Scan<bool> {
    let mut place = cx.place(at)?;
    for _ in 0..MAX_CLOSERS {
        let end = match (place.mark, dialect::marker(&place)?) {
            (Mark::Byte(END), _) => return Ok(true),
            (_, Some((Marker::EndOfTurn | Marker::MessageBreak, end))) => Some(end),
            (Mark::Tag(head), _) if head.closing && (place.at == at || is_call_closer(cx.source, head.name)) => {
                cx.source.finish_tag(head)?.map(|tag| tag.span.end())
            }
            _ => wrapper_closer(&place)?.map(|(_, span)| span.end()),
        };
        let Some(end) = end else { break };
        place = place.after(end)?;
    }
    Ok(false)
}
