//! The drop-ins' own rules: what the TypeScript parsers that they replace do, on top of [`crate::scan`].
//!
//! They know no schema and report no issues. Their text is always complete, so no scan here can starve.

// A tag that is returned through memory is written by the byte and read back by the word, which stalls the processor.
#![expect(clippy::inline_always, reason = "keeps tags in registers")]

mod assistant_message;
mod document;
mod elements;
mod extract;
mod json_call;
mod list;
mod members;
mod nesting;
mod salvage;
mod tags;
mod tool_call;
mod xml_call;

pub use assistant_message::{Names, PARAM_NAMES, TOOL_NAMES, write_assistant_message};
pub use elements::parse_xml_object;
pub use extract::{Occurrence, occurrences};
pub use list::{MAX_LEVEL, write_list};
pub use nesting::unpaired_tag;
pub use salvage::{salvage_edits, salvage_whole_edits};
pub use tool_call::{ToolCall, parse_tool_call};
