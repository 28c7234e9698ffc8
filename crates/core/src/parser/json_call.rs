//! Reads a call, or a list of calls, that is one JSON or Python value.

use super::call::{Call, Origin, Read, Rest};
use super::context::{Context, Effort};
use super::envelope::{Envelope, embedded_json, is_arguments_key, items, named_so_far};
use super::events::Events;
use crate::correction::{Code, Issue, Issues};
use crate::dialect::{self, JsonCall, JsonFrame, Marker, Opening, wrapper_closer};
use crate::scan::json::{JsonError, JsonErrorKind, JsonReader, Style, write_json};
use crate::scan::{Scan, Source, Span, Text, Value, is_space};
use crate::schema::{Entry, Raw, describe_json_error, report_liberties, supply_closers};

/// The offset after the closing brackets, and the spaces among them, that follow `at`.
pub(super) fn skip_closers(source: &Source, at: usize) -> Scan<usize> {
    source.skip(at, |unit| is_space(unit) || matches!(unit, 0x29 | 0x5D | 0x7D))
}

pub(super) fn json_fault(cx: &Context, error: JsonError) -> Issue {
    if error.kind != JsonErrorKind::Ended {
        return describe_json_error(error);
    }
    let start = error.span.start().min(cx.source.len().saturating_sub(40));
    Issue::new(cx.ended_early(Code::UnfinishedValue), Span::new(start, cx.source.len()))
}

/// How the value came to an end.
enum Ending {
    Whole,
    /// Closing brackets were supplied.
    Supplied(Issue),
    /// With the brackets that were still open, and the key whose value was being read in each.
    Failed(JsonError, Vec<Option<Text>>),
}

#[derive(Debug)]
pub(super) struct JsonCallReader {
    origin: Origin,
    call: JsonCall,
    reader: JsonReader,
}

impl JsonCallReader {
    pub fn new(cx: &Context, mut origin: Origin, mut call: JsonCall) -> Self {
        call.issue.take().into_iter().for_each(|issue| origin.issues.push(issue));
        Self { origin, reader: JsonReader::new(call.body, call.grammar, cx.parser.options.max_depth), call }
    }

    pub fn checkpoint(&self) -> usize {
        self.reader.checkpoint()
    }

    pub fn resume(&mut self, cx: &Context, effort: &mut Effort) -> Scan<Read> {
        let source = cx.source;
        let outcome = self.reader.outcome(source)?;
        let mut end = self.reader.position();
        let (value, ending) = match outcome {
            Ok(()) => (self.reader.take_value(), Ending::Whole),
            Err(error) => {
                let closers_end = skip_closers(source, end)?;
                let is_marked = self.reader.lacks_only_closers() && self.is_end_marker(cx, closers_end)?;
                if let Some((value, issue)) =
                    is_marked.then(|| supply_closers(source, &mut self.reader, closers_end)).flatten()
                {
                    end = issue.span.end();
                    (Some(value), Ending::Supplied(issue))
                } else {
                    effort.reread(end, error.span.end());
                    let keys = self
                        .reader
                        .frames()
                        .iter()
                        .map(|frame| frame.key.as_ref().map(|(key, _)| key.clone()))
                        .collect();
                    (self.reader.take_partial(), Ending::Failed(error, keys))
                }
            }
        };
        let value = value.unwrap_or(Value::Null);
        let calls = match self.call.name {
            Some(name) => Some(vec![self.named_call(cx, name, &value, &ending, end)]),
            None => self.listed_calls(cx, &value, &ending, end),
        };
        let rest = match ending {
            Ending::Failed(JsonError { kind: JsonErrorKind::Ended, .. }, _) => Rest::All,
            Ending::Failed(..) => Rest::ToCloser(Span::default()),
            _ => Rest::Nothing,
        };
        let end = end.max(self.origin.start + 1);
        Ok(calls.map_or(Read::Prose(end), |calls| Read::Calls { calls, end, rest }))
    }

    fn is_end_marker(&self, cx: &Context, at: usize) -> Scan<bool> {
        let at = cx.source.eat(at, "```")?.filter(|_| self.origin.outer.is_some()).unwrap_or(at);
        let place = cx.place_after(at)?;
        if wrapper_closer(&place)?.is_some() {
            return Ok(true);
        }
        Ok(self.call.frame == JsonFrame::Enclosed
            && matches!(dialect::open(&place)?, Some((_, Opening::Marker(Marker::MessageBreak, _)))))
    }

    fn named_call(&self, cx: &Context, name: Span, value: &Value, ending: &Ending, end: usize) -> Call {
        let tool = cx.tools().find(cx.source.units(name));
        let mut origin = self.origin.clone();
        let name_span = if name.is_empty() { Span::new(origin.start, self.call.body) } else { name };
        if !(name.is_empty() && matches!(ending, Ending::Failed(JsonError { kind: JsonErrorKind::Ended, .. }, _)))
            && (name.end() < cx.source.len() || tool.is_some())
        {
            cx.check_name(tool, &Text::Span(name), name_span, &mut origin.issues);
        }
        let arguments = Some((value, Span::new(self.call.body.min(end), end)))
            .filter(|_| !matches!((value, ending), (Value::Null, Ending::Failed(..))));
        let parts = Parts { tool, name: Text::Span(name), arguments, extras: &[], stringifies: false, depth: 0 };
        self.conclude(cx, origin, parts, ending, end)
    }

    /// `None` if the value is data.
    fn listed_calls(&self, cx: &Context, value: &Value, ending: &Ending, end: usize) -> Option<Vec<Call>> {
        let source = cx.source;
        let (items, depth) = if matches!((value, ending), (Value::Null, Ending::Failed(..))) {
            (&[][..], 0)
        } else {
            items(source, value)
        };
        let open = if let Ending::Failed(_, keys) = ending { keys.as_slice() } else { &[] };
        let last_is_open = open.len() > depth;
        if self.call.frame == JsonFrame::Bare {
            let was_on_its_way = |envelope: &Envelope| {
                let in_arguments = open.iter().flatten().any(|key| is_arguments_key(source, key));
                let has_ended = matches!(ending, Ending::Failed(JsonError { kind: JsonErrorKind::Ended, .. }, _));
                last_is_open
                    && !envelope.is_definition
                    && match envelope.tool {
                        Some(_) => in_arguments || has_ended && envelope.extras.is_empty(),
                        None => in_arguments && has_ended && envelope.name.is_none(),
                    }
            };
            let is_call = |(index, item)| {
                let envelope = Envelope::of(cx, item);
                envelope.is_evident(source) || index + 1 == items.len() && was_on_its_way(&envelope)
            };
            let count = items.iter().enumerate().filter(|&item| is_call(item)).count();
            if count == 0 {
                return None;
            }
            // A list that is only in part calls may be data, so none of it runs.
            let stranger =
                items.iter().enumerate().find(|&item| !is_call(item) && !(last_is_open && item.0 + 1 == items.len()));
            if let Some((_, item)) = stranger {
                let mut call = self.item_call(cx, self.origin.clone(), item, &Ending::Whole, depth, end);
                if call.issues.is_safe() {
                    call.issues.push(Issue::new(Code::InvalidJson, call.span));
                }
                return Some(vec![call]);
            }
        }
        let mut calls: Vec<Call> = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let is_last = index + 1 == items.len();
            let span = if let Value::Object(_, span) = item {
                *span
            } else {
                Span::at(calls.last().map_or(self.call.body, |call| call.span.end()))
            };
            let origin = if index == 0 {
                self.origin.clone()
            } else {
                Origin { start: span.start(), issues: Issues::default(), ..self.origin }
            };
            let ends_with_list = is_last && (last_is_open || open.is_empty());
            let mut call = if ends_with_list {
                self.item_call(cx, origin, item, ending, depth, end)
            } else {
                self.item_call(cx, origin, item, &Ending::Whole, depth, span.end())
            };
            (call.joins_previous, call.closed) = (index > 0, call.closed || !ends_with_list);
            let is_safe = call.issues.is_safe();
            calls.push(call);
            if !is_safe {
                return Some(calls);
            }
        }
        if let Ending::Failed(error, _) = ending {
            let mut origin = Origin {
                start: if calls.is_empty() { self.origin.start } else { end },
                issues: Issues::default(),
                ..self.origin
            };
            origin.issues.push(json_fault(cx, *error));
            calls.push(cx.conclude(origin, None, Text::Span(Span::default()), &[], end));
        }
        Some(calls)
    }

    fn item_call(
        &self,
        cx: &Context,
        mut origin: Origin,
        item: &Value,
        ending: &Ending,
        depth: usize,
        end: usize,
    ) -> Call {
        let envelope = Envelope::of(cx, item);
        let whole = Span::new(origin.start, end);
        let (name, name_span) =
            envelope.name.map_or((Text::Span(Span::default()), whole), |(name, span)| (name.clone(), span));
        let is_builtin = name.units(cx.source).ends_with(&crate::scan::utf16(".call"));
        if (envelope.name.is_some() || !matches!(ending, Ending::Failed(..)))
            && !(is_builtin && envelope.tool.is_some())
        {
            cx.check_name(envelope.tool, &name, name_span, &mut origin.issues);
        }
        if let Some(rival) = envelope.rival {
            origin.issues.push(Issue::new(Code::ConflictingValues, rival.span).argument(rival.key.units(cx.source)));
        } else if envelope.is_definition {
            origin.issues.push(Issue::new(Code::ToolDefinition, whole));
        }
        let arguments =
            envelope.arguments.filter(|_| !envelope.is_definition).map(|member| (&member.value, member.span));
        let extras: Vec<Entry> =
            envelope.extras.iter().filter(|_| !envelope.is_definition).map(|&member| member.into()).collect();
        let depth = depth + 1 + usize::from(envelope.is_nested);
        let parts =
            Parts { tool: envelope.tool, name, arguments, extras: &extras, stringifies: envelope.is_nested, depth };
        self.conclude(cx, origin, parts, ending, end)
    }

    fn conclude(&self, cx: &Context, mut origin: Origin, parts: Parts, ending: &Ending, end: usize) -> Call {
        let source = cx.source;
        let issues = &mut origin.issues;
        report_liberties(source, &self.reader, Span::new(origin.start, end), issues);
        let embedded;
        let arguments = match parts.arguments {
            None | Some((Value::Null, _)) => None,
            Some((Value::Array(items), _)) if items.is_empty() => None,
            Some((Value::String(text), span)) => {
                embedded = embedded_json(cx, text, span).map_err(|issue| issues.push(issue)).ok();
                if let Some(value) = embedded.as_ref().filter(|_| !parts.stringifies) {
                    issues.push(unstringified(source, span, value, parts.depth > 0));
                }
                embedded.as_ref()
            }
            Some((object @ Value::Object(..), _)) => Some(object),
            Some((_, span)) => {
                issues.push(Issue::new(Code::WrongType, span).detail("object"));
                None
            }
        };
        let mut entries: Vec<Entry> = Vec::new();
        if let Some(Value::Object(members, _)) = arguments {
            entries.extend(members.iter().map(Entry::from));
        }
        match ending {
            Ending::Whole => {}
            Ending::Supplied(issue) => {
                let schema = cx.tools().get(parts.tool.unwrap_or(cx.tools().unlisted()));
                let fits_envelope = |last: &Entry| {
                    parts.depth > 0 && entries.len() > 1 && schema.argument(last.key.units(source)).is_none()
                };
                let is_doubtful = entries.last().is_some_and(fits_envelope)
                    || arguments
                        .is_some_and(|arguments| cx.typer(Issues::default()).bracket_fits_inside(schema, arguments))
                    || parts
                        .extras
                        .iter()
                        .any(|extra| matches!(extra.raw, Raw::Json(Value::Object(..) | Value::Array(_))));
                issues.push(if is_doubtful {
                    Issue::new(Code::AmbiguousBracket, Span::new(self.call.body, end))
                } else {
                    issue.clone()
                });
            }
            Ending::Failed(error, keys) => {
                let lost = keys.get(parts.depth).cloned().flatten().filter(|_| arguments.is_some());
                issues.push(Issue {
                    argument: lost.as_ref().map(|key| key.units(source).into()),
                    ..json_fault(cx, *error)
                });
                if let Some(key) = lost {
                    entries.retain(|entry| entry.key != key);
                    entries.push(Entry { key, raw: Raw::Lost, span: error.span });
                }
            }
        }
        entries.extend_from_slice(parts.extras);
        let mut call = cx.conclude(origin, parts.tool, parts.name, &entries, end);
        call.closed = self.call.frame != JsonFrame::Enclosed;
        call
    }

    pub fn preview(&mut self, cx: &Context, events: &mut Events, index: usize) {
        if !cx.parser.reads(self.origin.dialect) {
            return;
        }
        let frames = self.reader.frames();
        if let Some(name) = self.call.name {
            if let Some(tool) = cx.tools().find(cx.source.units(name)) {
                events.start(cx, index, tool, cx.source.units(name));
                events.open_member(cx, &self.reader, 0);
            }
            return;
        }
        let in_arguments = |frame: &crate::scan::json::Frame| {
            frame.key.as_ref().is_some_and(|(key, _)| is_arguments_key(cx.source, key))
        };
        let Some(depth) = frames.iter().take(4).position(in_arguments) else { return };
        let earlier = frames[..depth]
            .iter()
            .find_map(|frame| if let Value::Array(items) = &frame.value { Some(items.as_slice()) } else { None });
        let earlier = earlier.unwrap_or_default();
        for place in events.started().saturating_sub(index).min(earlier.len())..=earlier.len() {
            let Some((tool, name)) = named_so_far(cx, earlier.get(place).unwrap_or(&frames[depth].value)) else {
                return;
            };
            events.start(cx, index + place, tool, name.units(cx.source));
        }
        events.open_member(cx, &self.reader, depth + 1);
    }
}

/// What one call is made of.
struct Parts<'v> {
    tool: Option<usize>,
    name: Text,
    arguments: Option<(&'v Value, Span)>,
    extras: &'v [Entry<'v>],
    /// Whether a string is this shape's usual way to give arguments.
    stringifies: bool,
    /// How many brackets stand around the arguments.
    depth: usize,
}

/// The repair that writes arguments given as a string as an object. In an envelope, `span` holds their key too.
fn unstringified(source: &Source, span: Span, arguments: &Value, has_key: bool) -> Issue {
    let mut fix = crate::scan::utf16(if has_key { "\"arguments\": " } else { "" });
    write_json(&mut fix, source, arguments, Style::Json);
    Issue::new(Code::JsonStringArguments, span).fix(fix)
}
