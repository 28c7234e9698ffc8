//! Places where no body opens, and yet a wrapper or the start of a tag shows that a call was meant.

use super::mention::Prose;
use super::{Context, Origin, Read, Rest};
use crate::dialect::{Mark, Place, Role, Wrapper};
use crate::issue::{Code, Issue};
use crate::scan::{END, Head, Scan, Span, Text};
use crate::schema::same_name;

/// This much of a name at the end of a reply shows what it was going to be.
const TELLING_LENGTH: usize = 3;

/// The broken call at `place`, if one was meant. `opened` is the wrapper that opens directly before it.
pub(super) fn unreadable(
    cx: &Context,
    mut origin: Origin,
    place: &Place,
    opened: Option<&Wrapper>,
) -> Scan<Option<Read>> {
    let source = cx.source;
    let opened = opened.filter(|_| origin.is_announced);
    let head = place.head().filter(|head| !head.closing);
    if let Some(head) = head.filter(|&head| may_open_call(cx, place, head))
        && !source.is_complete()
        && cx.ends_in_tag(place, head)
    {
        // The end of the reply inside this tag would be a cut.
        return Err(crate::scan::Starved);
    }
    let ends_in_wrapper = place.is_byte(&[END]) && opened.is_some() && (cx.is_cut() || !origin.in_sentence);
    let is_in_wrapper = origin.is_announced && head.is_some()
        || place.opens(Role::CallTag) && head.is_some_and(|head| head.marked) && !origin.in_code;
    let (name, rest) = if ends_in_wrapper || is_cut_opening(cx, place) {
        origin.issues.push(Issue::new(cx.ended_early(Code::UnfinishedCall), Span::new(origin.start, source.len())));
        (head.map(|head| head.name).filter(|&name| cx.is_tool(name)), Rest::All)
    } else if is_in_wrapper || is_meant(cx, &origin, opened)? || has_broken_attributes(cx, &origin, place)? {
        let is_argument = cx.argument(place)?.is_some();
        let name =
            head.map(|head| head.name).filter(|&name| !is_argument && !cx.tools.has_argument(source.units(name)));
        match name {
            Some(name) if cx.is_tool(name) || place.opens(Role::CallTag) => {
                origin.issues.push(Issue::new(Code::BrokenTag, name));
            }
            Some(name) => cx.check_name(None, &Text::Span(name), name, &mut origin.issues),
            None => origin.issues.push(Issue::new(Code::MissingToolName, Span::new(origin.start, place.at))),
        }
        (name, Rest::ToCloser(name.unwrap_or_default()))
    } else {
        return Ok(None);
    };
    let name = name.unwrap_or_default();
    let end = place.at + usize::from(opened.is_none() && place.at < source.len());
    let call = cx.conclude(origin, cx.tools.find(source.units(name)), Text::Span(name), &[], end);
    Ok(Some(Read::Calls { calls: vec![call], end, rest }))
}

/// Whether a wrapper with nothing readable in it is more than a mention. A known control token is, outside code.
fn is_meant(cx: &Context, origin: &Origin, opened: Option<&Wrapper>) -> Scan<bool> {
    let Some(wrapper) = opened else { return Ok(false) };
    let is_token = wrapper.head.is_none() && cx.source.bytes(wrapper.span).ends_with(b">") && !origin.in_code;
    let prose = Prose::around(cx, origin, wrapper.span.end())?;
    Ok(is_token && !(prose.after && (prose.before || cx.has_role(wrapper, Role::Unknown)))
        || !prose.before && !prose.after)
}

/// Whether a tool's tag starts a line with an attribute, and yet is no tag, as when a value holds its own quote.
fn has_broken_attributes(cx: &Context, origin: &Origin, place: &Place) -> Scan<bool> {
    let Mark::Tag(head @ Head { closing: false, spaced: false, .. }) = place.mark else { return Ok(false) };
    if origin.in_sentence || !cx.is_tool(head.name) {
        return Ok(false);
    }
    let key = cx.source.word(cx.source.skip_indent(head.name.end())?)?;
    Ok(!key.is_empty() && cx.source.peek(key.end())? == b'=' && cx.finish_tag(head)?.is_none())
}

fn may_open_call(cx: &Context, place: &Place, head: Head) -> bool {
    head.marked
        || place.opens(Role::CallTag)
        || place.opens(Role::Wrapper) && !place.is(Role::Everyday)
        || cx.is_tool(head.name)
}

/// Whether the reply ends inside what would have opened a call.
///
/// A stream would have waited for more text at each of these, so the answer does not depend on the chunks.
fn is_cut_opening(cx: &Context, place: &Place) -> bool {
    let (source, at) = (cx.source, place.at);
    match place.mark {
        _ if !source.is_complete() || at == source.len() => false,
        Mark::Tag(head) if !head.closing && head.name.end() == source.len() => {
            let written = source.units(head.name);
            let starts = |name: &[u16]| name.get(..written.len()).is_some_and(|start| same_name(start, written));
            let is_telling = written.len() >= TELLING_LENGTH && !head.spaced || source.starts_line(at);
            head.marked || is_telling && (cx.tools.names().any(starts) || cx.ends_in_call_marker(at, 1))
        }
        Mark::Tag(head) if !head.closing => {
            may_open_call(cx, place, head)
                && cx.ends_in_tag(place, head)
                && (source.starts_line(at) || source.find(at, b'=').is_some())
        }
        Mark::Byte(_) if cx.over(&source.as_partial()).place(at).is_err() => {
            let is_token = source.bars(at + 1).is_ok_and(|bars| bars.is_some());
            cx.ends_in_call_marker(at, TELLING_LENGTH)
                || place.is_byte(b"<") && cx.is_cut() && (is_token || source.starts_line(at))
        }
        _ => false,
    }
}
