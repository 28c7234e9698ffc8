//! Qwen3-Coder: `<function=get_weather><parameter=city>Oslo</parameter></function>`.

use super::wrapper::named_by_attribute;
use super::writer::Padding;
use super::{Dialect, Opening, Place, Writer};
use crate::scan::Scan;

pub struct Qwen;

impl Dialect for Qwen {
    fn name(&self) -> &'static str {
        "qwen3-coder"
    }

    fn tags(&self) -> &'static [&'static str] {
        &["function"]
    }

    fn open(&self, place: &Place) -> Scan<Option<Opening>> {
        let Some(head) = place.opens(&["function"]) else { return Ok(None) };
        let Some(call) = named_by_attribute(place, head)? else { return Ok(None) };
        let is_llama = place.wrapper.is_none() && place.after(call.body)?.is_byte(b"{");
        // `<function name="main">` is everyday XML, so it needs a wrapper or a known tool.
        let is_meant =
            place.wrapper.is_some() || place.is_tool(call.name) || place.source.peek(head.name.end())? == b'=';
        Ok((is_meant && !is_llama).then_some(Opening::Elements(call)))
    }

    fn write(&self, call: &mut Writer) {
        call.put("<tool_call>\n<function=").name().put(">\n");
        call.tagged_arguments(|call, argument| {
            call.put("<parameter=")
                .key(argument)
                .put(">")
                .value(argument, Some("parameter"), Padding::Always)
                .put("</parameter>\n");
        });
        call.put("</function>\n</tool_call>");
    }
}
