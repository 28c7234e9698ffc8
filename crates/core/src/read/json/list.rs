//! JSON that holds the tools' names: one envelope or a list of them. With nothing around it, it may be data.

use super::assemble::Parts;
use super::envelope::{Envelope, is_arguments_key, is_name_key, items};
use super::{Ending, JsonCallReader};
use crate::issue::{Code, Issue, Issues};
use crate::read::Context;
use crate::read::{Call, Origin};
use crate::scan::json::{Grammar, read_json};
use crate::scan::{Buffer, Member, Scan, Span, Text, Value};

/// The items of a value, which failed inside the last one if `last_is_open`.
#[derive(Clone, Copy)]
struct List<'v> {
    items: &'v [Value],
    /// How many brackets stand around each item.
    depth: usize,
    last_is_open: bool,
}

impl List<'_> {
    fn is_open(&self, index: usize) -> bool {
        self.last_is_open && index + 1 == self.items.len()
    }
}

impl JsonCallReader {
    /// `None` if the value is data.
    pub(super) fn listed_calls(
        &self,
        cx: &Context,
        value: Option<&Value>,
        ending: &Ending,
        end: usize,
    ) -> Scan<Option<Vec<Call>>> {
        let (items, depth) = value.map_or((&[][..], 0), |value| items(cx.source, value));
        let last_is_open = ending.open().len() > depth;
        let list = List { items, depth, last_is_open };
        if self.call.is_unmarked && cx.source.peek(self.call.body)? == b'[' {
            return Ok(Some(self.quoted_calls(cx, items, ending, end)));
        }
        // `Action:` and a fence announce no sound JSON, which may be data.
        if self.origin.is_announced || ending.has_failed() && self.call.closer == "```" {
            return Ok(Some(self.calls_of(cx, list, ending, end)));
        }
        let is_call = |index: usize| self.is_evident(cx, &items[index], list.is_open(index).then_some(ending));
        if !(0..items.len()).any(is_call) {
            return self.near_calls(cx, list, ending, end);
        }
        // A list that is only in part calls may be data, so none of it runs.
        if let Some(stranger) = (0..items.len()).find(|&index| !list.is_open(index) && !is_call(index)) {
            let mut call = self.item_call(cx, self.origin.clone(), &items[stranger], &Ending::Whole, depth, end);
            call.issues.extend(call.issues.is_safe().then(|| Issue::new(Code::InvalidJson, call.span)));
            return Ok(Some(vec![call]));
        }
        Ok(Some(self.calls_of(cx, list, ending, end)))
    }

    /// A value that is data in the middle of prose, but an attempt at a call where it is the whole reply: a Python list
    /// of unknown tools, or an object that names a tool beside other keys than ours.
    fn near_calls(&self, cx: &Context, list: List, ending: &Ending, end: usize) -> Scan<Option<Vec<Call>>> {
        let Some(first) = list.items.first().filter(|_| self.origin.starts_reply).map(|item| Envelope::of(cx, item))
        else {
            return Ok(None);
        };
        let is_python = self.call.grammar == Grammar::Python;
        let is_argument = |member: &&Member| cx.schema(first.tool).argument(member.key.units(cx.source)).is_some();
        let is_flat = cx.options.flat_json && !self.origin.in_code;
        let names_tool =
            first.tool.is_some() && !first.is_definition && (is_flat || first.extras.iter().any(is_argument));
        // `{"read_file": {…}, "list_files": {…}}`
        let is_keyed_call = |member: &Member| {
            matches!(member.value, Value::Object(..)) && cx.find_tool(member.key.units(cx.source)).is_some()
        };
        let names_tools = matches!(&list.items[0], Value::Object(members, _) if members.len() > 1 && members.iter().all(is_keyed_call));
        let is_whole_reply = || {
            let fence = cx.source.eat(cx.source.skip_space(end)?, "```")?.filter(|_| !is_python);
            if ending.has_failed() {
                Ok(ending.ran_out() || is_python && cx.has_keyword(self.call.body + 1)?)
            } else {
                cx.only_ends_follow(fence.unwrap_or(end))
            }
        };
        if !(is_python && !self.origin.in_code || names_tool || names_tools) || !is_whole_reply()? {
            return Ok(None);
        }
        let mut calls = self.calls_of(cx, list, ending, end);
        if !is_flat && calls[0].issues.is_safe() {
            calls.truncate(1);
            calls[0].issues.push(Issue::new(Code::UnreadableCall, Span::new(self.origin.start, end)));
        }
        Ok(Some(calls))
    }

    /// `['f(a="x")', 'g()']`, `[('f', {…}), ('g', {})]` or `['f', {…}]`: all must be calls of known tools.
    fn quoted_calls(&self, cx: &Context, strings: &[Value], ending: &Ending, end: usize) -> Vec<Call> {
        let span = Span::new(self.origin.start, end);
        let keyed = |pair: &[Value]| {
            let [Value::String(name), value @ Value::Object(..)] = pair else { return None };
            Some(vec![Value::Object(vec![Member { key: name.clone(), value: value.clone(), span }], span)])
        };
        let read = |string: &Value| match string {
            Value::Array(pair) => keyed(pair),
            Value::String(text) => python_calls(cx, text.units(cx.source), span),
            _ => None,
        };
        let items = keyed(strings).or_else(|| Some(strings.iter().map(read).collect::<Option<Vec<_>>>()?.concat()));
        let are_known = |items: &Vec<Value>| items.iter().all(|item| Envelope::of(cx, item).tool.is_some());
        let issue = match (ending, items.filter(are_known)) {
            (Ending::Whole, Some(items)) => {
                let list = List { items: &items, depth: 1, last_is_open: false };
                return self.calls_of(cx, list, ending, end);
            }
            (Ending::Failed { issue, .. }, _) if ending.ran_out() => issue.clone(),
            _ => Issue::new(Code::InvalidPython, span),
        };
        vec![Call { dialect: self.origin.dialect, ..cx.unread_call(issue, None) }]
    }

    /// The whole items, then the first that is broken.
    fn calls_of(&self, cx: &Context, list: List, ending: &Ending, end: usize) -> Vec<Call> {
        let origin_at = |index, start| match index {
            0 => self.origin.clone(),
            _ => Origin { start, issues: Issues::default(), ..self.origin.clone() },
        };
        let mut calls: Vec<Call> = Vec::new();
        for (index, item) in list.items.iter().enumerate() {
            let previous_end = calls.last().map_or(self.call.body, |call| call.span.end());
            let span = if let Value::Object(_, span) = item { *span } else { Span::new(previous_end, end) };
            let ends_value = index + 1 == list.items.len();
            let (ending, end) = if ends_value { (ending, end) } else { (&Ending::Whole, span.end()) };
            let mut call = self.item_call(cx, origin_at(index, span.start()), item, ending, list.depth, end);
            call.closed |= !ends_value;
            let is_safe = call.issues.is_safe();
            calls.push(call);
            if !is_safe {
                return calls;
            }
        }
        if let Ending::Failed { issue, .. } = ending {
            let mut origin = origin_at(calls.len(), end);
            origin.issues.push(issue.clone());
            calls.push(cx.conclude(origin, None, Text::Span(Span::default()), &[], end));
        }
        calls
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
        let mut envelope = Envelope::of(cx, item);
        let whole = Span::new(origin.start, end);
        let name = envelope.name.map_or(Text::Span(Span::default()), |(name, _)| name.clone());
        let is_builtin = envelope.tool != cx.tools.find(name.units(cx.source)) && name.units(cx.source).contains(&0x2E);
        if !is_builtin && (envelope.name.is_some() || !ending.has_failed()) {
            cx.check_name(envelope.tool, &name, envelope.name.map_or(whole, |(_, span)| span), &mut origin.issues);
        }
        if envelope.is_definition {
            origin.issues.push(Issue::new(Code::ToolDefinition, whole));
            (envelope.arguments, envelope.extras) = (None, Vec::new());
        } else if self.call.grammar == Grammar::Python && envelope.arguments.is_none() && !envelope.extras.is_empty() {
            envelope.arguments = envelope.extras.pop().filter(|only| is_keywords(cx, envelope.tool, &only.value));
            origin.issues.extend(envelope.arguments.is_none().then(|| Issue::new(Code::PositionalArgument, whole)));
        } else if let Some(span) =
            envelope.arguments.and_then(|given| self.swallowed_call(cx, envelope.tool, &given.value))
        {
            origin.issues.push(Issue::new(Code::InvalidPython, span));
        } else if let Some(rival) = envelope.rival {
            origin.issues.push(Issue::new(Code::ConflictingValues, rival.span).argument(rival.key.units(cx.source)));
        }
        let parts = Parts {
            tool: envelope.tool,
            name,
            arguments: envelope.arguments.map(|member| (&member.value, member.span)),
            extras: envelope.extras,
            is_api_shape: envelope.is_nested,
            depth: depth + 1 + usize::from(envelope.is_nested),
        };
        let call = self.assemble(cx, origin, &parts, ending, end);
        Call { is_unmarked: call.is_unmarked || envelope.is_keyed && !self.origin.is_announced, ..call }
    }

    /// In `f(a=1, read_filepath="b")`, the last keyword is a call that has lost its brackets.
    fn swallowed_call(&self, cx: &Context, tool: Option<usize>, arguments: &Value) -> Option<Span> {
        let (Value::Object(members, _), Grammar::Python) = (arguments, self.call.grammar) else { return None };
        let unknown = members.iter().find(|member| cx.schema(tool).argument(member.key.units(cx.source)).is_none())?;
        let key = unknown.key.units(cx.source);
        let is_glued = |name| key.strip_prefix(name).is_some_and(|rest| cx.tools.has_argument(rest));
        cx.tools.names().any(is_glued).then_some(unknown.span)
    }

    /// Whether an item is a call with nothing around it that says so. With `failure`: whether it was becoming one.
    fn is_evident(&self, cx: &Context, item: &Value, failure: Option<&Ending>) -> bool {
        let envelope = Envelope::of(cx, item);
        let in_arguments =
            failure.is_some_and(|ending| ending.open().iter().flatten().any(|key| is_arguments_key(cx.source, key)));
        let has_arguments = in_arguments
            || self.call.grammar == Grammar::Python
            || envelope.is_keyed && self.origin.starts_reply
            || envelope.arguments.is_some() && !envelope.is_keyed;
        let ran_out = failure.is_some_and(Ending::ran_out);
        // `{"name": "read_fi`
        let ends_in_name = |ending: &Ending| {
            let rest = cx.source.units(cx.source.all()).rsplit(|&unit| unit == u16::from(b'"')).next();
            let starts = |name: &[u16]| rest.is_some_and(|rest| !rest.is_empty() && name.starts_with(rest));
            matches!(ending.open().last(), Some(Some(key)) if is_name_key(cx.source, key))
                && cx.tools.names().any(starts)
        };
        !envelope.is_definition
            && match envelope.tool {
                Some(_) => has_arguments || ran_out && envelope.extras.is_empty() && !envelope.is_keyed,
                // The name may have been due after the arguments.
                None => ran_out && envelope.name.is_none() && (in_arguments || failure.is_some_and(ends_in_name)),
            }
    }
}

/// Whether the dictionary in `f({…})` holds the arguments: its keys are their names, and it could be no single one.
fn is_keywords(cx: &Context, tool: Option<usize>, dictionary: &Value) -> bool {
    let (Value::Object(members, _), schema) = (dictionary, cx.schema(tool)) else { return false };
    members.iter().all(|member| schema.argument(member.key.units(cx.source)).is_some())
        && !cx.tools.could_be_one_argument(schema, cx.source, members)
}

/// The calls that `text` spells. All of them is placed at `span`.
fn python_calls(cx: &Context, text: &[u16], span: Span) -> Option<Vec<Value>> {
    let buffer = Buffer::new(&[&[b'['.into()], text, &[b']'.into()]].concat());
    let source = buffer.source();
    let mut value = read_json(&source, source.all(), Grammar::Python, cx.options.max_depth)?;
    value.detach(&source);
    crate::schema::relocate(&mut value, span);
    let Value::Array(items) = value else { return None };
    let is_call = |item: &Value| matches!(item, Value::Object(members, _) if members.len() == 2);
    (!items.is_empty() && items.iter().all(is_call)).then_some(items)
}
