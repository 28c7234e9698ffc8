//! Writes where a reply's calls and arguments stand, for `lib/parser/layout.ts`.

use super::{Call, Parser, Reply};
use crate::read::Layout;
use crate::scan::{Source, Span, Tag, TagKind};
use crate::tape::Tape;

/// Hosts look at the prose's elements only to word one hint.
const MAX_ELEMENTS: usize = 32;
/// A longer tag in prose is not read.
const MAX_TAG: usize = 512;

pub(super) fn write_layouts(tape: &mut Tape, parser: &Parser, source: &Source, reply: &Reply) {
    for call in reply.calls.iter().chain(&reply.broken) {
        write_call(tape, parser, source, call);
    }
    write_argument_tags(tape, parser, source, &reply.text);
    write_elements(tape, source, &reply.text);
}

fn write_call(tape: &mut Tape, parser: &Parser, source: &Source, call: &Call) {
    let none = Layout::default();
    let layout = call.layout.as_deref().unwrap_or(&none);
    let tool = parser.tools.get(call.tool.unwrap_or(parser.tools.unlisted()));
    tape.copy(call.name(&parser.tools, source));
    tape.span(call.span);
    tape.span(inside(source, call));
    tape.flag(call.closed);
    tape.flag(layout.follows_prose);
    tape.int(layout.arguments.len());
    for written in &layout.arguments {
        let key = written.key.units(source);
        tape.copy(tool.argument(key).map_or(key, |argument| argument.name));
        tape.span(written.span);
        tape.span(written.value);
        tape.int(written.form as usize);
    }
    write_argument_tags(tape, parser, source, &[call.span]);
}

/// What stands between the call's outermost tags: all of a call that is not an element.
fn inside(source: &Source, call: &Call) -> Span {
    let (start, end) = (call.span.start(), call.span.end());
    let source = source.up_to(end);
    let Some(open) = plain_tag(&source, start).filter(|tag| tag.kind != TagKind::Close) else { return call.span };
    let last = memchr::memrchr(b'<', source.bytes(call.span)).and_then(|at| plain_tag(&source, start + at));
    let is_own = |tag: &Tag| call.closed || source.units(tag.name) == source.units(open.name);
    let closer = last.filter(|tag| tag.kind == TagKind::Close && tag.span.end() == end && is_own(tag));
    Span::new(open.span.end(), closer.map_or(end, |tag| tag.span.start()).max(open.span.end()))
}

fn plain_tag(source: &Source, at: usize) -> Option<Tag> {
    if source.peek(at) != Ok(b'<') {
        return None;
    }
    source.tag(at).ok()?
}

fn angle_brackets(source: &Source, spans: &[Span]) -> impl Iterator<Item = usize> {
    spans.iter().flat_map(|&span| memchr::memchr_iter(b'<', source.bytes(span)).map(move |at| span.start() + at))
}

/// The prose's first elements that start a line, or that have a child and are no child or inline code themselves.
fn write_elements(tape: &mut Tape, source: &Source, prose: &[Span]) {
    let opening = |at: usize| plain_tag(&source.up_to(at + MAX_TAG), at).filter(|tag| tag.kind != TagKind::Close);
    let element = |at: usize| {
        let tag = opening(at)?;
        let child = source.skip_space(tag.span.end()).ok().and_then(opening).filter(|_| tag.kind == TagKind::Open);
        let is_quoted_or_inner = matches!(source.shadow()[..at].last(), Some(b'`' | b'>'));
        (source.starts_line(at) || child.is_some() && !is_quoted_or_inner).then_some((tag, child))
    };
    let elements: Vec<_> = angle_brackets(source, prose).filter_map(element).take(MAX_ELEMENTS).collect();
    tape.int(elements.len());
    for (tag, child) in elements {
        tape.span(tag.name);
        tape.span(tag.span);
        tape.span(child.map_or(Span::default(), |child| child.name));
    }
}

/// The names of the tags in `spans` that are an argument of some tool, each once.
fn write_argument_tags(tape: &mut Tape, parser: &Parser, source: &Source, spans: &[Span]) {
    let names = angle_brackets(source, spans).filter_map(|at| Some(source.units(source.head(at).ok()??.name)));
    let mut names: Vec<_> = names.filter(|name| parser.tools.has_argument(name)).collect();
    names.sort_unstable();
    names.dedup();
    tape.int(names.len());
    for name in names {
        tape.copy(name);
    }
}
