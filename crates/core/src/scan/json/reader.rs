use super::string::OpenString;
use super::{Grammar, JsonError, JsonErrorKind, Liberty};
use crate::scan::{END, MAX_VALUES, MEMBER_WEIGHT, Member, Scan, Source, Span, Text, Value};

/// Liberties past this many are counted, not listed.
const MAX_LIBERTIES: usize = 128;
/// The closer of the `{name, arguments}` around a Python call, which ends with its arguments.
const WITH_CHILD: u8 = 0;

/// An array or object that is still open.
#[derive(Debug)]
pub struct Frame {
    /// What it holds so far.
    pub value: Value,
    /// The key whose value is being read, and where it starts.
    pub key: Option<(Text, usize)>,
    pub closer: u8,
    start: usize,
}

impl Frame {
    fn add(&mut self, value: Value, end: usize) {
        match (&mut self.value, self.key.take()) {
            (Value::Array(items), _) => items.push(value),
            (Value::Object(members, _), Some((key, start))) => {
                members.push(Member { key, value, span: Span::new(start, end) });
            }
            _ => {}
        }
    }

    fn close(self, end: usize) -> Value {
        match self.value {
            Value::Object(members, _) => Value::Object(fitted(members), Span::new(self.start, end)),
            Value::Array(items) => Value::Array(fitted(items)),
            other => other,
        }
    }
}

/// Frees a list's spare room. A short one is moved: shrinking it in place leaves a scrap too small to be used again.
fn fitted<T>(mut list: Vec<T>) -> Vec<T> {
    if list.len() < list.capacity().min(16) {
        let mut exact = Vec::with_capacity(list.len());
        exact.append(&mut list);
        return exact;
    }
    list.shrink_to_fit();
    list
}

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
            ended: None,
            liberties,
            unlisted_liberties: 0,
        }
    }

    /// The end of the last whole token.
    pub fn position(&self) -> usize {
        self.at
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
        self.expect == Expect::CommaOrCloser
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
        match self.expect {
            Expect::Entry { comma } if closer == Some(byte) => {
                if let Some(comma) = comma {
                    self.take(Liberty::TrailingComma, Span::new(comma, comma + 1), || None);
                }
                Ok(self.close(at))
            }
            Expect::CommaOrCloser if closer == Some(byte) => Ok(self.close(at)),
            Expect::CommaOrCloser if byte == b',' => Ok(self.advance(at + 1, Expect::Entry { comma: Some(at) })),
            Expect::Colon if byte == if closer == Some(b')') { b'=' } else { b':' } => {
                Ok(self.advance(at + 1, Expect::Value))
            }
            Expect::Entry { .. } if self.in_object() => self.key(source, at),
            Expect::Entry { .. } | Expect::Value => self.value(source, at),
            Expect::Colon | Expect::CommaOrCloser => Ok(unexpected(source, at, at)),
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
        if self.grammar != Grammar::Repairing {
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
        Step::Value(self.frames.pop().map_or(Value::Null, |frame| frame.close(at + 1)))
    }

    fn set_key(&mut self, key: Text, span: Span) -> Step {
        if let Some(frame) = self.frames.last_mut() {
            frame.key = Some((key, span.start()));
        }
        self.advance(span.end(), Expect::Colon)
    }

    fn key(&mut self, source: &Source, at: usize) -> Scan<Step> {
        if matches!(source.peek(at)?, b'"' | b'\'') {
            self.string = Some(OpenString::new(source, at, self.grammar)?);
            return Ok(Step::Continue);
        }
        let key = Span::new(at, source.skip(at, is_word_unit)?);
        if key.is_empty() {
            return Ok(unexpected(source, at, at));
        }
        self.take(Liberty::BareKey, key, || Some(Value::String(Text::Span(key))));
        Ok(self.set_key(Text::Span(key), key))
    }

    fn value(&mut self, source: &Source, at: usize) -> Scan<Step> {
        match source.peek(at)? {
            b'"' | b'\'' => {
                self.string = Some(OpenString::new(source, at, self.grammar)?);
                self.expect = Expect::Value;
                Ok(Step::Continue)
            }
            b'{' => self.open(source, at, Value::Object(Vec::new(), Span::default()), b'}'),
            b'[' => self.open(source, at, Value::Array(Vec::new()), b']'),
            b'(' if self.grammar == Grammar::Python => self.open(source, at, Value::Array(Vec::new()), b')'),
            _ => self.word(source, at),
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

    fn word(&mut self, source: &Source, at: usize) -> Scan<Step> {
        let span = Span::new(at, source.skip(at, is_word_unit)?);
        let is_call = self.grammar == Grammar::Python && self.frames.len() <= 1 && !self.in_object();
        if is_call && !span.is_empty() && source.peek(span.end())? == b'(' {
            let name = Member { key: "name".into(), value: Value::String(Text::Span(span)), span };
            let (value, key) = (Value::Object(vec![name], span), Some(("arguments".into(), span.end())));
            self.frames.push(Frame { value, key, closer: WITH_CHILD, start: at });
            return self.open(source, span.end(), Value::Object(Vec::new(), span), b')');
        }
        let word = source.bytes(span);
        if self.grammar == Grammar::Python && word == b"r" && matches!(source.peek(span.end())?, b'"' | b'\'') {
            let mut string = OpenString::new(source, span.end(), self.grammar)?;
            string.is_raw = true;
            (self.string, self.expect) = (Some(string), Expect::Value);
            return Ok(Step::Continue);
        }
        let python = self.grammar != Grammar::Lenient && matches!(word, b"True" | b"False" | b"None");
        let value = match word {
            b"true" => Value::Bool(true),
            b"false" => Value::Bool(false),
            b"null" => Value::Null,
            b"None" if python => Value::Null,
            _ if python => Value::Bool(word == b"True"),
            _ => match json_number(word) {
                Some(number) => Value::Number(number, Text::Span(span)),
                None => return Ok(unexpected(source, at, span.end())),
            },
        };
        if python {
            self.take(Liberty::PythonLiteral, span, || Some(value.clone()));
        }
        self.at = span.end();
        Ok(Step::Value(value))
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

/// The error for the token from `start` to `end`.
fn unexpected(source: &Source, start: usize, end: usize) -> Step {
    let kind = if source.peek(end) == Ok(END) { JsonErrorKind::Ended } else { JsonErrorKind::Unexpected };
    Step::Failed(JsonError { kind, span: Span::new(start, end.max(start + 1).min(source.len())) })
}

pub(super) fn is_word_unit(unit: u16) -> bool {
    char::from_u32(unit.into()).is_some_and(|c| c.is_alphanumeric() || matches!(c, '_' | '$' | '-' | '+' | '.'))
}

fn json_number(word: &[u8]) -> Option<f64> {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let bare_point = unsigned.split(|&byte| byte == b'.').nth(1).is_some_and(|rest| !matches!(rest, [b'0'..=b'9', ..]));
    if bare_point || !matches!(unsigned, [b'0'..=b'9', ..]) || matches!(unsigned, [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    str::from_utf8(word).ok()?.parse().ok()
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
