//! `XMLOutputParser`: occurrences come in order, and only the last can be unclosed.

#![no_main]

use toolxml_core::scan::{Buffer, utf16};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (settings, buffer) = toolxml_fuzz::input(data);
    let name = Buffer::new(&utf16(["a", "think", "content", "path"][usize::from(settings & 3)]));
    let found: Vec<_> = toolxml_core::compat::occurrences(&buffer.source(), &name.source()).collect();
    assert!(found.windows(2).all(|pair| pair[0].closed && pair[0].content.end() < pair[1].content.start()));
    assert!(found.iter().all(|occurrence| occurrence.content.end() <= buffer.source().len()));
});
