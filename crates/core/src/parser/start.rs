//! What starts at a place in prose: a call with the wrappers around it, a marker, or nothing.

use super::call::{Origin, Read, Rest};
use super::context::{Context, Effort};
use super::element::ElementReader;
use super::events::Events;
use super::json_call::JsonCallReader;
use crate::correction::{Code, Issue, Issues};
use crate::dialect::{self, Mark, Marker, Naming, Opening, Place, Wrapper, spells};
use crate::scan::{END, Head, Scan, Span, Text};
use crate::schema::same_name;

const MAX_WRAPPERS: usize = 4;

#[derive(Debug)]
pub(super) enum Reader {
    Elements(ElementReader),
    Json(JsonCallReader),
    /// A call was meant, and nothing of it can be read.
    Unreadable(Option<Read>),
}

impl Reader {
    pub fn resume(&mut self, cx: &Context, effort: &mut Effort) -> Scan<Read> {
        match self {
            Self::Elements(reader) => reader.resume(cx, effort),
            Self::Json(reader) => reader.resume(cx, effort),
            Self::Unreadable(read) => Ok(read.take().unwrap_or(Read::Prose(cx.source.len()))),
        }
    }

    /// The offset before which nothing is read again.
    pub fn checkpoint(&self) -> Option<usize> {
        match self {
            Self::Elements(reader) => Some(reader.checkpoint()),
            Self::Json(reader) => Some(reader.checkpoint()),
            Self::Unreadable(_) => None,
        }
    }

    /// Shows what has been read so far, as the call at `index`.
    pub fn preview(&mut self, cx: &Context, events: &mut Events, index: usize) {
        match self {
            Self::Elements(reader) => reader.preview(cx, events, index),
            Self::Json(reader) => reader.preview(cx, events, index),
            Self::Unreadable(_) => {}
        }
    }
}

#[expect(clippy::large_enum_variant, reason = "it is matched at once, and a box would cost each call an allocation")]
pub(super) enum Start {
    Nothing,
    Marker(Marker, usize),
    /// The wrappers are those that the reader leaves for its caller to close, outermost first.
    Call(Reader, Vec<Wrapper>),
}

/// `place.wrapper` is the wrapper that an earlier call left open, if any.
pub(super) fn start(cx: &Context, first: Place, in_sentence: bool, in_code: bool) -> Scan<Start> {
    let (mut place, mut wrappers, mut issues) = (first, Vec::<Wrapper>::new(), Issues::default());
    let opened = loop {
        if let Some(opened) = dialect::open(&place)? {
            break Some(opened);
        }
        let Some(mut wrapper) = Wrapper::at(&place)?.filter(|_| wrappers.len() + issues.list().len() < MAX_WRAPPERS)
        else {
            break None;
        };
        wrapper.explicit |= place.wrapper.is_some_and(|outer| outer.explicit);
        if wrappers.last().is_some_and(|last| same_name(cx.source.units(last.name), cx.source.units(wrapper.name))) {
            issues.push(Issue::new(Code::DoubledTag, wrapper.span).fix(""));
        } else {
            wrappers.push(wrapper);
        }
        place = Place { wrapper: wrappers.last().copied(), ..place.after(wrapper.span.end())? };
    };
    let mut origin = Origin {
        start: first.at,
        dialect: cx.parser.default_dialect(),
        outer: place.wrapper,
        in_sentence,
        in_code,
        issues,
    };
    let reader = match opened {
        Some((_, Opening::Marker(marker, end))) if wrappers.is_empty() => return Ok(Start::Marker(marker, end)),
        Some((dialect, Opening::Elements(call))) => {
            if matches!(call.naming, Naming::Child(_) | Naming::Word) {
                // The wrapper's closing tag is the call's own.
                wrappers.pop();
                origin.outer = wrappers.last().copied().or(first.wrapper);
            }
            Reader::Elements(ElementReader::new(cx, Origin { dialect, ..origin }, call))
        }
        Some((dialect, Opening::Json(call))) => {
            Reader::Json(JsonCallReader::new(cx, Origin { dialect, ..origin }, call))
        }
        _ => match unreadable(cx, origin, &place, wrappers.last())? {
            Some(read) => Reader::Unreadable(Some(read)),
            None => return Ok(Start::Nothing),
        },
    };
    Ok(Start::Call(reader, wrappers))
}

/// Whether the markup that ends at `at` goes on as a sentence: with a space, or punctuation and a space.
pub(super) fn continues_as_sentence(cx: &Context, at: usize) -> Scan<bool> {
    let source = cx.source;
    let after_sign = at + usize::from(b",.:;!?)".contains(&source.peek(at)?));
    let next = source.skip_indent(after_sign)?;
    Ok(if matches!(source.peek(next)?, b'\n' | END) { after_sign > at } else { next > after_sign })
}

/// No dialect opens at `place`. It is a broken call if a wrapper, or the start of a tag, shows that one was meant.
fn unreadable(cx: &Context, mut origin: Origin, place: &Place, opened: Option<&Wrapper>) -> Scan<Option<Read>> {
    let source = cx.source;
    let is_explicit = place.wrapper.is_some_and(|wrapper| wrapper.explicit);
    let ends_early = if place.is_byte(&[END]) { opened.is_some() && is_explicit } else { is_cut_opening(cx, place) };
    let unknown_tag = match place.mark {
        Mark::Tag(head) if !head.closing && is_explicit => Some(head),
        _ => None,
    };
    let is_meant = match opened {
        _ if ends_early => cx.is_cut() || !origin.in_sentence || !place.is_byte(&[END]),
        _ if unknown_tag.is_some() => true,
        Some(wrapper) if is_explicit => {
            let in_prose = origin.in_sentence || continues_as_sentence(cx, wrapper.span.end())?;
            !in_prose || wrapper.head.is_none() && !origin.in_code
        }
        _ => false,
    };
    if !is_meant {
        return Ok(None);
    }
    let (name, end, rest) = if ends_early {
        origin.issues.push(Issue::new(cx.ended_early(Code::UnfinishedCall), Span::new(origin.start, source.len())));
        (Span::at(place.at), place.at + usize::from(opened.is_none()), Rest::All)
    } else {
        let is_tool_tag = |head: &Head| {
            dialect::argument(place).is_ok_and(|tag| tag.is_none()) && !cx.tools().has_argument(source.units(head.name))
        };
        dialect::argument(place)?;
        let name = unknown_tag.filter(is_tool_tag).map_or(Span::at(place.at), |head| head.name);
        let span = if name.is_empty() { Span::new(origin.start, place.at) } else { name };
        if place.is_tool(name) {
            origin.issues.push(Issue::new(Code::LooseText, name));
        } else {
            cx.check_name(None, &Text::Span(name), span, &mut origin.issues);
        }
        (name, place.at + usize::from(opened.is_none()), Rest::ToCloser(name))
    };
    let named = if let (true, Mark::Tag(head)) = (ends_early, place.mark) { head.name } else { name };
    let tool = cx.tools().find(source.units(named));
    Ok(Some(Read::Calls {
        calls: vec![cx.conclude(origin, tool, Text::Span(if tool.is_some() { named } else { name }), &[], end)],
        end,
        rest,
    }))
}

/// Whether the reply ends inside what would have opened a call.
fn is_cut_opening(cx: &Context, place: &Place) -> bool {
    let source = cx.source;
    let unfinished = source.as_partial();
    // Only an answer that the end of the text has changed counts, so it cannot depend on the chunks.
    match place.mark {
        _ if !source.is_complete() => false,
        Mark::Tag(head) if !head.closing && head.name.end() == source.len() => {
            let written = source.units(head.name);
            let starts_tool =
                cx.tools().names().any(|name| name.get(..written.len()).is_some_and(|name| same_name(name, written)));
            let is_telling = written.len() >= 3 && !head.spaced || source.starts_line(place.at);
            head.marked || is_telling && (starts_tool || Wrapper::could_start_with(source, head.name))
        }
        Mark::Tag(head) if !head.closing => {
            let opens_call = place.is_tool(head.name)
                || Wrapper::is_explicit_word(source, head.name)
                || spells(source, head.name, "function");
            let is_unfinished =
                || unfinished.finish_tag(head).is_err() || Place { source: &unfinished, ..*place }.label(head).is_err();
            opens_call && is_unfinished() && (source.starts_line(place.at) || source.find(place.at, b'=').is_some())
        }
        Mark::Byte(b'<') if Place::new(&unfinished, place.tools, false, place.at).is_err() => {
            let Ok(Some(name)) = source.bars(place.at + 1) else { return cx.is_cut() && source.starts_line(place.at) };
            let name = &source.shadow()[name..];
            cx.is_cut() || [&b"tool"[..], b"DSML", b"python"].iter().any(|word| name.starts_with(word))
        }
        Mark::Byte(b'[') => source.len() - place.at >= 5 && unfinished.eat(place.at, "[TOOL_CALLS]").is_err(),
        _ => false,
    }
}
