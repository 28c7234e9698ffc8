//! The arguments of the example in guidance. Models copy examples, so a value that is long, wrong or in doubt gives
//! way to its outline: `[{"path": "__FILL_IN_path__"}]`.

use super::node::{ANY, Kind, NodeId, Others, Shape};
use super::placeholder::{MAX_NAME, is_placeholder, placeholder};
use super::tools::{Tool, Tools};
use crate::issue::{Code, Issue, Issues};
use crate::scan::{Member, Source, Span, Value, utf16};

/// An example keeps values up to this size, and this many of them, so that guidance stays short.
const MAX_VALUE_SIZE: usize = 160;
const MAX_ARGUMENTS: usize = 12;
/// The outlines of one example hold this many values in all, and nest this deep.
const MAX_OUTLINED: usize = 40;
const MAX_OUTLINE_DEPTH: usize = 6;

/// Faults after which a value that was read may not be the one that was meant.
const CASTS_DOUBT: &[Code] = &[
    Code::LooseText,
    Code::LeftoverClosingTag,
    Code::InsideUnknownElement,
    Code::AmbiguousValueEnd,
    Code::AmbiguousBracket,
    Code::InvalidJson,
    Code::InvalidPython,
    Code::MarkupInValue,
    Code::LeakedMarkup,
    Code::PathInBackticks,
    Code::TextAfterCall,
    Code::BrokenTag,
    Code::UnquotedAttribute,
    Code::ValidationFailed,
    Code::PatternMismatch,
];

impl Tools {
    /// The typed `arguments` of a call of `tool`, as its example shows them.
    pub fn example(&self, tool: &Tool, source: &Source, arguments: &[Member], issues: &Issues) -> Vec<Member> {
        let is_in_doubt = |name: &[u16]| {
            let is_about = |issue: &Issue| issue.argument.as_deref().is_none_or(|path| path.starts_with(name));
            issues.list().iter().any(|issue| CASTS_DOUBT.contains(&issue.code) && is_about(issue))
        };
        let is_shown = |member: &&Member| {
            let name = member.key.units(source);
            let is_declared = tool.argument_names().next().is_none() || tool.argument(name).is_some();
            name.len() <= MAX_NAME && (issues.is_safe() || is_declared || self.expects_others(tool))
        };
        let mut outliner =
            Outliner { tools: self, source, open: Vec::new(), room: MAX_OUTLINED, keeps_unknown: issues.is_safe() };
        let show = |member: &Member| {
            let name = member.key.units(source);
            let node = outliner.property(tool.root, name);
            let is_kept = size(source, &member.value) <= MAX_VALUE_SIZE && !is_in_doubt(name);
            let value = if is_kept { outliner.fill(node, name, &member.value) } else { outliner.outline(node, name) };
            Member { key: member.key.clone(), value, span: member.span }
        };
        arguments.iter().filter(is_shown).take(MAX_ARGUMENTS).map(show).collect()
    }

    fn expects_others(&self, tool: &Tool) -> bool {
        self.nodes[tool.root].iter().any(|shape| matches!(shape.others, Others::Expected(_)))
    }
}

struct Outliner<'a> {
    tools: &'a Tools,
    source: &'a Source<'a>,
    /// The lists and objects that are being outlined, so that a schema which holds itself is shown once.
    open: Vec<&'a Shape>,
    room: usize,
    /// The call is sound, so keys that its schema does not list are shown too.
    keeps_unknown: bool,
}

impl<'a> Outliner<'a> {
    fn property(&self, object: NodeId, name: &[u16]) -> NodeId {
        let shapes = &self.tools.nodes[object];
        let other = |shape: &Shape| if let Others::Expected(node) = shape.others { Some(node) } else { None };
        let declared = shapes.iter().find_map(|shape| Some(shape.property(name)?.node));
        declared.or_else(|| shapes.iter().filter(|shape| shape.kind == Kind::Object).find_map(other)).unwrap_or(ANY)
    }

    /// `value`, with an outline in the place of each placeholder.
    fn fill(&mut self, node: NodeId, name: &[u16], value: &Value) -> Value {
        match value {
            Value::String(text) if is_placeholder(text.units(self.source), name) => self.outline(node, name),
            Value::Array(items) => {
                let list = self.tools.nodes[node].iter().find(|shape| shape.kind == Kind::Array);
                let fill = |(index, item)| self.fill(list.map_or(ANY, |list| list.item(index)), name, item);
                Value::Array(items.iter().enumerate().map(fill).collect())
            }
            Value::Object(members, span) => {
                // A small model writes again whatever the example shows, a made-up key too.
                let (objects, source) = (&self.tools.nodes[node], self.source);
                let takes = |shape: &Shape, member: &Member| match shape.kind {
                    Kind::Object if !matches!(shape.others, Others::Expected(_)) && shape.patterns.is_empty() => {
                        shape.property(member.key.units(source)).is_some()
                    }
                    kind => matches!(kind, Kind::Object | Kind::Any),
                };
                let keeps_unknown = self.keeps_unknown;
                let is_shown = |member: &&Member| keeps_unknown || objects.iter().any(|shape| takes(shape, member));
                let fill = |member: &Member| {
                    let name = member.key.units(self.source);
                    let value = self.fill(self.property(node, name), name, &member.value);
                    Member { key: member.key.clone(), value, span: member.span }
                };
                Value::Object(members.iter().filter(is_shown).map(fill).collect(), *span)
            }
            _ => value.clone(),
        }
    }

    /// The first shape that `node` allows, null aside, that is not being outlined already.
    fn shape(&self, node: NodeId) -> Option<&'a Shape> {
        let is_open = |shape: &Shape| self.open.iter().any(|&open| std::ptr::eq(open, shape));
        self.tools.nodes[node].iter().find(|shape| shape.kind != Kind::Null && !is_open(shape))
    }

    fn repeats(&self, node: NodeId) -> bool {
        self.shape(node).is_none_or(|shape| shape.kind == Kind::Array && self.shape(shape.items).is_none())
    }

    fn outline(&mut self, node: NodeId, name: &[u16]) -> Value {
        self.room = self.room.saturating_sub(1);
        let has_room = self.room > 0 && self.open.len() < MAX_OUTLINE_DEPTH;
        let Some(shape) = self.shape(node).filter(|_| has_room) else { return placeholder(name) };
        self.open.push(shape);
        let value = match shape.kind {
            Kind::Array if self.repeats(shape.item(0)) => Value::Array(Vec::new()),
            Kind::Array => {
                let count = shape.prefix_items.len().clamp(1, MAX_ARGUMENTS);
                Value::Array((0..count).map(|index| self.outline(shape.item(index), name)).collect())
            }
            Kind::Object => Value::Object(self.members(shape, name), Span::default()),
            _ => placeholder(name),
        };
        self.open.pop();
        value
    }

    fn members(&mut self, shape: &'a Shape, name: &[u16]) -> Vec<Member> {
        let member = |key, value| Member { key, value, span: Span::default() };
        if let (Others::Expected(node), []) = (shape.others, shape.properties.as_slice()) {
            let Value::String(key) = placeholder(&utf16("key")) else { return Vec::new() };
            return vec![member(key, self.outline(node, name))];
        }
        let required = shape.properties.iter().filter(|property| property.required).count();
        let mut optional_left = MAX_ARGUMENTS.saturating_sub(required);
        let mut members = Vec::new();
        for (name, property) in shape.names.names().zip(&shape.properties) {
            if !property.required {
                if optional_left == 0 || self.room == 0 || self.shape(property.node).is_none() {
                    continue;
                }
                optional_left -= 1;
            }
            // A constant tells which branch of a union the outline shows.
            let value = match self.shape(property.node).and_then(|shape| shape.choices.as_ref()?.only()) {
                Some(constant) if property.required => constant.clone(),
                _ => self.outline(property.node, name),
            };
            members.push(member(name.into(), value));
            if members.len() == MAX_OUTLINED {
                break;
            }
        }
        members
    }
}

fn size(source: &Source, value: &Value) -> usize {
    match value {
        Value::Null | Value::Bool(_) => 5,
        Value::Number(_, text) | Value::String(text) => text.units(source).len(),
        Value::Array(items) => items.iter().map(|item| 4 + size(source, item)).sum(),
        Value::Object(members, _) => {
            members.iter().map(|member| 4 + member.key.units(source).len() + size(source, &member.value)).sum()
        }
    }
}
