//! Skims prose for the offsets where markup can start.

use crate::dialect::Markers;
use crate::scan::Source;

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
        Self { starts, precedes }
    }

    /// The next such offset from `at`, or the end of the text so far.
    #[inline]
    pub fn next(&self, source: &Source, markers: &Markers, from: usize) -> usize {
        let (shadow, mut at) = (source.shadow(), from);
        let may_start = |before: u8, byte: u8| self.starts[usize::from(byte)] & self.precedes[usize::from(before)];
        let mut before = at.checked_sub(1).map_or(b'\n', |at| shadow[at]);
        while let Some(&byte) = shadow.get(at) {
            let kind = may_start(before, byte);
            if kind != 0 && (kind & IS_SYNTAX != 0 || markers.may_start_literal(source, at)) {
                return at;
            }
            if kind & IN_RECIPIENT != 0 && at >= from + 2 && may_start_recipient(source, at - 2) {
                return at - 2;
            }
            // Eight at a time, with one branch for them all.
            while let Some(block) = shadow[at..].first_chunk::<9>()
                && (0..8).fold(0, |found, index| found | may_start(block[index], block[index + 1])) == 0
            {
                at += 8;
            }
            (before, at) = (shadow[at], at + 1);
            while let Some(&byte) = shadow.get(at).filter(|&&byte| may_start(before, byte) == 0) {
                (before, at) = (byte, at + 1);
            }
        }
        // A stream must not show the `t` or the `to` before it knows what follows.
        let mut last_two = shadow.len().saturating_sub(2).max(from)..shadow.len();
        last_two.find(|&at| may_start_recipient(source, at)).unwrap_or(shadow.len())
    }
}

fn may_start_recipient(source: &Source, at: usize) -> bool {
    source.eat(at, "to=functions.") != Ok(None) && !source.shadow()[..at].last().is_some_and(u8::is_ascii_alphanumeric)
}
