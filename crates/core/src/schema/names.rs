//! Names match ignoring letter case and `_` versus `-`. A looser likeness only ever causes a retry or a hint.

fn fold(unit: u16) -> u16 {
    match u8::try_from(unit) {
        Ok(b'-') => b'_'.into(),
        Ok(byte) if byte.is_ascii() => byte.to_ascii_lowercase().into(),
        _ => char::from_u32(unit.into()).and_then(|c| u16::try_from(c.to_lowercase().next()?).ok()).unwrap_or(unit),
    }
}

pub fn same_name(a: &[u16], b: &[u16]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| a == b || fold(a) == fold(b))
}

/// Whether `written` could be a misspelt, clipped or lengthened `name`.
pub fn looks_like(written: &[u16], name: &[u16]) -> bool {
    if written.len() > name.len() + 16 {
        return false;
    }
    let letters =
        |name: &[u16]| -> Vec<u16> { name.iter().map(|&unit| fold(unit)).filter(|&unit| unit != 0x5F).collect() };
    let (written, name) = (letters(written), letters(name));
    let (short, long) = if written.len() <= name.len() { (&written, &name) } else { (&name, &written) };
    let is_part = short.len() >= 3 && (long.starts_with(short) || long.ends_with(short));
    let max_edits = if name.len() > 5 { 2 } else { 1 };
    // Each letter that only one has takes an edit. That rules out most names before the costly distance.
    let foreign = |a: &[u16], b: &[u16]| a.iter().filter(|letter| !b.contains(letter)).count();
    is_part
        || foreign(&written, &name).max(foreign(&name, &written)) <= max_edits
            && strsim::generic_damerau_levenshtein(&written, &name) <= max_edits
}

/// Finds a name among many in logarithmic time.
#[derive(Clone, Debug, Default)]
pub struct NameTable {
    names: Vec<Box<[u16]>>,
    /// Folded hashes with their indexes, sorted.
    hashes: Vec<(u32, u32)>,
    /// For each initial, a bit for each length that occurs. It rules most other names out at once.
    lengths: [u32; 32],
}

/// Among this few names, comparing with each is faster than hashing.
const FEW_NAMES: usize = 8;

/// Cheaper than `fold` for ASCII, and it tells no two units apart that `fold` joins.
#[inline]
fn rough_fold(unit: u16) -> u16 {
    match if unit < 0x80 { unit } else { fold(unit) } {
        0x2D => 0x7F,
        unit => unit | 0x20,
    }
}

fn hash(name: &[u16]) -> u32 {
    name.iter().fold(0, |hash: u32, &unit| hash.rotate_left(5) ^ u32::from(rough_fold(unit)))
}

/// A name's place and bit in [`NameTable::lengths`].
#[inline]
fn outline(name: &[u16]) -> (usize, u32) {
    (name.first().map_or(0, |&initial| usize::from(rough_fold(initial)) % 32), 1 << (name.len() % 32))
}

impl NameTable {
    pub fn new(names: impl IntoIterator<Item = impl Into<Box<[u16]>>>) -> Self {
        let names: Vec<Box<[u16]>> = names.into_iter().map(Into::into).collect();
        let mut hashes: Vec<_> = names.iter().map(|name| hash(name)).zip(0..).collect();
        hashes.sort_unstable();
        let mut lengths = [0; 32];
        for (initial, length) in names.iter().map(|name| outline(name)) {
            lengths[initial] |= length;
        }
        Self { names, hashes, lengths }
    }

    pub fn names(&self) -> impl Iterator<Item = &[u16]> {
        self.names.iter().map(AsRef::as_ref)
    }

    pub fn name(&self, index: usize) -> &[u16] {
        &self.names[index]
    }

    /// The exact match, or else the only one that differs in case or in `_` versus `-`.
    #[inline]
    pub fn find(&self, written: &[u16]) -> Option<usize> {
        let (initial, length) = outline(written);
        if self.lengths[initial] & length == 0 {
            return None;
        }
        let few = if self.names.len() <= FEW_NAMES { self.names.as_slice() } else { &[] };
        few.iter().position(|name| **name == *written).or_else(|| self.find_by_hash(written))
    }

    pub fn find_exact(&self, written: &[u16]) -> Option<usize> {
        self.find(written).filter(|&index| self.name(index) == written)
    }

    fn find_by_hash(&self, written: &[u16]) -> Option<usize> {
        let wanted = hash(written);
        let first = self.hashes.partition_point(|&(hash, _)| hash < wanted);
        let (mut found, mut count) = (None, 0);
        for &(_, index) in self.hashes[first..].iter().take_while(|&&(hash, _)| hash == wanted) {
            let name = self.name(index as usize);
            if name == written {
                return Some(index as usize);
            }
            if same_name(name, written) {
                (found, count) = (Some(index as usize), count + 1);
            }
        }
        found.filter(|_| count == 1)
    }
}
