//! `{"name": …, "arguments": {…}}`: inside `<tool_call>` as Hermes writes it, or bare.

use super::{Dialect, JsonCall, JsonFrame, Opening, Place, Writer};
use crate::scan::Scan;

pub struct Hermes;

impl Dialect for Hermes {
    fn name(&self) -> &'static str {
        "hermes"
    }

    fn open(&self, place: &Place) -> Scan<Option<Opening>> {
        let Some(wrapper) = place.wrapper else { return Ok(None) };
        let Some(start) = place.json_start()? else { return Ok(None) };
        let holds_json = place.source.peek(start)? == b'{' || place.after(start + 1)?.is_byte(b"{]\xFF");
        let frame = if wrapper.explicit { JsonFrame::Enclosed } else { JsonFrame::Bare };
        Ok(holds_json.then(|| JsonCall::opening(None, start, frame, None)))
    }

    fn write(&self, call: &mut Writer) {
        call.put("<tool_call>\n").envelope("arguments").put("\n</tool_call>");
    }
}

pub struct BareJson;

impl Dialect for BareJson {
    fn name(&self) -> &'static str {
        "json"
    }

    fn open(&self, place: &Place) -> Scan<Option<Opening>> {
        let is_json = place.is_byte(b"{") || place.is_byte(b"[") && place.after(place.at + 1)?.is_byte(b"{");
        Ok(is_json.then(|| JsonCall::opening(None, place.at, JsonFrame::Bare, None)))
    }

    fn write(&self, call: &mut Writer) {
        call.envelope("arguments");
    }
}
