//! The one JSON reader: lenient, resumable, and without recursion.
//!
//! It takes a liberty only where there is one way to. The repairing grammar records each with its span.

mod reader;
mod string;
mod write;

pub use reader::{Frame, JsonReader};
pub use write::{Style, write_json, write_string};

use super::{Source, Span, Value};

/// How far from strict JSON a text may be. Each grammar takes all of strict JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    /// Single quotes, bare keys, trailing commas and raw line breaks. What nests too deep stays a string.
    Lenient,
    /// Those, Python's literals, backslashes that start no escape, and bare quotes in strings.
    Repairing,
    /// Python's own literals, tuples and escapes. `name(key=value)` reads as `{name, arguments}`.
    Python,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liberty {
    SingleQuotes,
    BareKey,
    TrailingComma,
    RawLineBreak,
    PythonLiteral,
    LoneBackslash,
    BareQuote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonErrorKind {
    /// The text ended before the value did.
    Ended,
    Unexpected,
    TooDeep,
    TooLarge,
    /// One backslash starts no escape, so the string's `\n` or `\t` may be no escape either.
    MixedBackslashes,
    /// A string's bare quotes leave its end in doubt.
    DoubtfulQuotes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JsonError {
    pub kind: JsonErrorKind,
    pub span: Span,
}

/// The value that, spaces aside, fills `span`.
pub fn read_json(source: &Source, span: Span, grammar: Grammar, max_depth: usize) -> Option<Value> {
    let source = source.up_to(span.end());
    let mut reader = JsonReader::new(span.start(), grammar, max_depth);
    let value = reader.resume(&source).ok()?.ok()?;
    (source.skip_space(reader.position()) == Ok(span.end())).then_some(value)
}

/// The inside of `span`, trimmed, if it is one code fence marked `json` or not at all. Otherwise `span`, trimmed.
pub fn unfence(source: &Source, span: Span) -> Span {
    let span = source.trim(span);
    let Some(inside) = source.bytes(span).strip_prefix(b"```").and_then(|rest| rest.strip_suffix(b"```")) else {
        return span;
    };
    let label = if inside.get(..4).is_some_and(|label| label.eq_ignore_ascii_case(b"json")) { 4 } else { 0 };
    source.trim(Span::new(span.start() + 3 + label, span.end() - 3))
}
