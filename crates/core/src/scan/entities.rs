use super::{Source, Span, Text};

/// Longer than any entity worth decoding, so that a stray `&` never scans far.
const MAX_ENTITY: usize = 12;

/// Decodes XML's five entities and character references, once. A stray `&` stays.
pub fn decode_entities(source: &Source, span: Span) -> Text {
    let source = source.up_to(span.end());
    let mut decoded = Vec::new();
    let (mut copied, mut at) = (span.start(), span.start());
    while let Some(start) = source.find(at, b'&') {
        at = start + 1;
        let Some(end) = source.up_to(start + MAX_ENTITY).find(at, b';') else { continue };
        let Ok(entity) = str::from_utf8(&source.shadow()[start..=end]) else { continue };
        if let Ok(text) = quick_xml::escape::unescape(entity) {
            decoded.extend_from_slice(source.units(Span::new(copied, start)));
            decoded.extend(text.encode_utf16());
            (copied, at) = (end + 1, end + 1);
        }
    }
    if copied == span.start() {
        return Text::Span(span);
    }
    decoded.extend_from_slice(source.units(Span::new(copied, span.end())));
    decoded.into()
}
