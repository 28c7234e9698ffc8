//! Tags in prose. A closing tag that is left over can show that an earlier call, or its end, was part of a value.

use super::Machine;
use crate::correction::{Code, Issue};
use crate::dialect::{is_call_closer, spells, spells_any};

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
        let last_closer_end = self.elements.last_closer_end.replace(tag.span.end());
        let opener = self.elements.find(source, tag.name).and_then(|place| self.elements.open.drain(place..).next());
        let suspect = match &opener {
            Some(element) => Some((element.first_call, element.fault)),
            None => self.first_call_it_could_end(cx, tag).map(|index| (index, Code::LeftoverClosingTag)),
        };
        if let Some((index, fault)) = suspect.filter(|&(index, _)| index < self.calls.len()) {
            let argument = cx.schema(self.calls[index].tool).argument(source.units(tag.name));
            let argument = argument.filter(|_| fault == Code::LeftoverClosingTag).map(|argument| argument.name.into());
            return self.withdraw(index, Issue { argument, ..Issue::new(fault, tag.span) });
        }
        // Laid out as the end of a call, it shows that one was meant whose start could not be read.
        let tool = cx.tools().find(source.units(tag.name));
        let is_everyday_xml = opener.is_some() && spells(source, tag.name, "function");
        let ends_call = tool.is_some() || is_call_closer(source, tag.name) && !is_everyday_xml;
        let follows_closer = || last_closer_end.is_some_and(|end| source.skip_space(end) == Ok(tag.span.start()));
        if ends_call && (follows_closer() || source.starts_line(tag.span.start())) {
            self.fail(cx, Issue::new(Code::UnopenedCall, tag.span), tool);
        }
    }

    /// The earliest call whose real end, or that of a value around it, a closing tag with no opener could be.
    fn first_call_it_could_end(&mut self, cx: &Context, tag: &Tag) -> Option<usize> {
        let name = cx.source.units(tag.name);
        if spells_any(cx.source, tag.name, VALUE_CLOSERS) {
            return Some(0);
        }
        if cx.tools().has_argument(name) {
            return self.calls.iter().position(|call| cx.schema(call.tool).argument(name).is_some()).or(Some(0));
        }
        let Some(tool) = cx.tools().find(name) else { return self.elements.forgotten };
        // The search is charged like text that is read again.
        self.effort.reread(tag.span.end() - self.calls.len(), tag.span.end());
        self.calls.iter().position(|call| call.tool == Some(tool)).or(self.elements.forgotten)
    }
}
