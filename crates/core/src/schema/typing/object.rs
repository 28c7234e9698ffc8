//! Objects, the arguments of a call among them: matching keys to properties, and what is missing or unknown.

use std::collections::{HashMap, HashSet};

use super::scalar::is_null_word;
use super::{Entry, KEY_COST, Raw, Site, Typer, has_escaped_underscore, stretch};
use crate::issue::{Code, Issue};
use crate::scan::json::unfence;
use crate::scan::{MAX_VALUES, MEMBER_WEIGHT, Member, Span, Text, Value, is_space, utf16};
use crate::schema::branches::Branches;
use crate::schema::likeness::Lookalikes;
use crate::schema::names::{ends_in_word, letters, same_name};
use crate::schema::node::{ANY, Kind, NodeId, Others, Shape};
use crate::schema::placeholder::{is_placeholder, placeholder};

/// Up to this many keys, a search beats a map.
const FEW_KEYS: usize = 16;
/// Of the keys that an object lacks or may have, an issue or an example names this many.
const MAX_NAMED: usize = 12;

/// The entries that share one key.
struct Field<'e> {
    /// As the schema spells it.
    name: &'e [u16],
    property: Option<usize>,
    first: &'e Entry<'e>,
    /// Every entry, when there are several.
    all: Vec<&'e Entry<'e>>,
}

/// The properties that an object was given, or that a misspelt key stands for.
#[derive(Default)]
struct Given {
    /// A bit for each of the first 64, which are all that most objects have.
    first: u64,
    rest: HashSet<usize>,
    /// How many of them are required.
    required: usize,
}

impl Given {
    fn add(&mut self, shape: &Shape, property: usize) {
        self.required += usize::from(shape.properties[property].required);
        if property < 64 {
            self.first |= 1 << property;
        } else {
            self.rest.insert(property);
        }
    }

    fn has(&self, property: usize) -> bool {
        if property < 64 { self.first & 1 << property != 0 } else { self.rest.contains(&property) }
    }
}

impl<'a> Typer<'a> {
    pub(super) fn object_from_text(&mut self, shape: &'a Shape, span: Span, site: Site) -> Value {
        let span = unfence(&self.source, span);
        match self.source.bytes(span).first() {
            None => {
                self.stretch += stretch::CONVERTED;
                self.object(shape, &[], site)
            }
            Some(b'{') => self.json_from_text(shape, span, site),
            Some(b'"') if self.holds_stringified(span, b'{') => self.stringified(shape, span, site),
            _ if self.starts_with_element(span) => self.object_from_elements(shape, Vec::new(), span, site),
            _ => self.wrong_type(shape, site),
        }
    }

    pub(super) fn object(&mut self, shape: &'a Shape, entries: &[Entry], site: Site) -> Value {
        if site.depth > self.max_depth {
            return self.fault(Code::TooDeep, site, "");
        }
        if entries.len() > MAX_VALUES / MEMBER_WEIGHT {
            self.work_left = 0;
        }
        if !self.spend(entries.len() * if self.trials > 0 { KEY_COST } else { 1 }) {
            return placeholder(site.name);
        }
        if let Some(branches) = &shape.branches
            && let places @ [_, ..] = &self.fitting_branches(shape, branches, entries, site)[..]
        {
            let union = &self.tools.nodes[branches.node];
            let mut shapes = places.iter().map(|&place| &union[place]);
            return self.best_of(&mut shapes, site, false, &|typer, shape| typer.object(shape, entries, site));
        }
        if site.depth == 0
            && let Some(arguments) = self.unwrapped(shape, entries, site)
        {
            return arguments;
        }
        let fields = self.group(shape, entries);
        let mut given = Given::default();
        fields.iter().filter_map(|field| field.property).for_each(|property| given.add(shape, property));
        // Looking before descending keeps a recursive union from costing exponential time.
        let is_ruled_out =
            self.is_trial(site) && (!self.constants_fit(shape, &fields, site) || given.required < shape.required.len());
        let mut members = Vec::with_capacity(fields.len());
        for field in fields.iter().filter(|_| !is_ruled_out) {
            let first_issue = self.issues.list().len();
            members.extend(self.member(shape, field, &mut given, site));
            self.name_issues(first_issue, field.name);
            if self.trial_failed(site) {
                break;
            }
        }
        let missing = shape.required.len() - given.required;
        let named = if self.issues.is_full() { 0 } else { missing.min(MAX_NAMED) };
        self.issues.count_unlisted_retries(missing - named);
        for &index in shape.required.iter().filter(|&&index| !given.has(index)).take(named) {
            let name = shape.names.name(index);
            self.issues.push(Issue::new(Code::MissingArgument, site.span).argument(name));
            members.push(Member { key: name.into(), value: placeholder(name), span: site.span });
        }
        Value::Object(members, site.span)
    }

    /// The places of the branches of a wide union that `entries` can fit.
    fn fitting_branches(&mut self, shape: &Shape, branches: &Branches, entries: &[Entry], site: Site) -> Vec<usize> {
        let (source, mut places) = (self.source, Vec::new());
        for entry in entries {
            let written = entry.key.units(&source);
            match branches.key {
                Some(key) if shape.names.find(written) == Some(key) => {
                    let kept = (std::mem::take(&mut self.issues), self.stretch);
                    let value = self.value(shape.properties[key].node, &entry.raw, site.inner(entry.span));
                    (self.issues, self.stretch) = kept;
                    match value {
                        Value::String(text) if !matches!(entry.raw, Raw::Json(Value::Null)) => {
                            return branches.with(text.units(&source)).to_vec();
                        }
                        _ => break,
                    }
                }
                Some(_) => {}
                None => {
                    let requiring = branches.with(&letters(written).collect::<Vec<_>>());
                    places.extend(if self.spend(requiring.len()) { requiring } else { &[] });
                }
            }
        }
        places.extend(if self.spend(branches.others.len()) { &branches.others[..] } else { &[] });
        places.sort_unstable();
        places.dedup();
        places
    }

    /// Whether the values of `const` and `enum` properties fit. They tell the branches of a union apart.
    fn constants_fit(&mut self, shape: &Shape, fields: &[Field], site: Site) -> bool {
        let tools = self.tools;
        let is_constant = |node: &NodeId| matches!(&tools.nodes[*node][..], [Shape { choices: Some(_), .. }]);
        let mut issues = std::mem::take(&mut self.issues);
        for field in fields {
            let node = field.property.map(|index| shape.properties[index].node).filter(is_constant);
            if let Some(node) = node.filter(|&node| {
                !self.is_unwanted_null(node, &field.first.raw) && !self.is_left_empty(node, field.first)
            }) {
                let first_issue = self.issues.list().len();
                self.value(node, &field.first.raw, site.inner(field.first.span));
                self.name_issues(first_issue, field.name);
            }
        }
        std::mem::swap(&mut self.issues, &mut issues);
        let fit = issues.is_safe();
        if !fit {
            self.stretch += stretch::UNKNOWN_KEY;
            self.issues.absorb(issues, |issue| issue);
        }
        fit
    }

    fn group<'e>(&self, shape: &'e Shape, entries: &'e [Entry]) -> Vec<Field<'e>>
    where
        'a: 'e,
    {
        let mut fields: Vec<Field> = Vec::with_capacity(entries.len().min(FEW_KEYS));
        let mut places = HashMap::new();
        for entry in entries {
            let written = entry.key.units(&self.source);
            let property = shape.names.find(written);
            let name = property.map_or(written, |index| shape.names.name(index));
            let place = if entries.len() <= FEW_KEYS {
                fields.iter().position(|field| field.name == name)
            } else {
                Some(*places.entry(name).or_insert(fields.len()))
            };
            match place.and_then(|place| fields.get_mut(place)) {
                Some(field) if field.all.is_empty() => field.all = vec![field.first, entry],
                Some(field) => field.all.push(entry),
                None => fields.push(Field { name, property, first: entry, all: Vec::new() }),
            }
        }
        fields
    }

    fn member(&mut self, shape: &'a Shape, field: &Field, given: &mut Given, parent: Site) -> Option<Member> {
        let Field { name, first, .. } = *field;
        let listed = parent.depth == 0 && self.decode_entities.iter().any(|listed| same_name(listed, name));
        let is_optional = field.property.is_none_or(|index| !shape.properties[index].required);
        let decodes_entities = parent.decodes_entities || listed;
        let site = Site { name, decodes_entities, is_implied_item: false, is_optional, ..parent.inner(first.span) };
        let raw = if field.all.is_empty() { &first.raw } else { &Raw::Repeated(&field.all) };
        let key_span = if let Text::Span(span) = first.key { span } else { first.span };
        if self.has_mark && is_placeholder(name, &[]) {
            return Some(Member { key: name.into(), value: self.fault(Code::Placeholder, site, ""), span: first.span });
        }
        let node = match field.property.map(|index| shape.properties[index]) {
            Some(property) if !property.required && self.is_unwanted_null(property.node, raw) => return None,
            Some(property)
                if !property.required && field.all.is_empty() && self.is_left_empty(property.node, first) =>
            {
                self.issues.push(Issue::new(Code::EmptyArgument, first.span));
                return None;
            }
            Some(property) if property.required && self.is_blank_path(name, raw) => {
                let value = self.fault(Code::MissingArgument, site, "");
                return Some(Member { key: name.into(), value, span: first.span });
            }
            Some(property) => property.node,
            None if self.escapes_underscores && has_escaped_underscore(name) => {
                self.issues.push(Issue::new(Code::MarkdownEscape, key_span));
                return None;
            }
            None => match self.unknown_key(shape, name, key_span, given) {
                Ok(node) => node,
                Err(meant) => {
                    return meant.map(|name| Member { key: name.into(), value: placeholder(name), span: first.span });
                }
            },
        };
        let mut key = first.key.clone();
        if key.units(&self.source) != name {
            self.issues.push(Issue::new(Code::NameSpelling, key_span).fix(name));
            key = name.into();
        }
        Some(Member { key, value: self.value(node, raw, site), span: first.span })
    }

    /// Models fill optional arguments with null to say that they give none.
    fn is_unwanted_null(&self, node: NodeId, raw: &Raw) -> bool {
        let is_unwanted = |kinds| !self.accepts(node, kinds);
        match raw {
            Raw::Json(Value::Null) => is_unwanted(&[Kind::Null, Kind::Any]),
            // Between the tags of a list, `None` may as well be an item.
            Raw::Tagged(span) if self.source.bytes(*span) == b"None" && self.accepts(node, &[Kind::Array]) => false,
            Raw::Tagged(span) => self.spells_null(*span) && is_unwanted(&[Kind::Null, Kind::Any, Kind::String]),
            _ => {
                raw.text(&self.source).is_some_and(is_null_word) && is_unwanted(&[Kind::Null, Kind::Any, Kind::String])
            }
        }
    }

    /// `<path></path>` names no file.
    fn is_blank_path(&self, name: &[u16], raw: &Raw) -> bool {
        matches!(raw, Raw::Tagged(span) if self.source.trim(*span).is_empty()) && ends_in_word(name, "path")
    }

    /// Whether the value is blank, and its type has no empty value. `<dry_run/>` is not: it may be a flag that is set.
    fn is_left_empty(&self, node: NodeId, entry: &Entry) -> bool {
        let has_empty_value = |shape: &Shape| match (shape.kind, &shape.choices) {
            (Kind::String, Some(choices)) => choices.find(&self.source, &Value::String("".into())).is_some(),
            (Kind::Boolean, _) => self.source.bytes(entry.span).ends_with(b"/>"),
            (kind, _) => matches!(kind, Kind::String | Kind::Any | Kind::Array | Kind::Object),
        };
        !matches!(entry.raw, Raw::Element(..))
            && entry.raw.text(&self.source).is_some_and(|text| text.iter().copied().all(is_space))
            && !self.tools.shapes(node).iter().any(has_empty_value)
    }

    /// The schema of a key that is kept. For one that is refused, the absent key that it may stand for.
    fn unknown_key(
        &mut self,
        shape: &'a Shape,
        name: &[u16],
        span: Span,
        given: &mut Given,
    ) -> Result<NodeId, Option<&'a [u16]>> {
        let key = if shape.patterns.is_empty() { String::new() } else { String::from_utf16_lossy(name) };
        if let Some(pattern) = shape.patterns.iter().find(|pattern| !self.spend(2 * KEY_COST) || pattern.takes(&key)) {
            return Ok(pattern.node);
        }
        if !shape.properties.is_empty() {
            self.stretch += stretch::UNKNOWN_KEY;
            let lookalikes = shape.lookalikes.get_or_init(|| Box::new(Lookalikes::new(&shape.names)));
            if let Some(meant) = lookalikes.find(name, |index| !given.has(index)) {
                given.add(shape, meant);
                self.issues.push(Issue::new(Code::MisspeltArgument, span).detail(shape.names.name(meant)));
                return Err(Some(shape.names.name(meant)));
            }
        }
        match shape.others {
            Others::Expected(node) => Ok(node),
            Others::Noted if self.tools.refuses_unknown => {
                let names: Vec<_> = shape.names.names().take(MAX_NAMED).collect();
                let more = utf16(if shape.properties.len() > MAX_NAMED { ", …" } else { "" });
                let detail = [names.join(&utf16(", ")[..]), more].concat();
                self.issues.push(Issue::new(Code::UndeclaredArgument, span).detail(detail));
                Err(None)
            }
            Others::Noted => {
                self.issues.push(Issue::new(Code::UnknownArgument, span));
                Ok(ANY)
            }
            Others::Forbidden => {
                self.issues.push(Issue::new(Code::ForbiddenArgument, span));
                Err(None)
            }
        }
    }
}
