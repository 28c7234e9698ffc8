//! JSON values, and the repairs that JSON text needed.

use super::{Entry, Raw, Site, Typer, stretch};
use crate::issue::{Code, Issue, Issues};
use crate::scan::json::{
    Grammar, JsonError, JsonErrorKind, JsonReader, Liberty, Style, read_json, unfence, write_json,
};
use crate::scan::{Buffer, Member, Source, Span, Text, Value, is_space, utf16};
use crate::schema::branches::MAX_WEIGHED;
use crate::schema::node::{ANY, Kind, Others, Shape};
use crate::schema::placeholder::placeholder;
use crate::schema::tools::Tool;

impl<'a> Typer<'a> {
    pub(super) fn json(&mut self, shape: &'a Shape, value: &Value, site: Site) -> Value {
        match (value, shape.kind) {
            (Value::Null, Kind::Null | Kind::Any)
            | (Value::Bool(_), Kind::Boolean | Kind::Any)
            | (Value::String(_), Kind::String | Kind::Any) => value.clone(),
            (Value::Number(number, digits), Kind::Integer | Kind::Number | Kind::Any) => {
                self.json_number(shape, *number, digits, site)
            }
            (Value::Array(items), Kind::Array) if self.may_be_one_item(shape, items) => {
                self.fault(Code::WrongType, site, "list of lists")
            }
            (Value::Array(items), Kind::Array | Kind::Any) => {
                let span_of = |item: &Value| if let Value::Object(_, span) = item { *span } else { site.span };
                self.items(shape, items.iter().map(|item| (Raw::Json(item), span_of(item))), site)
            }
            (Value::Object(members, _), Kind::Object | Kind::Any) => {
                self.object(shape, &members.iter().map(Entry::from).collect::<Vec<_>>(), site)
            }
            (Value::Number(_, digits), Kind::String) => {
                self.stretch += stretch::CONVERTED;
                Value::String(digits.clone())
            }
            (Value::String(text), _) => self.converted(shape, text, site),
            (Value::Number(..) | Value::Bool(_) | Value::Object(..), Kind::Array) => {
                self.lone_item(shape, Raw::Json(value), site)
            }
            _ => self.wrong_type(shape, site),
        }
    }

    /// JSON that fills `span`. The tag after it is its end marker.
    pub(super) fn json_from_text(&mut self, shape: &'a Shape, span: Span, site: Site) -> Value {
        let source = self.source.up_to(span.end());
        let mut reader = JsonReader::new(span.start(), Grammar::Repairing, self.max_depth);
        let read = match reader.resume(&source) {
            Ok(Ok(value)) if reader.position() == span.end() => Ok(value),
            Ok(Err(error)) => match supply_closers(&source, &mut reader, span.end()) {
                Some((value, issue)) if self.bracket_fits_elsewhere(shape, &value) => {
                    Err(Issue::new(Code::AmbiguousBracket, issue.span))
                }
                Some((value, issue)) => {
                    self.issues.push(issue);
                    Ok(value)
                }
                None => Err(describe_json_error(error)),
            },
            _ => Err(Issue::new(Code::InvalidJson, Span::new(reader.position(), span.end()))),
        };
        match read {
            Ok(value) => {
                report_liberties(&source, &reader, span, &mut self.issues);
                self.json(shape, &value, site)
            }
            Err(issue) => {
                self.issues.push(issue);
                placeholder(site.name)
            }
        }
    }

    /// Whether `span` is one JSON string, whose text starts with `bracket`.
    pub(super) fn holds_stringified(&self, span: Span, bracket: u8) -> bool {
        self.source.bytes(span).get(1) == Some(&bracket)
            && matches!(read_json(&self.source, span, Grammar::Lenient, 1), Some(Value::String(_)))
    }

    /// `<props>"{\"a\": 1}"</props>`
    pub(super) fn stringified(&mut self, shape: &'a Shape, span: Span, site: Site) -> Value {
        self.issues.push(Issue::new(Code::JsonStringArguments, span));
        self.json_from_text(shape, span, site)
    }

    /// JSON where the schema gives no type. It has been read leniently, and here its repairs are reported.
    pub(super) fn untyped_json(&mut self, shape: &'a Shape, value: &Value, span: Span, site: Site) -> Value {
        let (source, span) = (self.source.up_to(span.end()), unfence(&self.source, span));
        let mut reader = JsonReader::new(span.start(), Grammar::Repairing, self.max_depth);
        match reader.resume(&source) {
            Ok(Ok(_)) => report_liberties(&source, &reader, span, &mut self.issues),
            Ok(Err(error)) if matches!(error.kind, JsonErrorKind::UnescapedPath | JsonErrorKind::MixedLineBreaks) => {
                self.issues.push(describe_json_error(error));
                return placeholder(site.name);
            }
            _ => {}
        }
        self.json(shape, value, site)
    }

    /// Whether a bracket that was supplied at the end of a call's `arguments` could as well stand inside them.
    pub fn bracket_fits_inside(&self, tool: &Tool, arguments: &Value) -> bool {
        let shapes = &self.tools.nodes[tool.root];
        shapes.len() > MAX_WEIGHED || shapes.iter().any(|shape| self.bracket_fits_elsewhere(shape, arguments))
    }

    /// A bracket lost further in moves the last entry of some container up to its parent. Only the containers
    /// that end the value need be tried: a move anywhere else forces a move there too.
    fn bracket_fits_elsewhere(&self, shape: &Shape, value: &Value) -> bool {
        let (mut parents, mut value) = (vec![shape], value);
        loop {
            let (child, nodes): (_, Vec<_>) = match value {
                Value::Object(members, _) if !members.is_empty() => {
                    let last = &members[members.len() - 1];
                    let name = last.key.units(&self.source);
                    let other = |parent: &Shape| if let Others::Expected(node) = parent.others { node } else { ANY };
                    (
                        &last.value,
                        parents
                            .iter()
                            .map(|parent| parent.property(name).map_or(other(parent), |known| known.node))
                            .collect(),
                    )
                }
                Value::Array(items) if !items.is_empty() => {
                    (&items[items.len() - 1], parents.iter().map(|parent| parent.item(items.len() - 1)).collect())
                }
                _ => return false,
            };
            if nodes.iter().map(|&node| self.tools.nodes[node].len()).sum::<usize>() > MAX_WEIGHED {
                return true;
            }
            let mut shapes: Vec<&Shape> = nodes.into_iter().flat_map(|node| &self.tools.nodes[node]).collect();
            shapes.sort_unstable_by_key(|&shape| std::ptr::from_ref(shape));
            shapes.dedup_by_key(|shape| std::ptr::from_ref(*shape));
            let moves_up = match (value, child) {
                (Value::Object(siblings, _), Value::Object(members, _)) if members.len() > 1 => {
                    self.member_fits_parent(&members[members.len() - 1], &shapes, &parents, siblings)
                }
                (Value::Array(_), Value::Array(items)) => {
                    items.len() > 1
                        && shapes
                            .iter()
                            .any(|shape| shape.kind == Kind::Any || matches!(items.last(), Some(Value::Array(_))))
                }
                _ => false,
            };
            if moves_up {
                return true;
            }
            (parents, value) = (shapes, child);
        }
    }

    fn member_fits_parent(&self, member: &Member, own: &[&Shape], parents: &[&Shape], siblings: &[Member]) -> bool {
        let name = member.key.units(&self.source);
        let is_required = own.iter().all(|shape| shape.property(name).is_some_and(|property| property.required));
        let is_taken = siblings.iter().any(|sibling| sibling.key.units(&self.source) == name);
        let has_room =
            |parent: &&Shape| parent.property(name).is_some() || matches!(parent.others, Others::Expected(_));
        !is_required && !is_taken && parents.iter().any(has_room)
    }
}

/// After an error: the value, if only closing brackets are missing before the end marker at `end`.
pub fn supply_closers(source: &Source, reader: &mut JsonReader, end: usize) -> Option<(Value, Issue)> {
    let tail = source.trim_end(Span::new(reader.position(), end));
    let needed: Vec<u16> =
        reader.frames().iter().rev().map(|frame| frame.closer.into()).filter(|&closer| closer != 0).collect();
    let mut unused = needed.iter();
    let only_lacks = source.units(tail).iter().all(|unit| is_space(*unit) || unused.any(|closer| closer == unit));
    if !only_lacks || !reader.lacks_only_closers() {
        return None;
    }
    Some((reader.take_partial()?, Issue::new(Code::JsonUnclosed, tail).fix(needed)))
}

/// An object that was written inside a string, such as stringified arguments. Its repairs, or its fault, go to
/// `issues`. All of it is placed at `span`.
pub fn read_embedded(source: &Source, text: &Text, span: Span, max_depth: usize, issues: &mut Issues) -> Option<Value> {
    let buffer = Buffer::new(text.units(source));
    let source = buffer.source();
    let inside = source.trim(source.all());
    if inside.is_empty() {
        return Some(Value::Object(Vec::new(), span));
    }
    let mut reader = JsonReader::new(inside.start(), Grammar::Repairing, max_depth);
    let code = match reader.resume(&source) {
        Ok(Ok(mut value @ Value::Object(..))) if reader.position() == inside.end() => {
            let mut repairs = Issues::default();
            report_liberties(&source, &reader, inside, &mut repairs);
            issues.absorb(repairs, |issue| Issue { span, fix: None, ..issue });
            value.detach(&source);
            relocate(&mut value, span);
            return Some(value);
        }
        Ok(Err(error)) => describe_json_error(error).code,
        _ => Code::InvalidJson,
    };
    issues.push(Issue::new(code, span));
    None
}

/// Places all of a value that was read from a string at that string.
pub fn relocate(value: &mut Value, to: Span) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| relocate(item, to)),
        Value::Object(members, span) => {
            *span = to;
            for member in members {
                member.span = to;
                relocate(&mut member.value, to);
            }
        }
        _ => {}
    }
}

pub fn describe_json_error(error: JsonError) -> Issue {
    let code = match error.kind {
        JsonErrorKind::TooDeep => Code::TooDeep,
        JsonErrorKind::TooLarge => Code::TooComplex,
        JsonErrorKind::MixedBackslashes | JsonErrorKind::WordEscape => Code::AmbiguousBackslash,
        JsonErrorKind::MixedLineBreaks => Code::MixedLineBreaks,
        JsonErrorKind::EscapedApostrophe => Code::EscapedApostrophe,
        JsonErrorKind::UnescapedPath => Code::UnescapedPath,
        JsonErrorKind::UnquotedString => Code::UnquotedString,
        JsonErrorKind::InvalidPython => Code::InvalidPython,
        JsonErrorKind::Positional => Code::PositionalArgument,
        JsonErrorKind::Variable => Code::PythonVariable,
        JsonErrorKind::Expression => Code::PythonExpression,
        JsonErrorKind::Ended | JsonErrorKind::Unexpected | JsonErrorKind::DoubtfulQuotes => Code::InvalidJson,
    };
    Issue::new(code, error.span)
}

/// Adds an issue, with its fix, for each liberty that `reader` took inside `within`.
pub fn report_liberties(source: &Source, reader: &JsonReader, within: Span, issues: &mut Issues) {
    for (liberty, span, meant) in reader.liberties.iter().filter(|(_, span, _)| within.range().contains(&span.start()))
    {
        let code = match liberty {
            Liberty::TrailingComma => Code::JsonTrailingComma,
            Liberty::BareKey => Code::JsonBareKey,
            Liberty::SingleQuotes | Liberty::BareQuote | Liberty::TripleQuotes | Liberty::BareString => {
                Code::JsonQuotes
            }
            Liberty::RawLineBreak => Code::JsonRawLineBreak,
            Liberty::Comment => Code::JsonComment,
            Liberty::DigitSeparator => Code::DigitSeparator,
            Liberty::PythonLiteral | Liberty::Tuple | Liberty::Parenthesis => Code::JsonPythonLiteral,
            Liberty::Keyword | Liberty::FusedName => Code::DamagedMarker,
            Liberty::LoneBackslash => Code::JsonLoneBackslash,
        };
        let mut fix = Vec::new();
        match (liberty, meant) {
            (Liberty::Tuple, _) => fix = utf16(if source.bytes(*span) == b"(" { "[" } else { "]" }),
            (Liberty::Keyword, _) => {
                fix = utf16(match source.bytes(*span) {
                    b"(" => "{",
                    b")" => "}",
                    _ => ":",
                });
            }
            (Liberty::FusedName, Some(name)) => {
                fix = utf16("\"name\": ");
                write_json(&mut fix, source, name, Style::Json);
            }
            (Liberty::DigitSeparator, _) => fix.extend(source.units(*span).iter().filter(|&&unit| unit != 0x5F)),
            (_, Some(meant)) => write_json(&mut fix, source, meant, Style::Json),
            (_, None) => {}
        }
        issues.push(Issue::new(code, *span).fix(fix));
    }
    if reader.unlisted_liberties > 0 && within.end() >= reader.position() {
        issues.count_unlisted_repairs(reader.unlisted_liberties);
    }
}
