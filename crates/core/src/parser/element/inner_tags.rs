//! Tells the tags inside a value from the code and prose that only look like them.

use crate::scan::{END, Head, Scan, Source, Span};

/// Moves `at` past whole blocks in which no tag's name could start with `initial`.
///
/// Code has a `<` on most lines. The test has no branches, so it is vectorised, and beats stopping at each.
#[expect(clippy::needless_bitwise_bool, reason = "a lazy operator is a branch")]
pub(super) fn skip_other_tags(shadow: &[u8], mut at: usize, initial: u8) -> usize {
    const BLOCK: usize = 32;
    let is_other = |byte: u8| ((byte | 0x20).wrapping_sub(b'a') < 26) & (byte | 0x20 != initial | 0x20);
    while let Some(block) = shadow[at..].first_chunk::<{ BLOCK + 2 }>() {
        let may_be_own = |index: usize| {
            let (sign, first, second) = (block[index], block[index + 1], block[index + 2]);
            (sign == b'<') & !is_other(first) & !(((first == b' ') | (first == b'/')) & is_other(second))
        };
        if (0..BLOCK).fold(false, |found, index| found | may_be_own(index)) {
            break;
        }
        at += BLOCK;
    }
    at
}

/// Whether this opens an element although the lexer cannot read it, as `<parameter=city>` and `<content {...props}>` do.
pub(super) fn is_odd_opener(source: &Source, head: Head) -> Scan<bool> {
    const MAX_LENGTH: usize = 512;
    let near = source.up_to(head.start + MAX_LENGTH);
    let mut at = head.name.end();
    if head.closing || head.spaced || !(near.peek(at)? == b'=' || near.peek(at)?.is_ascii_whitespace()) {
        return Ok(false);
    }
    loop {
        at = near.skip(at, |unit| !matches!(unit, 0x3C | 0x3E))?;
        match (near.shadow()[at - 1], near.peek(at)?) {
            // An arrow function in an attribute.
            (b'=', b'>') => at += 1,
            (before, sign) => return Ok(sign == b'>' && before != b'/'),
        }
    }
}

/// Whether the tag stands inside a line of text: after a space or a quote, or between two equal signs.
pub(super) fn is_quoted(source: &Source, tag: Span) -> Scan<bool> {
    let (before, after) = (source.shadow()[tag.start() - 1], source.peek(tag.end())?);
    let goes_on = !matches!(source.peek(source.skip_indent(tag.end())?)?, b'\n' | b'<' | END);
    Ok(goes_on && !after.is_ascii_alphanumeric() && (b"\"'` /(|".contains(&before) || before == after))
}
