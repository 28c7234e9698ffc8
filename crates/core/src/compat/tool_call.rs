//! The first call of a reply, read without a list of tools.

use super::document::{Document, Element};
use super::json_call::{Envelope, json_call};
use super::members::joined;
use super::tags::{WRAPPERS, is_one_of};
use super::xml_call::Found;
use crate::scan::{Source, Span, Text, Value};

#[derive(Debug)]
pub struct ToolCall {
    pub name: Text,
    /// Always an object. Of two equal keys the later wins.
    pub arguments: Value,
    /// With its tags or its fence.
    pub span: Span,
    /// Without them.
    pub inner: Span,
}

/// A cut between two arguments looks like a forgotten closing tag, so an unclosed call counts only if the model `has_stopped`.
pub fn parse_tool_call(source: &Source, has_stopped: bool) -> Option<ToolCall> {
    let json = json_call(source);
    let mut document = Document::new(source);
    // The tags inside a JSON call are its values.
    match document.find_call(json.as_ref().map_or(source.len(), |call| call.span.start())) {
        Found::Call(element) => Some(read_call(&mut document, &element)),
        Found::Unclosed(element) if has_stopped => Some(read_call(&mut document, &element)),
        Found::Unclosed(_) | Found::Cut => None,
        Found::Nothing => json,
    }
}

fn read_call(document: &mut Document, element: &Element) -> ToolCall {
    let source = document.source;
    let is_wrapper = is_one_of(&source, &element.tag, WRAPPERS);
    let members = document.arguments(element, is_wrapper);
    let (name, arguments) = match if is_wrapper { Envelope::open(&source, members) } else { Err(members) } {
        Ok(envelope) => (envelope.name, joined(envelope.others, envelope.arguments.unwrap_or_default())),
        Err(members) => (Text::Span(element.tag.name), members),
    };
    ToolCall { name, arguments: Value::Object(arguments, element.body), span: element.span(), inner: element.body }
}
