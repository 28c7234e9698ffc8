//! The members of an object that is being read. A repeated key is settled as it comes, which keeps memory small.

use std::collections::HashMap;
use std::mem;

use crate::scan::{Member, Source, Span, Text, Value};

/// Up to this many keys, comparing with each is faster than hashing.
const FEW_KEYS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    LastWins,
    Array,
    ArrayIfDifferent,
}

pub struct Members<'a> {
    source: Source<'a>,
    repeats: Repeats,
    list: Vec<Member>,
    /// Made only for many keys or a repeated one.
    index: Option<Box<Index<'a>>>,
}

#[derive(Default)]
struct Index<'a> {
    /// Each key's place in the list.
    places: HashMap<&'a [u16], usize>,
    /// For a place, the values that came after the first.
    later: HashMap<usize, Vec<Value>>,
}

impl<'a> Members<'a> {
    pub fn new(source: &Source<'a>, repeats: Repeats) -> Self {
        Self { source: *source, repeats, list: Vec::new(), index: None }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    #[inline(always)]
    pub fn add(&mut self, key: Span, value: Value) {
        match self.place(key) {
            None => self.list.push(Member { key: Text::Span(key), value, span: key }),
            Some(place) if self.repeats == Repeats::LastWins => self.list[place].value = value,
            Some(place) => self.index.get_or_insert_default().later.entry(place).or_default().push(value),
        }
    }

    /// Where `key` stands in the list. If it does not yet, it must be pushed next.
    #[inline(always)]
    fn place(&mut self, key: Span) -> Option<usize> {
        let (source, key) = (self.source, self.source.units(key));
        if self.list.len() < FEW_KEYS {
            return self.list.iter().position(|member| source.units(member.span) == key);
        }
        self.indexed_place(key)
    }

    #[cold]
    fn indexed_place(&mut self, key: &'a [u16]) -> Option<usize> {
        let (places, next) = (&mut self.index.get_or_insert_default().places, self.list.len());
        if places.is_empty() {
            places.extend(self.list.iter().map(|member| self.source.units(member.span)).zip(0..));
        }
        Some(*places.entry(key).or_insert(next)).filter(|&place| place != next)
    }

    pub fn finish(mut self) -> Vec<Member> {
        let Some(index) = self.index else { return self.list };
        for (place, mut values) in index.later {
            let first = &mut self.list[place].value;
            if self.repeats == Repeats::Array
                || values.iter().any(|value| !value.same(&self.source, first, &self.source))
            {
                values.insert(0, mem::replace(first, Value::Null));
                *first = Value::Array(values);
            }
        }
        self.list
    }
}

/// The member for what has no name of its own.
pub fn value_member(value: Value, span: Span) -> Member {
    Member { key: "value".into(), value, span }
}

/// `{...losers, ...winners}`, since of two equal keys JavaScript keeps the later.
pub fn joined(mut losers: Vec<Member>, winners: Vec<Member>) -> Vec<Member> {
    if losers.is_empty() {
        return winners;
    }
    losers.extend(winners);
    losers
}
