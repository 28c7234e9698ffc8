//! `toStringArrayFlexible` and `normalizeEditsPayload` on text: items are trimmed and not blank.

#![no_main]

use toolxml_core::compat::{parse_list, salvage_edits, split_list};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (_, buffer) = toolxml_fuzz::input(data);
    let source = buffer.source();
    assert!(split_list(&source).all(|item| !item.is_empty() && source.trim(item) == item));
    for list in [parse_list(&source), salvage_edits(&source)].into_iter().flatten() {
        assert!(toolxml_fuzz::depth(&source, &list) >= 1);
    }
});
