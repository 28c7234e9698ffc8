//! A looser likeness of names than [`same_name`](super::same_name). It only ever causes a retry or a hint.

use super::names::{NameTable, letters};

/// Among more names than this, only the neighbours of a written one are compared with it.
const FEW_NAMES: usize = 24;
const NEIGHBOURS: usize = 4;
/// What is this much longer than a name is not that name.
const MAX_ADDED: usize = 16;

/// Whether `written` could be a misspelt, clipped or lengthened `name`.
pub fn looks_like(written: &[u16], name: &[u16]) -> bool {
    written.len() <= name.len() + MAX_ADDED
        && resembles(&letters(written).collect::<Vec<_>>(), &letters(name).collect::<Vec<_>>())
}

fn resembles(written: &[u16], name: &[u16]) -> bool {
    let (short, long) = if written.len() <= name.len() { (written, name) } else { (name, written) };
    let is_part = short.len() >= 3 && (long.starts_with(short) || long.ends_with(short));
    is_part && written.len() <= name.len() + MAX_ADDED || is_within(written, name, if name.len() > 5 { 2 } else { 1 })
}

/// Whether this many letters added, dropped, changed or swapped make `b` of `a`.
fn is_within(a: &[u16], b: &[u16], edits: usize) -> bool {
    // Most names are told apart by their lengths or their letters, at a fraction of the cost.
    let letters = |name: &[u16]| name.iter().fold(0_u128, |set, unit| set | 1 << (unit % 128));
    let differ_little = |a: u128, b: u128| (a & !b).count_ones().max((b & !a).count_ones()) as usize <= edits;
    a.len().abs_diff(b.len()) <= edits
        && differ_little(letters(a), letters(b))
        && strsim::generic_damerau_levenshtein(a, b) <= edits
}

/// Finds the names that a written one looks like, in logarithmic time.
#[derive(Clone, Debug)]
pub struct Lookalikes {
    letters: Vec<Vec<u16>>,
    /// The indexes in alphabetical order, and in that of the names read backwards. A slip leaves a name's start or
    /// its end alone, so it stays near its name in one of the two.
    by_start: Vec<usize>,
    by_end: Vec<usize>,
}

impl Lookalikes {
    pub fn new(names: &NameTable) -> Self {
        let letters: Vec<Vec<u16>> = names.names().map(|name| letters(name).collect()).collect();
        let mut by_start: Vec<usize> = (0..letters.len()).collect();
        let mut by_end = by_start.clone();
        by_start.sort_unstable_by(|&a, &b| letters[a].cmp(&letters[b]));
        by_end.sort_unstable_by(|&a, &b| letters[a].iter().rev().cmp(letters[b].iter().rev()));
        Self { letters, by_start, by_end }
    }

    /// The first name that `written` looks like, of those that `counts`.
    pub fn find(&self, written: &[u16], counts: impl Fn(usize) -> bool) -> Option<usize> {
        let written: Vec<u16> = letters(written).collect();
        let is_meant = |&index: &usize| resembles(&written, &self.letters[index]) && counts(index);
        if self.letters.len() <= FEW_NAMES {
            return (0..self.letters.len()).find(is_meant);
        }
        let start = self.by_start.partition_point(|&index| self.letters[index] < written);
        let end = self.by_end.partition_point(|&index| self.letters[index].iter().rev().lt(written.iter().rev()));
        let around = |place: usize| place.saturating_sub(NEIGHBOURS)..self.letters.len().min(place + NEIGHBOURS);
        self.by_start[around(start)].iter().chain(&self.by_end[around(end)]).copied().find(is_meant)
    }
}
