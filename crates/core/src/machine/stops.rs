//! Skims prose for the offsets where markup can start.

use wide::{CmpEq, CmpGt, CmpLt, i8x16};

use crate::dialect::Markers;
use crate::scan::{Scan, Source};

const LANES: usize = 16;
const ANYWHERE: u8 = 1;
/// A marker that starts with a small letter: only after punctuation, or where a line starts.
const AFTER_SIGN: u8 = 2;
/// One that starts with a capital: after a space too.
const AFTER_SPACE: u8 = 4;
const IS_SYNTAX: u8 = 8;
/// The `=` of `to=functions.`, which is a marker anywhere. Prose has far fewer of those than of words with a `t`.
const IN_RECIPIENT: u8 = 16;
/// The bytes that matter whether or not a marker starts with them.
const SYNTAX: &[u8] = b"<{}[`~\n";

#[derive(Clone, Debug)]
pub struct Stops {
    /// For each shadow byte, where it may start markup.
    starts: [u8; 256],
    /// For each shadow byte, what may start after it.
    precedes: [u8; 256],
    /// A bit for each lane, if a user's marker starts with a byte that [`conspicuous`] passes over.
    always: u32,
}

impl Stops {
    pub fn new(markers: &Markers) -> Self {
        let (mut starts, mut precedes) = ([0; 256], [ANYWHERE | IS_SYNTAX; 256]);
        for (first, is_phrase) in markers.literal_starts() {
            starts[usize::from(first)] |= if !is_phrase {
                ANYWHERE
            } else if first.is_ascii_uppercase() {
                AFTER_SPACE
            } else {
                AFTER_SIGN
            };
        }
        for &byte in SYNTAX {
            starts[usize::from(byte)] |= IS_SYNTAX;
        }
        b"\n.!?:;)]}>\"`|".iter().for_each(|&byte| precedes[usize::from(byte)] |= AFTER_SIGN | AFTER_SPACE);
        precedes[usize::from(b' ')] |= AFTER_SPACE;
        starts[usize::from(b'=')] |= IN_RECIPIENT;
        precedes[usize::from(b'o')] |= IN_RECIPIENT;
        let is_overlooked = |&byte: &u8| conspicuous(b'a', [byte; LANES]) & 1 == 0;
        let has_quiet_marker = markers.literal_starts().any(|(first, is_phrase)| !is_phrase && is_overlooked(&first));
        Self { starts, precedes, always: if has_quiet_marker { (1 << LANES) - 1 } else { 0 } }
    }

    /// The next such offset from `at`, or the end of the text so far.
    #[inline]
    pub fn next(&self, source: &Source, markers: &Markers, from: usize) -> usize {
        // A stream must not show the `t` or the `to` before it knows what follows.
        let mut last_two = source.len().saturating_sub(2).max(from)..source.len();
        let found = self.find(source, markers, from, |_| true);
        found.or_else(|| last_two.find(|&at| may_start_recipient(source, at))).unwrap_or(source.len())
    }

    /// The first such offset from `from` that `is_wanted`.
    #[inline]
    pub fn find(
        &self,
        source: &Source,
        markers: &Markers,
        from: usize,
        mut is_wanted: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let shadow = source.shadow();
        let before = |at: usize| at.checked_sub(1).map_or(b'\n', |at| shadow[at]);
        let mut start = from;
        while start < shadow.len() {
            let mut lanes = match shadow[start..].first_chunk() {
                Some(&block) => conspicuous(before(start), block) | self.always,
                None => (1 << (shadow.len() - start)) - 1,
            };
            while lanes != 0 {
                let at = start + lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let kind = self.starts[usize::from(shadow[at])] & self.precedes[usize::from(before(at))];
                let stop = match kind {
                    0 => continue,
                    _ if kind & IS_SYNTAX != 0 || markers.may_start_literal(source, at) => at,
                    _ if kind & IN_RECIPIENT != 0 && at >= from + 2 && may_start_recipient(source, at - 2) => at - 2,
                    _ => continue,
                };
                if is_wanted(stop) {
                    return Some(stop);
                }
            }
            start += LANES;
        }
        None
    }
}

/// A bit for each byte but those that most prose is made of: digits, common punctuation, and small letters inside
/// a word or after a space. `before` stands before the block.
#[inline]
fn conspicuous(before: u8, block: [u8; LANES]) -> u32 {
    // As a signed byte, the shadow of all that is not ASCII lies below every range.
    let bytes = i8x16::new(block.map(u8::cast_signed));
    let splat = |byte: u8| i8x16::splat(byte.cast_signed());
    let within =
        |low: u8, high: u8| (bytes.cmp_gt(splat(low - 1)) & bytes.cmp_lt(splat(high + 1))).move_mask().cast_unsigned();
    let (letters, spaces) = (within(b'a', b'z'), bytes.cmp_eq(splat(b' ')).move_mask().cast_unsigned());
    let in_prose = (letters | spaces) << 1 | u32::from(before == b' ' || before.is_ascii_lowercase());
    !(within(b' ', b';') | letters & in_prose) & ((1 << LANES) - 1)
}

/// `to=functions.read` or `to=read<|`, as far as the text goes.
fn may_start_recipient(source: &Source, at: usize) -> bool {
    let is_recipient = || -> Scan<bool> {
        let Some(name) = source.eat(at, "to=")? else { return Ok(false) };
        Ok(source.eat(name, "functions.")?.is_some() || source.eat(source.word(name)?.end(), "<|")?.is_some())
    };
    !source.shadow()[..at].last().is_some_and(u8::is_ascii_alphanumeric) && is_recipient() != Ok(false)
}
