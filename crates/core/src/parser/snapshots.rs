//! Servers that send all the arguments so far in each delta, which a client then joins (rule 13).

use std::collections::HashMap;

use crate::scan::{Source, Span, Value};

/// In `{"pa{"path":"a{"path":"a.ts"}`, each piece is the start of the next. Gives the last, if there are several.
pub(super) fn last_of_unfinished(source: &Source, body: Span) -> Option<Span> {
    let (text, bytes) = (source.units(body), source.bytes(body));
    let (mut start, mut length) = (0, 1);
    let is_repeated = |start: usize, next: usize| text[next..].starts_with(&text[start..next]);
    while let Some(next) = memchr::memchr_iter(b'{', bytes.get(start + length..)?)
        .map(|at| start + length + at)
        .find(|&next| is_repeated(start, next))
    {
        (start, length) = (next, next - start);
    }
    (start > 0).then(|| Span::new(body.start() + start, body.end()))
}

/// How a whole value stands to the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Growth {
    /// It is the same, or has more keys.
    Keys,
    /// A string or a list is longer, as it is in a snapshot, and as well in a second call.
    Length,
    Unrelated,
}

pub(super) fn growth(source: &Source, before: &Value, after: &Value) -> Growth {
    match (before, after) {
        (Value::Object(before, _), Value::Object(after, _)) if before.len() <= after.len() => {
            let after: HashMap<_, _> = after.iter().map(|member| (member.key.units(source), &member.value)).collect();
            let grown = before.iter().map(|member| {
                let after = after.get(member.key.units(source));
                after.map_or(Growth::Unrelated, |after| growth(source, &member.value, after))
            });
            grown.max().unwrap_or(Growth::Keys)
        }
        (Value::Array(before), Value::Array(after)) if before.len() <= after.len() => {
            let own = if before.len() < after.len() { Growth::Length } else { Growth::Keys };
            before.iter().zip(after).map(|(before, after)| growth(source, before, after)).fold(own, Ord::max)
        }
        _ if before.same(source, after, source) => Growth::Keys,
        (Value::String(before), Value::String(after)) if after.units(source).starts_with(before.units(source)) => {
            Growth::Length
        }
        _ => Growth::Unrelated,
    }
}
