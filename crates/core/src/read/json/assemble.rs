//! Makes a call of the parts of a JSON value.

use super::{Ending, JsonCallReader};
use crate::issue::{Code, Issue, Issues};
use crate::read::Context;
use crate::read::{Call, Origin};
use crate::scan::json::{Style, write_json};
use crate::scan::{Member, Span, Text, Value, utf16};
use crate::schema::{Entry, Raw, read_embedded, report_liberties};

pub(super) struct Parts<'v> {
    pub tool: Option<usize>,
    pub name: Text,
    /// In an envelope, the span holds their key too.
    pub arguments: Option<(&'v Value, Span)>,
    /// Members of the envelope that count as arguments.
    pub extras: Vec<&'v Member>,
    /// It has the chat API's shape, in which a string is the usual way to give arguments.
    pub is_api_shape: bool,
    /// How many brackets stand around the arguments.
    pub depth: usize,
}

impl Parts<'_> {
    /// Arguments that were given as a string.
    fn unstringify(&self, cx: &Context, issues: &mut Issues) -> Option<Value> {
        let (Value::String(text), span) = self.arguments? else { return None };
        let arguments = read_embedded(cx.source, text, span, cx.options.max_depth, issues)?;
        if !self.is_api_shape {
            let mut fix = utf16(if self.depth > 0 { "\"arguments\": " } else { "" });
            write_json(&mut fix, cx.source, &arguments, Style::Json);
            issues.push(Issue::new(Code::JsonStringArguments, span).fix(fix));
        }
        Some(arguments)
    }

    fn object(&self, issues: &mut Issues) -> Option<&Value> {
        match self.arguments? {
            (object @ Value::Object(..), _) => return Some(object),
            (Value::Null | Value::String(_), _) => {}
            (Value::Array(items), _) if items.is_empty() => {}
            (_, span) => issues.push(Issue::new(Code::WrongType, span).detail("object")),
        }
        None
    }

    /// Whether a bracket that was supplied at the end could as well stand earlier.
    fn bracket_fits_elsewhere(&self, cx: &Context, arguments: Option<&Value>) -> bool {
        arguments
            .is_some_and(|arguments| cx.typer(Issues::default()).bracket_fits_inside(cx.schema(self.tool), arguments))
    }
}

impl JsonCallReader {
    pub(super) fn assemble(
        &self,
        cx: &Context,
        mut origin: Origin,
        parts: &Parts,
        ending: &Ending,
        end: usize,
    ) -> Call {
        let issues = &mut origin.issues;
        report_liberties(cx.source, &self.reader, Span::new(origin.start, end), issues);
        let unstringified = parts.unstringify(cx, issues);
        let arguments = unstringified.as_ref().or(parts.object(issues));
        let members = if let Some(Value::Object(members, _)) = arguments { members.as_slice() } else { &[] };
        let mut entries: Vec<Entry> = members.iter().chain(parts.extras.iter().copied()).map(Entry::from).collect();
        match ending {
            Ending::Whole => {}
            Ending::Supplied(_) if parts.bracket_fits_elsewhere(cx, arguments) => {
                issues.push(Issue::new(Code::AmbiguousBracket, Span::new(self.call.body, end)));
            }
            Ending::Supplied(issue) => issues.push(issue.clone()),
            Ending::Failed { issue, open, .. } => {
                let lost = open.get(parts.depth).cloned().flatten().filter(|_| arguments.is_some());
                issues.push(Issue { argument: lost.as_ref().map(|key| key.units(cx.source).into()), ..issue.clone() });
                entries.retain(|entry| Some(&entry.key) != lost.as_ref());
                entries.extend(lost.map(|key| Entry { key, raw: Raw::Lost, span: issue.span }));
            }
        }
        let call = cx.conclude(origin, parts.tool, parts.name.clone(), &entries, end);
        Call { closed: !self.awaits_closer(), is_unmarked: self.call.is_unmarked, ..call }
    }
}
