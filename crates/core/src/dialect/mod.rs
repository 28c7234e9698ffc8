//! The markups in which models write calls, as data.
//!
//! `table.rs` has a row for each. `markers.rs` compiles the rows into a lookup, `lexer.rs` finds their markers in a
//! reply, `opening.rs` says what opens there, and `write.rs` writes a call from the same row. Markers and bodies are
//! read independently, so any body may stand in any wrapper.

mod argument;
mod header;
mod lexer;
mod markers;
mod named;
mod opening;
mod table;
mod wrapper;
mod write;

pub use argument::{ArgumentTag, Form};
pub use lexer::{Lexer, Mark, Place, is_call_word, is_closing_word, is_reasoning_word, says, spells, spells_any};
pub use markers::{Family, Markers, Role};
pub use opening::{JsonOpening, Marker, Naming, Opening, Position, TagsOpening};
pub use wrapper::{Closing, Wrapper};
pub use write::{Markup, Shield, write};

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

fn rows() -> impl Iterator<Item = (DialectId, &'static Dialect)> {
    DIALECTS.iter().chain(VARIANTS).enumerate()
}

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

/// Every piece of markup in the table, for a tool of this `name` with an argument called `key`. Fuzzers join these.
pub fn pieces(name: &str, key: &str) -> Vec<String> {
    let (quoted, arguments) = (format!("\"{name}\""), format!("{{\"{key}\": \"a\"}}"));
    let parts = [("$name", name), ("$quoted_name", &quoted), ("$key", key), ("$arguments", &arguments)];
    let fill = |piece: String| parts.iter().fold(piece, |piece, (part, text)| piece.replace(part, text));
    let mut pieces = Vec::new();
    for piece in rows().map(|(_, row)| row).chain([&table::SHARED]).flat_map(write::pieces).map(fill) {
        if !pieces.contains(&piece) {
            pieces.push(piece);
        }
    }
    pieces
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

    fn iter(self) -> impl Iterator<Item = (DialectId, &'static Dialect)> {
        let sets = std::iter::successors(Some(self), |rest| Some(Self(rest.0 & rest.0.wrapping_sub(1))));
        let ids = sets.map_while(Self::first).take_while(|&id| id < DIALECTS.len() + VARIANTS.len());
        ids.map(|id| (id, row(id)))
    }

    fn filter(self, keeps: impl Fn(&Dialect) -> bool) -> Self {
        Self(self.iter().filter(|(_, row)| keeps(row)).fold(0, |set, (id, _)| set | 1 << id))
    }
}
