//! The hook for Harmony and its relatives, whose messages start with a header that names a channel and a recipient:
//! `<|start|>assistant<|channel|>commentary to=functions.get_weather <|constrain|>json<|message|>`.

use super::markers::Fixed;
use super::{
    DialectId, Family, Lexer, Mark, Marker, Opening, Place, Role, Rows, Wrapper, is_reasoning_word, named, spells,
    spells_any,
};
use crate::issue::{Code, Issue};
use crate::scan::{END, Scan, Span};
use crate::vocabulary::HEADER_WORDS;

pub(super) const NAMESPACE: &str = "functions.";
const MAX_HEADER: usize = 512;

impl Lexer<'_> {
    /// What the header at `start` opens.
    pub(super) fn header(&self, start: &Place) -> Scan<Option<Opening>> {
        let source = self.source;
        let (mut place, mut recipient, mut is_damaged) = (*start, None, false);
        let (mut has_channel, mut is_analysis, mut is_final, mut has_tokens) = (false, false, false, false);
        // Where the first stray word or sign stands. Hosted models write such noise in place of the tokens.
        let mut stray = None;
        let (body, is_whole) = loop {
            if place.at > start.at + MAX_HEADER {
                return Ok(None);
            }
            if let Mark::Token(end) = place.mark
                && place.is(Role::Header)
                && !place.is(Role::Phrase)
            {
                if spells(source, place.stem, "message") {
                    break (end, true);
                }
                (has_tokens, has_channel) = (true, has_channel || spells(source, place.stem, "channel"));
                place = self.place_after(end)?;
                continue;
            }
            if place.is_byte(&[END]) || place.is_byte(b"{") && recipient.is_some() {
                break (place.at, false);
            }
            if !has_tokens && stray.is_some_and(|stray| !source.is_one_line(Span::new(stray, place.at))) {
                return Ok(None);
            }
            // `to=functions.git_status <|constran|>json`
            let names_tool = recipient.is_some_and(|name| self.is_tool(self.name_in(name)));
            if let Mark::Token(end) = place.mark
                && names_tool
                && place.meaning.id == Fixed::Unknown as usize
            {
                (is_damaged, place) = (true, self.place_after(end)?);
                continue;
            }
            let mut word = self.bare_name(place.at)?;
            if word.is_empty() {
                if names_tool && (source.eat(place.at, "<|")?.is_some() || has_tokens && place.is_byte(b"<")) {
                    break (place.at, false);
                }
                if !names_tool || !matches!(place.mark, Mark::Byte(_)) || place.is_byte(b"`<") {
                    return Ok(None);
                }
                word = Span::new(place.at, place.at + 1);
            }
            if spells(source, word, "to") && source.peek(word.end())? == b'=' {
                word = *recipient.insert(self.bare_name(word.end() + 1)?);
            } else if place.at == start.at && source.bytes(word).starts_with(b"assistantfinal") {
                return Ok(None);
            } else if recipient.is_some() && !spells_any(source, word, HEADER_WORDS) {
                stray = stray.or(Some(place.at));
            }
            is_analysis |= spells(source, word, "analysis") || has_channel && is_reasoning_word(source.bytes(word));
            is_final |= spells(source, word, "final");
            place = self.place_after(word.end())?;
        };
        // With no token, `to=` is a header only before a tool.
        let is_tool = |name: Span| source.bytes(name).starts_with(NAMESPACE.as_bytes()) || self.is_tool(name);
        if !is_whole && !has_tokens {
            // After stray words, or in a sentence, only JSON shows that it is no mention.
            let is_doubtful = stray.is_some() || recipient.is_some_and(|name| source.bytes(name).ends_with(b"."));
            let has_json =
                source.peek(body)? == b'{' && b"\"'}\xFF".contains(&source.peek(source.skip_space(body + 1)?)?);
            if !recipient.is_some_and(is_tool)
                || is_doubtful && !has_json && (stray.is_some() || !source.starts_line(start.at))
            {
                return Ok(None);
            }
        }
        let is_for =
            |words: &[&str]| recipient.is_some_and(|name| spells_any(source, name, words) && !self.is_tool(name));
        let reasoning = Marker::Reasoning(Fixed::Header as Family);
        let marker = match recipient {
            _ if is_for(&["assistant"]) => Marker::Result,
            _ if is_for(&["self", "developer"]) => reasoning,
            // Muse quotes its own markup to the user, and never calls with it there.
            _ if is_for(&["user", "commentary"]) => {
                Marker::Message { quotes: named("invoke").map_or(Rows::NONE, Rows::one) }
            }
            Some(recipient) => {
                let span = Span::new(start.at, body);
                // Such noise is in other scripts. Stray ASCII may be a sentence about a call, or a log's line.
                let may_be_prose = !has_tokens && stray.is_some_and(|at| source.bytes(Span::new(at, body)).is_ascii());
                let code = if may_be_prose { Code::UnreadableCall } else { Code::DamagedMarker };
                let issue = (is_damaged || !is_whole).then(|| Box::new(Issue::new(code, span)));
                return Ok(Some(Opening::Header(Wrapper::header(span, self.name_in(recipient)), issue)));
            }
            None if is_analysis || is_whole && has_tokens && !has_channel => reasoning,
            None => Marker::Message { quotes: if is_final { Rows::ALL } else { Rows::NONE } },
        };
        Ok(Some(Opening::Marker(marker, body)))
    }

    /// The tool's name, less the words that run into it when tokens are removed.
    fn name_in(&self, recipient: Span) -> Span {
        let source = self.source;
        let prefix = if source.bytes(recipient).starts_with(NAMESPACE.as_bytes()) { NAMESPACE.len() } else { 0 };
        let name = Span::new(recipient.start() + prefix, recipient.end());
        let without = |glued: &str| {
            source.bytes(name).ends_with(glued.as_bytes()).then(|| Span::new(name.start(), name.end() - glued.len()))
        };
        let mut names = ["", "json", "commentary", "commentaryjson"].into_iter().filter_map(without);
        names.find(|&name| self.is_tool(name)).unwrap_or(name)
    }

    /// Whether the reply starts with an `analysis` that has lost its token, and the next message starts at `place`.
    pub fn ends_bare_analysis(&self, place: &Place) -> bool {
        place.is(Role::Header)
            && self.source.shadow()[..place.at].starts_with(b"analysis")
            && (spells_any(self.source, place.stem, &["start", "channel"])
                || self.source.bytes(place.stem).starts_with(b"assistant"))
    }

    pub fn has_header(&self, id: DialectId) -> bool {
        self.markers.meaning(Fixed::Header as usize).rows.contains(id)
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
