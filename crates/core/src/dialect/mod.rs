//! The markups in which models write calls, as data.
//!
//! `table.rs` has a row for each. `markers.rs` compiles the rows into a lookup, `lexer.rs` finds their markers in a
//! reply, `opening.rs` says what opens there, and `write.rs` writes a call from the same row. Markers and bodies are
//! read independently, so any body may stand in any wrapper.

mod argument;
mod header;
mod lexer;
mod literal;
mod markers;
mod named;
mod opening;
mod place;
mod table;
mod tag;
mod tagged;
mod wrapper;
mod write;

pub use argument::{ArgumentTag, Form};
pub use lexer::Lexer;
pub use markers::{Family, Markers};
pub use opening::{JsonOpening, Marker, Naming, Opening, Position, TagsOpening};
pub use place::{Mark, Place, Role};
pub use wrapper::{Closing, Wrapper};
pub use write::{Markup, Shield, pieces, write};

use table::{DIALECTS, VARIANTS};

/// What stands before something, and what after it. Line breaks in them are written, but not required when reading.
type Pair = (&'static str, &'static str);

/// One markup. In its texts, `$name`, `$key` and the like stand for the parts of a call: see `write.rs`.
#[derive(Debug)]
struct Dialect {
    name: &'static str,
    /// Outermost first. One with `$name` in it is a message's header.
    wrappers: &'static [Pair],
    body: Body,
    /// What stands between `<` and the name in each of its tags.
    prefix: &'static str,
    /// What it has in place of `<`, `</` and `>`.
    brackets: Option<&'static Brackets>,
    /// Several closers may share one opener.
    reasoning: &'static [Pair],
    markers: &'static [(Role, &'static [&'static str])],
    /// Other dialects that the same models write, and that are looked for whenever this one is.
    also_writes: &'static [&'static str],
}

#[derive(Debug)]
enum Body {
    /// One JSON value that holds the name and the arguments.
    Json(&'static str),
    /// `name(key=value)`, inside this pair.
    Python(Pair),
    /// The name inside `id`, the separator, then the arguments as JSON. With `quote`, that token is its quote.
    NameThenJson { id: Pair, separator: &'static str, quote: Option<&'static str> },
    /// The arguments stand inside `call`: each value inside `argument` or, without that, all as one JSON object.
    Tags { call: Pair, argument: Option<Pair>, layout: Layout },
}

/// How a value stands between its tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layout {
    /// On lines of its own if it has several. One line is trimmed.
    Trimmed,
    /// Always on lines of its own.
    OwnLines,
    /// Between its tags as it is. A line break at its start is layout all the same, and then one at its end.
    Tight,
    /// Between its tags as it is, and every line break is its own.
    Exact,
    /// Exact, with lists and objects as child elements.
    Nested,
}

#[derive(Debug, PartialEq, Eq)]
struct Brackets {
    open: &'static str,
    close: &'static str,
    end: &'static str,
    /// Whether every line break between such tags is the value's own.
    keeps_breaks: bool,
}

/// The index of a row.
pub type DialectId = usize;

fn row(id: DialectId) -> &'static Dialect {
    DIALECTS.get(id).unwrap_or_else(|| &VARIANTS[id - DIALECTS.len()])
}

/// The names that users know the dialects by, in the order of their ids.
pub fn names() -> impl Iterator<Item = &'static str> {
    DIALECTS.iter().map(|dialect| dialect.name)
}

pub fn name(id: DialectId) -> &'static str {
    row(id).name
}

pub fn named(name: &str) -> Option<DialectId> {
    names().position(|listed| listed == name)
}

/// The place of a row's name among [`names`]. A variant shares its dialect's.
pub fn name_index(id: DialectId) -> usize {
    if id < DIALECTS.len() { id } else { named(name(id)).unwrap_or_default() }
}

/// A set of rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rows(u64);

const _: () = assert!(DIALECTS.len() + VARIANTS.len() <= u64::BITS as usize);

impl Rows {
    pub const ALL: Self = Self(u64::MAX);
    pub const NONE: Self = Self(0);

    /// The rows of these dialects, and of those that the same models also write.
    pub fn of_dialects(ids: &[DialectId]) -> Self {
        let is_wanted = |name| ids.iter().any(|&id| row(id).name == name || row(id).also_writes.contains(&name));
        Self::ALL.filter(|row| is_wanted(row.name))
    }

    pub fn contains(self, id: DialectId) -> bool {
        self.0 >> id & 1 == 1
    }

    fn one(id: DialectId) -> Self {
        Self(1 << id)
    }

    fn first(self) -> Option<DialectId> {
        (self.0 != 0).then(|| self.0.trailing_zeros() as usize)
    }

    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The rows that are in `other` too or, if there are none, all of them.
    fn prefer(self, other: Self) -> Self {
        if self.0 & other.0 == 0 { self } else { self.and(other) }
    }

    /// Prefers the rows that are in `kind` if `holds`, and else those that are not.
    fn prefer_if(self, kind: Self, holds: bool) -> Self {
        self.prefer(if holds { kind } else { Self(!kind.0) })
    }

    fn iter(self) -> impl Iterator<Item = (DialectId, &'static Dialect)> {
        DIALECTS.iter().chain(VARIANTS).enumerate().filter(move |&(id, _)| self.contains(id))
    }

    fn filter(self, keeps: impl Fn(&Dialect) -> bool) -> Self {
        Self(self.iter().filter(|(_, row)| keeps(row)).fold(0, |set, (id, _)| set | 1 << id))
    }
}
