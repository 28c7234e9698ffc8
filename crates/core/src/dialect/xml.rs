//! `<read_file><path>a.txt</path></read_file>`, with attributes, and in wrappers that name the tool.

use super::marker::REASONING_TAGS;
use super::wrapper::{named_by_attribute, named_by_child};
use super::writer::Padding;
use super::{Dialect, ElementCall, Mark, Naming, Opening, Place, Wrapper, Writer, spells, spells_any};
use crate::scan::{Head, Scan, Tag, TagKind};

pub struct Xml;

impl Dialect for Xml {
    fn name(&self) -> &'static str {
        "xml"
    }

    fn open(&self, place: &Place) -> Scan<Option<Opening>> {
        let Mark::Tag(head @ Head { closing: false, marked: false, .. }) = place.mark else { return Ok(None) };
        let source = place.source;
        if place.wrapper.is_some_and(|wrapper| !wrapper.is(source, "invoke"))
            && let Some(opening) = named_by_child(place)?
        {
            return Ok(Some(opening));
        }
        let tool = place.tools.find(source.units(head.name));
        if tool.is_none() && Wrapper::is_word(source, head.name) {
            let call = if spells(source, head.name, "invoke") { None } else { named_by_attribute(place, head)? };
            let is_meant =
                |call: &ElementCall| Wrapper::is_explicit_word(source, head.name) || place.is_tool(call.name);
            return Ok(call.filter(is_meant).map(Opening::Elements));
        }
        if tool.is_none() && !(place.unlisted_tools && is_snake_case(source.bytes(head.name))) {
            return Ok(None);
        }
        let Some(tag) = source.finish_tag(head)? else { return Ok(None) };
        let is_call = match tool {
            // A tool may be called `think`: its tag is a call only with one of its arguments inside.
            Some(tool) if spells_any(source, head.name, REASONING_TAGS) => first_child(place, &tag)?
                .is_some_and(|child| place.tools.get(tool).argument(source.units(child.name)).is_some()),
            Some(_) => true,
            None => {
                super::marker::marker(place)?.is_none()
                    && first_child(place, &tag)?.is_some_and(|child| !place.is_tool(child.name))
            }
        };
        let call = ElementCall {
            name: head.name,
            naming: Naming::TagName,
            head,
            tag: Some(tag),
            body: tag.span.end(),
            issue: None,
        };
        Ok(is_call.then_some(Opening::Elements(call)))
    }

    fn write(&self, call: &mut Writer) {
        call.put("<").name().put(">\n");
        call.tagged_arguments(|call, argument| {
            call.put("<").key(argument).put(">").value(argument, None, Padding::Xml).put("</").key(argument).put(">\n");
        });
        call.put("</").name().put(">");
    }
}

fn is_snake_case(name: &[u8]) -> bool {
    let is_part =
        |part: &[u8]| !part.is_empty() && part.iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    name.contains(&b'_') && name.split(|&byte| byte == b'_').all(is_part)
}

fn first_child(place: &Place, tag: &Tag) -> Scan<Option<Tag>> {
    match place.after(tag.span.end())?.mark {
        Mark::Tag(head) if tag.kind == TagKind::Open && !head.closing => place.source.finish_tag(head),
        _ => Ok(None),
    }
}
