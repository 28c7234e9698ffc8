//! Reads the markup around a tool's name word by word, whatever the format.

use crate::scan::{END, Scan, Source, Span, is_name_unit};
use crate::vocabulary::CALL_WORDS;

/// The markup before a name, and that after it, is at most this long.
pub(super) const MAX_MARKUP: usize = 96;
/// Words that formats put around a name, besides those that say "call".
const MARKUP_WORDS: &[&str] =
    &["func", "name", "arg", "kwarg", "param", "input", "json", "invoke", "recipient", "payload", "api", "using"];
/// A document about tools has the heading "Tool" too, but not "Tool call" or "Action".
const DEED_WORDS: &[&str] = &["call", "action", "invoke"];

#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own about the words so far")]
pub(super) struct Words<'a> {
    source: &'a Source<'a>,
    pub at: usize,
    pub end: usize,
    /// Inside `<…>` or `[…]`, any word is markup.
    pub in_brackets: bool,
    /// Whether a word has said that this is a call's markup.
    pub says_call: bool,
    /// Whether one has said that the call is being made.
    pub says_deed: bool,
    /// Markdown's `#` or `*` has come, as it does in documents about tools.
    pub is_decorated: bool,
}

impl<'a> Words<'a> {
    pub fn new(source: &'a Source<'a>, at: usize) -> Self {
        let end = at + MAX_MARKUP;
        Self { source, at, end, in_brackets: false, says_call: false, says_deed: false, is_decorated: false }
    }

    /// The next word, unless one of the `stops` or the end comes first.
    pub fn next(&mut self, stops: &[u8]) -> Scan<Option<Span>> {
        let is_word = |unit| unit != u16::from(b':') && (is_name_unit(unit) || unit == u16::from(b'\\'));
        while self.at < self.end {
            let byte = self.source.peek(self.at)?;
            if byte == END || !byte.is_ascii_alphanumeric() && stops.contains(&byte) {
                break;
            }
            if is_word(self.source.unit(self.at)?) {
                let start = self.at;
                self.at = self.source.up_to(self.end + 64).skip(start, is_word)?;
                // A backslash is part of `read\_file`, but not of `\<read_file\>`.
                let end = self.at - usize::from(self.source.shadow()[self.at - 1] == b'\\');
                if end > start {
                    return Ok(Some(Span::new(start, end)));
                }
                continue;
            }
            self.in_brackets = matches!(byte, b'<' | b'[') || self.in_brackets && !matches!(byte, b'>' | b']');
            self.is_decorated |= matches!(byte, b'#' | b'*');
            self.at += 1;
        }
        Ok(None)
    }

    pub fn is_markup(&mut self, word: Span) -> bool {
        let (before, after) = (&self.source.shadow()[..word.start()], self.source.peek(word.end()));
        // `<|open|>call` or `]<]vendor[>[`
        let is_in_token = before.ends_with(b"|>") || before.ends_with(b"]") && after == Ok(b'[');
        let word = self.source.bytes(word);
        let says_call = word.len() >= 3 && (has_part(word, CALL_WORDS) || has_part(word, MARKUP_WORDS));
        self.says_call |= says_call;
        self.says_deed |= says_call && has_part(word, DEED_WORDS);
        says_call
            || is_in_token
            || self.in_brackets
            || word.iter().all(u8::is_ascii_digit)
            || matches!(word, b"lt" | b"gt" | b"quot")
    }

    /// The sign after `word`, past spaces and quotes.
    pub fn sign_after(&self, word: Span) -> Scan<u8> {
        self.source.peek_sign(self.source.skip(word.end(), |unit| matches!(unit, 0x20 | 0x22 | 0x5C))?)
    }

    /// `工具：` may well say "tool", but we cannot tell.
    pub fn is_foreign_label(&self, word: Span) -> Scan<bool> {
        Ok(word.len() <= 16 && !self.source.bytes(word).is_ascii() && self.sign_after(word)? == b':')
    }
}

/// Whether `word`, or a part of it, starts with one of `stems`: `tool_calls` and `useTool` do, but not `Basically`.
fn has_part(word: &[u8], stems: &[&str]) -> bool {
    let starts_part = |&at: &usize| at == 0 || !word[at - 1].is_ascii_alphabetic() || word[at].is_ascii_uppercase();
    let is_at = |at: usize, stem: &str| {
        word.get(at..at + stem.len()).is_some_and(|part| part.eq_ignore_ascii_case(stem.as_bytes()))
    };
    (0..word.len()).filter(starts_part).any(|at| stems.iter().any(|stem| is_at(at, stem)))
}
