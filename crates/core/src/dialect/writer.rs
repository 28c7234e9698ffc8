//! The pieces from which each dialect writes a call.

use super::{is_call_closer, spells};
use crate::scan::json::{Style, write_json, write_string};
use crate::scan::{Buffer, Member, Source, Span, Value, utf16};
use crate::schema::same_name;

/// How far a call's values are kept from being read as markup. Each level is tried when the one before fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shield {
    /// CDATA only around the strings that need it.
    WhereNeeded,
    /// CDATA around every string, for one that would be read as another type.
    EveryString,
    /// The arguments as one JSON object, which can hold anything.
    JsonBody,
}

/// Whether a string stands on lines of its own between its tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Padding {
    /// When it has several lines.
    Xml,
    Always,
    /// When it starts with a line break, which would be lost.
    IfNeeded,
}

pub struct Writer<'a> {
    pub text: Vec<u16>,
    source: &'a Source<'a>,
    name: &'a [u16],
    arguments: &'a [Member],
    shield: Shield,
}

impl<'a> Writer<'a> {
    pub fn new(source: &'a Source<'a>, name: &'a [u16], arguments: &'a [Member], shield: Shield) -> Self {
        Self { text: Vec::new(), source, name, arguments, shield }
    }

    pub(super) fn put(&mut self, text: &str) -> &mut Self {
        self.text.extend(text.encode_utf16());
        self
    }

    fn put_units(&mut self, units: &[u16]) -> &mut Self {
        self.text.extend_from_slice(units);
        self
    }

    pub(super) fn name(&mut self) -> &mut Self {
        self.put_units(self.name)
    }

    pub(super) fn key(&mut self, argument: &Member) -> &mut Self {
        self.put_units(argument.key.units(self.source))
    }

    pub(super) fn json_arguments(&mut self) -> &mut Self {
        write_json(&mut self.text, self.source, &Value::Object(self.arguments.to_vec(), Span::default()), Style::Json);
        self
    }

    /// `{"name": …, "<key>": {…}}`
    pub(super) fn envelope(&mut self, key: &str) -> &mut Self {
        self.put("{\"name\": ");
        write_string(&mut self.text, self.name);
        self.put(", \"").put(key).put("\": ").json_arguments().put("}")
    }

    /// `city="Oslo", days=2`
    pub(super) fn keyword_arguments(&mut self) -> &mut Self {
        for (index, argument) in self.arguments.iter().enumerate() {
            self.put(if index > 0 { ", " } else { "" });
            if self.shield == Shield::WhereNeeded {
                self.key(argument);
            } else {
                write_string(&mut self.text, argument.key.units(self.source));
            }
            self.put("=");
            write_json(&mut self.text, self.source, &argument.value, Style::Python);
        }
        self
    }

    pub(super) fn tagged_arguments(&mut self, write: impl Fn(&mut Self, &Member)) {
        if self.shield == Shield::JsonBody {
            self.json_arguments().put("\n");
        } else {
            self.arguments.iter().for_each(|argument| write(self, argument));
        }
    }

    /// What stands between an argument's tags. `element` is their name, if it is not the argument's.
    pub(super) fn value(&mut self, argument: &Member, element: Option<&str>, padding: Padding) -> &mut Self {
        let mut written = Vec::new();
        match &argument.value {
            Value::String(text) => written.extend_from_slice(text.units(self.source)),
            other => write_json(&mut written, self.source, other, Style::Json),
        }
        let holds_own_tags = self.holds_own_tags(&written, argument, element);
        if !matches!(argument.value, Value::String(_)) {
            let escape =
                |&unit: &u16| if holds_own_tags && unit == u16::from(b'<') { utf16("\\u003c") } else { vec![unit] };
            return self.put_units(&pad(&written.iter().flat_map(escape).collect::<Vec<_>>(), padding));
        }
        let padded = pad(&written, padding);
        if self.shield == Shield::WhereNeeded && !holds_own_tags && reads_back(&padded, &written, padding) {
            return self.put_units(&padded);
        }
        self.put("<![CDATA[").put_units(&written).put("]]>")
    }

    fn holds_own_tags(&self, value: &[u16], argument: &Member, element: Option<&str>) -> bool {
        let buffer = Buffer::new(value);
        let value = buffer.source();
        let mut heads = memchr::memchr_iter(b'<', value.shadow()).filter_map(|at| value.head(at).ok()?);
        heads.any(|head| {
            let name = value.units(head.name);
            let ends_call = head.closing && (same_name(name, self.name) || is_call_closer(&value, head.name));
            ends_call
                || element.map_or_else(
                    || name == argument.key.units(self.source),
                    |element| spells(&value, head.name, element),
                )
        })
    }
}

fn pad(value: &[u16], padding: Padding) -> Vec<u16> {
    let line_break = u16::from(b'\n');
    let is_padded = match padding {
        Padding::Xml => value.contains(&line_break),
        Padding::Always => true,
        Padding::IfNeeded => value.starts_with(&[line_break]) || value.starts_with(&[b'\r'.into(), line_break]),
    };
    if is_padded { [&[line_break], value, &[line_break]].concat() } else { value.to_vec() }
}

fn reads_back(padded: &[u16], value: &[u16], padding: Padding) -> bool {
    let buffer = Buffer::new(padded);
    let source = buffer.source();
    let read = if padding == Padding::Xml { source.unpad_xml(source.all()) } else { source.unpad_exact(source.all()) };
    source.units(read) == value && !source.bytes(source.trim(read)).starts_with(b"<![CDATA[")
}
