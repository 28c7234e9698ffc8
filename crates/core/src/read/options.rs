//! The options that say how a reply is read. Those about names and values are the schema's.

use serde_json::Value as Json;

use crate::dialect::{self, DialectId, Markup, Rows};
use crate::scan::{MAX_DEPTH, utf16};

/// Where a call may run that nothing marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unmarked {
    Never,
    /// Only as the whole reply.
    Alone,
    /// At an edge of the reply too.
    Edge,
}

#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent options")]
pub struct Options {
    /// The dialects to look for.
    pub dialects: Rows,
    /// The one that examples fall back on.
    pub default_dialect: DialectId,
    pub max_depth: usize,
    pub max_issues: usize,
    pub trust_stop: bool,
    pub start_with_reasoning: bool,
    /// A fence that holds only calls counts as the open.
    pub runs_fences: bool,
    pub unmarked: Unmarked,
    pub unlisted_tools: bool,
    /// A reply that is only `{"tool": "read_file", "path": "a"}` is a call.
    pub flat_json: bool,
    /// Results say where each argument is written.
    pub layouts: bool,
    /// The arguments whose entities are decoded.
    pub decode_entities: Vec<Vec<u16>>,
}

impl Options {
    /// Whether a call in this markup is looked for. One in the user's own markers always is.
    pub fn reads(&self, dialect: DialectId, markup: Option<&Markup>) -> bool {
        self.dialects.contains(dialect) || markup.is_some_and(|markup| markup.is_custom)
    }

    pub fn from_json(json: &Json) -> Self {
        let strings = |key: &str| json[key].as_array().map(|list| list.iter().filter_map(Json::as_str));
        let count = |key: &str, default| json[key].as_u64().map_or(default, |count| count as usize);
        let flag = |key: &str| json[key] == true;
        let dialects: Option<Vec<_>> = strings("dialects").map(|names| names.filter_map(dialect::named).collect());
        Self {
            dialects: dialects.as_deref().map_or(Rows::ALL, Rows::of_dialects),
            default_dialect: dialects.and_then(|ids| ids.first().copied()).unwrap_or_default(),
            max_depth: count("maxDepth", MAX_DEPTH),
            max_issues: count("maxIssues", 100),
            trust_stop: flag("trustStop"),
            start_with_reasoning: flag("startWithReasoning"),
            runs_fences: json["fences"] == "run",
            unmarked: match json["unmarked"].as_str() {
                Some("never") => Unmarked::Never,
                Some("alone") => Unmarked::Alone,
                _ => Unmarked::Edge,
            },
            unlisted_tools: flag("unlistedTools"),
            flat_json: flag("flatJson"),
            layouts: flag("layouts"),
            decode_entities: strings("decodeEntities").into_iter().flatten().map(utf16).collect(),
        }
    }
}
