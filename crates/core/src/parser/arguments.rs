//! The arguments of a native tool call (rule 13). Strict JSON that fits its schema is taken as it is, and only the rest
//! is repaired. There is no end marker, so no bracket is ever supplied.

use std::collections::HashSet;

use super::leak::find_leak;
use super::snapshots::{Growth, growth, last_of_unfinished};
use super::{Call, Parser, Reply};
use crate::dialect::DialectId;
use crate::issue::{Code, Issue, Issues};
use crate::read::{Context, Origin};
use crate::scan::json::{Grammar, JsonErrorKind, JsonReader, Style, read_json, unfence, write_json};
use crate::scan::{Buffer, Member, Source, Span, Text, Value};
use crate::schema::{Entry, Raw, canonical, describe_json_error, report_liberties};

/// More objects than this in one call's arguments are a stuck model or server.
const MAX_JOINED: usize = 128;
const MAX_JOINED_LENGTH: usize = 1 << 20;
/// How often arguments may have been put in a string.
const MAX_ENCODINGS: usize = 3;

/// The arguments alone, written correctly. With the name around them, a model would nest them in an envelope.
pub(super) fn example(parser: &Parser, source: &Source, call: &Call) -> Option<Vec<u16>> {
    let tool = parser.tools.get(call.tool?);
    let mut text = Vec::new();
    let arguments = Value::Object(parser.tools.example(tool, source, &call.arguments, &call.issues), call.span);
    write_json(&mut text, source, &arguments, Style::Json);
    Some(text)
}

pub(super) struct ArgumentsReader<'a> {
    pub cx: Context<'a>,
    pub tool: Option<usize>,
    /// At first, those of the name.
    pub issues: Issues,
}

impl ArgumentsReader<'_> {
    /// The call, if `span` needs no repair. With `keeps_digits`, its text is passed on and not its numbers.
    pub fn exact(&mut self, span: Span, keeps_digits: bool) -> Option<Call> {
        let Self { cx, tool, .. } = *self;
        if cx.is_cut() || !self.issues.is_safe() {
            return None;
        }
        let value = read_json(cx.source, span, Grammar::Strict, cx.options.max_depth)?;
        let notes = cx.tools.fit(cx.schema(tool), cx.source, &value, keeps_digits)?;
        let Value::Object(arguments, _) = value else { return None };
        self.leak(&arguments).is_none().then(|| self.issues.absorb(notes, |note| note))?;
        Some(Call { tool, arguments, ..self.conclude(None, &[], span) })
    }

    /// The calls in `whole`, or the one that is broken. `encodings` strings stand around it.
    pub fn read(mut self, whole: Span, encodings: usize) -> Reply {
        let (source, max_depth) = (self.cx.source.up_to(whole.end()), self.cx.options.max_depth);
        let body = unfence(&source, whole);
        if body != whole {
            self.issues.push(Issue::new(Code::JsonFenced, whole).fix(source.units(body)));
        }
        if let Some(reply) = self.read_unfinished_snapshots(body) {
            return reply;
        }
        // `{\"path\":\"a\"}` is a string that has lost its own quotes.
        if source.bytes(body).strip_prefix(b"{").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\\")) {
            let quoted = Buffer::new(&[&[0x22], source.units(body), &[0x22]].concat());
            if let Some(Value::String(text)) = read_json(&quoted.source(), quoted.source().all(), Grammar::Lenient, 1)
                && encodings < MAX_ENCODINGS
            {
                return self.decode(text.units(&quoted.source()), body, encodings);
            }
        }
        let (source, mut objects, mut values, mut at) = (source.up_to(body.end()), Vec::new(), 0, body.start());
        while at < body.end() {
            let mut reader = JsonReader::new(at, Grammar::Repairing, max_depth);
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
                Value::Object(ref members, _) if !members.is_empty() => objects.push(value),
                Value::Object(..) | Value::Null => {}
                Value::Array(items) if items.is_empty() => {}
                Value::String(text) if span == body && encodings < MAX_ENCODINGS => {
                    return self.decode(text.units(&source), span, encodings);
                }
                _ => return self.fail(Issue::new(Code::WrongType, span).detail("object"), reader),
            }
            values += 1;
            if values > MAX_JOINED || values > 1 && span.end() > MAX_JOINED_LENGTH {
                return self.fail(Issue::new(Code::TooComplex, body), reader);
            }
            at = source.skip_space(span.end()).unwrap_or(body.end());
            if source.bytes(Span::new(at, body.end())) == b"}" {
                self.issues.push(Issue::new(Code::JsonSurplusBracket, Span::new(at, body.end())).fix(""));
                break;
            }
        }
        if values > 1 { self.split(&objects, body) } else { reply_of(self.typed(objects.first(), body)) }
    }

    fn read_unfinished_snapshots(&mut self, body: Span) -> Option<Reply> {
        let (source, max_depth) = (self.cx.source.up_to(body.end()), self.cx.options.max_depth);
        // `{"a":{"a":1}` may as well lack a brace.
        let error = JsonReader::new(body.start(), Grammar::Strict, max_depth).resume(&source).ok()?.err()?;
        let last = last_of_unfinished(&source, body).filter(|_| error.kind != JsonErrorKind::Ended)?;
        let object @ Value::Object(..) = read_json(&source, last, Grammar::Strict, max_depth)? else { return None };
        self.issues.push(Issue::new(Code::JsonJoined, body));
        Some(reply_of(self.exact(last, false).unwrap_or_else(|| self.typed(Some(&object), last))))
    }

    fn leak(&self, arguments: &[Member]) -> Option<Issue> {
        let name = self.tool.and_then(|tool| self.cx.tools.name(tool));
        find_leak(&self.cx, self.cx.schema(self.tool), name.unwrap_or_default(), arguments)
    }

    fn typed(&mut self, object: Option<&Value>, span: Span) -> Call {
        let (members, span) =
            if let Some(Value::Object(members, span)) = object { (&members[..], *span) } else { (&[][..], span) };
        let mut entries: Vec<_> = members.iter().map(Entry::from).collect();
        if self.cx.is_cut() {
            // Rule 1. Servers close a cut call's JSON themselves, so its last value may be half of one.
            self.issues.push(Issue::new(Code::CutOff, span));
            entries.iter_mut().rev().take(1).for_each(|last| last.raw = Raw::Lost);
        } else {
            self.issues.extend(self.leak(members));
        }
        self.conclude(self.tool, &entries, span)
    }

    fn conclude(&mut self, tool: Option<usize>, entries: &[Entry], span: Span) -> Call {
        let issues = std::mem::take(&mut self.issues);
        let origin = Origin { start: span.start(), dialect: json(), issues, ..Origin::default() };
        self.cx.conclude(origin, tool, Text::Span(Span::default()), entries, span.end())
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
        reply_of(self.conclude(self.tool, &entries, self.cx.source.all()))
    }

    /// Arguments that were encoded once more: `"{\"path\":\"a\"}"`.
    fn decode(mut self, text: &[u16], span: Span, encodings: usize) -> Reply {
        let buffer = Buffer::new(text);
        let source = buffer.source();
        self.issues.push(Issue::new(Code::JsonStringArguments, span));
        let cx = Context { lexer: self.cx.over(&source), ..self.cx };
        let mut reply = ArgumentsReader { cx, ..self }.read(source.trim(source.all()), encodings + 1);
        reply.calls.iter_mut().chain(&mut reply.broken).for_each(|call| relocate(call, &source, span));
        reply
    }

    /// Objects that a server joined. A repeat is dropped, and snapshots are one call. The rest are calls if they share a
    /// key and each fits; otherwise they may as well be the halves of one call.
    fn split(mut self, all: &[Value], body: Span) -> Reply {
        let source = self.cx.source;
        let mut seen = HashSet::new();
        let mut objects: Vec<_> = all.iter().filter(|object| seen.insert(canonical(source, object))).collect();
        let steps: Vec<_> = objects.windows(2).map(|pair| growth(source, pair[0], pair[1])).collect();
        if steps.iter().all(|&step| step == Growth::Keys) {
            self.issues.push(Issue::new(Code::JsonJoined, body));
            return reply_of(self.typed(objects.pop(), body));
        }
        let keys = |object: &Value| -> HashSet<_> {
            let Value::Object(members, _) = object else { return [].into() };
            members.iter().map(|member| member.key.units(source).to_vec()).collect()
        };
        let shared = objects.iter().map(|object| keys(object)).reduce(|shared, own| &shared & &own);
        let before = self.issues.clone();
        self.issues.push(Issue::new(Code::JsonJoined, body));
        let calls: Vec<_> = objects.into_iter().map(|object| self.typed(Some(object), body)).collect();
        if steps.iter().all(|&step| step == Growth::Unrelated)
            && shared.is_some_and(|shared| !shared.is_empty())
            && calls.iter().all(|call| call.issues.is_safe())
        {
            return Reply { calls, ..Reply::default() };
        }
        self.issues = before;
        self.issues.push(Issue::new(self.cx.ended_early(Code::JoinedArguments), body));
        // An example that showed one of the objects would be copied, and the others lost.
        reply_of(self.conclude(self.tool, &[], body))
    }
}

/// Places all of a call that was read from another `source` at `span`.
pub(super) fn relocate(call: &mut Call, source: &Source, span: Span) {
    let mut arguments = Value::Object(std::mem::take(&mut call.arguments), span);
    arguments.detach(source);
    if let Value::Object(members, _) = arguments {
        call.arguments = members;
    }
    for issue in call.issues.list_mut() {
        (issue.span, issue.fix) = (span, None);
    }
    (call.span, call.layout, call.dialect) = (span, None, json());
}

pub(super) fn reply_of(call: Call) -> Reply {
    let (calls, broken) = if call.issues.is_safe() { (vec![call], None) } else { (Vec::new(), Some(call)) };
    Reply { calls, broken, ..Reply::default() }
}

/// The dialect that a native call is said to be in.
fn json() -> DialectId {
    static JSON: std::sync::LazyLock<DialectId> =
        std::sync::LazyLock::new(|| crate::dialect::named("json").unwrap_or_default());
    *JSON
}
