//! Kimi K3: `<|open|>call tool="get_weather"<|sep|><|open|>argument key="city"<|sep|>Oslo<|close|>argument<|sep|>…`.
//!
//! The lexer reads these tokens as the brackets of tags.

use super::writer::Padding;
use super::{ArgumentTag, Dialect, ElementCall, Form, Naming, Opening, Place, Writer, spells};
use crate::scan::{Head, Scan, Span, Tag, Value};

pub struct KimiK3;

impl Dialect for KimiK3 {
    fn name(&self) -> &'static str {
        "kimi-k3"
    }

    fn tags(&self) -> &'static [&'static str] {
        &["call", "argument"]
    }

    fn open(&self, place: &Place) -> Scan<Option<Opening>> {
        let Some((head, tag)) = opening_tag(place, "call")? else { return Ok(None) };
        let name = attribute(place, &tag, "tool").unwrap_or(Span::at(tag.attributes.end()));
        let call = ElementCall { name, naming: Naming::Attribute, head, tag: None, body: tag.span.end(), issue: None };
        Ok(Some(Opening::Elements(call)))
    }

    fn argument(&self, place: &Place) -> Scan<Option<ArgumentTag>> {
        let Some((head, tag)) = opening_tag(place, "argument")? else { return Ok(None) };
        let string = attribute(place, &tag, "type").map(|kind| spells(place.source, kind, "string"));
        let form = Form::Named { head, string, self_closing: false };
        Ok(attribute(place, &tag, "key").map(|name| ArgumentTag { name, span: tag.span, form, issue: None }))
    }

    fn write(&self, call: &mut Writer) {
        call.put("<|open|>tools<|sep|><|open|>call tool=\"").name().put("\" index=\"1\"<|sep|>");
        call.tagged_arguments(|call, argument| {
            let kind = match argument.value {
                Value::Null => "null",
                Value::Bool(_) => "boolean",
                Value::Number(..) => "number",
                Value::String(_) => "string",
                Value::Array(_) => "array",
                Value::Object(..) => "object",
            };
            call.put("<|open|>argument key=\"").key(argument).put("\" type=\"").put(kind).put("\"<|sep|>");
            call.value(argument, Some("argument"), Padding::IfNeeded).put("<|close|>argument<|sep|>");
        });
        call.put("<|close|>call<|sep|><|close|>tools<|sep|>");
    }
}

fn opening_tag(place: &Place, word: &str) -> Scan<Option<(Head, Tag)>> {
    let Some(head) = place.opens(&[word]).filter(|head| place.source.follows_token(head.name)) else { return Ok(None) };
    Ok(place.source.finish_tag(head)?.map(|tag| (head, tag)))
}

fn attribute(place: &Place, tag: &Tag, word: &str) -> Option<Span> {
    place.source.attributes(tag).find(|attribute| spells(place.source, attribute.name, word))?.value
}
