//! Whether a JSON value fits its schema as it stands. Such a value needs no typing, and gets none (rule 13).

use std::collections::HashSet;

use super::likeness::Lookalikes;
use super::names::same_name;
use super::node::{ANY, Kind, NodeId, Others, Shape};
use super::placeholder::is_exact_placeholder;
use super::tools::{Tool, Tools};
use crate::issue::{Code, Issue, Issues};
use crate::scan::{Member, Source, Value, loses_digits};
use crate::vocabulary::ARGUMENTS_KEYS;

/// Alternatives inside alternatives multiply. A value that costs more than this for each unit is typed instead.
const WORK_PER_UNIT: usize = 32;
/// Up to this many keys, a search for repeats beats a set.
const FEW_KEYS: usize = 16;

impl Tools {
    /// If `arguments` fit, a note for each key that the schema does not list. With `keeps_digits` the caller passes the
    /// text on, so an integer may be too long for a float.
    pub fn fit(&self, tool: &Tool, source: &Source, arguments: &Value, keeps_digits: bool) -> Option<Issues> {
        let work_left = WORK_PER_UNIT * source.len();
        let mut fit = Fit { tools: self, source, keeps_digits, work_left, unknown: Vec::new() };
        let mut notes = Issues::default();
        fit.node(tool.root, arguments).then(|| notes.extend(fit.unknown))?;
        Some(notes)
    }
}

struct Fit<'a> {
    tools: &'a Tools,
    source: &'a Source<'a>,
    keeps_digits: bool,
    work_left: usize,
    unknown: Vec<Issue>,
}

impl Fit<'_> {
    fn node(&mut self, node: NodeId, value: &Value) -> bool {
        let known = self.unknown.len();
        for shape in &self.tools.nodes[node] {
            let width = if let Value::Object(members, _) = value { members.len() } else { 0 };
            self.work_left = self.work_left.saturating_sub(1 + width);
            if self.work_left == 0 {
                break;
            }
            if self.shape(shape, value) {
                return true;
            }
            self.unknown.truncate(known);
        }
        false
    }

    fn shape(&mut self, shape: &Shape, value: &Value) -> bool {
        let source = self.source;
        let is_a = |kind| shape.kind == kind || shape.kind == Kind::Any || shape.is_untyped;
        shape.choices.as_ref().is_none_or(|choices| choices.has(source, value))
            && shape.broken_bound(source, value).is_none()
            && match value {
                Value::Null => is_a(Kind::Null),
                Value::Bool(_) => is_a(Kind::Boolean),
                Value::Number(number, digits) => {
                    (is_a(Kind::Number) || shape.kind == Kind::Integer && number.fract() == 0.0)
                        && (self.keeps_digits || !loses_digits(*number, digits.units(source)))
                }
                Value::String(text) => is_a(Kind::String) && !is_exact_placeholder(text.units(source)),
                Value::Array(items) => {
                    is_a(Kind::Array) && items.iter().enumerate().all(|(at, item)| self.node(shape.item(at), item))
                }
                Value::Object(members, _) => is_a(Kind::Object) && self.object(shape, members),
            }
    }

    fn object(&mut self, shape: &Shape, members: &[Member]) -> bool {
        let source = self.source;
        let mut required = 0;
        for member in members {
            let key = member.key.units(source);
            let property = shape.names.find_exact(key).map(|index| shape.properties[index]);
            required += usize::from(property.is_some_and(|property| property.required));
            let node = property.map(|property| property.node).or_else(|| self.other_key(shape, member));
            if !node.is_some_and(|node| self.node(node, &member.value)) {
                return false;
            }
        }
        required == shape.required.len() && !repeats_a_key(source, members)
    }

    /// The schema of a key that is no property.
    fn other_key(&mut self, shape: &Shape, member: &Member) -> Option<NodeId> {
        let key = member.key.units(self.source);
        let respelt = shape.names.find(key).map(|index| shape.names.name(index));
        let is_alias = respelt.is_some_and(|name| !same_name(name, key));
        if is_alias || is_exact_placeholder(key) {
            return None;
        }
        self.work_left = self.work_left.saturating_sub(shape.patterns.len());
        let text = if shape.patterns.is_empty() { String::new() } else { String::from_utf16_lossy(key) };
        match (shape.patterns.iter().find(|pattern| pattern.takes(&text)), shape.others) {
            (Some(pattern), _) => Some(pattern.node),
            (_, Others::Expected(node)) => Some(node),
            // A schema that lists its keys, and is silent on others, takes none that may stand for a listed one.
            (_, Others::Noted) if !self.tools.refuses_unknown && respelt.is_none() => {
                let lookalikes = shape.lookalikes.get_or_init(|| Box::new(Lookalikes::new(&shape.names)));
                let is_envelope = ARGUMENTS_KEYS.iter().any(|word| member.key.is(self.source, word))
                    || matches!(&member.value, Value::Object(inner, _)
                        if inner.iter().any(|inner| shape.declares(inner.key.units(self.source))));
                self.unknown.push(Issue::new(Code::UnknownArgument, member.span).argument(key));
                (!is_envelope && lookalikes.find(key, |_| true).is_none()).then_some(ANY)
            }
            _ => None,
        }
    }
}

fn repeats_a_key(source: &Source, members: &[Member]) -> bool {
    let mut keys = members.iter().map(|member| member.key.units(source));
    if members.len() <= FEW_KEYS {
        return keys.clone().enumerate().any(|(at, key)| keys.clone().take(at).any(|earlier| earlier == key));
    }
    let mut seen = HashSet::new();
    keys.any(|key| !seen.insert(key))
}
