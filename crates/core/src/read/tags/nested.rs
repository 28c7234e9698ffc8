//! The child elements of a value, read as the arguments of a call are. The schema asks for them when it types a list or
//! an object, since only it knows that a value is not plain text.

use super::closer::{CDATA, NeverClosed};
use super::next::{Element, Inside, Next};
use super::value::{Ending, Values};
use crate::dialect::{Naming, Place};
use crate::issue::{Code, Issue, Issues};
use crate::read::Context;
use crate::scan::{Scan, Source, Span, Text, Value};
use crate::schema::{Children, Elements, Entry};

/// Each level of a value reads the tags below it again.
const TAG_COST: usize = 8;
/// Tags that nest deeper than any limit allows will be refused in the end, so they spend the budget sooner.
const HOPELESS_DEPTH: usize = 512;

impl Elements for Context<'_> {
    fn starts_with_element(&self, source: &Source, span: Span) -> bool {
        let source = source.up_to(span.end());
        let lexer = self.over(&source);
        let is_element = |place: Place| {
            place.head().is_some_and(|head| !head.closing && matches!(lexer.finish_tag(head), Ok(Some(_))))
        };
        lexer.place_after(span.start()).is_ok_and(is_element)
    }

    fn children(
        &self,
        source: &Source,
        span: Span,
        wanted: &Children,
        work_left: &mut usize,
    ) -> Result<(Vec<Entry<'static>>, Issues), Issue> {
        let source = source.up_to(span.end());
        let cx = Context { lexer: self.over(&source), ..*self };
        let first =
            cx.place_after(span.start()).ok().and_then(|place| place.head()).map(|head| source.units(head.name));
        // The items of a list may have any one name.
        let declares = |name: &[u16]| (wanted.declares)(name) || wanted.is_list && Some(name) == first;
        let element = Element::new(None, Span::default(), Naming::Attribute, None);
        let inside = Inside { cx: &cx, element: &element, children: Some(&declares), is_free: wanted.is_free };
        let mut values = Values::new(span.start(), Issues::default());
        let fault = read_children(&inside, &mut values, work_left).unwrap_or(Some(Issue::new(Code::TooComplex, span)));
        values.check_conditions(true, !wanted.is_list && !wanted.is_free && values.entries.len() >= wanted.count);
        fault.map_or(Ok((values.entries, values.issues)), Err)
    }
}

/// The fault that stops the reading, if there is one.
fn read_children(inside: &Inside, values: &mut Values, work_left: &mut usize) -> Scan<Option<Issue>> {
    let (mut never_closed, mut open, end) = (NeverClosed::default(), None, inside.cx.source.len());
    let loose = |at| Ok(Some(Issue::new(Code::TextBetweenElements, Span::new(at, end))));
    while *work_left > 0 {
        let from = values.at;
        match &mut open {
            Some(value) => match values.read(inside, value, &mut never_closed)? {
                None => {}
                Some(Ending::Loose(at)) => return loose(at),
                Some(Ending::Broken(issue, _)) => return Ok(Some(issue)),
                Some(_) => open = None,
            },
            None => match inside.next(from)? {
                Next::Argument(tag) => open = values.begin(inside, tag),
                Next::Skip(span, code) => {
                    values.issues.extend(code.map(|code| Issue::new(code, span).fix("")));
                    values.at = span.end();
                }
                Next::Loose(at) => return loose(at),
                _ => return Ok(None),
            },
        }
        let scanned = inside.cx.source.shadow().get(from..std::mem::take(&mut values.reach).max(values.at).min(end));
        *work_left = work_left.saturating_sub(1 + scanned.map_or(0, reading_cost));
    }
    Ok(Some(Issue::new(Code::TooComplex, Span::new(values.at, end))))
}

fn reading_cost(text: &[u8]) -> usize {
    let mut depth = 0_usize;
    let cost = |at: usize| {
        depth = if text.get(at + 1) == Some(&b'/') { depth.saturating_sub(1) } else { depth + 1 };
        if depth > HOPELESS_DEPTH { 4 * TAG_COST } else { TAG_COST }
    };
    text.len() / 8 + memchr::memchr_iter(b'<', text).map(cost).sum::<usize>()
}

/// A string in `value` that is child elements written with this `token`, which were too damaged to be read as such.
pub(super) fn unread_children(source: &Source, value: &Value, token: &str) -> Option<Issue> {
    match value {
        Value::Array(items) => items.iter().find_map(|item| unread_children(source, item, token)),
        Value::Object(members, _) => members.iter().find_map(|member| unread_children(source, &member.value, token)),
        Value::String(Text::Span(span)) => {
            let before = &source.shadow()[..span.start()];
            let is_quoted = before.ends_with(CDATA.as_bytes()) || before.ends_with(b"\"");
            let text = source.bytes(*span).trim_ascii();
            let is_markup = (text.ends_with(b">") || text.ends_with(token.as_bytes()))
                && source.up_to(span.end()).find_literal(span.start(), token).is_some();
            (is_markup && !is_quoted).then(|| Issue::new(Code::MarkupInValue, *span))
        }
        _ => None,
    }
}
