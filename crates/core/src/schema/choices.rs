//! The values of an `enum` or a `const`, found in constant time however many there are.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::names::lowercase;
use crate::scan::json::{Style, write_json, write_string};
use crate::scan::{Source, Value, is_space, utf16};

/// Among this few, comparing with each is faster than hashing.
const FEW_CHOICES: usize = 16;
/// An issue lists at most this many.
const MAX_LISTED: usize = 12;

#[derive(Clone, Debug)]
pub struct Choices {
    /// They own their text.
    values: Vec<Value>,
    /// The places of the values, by [`likeness`]. Most replies name a choice exactly, and never need it.
    index: OnceLock<HashMap<Vec<u16>, Vec<usize>>>,
}

impl Choices {
    pub fn new(values: Vec<Value>) -> Self {
        Self { values, index: OnceLock::new() }
    }

    pub fn extend(&mut self, more: Option<Self>) {
        self.values.extend(more.into_iter().flat_map(|more| more.values));
    }

    pub fn values(&self) -> &[Value] {
        &self.values
    }

    pub fn only(&self) -> Option<&Value> {
        self.values.first().filter(|_| self.values.len() == 1)
    }

    /// The choice that `value` is, with `true`. Or else the only one that it is in another letter case.
    pub fn find(&self, source: &Source, value: &Value) -> Option<(&Value, bool)> {
        let is_exact = |choice: &&Value| choice.same(source, value, source);
        if let Some(choice) = self.values.iter().take(FEW_CHOICES).find(is_exact) {
            return Some((choice, true));
        }
        let index = self.index.get_or_init(|| {
            let mut index = HashMap::<_, Vec<_>>::new();
            for (place, choice) in self.values.iter().enumerate() {
                index.entry(likeness(source, choice)).or_default().push(place);
            }
            index
        });
        let places = index.get(&likeness(source, value))?;
        let mut alike = places.iter().map(|&place| &self.values[place]);
        let is_string = matches!(value, Value::String(_));
        match alike.clone().find(is_exact) {
            Some(choice) => Some((choice, true)),
            None => alike.next().filter(|_| !is_string || places.len() == 1).map(|choice| (choice, !is_string)),
        }
    }

    /// Whether `value` is a choice as it stands.
    pub fn has(&self, source: &Source, value: &Value) -> bool {
        self.find(source, value).is_some_and(|(_, is_exact)| is_exact)
    }

    /// `"a", "b", …`
    pub fn listed(&self, source: &Source) -> Vec<u16> {
        let mut text = Vec::new();
        for (index, choice) in self.values.iter().take(MAX_LISTED).enumerate() {
            text.extend(if index > 0 { ", " } else { "" }.encode_utf16());
            write_json(&mut text, source, choice, Style::Json);
        }
        text.extend(if self.values.len() > MAX_LISTED { ", …" } else { "" }.encode_utf16());
        text
    }
}

/// What values that count as alike share: a string in lower case and trimmed, or else [`canonical`] JSON.
fn likeness(source: &Source, value: &Value) -> Vec<u16> {
    let Value::String(text) = value else { return canonical(source, value) };
    let units = text.units(source);
    let start = units.iter().take_while(|&&unit| is_space(unit)).count();
    let end = units.len() - units[start..].iter().rev().take_while(|&&unit| is_space(unit)).count();
    std::iter::once(0x22).chain(units[start..end].iter().map(|&unit| lowercase(unit))).collect()
}

/// Text that two values share when JSON Schema calls them equal: `1.0` is `1`, and the order of keys does not count.
pub fn canonical(source: &Source, value: &Value) -> Vec<u16> {
    let enclose = |open, parts: Vec<Vec<u16>>, close| [utf16(open), parts.join(&0x2C), utf16(close)].concat();
    let mut text = Vec::new();
    match value {
        Value::Number(number, _) => return utf16(&format!("{:e}", number + 0.0)),
        Value::Array(items) => return enclose("[", items.iter().map(|item| canonical(source, item)).collect(), "]"),
        Value::Object(members, _) => {
            let mut parts = Vec::new();
            for member in members {
                write_string(&mut text, member.key.units(source));
                parts.push([std::mem::take(&mut text), canonical(source, &member.value)].concat());
            }
            parts.sort_unstable();
            return enclose("{", parts, "}");
        }
        _ => write_json(&mut text, source, value, Style::Json),
    }
    text
}
