//! DeepSeek V3: `<｜tool▁call▁begin｜>get_weather<｜tool▁sep｜>{"city": "Oslo"}<｜tool▁call▁end｜>`.

use super::{Dialect, JsonCall, JsonFrame, Opening, Place, Writer, spells};
use crate::scan::Scan;

pub struct DeepSeek;

impl Dialect for DeepSeek {
    fn name(&self) -> &'static str {
        "deepseek-v3"
    }

    fn open(&self, place: &Place) -> Scan<Option<Opening>> {
        if place.wrapper.is_none_or(|wrapper| wrapper.head.is_some()) {
            return Ok(None);
        }
        let mut name = place.bare_name(place.at)?;
        let Some(separator) = place.after(name.end())?.token(&["tool_sep"]) else { return Ok(None) };
        let mut body = place.after(separator)?;
        // Before V3.1, the word `function` stands first, and the name follows the separator.
        if spells(place.source, name, "function") && body.json_start()?.is_none() {
            name = place.bare_name(body.at)?;
            body = place.after(name.end())?;
        }
        Ok(Some(JsonCall::opening(Some(name), body.json_start()?.unwrap_or(body.at), JsonFrame::Enclosed, None)))
    }

    fn write(&self, call: &mut Writer) {
        call.put("<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>").name().put("<｜tool▁sep｜>");
        call.json_arguments().put("<｜tool▁call▁end｜><｜tool▁calls▁end｜>");
    }
}
