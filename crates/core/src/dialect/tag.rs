//! The rest of a tag, in any dialect's brackets, and the name that it gives.

use super::{Brackets, Lexer, Mark, Place};
use crate::scan::{Head, Scan, Span, Tag, TagKind, is_space, utf16};
use crate::vocabulary::spells;

/// The name that a tag such as `<invoke name="x">`, `<parameter=x>` or `<tool: x>` gives.
pub(super) struct Label {
    pub name: Span,
    /// Without attributes, unless the lexer reads them.
    pub tag: Tag,
    /// The name follows the tag's own name with just an `=` or a `:`.
    pub assigned: bool,
}

impl Lexer<'_> {
    #[inline]
    pub(super) fn brackets(&self, head: &Head) -> Option<&'static Brackets> {
        let written = || self.source.bytes(Span::new(head.start, head.name.start()));
        let is_written = |own: &&Brackets| if head.closing { own.close } else { own.open }.as_bytes() == written();
        if head.marked { self.markers.brackets.iter().copied().find(is_written) } else { None }
    }

    pub fn has_brackets(&self, head: &Head) -> bool {
        self.brackets(head).is_some()
    }

    /// Most of a token that every tag like this one has, if it has brackets of its own: `<|sep|`.
    pub fn bracket_token(&self, head: &Head) -> Option<&'static str> {
        let Brackets { open, end, .. } = self.brackets(head)?;
        let token = if end.len() > 1 { end } else { open };
        Some(&token[..token.len() - 1])
    }

    /// Whether both tags have the same kind of marks before their names.
    pub fn is_marked_alike(&self, a: &Head, b: &Head) -> bool {
        a.marked == b.marked && (!a.marked || self.brackets(a) == self.brackets(b))
    }

    #[inline]
    pub fn finish_tag(&self, head: Head) -> Scan<Option<Tag>> {
        if self.source.peek(head.name.end())? == b'>' {
            return Ok(Some(head.bare_tag()));
        }
        self.source.finish_tag_with(head, self.brackets(&head).map_or(">", |brackets| brackets.end))
    }

    /// The whole tag or token at `place`.
    pub fn span(&self, place: &Place) -> Scan<Option<Span>> {
        Ok(match place.mark {
            Mark::Tag(head) => {
                self.finish_tag(head)?.filter(|tag| tag.kind != TagKind::SelfClosing).map(|tag| tag.span)
            }
            Mark::Token(end) => Some(Span::new(place.at, end)),
            Mark::Byte(_) => None,
        })
    }

    /// The whole tag or token at `place`, if `holds`.
    pub fn span_if(&self, place: &Place, holds: bool) -> Scan<Option<Span>> {
        if holds { self.span(place) } else { Ok(None) }
    }

    /// A tag of this name, with the marks that `like` has.
    pub fn tag_text(&self, like: &Head, closing: bool, name: &[u16]) -> Vec<u16> {
        if let Some(brackets) = self.brackets(like) {
            return [&utf16(if closing { brackets.close } else { brackets.open }), name, &utf16(brackets.end)].concat();
        }
        let before = self.source.units(Span::new(like.start + 1, like.name.start()));
        let prefix = before.iter().position(|&unit| unit != u16::from(b'/') && !is_space(unit)).map(|at| &before[at..]);
        [&utf16(if closing { "</" } else { "<" }), prefix.unwrap_or_default(), name, &utf16(">")].concat()
    }

    /// The name that the tag at `place` gives, however oddly it is quoted.
    pub(super) fn label(&self, place: &Place, head: Head) -> Scan<Option<Label>> {
        let (source, attribute) = (self.source, place.meaning.label);
        let is_padding = |unit| matches!(unit, 0x20 | 0x22 | 0x27 | 0x5C | 0x2018 | 0x2019 | 0x201C | 0x201D);
        let at = source.skip_space(head.name.end())?;
        let assigned = matches!(source.peek(at)?, b'=' | b':');
        if !assigned && let Some(tag) = self.finish_tag(head)? {
            let named = source.attributes(&tag).find(|given| spells(source, given.name, attribute));
            let Some(name) = named.and_then(|given| given.value).map(|name| source.trim(name)) else { return Ok(None) };
            if name.is_empty() || !is_padding(source.unit(name.start())?) {
                return Ok(Some(Label { name, tag, assigned }));
            }
        }
        let sign = source.skip_space(source.eat(at, attribute)?.unwrap_or(at))?;
        if !assigned && source.peek(sign)? != b'=' {
            return Ok(None);
        }
        let start = source.skip(sign + 1, is_padding)?;
        let written = self.declared_name(start)?.map_or_else(|| self.bare_name(start), Ok)?;
        let Some(end) = source.eat(source.skip(written.end(), is_padding)?, ">")? else { return Ok(None) };
        let last = source.units(written).iter().rposition(|&unit| !is_padding(unit));
        let tag = Tag { span: Span::new(head.start, end), ..head.bare_tag() };
        Ok(last.map(|last| Label { name: Span::new(start, start + last + 1), tag, assigned }))
    }

    /// Whether the reply ends inside the opening tag at `head`. A stream would have waited for the rest of it.
    pub fn ends_in_tag(&self, place: &Place, head: Head) -> bool {
        let unfinished = self.source.as_partial();
        let lexer = self.over(&unfinished);
        lexer.finish_tag(head).is_err() || lexer.label(place, head).is_err()
    }
}
