//! Rule 10: a call may be a draft if a closing mark of no known kind follows it: `[/plan]`, `【/思考】`, `<end_notes>`,
//! `-->`, "done thinking" or an "Answer" heading. Closing tags and control tokens are `leftover.rs`'s.

use super::verdict::Doubt;
use super::words::{has_any, is_any, parts};
use crate::issue::{Code, Issue};
use crate::read::{Call, Context};
use crate::scan::Span;
use crate::vocabulary::{ANSWER_WORDS, CALL_WORDS, CLOSING_WORDS, is_reasoning_word};

const MAX_LENGTH: usize = 48;

/// `text` is the reply's prose.
#[inline]
pub(super) fn closing_mark(cx: &Context, calls: &[Call], text: &[Span]) -> Option<Doubt> {
    let first = calls.first()?.span.start();
    let mark = text.iter().filter(|piece| piece.start() > first).find_map(|&piece| {
        let (mut start, has_comment) =
            (piece.start(), cx.source.up_to(piece.end()).find_literal(piece.start(), "<!--"));
        cx.source.bytes(piece).split(|&byte| byte == b'\n').find_map(|bytes| {
            let line = Span::new(start, start + bytes.len());
            start = line.end() + 1;
            let ends_comment = has_comment.is_none() && bytes.trim_ascii_end().ends_with(b"-->");
            let bracketed = || line.range().find_map(|at| bracketed_mark(cx, at, line.end()));
            (ends_comment || is_closing_line(bytes)).then_some(line).or_else(bracketed)
        })
    })?;
    Some(Doubt { index: 0, issue: Issue::new(Code::UnknownMarkers, mark) })
}

/// `...done thinking.`, `--- END OF FILE ---` or `**Final answer:**`.
fn is_closing_line(line: &[u8]) -> bool {
    if line.len() > MAX_LENGTH || !line.iter().all(|byte| byte.is_ascii_alphabetic() || b" \r#*-=_.:~".contains(byte)) {
        return false;
    }
    match parts(line).filter(|part| !is_any(part, &["final", "of"])).collect::<Vec<_>>()[..] {
        [word] => is_any(word, ANSWER_WORDS),
        [verb, subject] if is_reasoning_word(subject) => is_any(verb, CLOSING_WORDS),
        [_, _] | [_, _, _] => says_end(line),
        _ => false,
    }
}

fn says_end(words: &[u8]) -> bool {
    let mut parts = parts(words);
    parts.next().is_some_and(|first| is_any(first, &["end"])) && parts.next().is_some() && !is_meant(words)
}

/// What stands between marks with such words is no draft.
fn is_meant(words: &[u8]) -> bool {
    has_any(words, CALL_WORDS) || has_any(words, ANSWER_WORDS)
}

/// A bracket, then a slash or "end", a few words, and a bracket. `&lt;` and `&gt;` are brackets too.
fn bracketed_mark(cx: &Context, at: usize, end: usize) -> Option<Span> {
    let is_bracket = |unit: u16, ascii: &[u8]| {
        matches!(unit, 0x25B7 | 0x25C1 | 0x27E6..=0x27EF | 0x3008..=0x301B)
            || ascii.iter().any(|&sign| unit == u16::from(sign))
    };
    let near = cx.source.up_to(end.min(at + MAX_LENGTH));
    let first = near.unit(at).ok().filter(|&first| is_bracket(first, b"[{<;"))?;
    let slash = near.eat(at + 1, "/").ok()?.filter(|_| first != u16::from(b'<'));
    let start = slash.unwrap_or(at + 1);
    let is_word =
        |unit: u16| char::from_u32(unit.into()).is_some_and(|sign| sign.is_alphanumeric() || " -_".contains(sign));
    let words = Span::new(start, near.skip(start, is_word).ok()?);
    let closes =
        if slash.is_some() { !words.is_empty() && !is_meant(near.bytes(words)) } else { says_end(near.bytes(words)) };
    (closes && is_bracket(near.unit(words.end()).ok()?, b"]}>&") && cx.place(at).ok()?.is_ordinary())
        .then(|| Span::new(at, words.end() + 1))
}
