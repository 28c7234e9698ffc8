//! Tags in prose. A closing tag that is left over can show that an earlier call, or its end, was part of a value.

use super::Machine;
use crate::correction::{Code, Issue};
use crate::dialect::{is_call_closer, spells_any};
use crate::parser::call::Call;
use crate::parser::context::Context;
use crate::scan::{Source, Span, Tag, TagKind};
use crate::schema::same_name;

const MAX_OPEN: usize = 64;
/// The closing tags that every value has, in the models' own dialects.
const VALUE_CLOSERS: &[&str] = &["parameter", "arg_value"];

#[derive(Debug)]
struct OpenElement {
    name: Span,
    /// The index of the first call that lies inside it.
    first_call: usize,
    /// What its closing tag would show.
    fault: Code,
}

#[derive(Debug, Default)]
pub(super) struct OpenElements {
    open: Vec<OpenElement>,
    /// The first call inside an element that there was no room to remember.
    forgotten: Option<usize>,
    /// Where the last closing tag in prose ended.
    last_closer_end: Option<usize>,
}

impl OpenElements {
    fn push(&mut self, element: OpenElement) {
        if self.open.len() == MAX_OPEN {
            self.forgotten.get_or_insert(self.open[0].first_call);
            self.open.drain(..MAX_OPEN / 2);
        }
        self.open.push(element);
    }

    /// A wrapper that was closed for the model. Should its closing tag come after all, the prose was inside it.
    pub fn open_wrapper(&mut self, name: Span, first_call: usize) {
        self.push(OpenElement { name, first_call, fault: Code::LooseText });
    }

    fn find(&self, source: &Source, name: Span) -> Option<usize> {
        self.open.iter().rposition(|element| same_name(source.units(element.name), source.units(name)))
    }

    pub fn holds(&self, source: &Source, name: Span) -> bool {
        self.find(source, name).is_some()
    }

    /// An argument's tag that starts a line and never closes: the first call inside it, and the tag's name.
    pub fn open_argument(&self, cx: &Context) -> Option<(usize, Span)> {
        let is_argument = |element: &&OpenElement| {
            cx.tools().has_argument(cx.source.units(element.name)) && cx.source.starts_line(element.name.start() - 1)
        };
        self.open.iter().find(is_argument).map(|element| (element.first_call, element.name))
    }
}

impl Machine {
    pub(super) fn tag_in_prose(&mut self, cx: &Context, tag: &Tag) {
        match tag.kind {
            TagKind::Open => self.elements.push(OpenElement {
                name: tag.name,
                first_call: self.calls.len(),
                fault: Code::InsideUnknownElement,
            }),
            TagKind::Close => self.closer_in_prose(cx, tag),
            TagKind::SelfClosing => {}
        }
    }

    fn closer_in_prose(&mut self, cx: &Context, tag: &Tag) {
        let source = cx.source;
        let name = source.units(tag.name);
        let last_closer_end = self.elements.last_closer_end.replace(tag.span.end());
        let tool = cx.tools().find(name);
        let is_value_closer = spells_any(source, tag.name, VALUE_CLOSERS);
        let could_have_ended_here = |call: &Call| {
            is_value_closer
                || tool.is_some() && call.tool == tool
                || call.tool.is_some_and(|tool| cx.tools().get(tool).argument(name).is_some())
        };
        let suspect = match self.elements.find(source, tag.name) {
            Some(place) => self.elements.open.drain(place..).next().map(|element| (element.first_call, element.fault)),
            None => {
                let is_argument = is_value_closer || cx.tools().has_argument(name);
                let first = self
                    .calls
                    .iter()
                    .position(could_have_ended_here)
                    .or(is_argument.then_some(0))
                    .or(self.elements.forgotten);
                if first.is_none() {
                    self.effort.reread(0, self.calls.len().min(tag.span.end()));
                }
                first.map(|first| (first, Code::LeftoverClosingTag))
            }
        };
        match suspect {
            Some((index, fault)) if index < self.calls.len() => self.withdraw(index, Issue::new(fault, tag.span)),
            _ if tool.is_some() || is_call_closer(source, tag.name) => {
                // Laid out as the end of a call, it shows that one was meant whose start could not be read.
                let follows_closer = last_closer_end.is_some_and(|end| source.skip_space(end) == Ok(tag.span.start()));
                let is_everyday_xml =
                    tool.is_none() && crate::dialect::spells(source, tag.name, "function") && suspect.is_some();
                if (follows_closer || source.starts_line(tag.span.start())) && !is_everyday_xml {
                    self.fail(cx, Issue::new(Code::UnopenedCall, tag.span), tool);
                }
            }
            _ => {}
        }
    }
}
