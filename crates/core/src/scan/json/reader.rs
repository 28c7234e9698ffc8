use super::frame::{Frame, WITH_CHILD};
use super::string::OpenString;
use super::word::{bare_text, comment_end, continues_expression, is_one_string, python_fault, scalar, word_at};
use super::{Grammar, JsonError, JsonErrorKind, Liberty};
use crate::scan::{END, MAX_VALUES, MEMBER_WEIGHT, Member, Scan, Source, Span, Text, Value};

/// Liberties past this many are counted, not listed.
const MAX_LIBERTIES: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Expect {
    Value,
    /// An item, a key or the closer; `comma` is where the comma before it stands.
    Entry {
        comma: Option<usize>,
    },
    Colon,
    CommaOrCloser,
}

enum Step {
    Continue,
    Value(Value),
    Failed(JsonError),
}

#[derive(Debug)]
pub struct JsonReader {
    grammar: Grammar,
    max_depth: usize,
    /// Counts towards [`MAX_VALUES`].
    size: usize,
    at: usize,
    expect: Expect,
    frames: Vec<Frame>,
    string: Option<OpenString>,
    /// A comment holds a closing bracket, which may be the one that is missing, with entries before it.
    comment_hides_closer: bool,
    /// The last run of comments, from the end of the token before it.
    comments: Span,
    /// Kept by [`Self::outcome`].
    ended: Option<Result<Value, JsonError>>,
    /// The first liberties taken, each with what strict JSON would have in its place.
    pub liberties: Vec<(Liberty, Span, Option<Value>)>,
    /// How many more were taken.
    pub unlisted_liberties: usize,
}

impl JsonReader {
    pub fn new(at: usize, grammar: Grammar, max_depth: usize) -> Self {
        let (frames, liberties) = (Vec::new(), Vec::new());
        Self {
            grammar,
            max_depth,
            size: 0,
            at,
            expect: Expect::Value,
            frames,
            string: None,
            comment_hides_closer: false,
            comments: Span::default(),
            ended: None,
            liberties,
            unlisted_liberties: 0,
        }
    }

    /// The end of the last whole token.
    pub fn position(&self) -> usize {
        if self.at == self.comments.end() { self.comments.start() } else { self.at }
    }

    /// The offset before which nothing is read again.
    pub fn checkpoint(&self) -> usize {
        self.string.as_ref().map_or(self.at, OpenString::position)
    }

    /// The open arrays and objects, outermost first.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// The text so far of the string value that is being read.
    pub fn open_string<'a>(&'a self, source: &Source<'a>) -> Option<&'a [u16]> {
        self.string.as_ref().filter(|_| self.expect == Expect::Value).map(|string| string.so_far(source))
    }

    /// After an error: whether only closing brackets are missing.
    pub fn lacks_only_closers(&self) -> bool {
        self.expect == Expect::CommaOrCloser && !self.comment_hides_closer
    }

    /// After an error: what was read, with every open bracket closed and the unfinished entry left out.
    pub fn take_partial(&mut self) -> Option<Value> {
        let mut value = self.frames.pop()?.close(self.at);
        while let Some(mut frame) = self.frames.pop() {
            frame.add(value, self.at);
            value = frame.close(self.at);
        }
        Some(value)
    }

    /// Like [`Self::resume`], for a caller that may starve afterwards and ask again. The value waits in the reader.
    pub fn outcome(&mut self, source: &Source) -> Scan<Result<(), JsonError>> {
        let ended = match self.ended.take() {
            Some(ended) => ended,
            None => self.resume(source)?,
        };
        Ok(self.ended.insert(ended).as_ref().map(|_| ()).map_err(|error| *error))
    }

    pub fn take_value(&mut self) -> Option<Value> {
        self.ended.take()?.ok()
    }

    /// Reads on to the end of one value.
    pub fn resume(&mut self, source: &Source) -> Scan<Result<Value, JsonError>> {
        loop {
            let mut value = match self.step(source)? {
                Step::Continue => continue,
                Step::Failed(JsonError { kind: JsonErrorKind::Unexpected, span })
                    if self.grammar == Grammar::Python =>
                {
                    return Ok(Err(JsonError { kind: JsonErrorKind::InvalidPython, span }));
                }
                Step::Failed(error) => return Ok(Err(error)),
                Step::Value(value) => value,
            };
            if let Some(mut call) = self.frames.pop_if(|frame| frame.closer == WITH_CHILD) {
                call.add(value, self.at);
                value = call.close(self.at);
            }
            let Some(parent) = self.frames.last_mut() else { return Ok(Ok(value)) };
            self.size += if parent.key.is_some() { MEMBER_WEIGHT } else { 1 };
            if self.size > MAX_VALUES && self.grammar != Grammar::Lenient {
                self.expect = Expect::Value;
                return Ok(Err(JsonError { kind: JsonErrorKind::TooLarge, span: Span::at(self.at) }));
            }
            parent.add(value, self.at);
            self.expect = Expect::CommaOrCloser;
        }
    }

    fn step(&mut self, source: &Source) -> Scan<Step> {
        if self.string.is_some() {
            return self.continue_string(source);
        }
        let at = source.skip_space(self.at)?;
        let byte = source.peek(at)?;
        let closer = self.frames.last().map(|frame| frame.closer);
        if self.grammar == Grammar::Strict
            && !source.bytes(Span::new(self.at, at)).iter().all(|byte| b" \t\n\r".contains(byte))
        {
            return Ok(unexpected(source, self.at, self.at));
        }
        if matches!(byte, b'/' | b'#')
            && closer.is_some()
            && let Some(end) = comment_end(source, at, self.grammar)?
        {
            let comment = source.trim_end(Span::new(at, end));
            self.comment_hides_closer |= source.bytes(comment).iter().any(|byte| b")]}".contains(byte));
            self.comments = Span::new(self.position(), end);
            self.take(Liberty::Comment, comment, || None);
            return Ok(self.advance(end, self.expect));
        }
        match self.expect {
            Expect::Entry { comma } if closer == Some(byte) => {
                if let Some(comma) = comma {
                    self.take(Liberty::TrailingComma, Span::new(comma, comma + 1), || None);
                }
                Ok(self.close(at))
            }
            Expect::CommaOrCloser if closer == Some(byte) => Ok(self.close(at)),
            Expect::CommaOrCloser if byte == b',' => Ok(self.advance(at + 1, Expect::Entry { comma: Some(at) })),
            Expect::Colon if byte == b'=' && matches!(self.grammar, Grammar::TokenQuoted(_)) => {
                Ok(self.keyword_sign(source, at).unwrap_or_else(|| self.advance(at + 1, Expect::Value)))
            }
            Expect::Colon if byte == b':' && matches!(self.grammar, Grammar::TokenQuoted(_)) => {
                Ok(self.advance(at + 1, Expect::Value))
            }
            Expect::Colon if byte == if closer == Some(b')') { b'=' } else { b':' } => {
                Ok(self.advance(at + 1, Expect::Value))
            }
            Expect::Entry { .. } if self.in_object() => self.key(source, at),
            Expect::Entry { comma: Some(_) } if self.in_positional() && byte != END => {
                Ok(fault(source, JsonErrorKind::Positional, at, at))
            }
            Expect::Entry { .. } | Expect::Value => self.value(source, at),
            Expect::Colon if closer == Some(b')') && !matches!(byte, b':' | END) => {
                // What was taken for a key is a value.
                let key = self.frames.last_mut().and_then(|frame| frame.key.take());
                Ok(fault(source, self.unnamed_value(), key.map_or(at, |(_, start)| start), self.at))
            }
            Expect::CommaOrCloser
                if self.grammar == Grammar::Python && self.in_call() && continues_expression(source, at)? =>
            {
                self.reopen_last_member();
                Ok(fault(source, JsonErrorKind::Expression, at, at))
            }
            Expect::Colon if byte == b',' => {
                Ok(self.fused_name(source).map_or(unexpected(source, at, at), Step::Value))
            }
            Expect::Colon | Expect::CommaOrCloser => Ok(unexpected(source, at, at)),
        }
    }

    /// Gemma's `(key=value)` has one reading only if no string is bare: `{a:x,b=1}` may have one value or two.
    fn keyword_sign(&mut self, source: &Source, at: usize) -> Option<Step> {
        self.take(Liberty::Keyword, Span::new(at, at + 1), || None);
        self.has_taken(Liberty::BareString).then(|| fault(source, JsonErrorKind::UnquotedString, at, at))
    }

    fn has_taken(&self, liberty: Liberty) -> bool {
        self.unlisted_liberties > 0 || self.liberties.iter().any(|(taken, ..)| *taken == liberty)
    }

    /// The name in the key `"function=search"`, which becomes `"function"`.
    fn fused_name(&mut self, source: &Source) -> Option<Value> {
        let (Text::Span(key), start) = self.frames.last_mut()?.key.as_mut()? else { return None };
        let word = source.bytes(*key).strip_prefix(b"function=").filter(|_| self.grammar == Grammar::Repairing)?;
        let (span, name) = (Span::new(*start, self.at), Span::new(key.end() - word.len(), key.end()));
        *key = Span::new(key.start(), name.start() - 1);
        let name = Value::String(Text::Span(name));
        self.take(Liberty::FusedName, span, || Some(name.clone()));
        Some(name)
    }

    fn in_call(&self) -> bool {
        self.frames.iter().take(2).any(|frame| frame.closer == WITH_CHILD)
    }

    /// Whether the innermost bracket is the one after a Python call's name.
    fn in_arguments(&self) -> bool {
        matches!(self.frames.as_slice(), [.., Frame { closer: WITH_CHILD, .. }, _])
    }

    fn in_positional(&self) -> bool {
        self.in_arguments() && !self.in_object()
    }

    /// The fault of a value that stands where a keyword should: in a call, or in `dict(…)`.
    fn unnamed_value(&self) -> JsonErrorKind {
        if self.in_arguments() { JsonErrorKind::Positional } else { JsonErrorKind::Expression }
    }

    /// The last value turns out to be only the start of one.
    fn reopen_last_member(&mut self) {
        self.expect = Expect::Value;
        if let Some(Frame { value: Value::Object(members, _), key, .. }) = self.frames.last_mut() {
            *key = members.pop().map(|member| (member.key, member.span.start()));
        }
    }

    fn in_object(&self) -> bool {
        matches!(self.frames.last(), Some(Frame { value: Value::Object(..), .. }))
    }

    fn advance(&mut self, at: usize, expect: Expect) -> Step {
        (self.at, self.expect) = (at, expect);
        Step::Continue
    }

    fn take(&mut self, liberty: Liberty, span: Span, meant: impl FnOnce() -> Option<Value>) {
        if self.grammar == Grammar::Lenient || self.grammar == Grammar::Python && liberty != Liberty::BareQuote {
            return;
        }
        if self.liberties.len() < MAX_LIBERTIES {
            self.liberties.push((liberty, span, meant()));
        } else {
            self.unlisted_liberties += 1;
        }
    }

    fn close(&mut self, at: usize) -> Step {
        self.at = at + 1;
        let is_positional = self.in_positional();
        if self.frames.last().is_some_and(Frame::takes_keywords) {
            self.take(Liberty::Keyword, Span::new(at, at + 1), || None);
        }
        let Some(mut frame) = self.frames.pop() else { return Step::Value(Value::Null) };
        if let (Value::Array(items), b')') = (&mut frame.value, frame.closer) {
            // `("a")` is that string. Only a comma makes a tuple.
            let is_alone = items.len() == 1 && (is_positional || self.expect == Expect::CommaOrCloser);
            for bracket in [frame.start, at] {
                let liberty = if is_alone { Liberty::Parenthesis } else { Liberty::Tuple };
                self.take(liberty, Span::new(bracket, bracket + 1), || None);
            }
            if let Some(item) = items.pop_if(|_| is_alone) {
                return Step::Value(item);
            }
        }
        Step::Value(frame.close(at + 1))
    }

    fn set_key(&mut self, key: Text, span: Span) -> Step {
        if let Some(frame) = self.frames.last_mut() {
            frame.key = Some((key, span.start()));
        }
        self.advance(span.end(), Expect::Colon)
    }

    fn key(&mut self, source: &Source, at: usize) -> Scan<Step> {
        if let Some(string) = OpenString::starting(source, at, self.grammar)? {
            self.string = Some(string);
            return Ok(Step::Continue);
        }
        let has_token = matches!(self.grammar, Grammar::TokenQuoted(_));
        let key = if has_token { bare_text(source, at, b":=")? } else { word_at(source, at, self.grammar)? };
        if key.is_empty() {
            return self.instead_of_key(source, at);
        }
        if !has_token {
            self.take(Liberty::BareKey, key, || Some(Value::String(Text::Span(key))));
        }
        Ok(self.set_key(Text::Span(key), key))
    }

    /// Only a Python call may have something else there: one dict, as its only argument.
    fn instead_of_key(&mut self, source: &Source, at: usize) -> Scan<Step> {
        if !self.frames.last().is_some_and(Frame::takes_keywords) {
            return Ok(unexpected(source, at, at));
        }
        Ok(match (source.peek(at)?, self.frames.as_mut_slice()) {
            (b'{', [.., call @ Frame { closer: WITH_CHILD, .. }, arguments])
                if self.expect == (Expect::Entry { comma: None }) =>
            {
                (call.key, arguments.value) = (Some(("positional".into(), arguments.start)), Value::Array(Vec::new()));
                self.advance(at, Expect::Value)
            }
            (b'{' | b'[' | b'(', _) => fault(source, self.unnamed_value(), at, at),
            (b'*', _) => fault(source, JsonErrorKind::Expression, at, at),
            _ => unexpected(source, at, at),
        })
    }

    fn value(&mut self, source: &Source, at: usize) -> Scan<Step> {
        if let Some(string) = OpenString::starting(source, at, self.grammar)? {
            (self.string, self.expect) = (Some(string), Expect::Value);
            return Ok(Step::Continue);
        }
        match (source.peek(at)?, self.grammar) {
            (b'{', _) => self.open(source, at, Value::Object(Vec::new(), Span::default()), b'}'),
            (b'[', _) => self.open(source, at, Value::Array(Vec::new()), b']'),
            (b'(', Grammar::Python | Grammar::Repairing) => self.open(source, at, Value::Array(Vec::new()), b')'),
            (b'(', Grammar::TokenQuoted(_)) if self.frames.is_empty() => {
                self.keyword_sign(source, at);
                self.open(source, at, Value::Object(Vec::new(), Span::default()), b')')
            }
            (_, Grammar::Python) => self.python_word(source, at),
            (_, Grammar::TokenQuoted(_)) => self.bare_value(source, at),
            _ => {
                let word = word_at(source, at, self.grammar)?;
                Ok(self.scalar(source, word).unwrap_or_else(|| unexpected(source, at, word.end())))
            }
        }
    }

    fn open(&mut self, source: &Source, at: usize, value: Value, closer: u8) -> Scan<Step> {
        if self.frames.len() < self.max_depth {
            self.frames.push(Frame { value, key: None, closer, start: at });
            return Ok(self.advance(at + 1, Expect::Entry { comma: None }));
        }
        if self.grammar != Grammar::Lenient {
            return Ok(Step::Failed(JsonError { kind: JsonErrorKind::TooDeep, span: Span::new(at, at + 1) }));
        }
        let Some(end) = skip_nested(source, at)? else { return Ok(unexpected(source, at, source.len())) };
        self.at = end;
        Ok(Step::Value(Value::String(Text::Span(Span::new(at, end)))))
    }

    fn scalar(&mut self, source: &Source, word: Span) -> Option<Step> {
        let (value, liberty) = scalar(source, word, self.grammar)?;
        if let Some(liberty) = liberty {
            self.take(liberty, word, || Some(value.clone()));
        }
        self.at = word.end();
        Some(Step::Value(value))
    }

    /// A call, `dict(…)`, a string with a prefix, or a scalar.
    fn python_word(&mut self, source: &Source, at: usize) -> Scan<Step> {
        let span = word_at(source, at, self.grammar)?;
        let (word, next) = (source.bytes(span), source.skip_indent(span.end())?);
        let may_be_call = self.frames.len() <= 1 && !self.in_object();
        if source.peek(next)? == b'(' && (may_be_call && !span.is_empty() || word == b"dict") {
            if may_be_call {
                let name = Member { key: "name".into(), value: Value::String(Text::Span(span)), span };
                let (value, key) = (Value::Object(vec![name], span), Some(("arguments".into(), next)));
                self.frames.push(Frame { value, key, closer: WITH_CHILD, start: at });
            }
            return self.open(source, next, Value::Object(Vec::new(), span), b')');
        }
        if matches!(word, b"r" | b"R" | b"u")
            && let Some(mut string) = OpenString::starting(source, span.end(), self.grammar)?
        {
            string.is_raw = word != b"u";
            (self.string, self.expect) = (Some(string), Expect::Value);
            return Ok(Step::Continue);
        }
        if let Some(step) = self.scalar(source, span) {
            return Ok(step);
        }
        let kind = if may_be_call { JsonErrorKind::Unexpected } else { python_fault(source, span)? };
        Ok(fault(source, kind, at, span.end()))
    }

    /// A value without the token that is its grammar's quote.
    fn bare_value(&mut self, source: &Source, at: usize) -> Scan<Step> {
        let text =
            bare_text(source, at, if self.frames.last().is_some_and(Frame::takes_keywords) { b")" } else { b"" })?;
        if let Some(step) = self.scalar(source, text) {
            return Ok(step);
        }
        if !is_one_string(source, text)? || self.has_taken(Liberty::Keyword) {
            let kind = if text.is_empty() { JsonErrorKind::Unexpected } else { JsonErrorKind::UnquotedString };
            return Ok(fault(source, kind, at, source.skip_space(text.end())?));
        }
        self.take(Liberty::BareString, text, || Some(Value::String(Text::Span(text))));
        self.at = text.end();
        Ok(Step::Value(Value::String(Text::Span(text))))
    }

    fn continue_string(&mut self, source: &Source) -> Scan<Step> {
        let is_key = self.expect != Expect::Value;
        // Only a value inside brackets has neighbours that can tell a bare quote from its end.
        let repairs_quotes = !is_key && self.grammar == Grammar::Repairing;
        let closer = self.frames.last().filter(|_| repairs_quotes).map(|frame| frame.closer);
        let Some(string) = &mut self.string else { return Ok(Step::Continue) };
        let (text, span) = match string.resume(source, closer)? {
            Ok(read) => read,
            Err(error) => return Ok(Step::Failed(error)),
        };
        if let Some(liberty) = self.string.take().and_then(|string| string.liberty) {
            self.take(liberty, span, || Some(Value::String(text.clone())));
        }
        if is_key {
            return Ok(self.set_key(text, span));
        }
        self.at = span.end();
        Ok(Step::Value(Value::String(text)))
    }
}

/// The error for the token from `start` to `end`, unless the text ends there.
fn fault(source: &Source, kind: JsonErrorKind, start: usize, end: usize) -> Step {
    let kind = if source.peek(end) == Ok(END) { JsonErrorKind::Ended } else { kind };
    Step::Failed(JsonError { kind, span: Span::new(start, end.max(start + 1).min(source.len())) })
}

fn unexpected(source: &Source, start: usize, end: usize) -> Step {
    fault(source, JsonErrorKind::Unexpected, start, end)
}

/// The offset after the brackets that open at `start`, counting those outside strings.
fn skip_nested(source: &Source, start: usize) -> Scan<Option<usize>> {
    let (mut depth, mut quote, mut at) = (0_usize, None, start);
    loop {
        match (source.peek(at)?, quote) {
            (END, _) => return Ok(None),
            (b'\\', Some(_)) => at += 1,
            (byte, Some(open)) if byte == open => quote = None,
            (byte @ (b'"' | b'\''), None) => quote = Some(byte),
            (b'{' | b'[', None) => depth += 1,
            (b'}' | b']', None) if depth == 1 => return Ok(Some(at + 1)),
            (b'}' | b']', None) => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}
