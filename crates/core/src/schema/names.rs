//! Rule 8. Names match in any letter case, with `-` or Markdown's `\_` for `_`, and across `camelCase` and `snake_case`.

use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use crate::scan::Span;

const UNDERSCORE: u16 = b'_' as u16;
const BACKSLASH: u16 = b'\\' as u16;

#[inline]
pub(super) fn lowercase(unit: u16) -> u16 {
    match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => byte.to_ascii_lowercase().into(),
        _ => wide_lowercase(unit),
    }
}

#[cold]
fn wide_lowercase(unit: u16) -> u16 {
    char::from_u32(unit.into()).and_then(|c| u16::try_from(c.to_lowercase().next()?).ok()).unwrap_or(unit)
}

#[inline]
fn fold(unit: u16) -> u16 {
    if unit == u16::from(b'-') { UNDERSCORE } else { lowercase(unit) }
}

/// The units of `name` that every spelling of it has.
pub(super) fn letters(name: &[u16]) -> impl Iterator<Item = u16> {
    name.iter().map(|&unit| fold(unit)).filter(|unit| !matches!(*unit, UNDERSCORE | BACKSLASH))
}

/// Whether camelCase starts a word at `at`: `file|Path`, `HTTP|Server`, `line|2`.
fn starts_word(name: &[u16], at: usize) -> bool {
    let byte = |at: usize| name.get(at).and_then(|&unit| u8::try_from(unit).ok()).unwrap_or(0);
    match (byte(at.wrapping_sub(1)), byte(at)) {
        (b'a'..=b'z' | b'0'..=b'9', b'A'..=b'Z') | (b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9') => true,
        (b'A'..=b'Z', b'A'..=b'Z') => byte(at + 1).is_ascii_lowercase(),
        _ => false,
    }
}

/// Whether the last word of `name` is the lower-case `word`: `path` in `path`, `file_path` and `filePath`.
pub(super) fn ends_in_word(name: &[u16], word: &str) -> bool {
    name.len().checked_sub(word.len()).is_some_and(|at| {
        name[at..].iter().map(|&unit| lowercase(unit)).eq(word.encode_utf16())
            && (at == 0 || fold(name[at - 1]) == UNDERSCORE || starts_word(name, at))
    })
}

/// The length of the `_`, `-` or `\_` that `rest` starts with.
fn separator(rest: &[u16]) -> usize {
    match *rest {
        [BACKSLASH, UNDERSCORE, ..] => 2,
        [unit, ..] => usize::from(fold(unit) == UNDERSCORE),
        [] => 0,
    }
}

#[inline]
pub fn same_name(a: &[u16], b: &[u16]) -> bool {
    a == b || same_letters(a, b)
}

/// Whether `text` may hold `name` in some spelling, told by its first three letters. The loop is vectorised.
pub fn may_hold_name(text: &[u16], name: &[u16]) -> bool {
    let is_letter = |unit: &u16| u8::try_from(*unit).is_ok_and(|byte| byte.is_ascii_lowercase());
    let Some(&[a, b, c]) = name.first_chunk().filter(|start| start.iter().all(is_letter)) else { return true };
    let from = |at: usize| text.get(at..).unwrap_or_default();
    let differences = text.iter().zip(from(1)).zip(from(2)).map(|((x, y), z)| (x ^ a) | (y ^ b) | (z ^ c));
    differences.fold(0, |found, difference| found | u16::from(difference & !0x20 == 0)) != 0
}

fn same_letters(a: &[u16], b: &[u16]) -> bool {
    let (mut in_a, mut in_b) = (0, 0);
    while in_a < a.len() && in_b < b.len() {
        let steps = if fold(a[in_a]) == fold(b[in_b]) {
            (1, 1)
        } else {
            match (separator(&a[in_a..]), separator(&b[in_b..])) {
                (0, 0) => return false,
                (0, _) if !starts_word(a, in_a) => return false,
                (_, 0) if !starts_word(b, in_b) => return false,
                steps => steps,
            }
        };
        (in_a, in_b) = (in_a + steps.0, in_b + steps.1);
    }
    in_a == a.len() && in_b == b.len()
}

/// Finds a name among many in logarithmic time.
#[derive(Clone, Debug, Default)]
pub struct NameTable {
    /// The names, then their aliases, end to end: a parser may be built for each request.
    units: Vec<u16>,
    /// Where each stands in `units`.
    spellings: Vec<Span>,
    /// For each alias, the name that it stands for.
    meanings: Vec<usize>,
    /// The hash of each spelling with its index, sorted by hash and then by spelling.
    hashes: Vec<(u32, u32)>,
    /// For each initial, a bit for each length that a match may have. It rules most other names out at once.
    lengths: [u32; 32],
}

/// A table that a tool and its schema share. Most shapes have no names, and those share one too.
#[derive(Clone, Debug)]
pub struct SharedNames(Arc<NameTable>);

impl SharedNames {
    pub fn add_aliases(&mut self, aliases: impl IntoIterator<Item = (Vec<u16>, usize)>) {
        Arc::make_mut(&mut self.0).add_aliases(aliases);
    }
}

impl Default for SharedNames {
    fn default() -> Self {
        static NONE: LazyLock<Arc<NameTable>> = LazyLock::new(Arc::default);
        Self(NONE.clone())
    }
}

impl From<NameTable> for SharedNames {
    fn from(table: NameTable) -> Self {
        Self(Arc::new(table))
    }
}

impl Deref for SharedNames {
    type Target = NameTable;

    fn deref(&self) -> &NameTable {
        &self.0
    }
}

/// Among this few names, comparing with each is faster than hashing.
const FEW_NAMES: usize = 32;
/// With this many names of the same letters, only an exact one is found.
const MAX_ALIKE: usize = 8;

fn hash(name: &[u16]) -> u32 {
    letters(name).fold(0, |hash: u32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}

/// A name's place in [`NameTable::lengths`]. `\` shares that of `_`.
#[inline]
fn initial(name: &[u16]) -> usize {
    name.first().map_or(0, |&unit| usize::from(if unit == BACKSLASH { UNDERSCORE } else { fold(unit) }) % 32)
}

impl NameTable {
    pub fn new(names: &[&[u16]]) -> Self {
        let units = Vec::with_capacity(names.iter().map(|name| name.len()).sum());
        let mut table = Self { units, spellings: Vec::with_capacity(names.len()), ..Self::default() };
        for name in names {
            table.push(|units| units.extend_from_slice(name));
        }
        table.index_from(0);
        table
    }

    pub fn of_strings(names: &[&str]) -> Self {
        let units = Vec::with_capacity(names.iter().map(|name| name.len()).sum());
        let mut table = Self { units, spellings: Vec::with_capacity(names.len()), ..Self::default() };
        for name in names {
            table.push(|units| units.extend(name.encode_utf16()));
        }
        table.index_from(0);
        table
    }

    fn push(&mut self, write: impl FnOnce(&mut Vec<u16>)) {
        let start = self.units.len();
        write(&mut self.units);
        self.spellings.push(Span::new(start, self.units.len()));
    }

    /// Lets each alias find the name at its index.
    pub fn add_aliases(&mut self, aliases: impl IntoIterator<Item = (Vec<u16>, usize)>) {
        let first = self.spellings.len();
        for (alias, meaning) in aliases {
            self.push(|units| units.extend_from_slice(&alias));
            self.meanings.push(meaning);
        }
        if self.spellings.len() > first {
            self.index_from(first);
        }
    }

    fn index_from(&mut self, first: usize) {
        self.hashes.reserve_exact(self.spellings.len() - first);
        for (index, span) in self.spellings.iter().enumerate().skip(first) {
            let name = &self.units[span.range()];
            self.hashes.push((hash(name), index as u32));
            // Between two words there may be nothing, `_` or `\_`.
            let signs = name.iter().filter(|&&unit| matches!(unit, 0x2D | UNDERSCORE | BACKSLASH)).count();
            let humps = name.iter().filter(|unit| (0x30..=0x5A).contains(*unit)).count();
            let lengths = u32::MAX >> (31 - (2 * (signs + humps)).min(31));
            self.lengths[initial(name)] |= lengths.rotate_left((name.len() - signs) as u32 % 32);
        }
        let name = |index: u32| &self.units[self.spellings[index as usize].range()];
        self.hashes.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| name(a.1).cmp(name(b.1))));
    }

    pub fn has_aliases(&self) -> bool {
        !self.meanings.is_empty()
    }

    fn count(&self) -> usize {
        self.spellings.len() - self.meanings.len()
    }

    pub fn names(&self) -> impl Iterator<Item = &[u16]> {
        self.spellings().take(self.count())
    }

    /// The names and their aliases.
    pub fn spellings(&self) -> impl Iterator<Item = &[u16]> {
        self.spellings.iter().map(|span| &self.units[span.range()])
    }

    pub fn name(&self, index: usize) -> &[u16] {
        &self.units[self.spellings[index].range()]
    }

    /// The exact match, or else the only one that is the [`same_name`].
    #[inline]
    pub fn find(&self, written: &[u16]) -> Option<usize> {
        if !self.may_have(written) {
            return None;
        }
        let few = if self.count() <= FEW_NAMES { &self.spellings[..self.count()] } else { &[] };
        few.iter().position(|span| self.units[span.range()] == *written).or_else(|| self.find_by_hash(written))
    }

    pub fn find_exact(&self, written: &[u16]) -> Option<usize> {
        self.find(written).filter(|&index| self.name(index) == written)
    }

    /// Whether `written` is the same name as any here, even as several.
    #[inline]
    pub fn has_any(&self, written: &[u16]) -> bool {
        self.may_have(written) && self.around(written).any(|index| same_name(self.name(index), written))
    }

    #[inline]
    fn may_have(&self, written: &[u16]) -> bool {
        self.lengths[initial(written)] & 1 << (written.len() % 32) != 0
    }

    /// The spellings with the hash of `written`. Of very many, those that sort next to it.
    fn around(&self, written: &[u16]) -> impl Iterator<Item = usize> + Clone {
        let wanted = hash(written);
        let is_before =
            |&(hash, index): &(u32, u32)| hash < wanted || hash == wanted && self.name(index as usize) < written;
        let (before, after) = self.hashes.split_at(self.hashes.partition_point(is_before));
        let is_alike = move |entry: &&(u32, u32)| entry.0 == wanted;
        let before = before.iter().rev().take(MAX_ALIKE).take_while(is_alike);
        after.iter().take(MAX_ALIKE).take_while(is_alike).chain(before).map(|entry| entry.1 as usize)
    }

    fn find_by_hash(&self, written: &[u16]) -> Option<usize> {
        let alike = self.around(written);
        let meaning = |index: usize| index.checked_sub(self.count()).map_or(index, |alias| self.meanings[alias]);
        if let Some(exact) = alike.clone().find(|&index| self.name(index) == written) {
            return Some(meaning(exact));
        }
        if alike.clone().count() >= MAX_ALIKE {
            return None;
        }
        let fits = alike.filter(|&index| same_name(self.name(index), written));
        // `File_Path` is `file_path`, even beside `filePath`.
        let is_close = |&index: &usize| self.name(index).len() == written.len();
        let has_close = fits.clone().any(|index| is_close(&index));
        let mut meanings = fits.filter(|index| !has_close || is_close(index)).map(meaning);
        meanings.next().filter(|&first| meanings.all(|other| other == first))
    }
}
