//! `parseXmlObject`: only text that starts with `<` gives an object.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (_, buffer) = toolxml_fuzz::input(data);
    let source = buffer.source();
    if let Some(value) = toolxml_core::compat::parse_xml_object(&source) {
        assert!(source.bytes(source.trim(source.all())).starts_with(b"<"));
        assert!(toolxml_fuzz::depth(&source, &value) >= 1);
    }
});
