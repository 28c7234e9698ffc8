//! Llama: `<|python_tag|>{"name": …}`, `<function=get_weather>{…}</function>` and `[get_weather(city="Oslo")]`.

use super::wrapper::named_by_attribute;
use super::{Dialect, JsonCall, JsonFrame, Opening, Place, Writer};
use crate::scan::Scan;
use crate::scan::json::Grammar;

pub struct Llama;

impl Dialect for Llama {
    fn name(&self) -> &'static str {
        "llama"
    }

    fn tags(&self) -> &'static [&'static str] {
        &["function"]
    }

    fn open(&self, place: &Place) -> Scan<Option<Opening>> {
        if let Some(head) = place.opens(&["function"]) {
            let call = named_by_attribute(place, head)?;
            let is_assigned = place.source.peek(head.name.end())? == b'=';
            return Ok(call.filter(|call| is_assigned || place.is_tool(call.name)).map(Opening::Elements));
        }
        let Some(start) = place.token(&["python_tag"]) else { return Ok(None) };
        let body = place.after(start)?;
        let is_json = body.is_byte(b"{") || body.is_byte(b"[") && place.after(body.at + 1)?.is_byte(b"{");
        let grammar = if is_json { Grammar::Repairing } else { Grammar::Python };
        Ok(Some(Opening::Json(JsonCall {
            name: None,
            body: body.at,
            grammar,
            frame: JsonFrame::Announced,
            issue: None,
        })))
    }

    fn write(&self, call: &mut Writer) {
        call.put("<function=").name().put(">").json_arguments().put("</function>");
    }

    fn kin(&self) -> &'static [&'static str] {
        &["json", "pythonic"]
    }
}

pub struct Pythonic;

impl Dialect for Pythonic {
    fn name(&self) -> &'static str {
        "pythonic"
    }

    fn open(&self, place: &Place) -> Scan<Option<Opening>> {
        let is_enclosed = place.wrapper.is_some_and(|wrapper| wrapper.explicit);
        let first = match place.source.eat(place.at, "[")? {
            Some(inside) => place.source.skip_space(inside)?,
            None if is_enclosed => place.at,
            None => return Ok(None),
        };
        let name = place.source.word(first)?;
        let is_call =
            !name.is_empty() && place.source.peek(name.end())? == b'(' && (is_enclosed || place.is_tool(name));
        let frame = if is_enclosed { JsonFrame::Enclosed } else { JsonFrame::Bare };
        Ok(is_call.then_some(Opening::Json(JsonCall {
            name: None,
            body: place.at,
            grammar: Grammar::Python,
            frame,
            issue: None,
        })))
    }

    fn write(&self, call: &mut Writer) {
        call.put("[").name().put("(").keyword_arguments().put(")]");
    }
}
