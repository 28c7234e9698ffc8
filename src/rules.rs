//! Users' detection rules, for `lib/correction/rules.ts`.

use napi::{Error, Result, Status};
use napi_derive::napi;
use toolxml_core::rules::Rules;

use crate::boundary::{Extra, JsTape, JsText, transcribe};

#[napi]
#[derive(Default)]
pub struct RuleSet {
    rules: Rules,
}

#[napi]
impl RuleSet {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Throws the `regex` crate's own explanation when it refuses the pattern.
    #[napi(catch_unwind, ts_args_type = "pattern: string")]
    pub fn add(&mut self, pattern: JsText) -> Result<()> {
        let pattern = pattern.read(|source| String::from_utf16_lossy(source.units(source.all())))?;
        self.rules.add(&pattern).map_err(|error| Error::new(Status::InvalidArg, error.to_string()))
    }

    /// Writes the rule, start and end of the first `limit` matches of each rule.
    #[napi(catch_unwind, ts_args_type = "text: string, limit: number, tape: ArrayBuffer", ts_return_type = "void")]
    pub fn find(&self, text: JsText, limit: u32, tape: JsTape) -> Result<Extra> {
        transcribe(text, tape, |source, tape| {
            for hit in self.rules.find(source.units(source.all()), limit as usize) {
                tape.int(hit.rule);
                tape.span(hit.span);
            }
        })
    }
}
