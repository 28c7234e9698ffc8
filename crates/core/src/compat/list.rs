//! A list that a model wrote as one string.

use std::collections::HashSet;

use super::{coerce_primitive, parse_xml_object};
use crate::scan::{MAX_DEPTH, Source, Span, Value, is_space};

/// The JSON array or the elements that the text is.
pub fn parse_list(source: &Source) -> Option<Value> {
    parse_xml_object(source).or_else(|| {
        Some(coerce_primitive(source, source.all(), MAX_DEPTH)).filter(|value| matches!(value, Value::Array(_)))
    })
}

/// The items between commas and line breaks or, with none of those, between spaces: trimmed, without repeats.
pub fn split_list(source: &Source) -> impl Iterator<Item = Span> {
    let is_separator = |unit: u16| matches!(unit, 0x2C | 0x0A | 0x0D | 0x2028 | 0x2029);
    let text = source.trim(source.all());
    let has_separator = source.units(text).iter().any(|&unit| is_separator(unit));
    let (mut at, mut seen) = (text.start(), HashSet::new());
    source
        .units(text)
        .split(move |&unit| if has_separator { is_separator(unit) } else { is_space(unit) })
        .map(move |piece| {
            let span = Span::new(at, at + piece.len());
            at = span.end() + 1;
            source.trim(span)
        })
        .filter(move |&item| !item.is_empty() && seen.insert(source.units(item)))
}
