//! Rule 6. Gives what a model wrote the type that its schema asks for.
//!
//! Typing never stops at a fault: it records an issue and puts a placeholder in the value's place, so that the
//! result doubles as the example of the call written correctly.

mod array;
mod elements;
mod envelope;
mod json;
mod object;
mod scalar;
mod split;

pub use elements::{Children, Elements, loose_attribute};
pub use json::{describe_json_error, read_embedded, relocate, report_liberties, supply_closers};

use super::branches::FEW_BRANCHES;
use super::node::{Kind, NodeId, Shape};
use super::tools::{Tool, Tools};
use crate::issue::{Code, Issue, Issues};
use crate::scan::{Buffer, Member, Source, Span, Tag, Text, Value, utf16};
use crate::schema::placeholder::{find_placeholder, holds_own_placeholder, is_placeholder, placeholder};

/// A value as it was written.
#[derive(Clone, Debug)]
pub enum Raw<'v> {
    /// Text between tags, without its padding.
    Tagged(Span),
    /// An attribute's text, or other text whose escapes are decoded already.
    Decoded(Text),
    /// Text that the markup calls a string: a CDATA section, or a `string="true"` parameter.
    Literal(Span),
    Json(&'v Value),
    /// An element with attributes, and its content.
    Element(Box<Tag>, Span),
    /// One key, several times.
    Repeated(&'v [&'v Entry<'v>]),
    /// A value whose fault is already reported.
    Lost,
}

impl Raw<'_> {
    /// What was written, if it is text.
    fn text<'s>(&'s self, source: &Source<'s>) -> Option<&'s [u16]> {
        match self {
            Self::Tagged(span) | Self::Literal(span) | Self::Element(_, span) => Some(source.units(*span)),
            Self::Decoded(text) | Self::Json(Value::String(text)) => Some(text.units(source)),
            _ => None,
        }
    }
}

fn has_escaped_underscore(text: &[u16]) -> bool {
    text.windows(2).any(|pair| pair == [0x5C, 0x5F])
}

#[derive(Clone, Debug)]
pub struct Entry<'v> {
    pub key: Text,
    pub raw: Raw<'v>,
    pub span: Span,
}

impl<'v> From<&'v Member> for Entry<'v> {
    fn from(member: &'v Member) -> Self {
        Self { key: member.key.clone(), raw: Raw::Json(&member.value), span: member.span }
    }
}

/// How far a reading strays from what was written. Among a schema's alternatives, the lowest wins.
mod stretch {
    pub const CONVERTED: usize = 1;
    pub const DROPS_DIGITS: usize = 2;
    pub const UNKNOWN_KEY: usize = 8;
}

/// What trying an alternative costs, in values read. The first few are paid for by the value itself, and
/// those of a wide union cost more.
const TRIAL_COST: usize = 48;
const FREE_TRIALS: usize = 4;
/// What matching a key costs in a trial, and against one of `patternProperties`.
const KEY_COST: usize = 12;
/// A call may cost this much for each of its units, and some more.
const WORK_PER_UNIT: usize = 24;
/// That spare shrinks with each stretch of reply before the call, or ten thousand short calls could each spend it all.
const SPARE_WORK: usize = 1 << 18;
const SPARE_WORK_REACH: usize = 128;

/// Where a value stands, for its issues.
#[derive(Clone, Copy, Default)]
struct Site<'a> {
    name: &'a [u16],
    span: Span,
    depth: usize,
    decodes_entities: bool,
    /// It is an item of a list that was not written as one, and so is not taken for such a list itself.
    is_implied_item: bool,
    is_optional: bool,
    /// How many extra envelopes stand around the arguments.
    envelopes: u8,
}

impl Site<'_> {
    fn inner(self, span: Span) -> Self {
        Self { span, depth: self.depth + 1, ..self }
    }
}

pub struct Typer<'a> {
    tools: &'a Tools,
    source: Source<'a>,
    max_depth: usize,
    decode_entities: &'a [Vec<u16>],
    elements: &'a dyn Elements,
    pub issues: Issues,
    stretch: usize,
    /// Alternatives inside alternatives multiply, and nested elements are scanned once a level. This bounds both.
    work_left: usize,
    /// How many alternatives are being tried, one inside another.
    trials: usize,
    /// Whether the mark of a placeholder stands anywhere in the call.
    has_mark: bool,
    /// Whether the call writes a name with Markdown's `\_`, so that a value's may be no backslash either.
    escapes_underscores: bool,
}

impl<'a> Typer<'a> {
    pub fn new(
        tools: &'a Tools,
        source: Source<'a>,
        max_depth: usize,
        decode_entities: &'a [Vec<u16>],
        elements: &'a dyn Elements,
        issues: Issues,
    ) -> Self {
        Self {
            tools,
            source,
            max_depth,
            decode_entities,
            elements,
            issues,
            stretch: 0,
            work_left: 0,
            trials: 0,
            has_mark: false,
            escapes_underscores: false,
        }
    }

    /// The arguments of the call at `span`.
    pub fn arguments(&mut self, tool: &Tool, entries: &[Entry], span: Span) -> Vec<Member> {
        self.work_left = WORK_PER_UNIT * span.len() + SPARE_WORK / (1 + span.start() / SPARE_WORK_REACH);
        self.has_mark = find_placeholder(&self.source, span).is_some();
        let respelt = self.issues.list().iter().filter(|issue| issue.code == Code::NameSpelling);
        self.escapes_underscores = (respelt.map(|issue| self.source.units(issue.span)))
            .chain(entries.iter().map(|entry| entry.key.units(&self.source)))
            .any(has_escaped_underscore);
        let site = Site { span, ..Site::default() };
        let arguments = self.best(tool.root, site, false, |typer, shape| typer.object(shape, entries, site));
        if self.work_left == 0 {
            self.issues.push(Issue::new(Code::TooComplex, span));
        }
        match arguments {
            Value::Object(members, _) => members,
            _ => Vec::new(),
        }
    }

    fn value(&mut self, node: NodeId, raw: &Raw, site: Site) -> Value {
        if !self.spend(1) || matches!(raw, Raw::Lost) {
            return placeholder(site.name);
        }
        if self.is_copied_placeholder(node, raw, site) {
            // One issue says it for the whole example.
            let is_told = self.issues.list().iter().any(|issue| issue.code == Code::Placeholder);
            let detail = if site.is_optional { "optional" } else { "" };
            return if is_told { placeholder(site.name) } else { self.fault(Code::Placeholder, site, detail) };
        }
        if self.escapes_underscores && raw.text(&self.source).is_some_and(has_escaped_underscore) {
            return self.fault(Code::MarkdownEscape, site, "");
        }
        let is_text = matches!(raw, Raw::Tagged(_) | Raw::Decoded(_));
        let value = self.best(node, site, is_text, |typer, shape| typer.shaped(shape, raw, site));
        if let Value::String(text) = &value {
            self.check_wrapping(text, site);
        }
        value
    }

    fn is_copied_placeholder(&self, node: NodeId, raw: &Raw, site: Site) -> bool {
        if let Raw::Repeated(entries) = raw {
            return entries.iter().any(|entry| self.is_copied_placeholder(node, &entry.raw, site));
        }
        let Some(text) = raw.text(&self.source) else { return false };
        // The text of a list or an object is looked at when its own values are.
        let is_leaf = || self.accepts(node, &[Kind::String, Kind::Any]);
        is_placeholder(text, site.name) || self.has_mark && is_leaf() && holds_own_placeholder(text, site.name)
    }

    /// The reading of the shape that fits best.
    fn best(&mut self, node: NodeId, site: Site, is_text: bool, read: impl Fn(&mut Self, &'a Shape) -> Value) -> Value {
        if let [shape] = &self.tools.nodes[node][..] {
            return read(self, shape);
        }
        self.best_of(&mut self.tools.shapes(node).iter(), site, is_text, &read)
    }

    fn best_of(
        &mut self,
        shapes: &mut dyn Iterator<Item = &'a Shape>,
        site: Site,
        is_text: bool,
        read: &dyn Fn(&mut Self, &'a Shape) -> Value,
    ) -> Value {
        let (issues, stretch) = (std::mem::take(&mut self.issues), self.stretch);
        let mut best: Option<((usize, usize, bool), Value, Issues)> = None;
        self.trials += 1;
        for (index, shape) in shapes.enumerate() {
            if index >= FREE_TRIALS && !self.spend(if index < FEW_BRANCHES { TRIAL_COST } else { 3 * TRIAL_COST }) {
                break;
            }
            self.stretch = 0;
            let value = read(self, shape);
            let found = std::mem::take(&mut self.issues);
            // When nothing fits, "must be null" is the least helpful thing to say.
            let faults = found.retries().saturating_mul(if shape.kind == Kind::Null { 1 << 16 } else { 1 });
            // Any text can be a string, so another type that fits as it stands is the better reading.
            let rank = (faults, self.stretch, is_text && shape.kind == Kind::String);
            if best.as_ref().is_none_or(|(best_rank, ..)| rank < *best_rank) {
                best = Some((rank, value, found));
            }
            if rank == (0, 0, false) {
                break;
            }
        }
        self.trials -= 1;
        (self.issues, self.stretch) = (issues, stretch);
        let Some(((_, stretch, _), value, found)) = best else { return self.fault(Code::ForbiddenArgument, site, "") };
        self.stretch += stretch;
        self.issues.absorb(found, |issue| issue);
        value
    }

    fn shaped(&mut self, shape: &'a Shape, raw: &Raw, site: Site) -> Value {
        let retries = self.issues.retries();
        let value = match (raw, shape.kind) {
            (Raw::Repeated(entries), _) => self.repeated(shape, entries, site),
            (Raw::Element(tag, content), _) => self.element(shape, tag, *content, site),
            (Raw::Json(value), _) => self.json(shape, value, site),
            (Raw::Literal(span), Kind::String | Kind::Any) => Value::String(Text::Span(*span)),
            (Raw::Literal(span), _) => self.converted(shape, &Text::Span(*span), site),
            (Raw::Tagged(span), _) => self.tagged(shape, *span, site),
            (Raw::Decoded(text), _) => self.reread(shape, text, site),
            (Raw::Lost, _) => placeholder(site.name),
        };
        if self.issues.retries() > retries { value } else { self.constrain(shape, value, site) }
    }

    fn text(&mut self, shape: &'a Shape, span: Span, site: Site) -> Value {
        match shape.kind {
            Kind::Array => self.array_from_text(shape, span, site),
            Kind::Object => self.object_from_text(shape, span, site),
            _ => self.scalar_from_text(shape, span, site),
        }
    }

    /// Reads a string as another type.
    fn converted(&mut self, shape: &'a Shape, text: &Text, site: Site) -> Value {
        self.stretch += stretch::CONVERTED;
        self.reread(shape, text, site)
    }

    /// Reads text that has had its escapes or entities decoded already, and so may not be in the source.
    fn reread(&mut self, shape: &'a Shape, text: &Text, site: Site) -> Value {
        let site = Site { decodes_entities: false, ..site };
        let buffer = Buffer::new(text.units(&self.source));
        let source = buffer.source();
        let mut inner = Typer { source, issues: Issues::default(), ..*self };
        let mut value = inner.text(shape, source.all(), site);
        value.detach(&source);
        (self.stretch, self.work_left) = (inner.stretch, inner.work_left);
        self.issues.absorb(inner.issues, |issue| Issue { span: site.span, fix: None, ..issue });
        value
    }

    /// A repeated key is a list if the schema wants one. Otherwise its values must agree.
    fn repeated(&mut self, shape: &'a Shape, entries: &[&Entry], site: Site) -> Value {
        let is_item = |entry: &&Entry| !matches!(entry.raw, Raw::Json(_)) && !self.is_whole_list(shape, &entry.raw);
        if (shape.kind == Kind::Array || shape.kind == Kind::Any && site.depth > 1) && entries.iter().all(is_item) {
            return self.items(shape, entries.iter().map(|entry| (entry.raw.clone(), entry.span)), site);
        }
        let mut first = None;
        for entry in entries {
            let site = Site { span: entry.span, ..site };
            let value = self.shaped(shape, &entry.raw, site);
            let is_lost = matches!(entry.raw, Raw::Lost);
            if !first.get_or_insert_with(|| value.clone()).same(&self.source, &value, &self.source) {
                return if is_lost { value } else { self.fault(Code::ConflictingValues, site, "") };
            }
        }
        first.unwrap_or(Value::Null)
    }

    fn accepts(&self, node: NodeId, kinds: &[Kind]) -> bool {
        self.tools.shapes(node).iter().any(|shape| kinds.contains(&shape.kind))
    }

    fn spend(&mut self, work: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(work);
        self.work_left > 0
    }

    /// Whether this is read only to see if an alternative fits. The call's own arguments are always read in full.
    fn is_trial(&self, site: Site) -> bool {
        self.trials > 0 && site.depth > 0
    }

    /// Whether reading more of this value is wasted.
    fn trial_failed(&self, site: Site) -> bool {
        self.work_left == 0 || self.is_trial(site) && !self.issues.is_safe()
    }

    fn fault(&mut self, code: Code, site: Site, detail: &str) -> Value {
        let issue = Issue::new(code, site.span);
        self.issues.push(if detail.is_empty() { issue } else { issue.detail(detail) });
        placeholder(site.name)
    }

    fn wrong_type(&mut self, shape: &Shape, site: Site) -> Value {
        self.fault(Code::WrongType, site, shape.kind.name())
    }

    /// Puts `step` in front of the path of every issue from `first` on.
    fn name_issues(&mut self, first: usize, step: &[u16]) {
        for issue in &mut self.issues.list_mut()[first..] {
            let step = &step[..step.len().min(crate::scan::MAX_NAME)];
            let path = issue.argument.take().map_or_else(|| step.to_vec(), |rest| [step, &utf16("."), &rest].concat());
            issue.argument = Some(path.into());
        }
    }
}
