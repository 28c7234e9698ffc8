//! What stands for a value in an example: `__FILL_IN_path__`. Small models copy placeholders, so a value that is one
//! is refused, and so is a value that holds the one of its own argument.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::scan::{Source, Span, Value, utf16};

/// It has no `<`, `{` or `[`, so it reads the same in every dialect and escaped.
const MARK: &str = "FILL_IN_";
/// A longer name is not shown in an example.
pub const MAX_NAME: usize = 64;

fn shown_name(name: &[u16]) -> Cow<'_, [u16]> {
    if name.is_empty() || name.len() > MAX_NAME { utf16("value").into() } else { name.into() }
}

pub fn placeholder(name: &[u16]) -> Value {
    let name = shown_name(name);
    let mut text = Vec::with_capacity(MARK.len() + name.len() + 4);
    text.extend("__".bytes().chain(MARK.bytes()).map(u16::from).chain(name.iter().copied()).chain([0x5F; 2]));
    Value::String(text.into())
}

/// Where the first placeholder in `span` may start. Most calls have none, and one search says so.
pub fn find_placeholder(source: &Source, span: Span) -> Option<usize> {
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(MARK));
    FINDER.find(source.bytes(span)).map(|index| span.start() + index)
}

/// Whether `text` holds the placeholder of the argument `name`: `src/__FILL_IN_path__`.
pub fn holds_own_placeholder(text: &[u16], name: &[u16]) -> bool {
    let own = format!("{MARK}{}", String::from_utf16_lossy(&shown_name(name)));
    let text = String::from_utf16_lossy(text);
    text.match_indices(&own).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + own.len()..]);
        let goes_on = after.strip_prefix('_').unwrap_or(after).starts_with(char::is_alphanumeric);
        after.starts_with("__") || before.ends_with("__") && !goes_on
    })
}

/// Whether `text` is a placeholder exactly as an example writes one.
pub fn is_exact_placeholder(text: &[u16]) -> bool {
    matches!(text, [0x5F, 0x5F, .., 0x5F, 0x5F]) && is_placeholder(text, &[])
}

/// Whether `text` is nothing but a placeholder, even one that Markdown or the model has damaged: `**FILL_IN_path**`,
/// `\_\_FILL\_IN\_path`. Without the underscores around it, it must bear `name`, since `FILL_IN_FORM` is a fair value.
#[inline]
pub fn is_placeholder(text: &[u16], name: &[u16]) -> bool {
    let is_sign = |unit: &&u16| u8::try_from(**unit).is_ok_and(|byte| !byte.is_ascii_alphanumeric());
    text.len() <= 2 * MAX_NAME
        && text.iter().find(|unit| !is_sign(unit)).is_some_and(|&initial| initial | 0x20 == u16::from(b'f'))
        && spells_placeholder(text, name)
}

#[inline(never)]
fn spells_placeholder(text: &[u16], name: &[u16]) -> bool {
    let text = String::from_utf16_lossy(text).replace('\\', "");
    let is_wrapping = |c: char| c.is_whitespace() || "\"'`*<>[]{}().".contains(c);
    let word = text.trim_matches(is_wrapping);
    let core = word.trim_matches('_');
    let Some((mark, rest)) = core.split_at_checked(MARK.len() - 1) else { return false };
    let own = String::from_utf16_lossy(&shown_name(name));
    let is_own = rest.strip_prefix(['_', ' ']).is_some_and(|rest| rest.eq_ignore_ascii_case(own.trim_matches('_')));
    let is_name = |rest: &str| rest.chars().all(|c| c.is_alphanumeric() || "_-.$".contains(c));
    let is_marked = word.starts_with("__") || word.ends_with("__");
    if mark.replace(' ', "_") == MARK.trim_end_matches('_') {
        is_own || is_marked && (rest.is_empty() || rest.strip_prefix('_').is_some_and(is_name))
    } else {
        is_own && is_marked && mark.eq_ignore_ascii_case(MARK.trim_end_matches('_'))
    }
}
