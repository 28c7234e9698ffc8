//! What stands in JSON without quotes: literals, numbers, bare keys and comments.

use super::{Grammar, JsonErrorKind, Liberty};
use crate::scan::{END, MAX_NAME, Scan, Source, Span, Text, Value, read_number, without_separators};
use crate::vocabulary::PYTHON_OPERATORS;

/// What is longer is not taken for a comment.
const MAX_COMMENT: usize = 1024;

pub(super) fn is_word_unit(unit: u16) -> bool {
    char::from_u32(unit.into()).is_some_and(|c| c.is_alphanumeric() || matches!(c, '_' | '$' | '-' | '+' | '.'))
}

/// The word at `start`, in which Markdown may have put a backslash before each `_`.
pub(super) fn word_at(source: &Source, start: usize, grammar: Grammar) -> Scan<Span> {
    let mut end = source.skip(start, is_word_unit)?;
    while grammar != Grammar::Lenient && source.eat(end, "\\_")?.is_some() {
        end = source.skip(end + 1, is_word_unit)?;
    }
    Ok(Span::new(start, end))
}

/// The literal or number that `span` spells, and the liberty of reading it so. A number keeps its own spelling.
#[inline]
pub(super) fn scalar(source: &Source, span: Span, grammar: Grammar) -> Option<(Value, Option<Liberty>)> {
    let word = source.bytes(span);
    let number = |number| Value::Number(number, Text::Span(span));
    Some(match word {
        b"true" | b"false" => (Value::Bool(word == b"true"), None),
        b"null" => (Value::Null, None),
        _ => match json_number(word) {
            Some(value) => (number(value), None),
            None if grammar == Grammar::Lenient => return None,
            None if matches!(word, b"True" | b"False") => (Value::Bool(word == b"True"), Some(Liberty::PythonLiteral)),
            None if word == b"None" => (Value::Null, Some(Liberty::PythonLiteral)),
            None if grammar == Grammar::Python => (number(python_number(word)?), None),
            None => (number(json_number(&without_separators(word)?)?), Some(Liberty::DigitSeparator)),
        },
    })
}

pub fn json_number(word: &[u8]) -> Option<f64> {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let bare_point = unsigned.split(|&byte| byte == b'.').nth(1).is_some_and(|rest| !matches!(rest, [b'0'..=b'9', ..]));
    if bare_point || !matches!(unsigned, [b'0'..=b'9', ..]) || matches!(unsigned, [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    str::from_utf8(word).ok()?.parse().ok()
}

/// `1_0`, `+5`, `.5`, `5.` or `-0x1F`.
fn python_number(word: &[u8]) -> Option<f64> {
    let is_between_digits =
        |part: &[u8]| part.first().is_some_and(u8::is_ascii_hexdigit) && part.last().is_some_and(u8::is_ascii_hexdigit);
    let (sign, unsigned) = match word {
        [b'-', rest @ ..] => (-1.0, rest),
        [b'+', rest @ ..] => (1.0, rest),
        _ => (1.0, word),
    };
    let parts: Vec<_> = unsigned.split(|&byte| byte == b'_').collect();
    if !matches!(unsigned, [b'0'..=b'9' | b'.', ..]) || parts.len() > 1 && !parts.iter().copied().all(is_between_digits)
    {
        return None;
    }
    let digits = parts.concat();
    json_number(&digits).or_else(|| read_number(&digits)).map(|number| sign * number)
}

/// The end of the comment that starts at `at`, if one does. One that never closes runs to the end of the text.
pub(super) fn comment_end(source: &Source, at: usize, grammar: Grammar) -> Scan<Option<usize>> {
    let ends_line = match (source.peek(at)?, grammar) {
        (b'#', Grammar::Python) => true,
        // `#fff` is a value that lost its quotes.
        (b'#', Grammar::Repairing) if source.peek(at + 1)? == b' ' => true,
        (b'/', Grammar::Repairing) if matches!(source.peek(at + 1)?, b'/' | b'*') => source.peek(at + 1)? == b'/',
        _ => return Ok(None),
    };
    let near = source.up_to(at + MAX_COMMENT);
    let end = match if ends_line { near.find(at, b'\n') } else { near.find_literal(at + 2, "*/").map(|end| end + 2) } {
        Some(end) => end,
        None if near.len() == at + MAX_COMMENT => return Ok(None),
        None => source.at_end(source.len())?,
    };
    // `{/*path}` in prose must not hide a call that comes before the next `*/`.
    let holds_markup = near.shadow()[at..end].windows(2).any(|pair| matches!(pair, b"</" | b"<|" | b"/>" | b"\n\n"));
    Ok((!holds_markup).then_some(end))
}

/// Why the `word` that stands for a value in a Python call is none.
pub(super) fn python_fault(source: &Source, word: Span) -> Scan<JsonErrorKind> {
    let text = source.bytes(word);
    let is_name = !matches!(text, [] | [b'0'..=b'9' | b'.', ..]) && !text.iter().any(|byte| b"+-".contains(byte));
    Ok(match source.peek(source.skip_space(word.end())?)? {
        b',' | b')' | b']' | b'}' if is_name => JsonErrorKind::Variable,
        next if text.is_empty() && !is_operator(next) => JsonErrorKind::Unexpected,
        _ if matches!(text, [b'0', b'0'..=b'9', ..]) => JsonErrorKind::Unexpected,
        _ => JsonErrorKind::Expression,
    })
}

/// Whether a Python expression goes on at `at`, after a whole value: `2 * n`, `'a'.upper()`, `x for x in y`.
pub(super) fn continues_expression(source: &Source, at: usize) -> Scan<bool> {
    let word = source.bytes(source.word(at)?);
    Ok(is_operator(source.peek(at)?) || PYTHON_OPERATORS.iter().any(|operator| operator.as_bytes() == word))
}

fn is_operator(byte: u8) -> bool {
    b"+-*/%.[(&|^~".contains(&byte)
}

/// In JSON whose quote is a token: the text from `start` to the next sign that has a meaning there, or one of `stops`.
pub(super) fn bare_text(source: &Source, start: usize, stops: &[u8]) -> Scan<Span> {
    let is_text = |unit| match u8::try_from(unit) {
        Ok(byte) => !b",{}[]<\"'\n".contains(&byte) && !stops.contains(&byte),
        Err(_) => true,
    };
    Ok(source.trim_end(Span::new(start, source.up_to(start + MAX_NAME).skip(start, is_text)?)))
}

/// Whether bare `text` can only be one whole string. `a b:1` may have lost a comma, and `Hi there, note:x` its quotes.
pub(super) fn is_one_string(source: &Source, text: Span) -> Scan<bool> {
    let (bytes, next) = (source.bytes(text), source.skip_space(text.end())?);
    let is_url = || memchr::memmem::find(bytes, b"://").is_some() && !bytes.contains(&b' ');
    let is_whole = match source.peek(next)? {
        b',' => !bytes.contains(&b' ') || !matches!(source.peek(next + 1)?, b' ' | END),
        byte => matches!(byte, b'}' | b']'),
    };
    Ok(is_whole && !bytes.is_empty() && (!bytes.contains(&b':') || is_url()))
}
