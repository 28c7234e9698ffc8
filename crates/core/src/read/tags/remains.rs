//! What a model leaves at the end of a value when it fails to write the closing tag.

use crate::scan::{Source, Span, utf16};

/// Where `content` ends in `closer` less its `>`.
pub(super) fn closer_without_its_end(source: &Source, content: Span, closer: &[u16]) -> Option<Span> {
    let text = source.trim_end(content);
    let before = source.units(text).strip_suffix(&closer[..closer.len() - 1])?;
    Some(Span::new(text.start() + before.len(), text.end()))
}

/// Whether `text` ends in something like `closer`, in another notation's end, or in a closing tag that is not whole.
pub(super) fn ends_in_remains(source: &Source, text: Span, closer: &[u16]) -> bool {
    const MAX_EDITS: usize = 2;
    let source = source.up_to(text.end());
    // A closer of several tokens, such as `<|close|>argument<|sep|>`, leaves some of them behind when damaged.
    let is_tokens = closer.first() != Some(&0x3C) || closer.ends_with(&utf16("|>"));
    let holds = |bracket: &&str| source.find_literal(text.start(), bracket).is_some();
    if is_tokens && ["<|", "|>", "[>", "]<"].iter().any(holds) {
        return true;
    }
    let line_start = memchr::memrchr(b'\n', source.bytes(text)).map_or(text.start(), |at| text.start() + at + 1);
    let line = source.bytes(Span::new(line_start, text.end()));
    let is_whole_tag = |at: usize| source.tag(at).is_ok_and(|tag| tag.is_some());
    let is_unopened = |end: &[u8], opener: &str| line.ends_with(end) && !holds(&opener);
    // `[/path]`, `&lt;/path&gt;` or `<\/path>`
    let near_end = &source.units(text)[text.len().saturating_sub(closer.len() + 4)..];
    let name = &closer[2..closer.len() - 1];
    let follows_name = |at: usize| {
        near_end[at..]
            .strip_prefix(name)
            .is_some_and(|rest| matches!(rest, [0x26, ..] | [0x3E | 0x5D | 0x7D | 0x3011 | 0xFF1E]))
    };
    // A whole closing tag at the end is one that the value opened.
    let is_closed = memchr::memrchr(b'<', line).is_some_and(|at| line[at..].starts_with(b"</"));
    let is_misspelt = |length: usize| {
        let tail = Span::new(text.end() - length, text.end());
        memchr::memchr2(b'<', b'>', source.bytes(tail)).is_some()
            && strsim::generic_levenshtein(&source.units(tail).to_vec(), &closer.to_vec()) <= MAX_EDITS
    };
    line.ends_with(b"<")
        || line.ends_with(b"|>")
        || is_unopened(b"\"}", "{")
        || is_unopened(b"]]>", "<![CDATA[")
        || memchr::memmem::find_iter(line, b"</").any(|at| !is_whole_tag(line_start + at))
        || (1..near_end.len()).any(|at| near_end[at - 1] == 0x2F && !is_closed && follows_name(at))
        || !is_closed && (closer.len() - MAX_EDITS..=(closer.len() + MAX_EDITS).min(text.len())).any(is_misspelt)
}
