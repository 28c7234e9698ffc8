//! Rule 5. The whitespace around a value in tags: which of it is layout, and which is the value's own.

use super::{Source, Span};

impl Source<'_> {
    /// `span` without one leading line break.
    pub fn strip_leading_break(&self, span: Span) -> Option<Span> {
        let length = match self.bytes(span) {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => return None,
        };
        Some(Span::new(span.start() + length, span.end()))
    }

    /// `span` without one trailing line break and the indent after it.
    pub fn strip_trailing_break(&self, span: Span) -> Option<Span> {
        let bytes = self.bytes(span);
        let unindented = &bytes[..=bytes.iter().rposition(|byte| !matches!(byte, b' ' | b'\t'))?];
        let line = unindented.strip_suffix(b"\n")?;
        Some(Span::new(span.start(), span.start() + line.strip_suffix(b"\r").unwrap_or(line).len()))
    }

    pub fn is_one_line(&self, span: Span) -> bool {
        memchr::memchr(b'\n', self.bytes(span)).is_none()
    }

    /// Plain XML tags: a break goes at each end, and a value of one line is trimmed.
    pub fn unpad_xml(&self, span: Span) -> Span {
        let span = self.strip_leading_break(span).unwrap_or(span);
        let span = self.strip_trailing_break(span).unwrap_or(span);
        if self.is_one_line(span) { self.trim(span) } else { span }
    }

    /// The value in plain XML tags. A verbatim one is read as in the models' own dialects.
    pub fn unpad(&self, span: Span, is_verbatim: bool) -> Span {
        if is_verbatim { self.unpad_exact(span) } else { self.unpad_xml(span) }
    }

    /// The models' own dialects: the breaks go only as a pair, and nothing is trimmed.
    pub fn unpad_exact(&self, span: Span) -> Span {
        let Some(inner) = self.strip_leading_break(span) else { return span };
        let only_indent = self.bytes(inner).iter().all(|byte| matches!(byte, b' ' | b'\t'));
        self.strip_trailing_break(inner).unwrap_or(if only_indent { Span::at(inner.start()) } else { inner })
    }
}
