//! The drop-ins that take text. `lib/drop-ins/` reads each tape; one with no words means "nothing found".

#![expect(clippy::unnecessary_wraps, reason = "entry points share one signature")]

use super::{Request, write_names};
use crate::compat::{self, Names, Occurrence, PARAM_NAMES, TOOL_NAMES};
use crate::scan::{self, Buffer, MAX_DEPTH, TagKind, Text, Value, decode_entities};

// The bits of a request's number, as in `lib/core.ts`.
const OWN_TOOLS: u32 = 1;
const OWN_PARAMS: u32 = 2;
const PICK_FIRST: u32 = 1;
const PICK_LAST: u32 = 2;
const TRIM: u32 = 4;
const UNESCAPE: u32 = 8;

/// The number is 1 if the model is known to have stopped by itself.
pub fn parse_tool_call(Request { source, number, tape, .. }: Request) -> Result<(), String> {
    if let Some(call) = compat::parse_tool_call(source, number != 0) {
        tape.text(&call.name);
        tape.value(&call.arguments);
        tape.span(call.span);
        tape.span(call.inner);
    }
    Ok(())
}

pub fn coerce_primitive(Request { source, tape, .. }: Request) -> Result<(), String> {
    tape.value(&scan::coerce_primitive(source, source.all(), MAX_DEPTH));
    Ok(())
}

pub fn parse_xml_object(Request { source, tape, .. }: Request) -> Result<(), String> {
    if let Some(object) = compat::parse_xml_object(source) {
        tape.value(&object);
    }
    Ok(())
}

pub fn parse_list(Request { source, tape, .. }: Request) -> Result<(), String> {
    compat::write_list(source, tape);
    Ok(())
}

pub fn cline_tool_names(request: Request) -> Result<(), String> {
    write_names(request, TOOL_NAMES.iter().copied())
}

pub fn cline_param_names(request: Request) -> Result<(), String> {
    write_names(request, PARAM_NAMES.iter().copied())
}

/// The aside holds the names that replace Cline's, tools then parameters, as in `read>write><path>`.
pub fn parse_assistant_message(Request { source, aside, number, tape, .. }: Request) -> Result<(), String> {
    let mut lists = aside.split(|&unit| unit == u16::from(b'<'));
    let [tools, params] = [(OWN_TOOLS, TOOL_NAMES), (OWN_PARAMS, PARAM_NAMES)]
        .map(|(own, cline)| lists.next().filter(|_| number & own != 0).map_or(Names::Cline(cline), Names::Listed));
    compat::write_assistant_message(source, tools, params, tape);
    Ok(())
}

/// Writes the number of occurrences; then, for each that is picked, whether it is closed and its content.
pub fn extract_tag(Request { source, aside: name, number, tape, .. }: Request) -> Result<(), String> {
    let found: Vec<Occurrence> = compat::occurrences(source, &Buffer::new(name).source()).collect();
    let (skipped, taken) = match number & (PICK_FIRST | PICK_LAST) {
        PICK_FIRST => (0, 1),
        PICK_LAST => (found.len().saturating_sub(1), 1),
        _ => (0, found.len()),
    };
    tape.int(found.len());
    for occurrence in found.iter().skip(skipped).take(taken) {
        let content = if number & TRIM == 0 { occurrence.content } else { source.trim(occurrence.content) };
        tape.flag(occurrence.closed);
        tape.text(&if number & UNESCAPE == 0 { Text::Span(content) } else { decode_entities(source, content) });
    }
    Ok(())
}

/// Writes whether it is a closing tag, its name and its span.
pub fn unpaired_tag(Request { source, tape, .. }: Request) -> Result<(), String> {
    if let Some(tag) = compat::unpaired_tag(source) {
        tape.flag(tag.kind == TagKind::Close);
        tape.text(&Text::Span(tag.name));
        tape.span(tag.span);
    }
    Ok(())
}

/// Writes one value: an array, or null.
pub fn salvage_edits(Request { source, tape, .. }: Request) -> Result<(), String> {
    tape.value(&compat::salvage_edits(source).unwrap_or(Value::Null));
    Ok(())
}

pub fn salvage_whole_edits(Request { source, tape, .. }: Request) -> Result<(), String> {
    tape.value(&compat::salvage_whole_edits(source).unwrap_or(Value::Null));
    Ok(())
}
