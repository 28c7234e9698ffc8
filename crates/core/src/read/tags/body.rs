//! A body that is not tags: a JSON object of arguments, or bare text for the only required one.

use super::next::{Closer, Inside, Next};
use super::{State, Step, TagsReader};
use crate::dialect::Mark;
use crate::issue::{Code, Issue};
use crate::read::json::json_fault;
use crate::read::mention::Prose;
use crate::read::{Context, Rest};
use crate::scan::json::{Grammar, JsonReader};
use crate::scan::{Scan, Source, Span, is_name_unit};
use crate::schema::{Entry, Raw, report_liberties};

impl TagsReader {
    pub(super) fn begin_body(&mut self, cx: &Context, at: usize) -> Scan<()> {
        let json = cx.json_start(at)?.filter(|&start| cx.source.shadow()[start] == b'{');
        self.element.has_body |= json.is_some();
        self.state = match json {
            Some(start) => {
                let reader = Box::new(JsonReader::new(start, Grammar::Repairing, cx.options.max_depth));
                State::Json { reader, is_fenced: start > at }
            }
            None if self.is_unwrapped() => {
                State::BareText(self.values.at, Prose::around(cx, &self.origin, self.values.at)?)
            }
            None => State::BareText(self.values.at, Prose::NONE),
        };
        Ok(())
    }

    pub(super) fn json_body(&mut self, cx: &Context) -> Step {
        let source = cx.source;
        let State::Json { reader, is_fenced } = &mut self.state else { return Ok(None) };
        let outcome = reader.outcome(source)?;
        let end = reader.position();
        let end = if *is_fenced { source.eat(source.skip_space(end)?, "```")?.unwrap_or(end) } else { end };
        // Signs that stand for the end of the opening tag: `<function=read_file({…})>`, or `}></function>`.
        let tag_end = source.up_to(end + 2).skip(end, |unit| matches!(unit, 0x29 | 0x3E))?;
        let State::Json { mut reader, .. } = std::mem::replace(&mut self.state, State::Between) else {
            return Ok(None);
        };
        let span = Span::new(self.values.at, end);
        self.json = reader.take_value();
        if let Err(error) = outcome {
            (self.json, self.values.at, self.values.reach) =
                (reader.take_partial(), reader.position(), error.span.end());
            let (issue, rest) = json_fault(cx, error, self.element.rest());
            return Ok(Some(self.fail(cx, issue, rest)));
        }
        report_liberties(source, &reader, span, &mut self.values.issues);
        if tag_end > end {
            self.report(Issue::new(Code::DamagedMarker, Span::new(end, tag_end)).fix(""));
        }
        self.values.at = tag_end;
        Ok(None)
    }

    /// Rule 6: text without tags is the only required argument.
    pub(super) fn bare_text(&mut self, cx: &Context, start: usize, prose: Prose) -> Step {
        let source = cx.source;
        let has_tag = self.find_tag(cx, prose.after)?;
        let next = if has_tag { Some(Inside::call(cx, &self.element).next(self.values.at)?) } else { None };
        let content = Span::new(start, self.values.at);
        self.values.reach = content.end();
        if let Some(next @ (Next::Closer(Closer::Own(_)) | Next::ContainerEnd(_))) = next {
            // "Wrap it in <tool> and </tool>" quotes two tags.
            self.add_bare_text(cx, content, prose.before && prose.after);
            return self.take(cx, next);
        }
        if prose.makes_mention(cx, content) {
            return Ok(Some(self.mention()));
        }
        if has_tag {
            return self.loose_text(cx, source.skip_space(start)?).map(Some);
        }
        self.values.at = start;
        let opening = self.element.head.map_or(self.origin.start, |head| head.start);
        let issue = Issue::new(cx.ended_early(Code::UnfinishedValue), Span::new(opening, source.len()));
        Ok(Some(self.fail(cx, issue, Rest::All)))
    }

    fn add_bare_text(&mut self, cx: &Context, content: Span, is_quotation: bool) {
        let source = cx.source;
        let text = source.trim(content);
        (self.state, self.element.has_body) = (State::Between, true);
        match cx.schema(self.element.tool).only_required().filter(|_| !is_quotation) {
            _ if is_other_notation(&Inside::call(cx, &self.element), text) == Ok(true) => {
                self.report(Issue::new(Code::ArgumentsAsText, text));
            }
            Some(name) => {
                let raw = source
                    .whole_cdata(content)
                    .map_or(Raw::Tagged(source.unpad(content, cx.tools.is_verbatim(name))), Raw::Literal);
                self.values.entries.push(Entry { key: name.into(), raw, span: text });
                self.report(Issue::new(Code::BareText, text).argument(name));
            }
            None => self.report(Issue::new(Code::LooseText, text)),
        }
    }

    /// Moves to the next tag or token after bare text. A sentence that holds none on its line has none.
    fn find_tag(&mut self, cx: &Context, within_line: bool) -> Scan<bool> {
        let (source, at) = (cx.source, &mut self.values.at);
        let bracket = self.element.head.map_or(b'<', |head| source.shadow()[head.start]);
        while let Some(found) =
            memchr::memchr3(b'<', bracket, if within_line { b'\n' } else { b'<' }, &source.shadow()[*at..])
        {
            *at += found;
            let place = cx.place(*at)?;
            match place.mark {
                Mark::Byte(b'\n') => return Ok(false),
                _ if !place.is_ordinary() => return Ok(true),
                Mark::Tag(head) if source.peek(head.name.end())? == b'=' || cx.finish_tag(head)?.is_some() => {
                    return Ok(true);
                }
                _ => *at += 1,
            }
        }
        *at = source.len();
        source.at_end(false)
    }
}

/// Whether bare text is arguments in another notation, and so not the value of one: `path: a.txt`, `file="a.txt"`,
/// `<path a.txt`, `"path" "a.txt"}` or a list.
fn is_other_notation(inside: &Inside, text: Span) -> Scan<bool> {
    let source = inside.cx.source.up_to(text.end());
    let is_list_or_wrapped = match source.bytes(text) {
        [first @ (b'`' | b'"' | b'\''), .., last] => first == last,
        [b'-' | b'*', b' ', ..]
        | [b'1', b'.' | b')', b' ', ..]
        | [b'[', b'"' | b'\'' | b'{', .., b']']
        | [b'(', b'"', .., b')']
        | [b'&', b'l', b't', b';', ..]
        | b"..." => true,
        [b'<', b'!', b'[', ..] => source.whole_cdata(text).is_none(),
        // …, “a”, ‘a’, «a» or 「a」
        _ => matches!(
            source.units(text),
            [0x2026] | [0x201C | 0x2018 | 0xAB | 0x300C, .., 0x201D | 0x2019 | 0xBB | 0x300D]
        ),
    };
    let mut later_lines = memchr::memchr_iter(b'\n', source.bytes(text)).map(|at| text.start() + at + 1);
    Ok(is_list_or_wrapped
        || starts_with_key(inside, &source, text.start())?
        || later_lines.any(|line| names_argument(inside, &source, line) == Ok(true)))
}

/// Whether the first word from `start` is a key. An argument's name needs no sign to be one: `path a.txt`.
fn starts_with_key(inside: &Inside, source: &Source, start: usize) -> Scan<bool> {
    let is_sign = |unit| u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_punctuation() || byte.is_ascii_whitespace());
    let word = source.word(source.skip(start, is_sign)?)?;
    let key = Span::new(word.start(), source.up_to(word.end()).find(word.start(), b':').unwrap_or(word.end()));
    let lead = source.bytes(Span::new(start, key.start()));
    let sign_at = source.skip(key.end(), |unit| matches!(unit, 0x20 | 0x22 | 0x27))?;
    let (sign, after_sign) = (source.peek_sign(sign_at)?, source.peek(sign_at + 1)?);
    if inside.declares(key) {
        return Ok(matches!(sign, b':' | b'=' | b'>')
            || matches!(source.peek(key.end())?, b' ' | b'\n' | b'\r' | b'*')
            || matches!(lead, [.., b'<' | b'"' | b'['] | b"--"));
    }
    // `https://a.example` and `CI=1 npm test` are values.
    let is_key = source.bytes(key).iter().any(|byte| byte.is_ascii_lowercase() || !byte.is_ascii());
    // A full-width colon brings its own space.
    let is_spaced = after_sign.is_ascii_whitespace() || source.peek(sign_at)? != sign;
    Ok(is_key && (sign == b':' && (is_spaced || lead.ends_with(b"\"")) || sign == b'='))
}

/// Whether a line starts as `{"path":` or `path:` does.
fn names_argument(inside: &Inside, source: &Source, line: usize) -> Scan<bool> {
    let start = source.skip(line, |unit| matches!(unit, 0x20 | 0x22 | 0x27 | 0x7B))?;
    let key = Span::new(start, source.skip(start, |unit| unit != u16::from(b':') && is_name_unit(unit))?);
    Ok(source.peek_sign(source.skip(key.end(), |unit| matches!(unit, 0x22 | 0x27))?)? == b':' && inside.declares(key))
}
