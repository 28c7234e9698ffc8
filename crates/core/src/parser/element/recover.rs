//! A value whose closing tag never comes. That is known only at the end of the reply, so nothing here starves.
//!
//! The first tag that belongs to the call decides: the value ends there, or the call is a retry.

use super::next::{Closer, Next, half_closer};
use super::value::OpenValue;
use super::{ElementReader, Step};
use crate::correction::{Code, Issue};
use crate::dialect::{self, Form, Mark, Marker, Opening, is_call_closer, wrapper_closer};
use crate::parser::Finish;
use crate::parser::call::Rest;
use crate::parser::context::{Context, Effort};
use crate::scan::{END, Scan, Source, Span, Tag, TagKind, Text, utf16};
use crate::schema::{Entry, Raw, looks_like, same_name};

/// Only this many open elements are remembered; a closing tag for an older one counts as not opened.
const MAX_OPEN: usize = 256;

enum Verdict {
    /// The value's text ends at `end`, and the call goes on at `next`.
    Ends {
        end: usize,
        stray: Option<Span>,
        next: usize,
    },
    Doubtful(Span),
    /// No tag of the call follows. The reply's text ends at this offset.
    RunsOut {
        end: usize,
        stray: Option<Span>,
    },
}

/// The tags seen so far inside the value.
#[derive(Default)]
struct Inside {
    /// Names of open elements, each with whether it opens a call on a line of its own.
    open: Vec<(Span, bool)>,
    /// The last tag, if it closes nothing.
    unopened: Option<Tag>,
}

impl Inside {
    fn close(&mut self, source: &Source, name: Span) -> bool {
        let place = self.open.iter().rposition(|(open, _)| same_name(source.units(*open), source.units(name)));
        place.inspect(|&place| self.open.truncate(place)).is_some()
    }

    fn open(&mut self, name: Span, is_call: bool) {
        if self.open.len() == MAX_OPEN {
            self.open.drain(..MAX_OPEN / 2);
        }
        self.open.push((name, is_call));
    }
}

impl ElementReader {
    pub(super) fn unclosed_value(
        &mut self,
        cx: &Context,
        effort: &mut Effort,
        value: &OpenValue,
        in_cdata: bool,
    ) -> Step {
        let source = cx.source;
        let name = source.units(value.tag.name);
        let to_the_end = Span::new(value.tag.span.start(), source.len());
        self.at = value.start();
        let mut fault = (cx.ended_early(Code::UnfinishedValue), to_the_end, Rest::All);
        if let Some((passed, _)) = value.passed {
            if !cx.is_cut() || self.is_closed_after(cx, passed.end()) {
                self.add_value(cx, &value.tag, Span::new(value.start(), passed.start()), passed.end());
                return self.loose_text(cx, source.skip_space(passed.end())?).map(Some);
            }
        } else if !cx.is_cut() && !in_cdata {
            let trusts_stop = cx.parser.options.trust_stop && cx.finish == Finish::Stop;
            let verdict = self.find_end(cx, value)?;
            let (end, stray, next) = match verdict {
                Verdict::Ends { end, stray, next } => (end, stray, Some(next)),
                Verdict::RunsOut { end, stray } => (end, stray, trusts_stop.then_some(end)),
                Verdict::Doubtful(span) => (span.start(), None, None),
            };
            if next.is_none() {
                effort.reread(value.start(), end);
            }
            let content = Span::new(value.start(), stray.map_or(end, Span::start));
            match (next, verdict) {
                (Some(next), verdict) if self.is_credible(cx, value, content, stray.is_some()) => {
                    if matches!(verdict, Verdict::Ends { .. }) {
                        self.if_unclosed =
                            Some(Box::new(Issue::new(Code::AmbiguousValueEnd, value.tag.span).argument(name)));
                    }
                    self.end_value(cx, value, content, stray, next);
                    return Ok(None);
                }
                (_, Verdict::RunsOut { .. }) => {}
                (_, Verdict::Doubtful(span)) => {
                    fault = (Code::AmbiguousValueEnd, Span::new(value.tag.span.start(), span.end()), Rest::All)
                }
                (_, Verdict::Ends { next, .. }) => {
                    fault = (
                        Code::AmbiguousValueEnd,
                        Span::new(value.tag.span.start(), next),
                        Rest::ToCloser(self.call.head.name),
                    );
                }
            }
        }
        self.lose(value);
        Ok(Some(self.fail(cx, Issue::new(fault.0, fault.1).argument(name), fault.2)))
    }

    fn is_closed_after(&self, cx: &Context, at: usize) -> bool {
        cx.source.find_literal(at, &String::from_utf16_lossy(&self.closer_text(cx))).is_some()
    }

    fn find_end(&self, cx: &Context, value: &OpenValue) -> Scan<Verdict> {
        let source = cx.source;
        let (mut inside, mut at) = (Inside::default(), value.start());
        let mut end = source.len();
        let first_line = Span::new(at, source.find(source.skip_space(at)?, b'\n').unwrap_or(end));
        while let Some(start) = source.find(at, b'<') {
            at = start + 1;
            let place = cx.place(start)?;
            let tag = if let Mark::Tag(head) = place.mark { source.finish_tag(head)? } else { None };
            if tag.is_some_and(|tag| tag.kind == TagKind::Close && inside.close(source, tag.name)) {
                inside.unopened = None;
                continue;
            }
            let next = self.next(cx, start)?;
            let span = tag.map_or(Span::new(start, at), |tag| tag.span);
            let follows_closer = inside.unopened.filter(|closer| source.skip_space(closer.span.end()) == Ok(start));
            let takes_any =
                self.schema(cx).argument_names().next().is_none() && start <= source.skip_space(first_line.end())?;
            let belongs_to_call = match &next {
                Next::Argument(tag) => {
                    !matches!(tag.form, Form::Plain(_))
                        || self.declares(cx, tag.name)
                        || takes_any && source.starts_line(start)
                }
                Next::Closer(Closer::Own(_) | Closer::Foreign(_)) | Next::OuterCloser | Next::ContainerEnd(_) => true,
                _ => false,
            };
            if belongs_to_call {
                let stray = follows_closer.filter(|closer| Self::is_stray(cx, value, closer));
                let is_clear = stray.is_some()
                    || source.starts_line(start)
                    || !matches!(next, Next::Argument(_)) && ends_reply(cx, start)?;
                let is_muddled =
                    inside.open.iter().any(|&(_, is_call)| is_call) || follows_closer.is_some() && stray.is_none();
                let is_clear = is_clear
                    && !is_muddled
                    && !self.is_left_stray(cx, value, inside.unopened.filter(|_| stray.is_none()), first_line);
                return Ok(if is_clear {
                    Verdict::Ends { end: start, stray: stray.map(|tag| tag.span), next: start }
                } else {
                    Verdict::Doubtful(span)
                });
            }
            match dialect::open(&place)? {
                Some((_, Opening::Marker(Marker::EndOfTurn | Marker::MessageBreak, _))) if ends_reply(cx, start)? => {
                    end = start;
                    break;
                }
                Some((_, Opening::Marker(Marker::ReasoningEnd(_), _))) if source.starts_line(start) => {
                    return Ok(Verdict::Doubtful(span));
                }
                _ => {}
            }
            if half_closer(source, start)?.is_some() {
                return Ok(Verdict::RunsOut {
                    end: source.trim_end(source.all()).end(),
                    stray: half_closer(source, start)?,
                });
            }
            let Mark::Tag(head) = place.mark else { continue };
            let is_another_argument =
                head.closing && self.declares(cx, head.name) && !Self::bears_name(cx, value, head.name);
            // A value that starts on its tag's line and is followed by an element may be followed by an argument.
            let may_be_argument = !head.closing
                && start == source.skip_space(first_line.end())?
                && source.is_one_line(first_line)
                && !source.bytes(first_line).contains(&b'<');
            if is_another_argument || may_be_argument || self.is_left_stray(cx, value, inside.unopened, first_line) {
                return Ok(Verdict::Doubtful(span));
            }
            inside.unopened = tag.filter(|tag| tag.kind == TagKind::Close);
            if !head.closing && tag.is_none_or(|tag| tag.kind == TagKind::Open) {
                inside.open(head.name, matches!(next, Next::Boundary(_)) && source.starts_line(start));
            }
        }
        let is_last = |closer: &Tag| source.skip_space(closer.span.end()).is_ok_and(|next| next >= end);
        let stray = inside.unopened.filter(|closer| is_last(closer) && Self::is_stray(cx, value, closer));
        Ok(Verdict::RunsOut { end, stray: stray.map(|tag| tag.span) })
    }

    /// Whether a closing tag that the value did not open stands in the place of its own.
    fn is_stray(cx: &Context, value: &OpenValue, closer: &Tag) -> bool {
        let text = cx.source.trim(Span::new(value.start(), closer.span.start()));
        Self::bears_name(cx, value, closer.name) || cx.source.is_one_line(text)
    }

    /// Whether a closing tag that would stay in the value looks like an attempt to end it.
    fn is_left_stray(&self, cx: &Context, value: &OpenValue, closer: Option<Tag>, first_line: Span) -> bool {
        closer.is_some_and(|closer| {
            let name = cx.source.units(closer.name);
            let is_alike = looks_like(name, cx.source.units(value.tag.name)) || looks_like(name, self.closer_name(cx));
            closer.span.start() < first_line.end() || is_alike || is_call_closer(cx.source, closer.name)
        })
    }

    /// An empty value, an unknown argument, or a value that ends in the remains of a tag is not closed for the model.
    fn is_credible(&self, cx: &Context, value: &OpenValue, content: Span, has_stray: bool) -> bool {
        let source = cx.source;
        let takes_any = self.tool == Some(cx.tools().unlisted());
        let text = source.trim(content);
        if text.is_empty() || !takes_any && !self.declares(cx, value.tag.name) {
            return false;
        }
        has_stray || source.whole_cdata(text).is_some() || !ends_in_debris(source, text, &value.closer_text(source))
    }

    fn end_value(&mut self, cx: &Context, value: &OpenValue, content: Span, stray: Option<Span>, next: usize) {
        let source = cx.source;
        let (name, closer) = (source.units(value.tag.name), value.closer_text(source));
        if let Some(stray) = stray {
            self.add_value(cx, &value.tag, content, stray.end());
            self.report(Issue::new(Code::MismatchedClosingTag, stray).argument(name).fix(closer));
            self.at = stray.end();
            return;
        }
        let is_padded = source.strip_leading_break(content).is_some();
        let mut text = source.strip_trailing_break(content).unwrap_or(content);
        // A blank line is where the closing tag stood, and the break before it is the value's padding.
        if is_padded || matches!(value.tag.form, Form::Plain(_)) && source.is_one_line(source.trim_end(text)) {
            text = source.strip_trailing_break(text).unwrap_or(text);
        }
        self.add_value(cx, &value.tag, text, text.end());
        let inner = source.strip_leading_break(text).unwrap_or(text);
        if let Some(Entry { raw: Raw::Tagged(span), key: Text::Span(key), .. }) = self.entries.last_mut()
            && *key == value.tag.name
            && !source.is_one_line(inner)
        {
            // `add_value` takes a trailing break as padding, and here that is gone already.
            *span = inner;
        }
        let fix = [utf16(if is_padded { "\n" } else { "" }), closer].concat();
        self.report(Issue::new(Code::UnclosedArgument, Span::at(text.end())).argument(name).fix(fix));
        self.at = next.min(source.trim_end(content).end().max(text.end()));
    }
}

/// Whether only the closing tags of calls and end-of-turn tokens stand between `at` and the end of the reply.
fn ends_reply(cx: &Context, at: usize) -> Scan<bool> {
    let mut place = cx.place(at)?;
    for step in 0..6 {
        let end = match place.mark {
            Mark::Byte(END) => return Ok(true),
            Mark::Tag(head)
                if head.closing && (step == 0 || is_call_closer(cx.source, head.name) || place.is_tool(head.name)) =>
            {
                cx.source.finish_tag(head)?.map(|tag| tag.span.end())
            }
            _ => match dialect::open(&place)? {
                Some((_, Opening::Marker(Marker::EndOfTurn | Marker::MessageBreak, end))) => Some(end),
                _ => wrapper_closer(&place)?.map(|(_, span)| span.end()),
            },
        };
        let Some(end) = end else { break };
        place = place.after(end)?;
    }
    Ok(false)
}

/// Whether `text` ends in something like `closer`, or its last line holds a closing tag that is not whole.
fn ends_in_debris(source: &Source, text: Span, closer: &[u16]) -> bool {
    let source = source.up_to(text.end());
    let line_start = memchr::memrchr(b'\n', source.bytes(text)).map_or(text.start(), |at| text.start() + at + 1);
    let line = source.bytes(Span::new(line_start, text.end()));
    let is_whole = |at: usize| source.tag(line_start + at).is_ok_and(|tag| tag.is_some());
    if line.ends_with(b"<") || memchr::memmem::find_iter(line, b"</").any(|at| !is_whole(at)) {
        return true;
    }
    let (units, closer) = (source.units(text), closer.to_vec());
    (closer.len() - 2..=closer.len() + 2).filter_map(|length| units.get(units.len().checked_sub(length)?..)).any(
        |tail| {
            let has_sign = tail.iter().any(|unit| matches!(unit, 0x3C | 0x3E));
            let ends_in_other_tag =
                tail.starts_with(&closer[..2]) && tail.ends_with(&closer[closer.len() - 1..]) && !tail.contains(&0x20);
            has_sign && !ends_in_other_tag && strsim::generic_levenshtein(&tail.to_vec(), &closer) <= 2
        },
    )
}
