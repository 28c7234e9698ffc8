//! Results as a flat list of integers, which `lib/tape.ts` reads in the same order.
//!
//! Building JavaScript objects through Node-API costs microseconds each. With a tape, JavaScript builds them and
//! slices its own string, which copies nothing and keeps lone surrogates.

use crate::scan::{Span, Text, Value};

/// Set on the start of a text that lies in [`Tape::extra`], not in the source.
const IN_EXTRA: u32 = 1 << 31;

#[repr(u32)]
enum Kind {
    Null,
    False,
    True,
    Number,
    String,
    Array,
    Object,
}

#[derive(Debug, Default)]
pub struct Tape {
    pub words: Vec<u32>,
    /// The texts that are not in the source, end to end. It crosses as one string.
    pub extra: Vec<u16>,
}

impl Tape {
    pub fn clear(&mut self) {
        self.words.clear();
        self.extra.clear();
    }

    pub fn int(&mut self, int: usize) {
        self.words.push(int as u32);
    }

    pub fn flag(&mut self, flag: bool) {
        self.words.push(flag.into());
    }

    /// A text that JavaScript slices from the source.
    #[inline]
    pub fn span(&mut self, span: Span) {
        self.words.extend([span.start() as u32, span.end() as u32]);
    }

    /// A text that JavaScript does not have.
    pub fn copy(&mut self, units: &[u16]) {
        let start = self.extra.len() as u32;
        self.extra.extend_from_slice(units);
        self.words.extend([start | IN_EXTRA, self.extra.len() as u32]);
    }

    #[inline]
    pub fn text(&mut self, text: &Text) {
        match text {
            Text::Span(span) => self.span(*span),
            Text::Owned(units) => self.copy(units),
        }
    }

    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.words.push(Kind::Null as u32),
            Value::Bool(false) => self.words.push(Kind::False as u32),
            Value::Bool(true) => self.words.push(Kind::True as u32),
            Value::Number(number, _) => {
                let bits = number.to_bits();
                self.words.extend([Kind::Number as u32, (bits >> 32) as u32, bits as u32]);
            }
            Value::String(text) => {
                self.words.push(Kind::String as u32);
                self.text(text);
            }
            Value::Array(items) => {
                self.words.extend([Kind::Array as u32, items.len() as u32]);
                for item in items {
                    self.value(item);
                }
            }
            Value::Object(members, _) => {
                self.words.extend([Kind::Object as u32, members.len() as u32]);
                for member in members {
                    self.text(&member.key);
                    self.value(&member.value);
                }
            }
        }
    }
}
