//! Child elements and attributes inside a value.

use std::collections::HashSet;

use super::{Entry, Raw, Site, Typer};
use crate::issue::{Code, Issue, Issues};
use crate::scan::json::{Grammar, read_json};
use crate::scan::{Attribute, Source, Span, Tag, TagKind, Text, Value, decode_entities};
use crate::schema::node::{Kind, Shape};
use crate::vocabulary::LABEL_ATTRIBUTES;

fn is_label(source: &Source, attribute: Span) -> bool {
    LABEL_ATTRIBUTES.iter().any(|label| source.bytes(attribute) == label.as_bytes())
}

/// Reads the child elements of a value, by the rules that a call's own arguments are read by.
pub trait Elements {
    fn starts_with_element(&self, source: &Source, span: Span) -> bool;

    /// The elements that, spaces aside, fill `span`, with their repairs. It takes what it reads from `work_left`.
    fn children(
        &self,
        source: &Source,
        span: Span,
        wanted: &Children,
        work_left: &mut usize,
    ) -> Result<(Vec<Entry<'static>>, Issues), Issue>;
}

/// What a schema says of a value's children.
pub struct Children<'a> {
    pub declares: &'a dyn Fn(&[u16]) -> bool,
    /// How many names it declares.
    pub count: usize,
    pub is_list: bool,
    /// Any name may be a child's.
    pub is_free: bool,
}

impl Raw<'_> {
    /// The value of a plain XML element, by the whitespace rule.
    pub fn of_argument(source: &Source, tag: &Tag, content: Span, is_verbatim: bool) -> Self {
        match source.whole_cdata(content) {
            Some(inside) if source.attributes(tag).all(|attribute| is_label(source, attribute.name)) => {
                Self::Literal(inside)
            }
            _ if !tag.attributes.is_empty() => Self::Element(Box::new(*tag), content),
            _ => Self::Tagged(source.unpad(content, is_verbatim)),
        }
    }

    /// The value of a parameter, which DSML may mark as a string or as JSON.
    pub fn of_parameter(source: &Source, text: Span, is_string: Option<bool>) -> Self {
        let is_quoted = matches!(source.bytes(text), [b'"', .., b'"']);
        match is_string {
            Some(true) => Self::Literal(text),
            Some(false) if is_quoted => match read_json(source, text, Grammar::Lenient, 1) {
                Some(Value::String(text)) => Self::Decoded(text),
                _ => Self::Tagged(text),
            },
            _ => Self::Tagged(text),
        }
    }
}

impl Entry<'_> {
    pub fn of_attributes(source: &Source, tag: &Tag) -> impl Iterator<Item = Self> {
        /// A bare attribute is a flag.
        static SET: Value = Value::Bool(true);
        source.attributes(tag).map(|attribute| Self {
            key: Text::Span(attribute.name),
            raw: attribute.value.map_or(Raw::Json(&SET), |value| Raw::Decoded(decode_entities(source, value))),
            span: Span::new(attribute.name.start(), attribute.value.unwrap_or(attribute.name).end()),
        })
    }
}

/// An attribute that is not `declared` and follows a value without quotes, whose rest it may be: `path=My Notes`.
/// Or a declared one in typographic quotes, which may or may not be part of its value.
pub fn loose_attribute(source: &Source, tag: &Tag, declared: impl Fn(Span) -> bool) -> Option<Span> {
    let mut follows_unquoted = false;
    source.attributes(tag).find_map(|Attribute { name, value }| {
        let was_unquoted = follows_unquoted;
        follows_unquoted = value.is_some_and(|value| !matches!(source.shadow()[value.start() - 1], b'"' | b'\''));
        let is_curly = |value: Span| matches!(source.units(value), [0x2018..=0x201F, ..]);
        let is_loose =
            was_unquoted && !declared(name) || follows_unquoted && value.is_some_and(is_curly) && declared(name);
        is_loose.then(|| Span::new(name.start(), tag.attributes.end()))
    })
}

impl<'a> Typer<'a> {
    pub(super) fn starts_with_element(&self, span: Span) -> bool {
        self.elements.starts_with_element(&self.source, span)
    }

    pub(super) fn holds_elements(&self, raw: &Raw) -> bool {
        matches!(raw, Raw::Tagged(span) if self.starts_with_element(*span))
    }

    /// The elements that, spaces aside, fill `span`, in a value of this shape.
    pub(super) fn children(&mut self, shape: &Shape, span: Span) -> Result<Vec<Entry<'static>>, Issue> {
        let is_list = shape.kind == Kind::Array;
        let tools = self.tools;
        let declares =
            |name: &[u16]| if is_list { tools.has_property(shape.items, name) } else { shape.declares(name) };
        let count = shape.properties.len();
        let wanted = Children { declares: &declares, count, is_list, is_free: !is_list && count == 0 };
        let (children, issues) = self.elements.children(&self.source, span, &wanted, &mut self.work_left)?;
        // Markup in a value of any type may be text, which is not repaired.
        let may_be_text = || shape.kind == Kind::Any && Tags::count(&self.source, span).may_be_text();
        if let Some(issue) = issues.list().first().filter(|_| may_be_text()) {
            return Err(Issue::new(Code::AmbiguousValueEnd, issue.span));
        }
        self.issues.absorb(issues, |issue| Issue { argument: None, ..issue });
        Ok(children)
    }

    pub(super) fn object_from_elements(
        &mut self,
        shape: &'a Shape,
        mut entries: Vec<Entry>,
        span: Span,
        site: Site,
    ) -> Value {
        match self.children(shape, span) {
            Ok(children) => entries.extend(children),
            Err(issue) => return self.fault(issue.code, Site { span: issue.span, ..site }, ""),
        }
        self.object(shape, &entries, site)
    }

    /// Text between tags. Under a free object, elements are objects all the way down.
    pub(super) fn tagged(&mut self, shape: &'a Shape, span: Span, site: Site) -> Value {
        let text = self.source.bytes(self.source.trim(span));
        // Tags in a dialect's own brackets are never text, and there `item` always makes a list.
        let is_bracketed = !text.starts_with(b"<");
        if shape.kind != Kind::Any || site.depth <= 1 && !is_bracketed || !text.contains(&b'<') {
            return self.text(shape, span, site);
        }
        let no_elements = Issue::new(Code::AmbiguousValueEnd, span);
        let children = if self.starts_with_element(span) { self.children(shape, span) } else { Err(no_elements) };
        let is_item =
            |child: &Entry| self.index_of(child).is_some() || is_bracketed && child.key.is(&self.source, "item");
        match children {
            Ok(children) if children.iter().all(is_item) => self.listed_items(shape, children, site),
            Ok(children) => self.object(shape, &children, site),
            Err(issue) if issue.code != Code::TooComplex && self.is_prose(span, site) => self.text(shape, span, site),
            Err(issue) => self.fault(issue.code, Site { span: issue.span, ..site }, ""),
        }
    }

    /// Whether markup that is no tree of elements is text, as `<b>Hi</b> there` and `<name> is free` are. `<old>true`,
    /// `true</old>` and `<x>1</x>y>2</y>` are members with a slip.
    fn is_prose(&self, span: Span, site: Site) -> bool {
        let (text, tags) = (self.source.bytes(self.source.trim(span)), Tags::count(&self.source, span));
        if !self.starts_with_element(span) {
            return site.depth <= 1 || !text.ends_with(b">") || !tags.has_stray;
        }
        let after_tag = text.splitn(2, |&byte| byte == b'>').nth(1).unwrap_or_default();
        let is_unclosed = tags.closed == 0 && tags.opened > 0 && !matches!(after_tag, [] | [b' ', ..]);
        tags.may_be_text() && !tags.has_stray && !is_unclosed
    }

    /// Attributes are members of an object. A value of another type has no place for them.
    pub(super) fn element(&mut self, shape: &'a Shape, tag: &Tag, content: Span, site: Site) -> Value {
        let source = self.source;
        // Where the schema names no keys, any with a value is one.
        let declared = |name: Span| {
            shape.property(source.units(name)).is_some()
                || shape.properties.is_empty() && source.peek(name.end()) == Ok(b'=')
        };
        if let Some(span) = loose_attribute(&source, tag, declared) {
            return self.fault(Code::UnquotedAttribute, Site { span, ..site }, "");
        }
        let mut attributes: Vec<Entry> = Entry::of_attributes(&source, tag).collect();
        let is_empty = source.trim(content).is_empty();
        let only_labels = |entry: &Entry| matches!(entry.key, Text::Span(name) if is_label(&source, name) && shape.property(source.units(name)).is_none());
        if !is_empty && attributes.iter().all(only_labels) {
            return self.tagged(shape, source.unpad(content, self.tools.is_verbatim(site.name)), site);
        }
        match (shape.kind, attributes.as_slice()) {
            (Kind::Object | Kind::Any, _) if is_empty || self.starts_with_element(content) => {
                self.object_from_elements(shape, attributes, content, site)
            }
            (Kind::Any, _) => {
                attributes.push(Entry {
                    key: "value".into(),
                    raw: Raw::Tagged(source.unpad_xml(content)),
                    span: content,
                });
                self.object(shape, &attributes, site)
            }
            (_, [only]) if is_empty && only.key.is(&source, "value") => self.shaped(shape, &only.raw, site),
            (Kind::Array, _) => self.lone_item(shape, Raw::Element(Box::new(*tag), content), site),
            _ => self.fault(Code::UnexpectedAttribute, Site { span: tag.attributes, ..site }, ""),
        }
    }
}

/// The tags in a value that may be elements or text.
#[derive(Default)]
struct Tags {
    opened: usize,
    closed: usize,
    /// One of them closes what no earlier one opened.
    has_stray: bool,
}

impl Tags {
    fn count(source: &Source, span: Span) -> Self {
        let (source, mut count, mut names) = (source.up_to(span.end()), Self::default(), HashSet::new());
        let tags = memchr::memchr_iter(b'<', source.bytes(span)).filter_map(|at| source.tag(span.start() + at).ok()?);
        for tag in tags.filter(|tag| source.bytes(tag.name) != b"br") {
            if tag.kind == TagKind::Open {
                count.opened += 1;
                names.insert(source.units(tag.name));
            } else if tag.kind == TagKind::Close {
                count.closed += 1;
                count.has_stray |= !names.contains(source.units(tag.name));
            }
        }
        count
    }

    fn may_be_text(&self) -> bool {
        self.closed == 0 || self.opened == self.closed
    }
}
