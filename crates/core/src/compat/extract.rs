//! The outermost elements of one name.

use super::tags::NamedTags;
use crate::scan::{Source, Span, TagKind};

#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    /// The rest of the text, if it is not closed.
    pub content: Span,
    pub closed: bool,
}

/// The occurrences in `source` of the tag whose name is the whole of `name`, which must not be empty.
pub fn occurrences<'a>(source: &Source<'a>, name: &Source<'a>) -> impl Iterator<Item = Occurrence> + use<'a> {
    let (mut tags, end) = (NamedTags::new(source, source.all(), name, name.all()), source.len());
    std::iter::from_fn(move || {
        let open = std::iter::from_fn(|| tags.next_tag()).find(|tag| tag.kind != TagKind::Close)?;
        let start = open.span.end();
        let closer = match open.kind {
            TagKind::SelfClosing => Some(start),
            _ => tags.balance(|_| true).balanced.map(Span::start),
        };
        Some(Occurrence { content: Span::new(start, closer.unwrap_or(end)), closed: closer.is_some() })
    })
}
