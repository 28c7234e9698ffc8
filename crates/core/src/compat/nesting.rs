//! Whether the tags of a text nest, whatever their names mean.

use super::document::Document;
use super::tags::{HTML_VOID, is_one_of};
use crate::scan::{Source, Span, Tag, TagKind};

/// The first tag that lacks its partner: an opening tag that is not closed in time, or a closing tag that closes nothing.
pub fn unpaired_tag(source: &Source) -> Option<Tag> {
    let document = Document::new(source);
    // Only the start and the name of each, since a hostile text is nothing but opening tags.
    let mut open: Vec<(u32, Span)> = Vec::new();
    let mut at = 0;
    while let Some(tag) = document.next_tag(at, source.len()) {
        at = tag.span.end();
        let is_partner = |(_, name): &(u32, Span)| source.bytes(*name) == source.bytes(tag.name);
        match tag.kind {
            TagKind::Open if !is_one_of(source, &tag, HTML_VOID) => open.push((tag.span.start() as u32, tag.name)),
            TagKind::Close if is_one_of(source, &tag, HTML_VOID) => {}
            TagKind::Close if open.last().is_some_and(is_partner) => drop(open.pop()),
            TagKind::Close if open.iter().any(is_partner) => break,
            TagKind::Close => return Some(tag),
            TagKind::Open | TagKind::SelfClosing => {}
        }
    }
    document.next_tag(open.last()?.0 as usize, source.len())
}
