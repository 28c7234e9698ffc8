//! Makes a reply's safe repairs in its text.
//!
//! Fixes are local, and two of them can meet. So the result is parsed again, and returned only if it holds the
//! same prose and calls with nothing left to repair. If it does not, the repaired calls are written out afresh.

use super::{Call, Finish, Parser, Reply};
use crate::scan::{Buffer, Source, Span};

/// The repaired text, or `None` when there is nothing to repair or no repair holds.
pub fn repair(parser: &Parser, source: &Source, finish: Finish, reply: &Reply) -> Option<Vec<u16>> {
    repair_as(parser, source, reply, |text| parser.parse(text, finish))
}

/// The same for a `reply` that `read` gave.
pub(super) fn repair_as(
    parser: &Parser,
    source: &Source,
    reply: &Reply,
    read: impl Fn(&Source) -> Reply,
) -> Option<Vec<u16>> {
    if !reply.calls.iter().any(|call| call.issues.is_repaired()) {
        return None;
    }
    let holds = |text: &Vec<u16>| {
        let buffer = Buffer::new(text);
        let again = read(&buffer.source());
        let same_call = |(a, b): (&Call, &Call)| b.is_same(&buffer.source(), a, source) && !b.issues.is_repaired();
        again.calls.len() == reply.calls.len()
            && again.broken.is_some() == reply.broken.is_some()
            && reply.calls.iter().zip(&again.calls).all(same_call)
            && prose(source, reply).eq(prose(&buffer.source(), &again))
    };
    let afresh = |margin| write_afresh(parser, source, &reply.calls, margin).filter(holds);
    // What shares a call's line may make a sentence of it, or run into it as backticks do into a fence.
    apply_fixes(source, &reply.calls).filter(holds).or_else(|| afresh(&[])).or_else(|| afresh(&[0x0A]))
}

/// Without line breaks, since calls that are written afresh get a line each.
fn prose<'a>(source: &'a Source, reply: &'a Reply) -> impl Iterator<Item = &'a u16> {
    reply.text.iter().flat_map(|&span| source.units(span)).filter(|&&unit| unit != u16::from(b'\n'))
}

fn apply_fixes(source: &Source, calls: &[Call]) -> Option<Vec<u16>> {
    let issues = calls.iter().flat_map(|call| call.issues.list());
    splice(source, issues.filter_map(|issue| Some((issue.span, issue.fix.as_deref()?))).collect())
}

/// Calls that share a wrapper or a list are written again together.
fn write_afresh(parser: &Parser, source: &Source, calls: &[Call], margin: &[u16]) -> Option<Vec<u16>> {
    let mut edits = Vec::new();
    for group in calls.chunk_by(|_, next| next.joins_previous) {
        if group.iter().any(|call| call.issues.is_repaired()) {
            let written: Option<Vec<_>> = group.iter().map(|call| parser.render_again(source, call)).collect();
            let span = Span::new(group.first()?.span.start(), group.last()?.span.end());
            edits.push((span, [margin, &written?.join(&u16::from(b'\n')), margin].concat()));
        }
    }
    splice(source, edits.iter().map(|(span, text)| (*span, text.as_slice())).collect())
}

/// `None` if two edits overlap.
fn splice(source: &Source, mut edits: Vec<(Span, &[u16])>) -> Option<Vec<u16>> {
    edits.sort_by_cached_key(|(span, _)| (span.start(), span.end()));
    let mut text = Vec::with_capacity(source.len() + 64);
    let mut copied = 0;
    for (span, replacement) in edits {
        text.extend_from_slice(source.units(source.all()).get(copied..span.start())?);
        text.extend_from_slice(replacement);
        copied = span.end();
    }
    text.extend_from_slice(source.units(Span::new(copied, source.len())));
    Some(text)
}
