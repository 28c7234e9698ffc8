//! Prose, word by word. Words are matched whole: `recall` does not say "call", but `tool_call` and `useTool` do.

use crate::scan::{Source, Span};

/// The words of `span`. A name such as `fs.read\_file` is one.
pub(super) fn words<'a>(source: &'a Source, span: Span) -> impl Iterator<Item = Span> + Clone + 'a {
    let is_letter = |unit: &u16| char::from_u32((*unit).into()).is_some_and(char::is_alphanumeric);
    let is_inside = move |unit: &u16| is_letter(unit) || matches!(unit, 0x2D | 0x2E | 0x5C | 0x5F);
    let mut at = span.start();
    std::iter::from_fn(move || {
        let start = at + source.units(Span::new(at, span.end())).iter().position(is_letter)?;
        at = start + source.units(Span::new(start, span.end())).iter().take_while(|unit| is_inside(unit)).count();
        Some(Span::new(start, start + source.units(Span::new(start, at)).iter().rposition(is_letter)? + 1))
    })
}

/// The parts of a word or a label, without a plural's `s`: `Tool Calls`, `tool_calls` and `toolCalls` have the same two.
pub(super) fn parts(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    let runs = text.split(|byte| !byte.is_ascii_alphabetic());
    let parts = runs.flat_map(|run| run.chunk_by(|a, b| a.is_ascii_uppercase() || b.is_ascii_lowercase()));
    parts.map(|part| if let [stem @ .., b's' | b'S'] = part { stem } else { part })
}

pub(super) fn is_any(part: &[u8], list: &[&str]) -> bool {
    list.iter().any(|word| part.eq_ignore_ascii_case(word.as_bytes()))
}

pub(super) fn has_any(text: &[u8], list: &[&str]) -> bool {
    parts(text).any(|part| is_any(part, list))
}
