//! The tag lexer. It reads one tag at a `<` and decides nothing about nesting.
//!
//! Outside a quoted value, a `<` or a loose quote ends the attempt. So at most three attempts (unquoted, in `"`,
//! in `'`) can cross any one unit, and trying every `<` of a text stays linear.

use super::{END, Scan, Source, Span, WIDE, is_space};

/// A longer name is not a name, which bounds the work for one `<`.
pub const MAX_NAME: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagKind {
    Open,
    Close,
    SelfClosing,
}

/// A tag up to the end of its name: enough to tell whether the rest is worth reading.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    pub start: usize,
    pub closing: bool,
    /// Letters of any script, digits, `_`, `-`, `.` and `:`. It starts with a letter or `_`.
    pub name: Span,
    /// The name follows the `｜DSML｜` marker, or Kimi K3's `<|open|>` or `<|close|>`.
    pub marked: bool,
    /// Spaces stand before the name.
    pub spaced: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Tag {
    pub kind: TagKind,
    pub span: Span,
    pub name: Span,
    /// Between the name and the `>` or `/>`; empty when there are none.
    pub attributes: Span,
    pub marked: bool,
    /// It has spaces that a tidy tag would not have.
    pub spaced: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub name: Span,
    /// Without its quotes, entities not decoded. `None` for a bare attribute.
    pub value: Option<Span>,
}

fn is_bar(unit: u16) -> bool {
    matches!(unit, 0x7C | 0xFF5C | 0x2016)
}

/// Which shadow bytes are ASCII that a name may hold.
const ASCII_NAME_UNITS: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b':');
        byte += 1;
    }
    table
};

#[inline]
fn is_name_unit(unit: u16) -> bool {
    match ASCII_NAME_UNITS[..128].get(usize::from(unit)) {
        Some(&is_name) => is_name,
        None => char::from_u32(unit.into()).is_some_and(char::is_alphanumeric),
    }
}

impl Source<'_> {
    /// The run of name characters at `at`: empty if there is none, or it is too long.
    #[inline]
    pub fn word(&self, at: usize) -> Scan<Span> {
        let near = self.up_to(at + MAX_NAME + 1);
        let rest = near.shadow().get(at..).unwrap_or_default();
        let ascii = rest.iter().take_while(|&&byte| ASCII_NAME_UNITS[usize::from(byte)]).count();
        let end = if near.peek(at + ascii)? == WIDE { near.skip(at + ascii, is_name_unit)? } else { at + ascii };
        Ok(Span::new(at, if end - at > MAX_NAME { at } else { end }))
    }

    /// The offset after the bars (`|`, `｜` or `‖`) at `at`, if there are any.
    pub fn bars(&self, at: usize) -> Scan<Option<usize>> {
        let end = self.up_to(at + 4).skip(at, is_bar)?;
        Ok((end > at).then_some(end))
    }

    /// The start of the tag whose `<` is at `start`.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a head that is returned through memory stalls its reader")]
    pub fn head(&self, start: usize) -> Scan<Option<Head>> {
        let mut at = self.skip_space(start + 1)?;
        let mut closing = self.peek(at)? == b'/';
        if closing {
            at = self.skip_space(at + 1)?;
        }
        let spaced = at > start + 1 + usize::from(closing);
        let marked = is_bar(self.unit(at)?);
        if marked {
            let Some((after, closes)) = self.marker(start, at)? else { return Ok(None) };
            (at, closing) = (after, closing || closes);
        }
        if matches!(self.peek(at)?, b'0'..=b'9' | b'-' | b'.' | b':') {
            return Ok(None);
        }
        let name = self.word(at)?;
        Ok((!name.is_empty()).then_some(Head { start, closing, name, marked, spaced }))
    }

    /// The offset after the marker at `at`, and whether it makes the tag a closing one.
    #[cold]
    fn marker(&self, start: usize, at: usize) -> Scan<Option<(usize, bool)>> {
        for (token, closes) in [("<|open|>", false), ("<|close|>", true)] {
            if let Some(after) = self.eat(start, token)? {
                return Ok(Some((after, closes)));
            }
        }
        let padding = |unit| is_bar(unit) || unit == u16::from(b' ');
        let Some(at) = self.eat(self.skip(at, padding)?, "DSML")? else { return Ok(None) };
        Ok(Some((self.skip(at, padding)?, false)))
    }

    /// Whether the tag of this name starts with a token, and so ends with `<|sep|>`.
    pub fn follows_token(&self, name: Span) -> bool {
        self.shadow()[..name.start()].ends_with(b"|>")
    }

    /// The tag whose `<` is at `start`.
    #[inline]
    pub fn tag(&self, start: usize) -> Scan<Option<Tag>> {
        match self.head(start)? {
            Some(head) => self.finish_tag(head),
            None => Ok(None),
        }
    }

    /// The rest of the tag that starts with `head`.
    #[inline]
    pub fn finish_tag(&self, head: Head) -> Scan<Option<Tag>> {
        let mut last = head.name.end();
        loop {
            let at = self.skip_space(last)?;
            let paired = if head.closing { TagKind::Close } else { TagKind::Open };
            let (kind, end) = match self.peek(at)? {
                b'>' => (paired, at + 1),
                b'<' if self.follows_token(head.name) => match self.eat(at, "<|sep|>")? {
                    Some(end) => (paired, end),
                    None => return Ok(None),
                },
                _ if head.closing => return Ok(None),
                b'/' => match self.eat(self.skip_space(at + 1)?, ">")? {
                    Some(end) => (TagKind::SelfClosing, end),
                    None => return Ok(None),
                },
                _ => {
                    let Some((_, end)) = self.attribute(at)? else { return Ok(None) };
                    last = end;
                    continue;
                }
            };
            return Ok(Some(Tag {
                kind,
                span: Span::new(head.start, end),
                name: head.name,
                attributes: Span::new(head.name.end(), last),
                marked: head.marked,
                spaced: head.spaced || (at > last && kind != TagKind::SelfClosing),
            }));
        }
    }

    /// The attribute that starts at `at`, and the offset after it.
    pub fn attribute(&self, at: usize) -> Scan<Option<(Attribute, usize)>> {
        let name = self.word(at)?;
        if name.is_empty() {
            return Ok(None);
        }
        let Some(after_equals) = self.eat(self.skip_space(name.end())?, "=")? else {
            return Ok(Some((Attribute { name, value: None }, name.end())));
        };
        let start = self.skip_space(after_equals)?;
        let (value, end) = match self.peek(start)? {
            END => return Ok(None),
            quote @ (b'"' | b'\'') => match self.find(start + 1, quote) {
                Some(close) => (Span::new(start + 1, close), close + 1),
                None => return self.at_end(None),
            },
            _ => {
                let stop = self.skip(start, |unit| !is_space(unit) && !matches!(unit, 0x22 | 0x27 | 0x3C | 0x3E))?;
                let self_closing = stop > start && self.eat(stop - 1, "/>")?.is_some();
                let end = stop - usize::from(self_closing);
                (Span::new(start, end), end)
            }
        };
        Ok(Some((Attribute { name, value: Some(value) }, end)))
    }

    /// The attributes of a tag, in the order written.
    pub fn attributes(&self, tag: &Tag) -> impl Iterator<Item = Attribute> {
        let (mut at, end) = (tag.attributes.start(), tag.attributes.end());
        let source = self.up_to(tag.span.end());
        std::iter::from_fn(move || {
            if at >= end {
                return None;
            }
            let (attribute, next) = source.attribute(source.skip_space(at).ok()?).ok()??;
            at = next;
            Some(attribute)
        })
    }

    /// The inside of a special token such as `<|call|>` or `<｜tool▁sep｜>` at `start`, and the offset after it.
    pub fn token(&self, start: usize) -> Scan<Option<(Span, usize)>> {
        let Some(at) = self.bars(start + 1)? else { return Ok(None) };
        let end = self.up_to(at + MAX_NAME).skip(at, |unit| is_name_unit(unit) || unit == 0x2581)?;
        let Some(after) = self.bars(end)? else { return Ok(None) };
        Ok(self.eat(after, ">")?.map(|after| (Span::new(at, end), after)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scan::{Buffer, Starved, utf16};

    fn lex(text: &str) -> Option<(TagKind, String, usize)> {
        let buffer = Buffer::new(&utf16(text));
        let source = buffer.source();
        let tag = source.tag(0).unwrap()?;
        Some((tag.kind, String::from_utf16_lossy(source.units(tag.name)), source.attributes(&tag).count()))
    }

    #[test]
    fn reads_tags() {
        assert_eq!(lex("< / a >"), Some((TagKind::Close, "a".into(), 0)));
        assert_eq!(lex("<a x='>' y=b/c z/>"), Some((TagKind::SelfClosing, "a".into(), 3)));
        assert_eq!(lex("<｜DSML｜ invoke name=\"x\">"), Some((TagKind::Open, "invoke".into(), 1)));
    }

    #[test]
    fn refuses_prose() {
        for text in ["< 2", "<a, b>", "<help@example.com>", "<a x=\"1>", "</a b>", "<a <b>"] {
            assert_eq!(lex(text), None, "{text}");
        }
    }

    #[test]
    fn waits_for_the_rest_of_a_tag() {
        let units = utf16("<a x=\"1\" y=2 />");
        for cut in 1..units.len() {
            assert_eq!(Buffer::new(&units[..cut]).partial_source().tag(0).err(), Some(Starved));
        }
    }
}
