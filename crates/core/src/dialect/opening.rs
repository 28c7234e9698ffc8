//! What opens at a place: a call's body, a header, or a marker that decides what the calls around it mean.

use super::table::PARTS_OF_A_TURN;
use super::{Family, Lexer, Mark, Place, Role, Rows, Wrapper};
use crate::issue::{Code, Issue};
use crate::scan::json::Grammar;
use crate::scan::{Head, Scan, Span, Tag};
use crate::vocabulary::{OTHER_SPEAKERS, OWN_SPEAKERS, spells_any};

/// What the text around a place allows there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    /// The wrapper that directly holds it.
    pub wrapper: Option<Wrapper>,
    /// Only reasoning or a fence's opening stands before it, so a form without a marker may be a call.
    pub starts_reply: bool,
    /// An unknown `snake_case` element with child elements is a call.
    pub unlisted_tools: bool,
}

#[derive(Debug)]
pub enum Opening {
    /// With the rows that write such a body.
    Tags(Rows, TagsOpening),
    Json(Rows, JsonOpening),
    /// A header that names a tool or a wrapper after stray words, and what was wrong with it.
    Header(Wrapper, Option<Box<Issue>>),
    /// Not a call, and the offset after it.
    Marker(Marker, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Reasoning(Family),
    ReasoningEnd,
    /// One part of the model's turn ends, or one for the user starts. Calls in the dialects `quotes` are text in it.
    Message {
        quotes: Rows,
    },
    EndOfTurn,
    /// The model goes on to write another turn: its own, or another speaker's.
    NextTurn {
        is_own: bool,
    },
    /// The model makes up a tool's result.
    Result,
}

/// A call whose body is tags, or JSON or bare text before a closing tag.
#[derive(Debug)]
pub struct TagsOpening {
    pub name: Span,
    pub naming: Naming,
    /// The tag whose closing tag ends the call. Without one, its wrapper's closer does.
    pub head: Option<Head>,
    /// That tag, when it may have attributes.
    pub tag: Option<Tag>,
    pub body: usize,
    /// What was wrong with the opening.
    pub issue: Option<Box<Issue>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// `<read_file>`
    TagName,
    /// `<invoke name="read_file">` or `<function=read_file>`
    Attribute,
    /// `<name>read_file</name>`, at this span inside the innermost wrapper.
    Child(Span),
    /// The first word inside the innermost wrapper, or a header's recipient.
    Word,
}

/// A call, or a list of calls, that is one JSON or Python value.
#[derive(Debug)]
pub struct JsonOpening {
    /// With a name, the value is the arguments. Without, it holds the name too.
    pub name: Option<Span>,
    pub body: usize,
    pub grammar: Grammar,
    /// What closes the fence or the `print(` that stands before the value.
    pub closer: &'static str,
    /// Nothing but its place in the reply says that it is a call.
    pub is_unmarked: bool,
    pub issue: Option<Box<Issue>>,
}

impl TagsOpening {
    pub(super) fn new(name: Span, naming: Naming, head: Option<Head>, body: usize) -> Self {
        Self { name, naming, head, tag: None, body, issue: None }
    }
}

impl JsonOpening {
    pub(super) fn new(name: Option<Span>, body: usize, grammar: Grammar, closer: &'static str) -> Self {
        Self { name, body, grammar, closer, is_unmarked: false, issue: None }
    }
}

impl Marker {
    /// A message in which calls run.
    pub(super) const MESSAGE: Self = Self::Message { quotes: Rows::NONE };
}

/// The issue for a marker that is missing or altered, with the text that mends it.
pub(super) fn damaged(span: Span, fix: &str) -> Issue {
    Issue::new(Code::DamagedMarker, span).fix(fix)
}

impl Lexer<'_> {
    pub fn opening(&self, place: &Place, position: &Position) -> Scan<Option<Opening>> {
        let wrapper = position.wrapper.as_ref();
        let opened = match (place.mark, wrapper) {
            _ if place.is(Role::Header) => return self.header(place),
            (Mark::Tag(head @ Head { closing: false, .. }), _) => self.tag_opening(place, head, position)?,
            (_, Some(Wrapper { recipient: Some(_), .. })) => None,
            (Mark::Byte(_), Some(wrapper)) => self.wrapped_body(place, wrapper)?,
            (Mark::Token(_), Some(wrapper)) if place.is(Role::Name) => self.wrapped_body(place, wrapper)?,
            (Mark::Byte(_), None) => self.bare_body(place, position.starts_reply)?,
            (Mark::Token(_), None) if place.is(Role::Separator) => self.unopened_id(self.id_before(place.at), place)?,
            _ => None,
        };
        match (opened, wrapper) {
            (None, Some(header @ Wrapper { recipient: Some(name), .. })) => {
                Ok(self.addressed_body(place, header, *name))
            }
            (None, _) => self.marker(place),
            (opened, _) => Ok(opened),
        }
    }

    /// Whether a call that is marked starts at `place`.
    pub fn starts_call(&self, place: &Place) -> Scan<bool> {
        let opening = self.opening(place, &Position::default())?;
        Ok(matches!(opening, Some(Opening::Tags(..) | Opening::Header(..)))
            || self.wrapper(place)?.is_some_and(|wrapper| wrapper.explicit))
    }

    fn marker(&self, place: &Place) -> Scan<Option<Opening>> {
        let marker = match () {
            () if place.is_ordinary() || place.opens(Role::Wrapper) => return Ok(None),
            () if place.opens(Role::Reasoning) => Marker::Reasoning(place.family()),
            () if place.is(Role::Section) && place.is(Role::Answer) => Marker::Message { quotes: Rows::ALL },
            () if place.is(Role::Section) || place.is(Role::Speaker) => Marker::MESSAGE,
            () if place.closes(Role::Reasoning) => Marker::ReasoningEnd,
            () if place.is(Role::Result) => Marker::Result,
            () if place.is(Role::NextTurn) => Marker::NextTurn { is_own: false },
            () if place.ends_turn() => Marker::EndOfTurn,
            () => return Ok(None),
        };
        let Some(span) = self.span(place)? else { return Ok(None) };
        if place.is(Role::EndOfReply) && !self.only_ends_follow(span.end())? {
            return Ok(None);
        }
        let (marker, end) = if place.is(Role::Speaker) { self.speaker(span.end())? } else { (marker, span.end()) };
        Ok(Some(Opening::Marker(marker, end)))
    }

    /// After `<|im_start|>`, a role starts a turn. Without one, the model's own goes on.
    fn speaker(&self, at: usize) -> Scan<(Marker, usize)> {
        for &(part, marker) in PARTS_OF_A_TURN {
            if let Some(end) = self.source.eat(at, part)? {
                return Ok((marker, end));
            }
        }
        let word = self.source.word(at)?;
        let is_own = spells_any(self.source, word, OWN_SPEAKERS);
        if is_own || spells_any(self.source, word, OTHER_SPEAKERS) {
            return Ok((Marker::NextTurn { is_own }, word.end()));
        }
        // A word between two markers is no text: Inkling repeats the tool's name there.
        Ok((Marker::MESSAGE, if self.place(word.end())?.opens(Role::Wrapper) { word.end() } else { at }))
    }
}
