//! Writes a call from its dialect's row.
//!
//! In a row's texts, `$name` and `$quoted_name` stand for the tool's name, and `$arguments` for all its arguments as
//! JSON. `$key` is one argument's name, `$type` the JSON type of its value, and `$is_string` `true` or `false`.

use super::{Body, Closing, Dialect, DialectId, Layout, Lexer, Pair, Place, Role, Rows, Wrapper, row, table};
use crate::scan::json::{Style, write_json, write_string};
use crate::scan::{Buffer, Head, Member, Span, Value, is_name_unit, utf16};
use crate::schema::same_name;

/// How far a call's values are kept from being read as markup. Each level is tried when the one before fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shield {
    /// CDATA only around the strings that hold their own tags.
    WhereNeeded,
    /// CDATA around every string, for one that would be trimmed or read as another type.
    EveryString,
    /// The arguments as one object of strict JSON, which can hold anything.
    JsonBody,
}

/// How a model's markup differs from its dialect's row. Guidance and repair answer in the model's own.
#[derive(Clone, Debug, Default)]
pub struct Markup {
    /// In place of the row's.
    wrappers: Option<Vec<(Vec<u16>, Vec<u16>)>>,
    /// What stands before and after the word of each tag.
    affix: Option<(String, String)>,
    /// One of the wrappers is the user's own.
    pub is_custom: bool,
}

impl Markup {
    /// `None` where the row says it all. `first` is where the body starts.
    #[inline]
    pub fn of(lexer: &Lexer, id: DialectId, wrappers: &[Wrapper], first: &Place) -> Option<Box<Self>> {
        if wrappers.is_empty() && first.is_ordinary() { None } else { Self::of_marked(lexer, id, wrappers, first) }
    }

    fn of_marked(lexer: &Lexer, id: DialectId, wrappers: &[Wrapper], first: &Place) -> Option<Box<Self>> {
        let (source, row) = (lexer.source, row(id));
        let affix_of = |head: Head, stem: Span| {
            let has_affix = (head.marked || head.name != stem || !row.prefix.is_empty()) && !lexer.has_brackets(&head);
            let prefix = source.units(source.trim(Span::new(head.start + 1, stem.start())));
            let suffix = source.units(Span::new(stem.end(), head.name.end()));
            let letters = |text: &[u16]| text.iter().filter(|&&unit| is_name_unit(unit)).copied().collect::<Vec<_>>();
            let is_own = || suffix.is_empty() && letters(prefix) == letters(&utf16(row.prefix));
            (has_affix && !is_own()).then(|| (String::from_utf16_lossy(prefix), String::from_utf16_lossy(suffix)))
        };
        let wrapper_affix = |wrapper: &Wrapper| affix_of(wrapper.head?, wrapper.stem);
        let has_tags = matches!(row.body, Body::Tags { .. });
        let affix = match first.head() {
            Some(head) => affix_of(head, first.stem).filter(|_| !first.is_ordinary()),
            None => wrappers.last().and_then(wrapper_affix).filter(|_| has_tags),
        };
        let is_foreign = |wrapper: &Wrapper| {
            let is_own = lexer.meaning_of(wrapper).rows.contains(id);
            wrapper.explicit && (!is_own && (!has_tags || wrapper.head.is_none()) || wrapper_affix(wrapper).is_some())
        };
        let as_written = |wrapper: &Wrapper| {
            let opener = wrapper.head.map(|head| lexer.tag_text(&head, false, source.units(head.name)));
            let line_break: &[u16] =
                if matches!(source.peek(wrapper.span.end()), Ok(b'\n' | b'\r')) { &[0x0A] } else { &[] };
            let closer = lexer.closer_text(wrapper);
            let closer = if closer.is_empty() { closer } else { [line_break, &closer].concat() };
            ([opener.as_deref().unwrap_or(source.units(wrapper.span)), line_break].concat(), closer)
        };
        let is_custom = wrappers.iter().any(|wrapper| lexer.has_role(wrapper, Role::Custom));
        let is_spelt = |wrapper: &Wrapper| wrapper.closing != Closing::Expected;
        let are_foreign = wrappers.iter().any(is_foreign) && wrappers.iter().all(is_spelt);
        let wrappers = are_foreign.then(|| wrappers.iter().map(as_written).collect());
        (wrappers.is_some() || affix.is_some()).then(|| Box::new(Self { wrappers, affix, is_custom }))
    }
}

/// A call as text. The lexer's source is the one that `arguments` point into.
pub fn write(
    lexer: &Lexer,
    name: &[u16],
    arguments: &[Member],
    id: DialectId,
    markup: Option<&Markup>,
    shield: Shield,
) -> Vec<u16> {
    let row = row(id);
    let affix = markup.and_then(|markup| markup.affix.as_ref());
    let affix = affix.map_or((row.prefix, ""), |(prefix, suffix)| (prefix.as_str(), suffix.as_str()));
    let mut writer = Writer { text: Vec::with_capacity(128), lexer, row, affix, name, arguments, shield };
    if let Some(wrappers) = markup.and_then(|markup| markup.wrappers.as_ref()) {
        writer.text.extend(wrappers.iter().flat_map(|(open, _)| open));
        writer.body();
        writer.text.extend(wrappers.iter().rev().flat_map(|(_, close)| close));
    } else {
        row.wrappers.iter().for_each(|(open, _)| writer.fill(open, None));
        writer.body();
        row.wrappers.iter().rev().for_each(|(_, close)| writer.fill(close, None));
    }
    writer.text
}

/// Every piece of markup in the table, for a tool of this `name` with an argument called `key`. Fuzzers join these.
pub fn pieces(name: &str, key: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    for row in Rows::ALL.iter().map(|(_, row)| row).chain([&table::SHARED]) {
        let body = match row.body {
            Body::Json(text) => [(text, ""); 2],
            Body::Python(pair) => [pair, ("$name(", "")],
            Body::NameThenJson { id, separator, quote } => [id, (separator, quote.unwrap_or(""))],
            Body::Tags { call, argument, .. } => [call, argument.unwrap_or_default()],
        };
        let paired = row.wrappers.iter().chain(row.reasoning).chain(&body).flat_map(|(open, close)| [open, close]);
        for text in paired.chain(row.markers.iter().flat_map(|(_, texts)| *texts)).filter(|text| !text.is_empty()) {
            let text = dress(row, (row.prefix, ""), text).replace("$quoted_name", "\"$name\"");
            let piece = text.replace("$arguments", r#"{"$key": "a"}"#).replace("$name", name).replace("$key", key);
            pieces.extend(Some(piece).filter(|piece| !pieces.contains(piece)));
        }
    }
    pieces
}

/// `text` with the row's brackets, and the affix, on each of its tags. Tokens stay as they are.
fn dress(row: &Dialect, (prefix, suffix): (&str, &str), text: &str) -> String {
    let (open, close, end) = row.brackets.map_or(("<", "</", ">"), |own| (own.open, own.close, own.end));
    let dress = |piece: &str| {
        let (before, tag) = piece.strip_suffix('>')?.split_once('<').filter(|(_, tag)| !tag.contains(['|', '｜']))?;
        let (bracket, tag) = tag.strip_prefix('/').map_or((open, tag), |tag| (close, tag));
        let (word, rest) = tag.split_at(tag.find([' ', '=']).unwrap_or(tag.len()));
        Some([before, bracket, prefix, word, suffix, rest, end].concat())
    };
    text.split_inclusive('>').map(|piece| dress(piece).unwrap_or_else(|| piece.into())).collect()
}

struct Writer<'a> {
    text: Vec<u16>,
    lexer: &'a Lexer<'a>,
    row: &'static Dialect,
    affix: (&'a str, &'a str),
    name: &'a [u16],
    arguments: &'a [Member],
    shield: Shield,
}

impl Writer<'_> {
    fn put(&mut self, text: &str) {
        self.text.extend(text.encode_utf16());
    }

    /// Writes one of the row's texts, about this argument if it is one's.
    fn fill(&mut self, template: &str, argument: Option<(&[u16], &Value)>) {
        let dressed =
            (self.row.brackets.is_some() || self.affix != ("", "")).then(|| dress(self.row, self.affix, template));
        let mut parts = dressed.as_deref().unwrap_or(template).split('$');
        self.put(parts.next().unwrap_or_default());
        let (key, value) = argument.unwrap_or((&[], &Value::Null));
        for part in parts {
            let (word, rest) =
                part.split_at(part.find(|sign: char| !matches!(sign, 'a'..='z' | '_')).unwrap_or(part.len()));
            match word {
                "name" => self.text.extend_from_slice(self.name),
                "quoted_name" => write_string(&mut self.text, self.name),
                "arguments" => self.json_arguments(Style::Json),
                "key" => self.text.extend_from_slice(key),
                "type" => self.put(type_name(value)),
                _ => self.put(if matches!(value, Value::String(_)) { "true" } else { "false" }),
            }
            self.put(rest);
        }
    }

    fn json_arguments(&mut self, style: Style) {
        write_json(&mut self.text, self.lexer.source, &Value::Object(self.arguments.to_vec(), Span::default()), style);
    }

    fn body(&mut self) {
        match self.row.body {
            Body::Json(template) => self.fill(template, None),
            Body::Python((open, close)) => {
                self.fill(&format!("{open}$name("), None);
                self.keyword_arguments();
                self.put(&format!("){close}"));
            }
            Body::NameThenJson { id: (before, after), separator, quote } => {
                self.fill(&format!("{before}$name{after}{separator}"), None);
                self.json_arguments(
                    quote.filter(|_| self.shield != Shield::JsonBody).map_or(Style::Json, Style::TokenQuoted),
                );
            }
            Body::Tags { call, argument, layout } => {
                self.fill(call.0, None);
                match argument {
                    Some(tags) if self.shield != Shield::JsonBody => {
                        for Member { key, value, .. } in self.arguments {
                            self.tagged(tags, layout, key.units(self.lexer.source), value);
                        }
                    }
                    Some(_) => self.fill("$arguments\n", None),
                    None => self.json_arguments(Style::Json),
                }
                self.fill(call.1, None);
            }
        }
    }

    /// `city="Oslo", days=2`
    fn keyword_arguments(&mut self) {
        let source = self.lexer.source;
        for (index, argument) in self.arguments.iter().enumerate() {
            self.put(if index > 0 { ", " } else { "" });
            if self.shield == Shield::WhereNeeded {
                self.text.extend_from_slice(argument.key.units(source));
            } else {
                write_string(&mut self.text, argument.key.units(source));
            }
            self.put("=");
            write_json(&mut self.text, source, &argument.value, Style::Python);
        }
    }

    fn tagged(&mut self, tags: Pair, layout: Layout, key: &[u16], value: &Value) {
        let source = self.lexer.source;
        self.fill(tags.0, Some((key, value)));
        let nests = layout == Layout::Nested && self.shield == Shield::WhereNeeded;
        match value {
            Value::Array(items) if nests && !items.is_empty() => {
                for item in items {
                    self.tagged(tags, layout, &utf16("item"), item);
                }
            }
            Value::Object(members, _) if nests && !members.is_empty() => {
                for member in members {
                    self.tagged(tags, layout, member.key.units(source), &member.value);
                }
            }
            _ => {
                let word = tags.1.trim().trim_matches(['<', '/', '>']);
                self.value(&if word == "$key" { key.to_vec() } else { utf16(word) }, value, layout);
            }
        }
        self.fill(tags.1, Some((key, value)));
    }

    /// What stands between the tags whose word is `element`.
    fn value(&mut self, element: &[u16], value: &Value, layout: Layout) {
        let mut written = Vec::new();
        match value {
            Value::String(text) => written.extend_from_slice(text.units(self.lexer.source)),
            other => write_json(&mut written, self.lexer.source, other, Style::Json),
        }
        let (is_string, holds_own_tags) = (matches!(value, Value::String(_)), self.holds_own_tags(&written, element));
        if is_string && (holds_own_tags || self.shield == Shield::EveryString) {
            return self.text.extend([utf16("<![CDATA["), written, utf16("]]>")].concat());
        }
        if holds_own_tags {
            written = written.split(|&unit| unit == u16::from(b'<')).collect::<Vec<_>>().join(&utf16("\\u003c")[..]);
        }
        let is_padded = match layout {
            Layout::Trimmed => written.contains(&0x0A),
            Layout::OwnLines => true,
            // A line break at its start would be taken for layout.
            Layout::Tight => matches!(written[..], [0x0A, ..] | [0x0D, 0x0A, ..]),
            Layout::Exact | Layout::Nested => false,
        };
        let padding: &[u16] = if is_padded { &[0x0A] } else { &[] };
        self.text.extend([padding, &written, padding].concat());
    }

    /// Whether `value` holds a tag that could end it, or its call.
    fn holds_own_tags(&self, value: &[u16], element: &[u16]) -> bool {
        if !value.contains(&b'<'.into()) {
            return false;
        }
        let buffer = Buffer::new(value);
        let source = buffer.source();
        let lexer = self.lexer.over(&source);
        memchr::memchr_iter(b'<', source.shadow()).filter_map(|at| lexer.place(at).ok()).any(|place| {
            let stem = source.units(place.stem);
            place.head().is_some_and(|head| {
                same_name(stem, element) || head.closing && (same_name(stem, self.name) || place.ends_a_call())
            })
        })
    }
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(..) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(..) => "object",
    }
}
