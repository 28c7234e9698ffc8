//! The hook for Harmony and its relatives, whose messages start with a header that names a channel and a recipient:
//! `<|start|>assistant<|channel|>commentary to=functions.get_weather <|constrain|>json<|message|>`.

use super::markers::Fixed;
use super::{Closing, DialectId, Family, JsonOpening, Lexer, Mark, Marker, Naming, Opening, Place, Role, Rows};
use super::{TagsOpening, Wrapper};
use crate::issue::{Code, Issue};
use crate::scan::json::Grammar;
use crate::scan::{END, Scan, Span};
use crate::vocabulary::{GLUED_HEADER_WORDS, HEADER_STARTS, HEADER_WORDS, is_reasoning_word, spells, spells_any};

pub(super) const NAMESPACE: &str = "functions.";
/// The header of the answer, once a server has removed its tokens.
const BARE_FINAL: &[u8] = b"assistantfinal";
const MAX_HEADER: usize = 512;

#[derive(Default)]
struct Header {
    recipient: Option<Span>,
    channel: Option<Span>,
    /// The first stray word or sign. Hosted models write such noise in place of the tokens.
    stray: Option<usize>,
    has_tokens: bool,
    /// Whether it ends in `<|message|>`.
    is_whole: bool,
    end: usize,
}

impl Lexer<'_> {
    /// What the header at `start` opens.
    pub(super) fn header(&self, start: &Place) -> Scan<Option<Opening>> {
        let Some(header) = self.read_header(start)? else { return Ok(None) };
        let (source, span) = (self.source, Span::new(start.at, header.end));
        if !header.has_tokens && !self.is_bare_header(start, &header)? {
            return Ok(None);
        }
        let channel = header.channel.map_or(&[][..], |channel| source.bytes(channel));
        let reasoning = Marker::Reasoning(Fixed::Header as Family);
        let marker = match header.recipient.map(|name| (name, source.bytes(name))) {
            Some((name, b"assistant")) if !self.is_tool(name) => Marker::Result,
            Some((name, b"self" | b"developer")) if !self.is_tool(name) => reasoning,
            // Muse quotes its own markup to the user, and never calls with it there.
            Some((name, b"user" | b"commentary")) if !self.is_tool(name) => {
                Marker::Message { quotes: super::named("invoke").map_or(Rows::NONE, Rows::one) }
            }
            Some((name, _)) => {
                // The noise is in other scripts. Stray ASCII may be a sentence about a call, or a log's line.
                let is_ascii = |stray| !header.has_tokens && source.bytes(Span::new(stray, span.end())).is_ascii();
                let code = if header.stray.is_some_and(is_ascii) { Code::UnreadableCall } else { Code::DamagedMarker };
                let (recipient, meaning) = (Some(self.name_in(name)), Fixed::Header as usize);
                let wrapper = Wrapper {
                    span,
                    recipient,
                    explicit: true,
                    closing: Closing::Expected,
                    meaning,
                    ..Wrapper::default()
                };
                return Ok(Some(Opening::Header(
                    wrapper,
                    (!header.is_whole).then(|| Box::new(Issue::new(code, span))),
                )));
            }
            None if channel == b"final" => Marker::Message { quotes: Rows::ALL },
            None if channel == b"analysis" || is_reasoning_word(channel) => reasoning,
            None => Marker::MESSAGE,
        };
        Ok(Some(Opening::Marker(marker, header.end)))
    }

    fn read_header(&self, start: &Place) -> Scan<Option<Header>> {
        let (source, mut place, mut header) = (self.source, *start, Header::default());
        while !(place.is_byte(&[END]) || place.is_byte(b"{") && header.recipient.is_some()) {
            let has_left_line = |stray| !header.has_tokens && !source.is_one_line(Span::new(stray, place.at));
            if place.at > start.at + MAX_HEADER || header.stray.is_some_and(has_left_line) {
                return Ok(None);
            }
            let mut word = self.bare_name(place.at)?;
            if place.is(Role::Header)
                && !place.is(Role::Phrase)
                && let Mark::Token(end) = place.mark
            {
                if spells(source, place.stem, "message") {
                    return Ok(Some(Header { is_whole: true, end, ..header }));
                }
                (header.has_tokens, word) = (true, Span::at(end));
                if spells(source, place.stem, "channel") {
                    header.channel = Some(self.bare_name(source.skip_space(end)?)?);
                }
            } else if let Some(name) = source.eat(place.at, "to=")? {
                word = *header.recipient.insert(self.bare_name(name)?);
            } else if word.is_empty() {
                let names_tool = header.recipient.is_some_and(|name| self.is_tool(self.name_in(name)));
                if names_tool
                    && source.peek(place.at)? == b'<'
                    && (header.has_tokens || source.peek(place.at + 1)? == b'|')
                {
                    break;
                } else if !names_tool || !matches!(place.mark, Mark::Byte(sign) if !b"`<".contains(&sign)) {
                    return Ok(None);
                }
                (header.stray, word) = (header.stray.or(Some(place.at)), Span::at(place.at + 1));
            } else if source.bytes(word).starts_with(BARE_FINAL) {
                return Ok(None);
            } else if header.recipient.is_some() && !spells_any(source, word, HEADER_WORDS) {
                header.stray = header.stray.or(Some(place.at));
            }
            place = self.place_after(word.end())?;
        }
        Ok(Some(Header { end: place.at, ..header }))
    }

    /// With no token, `to=` is a header only before a tool. After stray words or a full stop, only before its JSON.
    fn is_bare_header(&self, start: &Place, header: &Header) -> Scan<bool> {
        let source = self.source;
        let Some(name) = header.recipient.filter(|_| !header.is_whole) else { return Ok(header.is_whole) };
        let may_be_prose =
            header.stray.is_some() || source.bytes(name).ends_with(b".") && !source.starts_line(start.at);
        let has_json = source.peek(header.end)? == b'{' && self.place_after(header.end + 1)?.is_byte(b"\"'}\xFF");
        Ok((source.bytes(name).starts_with(NAMESPACE.as_bytes()) || self.is_tool(name)) && (has_json || !may_be_prose))
    }

    /// The tool's name, less the words that run into it when tokens are removed.
    fn name_in(&self, recipient: Span) -> Span {
        let source = self.source;
        let prefix = if source.bytes(recipient).starts_with(NAMESPACE.as_bytes()) { NAMESPACE.len() } else { 0 };
        let name = Span::new(recipient.start() + prefix, recipient.end());
        let without = |glued: &str| {
            source.bytes(name).ends_with(glued.as_bytes()).then(|| Span::new(name.start(), name.end() - glued.len()))
        };
        let mut names = [""].iter().chain(GLUED_HEADER_WORDS).copied().filter_map(without);
        names.find(|&name| self.is_tool(name)).unwrap_or(name)
    }

    /// What follows a header that names a tool: its arguments, unless a wrapper opens there.
    pub(super) fn addressed_body(&self, place: &Place, header: &Wrapper, name: Span) -> Option<Opening> {
        let (rows, kinds, body) = (self.meaning_of(header).rows, &self.markers.rows, header.span.end());
        if place.head().is_none() && !self.source.bytes(header.span).ends_with(b"xml<|message|>") {
            return Some(Opening::Json(
                rows.and(kinds.json),
                JsonOpening::new(Some(name), body, Grammar::Repairing, ""),
            ));
        }
        let call = TagsOpening::new(name, Naming::Word, None, body);
        (!place.opens(Role::Wrapper)).then(|| Opening::Tags(rows.and(kinds.name_then_tags), call))
    }

    /// Whether the reply starts with an `analysis` that has lost its token, and the next message starts at `place`.
    pub fn ends_bare_analysis(&self, place: &Place) -> Scan<bool> {
        Ok(place.is(Role::Header)
            && self.source.shadow()[..place.at].starts_with(b"analysis")
            && (place.is(Role::Phrase) || spells_any(self.source, place.stem, HEADER_STARTS))
            && (self.source.bytes(place.stem) != b"to=" || self.header(place)?.is_some()))
    }

    pub fn starts_bare_answer(&self, token: Span) -> bool {
        self.source.bytes(token) == BARE_FINAL
    }

    pub fn has_header(&self, id: DialectId) -> bool {
        self.markers.fixed(Fixed::Header).rows.contains(id)
    }

    /// Whether this is the token that only a call's message ends in.
    pub fn is_call_token(&self, place: &Place) -> bool {
        place.is(Role::Section) && spells(self.source, place.stem, "call")
    }

    /// Whether a header that addresses the user, or the end of a message, ends reasoning of this family.
    pub fn is_ended_by_messages(family: Family) -> bool {
        family == Fixed::Header as Family || family == Fixed::UnknownReasoning as Family
    }
}
