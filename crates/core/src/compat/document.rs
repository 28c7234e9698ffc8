//! Pairing an opening tag with its closing tag: the one that balances it or, failing that, the first.
//!
//! A search for the tag's name is the fastest way, but one for each of many unclosed tags would be quadratic. So
//! searches have a budget of a few passes over the text, and then all pairs are worked out at once.

use std::collections::HashMap;

use super::tags::{NamedTags, tag_at};
use crate::scan::{Source, Span, Tag, TagKind};

const SEARCH_PASSES: usize = 4;
/// A text this short is never worth an index.
const SMALL_TEXT: usize = 256;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Element {
    pub tag: Tag,
    pub body: Span,
    /// After the closing tag.
    pub end: usize,
}

impl Element {
    pub fn new(tag: Tag, closer: Span) -> Self {
        Self { tag, body: Span::new(tag.span.end(), closer.start()), end: closer.end() }
    }

    pub fn self_closing(tag: Tag) -> Self {
        Self::new(tag, Span::at(tag.span.end()))
    }

    pub fn span(&self) -> Span {
        Span::new(self.tag.span.start(), self.end)
    }
}

/// Where an opening tag starts, and where its two possible closing tags do.
struct Pair {
    open: u32,
    first: u32,
    balanced: u32,
    /// The index of the pair of the same name that was still open at this one.
    outer: u32,
}

pub struct Document<'a> {
    pub source: Source<'a>,
    /// The CDATA sections that are a whole value. Nothing in them is a tag.
    sections: Vec<Span>,
    search_budget: usize,
    pairs: Option<Vec<Pair>>,
}

impl<'a> Document<'a> {
    pub fn new(source: &Source<'a>) -> Self {
        let search_budget = SEARCH_PASSES * (source.len() + SMALL_TEXT);
        Self { source: *source, sections: cdata_sections(source), search_budget, pairs: None }
    }

    fn in_cdata(&self, at: usize) -> bool {
        let next = self.sections.partition_point(|section| section.end() <= at);
        self.sections.get(next).is_some_and(|section| section.start() <= at)
    }

    /// The first tag between `at` and `end`.
    #[inline(always)]
    pub fn next_tag(&self, mut at: usize, end: usize) -> Option<Tag> {
        loop {
            let start = self.source.up_to(end).find(at, b'<')?;
            let tag = tag_at(&self.source, start).filter(|tag| tag.span.end() <= end && !self.in_cdata(start));
            if tag.is_some() {
                return tag;
            }
            at = start + 1;
        }
    }

    /// The tag that, spaces aside, `span` starts with.
    #[inline(always)]
    pub fn leading_tag(&self, span: Span) -> Option<Tag> {
        let start = self.source.skip_space(span.start()).ok()?;
        if self.source.up_to(span.end()).peek(start) != Ok(b'<') {
            return None;
        }
        tag_at(&self.source, start).filter(|tag| tag.span.end() <= span.end())
    }

    #[inline]
    pub fn starts_with_element(&self, span: Span) -> bool {
        self.leading_tag(span).is_some_and(|tag| tag.kind != TagKind::Close)
    }

    /// The element that `tag` starts, if it is closed by `end`.
    #[inline(always)]
    pub fn element(&mut self, tag: Tag, end: usize) -> Option<Element> {
        let rest = Span::new(tag.span.end(), end);
        let closer = match tag.kind {
            TagKind::Close => return None,
            TagKind::SelfClosing => return Some(Element::self_closing(tag)),
            TagKind::Open => match self.adjacent_closer(tag.name, rest) {
                None if self.search_budget > 0 => self.search(tag.name, rest),
                None => self.look_up(tag.span.start(), end),
                adjacent => adjacent,
            },
        };
        closer.map(|closer| Element::new(tag, closer))
    }

    /// Most elements hold no markup, so the next `<` is their closing tag.
    #[inline(always)]
    fn adjacent_closer(&self, name: Span, within: Span) -> Option<Span> {
        let source = self.source.up_to(within.end());
        let start = source.find(within.start(), b'<')?;
        let closer = source.shadow().get(start..start + name.len() + "</>".len())?;
        matches!(closer, [b'<', b'/', written @ .., b'>'] if written == source.bytes(name))
            .then(|| Span::new(start, start + closer.len()))
    }

    fn search(&mut self, name: Span, within: Span) -> Option<Span> {
        let mut tags = NamedTags::new(&self.source, within, &self.source, name);
        let closers = tags.balance(|start| !self.in_cdata(start));
        self.search_budget = self.search_budget.saturating_sub(tags.at - within.start());
        closers.balanced.or(closers.first)
    }

    #[cold]
    fn look_up(&mut self, open: usize, end: usize) -> Option<Span> {
        if self.pairs.is_none() {
            self.pairs = Some(self.pair_all());
        }
        let pairs = self.pairs.as_ref()?;
        let pair = &pairs[pairs.binary_search_by_key(&open, |pair| pair.open as usize).ok()?];
        let closer = [pair.balanced, pair.first].into_iter().find(|&start| (start as usize) < end)?;
        tag_at(&self.source, closer as usize).map(|tag| tag.span)
    }

    fn all_tags(&self) -> impl Iterator<Item = Tag> {
        memchr::memchr_iter(b'<', self.source.shadow())
            .filter(|&start| !self.in_cdata(start))
            .filter_map(|start| tag_at(&self.source, start))
    }

    fn pair_all(&self) -> Vec<Pair> {
        // For each name that is ever closed: its innermost open pair, and the end of its last tag.
        let mut names = HashMap::new();
        for closer in self.all_tags().filter(|tag| tag.kind == TagKind::Close) {
            names.insert(self.source.bytes(closer.name), (NONE, 0));
        }
        let mut pairs: Vec<Pair> = Vec::new();
        for tag in self.all_tags() {
            let start = tag.span.start() as u32;
            let Some((innermost, last_end)) = names.get_mut(self.source.bytes(tag.name)) else { continue };
            if start < *last_end {
                continue;
            }
            *last_end = tag.span.end() as u32;
            if tag.kind == TagKind::Open {
                pairs.push(Pair { open: start, first: NONE, balanced: NONE, outer: *innermost });
                *innermost = pairs.len() as u32 - 1;
            } else if tag.kind == TagKind::Close {
                let mut waiting = *innermost;
                while let Some(pair) = pairs.get_mut(waiting as usize).filter(|pair| pair.first == NONE) {
                    (pair.first, waiting) = (start, pair.outer);
                }
                if let Some(pair) = pairs.get_mut(*innermost as usize) {
                    (pair.balanced, *innermost) = (start, pair.outer);
                }
            }
        }
        pairs
    }
}

fn cdata_sections(source: &Source) -> Vec<Span> {
    let (mut sections, mut at) = (Vec::new(), 0);
    while let Some(mark) = source.find(at + 1, b'!')
        && let Some(start) = source.find_literal(mark - 1, "<![CDATA[")
    {
        at = start + 1;
        if !source.bytes(source.trim_end(Span::new(0, start))).ends_with(b">") {
            continue;
        }
        let Some(last) = source.find_literal(at, "]]>") else { break };
        at = last + "]]>".len();
        let next = source.skip_space(at).unwrap_or(at);
        if source.peek(next) == Ok(b'<') && tag_at(source, next).is_some_and(|tag| tag.kind == TagKind::Close) {
            sections.push(Span::new(start, at));
        }
    }
    sections
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scan::{Buffer, utf16};

    #[test]
    fn the_index_agrees_with_the_search() {
        const PIECES: [&str; 8] = ["<a>", "</a>", "<a/>", "<aa x='</aa>'>", "< / aa >", "a", "<![CDATA[", "]]>"];
        for mut choice in 0..PIECES.len().pow(5) {
            // Some start with enough other tags that the search has stopped hopping.
            let mut text = format!("<a>{}", "<b>".repeat(choice % 13));
            for _ in 0..5 {
                text += PIECES[choice % PIECES.len()];
                choice /= PIECES.len();
            }
            let buffer = Buffer::new(&utf16(&text));
            let mut document = Document::new(&buffer.source());
            let mut at = 0;
            while let Some(tag) = document.next_tag(at, text.len()) {
                at = tag.span.end();
                if tag.kind == TagKind::Open {
                    let searched = document.search(tag.name, Span::new(at, text.len()));
                    assert_eq!(searched, document.look_up(tag.span.start(), text.len()), "{text}");
                }
            }
        }
    }
}
