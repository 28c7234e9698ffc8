//! Passes over whole lines of prose, which is what most replies are. Only a fence or a call outlives its line.

use super::{Finder, Line, Zone};
use crate::dialect::{Mark, Place, Role};
use crate::machine::Stops;
use crate::read::Context;
use crate::scan::{Scan, Span};

const MAX_PLAIN_BRACES: usize = 64;

impl Finder {
    /// From a line's start, moves to the first line that needs a closer look.
    pub(super) fn skim(&mut self, cx: &Context, stops: &Stops) {
        let is_settled = !self.output.is_held() && !self.verdict.has_calls() && !self.leftovers.awaits_brace();
        if !is_settled || self.starts_reply() || cx.options.unlisted_tools || !self.starts_plainly(cx, self.at) {
            return;
        }
        let (source, in_open) = (cx.source, self.in_open());
        let (mut start, mut last_start) = (self.at, self.at);
        // A tag in the open may enclose a later call. One in inline code does not, if that code closes.
        let (mut in_code, mut has_tag) = (false, false);
        stops.find(source, cx.markers, self.at, |at| {
            let is_plain = match source.shadow()[at] {
                b'\n' if in_code && has_tag && in_open => false,
                b'\n' => {
                    (last_start, start, in_code, has_tag) = (start, at + 1, false, false);
                    self.starts_plainly(cx, start)
                }
                sign @ (b'`' | b'~') => {
                    in_code ^= sign == b'`';
                    source.peek(at + 1).is_ok_and(|next| next != sign) && !cx.markers.may_start_literal(source, at)
                }
                b'<' => match cx
                    .over(&source.as_partial())
                    .place(at)
                    .ok()
                    .filter(Place::is_ordinary)
                    .map(|place| place.mark)
                {
                    Some(Mark::Tag(head)) => {
                        has_tag = true;
                        (in_code || !in_open) && !head.marked && !cx.is_tool(head.name)
                    }
                    mark => matches!(mark, Some(Mark::Byte(_))),
                },
                b'}' => !cx.markers.may_start_literal(source, at),
                _ => is_plain_bracket(cx, at) == Ok(true),
            };
            !is_plain
        });
        let prose = source.trim_end(Span::new(self.at, start));
        if !prose.is_empty() {
            self.pass_prose(prose.end());
        }
        if start > self.line.start {
            (self.at, self.line) = (start, Line { start, may_be_code: prose.end() <= last_start, ..Line::default() });
        }
    }

    /// Whether the line at `start` is no indented code, and starts with neither a marker nor a tool's name.
    #[inline]
    fn starts_plainly(&self, cx: &Context, start: usize) -> bool {
        let source = cx.source;
        let Ok(first) = source.skip_indent(start) else { return false };
        let is_indented = first - start >= 4 || source.peek(start) == Ok(b'\t');
        match *source.units(Span::new(first, source.len())) {
            [0x0A, ..] => true,
            [unit, next, ..] => {
                !(is_indented && self.fence.is_none() && self.zone == Zone::Prose
                    || cx.markers.may_start_literal(source, first)
                    || source.shadow()[first].is_ascii_alphabetic() && cx.tools.may_start_with([unit, next]))
            }
            _ => false,
        }
    }
}

/// Whether the bracket at `at` is prose, as in `[the guide]` and `{ a: 1 }`, which hold no tool and no quote.
#[inline]
pub(super) fn is_plain_bracket(cx: &Context, at: usize) -> Scan<bool> {
    let source = cx.source;
    Ok(!cx.markers.may_start_literal(source, at)
        && match source.shadow()[at] {
            b'[' => {
                source.peek(at + 1)?.is_ascii_alphanumeric()
                    && !cx.tools.may_start_with([source.unit(at + 1)?, source.unit(at + 2)?])
                    && source.peek(source.word(at + 1)?.end())? != b'('
            }
            b'{' => {
                let is_plain =
                    |unit| matches!(unit, 0x20 | 0x2C | 0x2E | 0x30..=0x3A | 0x41..=0x5A | 0x5F | 0x61..=0x7A);
                let near = source.up_to(at + MAX_PLAIN_BRACES);
                near.peek(near.skip(at + 1, is_plain)?)? == b'}'
            }
            _ => false,
        })
}

/// Of `<<<`, `[[[` or `>>>>>`, only the end opens anything.
#[inline]
pub(super) fn is_inside_run(cx: &Context, place: &Place) -> Scan<bool> {
    let end = match place.mark {
        Mark::Byte(b'<' | b'[' | b'{') => place.at + 1,
        Mark::Token(end) if place.is(Role::Everyday) && cx.source.unit(end - 1)? == cx.source.unit(place.at)? => end,
        _ => return Ok(false),
    };
    Ok(cx.source.unit(end)? == cx.source.unit(place.at)?)
}
