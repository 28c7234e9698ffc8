//! The markups in which models write calls: one file each, behind one trait, listed in one table.
//!
//! A dialect only recognises where a call and its arguments open, and writes a call. Reading the body, repair and
//! typing are shared, so a reply may mix dialects even inside one call.

mod deepseek;
mod glm;
mod harmony;
mod invoke;
mod json;
mod kimi;
mod llama;
mod marker;
mod mistral;
mod place;
mod qwen;
mod wrapper;
mod writer;
mod xml;

pub use marker::{Marker, Thought, marker};
pub use place::{Mark, Place, closing_tag, spells, spells_any};
pub use wrapper::{Wrapper, is_call_closer, wrapper_closer};
pub use writer::{Shield, Writer};

use crate::correction::Issue;
use crate::scan::json::Grammar;
use crate::scan::{Head, Scan, Span, Tag};

pub trait Dialect: Sync {
    fn name(&self) -> &'static str;

    /// What starts here, if it is this dialect's.
    fn open(&self, place: &Place) -> Scan<Option<Opening>>;

    /// The opening tag of an argument, if one of this dialect's starts here.
    fn argument(&self, _: &Place) -> Scan<Option<ArgumentTag>> {
        Ok(None)
    }

    fn write(&self, call: &mut Writer);

    /// Other dialects that the same models write, and that are looked for whenever this one is.
    fn kin(&self) -> &'static [&'static str] {
        &[]
    }
}

/// The first that recognises a place wins.
pub static DIALECTS: [&dyn Dialect; 13] = [
    &xml::Xml,
    &json::Hermes,
    &json::BareJson,
    &qwen::Qwen,
    &invoke::Invoke,
    &invoke::Dsml,
    &deepseek::DeepSeek,
    &llama::Pythonic,
    &glm::Glm,
    &kimi::Kimi,
    &mistral::Mistral,
    &llama::Llama,
    &harmony::Harmony,
];

/// An index into [`DIALECTS`].
pub type DialectId = usize;

pub const HERMES: DialectId = 1;
pub const BARE_JSON: DialectId = 2;
pub const HARMONY: DialectId = 12;

pub fn dialect_named(name: &str) -> Option<DialectId> {
    DIALECTS.iter().position(|dialect| dialect.name() == name)
}

#[derive(Debug)]
pub enum Opening {
    Elements(ElementCall),
    Json(JsonCall),
    /// Not a call, and the offset after it.
    Marker(Marker, usize),
}

/// A call whose body is tags, or JSON or bare text before a closing tag.
#[derive(Debug)]
pub struct ElementCall {
    pub name: Span,
    pub naming: Naming,
    /// The tag whose closing tag ends the call.
    pub head: Head,
    /// That tag, when it is one that the lexer reads.
    pub tag: Option<Tag>,
    pub body: usize,
    /// What was wrong with the opening.
    pub issue: Option<Issue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// `<read_file>`
    TagName,
    /// `<invoke name="read_file">` or `<function=read_file>`
    Attribute,
    /// `<name>read_file</name>`, at this span inside the innermost wrapper.
    Child(Span),
    /// The first word inside the innermost wrapper.
    Word,
}

/// A call, or a list of calls, that is one JSON value.
#[derive(Debug)]
pub struct JsonCall {
    /// With a name, the value is the arguments. Without, it holds the name too.
    pub name: Option<Span>,
    pub body: usize,
    pub grammar: Grammar,
    pub frame: JsonFrame,
    pub issue: Option<Issue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonFrame {
    /// Nothing announces it, so it may be data.
    Bare,
    /// A marker announces it, and only the end of the JSON ends it.
    Announced,
    /// An end marker follows it.
    Enclosed,
}

impl JsonCall {
    fn opening(name: Option<Span>, body: usize, frame: JsonFrame, issue: Option<Issue>) -> Opening {
        Opening::Json(Self { name, body, grammar: Grammar::Repairing, frame, issue })
    }
}

#[derive(Clone, Debug)]
pub struct ArgumentTag {
    pub name: Span,
    /// All that stands before the value.
    pub span: Span,
    pub form: Form,
    /// What was wrong with it.
    pub issue: Option<Box<Issue>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// `<path>`
    Plain(Tag),
    /// `<parameter name="path">` or `<parameter=path>`. `string` is DSML's attribute of that name.
    Named { head: Head, string: Option<bool>, self_closing: bool },
    /// `<arg_key>path</arg_key><arg_value>`, with where the last of those starts.
    Pair { value_tag: usize },
}

/// What opens at `place`, in any dialect.
pub fn open(place: &Place) -> Scan<Option<(DialectId, Opening)>> {
    for (id, dialect) in DIALECTS.iter().enumerate() {
        if let Some(opening) = dialect.open(place)? {
            return Ok(Some((id, opening)));
        }
    }
    Ok(marker::marker(place)?.map(|(marker, end)| (0, Opening::Marker(marker, end))))
}

/// The argument that opens at `place` in a model's own dialect.
pub fn argument(place: &Place) -> Scan<Option<ArgumentTag>> {
    DIALECTS.iter().find_map(|dialect| dialect.argument(place).transpose()).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_named_indexes_match_the_table() {
        assert_eq!([HERMES, BARE_JSON, HARMONY].map(|id| DIALECTS[id].name()), ["hermes", "json", "harmony"]);
    }
}
