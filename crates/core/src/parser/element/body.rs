//! A body that is not tags: a JSON object of arguments, or bare text for the only required one.

use super::next::Next;
use super::value::CDATA;
use super::{ElementReader, State, Step};
use crate::correction::{Code, Issue};
use crate::dialect::{Mark, Naming};
use crate::parser::call::{Read, Rest};
use crate::parser::context::Context;
use crate::parser::json_call::{json_fault, skip_closers};
use crate::parser::start::continues_as_sentence;
use crate::scan::json::{Grammar, JsonErrorKind, JsonReader};
use crate::scan::{Scan, Span};
use crate::schema::{Entry, Raw, report_liberties, supply_closers};

impl ElementReader {
    pub(super) fn begin_body(&mut self, cx: &Context, at: usize) -> Step {
        let json = cx.place(at)?.json_start()?.filter(|&start| cx.source.shadow()[start] == b'{');
        if let Some(start) = json.filter(|_| self.json.is_none()) {
            self.state = State::Json(Box::new(JsonReader::new(start, Grammar::Repairing, cx.parser.options.max_depth)));
            self.has_body = true;
        } else {
            self.state = State::BareText(self.at);
        }
        Ok(None)
    }

    pub(super) fn json_body(&mut self, cx: &Context) -> Step {
        let source = cx.source;
        let is_fenced = source.peek(source.skip_space(self.at)?)? == b'`';
        let past_fence = |at: usize| Ok(source.eat(source.skip_space(at)?, "```")?.filter(|_| is_fenced).unwrap_or(at));
        let State::Json(reader) = &mut self.state else { return Ok(None) };
        let outcome = reader.outcome(source)?;
        let closers_end = if outcome.is_ok() { reader.position() } else { skip_closers(source, reader.position())? };
        let end = past_fence(closers_end)?;
        let is_marked = outcome.is_ok()
            || matches!(
                self.next(cx, end)?,
                Next::Closer(super::Closer::Own(_) | super::Closer::Foreign(_))
                    | Next::OuterCloser
                    | Next::ContainerEnd(_)
            );
        let State::Json(mut reader) = std::mem::replace(&mut self.state, State::Between) else { return Ok(None) };
        if let Err(error) = outcome {
            let Some((json, issue)) = is_marked.then(|| supply_closers(source, &mut reader, closers_end)).flatten()
            else {
                (self.json, self.at) = (reader.take_partial(), reader.position());
                let rest =
                    if error.kind == JsonErrorKind::Ended { Rest::All } else { Rest::ToCloser(self.call.head.name) };
                return Ok(Some(self.fail(cx, json_fault(cx, error), rest)));
            };
            let is_doubtful =
                cx.typer(crate::correction::Issues::default()).bracket_fits_inside(self.schema(cx), &json);
            self.report(if is_doubtful { Issue::new(Code::AmbiguousBracket, Span::new(self.at, end)) } else { issue });
            self.json = Some(json);
        } else {
            self.json = reader.take_value();
        }
        report_liberties(source, &reader, Span::new(self.at, end), &mut self.origin.issues);
        self.at = end;
        Ok(None)
    }

    pub(super) fn bare_text(&mut self, cx: &Context, start: usize) -> Step {
        let source = cx.source;
        let is_unwrapped = self.origin.start == self.call.head.start && self.call.naming != Naming::Word;
        let reads_as_sentence = is_unwrapped && continues_as_sentence(cx, start)?;
        let may_be_mention = is_unwrapped && self.origin.in_sentence || reads_as_sentence;
        let Some(end) = self.find_tag(cx, start, reads_as_sentence)? else {
            let ends_on_first_line = source.find(start, b'\n').is_none();
            if may_be_mention && !(cx.is_cut() && ends_on_first_line && !(reads_as_sentence && self.origin.in_sentence))
            {
                return Ok(Some(Read::Prose(self.call.body)));
            }
            self.at = start;
            return Ok(Some(self.fail(
                cx,
                Issue::new(cx.ended_early(Code::UnfinishedValue), Span::new(self.call.head.start, source.len())),
                Rest::All,
            )));
        };
        let next = self.next(cx, end)?;
        if !matches!(next, Next::Closer(super::Closer::Own(_)) | Next::ContainerEnd(_)) {
            if may_be_mention {
                return Ok(Some(Read::Prose(self.call.body)));
            }
            return self.loose_text(cx, source.skip_space(start)?).map(Some);
        }
        let content = Span::new(start, end);
        let text = source.trim(content);
        // `path: a.txt` names its argument, so it is not that argument's value.
        let word = source.up_to(end).skip(text.start(), |unit| !matches!(unit, 0x20 | 0x3A | 0x3D))?;
        let is_labelled = word < end
            && source.peek(source.skip_indent(word)?).is_ok_and(|sign| matches!(sign, b':' | b'='))
            && self.declares(cx, Span::new(text.start(), word));
        let is_quoted_pair = reads_as_sentence && self.origin.in_sentence;
        (self.state, self.has_body, self.at) = (State::Between, true, end);
        match self.schema(cx).only_required().filter(|_| !is_labelled && !is_quoted_pair) {
            Some(name) => {
                let raw = source.whole_cdata(content).map_or(Raw::Tagged(source.unpad_xml(content)), Raw::Literal);
                self.entries.push(Entry { key: name.into(), raw, span: text });
                self.report(Issue::new(Code::BareText, text).argument(name));
            }
            None => self.report(Issue::new(Code::LooseText, text)),
        }
        self.take(cx, next)
    }

    /// The next tag or token after bare text. A sentence that holds none on its line has none.
    fn find_tag(&mut self, cx: &Context, start: usize, within_line: bool) -> Scan<Option<usize>> {
        let source = cx.source;
        if self.at == start
            && let Some(inside) = source.eat(source.skip_space(start)?, CDATA)?
        {
            let Some(end) = source.find_literal(inside, "]]>") else { return source.at_end(None) };
            self.at = end;
        }
        loop {
            let rest = &source.shadow()[self.at..];
            let Some(found) = memchr::memchr2(b'<', if within_line { b'\n' } else { b'<' }, rest) else {
                self.at = source.len();
                return source.at_end(None);
            };
            self.at += found;
            let is_markup = match cx.place(self.at)?.mark {
                Mark::Byte(b'\n') => return Ok(None),
                Mark::Byte(_) => false,
                Mark::Tag(head) => {
                    head.closing || source.peek(head.name.end())? == b'=' || source.finish_tag(head)?.is_some()
                }
                Mark::Token(..) => true,
            };
            if is_markup {
                return Ok(Some(self.at));
            }
            self.at += 1;
        }
    }
}
