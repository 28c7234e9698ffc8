//! What starts at a place in prose: a call with the wrappers around it, a marker, or nothing.

use super::json::JsonCallReader;
use super::mention::is_code;
use super::tags::{NeverClosed, TagsReader};
use super::unreadable::unreadable;
use super::{Context, Origin, Preview, Read};
use crate::dialect::{Closing, Mark, Marker, Markup, Naming, Opening, Place, Position, Rows, Wrapper};
use crate::issue::{Code, Issue, Issues};
use crate::scan::{END, MAX_NAME, Scan, Span};

const MAX_WRAPPERS: usize = 4;

#[derive(Debug)]
pub enum Reader {
    Tags(TagsReader),
    Json(JsonCallReader),
    /// A call was meant, and nothing of it can be read. With the offset after its opening.
    Unreadable(Option<Read>, usize),
}

impl Reader {
    /// Reads one more piece of the call. `None` if it goes on.
    #[inline]
    pub fn step(&mut self, cx: &Context, never_closed: &mut NeverClosed) -> Scan<Option<Read>> {
        match self {
            Self::Tags(reader) => reader.step(cx, never_closed),
            Self::Json(reader) => reader.resume(cx).map(Some),
            Self::Unreadable(read, _) => Ok(read.take()),
        }
    }

    /// The offset from which it reads on, and the furthest that its last step looked.
    pub fn progress(&self) -> (usize, usize) {
        match self {
            Self::Tags(reader) => reader.progress(),
            Self::Json(reader) => reader.progress(),
            Self::Unreadable(_, end) => (*end, *end),
        }
    }

    pub fn preview(&mut self, cx: &Context, preview: &mut dyn Preview) {
        match self {
            Self::Tags(reader) => reader.preview(cx, preview),
            Self::Json(reader) => reader.preview(cx, preview),
            Self::Unreadable(..) => {}
        }
    }
}

/// What stands before a place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings {
    pub starts_reply: bool,
    pub in_sentence: bool,
    pub in_code: bool,
}

#[expect(clippy::large_enum_variant, reason = "it is matched at once, and a box would cost each call an allocation")]
pub enum Start {
    Nothing,
    Marker(Marker, usize),
    /// With the wrappers that the reader leaves for its caller to close, outermost first.
    Call(Reader, Vec<Wrapper>),
}

/// Rules out, for little work, most of the brackets and tags that prose holds.
#[inline]
pub fn may_start(cx: &Context, place: &Place, around: Surroundings) -> Scan<bool> {
    let source = cx.source;
    // Inside a line, no value starts as `{<` or `[{[` does.
    if around.in_sentence && place.is_byte(b"[{") {
        let inside = source.eat(place.at, "[{")?.unwrap_or(place.at + 1);
        if b"<[".contains(&source.peek(inside)?) || source.eat(place.at, "[}")?.is_some() {
            return Ok(false);
        }
    }
    // Whatever the reply ends in may be the start of a call.
    if !place.is_ordinary() || source.len() <= place.at + MAX_NAME + 2 {
        return Ok(true);
    }
    Ok(match place.mark {
        Mark::Tag(head) => cx.options.unlisted_tools || head.marked || cx.is_tool(head.name),
        Mark::Byte(b'[') if around.in_sentence => {
            let name = cx.bare_name(source.skip_space(place.at + 1)?)?;
            name.is_empty() || cx.is_tool(name)
        }
        Mark::Byte(b'<' | b'}') => around.starts_reply,
        _ => true,
    })
}

/// `open` are the wrappers that an earlier call left open.
pub fn start(cx: &Context, first: &Place, open: &[Wrapper], around: Surroundings) -> Scan<Start> {
    let Surroundings { starts_reply, in_sentence, in_code } = around;
    // In code, an element that names no tool is a sample of some other XML.
    let unlisted_tools = cx.options.unlisted_tools && !in_code;
    // A form without a marker is read at any line's start, if only to be listed as quoted.
    let is_name = !in_sentence && matches!(first.mark, Mark::Byte(byte) if byte.is_ascii_alphabetic());
    let mut position = Position {
        wrapper: open.last().copied(),
        starts_reply: starts_reply || is_name && open.is_empty(),
        unlisted_tools,
    };
    let (mut place, mut wrappers, mut issues) = (*first, Vec::new(), Issues::default());
    let opening = loop {
        let mut wrapper = match cx.opening(&place, &position)? {
            _ if wrappers.len() + issues.list().len() > MAX_WRAPPERS => break None,
            Some(Opening::Header(header, issue)) => {
                issues.extend(issue.map(|issue| *issue));
                header
            }
            None => match cx.wrapper(&place)? {
                Some(wrapper) => wrapper,
                None => break None,
            },
            opening => break opening,
        };
        wrapper.explicit |= position.wrapper.is_some_and(|outer| outer.explicit);
        if wrappers.last().is_some_and(|last| cx.is_same_wrapper(last, &wrapper) && last.recipient.is_none()) {
            issues.push(Issue::new(Code::DoubledTag, wrapper.span).fix(""));
        } else {
            wrappers.push(wrapper);
        }
        (position.wrapper, place) = (wrappers.last().copied(), cx.place_after(wrapper.span.end())?);
    };
    let rows = match &opening {
        Some(Opening::Marker(marker, end)) if wrappers.is_empty() => return Ok(Start::Marker(*marker, *end)),
        Some(Opening::Json(_, call))
            if matches!(first.mark, Mark::Byte(_))
                && !open.iter().any(|wrapper| wrapper.explicit)
                && is_code(cx, call, starts_reply)? =>
        {
            return Ok(Start::Nothing);
        }
        Some(Opening::Tags(rows, _) | Opening::Json(rows, _)) => Some(*rows),
        _ => None,
    };
    let all =
        if open.is_empty() { std::borrow::Cow::Borrowed(&wrappers[..]) } else { [open, &wrappers].concat().into() };
    let dialect = rows.map_or_else(
        || cx.dialect_of_wrappers(&all, cx.options.dialects),
        |rows: Rows| Some(cx.dialect(rows, &all, cx.options.dialects)),
    );
    let markup = dialect.and_then(|dialect| Markup::of(cx, dialect, &all, &place));
    let recipient = all.iter().find_map(|wrapper| wrapper.recipient);
    // The wrapper's closing tag is the call's own.
    let owns_wrapper = matches!(&opening, Some(Opening::Tags(_, call)) if call.head.is_some() && matches!(call.naming, Naming::Child(_) | Naming::Word));
    let outer =
        all[..all.len() - usize::from(owns_wrapper)].iter().rfind(|wrapper| wrapper.closing != Closing::None).copied();
    let is_announced = position.wrapper.is_some_and(|wrapper| wrapper.explicit);
    let dialect = dialect.unwrap_or(cx.options.default_dialect);
    let mut origin =
        Origin { start: first.at, dialect, markup, outer, is_announced, starts_reply, in_sentence, in_code, issues };
    let reader = match opening {
        Some(Opening::Tags(_, call)) => {
            let tool_of = |name| cx.tools.find(cx.source.units(name));
            if let Some(recipient) = recipient.filter(|&name| open.is_empty() && tool_of(name) != tool_of(call.name)) {
                origin
                    .issues
                    .push(Issue::new(Code::ConflictingValues, recipient).argument(&crate::scan::utf16("name")));
            }
            // Rule 1: only a closer shows that `<tool_call>clear_cache` has no arguments.
            if call.naming == Naming::Word && recipient.is_none() && cx.place_after(call.body)?.is_byte(&[END]) {
                let span = Span::new(first.at, cx.source.len());
                origin.in_sentence = false;
                origin.issues.push(Issue::new(cx.ended_early(Code::UnfinishedCall), span));
            }
            wrappers.truncate(wrappers.len().saturating_sub(owns_wrapper.into()));
            Reader::Tags(TagsReader::new(cx, origin, call))
        }
        Some(Opening::Json(_, call)) => Reader::Json(JsonCallReader::new(cx, origin, call)),
        _ => match unreadable(cx, origin, &place, wrappers.last())? {
            Some(read) => Reader::Unreadable(Some(read), place.at),
            None => return Ok(Start::Nothing),
        },
    };
    Ok(Start::Call(reader, wrappers))
}
