use crate::scan::{Source, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Json,
    /// `True`, `False` and `None`.
    Python,
}

/// Writes `value` on one line, with a space after each comma and colon, as chat templates do.
pub fn write_json(out: &mut Vec<u16>, source: &Source, value: &Value, style: Style) {
    let word = |json: &'static str, python: &'static str| if style == Style::Json { json } else { python };
    match value {
        Value::Null => out.extend(word("null", "None").encode_utf16()),
        Value::Bool(true) => out.extend(word("true", "True").encode_utf16()),
        Value::Bool(false) => out.extend(word("false", "False").encode_utf16()),
        Value::Number(_, digits) => out.extend_from_slice(digits.units(source)),
        Value::String(text) => write_string(out, text.units(source)),
        Value::Array(items) => write_list(out, *b"[]", items, |out, item| write_json(out, source, item, style)),
        Value::Object(members, _) => write_list(out, *b"{}", members, |out, member| {
            write_string(out, member.key.units(source));
            out.extend(": ".encode_utf16());
            write_json(out, source, &member.value, style);
        }),
    }
}

fn write_list<T>(out: &mut Vec<u16>, brackets: [u8; 2], entries: &[T], write: impl Fn(&mut Vec<u16>, &T)) {
    out.push(brackets[0].into());
    for (index, entry) in entries.iter().enumerate() {
        if index > 0 {
            out.extend(", ".encode_utf16());
        }
        write(out, entry);
    }
    out.push(brackets[1].into());
}

pub fn write_string(out: &mut Vec<u16>, text: &[u16]) {
    out.push(b'"'.into());
    for &unit in text {
        match unit {
            0x22 | 0x5C => out.extend([0x5C, unit]),
            0x0A => out.extend("\\n".encode_utf16()),
            0x0D => out.extend("\\r".encode_utf16()),
            0x09 => out.extend("\\t".encode_utf16()),
            ..0x20 => out.extend(format!("\\u{unit:04x}").encode_utf16()),
            _ => out.push(unit),
        }
    }
    out.push(b'"'.into());
}
