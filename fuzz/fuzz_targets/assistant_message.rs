//! `parseAssistantMessageV2`: text that is not blank gives a block, and the tape stays linear.

#![no_main]

use toolxml_core::compat::{Names, PARAM_NAMES, TOOL_NAMES, write_assistant_message};
use toolxml_core::tape::Tape;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (_, buffer) = toolxml_fuzz::input(data);
    let (source, mut tape) = (buffer.source(), Tape::default());
    write_assistant_message(&source, Names::Cline(TOOL_NAMES), Names::Cline(PARAM_NAMES), &mut tape);
    assert_eq!(tape.words.is_empty(), source.trim(source.all()).is_empty());
    assert!(tape.words.len() <= source.len() + 3);
});
