//! Finds what stands at one offset of a reply: a tag, a token, a literal marker or none of them.

use super::markers::{Fixed, Meaning, Notation};
use super::{Mark, Markers, Place, Role};
use crate::scan::{END, Head, MAX_NAME, Scan, Source, Span, is_bar, is_name_unit, is_space};
use crate::schema::{Tools, same_name};
use crate::vocabulary::{CALL_WORDS, CLOSING_WORDS, REASONING_WORDS, RESULT_WORDS, says};

const MAX_TOKEN: usize = 64;
const MAX_AFFIX: usize = 32;

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    pub source: &'a Source<'a>,
    pub markers: &'a Markers,
    pub tools: &'a Tools,
}

impl<'a> Lexer<'a> {
    #[inline]
    pub fn place(&self, at: usize) -> Scan<Place<'a>> {
        let byte = self.source.peek(at)?;
        for literal in self.markers.literals(self.source, at) {
            let Some(end) = self.eat_literal(at, &literal.text)? else { continue };
            if !literal.is(Role::Bracket) {
                return Ok(Place::new(at, Mark::Token(end), literal, Span::new(at, end)));
            }
            if let Some(head) = self.marked_head(at, literal.roles == Role::Bracket.closing(), end)? {
                return Ok(self.tag_place(head));
            }
        }
        if byte == b'<' {
            let head = self.source.head(at)?;
            if let Some(head) = head
                && let sign = self.source.peek(head.name.end())?
                && (sign == b'>' || matches!(sign, b' ' | b'=') && !self.tools.has_odd_names())
            {
                return Ok(self.tag_place(head));
            }
            if let Some(place) = self.token(at)? {
                return Ok(place);
            }
            if let Some(head) = self.unusual_head(at, head)?.or(head) {
                return Ok(self.tag_place(head));
            }
        }
        Ok(Place::new(at, Mark::Byte(byte), self.markers.fixed(Fixed::Nothing), Span::at(at)))
    }

    /// The start of the tag at `at`, without a look at what it means.
    #[inline]
    pub fn head(&self, at: usize) -> Scan<Option<Head>> {
        if let Some(head) = self.bare_head(at)? {
            return Ok(Some(head));
        }
        if self.source.eat(at, "</")?.is_none() {
            return Ok(self.place(at)?.head());
        }
        let plain = self.source.head(at)?;
        Ok(self.unusual_head(at, plain)?.or(plain))
    }

    /// The same, if the tag is only a name in `<` and `>`.
    #[inline]
    pub fn bare_head(&self, at: usize) -> Scan<Option<Head>> {
        let head = if self.source.peek(at)? == b'<' { self.source.head(at)? } else { None };
        Ok(match head {
            Some(head) if self.source.peek(head.name.end())? == b'>' => Some(head),
            _ => None,
        })
    }

    /// The next place from `at` that is not a space.
    pub fn place_after(&self, at: usize) -> Scan<Place<'a>> {
        self.place(self.source.skip_space(at)?)
    }

    /// The same lexer over `source`, which is this one's text ended earlier or later.
    pub fn over<'b>(&self, source: &'b Source<'b>) -> Lexer<'b>
    where
        'a: 'b,
    {
        Lexer { source, markers: self.markers, tools: self.tools }
    }

    /// The words of a phrase may carry a step's number: `Action 2:`.
    #[inline]
    fn eat_literal(&self, mut at: usize, text: &[u16]) -> Scan<Option<usize>> {
        let is_numbered = text.last() == Some(&b':'.into());
        for &expected in text {
            if is_numbered && matches!(expected, 0x20 | 0x3A) && self.source.peek(at)? == b' ' {
                let end = self.source.up_to(at + 4).skip(at + 1, |unit| (0x30..=0x39).contains(&unit))?;
                at = if end > at + 1 { end } else { at };
            }
            if self.source.unit(at)? != expected {
                return Ok(None);
            }
            at += 1;
        }
        Ok(Some(at))
    }

    fn marked_head(&self, start: usize, closing: bool, name_start: usize) -> Scan<Option<Head>> {
        let word = self.source.word(name_start)?;
        let is_usual = !self.tools.has_odd_names() && self.source.peek(word.end())? != b'\\';
        let name = if is_usual { word } else { self.declared_name(name_start)?.unwrap_or(word) };
        Ok((!name.is_empty()).then_some(Head { start, closing, name, marked: true, spaced: false }))
    }

    /// A tag that the plain lexer reads otherwise or not at all: `<｜DSML｜invoke`, `<ifm|think`, `<fs/read` or `<0`.
    #[cold]
    fn unusual_head(&self, start: usize, plain: Option<Head>) -> Scan<Option<Head>> {
        let near = self.source.up_to(start + MAX_NAME);
        let mut at = near.skip_space(start + 1)?;
        let closing = near.peek(at)? == b'/';
        at = if closing { near.skip_space(at + 1)? } else { at };
        let spaced = at > start + 1 + usize::from(closing);
        if !spaced && let Some(name) = self.declared_name(at)? {
            return Ok(Some(Head { start, closing, name, marked: false, spaced }));
        }
        let is_padding = |unit| is_bar(unit) || unit == u16::from(b' ');
        let vendor = match plain {
            Some(head) if is_bar(near.unit(head.name.end())?) => head.name,
            None if is_bar(near.unit(at)?) => near.word(near.skip(at, is_padding)?)?,
            _ => return Ok(None),
        };
        let head = self.marked_head(start, closing, near.skip(vendor.end(), is_padding)?)?;
        // `f <| x y` is code. With a known word, it is a tag.
        Ok(head
            .filter(|&head| self.markers.word(Notation::Tag, near.units(head.name)).is_some())
            .map(|head| Head { spaced, ..head }))
    }

    /// A name that is no word, and is a tag's all the same: one that a tool declares, or an item's index.
    pub(super) fn declared_name(&self, at: usize) -> Scan<Option<Span>> {
        let near = self.source.up_to(at + MAX_NAME);
        let digits = near.skip(at, |unit| (0x30..=0x39).contains(&unit))?;
        if digits > at && near.peek(digits)? == b'>' {
            return Ok(Some(Span::new(at, digits)));
        }
        if !self.tools.has_odd_names() && near.peek(near.word(at)?.end())? != b'\\' {
            return Ok(None);
        }
        let is_name = |unit| !matches!(unit, 0x0A | 0x22 | 0x3C | 0x3E);
        let first_word = near.skip(at, |unit| is_name(unit) && !is_space(unit))?;
        for end in [near.skip(first_word, is_name)?, first_word] {
            let name = Span::new(at, end - usize::from(end > at && near.eat(end - 1, "/>")?.is_some()));
            if !name.is_empty() && self.tools.declares(near.units(name)) {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    #[inline]
    fn tag_place(&self, mut head: Head) -> Place<'a> {
        let name = self.source.units(head.name);
        let bracketed = self.brackets(&head).and_then(|_| self.markers.word(Notation::Bracketed, name));
        let (meaning, mut stem) = (bracketed.or_else(|| self.markers.word(Notation::Tag, name)))
            .map(|meaning| (meaning, head.name))
            .or_else(|| self.without_affix(Notation::Tag, head.name).filter(|_| !self.tools.declares(name)))
            .unwrap_or((self.markers.fixed(Fixed::Nothing), head.name));
        // In `<tool: read>`, the colon assigns the name.
        if meaning.text.last() == Some(&b':'.into()) {
            stem = Span::new(stem.start(), stem.end() - 1);
            head.name = stem;
        }
        Place::new(head.start, Mark::Tag(head), meaning, stem)
    }

    /// A known word with a vendor's affix: `seed:think`, `think:opensource`, `longcat_think` or `ifm|im_end`.
    /// `<phone_call>` and `<|thought_end|>` have no vendor.
    #[inline]
    fn without_affix(&self, notation: Notation, name: Span) -> Option<(&'a Meaning, Span)> {
        let known = |start, end| {
            let meaning = self.markers.word(notation, self.source.units(Span::new(start, end)))?;
            (!meaning.is(Role::Everyday)).then_some((meaning, Span::new(start, end)))
        };
        name.range().zip(self.source.bytes(name)).take(MAX_AFFIX).find_map(|(at, sign)| match sign {
            b'|' | b'_' if *sign == b'|' || notation == Notation::Tag => known(at + 1, name.end()),
            b':' => (known(at + 1, name.end()).or_else(|| known(name.start(), at)))
                .or_else(|| known(name.start(), at + 1).filter(|_| self.is_tool(Span::new(at + 1, name.end())))),
            _ => None,
        })
    }

    /// `<|word|>`, `<|word>` or `<word|>`.
    fn token(&self, at: usize) -> Scan<Option<Place<'a>>> {
        let near = self.source.up_to(at + MAX_TOKEN);
        let start = near.bars(at + 1)?.unwrap_or(at + 1);
        let end = near.skip(start, |unit| is_bar(unit) || matches!(unit, 0x2F | 0x2581) || is_name_unit(unit))?;
        let inside = near.units(Span::new(start, end));
        let word = Span::new(start, end - inside.iter().rev().take_while(|&&unit| is_bar(unit)).count());
        // `<｜DSML｜invoke>` is a tag.
        let is_token = word.end() < end || start > at + 1 && !inside.iter().any(|&unit| is_bar(unit));
        if !is_token || word.is_empty() || near.peek(end)? != b'>' {
            return Ok(None);
        }
        let notation = Notation::Token(start > at + 1, word.end() < end);
        let (meaning, stem) = (self.markers.word(notation, near.units(word)).map(|meaning| (meaning, word)))
            .or_else(|| self.without_affix(notation, word))
            .unwrap_or_else(|| (self.markers.fixed(guess_meaning(near.bytes(word))), word));
        Ok(Some(Place::new(at, Mark::Token(end + 1), meaning, stem)))
    }

    pub fn is_tool(&self, name: Span) -> bool {
        self.tools.find(self.source.units(name)).is_some()
    }

    pub fn is_same_name(&self, a: Span, b: Span) -> bool {
        same_name(self.source.units(a), self.source.units(b))
    }

    /// A tool's name as it stands outside tags, where it may hold any sign that starts no markup.
    pub fn bare_name(&self, at: usize) -> Scan<Span> {
        let is_markup =
            |unit| matches!(unit, 0x22 | 0x27..=0x29 | 0x2C | 0x3C..=0x3E | 0x5B | 0x5D | 0x60 | 0x7B | 0x7D | 0x7E);
        Ok(Span::new(at, self.source.up_to(at + MAX_NAME).skip(at, |unit| !is_space(unit) && !is_markup(unit))?))
    }

    /// The offset of the JSON at `at`, past the opening of a code fence if there is one.
    pub fn json_start(&self, at: usize) -> Scan<Option<usize>> {
        let at = self.past_fence(at)?;
        Ok(matches!(self.source.peek(at)?, b'{' | b'[').then_some(at))
    }

    /// Where the content of the code fence at `at` starts, or else `at`.
    pub(super) fn past_fence(&self, at: usize) -> Scan<usize> {
        let Some(ticks) = self.source.eat(at, "```")? else { return Ok(at) };
        let label = self.source.skip(ticks, |unit| unit == u16::from(b'`'))?;
        self.source.skip_space(self.source.word(label)?.end())
    }

    /// Whether only spaces and tokens that end a turn stand between `at` and the end of the reply.
    pub fn only_ends_follow(&self, mut at: usize) -> Scan<bool> {
        for _ in 0..4 {
            let place = self.place_after(at)?;
            let Some(span) = self.span_if(&place, place.ends_turn())? else { return Ok(place.is_byte(&[END])) };
            at = span.end();
        }
        Ok(false)
    }

    /// Whether the reply ends inside a marker that opens a call, of which `least` units or more stand from `at`.
    pub fn ends_in_call_marker(&self, at: usize, least: usize) -> bool {
        let written = self.source.units(Span::new(at, self.source.len()));
        let word = written.rsplit(|&unit| is_bar(unit) || unit == 0x3C).next().unwrap_or_default();
        written.len() <= MAX_NAME
            && (written.len() > least + 1 && self.markers.starts_opener(written)
                || written[0] == 0x3C && word.len() >= least && self.markers.starts_opener(word))
    }
}

/// What a control token that no row lists does, by its word.
fn guess_meaning(word: &[u8]) -> Fixed {
    match (says(word, REASONING_WORDS), says(word, CALL_WORDS), says(word, CLOSING_WORDS)) {
        (true, _, true) => Fixed::UnknownReasoningEnd,
        (true, _, false) => Fixed::UnknownReasoning,
        (_, true, true) => Fixed::UnknownWrapperEnd,
        (_, true, false) if says(word, RESULT_WORDS) => Fixed::UnknownResult,
        (_, true, false) => Fixed::UnknownWrapper,
        _ => Fixed::Unknown,
    }
}
