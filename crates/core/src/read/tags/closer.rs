//! Rule 2: looks for the closing tag that balances a value's opening tag. Nothing else in the value is markup.

use std::collections::HashSet;

use super::next::Inside;
use crate::dialect::{ArgumentTag, Form};
use crate::read::Context;
use crate::scan::{Head, MAX_NAME, Scan, Source, Span, Tag, TagKind, is_space};

pub(super) const CDATA: &str = "<![CDATA[";

/// The offsets of the opening tags that earlier searches have shown never to close. With it, many unclosed values cost
/// one pass over the reply and not one each.
#[derive(Debug, Default)]
pub struct NeverClosed(HashSet<u32>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Start,
    InCdata,
    Text,
}

#[derive(Debug)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(super) struct OpenValue {
    pub tag: ArgumentTag,
    /// The name that its closing tag should bear, where the opening tag spells it otherwise or is missing.
    right_name: Option<Box<[u16]>>,
    pub is_verbatim: bool,
    /// No line break at either end is layout.
    pub keeps_breaks: bool,
    stage: Stage,
    /// Where the text to preview starts.
    shown_from: usize,
    /// The tags of the value's own name that are open inside it, by offset.
    open: Vec<u32>,
    /// The first and the last closing tag that did not end it, since text followed.
    pub passed: Option<(Span, Span)>,
    /// One of those is not visibly a quotation.
    pub passed_bare: bool,
    /// The first closing tag of its call that starts a line.
    pub call_closer: Option<Head>,
    /// It holds a tag that may be one of those that stand around its siblings.
    pub has_inner_tag: bool,
}

impl OpenValue {
    pub fn new(inside: &Inside, tag: ArgumentTag) -> Self {
        let written = inside.cx.source.units(tag.name);
        let declared = if matches!(tag.form, Form::Plain(_)) { inside.argument(tag.name) } else { None };
        let is_verbatim =
            declared.map_or_else(|| inside.cx.tools.is_verbatim(written), |argument| argument.is_verbatim);
        let right_name = match &tag.form {
            Form::Plain(_) => declared.map(|argument| argument.name).filter(|&name| name != written).map(Into::into),
            Form::Pair { missing } => missing.clone(),
            Form::Labelled { .. } => None,
        };
        let (shown_from, open) = (tag.span.end(), Vec::new());
        Self {
            keeps_breaks: inside.cx.keeps_breaks(&tag, inside.element.outer.as_ref()),
            tag,
            right_name,
            is_verbatim,
            stage: Stage::Start,
            shown_from,
            open,
            passed: None,
            passed_bare: false,
            call_closer: None,
            has_inner_tag: false,
        }
    }

    pub fn start(&self) -> usize {
        self.tag.span.end()
    }

    pub fn is_plain(&self) -> bool {
        matches!(self.tag.form, Form::Plain(_))
    }

    pub fn is_in_cdata(&self) -> bool {
        self.stage == Stage::InCdata
    }

    pub fn closer_name<'s>(&'s self, source: &Source<'s>) -> &'s [u16] {
        self.right_name.as_deref().unwrap_or(source.units(self.tag.head.name))
    }

    pub fn closer_text(&self, cx: &Context) -> Vec<u16> {
        cx.tag_text(&self.tag.head, true, self.closer_name(cx.source))
    }

    /// Whether a tag of this name is the value's own, its marks aside.
    pub fn has_name(&self, source: &Source, name: Span) -> bool {
        let name = source.units(name);
        name == self.closer_name(source) || self.is_plain() && name == source.units(self.tag.name)
    }

    /// The text up to `at`, less what may yet turn out to be padding.
    pub fn so_far<'a>(&self, cx: &Context<'a>, at: usize) -> &'a [u16] {
        let text = cx.source.units(Span::new(self.shown_from.min(at), at));
        let is_padding =
            |unit: u16| is_space(unit) || self.shown_from > self.start() + 2 && matches!(unit, 0x3E | 0x5D);
        &text[..text.len() - text.iter().rev().take(64).take_while(|&&unit| is_padding(unit)).count()]
    }

    /// The text up to its closing tag at `end`, without its padding.
    pub fn text<'a>(&self, inside: &Inside<'a>, end: usize) -> &'a [u16] {
        let (source, content) = (inside.cx.source, Span::new(self.start(), end));
        source.units(source.whole_cdata(content).unwrap_or_else(|| self.unpad(source, content)))
    }

    /// Rule 5: `content` without the whitespace that is layout.
    pub fn unpad(&self, source: &Source, content: Span) -> Span {
        if self.keeps_breaks { content } else { source.unpad(content, self.is_verbatim || !self.is_plain()) }
    }

    /// Moves `at` to the next closing tag that balances the value's opening tag, or to the end if there is none.
    pub fn find_closer(
        &mut self,
        inside: &Inside,
        at: &mut usize,
        never_closed: &mut NeverClosed,
    ) -> Scan<Option<Tag>> {
        let (cx, source) = (inside.cx, inside.cx.source);
        self.pass_cdata(source, at)?;
        if *at == self.start() && never_closed.0.contains(&(self.tag.head.start as u32)) {
            return Ok(None);
        }
        while let Some(head) = self.find_own_tag(inside, at)? {
            match cx.finish_tag(head)? {
                Some(tag) if tag.kind == TagKind::Close && self.open.pop().is_none() => return Ok(Some(tag)),
                _ if !self.is_plain() && is_word_in_sentence(source, head)? => self.has_inner_tag = true,
                Some(Tag { kind: TagKind::Open, .. }) => self.open.push(head.start as u32),
                None if is_odd_opener(source, head)? => self.open.push(head.start as u32),
                None => self.has_inner_tag = true,
                _ => {}
            }
            *at = head.start + 1;
        }
        never_closed.0.extend(&self.open);
        Ok(None)
    }

    fn pass_cdata(&mut self, source: &Source, at: &mut usize) -> Scan<()> {
        if self.stage == Stage::Start {
            let first = source.skip_space(*at)?;
            if let Some(inside) = source.eat(first, CDATA)? {
                (self.stage, self.shown_from, *at) = (Stage::InCdata, inside, inside);
            } else {
                let lead = Span::new(*at, if self.keeps_breaks { *at } else { first });
                (self.stage, self.shown_from) = (Stage::Text, source.strip_leading_break(lead).unwrap_or(lead).start());
            }
        }
        if self.stage == Stage::InCdata {
            let Some(end) = source.find_literal(*at, "]]>") else {
                *at = (*at).max(source.len() - 2);
                return source.at_end(()).map(|()| *at = source.len());
            };
            (self.stage, *at) = (Stage::Text, end);
        }
        Ok(())
    }

    /// Moves `at` to the next tag of the value's own name and marks.
    fn find_own_tag(&mut self, inside: &Inside, at: &mut usize) -> Scan<Option<Head>> {
        let (cx, source, own) = (inside.cx, inside.cx.source, self.tag.head);
        let (bracket, initial) = (source.shadow()[own.start], source.shadow()[own.name.start()]);
        let call_initial = inside.element.head.map_or(initial, |head| source.shadow()[head.name.start()]);
        while let Some(start) = source.find(*at, bracket) {
            *at = start;
            // Most tags in a file's text are ruled out by their first letter.
            let letter = source.peek(source.skip(start + 1, |unit| unit == 0x20 || unit == 0x2F)?)? | 0x20;
            let may_matter =
                !letter.is_ascii_lowercase() || letter == initial | 0x20 || letter == call_initial | 0x20 || own.marked;
            if may_matter && let Some(head) = cx.head(start)? {
                let has_name = self.has_name(source, head.name);
                self.has_inner_tag |= !head.closing || !has_name;
                if has_name && cx.is_marked_alike(&head, &own) {
                    return Ok(Some(head));
                }
                if head.closing && inside.is_own(head.name) && source.starts_line(start) {
                    self.call_closer.get_or_insert(head);
                }
            }
            *at = if own.marked {
                start + 1
            } else {
                skip_other_tags(source.shadow(), start + 1, [initial, call_initial])
            };
        }
        *at = source.len();
        source.at_end(None)
    }
}

/// Moves `at` past whole blocks in which no tag's name could start with one of the `initials`.
///
/// Code has a `<` on most lines. The test has no branches, so it is vectorised, and beats stopping at each.
#[expect(clippy::needless_bitwise_bool, reason = "a lazy operator is a branch")]
fn skip_other_tags(shadow: &[u8], mut at: usize, initials: [u8; 2]) -> usize {
    const BLOCK: usize = 32;
    let is_other = |byte: u8| ((byte | 0x20).wrapping_sub(b'a') < 26) & (byte | 0x20 != initials[0] | 0x20);
    while let Some(block) = shadow[at..].first_chunk::<{ BLOCK + 2 }>() {
        let may_matter = |index: usize| {
            let (sign, first, second) = (block[index], block[index + 1], block[index + 2]);
            let follows_other = (first == b' ') | (first == b'/') & (second != initials[1]);
            (sign == b'<') & !is_other(first) & !(follows_other & is_other(second))
        };
        if (0..BLOCK).fold(false, |found, index| found | may_matter(index)) {
            break;
        }
        at += BLOCK;
    }
    at
}

/// `and <parameter=path> are`: an opening tag between two words is mentioned, and needs no closing tag.
fn is_word_in_sentence(source: &Source, head: Head) -> Scan<bool> {
    if head.closing || !matches!(source.shadow()[..head.start], [.., b'a'..=b'z', b' ']) {
        return Ok(false);
    }
    let end = source.up_to(head.start + MAX_NAME).skip(head.name.end(), |unit| !matches!(unit, 0x0A | 0x3C | 0x3E))?;
    Ok(source.eat(end, "> ")?.is_some() && source.peek(end + 2)?.is_ascii_lowercase())
}

/// Whether this opens an element although the lexer cannot read it, as `<parameter=city>` and `<content {...props}>` do.
fn is_odd_opener(source: &Source, head: Head) -> Scan<bool> {
    const MAX_LENGTH: usize = 512;
    let near = source.up_to(head.start + MAX_LENGTH);
    let mut at = head.name.end();
    if head.closing || head.spaced || !(near.peek(at)? == b'=' || near.peek(at)?.is_ascii_whitespace()) {
        return Ok(false);
    }
    loop {
        at = near.skip(at, |unit| !matches!(unit, 0x3C | 0x3E))?;
        match (near.shadow()[at - 1], near.peek(at)?) {
            // An arrow function in an attribute.
            (b'=', b'>') => at += 1,
            (before, sign) => return Ok(sign == b'>' && before != b'/'),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::skip_other_tags;

    fn skipped(tag: &str, offset: usize) -> usize {
        skip_other_tags(format!("{}{tag}{}", "x".repeat(offset), " ".repeat(99)).as_bytes(), 0, *b"pr")
    }

    #[test]
    fn only_tags_with_other_initials_are_skipped() {
        for offset in 0..70 {
            for tag in ["<p", "<P", "</p", "< p", "</ p", "</r", "<|", "<0"] {
                assert!(skipped(tag, offset) <= offset, "{tag} at {offset}");
            }
            for tag in ["<a", "<Z", "</a", "< a", "<r"] {
                assert!(skipped(tag, offset) > offset, "{tag} at {offset}");
            }
        }
    }
}
