//! `parseToolXML`: the call lies in the text, and its inside in the call.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (_, buffer) = toolxml_fuzz::input(data);
    let source = buffer.source();
    if let Some(call) = toolxml_core::compat::parse_tool_call(&source, true) {
        assert!(call.span.start() <= call.inner.start() && call.inner.end() <= call.span.end());
        assert!(call.span.end() <= source.len() && !call.name.units(&source).is_empty());
        assert!(toolxml_fuzz::depth(&source, &call.arguments) >= 1);
    }
});
