//! A place where markup may start, lexed once for all the dialects, and the small readers that they share.

use super::Wrapper;
use crate::scan::{Head, MAX_NAME, Scan, Source, Span, TagKind, is_space, utf16};
use crate::schema::Tools;

#[derive(Clone, Copy, Debug)]
pub enum Mark {
    Tag(Head),
    /// A special token such as `<|call|>`: its inside, and the offset after it.
    Token(Span, usize),
    Byte(u8),
}

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub source: &'a Source<'a>,
    pub tools: &'a Tools,
    /// Whether an unknown `snake_case` element with child elements is a call.
    pub unlisted_tools: bool,
    pub at: usize,
    pub mark: Mark,
    /// The wrapper that directly holds this place.
    pub wrapper: Option<Wrapper>,
}

/// Whether the text at `span` is the lower-case `word`, in any case and with `-` or `▁` for `_`.
pub fn spells(source: &Source, span: Span, word: &str) -> bool {
    let same = |(&unit, letter): (&u16, u8)| match u8::try_from(unit) {
        Ok(b'-') => letter == b'_',
        Ok(byte) => byte.to_ascii_lowercase() == letter,
        Err(_) => unit == 0x2581 && letter == b'_',
    };
    span.len() == word.len() && source.units(span).iter().zip(word.bytes()).all(same)
}

pub fn spells_any(source: &Source, span: Span, words: &[&str]) -> bool {
    words.iter().any(|word| spells(source, span, word))
}

/// The closing tag for `head`, under `name`.
pub fn closing_tag(source: &Source, head: &Head, name: &[u16]) -> Vec<u16> {
    if source.follows_token(head.name) {
        return [&utf16("<|close|>"), name, &utf16("<|sep|>")].concat();
    }
    let marker = source.units(Span::new(head.start + 1, head.name.start()));
    [utf16("</").as_slice(), if head.marked { marker } else { &[] }, name, &utf16(">")].concat()
}

/// The name that a tag such as `<invoke name="x">` or `<parameter=x>` gives.
pub struct Label {
    pub name: Span,
    /// The offset after the tag.
    pub end: usize,
    pub self_closing: bool,
    /// The name follows the tag's own name with just an `=`.
    pub assigned: bool,
}

impl<'a> Place<'a> {
    pub fn new(source: &'a Source<'a>, tools: &'a Tools, unlisted_tools: bool, at: usize) -> Scan<Self> {
        let mut mark = Mark::Byte(source.peek(at)?);
        if matches!(mark, Mark::Byte(b'<')) {
            if let Some(head) = source.head(at)? {
                mark = Mark::Tag(head);
            } else if let Some((inside, end)) = source.token(at)? {
                mark = Mark::Token(inside, end);
            }
        }
        Ok(Self { source, tools, unlisted_tools, at, mark, wrapper: None })
    }

    /// The next place from `at` that is not a space.
    pub fn after(&self, at: usize) -> Scan<Self> {
        Self::new(self.source, self.tools, self.unlisted_tools, self.source.skip_space(at)?)
    }

    pub fn is_byte(&self, bytes: &[u8]) -> bool {
        matches!(self.mark, Mark::Byte(byte) if bytes.contains(&byte))
    }

    /// The opening tag here, if it has one of these names.
    pub fn opens(&self, words: &[&str]) -> Option<Head> {
        let Mark::Tag(head) = self.mark else { return None };
        (!head.closing && spells_any(self.source, head.name, words)).then_some(head)
    }

    /// The whole tag here, if it is of this kind and has one of these names.
    pub fn tag(&self, kind: TagKind, words: &[&str]) -> Scan<Option<Span>> {
        match self.mark {
            Mark::Tag(head) if spells_any(self.source, head.name, words) => {
                Ok(self.source.finish_tag(head)?.filter(|tag| tag.kind == kind).map(|tag| tag.span))
            }
            _ => Ok(None),
        }
    }

    /// The offset after the token here, if it has one of these names.
    pub fn token(&self, words: &[&str]) -> Option<usize> {
        let Mark::Token(inside, end) = self.mark else { return None };
        spells_any(self.source, inside, words).then_some(end)
    }

    /// The offset after the bracketed marker here, such as `[ARGS]`.
    pub fn bracketed(&self, marker: &str) -> Scan<Option<usize>> {
        if self.is_byte(b"[") { self.source.eat(self.at, marker) } else { Ok(None) }
    }

    pub fn is_tool(&self, name: Span) -> bool {
        self.tools.find(self.source.units(name)).is_some()
    }

    /// A tool's name as it stands outside tags, where it may hold any sign that starts no markup.
    pub fn bare_name(&self, at: usize) -> Scan<Span> {
        let is_markup = |unit| u8::try_from(unit).is_ok_and(|byte| b"<>[]{}()\"'`=,".contains(&byte));
        Ok(Span::new(at, self.source.up_to(at + MAX_NAME).skip(at, |unit| !is_space(unit) && !is_markup(unit))?))
    }

    /// The offset of the JSON here, past the opening of a code fence if there is one.
    pub fn json_start(&self) -> Scan<Option<usize>> {
        let mut at = self.at;
        if let Some(ticks) = self.source.eat(at, "```")? {
            at = self.source.skip_space(self.source.word(ticks)?.end())?;
        }
        Ok(matches!(self.source.peek(at)?, b'{' | b'[').then_some(at))
    }

    /// Reads `<word name="x">`, `<word=x>` and their odd quotings.
    pub fn label(&self, head: Head) -> Scan<Option<Label>> {
        let source = self.source;
        let assigned = source.peek(source.skip_space(head.name.end())?)? == b'=';
        if !assigned && let Some(tag) = source.finish_tag(head)? {
            let named = source.attributes(&tag).find(|attribute| spells(source, attribute.name, "name"));
            let Some(name) = named.and_then(|attribute| attribute.value) else { return Ok(None) };
            if !source.bytes(name).iter().any(|byte| matches!(byte, b'<' | b'>' | b'\\'))
                && !is_quote(source.unit(name.start())?)
            {
                let self_closing = tag.kind == TagKind::SelfClosing;
                return Ok(Some(Label { name: source.trim(name), end: tag.span.end(), self_closing, assigned }));
            }
        }
        let padding = |unit| is_quote(unit) || matches!(unit, 0x20 | 0x5C);
        let at = source.skip_space(head.name.end())?;
        let at = source.skip_space(source.eat(at, "name")?.unwrap_or(at))?;
        let Some(at) = source.eat(at, "=")? else { return Ok(None) };
        let start = source.skip(at, padding)?;
        let name = self.bare_name(start)?;
        let self_closing = source.eat(name.end().max(start + 1) - 1, "/>")?.is_some();
        let kept = source
            .units(name)
            .iter()
            .take_while(|&&unit| !padding(unit))
            .count()
            .min(name.len().saturating_sub(self_closing.into()));
        let end = source.eat(source.skip(name.end(), padding)?, ">")?.filter(|_| kept > 0);
        Ok(end.map(|end| Label { name: Span::new(start, start + kept), end, self_closing, assigned }))
    }
}

fn is_quote(unit: u16) -> bool {
    matches!(unit, 0x22 | 0x27 | 0x2018 | 0x2019 | 0x201C | 0x201D)
}
