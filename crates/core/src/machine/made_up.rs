//! Rule 11: after a call, a line that starts with a role's or a result's label starts what the model has made up.

use super::words::{has_any, is_any, parts};
use crate::dialect::Role;
use crate::read::Context;
use crate::scan::{Scan, Source, Span};
use crate::vocabulary::{ANSWER_WORDS, CALL_WORDS, RESULT_WORDS, ROLE_WORDS};

const MAX_WORDS: usize = 32;
/// A host's header quotes a path or a command.
const MAX_HEADER: usize = 512;
/// How Cline's note on a reply starts. Models learn it from their history.
const HOST_NOTE: &str = "[Response interrupted";

/// The label at `at`: `User:`, `**Tool result:**`, `## Output`, `<observation>` or `[read_file for 'a'] Result:`.
pub(super) fn result_label(cx: &Context, at: usize) -> Scan<Option<Span>> {
    let source = cx.source;
    let end = match source.peek(at)? {
        b'<' => {
            let place = cx.place(at)?;
            let head =
                place.head().filter(|head| !head.closing && !place.opens(Role::Wrapper) && !place.opens(Role::CallTag));
            let is_label = head.is_some_and(|head| is_label(source.bytes(head.name)) && !cx.is_tool(head.name));
            cx.span_if(&place, is_label)?.map(Span::end)
        }
        b'[' => match source.eat(at, HOST_NOTE)? {
            None => {
                let near = source.up_to(at + MAX_HEADER);
                let line = near.up_to(near.skip(at, |unit| unit != u16::from(b'\n'))?);
                let mut brackets = memchr::memchr_iter(b']', &line.shadow()[at..]);
                let header = brackets.find_map(|bracket| worded_label(&line, at + bracket + 1).ok()?);
                header.or(worded_label(&line, at + 1)?)
            }
            end => end,
        },
        _ => worded_label(source, at)?,
    };
    Ok(end.map(|end| Span::new(at, end)))
}

/// The offset after the label's colon or bracket, or at the end of a heading.
fn worded_label(source: &Source, at: usize) -> Scan<Option<usize>> {
    let near = source.up_to(at + MAX_WORDS);
    let is_part = |unit| u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphabetic() || b" _#*".contains(&byte));
    let end = near.skip(at, is_part)?;
    let words = near.bytes(Span::new(at, end));
    let end = match near.peek(end)? {
        b':' | b']' => Some(end + 1),
        // `## System` and `## Tools` are everyday headings.
        b'\r' | b'\n' if words.starts_with(b"#") && has_any(words, RESULT_WORDS) => Some(end),
        _ => None,
    };
    Ok(end.filter(|_| is_label(words)))
}

fn is_label(words: &[u8]) -> bool {
    let mut parts = parts(words);
    // "Response:" alone may end a draft.
    let is_answer = parts.clone().all(|part| is_any(part, ANSWER_WORDS));
    parts.next_back().is_some_and(|last| is_any(last, RESULT_WORDS) || is_any(last, ROLE_WORDS))
        && !is_answer
        && parts.all(|part| is_any(part, CALL_WORDS))
}
