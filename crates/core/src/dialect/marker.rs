//! Markup that is no call but decides what the calls around it mean.

use super::{Place, is_ordinary_tag};
use crate::scan::{Scan, TagKind};

pub(super) const REASONING_TAGS: &[&str] = &["think", "thinking", "reasoning"];
const RESULT_TAGS: &[&str] = &["tool_response", "tool_result", "tool_results", "function_result", "function_results"];
pub(super) const TAGS: [&[&str]; 3] = [REASONING_TAGS, RESULT_TAGS, &["s", "end_of_turn"]];
const RESULT_TOKENS: &[&str] = &["tool_outputs_begin", "tool_output_begin"];
const TURN_TOKENS: &[&str] = &["im_start", "start_header_id", "header_start", "observation", "user"];
const END_TOKENS: &[&str] =
    &["im_end", "eot_id", "eom_id", "eot", "eom", "endoftext", "end_of_text", "end_of_sentence", "return"];

/// The kinds of reasoning block. Each is closed only by its own kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thought {
    Tags,
    Brackets,
    Channel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    ReasoningStart(Thought),
    ReasoningEnd(Thought),
    /// Harmony's `<|end|>` and `<|call|>`, and the header of a message for the user.
    MessageBreak,
    EndOfTurn,
    /// The model goes on to write another speaker's turn.
    NextTurn,
    /// The model makes up a tool's result.
    Result,
}

/// The marker at `place`, and the offset after it.
pub fn marker(place: &Place) -> Scan<Option<(Marker, usize)>> {
    if is_ordinary_tag(place) {
        return Ok(None);
    }
    let tags = [
        (Marker::ReasoningStart(Thought::Tags), TagKind::Open, REASONING_TAGS),
        (Marker::ReasoningEnd(Thought::Tags), TagKind::Close, REASONING_TAGS),
        (Marker::Result, TagKind::Open, RESULT_TAGS),
        (Marker::EndOfTurn, TagKind::Close, &["s"]),
        (Marker::EndOfTurn, TagKind::Open, &["end_of_turn"]),
    ];
    for (marker, kind, words) in tags {
        if let Some(span) = place.tag(kind, words)? {
            return Ok(Some((marker, span.end())));
        }
    }
    let bracketed = [
        (Marker::ReasoningStart(Thought::Brackets), "[THINK]"),
        (Marker::ReasoningEnd(Thought::Brackets), "[/THINK]"),
        (Marker::Result, "[TOOL_RESULTS]"),
        (Marker::EndOfTurn, "[e~["),
    ];
    for (marker, text) in bracketed {
        if let Some(end) = place.bracketed(text)? {
            return Ok(Some((marker, end)));
        }
    }
    let tokens = [
        (Marker::EndOfTurn, END_TOKENS),
        (Marker::MessageBreak, &["end", "call"]),
        (Marker::NextTurn, TURN_TOKENS),
        (Marker::Result, RESULT_TOKENS),
    ];
    Ok(tokens.into_iter().find_map(|(marker, words)| Some((marker, place.token(words)?))))
}
