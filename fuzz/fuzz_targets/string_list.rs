//! `toStringArrayFlexible` and `normalizeEditsPayload` on text: the tape stays linear, and edits come as a list.

#![no_main]

use toolxml_core::compat::{salvage_edits, salvage_whole_edits, write_list};
use toolxml_core::scan::Value;
use toolxml_core::tape::Tape;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (_, buffer) = toolxml_fuzz::input(data);
    let source = buffer.source();
    let mut tape = Tape::default();
    write_list(&source, &mut tape);
    assert!(tape.words.len() <= 3 * (source.len() + 1) && tape.extra.len() <= source.len());
    for edits in [salvage_edits(&source), salvage_whole_edits(&source)].into_iter().flatten() {
        assert!(matches!(edits, Value::Array(_)) && toolxml_fuzz::depth(&source, &edits) >= 1);
    }
});
