//! One quoted string, read as far as the text goes.

use super::path::{MAX_PATH, hides_path};
use super::word::{comment_end, is_word_unit};
use super::{Grammar, JsonError, JsonErrorKind, Liberty};
use crate::scan::{END, MAX_NAME, Scan, Source, Span, Text};

/// Stands for the quote where that is a token.
const TOKEN: u8 = 0;
/// How many units are looked at in one step.
const BLOCK: usize = 16;

/// What a string holds that, in some combination, gives it a second reading.
#[derive(Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
struct Seen {
    lone_backslash: bool,
    escaped_backslash: bool,
    /// `\b`, `\f`, `\n`, `\r` or `\t`.
    letter_escape: bool,
    /// One of those after a single letter and a colon.
    drive: bool,
    /// `\b` or `\f` that starts a word, as in the pattern `\bid` and in `\frac`. No text has those characters there.
    word_escape: bool,
    line_break: bool,
    /// `\/`, or `\u` for what is no printable character. Source code is full of these, and a model never adds them.
    code_escape: bool,
    escaped_apostrophe: bool,
}

impl Seen {
    #[inline]
    fn note_letter_escape(&mut self, before: &[u8]) {
        self.letter_escape = true;
        self.drive |= matches!(before, [.., before, _, b':'] if !before.is_ascii_alphanumeric());
    }
}

#[derive(Debug)]
pub(super) struct OpenString {
    start: usize,
    /// The first liberty that the string needed.
    pub liberty: Option<Liberty>,
    grammar: Grammar,
    quote: u8,
    /// 1, 2 for an escaped quote, 3 for triple quotes, or the length of a token.
    quote_len: usize,
    at: usize,
    /// The text so far, once an escape has made it differ from the source.
    decoded: Option<Vec<u16>>,
    bare_quotes: usize,
    seen: Seen,
    /// Python's `r"…"`.
    pub is_raw: bool,
}

impl OpenString {
    /// The string that starts at `start`, if one does.
    #[inline]
    pub fn starting(source: &Source, start: usize, grammar: Grammar) -> Scan<Option<Self>> {
        let (quote, quote_len) = match (source.peek(start)?, grammar) {
            (quote @ (b'"' | b'\''), _) => (quote, if is_triple(source, start, quote, grammar)? { 3 } else { 1 }),
            (_, Grammar::TokenQuoted(token)) if source.eat(start, token)?.is_some() => (TOKEN, token.len()),
            (b'\\', Grammar::Repairing) if source.peek(start + 1)? == b'"' => (b'\\', 2),
            // The text ends inside the token.
            (first, Grammar::TokenQuoted(token))
                if first != END && token.as_bytes().starts_with(&source.shadow()[start..]) =>
            {
                (TOKEN, source.len() - start)
            }
            _ => return Ok(None),
        };
        let liberty = match (quote, quote_len) {
            (TOKEN, _) | (b'"', 1) => None,
            (_, 1 | 2) => Some(Liberty::SingleQuotes),
            _ => Some(Liberty::TripleQuotes),
        };
        let (at, seen) = (start + quote_len, Seen::default());
        Ok(Some(Self {
            start,
            liberty,
            grammar,
            quote,
            quote_len,
            at,
            decoded: None,
            bare_quotes: 0,
            seen,
            is_raw: false,
        }))
    }

    pub fn position(&self) -> usize {
        self.at
    }

    pub fn so_far<'a>(&'a self, source: &Source<'a>) -> &'a [u16] {
        self.decoded.as_deref().unwrap_or_else(|| source.units(self.inside()))
    }

    fn inside(&self) -> Span {
        Span::new(self.start + self.quote_len, self.at)
    }

    /// The text and the span with its quotes. `closer` is the bracket around a string that may hold bare quotes.
    pub fn resume(&mut self, source: &Source, closer: Option<u8>) -> Scan<Result<(Text, Span), JsonError>> {
        if let (Grammar::TokenQuoted(token), TOKEN) = (self.grammar, self.quote) {
            return self.resume_to_token(source, token);
        }
        if self.quote == b'\\' {
            // `\"a.ts\"`. With another escape or quote inside, it is not clear how often that was escaped.
            self.at = source.skip(self.at, |unit| !matches!(unit, ..0x20 | 0x22 | 0x5C))?;
            let kind = if source.peek(self.at + 1)? == END { JsonErrorKind::Ended } else { JsonErrorKind::Unexpected };
            let error = JsonError { kind, span: Span::new(self.start, self.at) };
            return Ok(if source.eat(self.at, "\\\"")?.is_some() { self.finish() } else { Err(error) });
        }
        loop {
            if self.decoded.is_some() {
                self.decode_blocks(source);
            }
            let rest = &source.shadow()[self.at..];
            let plain = &rest[..memchr::memchr2(self.quote, b'\\', rest).unwrap_or(rest.len())];
            if plain.iter().fold(u8::MAX, |least, &byte| least.min(byte)) < b' ' {
                self.liberty.get_or_insert(Liberty::RawLineBreak);
                self.seen.line_break |= plain.contains(&b'\n');
            }
            self.keep(source, plain.len());
            let failure = match source.peek(self.at)? {
                END => Some(JsonErrorKind::Ended),
                b'\\' => self.escape(source)?,
                _ if self.ends_here(source, closer)? => return Ok(self.finish()),
                _ => self.bare_quote(source)?,
            };
            if let Some(kind) = failure {
                return Ok(Err(JsonError { kind, span: Span::new(self.start, (self.at + 1).min(source.len())) }));
            }
        }
    }

    /// Runs through plain text and the escapes that files are full of, and stops at anything else. A line is too
    /// short to pay for a search and a copy of its own, so this copies whole blocks and takes back what was too much.
    #[inline(never)]
    fn decode_blocks(&mut self, source: &Source) {
        let Some(kept) = self.decoded.as_mut().filter(|_| !self.is_raw) else { return };
        let (shadow, units, quote) = (source.shadow(), source.units(source.all()), self.quote);
        let (mut decoded, mut at) = (std::mem::take(kept), self.at);
        while let (Some(bytes), Some(block)) = (shadow[at..].first_chunk(), units[at..].first_chunk::<BLOCK>()) {
            decoded.extend_from_slice(block);
            let Some(plain) = first_special(bytes, quote) else {
                at += BLOCK;
                continue;
            };
            decoded.truncate(decoded.len() - BLOCK + plain);
            at += plain;
            let escaped = match shadow[at..] {
                [b'\\', b'n', ..] => b'\n',
                [b'\\', b't', ..] => b'\t',
                [b'\\', b'"', ..] => b'"',
                _ => break,
            };
            if escaped != b'"' {
                self.seen.note_letter_escape(&shadow[..at]);
            }
            decoded.push(escaped.into());
            at += 2;
        }
        (*kept, self.at) = (decoded, at);
    }

    /// Nothing is escaped here. The position stays before what may be the start of the token.
    fn resume_to_token(&mut self, source: &Source, token: &str) -> Scan<Result<(Text, Span), JsonError>> {
        if let Some(end) = source.find_literal(self.at, token) {
            self.at = end;
            return Ok(Ok((Text::Span(self.inside()), Span::new(self.start, end + token.len()))));
        }
        let rest = &source.shadow()[self.at..];
        let held = (1..token.len()).rev().find(|&length| rest.ends_with(&token.as_bytes()[..length]));
        self.at = source.len() - held.unwrap_or(0);
        source.at_end(Err(JsonError { kind: JsonErrorKind::Ended, span: Span::new(self.start, source.len()) }))
    }

    fn keep(&mut self, source: &Source, count: usize) {
        if let Some(decoded) = &mut self.decoded {
            decoded.extend_from_slice(source.units(Span::new(self.at, self.at + count)));
        }
        self.at += count;
    }

    fn finish(&mut self) -> Result<(Text, Span), JsonError> {
        let span = Span::new(self.start, self.at + self.quote_len);
        if let Some(kind) = self.decoded.as_deref().and_then(|decoded| self.second_reading(decoded)) {
            return Err(JsonError { kind, span });
        }
        if self.quote == b'"' && self.bare_quotes % 2 == 1 {
            return Err(JsonError { kind: JsonErrorKind::DoubtfulQuotes, span });
        }
        Ok((self.decoded.take().map_or(Text::Span(self.inside()), Text::from), span))
    }

    /// Why the escapes that gave `decoded` may have been meant as written.
    fn second_reading(&self, decoded: &[u16]) -> Option<JsonErrorKind> {
        let seen = &self.seen;
        let may_be_path = seen.drive || decoded.len() <= MAX_PATH;
        match () {
            () if seen.escaped_apostrophe => Some(JsonErrorKind::EscapedApostrophe),
            () if matches!(self.grammar, Grammar::Lenient | Grammar::Strict) => None,
            () if seen.line_break && seen.code_escape => Some(JsonErrorKind::MixedLineBreaks),
            () if seen.lone_backslash && (seen.letter_escape || seen.escaped_backslash) => {
                Some(JsonErrorKind::MixedBackslashes)
            }
            () if !seen.letter_escape => None,
            () if seen.line_break => Some(JsonErrorKind::MixedLineBreaks),
            () if may_be_path && hides_path(decoded) => Some(JsonErrorKind::UnescapedPath),
            () => (seen.word_escape && !seen.escaped_backslash).then_some(JsonErrorKind::WordEscape),
        }
    }

    fn escape(&mut self, source: &Source) -> Scan<Option<JsonErrorKind>> {
        let letter = source.peek(self.at + 1)?;
        let is_python = self.grammar == Grammar::Python;
        let escaped = match letter {
            END => {
                self.at += 1;
                return Ok(Some(JsonErrorKind::Ended));
            }
            _ if self.is_raw => {
                self.keep(source, 2);
                return Ok(None);
            }
            // Python has these escapes, but a model more often means `C:\apps`, `\1` or a shell's continued line.
            b'a' | b'v' | b'\n' | b'\r' if is_python => return Ok(Some(JsonErrorKind::MixedBackslashes)),
            b'0'..=b'7' if is_python => match digits(source, self.at + 1, 3, 8)? {
                Some(code) => Some((code, 4)),
                None => return Ok(Some(JsonErrorKind::MixedBackslashes)),
            },
            b'N' if is_python && source.peek(self.at + 2)? == b'{' => return Ok(Some(JsonErrorKind::Unexpected)),
            b'U' if is_python => digits(source, self.at + 2, 8, 16)?.map(|code| (code, 10)),
            b'"' | b'\\' => Some((letter.into(), 2)),
            b'/' if !is_python => Some((letter.into(), 2)),
            b'\'' if self.quote == b'\'' || is_python => Some((letter.into(), 2)),
            b'\'' if self.grammar != Grammar::Lenient => {
                self.seen.escaped_apostrophe = true;
                Some((letter.into(), 2))
            }
            b'b' => Some((0x08, 2)),
            b'f' => Some((0x0C, 2)),
            b'n' => Some((0x0A, 2)),
            b'r' => Some((0x0D, 2)),
            b't' => Some((0x09, 2)),
            b'u' => digits(source, self.at + 2, 4, 16)?.map(|code| (code, 6)),
            b'x' if is_python => digits(source, self.at + 2, 2, 16)?.map(|code| (code, 4)),
            _ => None,
        };
        let Some((code, length)) = escaped else {
            if self.grammar == Grammar::Lenient {
                return Ok(Some(JsonErrorKind::Unexpected));
            }
            self.seen.lone_backslash = true;
            self.liberty.get_or_insert(Liberty::LoneBackslash);
            self.keep(source, 1);
            return Ok(None);
        };
        if matches!(letter, b'b' | b'f') {
            let follows_sign = b" \"'(|^$=.".contains(&source.shadow()[self.at - 1]);
            // A page may start with a form feed and a capital.
            let is_letter = |byte: u8| byte.is_ascii_lowercase() || letter == b'b' && byte.is_ascii_uppercase();
            self.seen.word_escape |=
                follows_sign && is_letter(source.peek(self.at + 2)?) && is_letter(source.peek(self.at + 3)?);
        }
        if matches!(letter, b'b' | b'f' | b'n' | b'r' | b't') {
            self.seen.note_letter_escape(&source.shadow()[..self.at]);
        }
        self.seen.code_escape |= match (letter, code) {
            (b'/', _) | (b'u', ..0x20 | 0x7F..0xA1 | 0x2000..0x2010 | 0x2028..0x2030 | 0xFEFF | 0xFFF0..) => true,
            // Half of a pair.
            (b'u', 0xD800..0xDC00) => source.eat(self.at + length, "\\u")?.is_none(),
            _ => false,
        };
        self.seen.escaped_backslash |= letter == b'\\';
        let inside = self.inside();
        let decoded = self.decoded.get_or_insert_with(|| {
            // Up to the next quote is a fair guess at the length, and growing by steps would copy a file many times.
            let guess = source.find(inside.end(), self.quote).unwrap_or(inside.end()) - inside.start();
            let mut decoded = Vec::with_capacity(guess + BLOCK);
            decoded.extend_from_slice(source.units(inside));
            decoded
        });
        match (u16::try_from(code), char::from_u32(code)) {
            (Ok(unit), _) => decoded.push(unit),
            (_, Some(character)) => decoded.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            _ => return Ok(Some(JsonErrorKind::Unexpected)),
        }
        self.at += length;
        Ok(None)
    }

    /// Whether the quote at the position ends the string.
    fn ends_here(&self, source: &Source, closer: Option<u8>) -> Scan<bool> {
        if self.quote_len == 3 {
            return Ok(source.peek(self.at + 1)? == self.quote && source.peek(self.at + 2)? == self.quote);
        }
        if self.grammar == Grammar::Lenient && self.quote == b'\'' {
            let next = source.peek(source.skip_space(self.at + 1)?)?;
            return Ok(matches!(next, b',' | b':' | b'}' | b']' | END));
        }
        if self.grammar == Grammar::Python && self.quote == b'\'' {
            // In `'Let's go'`, Python could not go on after that quote.
            let follows_letter = source.shadow()[self.at - 1].is_ascii_alphabetic() && self.at > self.start + 1;
            return Ok(!follows_letter || !source.peek(self.at + 1)?.is_ascii_lowercase());
        }
        let Some(closer) = closer else { return Ok(true) };
        let next = source.skip_space(self.at + 1)?;
        let in_quotation = self.bare_quotes % 2 == 1;
        Ok(match source.peek(next)? {
            END => true,
            b',' => !in_quotation || closer != b'}' || starts_member(source, next + 1)?,
            b'}' | b']' => !in_quotation || source.peek(next)? == closer,
            b')' => !in_quotation && closer == b')',
            // In `href="//host"` and `"/*.js"`, no comment starts.
            b'/' | b'#' if next > self.at + 1 || source.eat(next, "// ")?.is_some() => {
                !in_quotation && comment_end(source, next, self.grammar)?.is_some()
            }
            b'<' => !in_quotation && (source.peek(next + 1)? == b'/' || source.bars(next + 1)?.is_some()),
            _ => false,
        })
    }

    /// Keeps a quote that does not end the string, unless it looks like the work of a lost comma or colon.
    fn bare_quote(&mut self, source: &Source) -> Scan<Option<JsonErrorKind>> {
        if self.quote_len == 1 {
            let after = source.skip_space(self.at + 1)?;
            let next = source.peek_sign(after)?;
            let opens_quotation = self.bare_quotes.is_multiple_of(2);
            // `"a"，"b"` or `"a"+"b"`
            let may_join = b",;.|/+\\".contains(&next) && !may_precede_string(&source.shadow()[..self.at]);
            if next == b':' || opens_quotation && (after > self.at + 1 || next == self.quote || may_join) {
                return Ok(Some(JsonErrorKind::DoubtfulQuotes));
            }
            let is_apostrophe =
                self.quote == b'\'' && is_word_unit(source.unit(self.at - 1)?) && next.is_ascii_lowercase();
            self.bare_quotes += usize::from(!is_apostrophe);
            self.liberty = Some(Liberty::BareQuote);
        }
        self.keep(source, 1);
        Ok(None)
    }
}

/// The place of the first `quote`, backslash or control character.
#[inline]
#[expect(clippy::needless_bitwise_bool, reason = "without branches, the compiler tests the block in one step")]
fn first_special(block: &[u8; BLOCK], quote: u8) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xFF;
    if !block.iter().fold(false, |found, &byte| found | (byte == quote) | (byte == b'\\') | (byte < b' ')) {
        return None;
    }
    // The top bit of the first byte that is below `limit`, and perhaps of later ones.
    let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word & (ONES << 7);
    block.as_chunks().0.iter().enumerate().find_map(|(index, &bytes)| {
        let word = u64::from_le_bytes(bytes);
        let marks = below(word ^ (ONES * u64::from(quote)), 1) | below(word ^ (ONES * 0x5C), 1) | below(word, 0x20);
        (marks != 0).then(|| index * 8 + marks.trailing_zeros() as usize / 8)
    })
}

/// Whether code could open a string after `before`, as after `split(`, `name +` and Python's `f`.
fn may_precede_string(before: &[u8]) -> bool {
    match before {
        [.., gap, b'b' | b'f' | b'r' | b'u'] => b" ([{=,".contains(gap),
        [.., last] => b" \t\n([{=,:+#".contains(last),
        [] => false,
    }
}

/// In JSON, four quotes are more likely a string that starts with a docstring.
#[inline]
fn is_triple(source: &Source, start: usize, quote: u8, grammar: Grammar) -> Scan<bool> {
    Ok(source.peek(start + 1)? == quote
        && grammar != Grammar::Lenient
        && source.peek(start + 2)? == quote
        && (grammar == Grammar::Python || source.peek(start + 3)? != quote))
}

/// Whether a key and its colon, or the end of the object, come next.
fn starts_member(source: &Source, at: usize) -> Scan<bool> {
    let near = source.up_to(at + MAX_NAME);
    let at = near.skip_space(at)?;
    let key_end = near.skip(at, |unit| is_word_unit(unit) || matches!(unit, 0x22 | 0x27))?;
    Ok(near.peek(at)? == b'}' || near.peek(near.skip_space(key_end)?)? == b':')
}

fn digits(source: &Source, at: usize, count: usize, radix: u32) -> Scan<Option<u32>> {
    let mut code = 0;
    for offset in at..at + count {
        let Some(digit) = char::from(source.peek(offset)?).to_digit(radix) else { return Ok(None) };
        code = code * radix + digit;
    }
    Ok(Some(code))
}
