//! Fences whose language, or the line above them, says that they hold a call.

use super::line::sign_at;
use super::words::{MAX_MARKUP, Words};
use crate::read::Context;
use crate::scan::{Scan, Source, Span};
use crate::vocabulary::CALL_WORDS;

/// The one word, with any colon after it, on the line before the fence that opens at `fence`.
pub fn fence_title(cx: &Context, fence: usize) -> Option<Span> {
    let before = cx.source.trim_end(Span::new(fence.saturating_sub(MAX_MARKUP), fence));
    let start = memchr::memrchr(b'\n', cx.source.bytes(before)).map_or(0, |at| before.start() + at + 1);
    let word = cx.source.word(start).ok().filter(|_| start >= before.start() && fence - before.end() <= 2)?;
    (word.end() == before.end()).then_some(word)
}

/// A fence whose language is a tool, and whose `content` is its arguments.
pub fn label_sign(cx: &Context, label: Span, content: usize) -> Scan<Option<usize>> {
    let Some(tool) = cx.tools.find(cx.source.units(label)) else { return Ok(None) };
    let Some(inside) = cx.source.eat(cx.source.skip_space(content)?, "{")? else { return Ok(None) };
    Ok(matches!(cx.source.peek(cx.source.skip_space(inside)?)?, b'"' | b'}').then_some(tool))
}

/// The sign at the start of a fence whose `label` says that it is a call, or that it is YAML, which is not read.
pub fn fence_sign(cx: &Context, label: Span) -> Option<(Span, usize)> {
    let source = cx.source;
    let first = source.skip_space(label.end()).ok()?;
    if matches!(source.bytes(label), b"yaml" | b"yml") {
        return sign_at(cx, source.eat(first, "- ").ok()?.unwrap_or(first), false).ok()?;
    }
    if !is_call_label(source, label) {
        return None;
    }
    let mut words = Words::new(source, first);
    std::iter::from_fn(|| words.next(b"`").ok()?).find_map(|name| Some((name, cx.tools.find(source.units(name))?)))
}

/// Whether a fence's language is `tool_call` or the like. `tool_output` and `actionscript` are not.
pub fn is_call_label(source: &Source, label: Span) -> bool {
    let is_call_part = |part: &[u8]| {
        let part = part.strip_suffix(b"s").unwrap_or(part);
        CALL_WORDS.iter().chain(&["use", "toolcall"]).any(|word| part == word.as_bytes())
    };
    source.bytes(label).split(|byte| b"_-".contains(byte)).all(is_call_part)
}
