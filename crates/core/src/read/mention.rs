//! Whether markup is only mentioned. The rule: an opening that has no argument of its own, and shares its line with
//! prose, is a word in a sentence. `Use <read_file> for that.` calls nothing.

use super::{Context, Origin};
use crate::dialect::JsonOpening;
use crate::scan::json::Grammar;
use crate::scan::{END, Scan, Source, Span, WIDE, is_name_unit, is_space};

const MAX_ARGUMENT: usize = 64;

/// Which sides of an opening have prose on its line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prose {
    pub before: bool,
    pub after: bool,
}

impl Prose {
    pub const NONE: Self = Self { before: false, after: false };

    /// Around the opening that starts at `origin` and ends at `end`.
    pub fn around(cx: &Context, origin: &Origin, end: usize) -> Scan<Self> {
        let source = cx.source;
        // A sentence goes on with a space, or with punctuation and a space.
        let after_sign = end + usize::from(b",.:;!?)".contains(&source.peek(end)?));
        let next = source.skip_indent(after_sign)?;
        let after = if matches!(source.peek(next)?, b'\n' | END) { after_sign > end } else { next > after_sign };
        Ok(Self { before: origin.in_sentence, after })
    }

    /// Whether the opening is a mention, when `rest` follows it and holds no argument. On one side only, prose does not
    /// settle that in a reply that was cut on the same line: `rest` may be the start of a value.
    pub fn makes_mention(self, cx: &Context, rest: Span) -> bool {
        let is_cut_here =
            cx.is_cut() && rest.end() == cx.source.len() && cx.source.is_one_line(cx.source.trim_end(rest));
        self.before && self.after || (self.before || self.after) && !is_cut_here
    }
}

/// How a marker stands among the words of its line.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub struct Wording {
    /// A sentence has begun before it, and not ended.
    pub has_begun: bool,
    /// A space or a quote stands before it, as before a word.
    pub is_set_off: bool,
    /// A sentence goes on after it.
    pub goes_on: bool,
    /// Only markup or the end of the reply follows it.
    pub ends_prose: bool,
}

impl Wording {
    /// `prose_end` is where the last prose on the marker's line ends.
    pub fn of(source: &Source, marker: Span, prose_end: Option<usize>) -> Scan<Self> {
        let before = source.units(Span::new(0, marker.start())).last().copied();
        let is_set_off =
            before.is_none_or(|unit| is_space(unit) || matches!(unit, 0x22 | 0x27 | 0x28 | 0x2A | 0x201C | 0x300C));
        let is_adjacent = |end| source.trim_end(Span::new(0, marker.start())).end() == end;
        let has_begun = prose_end.is_some_and(|end| is_adjacent(end) && !ends_sentence(source, end));
        if !has_begun && !is_set_off {
            return Ok(Self { has_begun, is_set_off, goes_on: false, ends_prose: false });
        }
        let next = source.skip_space(marker.end())?;
        let sign = source.peek(next)?;
        let is_word = sign == WIDE || next > marker.end() && (sign.is_ascii_lowercase() || b"(|-".contains(&sign));
        let goes_on = source.is_one_line(Span::new(marker.end(), next)) && is_word
            || next == marker.end() && b",.:;!?)\"'*".contains(&sign);
        Ok(Self { has_begun, is_set_off, goes_on, ends_prose: matches!(sign, END | b'<' | b'[' | b']' | b'{') })
    }

    /// Whether it is a word in the middle of a sentence.
    pub fn is_word(self) -> bool {
        self.has_begun && self.is_set_off && self.goes_on
    }
}

/// Whether a quote follows the marker, as in `stop = ["</tool_call>"]`. It is then part of a value, and closes nothing.
pub fn ends_string(source: &Source, marker: Span) -> Scan<bool> {
    Ok(matches!(source.peek(marker.end())?, b'"' | b'\'' | b'\\'))
}

/// Whether the prose that ends at `end` ends a sentence.
pub fn ends_sentence(source: &Source, end: usize) -> bool {
    let last = source.units(Span::new(0, end)).last().and_then(|&unit| char::from_u32(unit.into()));
    last.is_some_and(|sign| ".!?。！？…؟।".contains(sign))
}

/// Whether a Python call that nothing marks is code, as `read(fd, buf, n)` is, or the subject of a sentence.
pub(super) fn is_code(cx: &Context, call: &JsonOpening, starts_reply: bool) -> Scan<bool> {
    let source = cx.source;
    if call.grammar != Grammar::Python || starts_reply && source.peek(call.body)? == b'[' {
        return Ok(false);
    }
    let first = source.skip_space(source.skip(call.body, |unit| unit != u16::from(b'('))? + 1)?;
    let after = source
        .skip_space(source.skip(first, |unit| unit != u16::from(b':') && (is_name_unit(unit) || unit == 0x5C))?)?;
    if matches!(source.peek(after)?, b'=' | END) {
        return Ok(false);
    }
    if !b"\"'{[)0123456789".contains(&source.peek(first)?) {
        return Ok(true);
    }
    // `search("cats") finds them.`
    let near = source.up_to(first + MAX_ARGUMENT);
    let end = near.skip(first, |unit| unit != u16::from(b')'))?;
    Ok(source.peek(first)? != b')' && near.peek(end + 1)? == b' ' && near.peek(end + 2)?.is_ascii_lowercase())
}
