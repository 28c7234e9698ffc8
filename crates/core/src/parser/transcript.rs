//! Writes results and events to the tape, in the order that `lib/parser/read.ts` reads them.

use super::{Call, Event, Parser, Reply};
use crate::issue::{Code, Effect, Issue, MAX_QUOTE};
use crate::read::Step;
use crate::scan::{MAX_NAME, Member, Source, Span};
use crate::schema::Tool;
use crate::tape::Tape;

/// Keeps its place among the lines, so that locating every issue of a reply is one pass.
#[derive(Debug, Default)]
pub struct Transcript {
    offset: usize,
    line: usize,
    line_start: usize,
    /// The reply is the arguments of a native call, and its examples are arguments too.
    is_native: bool,
    /// How many issues the earlier parts of the message have taken from the limit.
    earlier_issues: usize,
}

impl Transcript {
    pub(super) fn of_native_call(earlier_issues: usize) -> Self {
        Self { is_native: true, earlier_issues, ..Self::default() }
    }

    /// Spans point into `source`, which the reader must have.
    pub fn reply(&mut self, tape: &mut Tape, parser: &Parser, source: &Source, reply: &Reply) {
        tape.flag(reply.broken.is_some());
        calls(tape, parser, source, &reply.calls);
        calls(tape, parser, source, &reply.quoted);
        for pieces in [&reply.text, &reply.reasoning] {
            tape.int(pieces.len());
            for &piece in pieces {
                tape.span(piece);
            }
        }
        self.issues(tape, parser, source, [&reply.calls, &reply.quoted], reply.broken.as_ref());
        if parser.options.layouts {
            super::layout::write_layouts(tape, parser, source, reply);
        }
    }

    /// Every text is copied, since the reader of a stream keeps none.
    pub fn event(&mut self, tape: &mut Tape, parser: &Parser, source: &Source, event: &Event) {
        match event {
            Event::Text(span) | Event::Reasoning(span) => {
                tape.int(usize::from(matches!(event, Event::Reasoning(_))));
                tape.copy(source.units(*span));
            }
            Event::CallStart { index, name } => {
                tape.words.extend([2, *index as u32]);
                tape.copy(name);
            }
            Event::ArgumentDelta { index, name, path, text } => {
                tape.words.extend([3, *index as u32]);
                tape.copy(name);
                tape.copy(text);
                tape.int(path.len());
                for step in path {
                    tape.flag(matches!(step, Step::Index(_)));
                    match step {
                        Step::Index(index) => tape.int(*index),
                        Step::Key(key) => tape.copy(key),
                    }
                }
            }
            Event::CallEnd { index } => tape.words.extend([4, *index as u32]),
            Event::CallAbort { index, cause } => {
                tape.words.extend([5, *index as u32]);
                self.issues(tape, parser, source, [&[], &[]], cause.as_deref());
            }
        }
    }

    /// The last event: the whole text, then the result.
    pub fn finish(&mut self, tape: &mut Tape, parser: &Parser, source: &Source, reply: &Reply) {
        tape.int(6);
        tape.copy(source.units(source.all()));
        self.reply(tape, parser, source, reply);
    }

    /// The issues up to the limit, and the count of the rest. Those that cause a retry are never the ones left out.
    fn issues(
        &mut self,
        tape: &mut Tape,
        parser: &Parser,
        source: &Source,
        whole: [&[Call]; 2],
        broken: Option<&Call>,
    ) {
        let calls = || whole.into_iter().flatten().chain(broken);
        if calls().all(|call| call.issues.list().is_empty()) {
            return tape.words.extend([0, 0]);
        }
        let all = || calls().flat_map(|call| call.issues.list().iter().map(move |issue| (call, issue)));
        let is_fatal = |(_, issue): &(&Call, &Issue)| issue.code.effect() == Effect::Retry;
        let by_urgency =
            all().filter(|issue| broken.is_some() && is_fatal(issue)).chain(all().filter(|issue| !is_fatal(issue)));
        let mut listed: Vec<_> =
            by_urgency.take(parser.options.max_issues.saturating_sub(self.earlier_issues)).collect();
        listed.sort_by_cached_key(|(call, issue)| (call.span.start(), issue.span.start()));
        let total: usize = calls().map(|call| call.issues.list().len() + call.issues.unlisted()).sum();
        tape.int(total - listed.len());
        let by_call = listed.chunk_by(|(a, _), (b, _)| std::ptr::eq(*a, *b));
        tape.int(by_call.clone().count());
        for issues in by_call {
            let call = issues[0].0;
            tape.copy(clip(call.name(&parser.tools, source), MAX_NAME));
            tape.int(crate::dialect::name_index(call.dialect));
            // An example would hand a quoted call back to the model.
            let example = if call.has_issue(Code::QuotedCall) {
                None
            } else if self.is_native {
                super::arguments::example(parser, source, call)
            } else {
                parser.example(source, call)
            };
            tape.copy(&example.unwrap_or_default());
            tape.int(issues.len());
            for (_, issue) in issues {
                self.issue(tape, source, issue);
            }
        }
    }

    fn issue(&mut self, tape: &mut Tape, source: &Source, issue: &Issue) {
        tape.int(Code::ALL.iter().position(|&code| code == issue.code).unwrap_or_default());
        tape.span(issue.span);
        self.move_to(source, issue.span.start());
        tape.int(self.line + 1);
        tape.int(self.offset - self.line_start + 1);
        tape.copy(clip(source.units(issue.span), MAX_QUOTE));
        tape.flag(issue.fix.is_some());
        tape.copy(issue.fix.as_deref().unwrap_or_default());
        tape.copy(clip(issue.argument.as_deref().unwrap_or_default(), MAX_NAME));
        tape.copy(clip(issue.detail.as_deref().unwrap_or_default(), MAX_QUOTE));
    }

    fn move_to(&mut self, source: &Source, offset: usize) {
        let between = source.bytes(Span::new(self.offset.min(offset), self.offset.max(offset)));
        let breaks = memchr::memchr_iter(b'\n', between).count();
        if breaks > 0 {
            self.line = if offset > self.offset { self.line + breaks } else { self.line - breaks };
            self.line_start = memchr::memrchr(b'\n', &source.shadow()[..offset]).map_or(0, |at| at + 1);
        }
        self.offset = offset;
    }
}

fn calls(tape: &mut Tape, parser: &Parser, source: &Source, calls: &[Call]) {
    tape.int(calls.len());
    for call in calls {
        let tool = call.tool.unwrap_or_default();
        tape.int(tool);
        if parser.tools.name(tool).is_none() {
            tape.text(&call.written_name);
        }
        arguments(tape, parser.tools.get(tool), source, &call.arguments);
        tape.int(crate::dialect::name_index(call.dialect));
        tape.span(call.span);
        tape.flag(call.issues.is_repaired());
    }
}

/// A declared name goes by its index, from 1: V8 would have to look a slice of the reply up to use it as a key.
pub(super) fn arguments(tape: &mut Tape, tool: &Tool, source: &Source, members: &[Member]) {
    tape.int(members.len());
    for Member { key, value, .. } in members {
        let index = tool.argument_index(key.units(source));
        tape.int(index.map_or(0, |index| index + 1));
        if index.is_none() {
            tape.text(key);
        }
        tape.value(value);
    }
}

fn clip(text: &[u16], length: usize) -> &[u16] {
    if text.len() > length { crate::machine::whole_characters(&text[..length]) } else { text }
}
