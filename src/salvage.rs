//! The salvage of edits, for `toolxml/orchestrator`. Each writes one value: an array, or null.

use napi::Result;
use napi_derive::napi;
use toolxml_core::compat;
use toolxml_core::scan::Value;

use crate::boundary::{Extra, JsTape, JsText, transcribe};

#[napi(catch_unwind, ts_args_type = "text: string, tape: ArrayBuffer", ts_return_type = "string | undefined")]
pub fn salvage_edits(text: JsText, tape: JsTape) -> Result<Extra> {
    transcribe(text, tape, |source, tape| tape.value(&compat::salvage_edits(source).unwrap_or(Value::Null)))
}

#[napi(catch_unwind, ts_args_type = "text: string, tape: ArrayBuffer", ts_return_type = "string | undefined")]
pub fn salvage_whole_edits(text: JsText, tape: JsTape) -> Result<Extra> {
    transcribe(text, tape, |source, tape| tape.value(&compat::salvage_whole_edits(source).unwrap_or(Value::Null)))
}
