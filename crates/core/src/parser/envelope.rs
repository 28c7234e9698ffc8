//! The JSON around a call's arguments: `{name, arguments}` and the other shapes that APIs and models use.

use super::context::Context;
use crate::correction::{Code, Issue};
use crate::scan::json::{Grammar, read_json};
use crate::scan::{Buffer, Member, Source, Span, Text, Value};

const NAME_KEYS: &[&str] = &["name", "tool", "tool_name", "function", "fn", "action"];
const ARGUMENTS_KEYS: &[&str] = &["arguments", "parameters", "args", "params"];
const LIST_KEYS: &[&str] = &["tool_calls", "toolCalls", "actions"];
/// Keys whose object is the call, or a part of it.
const INNER_KEYS: &[&str] = &["function", "action", "tool_call", "toolCall", "function_call"];
const BOOKKEEPING_KEYS: &[&str] = &["id", "type", "index", "call_id", "tool_call_id"];

fn is_any(source: &Source, key: &Text, words: &[&str]) -> bool {
    words.iter().any(|word| key.is(source, word))
}

pub(super) fn is_arguments_key(source: &Source, key: &Text) -> bool {
    is_any(source, key, ARGUMENTS_KEYS)
}

/// Whether the key is the protocol's own, and so no argument unless the tool declares it.
pub(super) fn is_bookkeeping(source: &Source, key: &Text) -> bool {
    is_any(source, key, BOOKKEEPING_KEYS)
}

/// The calls in `value`, and how many brackets stand around each.
pub(super) fn items<'v>(source: &Source, value: &'v Value) -> (&'v [Value], usize) {
    let list = |member: &'v Member| match &member.value {
        Value::Array(items) if is_any(source, &member.key, LIST_KEYS) => Some((items.as_slice(), 2)),
        _ => None,
    };
    match value {
        Value::Array(items) => (items, 1),
        Value::Object(members, _) if !members.iter().any(|member| is_arguments_key(source, &member.key)) => {
            members.iter().find_map(list).unwrap_or((std::slice::from_ref(value), 0))
        }
        _ => (std::slice::from_ref(value), 0),
    }
}

/// An object that was written inside a string. All of it is placed at `span`.
pub(super) fn embedded_json(cx: &Context, text: &Text, span: Span) -> Result<Value, Issue> {
    let buffer = Buffer::new(text.units(cx.source));
    let source = buffer.source();
    if source.trim(source.all()).is_empty() {
        return Ok(Value::Object(Vec::new(), span));
    }
    let read = read_json(&source, source.all(), Grammar::Repairing, cx.parser.options.max_depth);
    let mut value =
        read.filter(|value| matches!(value, Value::Object(..))).ok_or(Issue::new(Code::InvalidJson, span))?;
    value.detach(&source);
    relocate(&mut value, span);
    Ok(value)
}

fn relocate(value: &mut Value, to: Span) {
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

#[derive(Default)]
pub(super) struct Envelope<'v> {
    /// The name, and where it is written.
    pub name: Option<(&'v Text, Span)>,
    pub tool: Option<usize>,
    pub arguments: Option<&'v Member>,
    /// The other members, which count as arguments.
    pub extras: Vec<&'v Member>,
    /// A member that gives the name or the arguments a second time.
    pub rival: Option<&'v Member>,
    /// It describes a tool instead of calling it.
    pub is_definition: bool,
    /// It has the chat API's shape, in which arguments are a string.
    pub is_nested: bool,
}

impl<'v> Envelope<'v> {
    pub fn of(cx: &Context, item: &'v Value) -> Self {
        let source = cx.source;
        let mut envelope = Self::default();
        let mut members = Vec::new();
        envelope.flatten(source, item, &mut members, 0);
        let name_of = |member: &'v Member| match &member.value {
            Value::String(name) if is_any(source, &member.key, NAME_KEYS) => {
                Some((member, name, cx.parser.find_tool(name.units(source))))
            }
            _ => None,
        };
        let mut names = members.iter().copied().filter_map(name_of);
        let named = names.clone().find(|(.., tool)| tool.is_some()).or_else(|| names.next());
        envelope.tool = named.and_then(|(.., tool)| tool);
        envelope.name =
            named.map(|(member, name, _)| (name, if let Text::Span(span) = name { *span } else { member.span }));
        let declares = |member: &Member| {
            envelope.tool.is_some_and(|tool| cx.tools().get(tool).argument(member.key.units(source)).is_some())
        };
        let holds_arguments = |member: &Member| {
            is_arguments_key(source, &member.key)
                || member.key.is(source, "input") && matches!(member.value, Value::Object(..))
        };
        let arguments = members.iter().copied().find(|member| holds_arguments(member));
        let is_taken = |member: &&Member| {
            [named.map(|(member, ..)| member), arguments]
                .into_iter()
                .flatten()
                .any(|taken| std::ptr::eq(taken, *member))
        };
        let others: Vec<&Member> = members.iter().copied().filter(|member| !is_taken(member)).collect();
        let repeats_name =
            |member: &Member| named.is_some_and(|(name, ..)| name.key.units(source) == member.key.units(source));
        let rival =
            others.iter().copied().find(|member| repeats_name(member) || holds_arguments(member) && !declares(member));
        let is_described = others
            .iter()
            .any(|member| member.key.is(source, "description") && (arguments.is_some() || !declares(member)));
        let extras = others
            .into_iter()
            .filter(|member| !is_bookkeeping(source, &member.key) || arguments.is_none() && declares(member))
            .collect();
        let is_definition = is_described || arguments.is_some_and(|member| is_schema(source, &member.value));
        Self { arguments, extras, rival, is_definition, ..envelope }
    }

    fn flatten(&mut self, source: &Source, value: &'v Value, into: &mut Vec<&'v Member>, depth: usize) {
        let Value::Object(members, _) = value else { return };
        let has_name = |members: &[Member]| members.iter().any(|member| is_any(source, &member.key, NAME_KEYS));
        for member in members {
            match &member.value {
                Value::Object(inner, _) if depth < 2 && is_any(source, &member.key, INNER_KEYS) && has_name(inner) => {
                    self.is_nested = true;
                    self.flatten(source, &member.value, into, depth + 1);
                }
                // A whole chat message: its other keys are not the call's.
                _ if depth == 0
                    && is_any(source, &member.key, &["role", "content"])
                    && members.iter().any(|other| other.key.is(source, "function_call")) => {}
                _ => into.push(member),
            }
        }
    }

    /// Whether it is a call even with nothing around it that says so.
    pub fn is_evident(&self, source: &Source) -> bool {
        self.tool.is_some()
            && !self.is_definition
            && self.arguments.is_some_and(|member| is_arguments_key(source, &member.key))
    }
}

fn is_schema(source: &Source, value: &Value) -> bool {
    let Value::Object(members, _) = value else { return false };
    let says_object = |member: &Member| {
        member.key.is(source, "type") && matches!(&member.value, Value::String(kind) if kind.is(source, "object"))
    };
    members.iter().any(says_object) && members.iter().any(|member| member.key.is(source, "properties"))
}

/// The known tool that the first members of an unfinished object name.
pub(super) fn named_so_far<'v>(cx: &Context, value: &'v Value) -> Option<(usize, &'v Text)> {
    let Value::Object(members, _) = value else { return None };
    members.iter().take(8).find_map(|member| match &member.value {
        Value::String(name) if is_any(cx.source, &member.key, NAME_KEYS) => {
            Some((cx.parser.find_tool(name.units(cx.source))?, name))
        }
        inner if is_any(cx.source, &member.key, INNER_KEYS) => named_so_far(cx, inner),
        _ => None,
    })
}
