//! Reads a call, or a list of calls, that is one JSON or Python value.

mod assemble;
pub mod envelope;
mod list;

use super::{Call, Context, NoCall, Origin, Preview, Read, Rest, ends_string};
use crate::dialect::{Closing, JsonOpening};
use crate::issue::{Code, Issue};
use crate::scan::json::{Frame, JsonError, JsonErrorKind, JsonReader};
use crate::scan::{Scan, Source, Span, Starved, Text, Value, is_space};
use crate::schema::{describe_json_error, supply_closers};
use crate::vocabulary::PARALLEL_NAMES;
use assemble::Parts;
use envelope::{is_arguments_key, named_so_far};

/// A list, a `tool_calls` key and a `function` key can stand around an envelope.
const MAX_ENVELOPE_DEPTH: usize = 4;
/// An issue quotes at least this much of the end of a reply that stops inside JSON.
const MIN_QUOTE: usize = 40;

/// The offset after the closing brackets, and the spaces among them, that follow `at`.
fn skip_closers(source: &Source, at: usize) -> Scan<usize> {
    source.skip(at, |unit| is_space(unit) || u8::try_from(unit).is_ok_and(|byte| b")]}".contains(&byte)))
}

/// Rule 1. The issue for an error, and how much of the text after it is the broken call's: `rest`, unless the reply ended.
pub(super) fn json_fault(cx: &Context, error: JsonError, rest: Rest) -> (Issue, Rest) {
    if error.kind != JsonErrorKind::Ended {
        return (describe_json_error(error), rest);
    }
    let start = error.span.start().min(cx.source.len().saturating_sub(MIN_QUOTE));
    (Issue::new(cx.ended_early(Code::UnfinishedValue), Span::new(start, cx.source.len())), Rest::All)
}

/// How the value came to an end.
#[derive(Debug)]
enum Ending {
    Whole,
    /// Closing brackets were supplied.
    Supplied(Issue),
    Failed {
        issue: Issue,
        rest: Rest,
        /// For each bracket that was still open, the key whose value was being read.
        open: Vec<Option<Text>>,
    },
}

impl Ending {
    fn has_failed(&self) -> bool {
        matches!(self, Self::Failed { .. })
    }

    fn ran_out(&self) -> bool {
        matches!(self, Self::Failed { rest: Rest::All, .. })
    }

    fn open(&self) -> &[Option<Text>] {
        if let Self::Failed { open, .. } = self { open } else { &[] }
    }
}

#[derive(Debug)]
pub struct JsonCallReader {
    origin: Origin,
    call: JsonOpening,
    reader: JsonReader,
    /// Where the error was, if there was one.
    reach: usize,
    /// What was read, once the value has ended. Telling it from data may need more text yet.
    ended: Option<Ended>,
}

#[derive(Debug)]
struct Ended {
    value: Option<Value>,
    ending: Ending,
    end: usize,
    /// Whether the closer that the opening calls for is there.
    has_closer: bool,
}

impl JsonCallReader {
    pub fn new(cx: &Context, mut origin: Origin, mut call: JsonOpening) -> Self {
        origin.issues.extend(call.issue.take().map(|issue| *issue));
        Self {
            origin,
            reader: JsonReader::new(call.body, call.grammar, cx.options.max_depth),
            call,
            reach: 0,
            ended: None,
        }
    }

    pub fn progress(&self) -> (usize, usize) {
        (self.reader.checkpoint(), self.reader.checkpoint().max(self.reach))
    }

    pub fn resume(&mut self, cx: &Context) -> Scan<Read> {
        if self.ended.is_none() {
            self.ended = Some(self.read_value(cx)?);
        }
        let Some(Ended { value, ending, end, has_closer }) = &self.ended else { return Err(Starved) };
        // With its name in escaped quotes too, unannounced JSON is the inside of a string.
        if self.call.name.is_none() && !self.origin.is_announced && cx.source.peek(self.call.body + 1)? == b'\\' {
            return Ok(Read::Prose(NoCall::BrokenJson, self.origin.start + 1));
        }
        let lists_calls = |value| matches!(envelope::items(cx.source, value), ([_, ..], 2));
        let is_parallel = |name| Text::Span(name).is(cx.source, PARALLEL_NAMES[0]) && value.iter().any(lists_calls);
        let calls = match self.call.name.filter(|&name| !is_parallel(name)) {
            Some(name) => Some(vec![self.named_call(cx, name, value.as_ref(), ending, *end)]),
            None => self.listed_calls(cx, value.as_ref(), ending, *end)?,
        };
        let Some(mut calls) = calls else {
            let found = if ending.has_failed() { NoCall::BrokenJson } else { NoCall::Data };
            // A fence around data is an ordinary one.
            return Ok(Read::Prose(found, if self.call.closer.is_empty() { *end } else { self.origin.start + 1 }));
        };
        if let Some(last) = calls.last_mut().filter(|_| !has_closer) {
            last.closed = false;
            // `print(f(a=1), b=2)`
            let goes_on = self.call.closer == ")" && last.issues.is_safe();
            last.issues.extend(goes_on.then(|| Issue::new(Code::InvalidPython, Span::at(*end))));
        }
        Ok(Read::Calls {
            calls,
            end: *end,
            rest: if let Ending::Failed { rest, .. } = ending { *rest } else { Rest::Nothing },
        })
    }

    fn read_value(&mut self, cx: &Context) -> Scan<Ended> {
        let (source, outcome) = (cx.source, self.reader.outcome(cx.source)?);
        let value_end =
            if outcome.is_ok() { self.reader.position() } else { skip_closers(source, self.reader.position())? };
        let closer = if self.call.closer.is_empty() {
            None
        } else {
            source.eat(source.skip_space(value_end)?, self.call.closer)?
        };
        let (value, ending) = match outcome {
            Ok(()) => (self.reader.take_value(), Ending::Whole),
            Err(error) => self.salvage(cx, error, value_end, closer)?,
        };
        let end = match &ending {
            Ending::Whole => closer.unwrap_or(value_end),
            Ending::Supplied(issue) => closer.unwrap_or(issue.span.end()),
            Ending::Failed { .. } => self.reader.position().max(self.origin.start + 1),
        };
        Ok(Ended { value, ending, end, has_closer: closer.is_some() || self.call.closer.is_empty() })
    }

    /// What was read before `error`: the whole value, if the end marker shows that only brackets are missing.
    fn salvage(
        &mut self,
        cx: &Context,
        error: JsonError,
        end: usize,
        closer: Option<usize>,
    ) -> Scan<(Option<Value>, Ending)> {
        let place = cx.place_after(closer.unwrap_or(end))?;
        let marker = self.origin.outer.map(|outer| cx.closer_of(&outer, &place)).transpose()?.flatten();
        if let Some(marker) = marker
            && !ends_string(cx.source, marker)?
            && let Some((value, issue)) = supply_closers(cx.source, &mut self.reader, end)
        {
            return Ok((Some(value), Ending::Supplied(issue)));
        }
        self.reach = error.span.end();
        let open = self.reader.frames().iter().map(|frame| frame.key.as_ref().map(|(key, _)| key.clone())).collect();
        let (issue, rest) = json_fault(cx, error, Rest::ToCloser(Span::default()));
        Ok((self.reader.take_partial(), Ending::Failed { issue, rest, open }))
    }

    /// Whether a closer should follow, so that a cut may have taken more than that.
    fn awaits_closer(&self) -> bool {
        self.origin
            .outer
            .is_some_and(|outer| outer.explicit && matches!(outer.closing, Closing::Required | Closing::Expected))
    }

    /// A call whose name stands before its JSON.
    fn named_call(&self, cx: &Context, name: Span, value: Option<&Value>, ending: &Ending, end: usize) -> Call {
        let tool = cx.tools.find(cx.source.units(name));
        let mut origin = self.origin.clone();
        // A name in which the reply ends is unfinished, not unknown.
        if name.end() < cx.source.len() {
            let span = if name.is_empty() { Span::new(origin.start, self.call.body) } else { name };
            cx.check_name(tool, &Text::Span(name), span, &mut origin.issues);
        }
        if value.is_some_and(|value| envelope::is_schema(cx.source, value)) && self.call.is_unmarked {
            origin.issues.push(Issue::new(Code::ToolDefinition, Span::new(origin.start, end)));
        }
        let arguments = value.map(|value| (value, Span::new(self.call.body, end)));
        let parts =
            Parts { tool, name: Text::Span(name), arguments, extras: Vec::new(), is_api_shape: false, depth: 0 };
        self.assemble(cx, origin, &parts, ending, end)
    }

    pub fn preview(&mut self, cx: &Context, preview: &mut dyn Preview) {
        let (source, frames) = (cx.source, self.reader.frames());
        if !cx.options.reads(self.origin.dialect, self.origin.markup.as_deref()) {
            return;
        }
        if let Some(name) = self.call.name {
            if let Some(tool) = cx.tools.find(source.units(name)) {
                preview.start(0, tool, source.units(name));
                preview.json(&self.reader, 0);
            }
            return;
        }
        let is_tool = |key: &Text| {
            (self.origin.is_announced || self.origin.starts_reply) && cx.tools.find(key.units(source)).is_some()
        };
        let in_arguments =
            |frame: &Frame| frame.key.as_ref().is_some_and(|(key, _)| is_arguments_key(source, key) || is_tool(key));
        let Some(depth) = frames.iter().take(MAX_ENVELOPE_DEPTH).position(in_arguments) else { return };
        let earlier = match frames[..depth].iter().find(|frame| matches!(frame.value, Value::Array(_))) {
            Some(Frame { value: Value::Array(items), .. }) => items.as_slice(),
            _ => &[],
        };
        for ahead in preview.started().min(earlier.len())..=earlier.len() {
            let key = frames[depth].key.as_ref().filter(|_| ahead == earlier.len());
            let by_key = || key.and_then(|(key, _)| Some((cx.tools.find(key.units(source))?, key)));
            let Some((tool, name)) =
                named_so_far(cx, earlier.get(ahead).unwrap_or(&frames[depth].value)).or_else(by_key)
            else {
                return;
            };
            preview.start(ahead, tool, name.units(source));
        }
        preview.json(&self.reader, depth + 1);
    }
}
