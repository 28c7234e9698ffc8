//! Finds the orchestrator's edits, `{start, end, text}`, in text that is not JSON.
//!
//! The usual cause is code with unescaped quotes in `text`. So quotes are not trusted, and braces alone cut the text
//! into chunks, one for each edit.

use crate::scan::json::{Grammar, read_json};
use crate::scan::{MAX_DEPTH, Member, Source, Span, Text, Value, is_space};

const BACKSLASH: u16 = b'\\' as u16;

/// The edits of all closed chunks, or `None` if there is no chunk or a bad one. What lies around them is ignored.
pub fn salvage_edits(source: &Source) -> Option<Value> {
    let edits: Vec<_> =
        chunks(source).map(|chunk| Some(Edit::find(source, chunk)?.into_value(source))).collect::<Option<_>>()?;
    (!edits.is_empty()).then_some(Value::Array(edits))
}

/// The edits, if the text holds nothing else, is not cut off, and each has one reading.
pub fn salvage_whole_edits(source: &Source) -> Option<Value> {
    let all = source.trim(source.all());
    let is_list = matches!(source.bytes(all), [b'[', .., b']']);
    let items = if is_list { Span::new(all.start() + 1, all.end() - 1) } else { all };
    let is_separator = |gap: Span| matches!(source.bytes(source.trim(gap)), b"" | b",");

    let (mut edits, mut at) = (Vec::new(), items.start());
    for chunk in chunks(source) {
        if !is_separator(Span::new(at, chunk.start())) {
            return None;
        }
        edits.push(read_json(source, chunk, Grammar::Repairing, MAX_DEPTH).or_else(|| {
            Edit::find(source, chunk).filter(|edit| edit.is_certain(source)).map(|edit| edit.into_value(source))
        })?);
        at = chunk.end();
    }
    // A last comma promises another edit, unless a bracket closes the list.
    let rest = Span::new(at, items.end());
    (!edits.is_empty() && (rest.is_empty() || is_list && is_separator(rest))).then_some(Value::Array(edits))
}

/// Each outermost `{…}`. Braces inside strings count too.
fn chunks<'a>(source: &Source<'a>) -> impl Iterator<Item = Span> + 'a {
    let shadow = source.shadow();
    let (mut depth, mut start) = (0_usize, 0);
    memchr::memchr2_iter(b'{', b'}', shadow).filter_map(move |at| {
        if shadow[at] == b'{' {
            start = if depth == 0 { at } else { start };
            depth += 1;
            return None;
        }
        depth = depth.checked_sub(1)?;
        (depth == 0).then(|| Span::new(start, at + 1))
    })
}

struct Edit {
    chunk: Span,
    start: Member,
    end: Member,
    /// From the first quote after the `"text"` key to the chunk's last quote, without the two.
    text: Span,
}

impl Edit {
    fn find(source: &Source, chunk: Span) -> Option<Self> {
        let source = &source.up_to(chunk.end());
        let after_key = source.find_literal(chunk.start(), "\"text\"")? + "\"text\"".len();
        let first = source.find(after_key, b'"')? + 1;
        let last = first + memchr::memrchr(b'"', &source.shadow()[first..])?;
        let (start, end) = (position(source, chunk, "start")?, position(source, chunk, "end")?);
        Some(Self { chunk, start, end, text: Span::new(first, last) })
    }

    /// Whether `text` is surely the last member's string and nothing more, and its escapes are all known.
    fn is_certain(&self, source: &Source) -> bool {
        let (text, source) = (self.text, &source.up_to(self.chunk.end()));
        let before = source.trim_end(Span::new(self.chunk.start(), text.start() - 1));
        let after = source.trim(Span::new(text.end() + 1, self.chunk.end()));
        let bytes = source.bytes(text);
        let count = |byte| memchr::memchr_iter(byte, bytes).count();
        source.bytes(before).ends_with(b":")
            && after.len() == 1
            && self.start.span.end().max(self.end.span.end()) < text.start()
            && count(b'"').is_multiple_of(2)
            && memchr::memchr_iter(b'\\', bytes).all(|at| unescaped(source.units(text).get(at + 1)).is_some())
            && !memchr::memchr_iter(b',', bytes).any(|at| starts_member(source, text.start() + at + 1))
    }

    fn into_value(self, source: &Source) -> Value {
        let text = Value::String(unescape(source.units(self.text)).into());
        let text = Member { key: "text".into(), value: text, span: self.text };
        Value::Object(vec![self.start, self.end, text], self.chunk)
    }
}

/// Whether `"word":` comes next.
fn starts_member(source: &Source, at: usize) -> bool {
    let key_end = || {
        let word = after(source, at, "\"")?;
        source.skip(word, |unit| !is_space(unit) && unit != u16::from(b'"')).ok()
    };
    key_end().and_then(|end| after(source, after(source, end, "\"")?, ":")).is_some()
}

/// The offset after `literal`, if only spaces stand between `at` and it.
fn after(source: &Source, at: usize, literal: &str) -> Option<usize> {
    source.eat(source.skip_space(at).ok()?, literal).ok()?
}

/// Where the value starts, of the first `"key":` within `span`.
fn value_of(source: &Source, span: Span, key: &str) -> Option<usize> {
    let quoted = format!("\"{key}\"");
    let mut keys = memchr::memmem::find_iter(source.bytes(span), &quoted);
    let colon_end = keys.find_map(|at| after(source, span.start() + at + quoted.len(), ":"))?;
    source.skip_space(colon_end).ok()
}

fn position(source: &Source, chunk: Span, key: &str) -> Option<Member> {
    let start = after(source, value_of(source, chunk, key)?, "{")?;
    let span = Span::new(start, source.find(start, b'}')?);
    let members = vec![integer(source, span, "line")?, integer(source, span, "character")?];
    Some(Member { key: key.into(), value: Value::Object(members, span), span })
}

fn integer(source: &Source, object: Span, key: &str) -> Option<Member> {
    let start = value_of(source, object, key)?;
    let span = Span::new(start, source.skip(start, |unit| matches!(unit, 0x30..=0x39)).ok()?);
    after(source, span.end(), ",").or_else(|| after(source, span.end(), "}"))?;
    let number = str::from_utf8(source.bytes(span)).ok()?.parse().ok()?;
    Some(Member { key: key.into(), value: Value::Number(number, Text::Span(span)), span })
}

/// What a backslash before `letter` stands for.
fn unescaped(letter: Option<&u16>) -> Option<u16> {
    match u8::try_from(*letter?).ok()? {
        b'"' => Some(0x22),
        b'n' => Some(0x0A),
        b'r' => Some(0x0D),
        b't' => Some(0x09),
        _ => None,
    }
}

fn unescape(units: &[u16]) -> Vec<u16> {
    let (mut text, mut at) = (Vec::with_capacity(units.len()), 0);
    while let Some(&unit) = units.get(at) {
        let escape = if unit == BACKSLASH { unescaped(units.get(at + 1)) } else { None };
        text.push(escape.unwrap_or(unit));
        at += if escape.is_some() { 2 } else { 1 };
    }
    text
}
