//! The JSON around a call's arguments: `{name, arguments}` and the other shapes that APIs and models use.

use crate::read::Context;
use crate::scan::{Member, Source, Span, Text, Value};
use crate::vocabulary::{
    ARGUMENTS_KEYS, BOOKKEEPING_KEYS, CALL_KEYS, DATA_KEYS, LIST_KEYS, MESSAGE_KEYS, NAME_KEYS, PARALLEL_NAMES,
};

fn is_any(source: &Source, key: &Text, words: &[&str]) -> bool {
    let key = if let Text::Span(span) = key { &Text::Span(source.trim(*span)) } else { key };
    words.iter().any(|word| key.is(source, word))
}

pub fn is_name_key(source: &Source, key: &Text) -> bool {
    is_any(source, key, NAME_KEYS)
}

pub fn is_arguments_key(source: &Source, key: &Text) -> bool {
    is_any(source, key, ARGUMENTS_KEYS) && !is_any(source, key, DATA_KEYS)
}

/// Whether the key is the protocol's own, and so no argument unless the tool declares it.
pub fn is_bookkeeping(source: &Source, key: &Text) -> bool {
    is_any(source, key, BOOKKEEPING_KEYS)
}

/// The calls in `value`, and how many brackets stand around each.
pub fn items<'v>(source: &Source, value: &'v Value) -> (&'v [Value], usize) {
    let list = |member: &'v Member| match &member.value {
        Value::Array(items) if is_any(source, &member.key, LIST_KEYS) => Some((items.as_slice(), 2)),
        _ => None,
    };
    let is_parallel =
        |member: &Member| matches!(&member.value, Value::String(name) if name.is(source, PARALLEL_NAMES[0]));
    match value {
        Value::Array(items) => (items, 1),
        Value::Object(members, _) if members.iter().any(is_parallel) => {
            let mut lists = members.iter().map(|member| items(source, &member.value));
            lists
                .find(|list| matches!(list, ([_, ..], 2)))
                .map_or((std::slice::from_ref(value), 0), |(items, _)| (items, 3))
        }
        Value::Object(members, _) if !members.iter().any(|member| is_arguments_key(source, &member.key)) => {
            members.iter().find_map(list).unwrap_or((std::slice::from_ref(value), 0))
        }
        _ => (std::slice::from_ref(value), 0),
    }
}

#[derive(Default)]
pub struct Envelope<'v> {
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
    /// It is `{"read_file": {…}}`, with the name as its only key.
    pub is_keyed: bool,
}

impl<'v> Envelope<'v> {
    pub fn of(cx: &Context, item: &'v Value) -> Self {
        let source = cx.source;
        let mut envelope = Self::default();
        if let Value::Object(members, _) = item
            && let [member @ Member { key, value: arguments, .. }] = members.as_slice()
            && let tool = cx.find_tool(key.units(source))
            && match arguments {
                Value::String(text) => tool.is_some() && text.units(source).first() == Some(&b'{'.into()),
                other => matches!(other, Value::Object(..)),
            }
            && (tool.is_some() || !is_any(source, key, ARGUMENTS_KEYS) && !is_any(source, key, CALL_KEYS))
        {
            let name = Some((key, if let Text::Span(span) = key { *span } else { member.span }));
            let is_definition = is_schema(source, arguments);
            return Self { name, tool, arguments: Some(member), is_definition, is_keyed: true, ..envelope };
        }
        envelope.flatten(source, item, 0);
        let name_key = envelope.take_name(cx);
        let declares = |member: &Member| cx.schema(envelope.tool).argument(member.key.units(source)).is_some();
        let holds_arguments = |member: &Member| {
            is_arguments_key(source, &member.key)
                || member.key.is(source, "input") && matches!(member.value, Value::Object(..))
        };
        let mut extras = envelope.extras;
        let arguments = extras.iter().position(|member| holds_arguments(member)).map(|place| extras.remove(place));
        // Without an arguments key, the members are the arguments, and a tool may have one called `type`.
        let is_argument = |member: &Member| arguments.is_none() && declares(member);
        extras.retain(|member| !is_bookkeeping(source, &member.key) || is_argument(member));
        let is_rival = |member: &&Member| {
            Some(member.key.units(source)) == name_key || holds_arguments(member) && !declares(member)
        };
        let rival = extras.iter().copied().find(is_rival);
        let is_described = extras.iter().any(|member| member.key.is(source, "description") && !is_argument(member));
        let is_definition = is_described || arguments.is_some_and(|member| is_schema(source, &member.value));
        Self { arguments, extras, rival, is_definition, ..envelope }
    }

    /// Gathers the members in `extras`, with those of an inner object that holds the name.
    fn flatten(&mut self, source: &Source, value: &'v Value, depth: usize) {
        let Value::Object(members, _) = value else { return };
        let has_name = |members: &[Member]| members.iter().any(|member| is_name_key(source, &member.key));
        let is_message = members.iter().any(|member| member.key.is(source, "function_call"));
        for member in members {
            match &member.value {
                Value::Object(inner, _) if depth < 2 && is_any(source, &member.key, CALL_KEYS) && has_name(inner) => {
                    self.is_nested = true;
                    self.flatten(source, &member.value, depth + 1);
                }
                _ if is_message && is_any(source, &member.key, MESSAGE_KEYS) => {}
                _ => self.extras.push(member),
            }
        }
    }

    /// Takes the first member that names a known tool, or else the first that names any, and returns its key.
    fn take_name<'s>(&mut self, cx: &Context<'s>) -> Option<&'s [u16]>
    where
        'v: 's,
    {
        let source = cx.source;
        let mut names = self.extras.iter().enumerate().filter_map(|(place, member)| match &member.value {
            Value::String(name) if is_any(source, &member.key, NAME_KEYS) => {
                Some((place, name, cx.find_tool(name.units(source))))
            }
            _ => None,
        });
        let (place, name, tool) = names.clone().find(|(.., tool)| tool.is_some()).or_else(|| names.next())?;
        let member = self.extras.remove(place);
        (self.name, self.tool) = (Some((name, if let Text::Span(span) = name { *span } else { member.span })), tool);
        Some(member.key.units(source))
    }
}

pub(super) fn is_schema(source: &Source, value: &Value) -> bool {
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
            Some((cx.find_tool(name.units(cx.source))?, name))
        }
        inner if is_any(cx.source, &member.key, CALL_KEYS) => named_so_far(cx, inner),
        _ => None,
    })
}
