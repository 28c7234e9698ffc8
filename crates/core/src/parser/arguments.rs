//! The arguments of a native tool call. They have no end marker, so no bracket is ever supplied.

use std::collections::HashSet;

use super::{Call, Finish, Parser, Reply};
use crate::dialect::DialectId;
use crate::issue::{Code, Issue, Issues};
use crate::read::{Context, Origin};
use crate::scan::json::{Grammar, JsonErrorKind, JsonReader, Style, unfence, write_json};
use crate::scan::{Buffer, Member, Source, Span, Text, Value};
use crate::schema::{Entry, Raw, describe_json_error, report_liberties};

/// More objects than this in one call's arguments are a stuck model or server.
const MAX_JOINED: usize = 128;
const MAX_JOINED_LENGTH: usize = 1 << 20;
/// How often arguments may have been put in a string.
const MAX_ENCODINGS: usize = 3;

/// Whether the reply was cut, and whether the arguments would show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cut {
    No,
    Visible,
    /// The last call came as an object, whose brackets the provider may have closed.
    Hidden,
}

/// The calls in `source`, or the one that is broken. `issues` are those of the name.
pub(super) fn read_arguments(parser: &Parser, source: &Source, tool: Option<usize>, issues: Issues, cut: Cut) -> Reply {
    let cx = parser.context(source, if cut == Cut::No { Finish::Unknown } else { Finish::Cut });
    let mut reader = ArgumentsReader { cx, tool, issues, encodings: 0 };
    if cut == Cut::Hidden {
        reader.issues.push(Issue::new(Code::CutOff, source.all()));
    }
    reader.read()
}

/// The arguments alone, written correctly. With the name around them, a model would nest them in an envelope.
pub(super) fn example(parser: &Parser, source: &Source, call: &Call) -> Option<Vec<u16>> {
    let tool = parser.tools.get(call.tool?);
    let mut text = Vec::new();
    let arguments = Value::Object(parser.tools.example(tool, source, &call.arguments, &call.issues), call.span);
    write_json(&mut text, source, &arguments, Style::Json);
    Some(text)
}

/// Equal for calls with equal arguments, in whatever order their keys are written.
pub(super) fn fingerprint(source: &Source, call: &Call) -> Vec<u16> {
    fingerprint_of(source, &call.arguments)
}

fn fingerprint_of(source: &Source, members: &[Member]) -> Vec<u16> {
    fn normalise(source: &Source, value: &mut Value) {
        match value {
            Value::Number(number, digits) => *digits = number.to_string().as_str().into(),
            Value::Array(items) => items.iter_mut().for_each(|item| normalise(source, item)),
            Value::Object(members, _) => {
                members.sort_by(|a, b| a.key.units(source).cmp(b.key.units(source)));
                for member in members {
                    normalise(source, &mut member.value);
                }
            }
            _ => {}
        }
    }
    let (mut value, mut text) = (Value::Object(members.to_vec(), Span::default()), Vec::new());
    normalise(source, &mut value);
    write_json(&mut text, source, &value, Style::Json);
    text
}

struct ArgumentsReader<'a> {
    cx: Context<'a>,
    tool: Option<usize>,
    issues: Issues,
    /// How many strings stand around the source.
    encodings: usize,
}

/// One of the objects in the arguments. As a rule it is the only one.
struct Object {
    members: Vec<Member>,
    span: Span,
}

impl ArgumentsReader<'_> {
    fn read(mut self) -> Reply {
        let whole = self.cx.source.trim(self.cx.source.all());
        let body = unfence(self.cx.source, whole);
        if body != whole {
            self.issues.push(Issue::new(Code::JsonFenced, whole).fix(self.cx.source.units(body)));
        }
        let source = self.cx.source.up_to(body.end());
        let (mut objects, mut values, mut at) = (Vec::new(), 0, body.start());
        while at < body.end() {
            let mut reader = JsonReader::new(at, Grammar::Repairing, self.cx.options.max_depth);
            let value = match reader.resume(&source) {
                Ok(Ok(value)) => value,
                Ok(Err(error)) => {
                    let ran_out =
                        error.kind == JsonErrorKind::Ended && (self.cx.is_cut() || !reader.frames().is_empty());
                    let unfinished = Issue::new(self.cx.ended_early(Code::UnfinishedValue), error.span);
                    return self.fail(if ran_out { unfinished } else { describe_json_error(error) }, reader);
                }
                Err(_) => return self.fail(Issue::new(Code::InvalidJson, body), reader),
            };
            let span = Span::new(at, reader.position());
            report_liberties(&source, &reader, span, &mut self.issues);
            match value {
                Value::Object(members, _) if !members.is_empty() => objects.push(Object { members, span }),
                Value::Object(..) | Value::Null => {}
                Value::Array(items) if items.is_empty() => {}
                Value::String(text) if span == body && self.encodings < MAX_ENCODINGS => {
                    return self.decode(&text, span);
                }
                _ => return self.fail(Issue::new(Code::WrongType, span).detail("object"), reader),
            }
            values += 1;
            if values > MAX_JOINED || values > 1 && span.end() > MAX_JOINED_LENGTH {
                return self.fail(Issue::new(Code::TooComplex, body), reader);
            }
            at = source.skip_space(span.end()).unwrap_or(body.end());
            if source.bytes(Span::new(at, body.end())) == b"}" && !self.cx.is_cut() {
                self.issues.push(Issue::new(Code::JsonSurplusBracket, Span::new(at, body.end())).fix(""));
                break;
            }
        }
        if objects.is_empty() && self.cx.is_cut() && !self.is_whole_without_arguments(body) {
            self.issues.push(Issue::new(Code::CutOff, body));
        }
        if values > 1 {
            return self.split(objects, body);
        }
        let members = objects.first().map_or(&[][..], |object| &object.members);
        reply_of(self.conclude(&members.iter().map(Entry::from).collect::<Vec<_>>(), body))
    }

    /// Servers send `{}` ahead of the real arguments, so in a cut reply it is whole only if the tool takes none.
    fn is_whole_without_arguments(&self, body: Span) -> bool {
        self.cx.source.bytes(body).first() == Some(&b'{') && self.cx.schema(self.tool).argument_names().next().is_none()
    }

    fn conclude(&mut self, entries: &[Entry], span: Span) -> Call {
        let issues = std::mem::take(&mut self.issues);
        let origin = Origin { start: span.start(), dialect: json(), issues, ..Origin::default() };
        self.cx.conclude(origin, self.tool, Text::Span(Span::default()), entries, span.end())
    }

    /// The broken call, with what `reader` had read of it for the example.
    fn fail(mut self, issue: Issue, mut reader: JsonReader) -> Reply {
        let lost = reader.frames().first().and_then(|frame| frame.key.as_ref()).map(|(key, _)| key.clone());
        let members = if let Some(Value::Object(members, _)) = reader.take_partial() { members } else { Vec::new() };
        let mut entries: Vec<_> =
            members.iter().filter(|member| Some(&member.key) != lost.as_ref()).map(Entry::from).collect();
        let (argument, span) = (lost.as_ref().map(|key| key.units(self.cx.source).into()), issue.span);
        entries.extend(lost.map(|key| Entry { key, raw: Raw::Lost, span }));
        self.issues.push(Issue { argument, ..issue });
        reply_of(self.conclude(&entries, self.cx.source.all()))
    }

    /// Arguments that were encoded once more: `"{\"path\":\"a\"}"`. All that is found in them is placed at `span`.
    fn decode(mut self, text: &Text, span: Span) -> Reply {
        let buffer = Buffer::new(text.units(self.cx.source));
        let source = buffer.source();
        self.issues.push(Issue::new(Code::JsonStringArguments, span));
        let cx = Context { lexer: self.cx.over(&source), ..self.cx };
        let mut reply = ArgumentsReader { cx, encodings: self.encodings + 1, ..self }.read();
        for call in reply.calls.iter_mut().chain(&mut reply.broken) {
            let mut arguments = Value::Object(std::mem::take(&mut call.arguments), span);
            arguments.detach(&source);
            if let Value::Object(members, _) = arguments {
                call.arguments = members;
            }
            for issue in call.issues.list_mut() {
                (issue.span, issue.fix) = (span, None);
            }
            (call.span, call.layout) = (span, None);
        }
        reply
    }

    /// Objects that a server joined. A repeat is dropped. The rest are calls if they share a key and each fits;
    /// otherwise they may as well be the halves of one call.
    fn split(mut self, mut objects: Vec<Object>, body: Span) -> Reply {
        let source = self.cx.source;
        let mut seen = HashSet::new();
        objects.retain(|object| seen.insert(fingerprint_of(source, &object.members)));
        let keys: Vec<HashSet<_>> = objects
            .iter()
            .map(|object| object.members.iter().map(|member| member.key.units(source)).collect())
            .collect();
        let share_a_key =
            keys.first().is_some_and(|first| first.iter().any(|key| keys.iter().all(|own| own.contains(key))));

        let before = self.issues.clone();
        self.issues.push(Issue::new(Code::JsonJoined, body));
        let mut calls: Vec<_> = (objects.iter())
            .map(|object| self.conclude(&object.members.iter().map(Entry::from).collect::<Vec<_>>(), object.span))
            .collect();
        if calls.len() <= 1 {
            return reply_of(calls.pop().unwrap_or_else(|| self.conclude(&[], body)));
        }
        if share_a_key && calls.iter().all(|call| call.issues.is_safe()) {
            return Reply { calls, ..Reply::default() };
        }
        self.issues = before;
        self.issues.push(Issue::new(Code::JoinedArguments, body));
        // An example that showed one of the objects would be copied, and the others lost.
        reply_of(self.conclude(&[], body))
    }
}

fn reply_of(call: Call) -> Reply {
    let (calls, broken) = if call.issues.is_safe() { (vec![call], None) } else { (Vec::new(), Some(call)) };
    Reply { calls, broken, ..Reply::default() }
}

/// The dialect that a native call is said to be in.
fn json() -> DialectId {
    static JSON: std::sync::LazyLock<DialectId> =
        std::sync::LazyLock::new(|| crate::dialect::named("json").unwrap_or_default());
    *JSON
}
