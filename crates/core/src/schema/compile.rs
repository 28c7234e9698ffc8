//! JSON Schema to [`Node`]s.
//!
//! A node stands for several schemas that must all hold. It is compiled once, from a work list, so a schema that
//! refers to itself costs neither stack nor time.

use std::collections::{HashMap, HashSet};
use std::ptr;

use serde_json::Value as Json;

use super::choices::Choices;
use super::names::NameTable;
use super::node::{ANY, Bound, KeyPattern, Kind, Node, NodeId, Others, PLAIN, Property, Shape};
use super::references::References;
use crate::scan::json::json_number;
use crate::scan::{Buffer, Member, Span, Value};
use crate::vocabulary::TYPE_NAMES;

/// `allOf` of several `anyOf` multiplies out. These bound it.
const MAX_ALTERNATIVES: usize = 4096;
const MAX_PARTS: usize = 256;
const MAX_NODES: usize = 50_000;

/// A keyword, the type that it bounds, and whether a value keeps to the limit.
type BoundRule = (&'static str, Kind, fn(f64, f64) -> bool);
const BOUNDS: [BoundRule; 8] = [
    ("minimum", Kind::Number, |value, limit| value >= limit),
    ("maximum", Kind::Number, |value, limit| value <= limit),
    ("exclusiveMinimum", Kind::Number, |value, limit| value > limit),
    ("exclusiveMaximum", Kind::Number, |value, limit| value < limit),
    ("minLength", Kind::String, |value, limit| value >= limit),
    ("maxLength", Kind::String, |value, limit| value <= limit),
    ("minItems", Kind::Array, |value, limit| value >= limit),
    ("maxItems", Kind::Array, |value, limit| value <= limit),
];

/// Schemas that must all hold.
type Parts<'a> = Vec<&'a Json>;

/// Adds the nodes of `schema` to `nodes`, and returns its root.
pub fn compile(schema: &Json, nodes: &mut Vec<Node>) -> Result<NodeId, String> {
    let first = nodes.len();
    let mut compiler =
        Compiler { references: References::new(schema), nodes, known: HashMap::new(), pending: Vec::new() };
    let root = compiler.node(vec![schema]);
    while let Some((id, parts)) = compiler.pending.pop() {
        if compiler.nodes.len() - first > MAX_NODES {
            return Err(format!("its schema has more than {MAX_NODES} parts"));
        }
        for alternative in compiler.alternatives(parts)? {
            for kind in kinds(&alternative)? {
                let shape = compiler.shape(kind, &alternative)?;
                add_shape(&mut compiler.nodes[id], shape);
            }
        }
    }
    Ok(root)
}

/// The node of a schema that gives only a scalar type, as most arguments' do.
fn plain_node(schema: &Json) -> Option<NodeId> {
    let is_plain = |(key, _)| matches!(key, "type" | "description" | "title" | "default");
    let name = keyword(schema, "type").filter(|_| members(schema).all(is_plain))?.as_str()?;
    PLAIN.iter().position(|kind| name == kind.name())
}

/// A union of constants is one enum, and so is searched in one step.
fn add_shape(node: &mut Node, mut shape: Shape) {
    let is_enum = |shape: &Shape| shape.choices.is_some() && !matches!(shape.kind, Kind::Array | Kind::Object);
    let last = node.last_mut().filter(|last| last.kind == shape.kind && is_enum(last) && is_enum(&shape));
    if let Some(Shape { choices: Some(choices), .. }) = last {
        return choices.extend(shape.choices.take());
    }
    // Most nodes have one shape, and a shape is large.
    node.reserve_exact(usize::from(node.is_empty()));
    node.push(shape);
}

struct Compiler<'a> {
    references: References<'a>,
    nodes: &'a mut Vec<Node>,
    known: HashMap<Vec<*const Json>, NodeId>,
    pending: Vec<(NodeId, Parts<'a>)>,
}

impl<'a> Compiler<'a> {
    fn node(&mut self, mut parts: Parts<'a>) -> NodeId {
        if parts.is_empty() {
            return ANY;
        }
        for part in &mut parts {
            *part = self.referent(part);
        }
        if let [part] = parts[..]
            && let Some(node) = plain_node(part)
        {
            return node;
        }
        let key = parts.iter().map(|&part| ptr::from_ref(part)).collect();
        *self.known.entry(key).or_insert_with(|| {
            self.nodes.push(Node::new());
            self.pending.push((self.nodes.len() - 1, parts));
            self.nodes.len() - 1
        })
    }

    /// The target of a schema that is only a `$ref`, so that all references to it share one node.
    fn referent(&self, part: &'a Json) -> &'a Json {
        let is_alone = || members(part).all(|(key, _)| key == "$ref" || key == "description");
        let target = keyword(part, "$ref").filter(|_| is_alone());
        target.and_then(|target| self.references.resolve(target).ok()).unwrap_or(part)
    }

    /// Follows `$ref` and `allOf`, and picks each branch of `anyOf` and `oneOf` in turn.
    fn alternatives(&self, parts: Parts<'a>) -> Result<Vec<Parts<'a>>, String> {
        let joins = |(key, _)| matches!(key, "$ref" | "allOf" | "anyOf" | "oneOf");
        if matches!(parts[..], [part] if part.is_object() && !members(part).any(joins)) {
            return Ok(vec![parts]);
        }
        let mut done = Vec::new();
        let mut open = vec![(Parts::new(), parts, Vec::<&[Json]>::new())];
        let mut tried = 0;
        while let Some((mut flat, mut unread, mut choices)) = open.pop() {
            unread.reverse();
            while let Some(part) = unread.pop() {
                if !matches!(part, Json::Object(_) | Json::Bool(_)) {
                    return Err(format!("{part} is not a schema"));
                }
                if flat.iter().any(|&seen| ptr::eq(seen, part)) {
                    continue;
                }
                flat.push(part);
                if flat.len() > MAX_PARTS {
                    return Err(format!("its schema joins more than {MAX_PARTS} schemas for one value"));
                }
                unread.extend(list(part, "allOf")?.into_iter().flatten().rev());
                unread.extend(keyword(part, "$ref").map(|target| self.references.resolve(target)).transpose()?);
                choices.extend([list(part, "anyOf")?, list(part, "oneOf")?].into_iter().flatten());
            }
            let Some(branches) = choices.pop() else {
                done.push(flat);
                continue;
            };
            tried += branches.len();
            if tried > MAX_ALTERNATIVES {
                return Err(format!("its schema has more than {MAX_ALTERNATIVES} alternatives for one value"));
            }
            open.extend(branches.iter().rev().map(|branch| (flat.clone(), vec![branch], choices.clone())));
        }
        Ok(done)
    }

    fn shape(&mut self, kind: Kind, parts: &Parts<'a>) -> Result<Shape, String> {
        let is_untyped = kind != Kind::Null && values(parts, "type").next().is_none();
        let mut shape = Shape { kind, is_untyped, ..Shape::default() };
        if kind != Kind::Null {
            let values = |choices: Vec<&Json>| choices.into_iter().map(|choice| choice_of(choice, parts)).collect();
            shape.choices = choices(parts)?.map(values).map(Choices::new);
        }
        let bounded = if kind == Kind::Integer { Kind::Number } else { kind };
        for (keyword, kind, holds) in BOUNDS.into_iter().filter(|rule| kind == Kind::Any || rule.1 == bounded) {
            let limits = parts.iter().filter_map(|part| limit(part, keyword));
            shape.bounds.extend(limits.map(|limit| Bound { keyword, kind, limit, holds }));
        }
        match kind {
            Kind::Array => self.add_items(&mut shape, parts),
            Kind::Object => self.add_properties(&mut shape, parts)?,
            _ => {}
        }
        Ok(shape)
    }

    fn add_items(&mut self, shape: &mut Shape, parts: &Parts<'a>) {
        let tuple = values(parts, "prefixItems").chain(values(parts, "items")).find_map(Json::as_array);
        shape.prefix_items = tuple.into_iter().flatten().map(|item| self.node(vec![item])).collect();
        shape.items = self.node(values(parts, "items").filter(|items| items.as_array().is_none()).collect());
    }

    fn add_properties(&mut self, shape: &mut Shape, parts: &Parts<'a>) -> Result<(), String> {
        let mut required = Vec::new();
        let mut names: Vec<&str> = Vec::new();
        for part in parts {
            if let Some(properties) = keyword(part, "properties") {
                if !properties.is_object() {
                    return Err("properties must be an object".into());
                }
                names.extend(members(properties).map(|(name, _)| name));
            }
            // Draft 3 put `required: true` on the property itself, where it says nothing about this object.
            if !matches!(part["required"], Json::Bool(_)) {
                for name in list(part, "required")?.into_iter().flatten() {
                    required.push(name.as_str().ok_or("required must list strings")?);
                }
            }
        }
        let lists: Parts = values(parts, "properties").collect();
        let is_listed = |name: &&str| lists.iter().any(|list| list.get(name).is_some());
        if lists.len() > 1 || !required.iter().all(is_listed) {
            names.extend(&required);
            let mut seen = HashSet::new();
            names.retain(|name| seen.insert(*name));
        }
        required.sort_unstable();
        shape.properties.reserve_exact(names.len());
        for name in &names {
            let plain = if let [only] = lists[..] { only.get(name).and_then(plain_node) } else { None };
            let node = plain.unwrap_or_else(|| self.node(lists.iter().filter_map(|list| list.get(name)).collect()));
            shape.properties.push(Property { node, required: required.binary_search(name).is_ok() });
        }
        shape.required = (0..names.len()).filter(|&index| shape.properties[index].required).collect();
        for (pattern, schema) in values(parts, "patternProperties").flat_map(members) {
            shape.patterns.push(KeyPattern::new(pattern, self.node(vec![schema])));
        }
        shape.names = NameTable::of_strings(&names).into();
        let others: Parts = values(parts, "additionalProperties").collect();
        shape.others = if others.iter().any(|other| **other == false) {
            Others::Forbidden
        } else if others.is_empty() && shape.patterns.is_empty() && !lists.is_empty() {
            Others::Noted
        } else {
            Others::Expected(self.node(others))
        };
        Ok(())
    }
}

/// Anything but an object has none.
fn members(json: &Json) -> impl Iterator<Item = (&str, &Json)> {
    json.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// A schema's constant, as a call's values are held.
fn value_of(json: &Json) -> Value {
    let member =
        |(key, value): (&str, &Json)| Member { key: key.into(), value: value_of(value), span: Span::default() };
    match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => {
            let number = number.as_f64().unwrap_or_default();
            Value::Number(number, number.to_string().as_str().into())
        }
        Json::String(text) => Value::String(text.as_str().into()),
        Json::Array(items) => Value::Array(items.iter().map(value_of).collect()),
        Json::Object(_) => Value::Object(members(json).map(member).collect(), Span::default()),
    }
}

/// Serialisers write a keyword that is not set as null.
fn keyword<'a>(part: &'a Json, name: &str) -> Option<&'a Json> {
    part.get(name).filter(|value| !value.is_null())
}

fn values<'a>(parts: &[&'a Json], name: &str) -> impl Iterator<Item = &'a Json> {
    parts.iter().filter_map(move |part| keyword(part, name))
}

/// Gemini writes a number as a string. In draft 4, `exclusiveMinimum: true` makes `minimum` exclusive.
fn limit(part: &Json, name: &str) -> Option<f64> {
    match (part.get(name)?, name) {
        (Json::Bool(true), "exclusiveMinimum") => limit(part, "minimum"),
        (Json::Bool(true), "exclusiveMaximum") => limit(part, "maximum"),
        (Json::String(text), _) => text.parse().ok(),
        (other, _) => other.as_f64(),
    }
}

/// Gemini lists the choices of a number as strings.
fn choice_of(choice: &Json, parts: &Parts) -> Value {
    let is_numeric = || values(parts, "type").any(|name| matches!(kind_named(name), Ok(Kind::Integer | Kind::Number)));
    match choice.as_str().and_then(|text| Some((json_number(text.as_bytes())?, text))) {
        Some((number, text)) if is_numeric() => Value::Number(number, text.into()),
        _ => value_of(choice),
    }
}

fn list<'a>(part: &'a Json, name: &str) -> Result<Option<&'a [Json]>, String> {
    let as_list =
        |value: &'a Json| value.as_array().map(Vec::as_slice).ok_or_else(|| format!("{name} must be an array"));
    keyword(part, name).map(as_list).transpose()
}

/// The values that every `enum` and `const` allows.
fn choices<'a>(parts: &Parts<'a>) -> Result<Option<Vec<&'a Json>>, String> {
    let mut allowed: Option<Vec<&Json>> = None;
    for part in parts {
        for these in [list(part, "enum")?, part.get("const").map(std::slice::from_ref)].into_iter().flatten() {
            match &mut allowed {
                Some(allowed) => {
                    let (these, none) = (Choices::new(these.iter().map(value_of).collect()), Buffer::default());
                    allowed.retain(|choice| these.has(&none.source(), &value_of(choice)));
                }
                None => allowed = Some(these.iter().collect()),
            }
        }
    }
    Ok(allowed)
}

/// The types that every part allows. Without a `type`, the other keywords say what is meant.
fn kinds(parts: &Parts) -> Result<Vec<Kind>, String> {
    if parts.iter().any(|part| **part == false) {
        return Ok(Vec::new());
    }
    // As the root of nearly every schema is.
    if let [part] = parts[..]
        && part["type"].as_str() == Some("object")
        && !members(part).any(|(key, _)| matches!(key, "enum" | "const" | "nullable"))
    {
        return Ok(vec![Kind::Object]);
    }
    let has = |keywords: &[&str]| keywords.iter().any(|keyword| values(parts, keyword).next().is_some());
    let choices = choices(parts)?;
    let mut kinds = Kind::TYPED.to_vec();
    if let Some(choices) = &choices {
        kinds.retain(|&kind| choices.iter().any(|choice| is_kind(&choice_of(choice, parts), kind)));
    }
    let mut is_typed = choices.is_some();
    for declared in values(parts, "type") {
        let names = declared.as_array().map_or(std::slice::from_ref(declared), Vec::as_slice);
        let allowed = names.iter().map(kind_named).collect::<Result<Vec<_>, _>>()?;
        if allowed.contains(&Kind::Any) {
            continue;
        }
        is_typed = true;
        kinds.retain(|kind| allowed.contains(kind) || *kind == Kind::Integer && allowed.contains(&Kind::Number));
    }
    if !is_typed {
        kinds = match (
            has(&["properties", "required", "additionalProperties", "patternProperties"]),
            has(&["items", "prefixItems"]),
        ) {
            (true, _) => vec![Kind::Object],
            (_, true) => vec![Kind::Array],
            _ => return Ok(vec![Kind::Any]),
        };
    }
    if kinds.contains(&Kind::Number) {
        kinds.retain(|&kind| kind != Kind::Integer);
    }
    if values(parts, "nullable").any(|flag| flag == true) && !kinds.contains(&Kind::Null) {
        kinds.insert(0, Kind::Null);
    }
    Ok(kinds)
}

fn kind_named(name: &Json) -> Result<Kind, String> {
    let text = name.as_str().unwrap_or_default();
    let found = TYPE_NAMES.iter().find(|names| names.iter().any(|known| text.eq_ignore_ascii_case(known)));
    let kind = found.and_then(|names| Kind::TYPED.into_iter().chain([Kind::Any]).find(|kind| kind.name() == names[0]));
    kind.ok_or_else(|| format!("{name} is not a JSON Schema type"))
}

fn is_kind(value: &Value, kind: Kind) -> bool {
    match value {
        Value::Null => kind == Kind::Null,
        Value::Bool(_) => kind == Kind::Boolean,
        Value::Number(..) => matches!(kind, Kind::Integer | Kind::Number),
        Value::String(_) => kind == Kind::String,
        Value::Array(_) => kind == Kind::Array,
        Value::Object(..) => kind == Kind::Object,
    }
}
