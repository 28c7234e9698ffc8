//! Rule 7. The one JSON reader: lenient, resumable, and without recursion.
//!
//! It takes a liberty only where there is one way to. The repairing grammar records each with its span.

mod frame;
mod path;
mod reader;
mod string;
mod word;
mod write;

pub use frame::Frame;
pub use reader::JsonReader;
pub use word::json_number;
pub use write::{Style, write_json, write_string};

use super::{Source, Span, Value};

/// How far from strict JSON a text may be. Each grammar takes all of strict JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    /// JSON as its standard has it, in which every string has one reading.
    Strict,
    /// Single quotes, bare keys, trailing commas and raw line breaks. What nests too deep stays a string.
    Lenient,
    /// Those, comments, Python's literals, tuples and triple quotes, backslashes that start no escape, and bare
    /// quotes in strings. A string that has two readings is refused, even in strict JSON.
    Repairing,
    /// Python's own literals, tuples and escapes. `name(key=value)` reads as `{name, arguments}`, and
    /// `name({…})` as `{name, positional}`.
    Python,
    /// Strings stand raw between two of this ASCII token, and keys are bare: `{city:<|"|>Oslo<|"|>,days:2}`.
    TokenQuoted(&'static str),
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
    TripleQuotes,
    BareString,
    Comment,
    DigitSeparator,
    /// One of the two brackets of a tuple.
    Tuple,
    /// One of the two brackets in `("a")`.
    Parenthesis,
    /// `(`, `=` or `)` in Gemma's arguments.
    Keyword,
    /// `"function=search"` for `"function": "search"`.
    FusedName,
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
    /// `"\bid\b"` is sound JSON for two backspaces.
    WordEscape,
    /// A string's bare quotes leave its end in doubt.
    DoubtfulQuotes,
    /// A string has raw line breaks, so its `\n` or `\t` may be meant as written.
    MixedLineBreaks,
    /// `\'` in double quotes, whose backslash may or may not be meant.
    EscapedApostrophe,
    /// `"C:\temp\new.txt"`
    UnescapedPath,
    /// Where the quote is a token: text without it, whose end is in doubt.
    UnquotedString,
    /// What [`Self::Unexpected`] is for Python.
    InvalidPython,
    /// `f('a')`
    Positional,
    /// `f(a=b)`
    Variable,
    /// `f(a=1 + 2)`
    Expression,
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
    let is_lax = grammar == Grammar::Strict && !reader.liberties.is_empty();
    (!is_lax && source.skip_space(reader.position()) == Ok(span.end())).then_some(value)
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
