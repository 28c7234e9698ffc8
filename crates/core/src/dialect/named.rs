//! A name that stands before its JSON: `get_weather[ARGS]{…}`, `call:get_weather{…}`, or Kimi's id, as in
//! `functions.get_weather:0<|tool_call_argument_begin|>{…}`.

use super::opening::damaged;
use super::{Body, JsonOpening, Lexer, Opening, Place, Position, Role, Rows, Wrapper, row};
use crate::issue::{Code, Issue};
use crate::scan::json::Grammar;
use crate::scan::{END, MAX_NAME, Scan, Span, is_name_unit};

/// More markers than any row has between a name and its JSON.
const MAX_SEPARATORS: usize = 6;

impl Lexer<'_> {
    /// The call that starts at `at` in `wrapper`, as one of `rows` writes it.
    pub(super) fn name_then_json(&self, at: usize, wrapper: &Wrapper, mut rows: Rows) -> Scan<Option<Opening>> {
        let source = self.source;
        let mut id = self.bare_name(at)?;
        let (mut next, mut is_separated) = (self.place_after(id.end())?, false);
        for _ in 0..MAX_SEPARATORS {
            let is_between = next.is(Role::Separator) || next.is(Role::Name) || next.is(Role::Aside);
            let Some(marker) = self.span_if(&next, is_between)? else { break };
            (rows, is_separated) = (rows.prefer(next.rows()), is_separated || next.is(Role::Separator));
            let word = self.bare_name(source.skip_space(marker.end())?)?;
            let is_name = next.is(Role::Name) && !word.is_empty() && (!self.is_tool(id) || self.is_same_name(id, word));
            id = if is_name { word } else { id };
            next = self.place_after(if is_name || next.is(Role::Aside) { word.end() } else { marker.end() })?;
        }
        if is_separated && next.opens(Role::CallTag) && !self.is_tool(id) {
            // Step 3 has tags here.
            return self.opening(&next, &Position { wrapper: Some(*wrapper), ..Position::default() });
        }
        let has_json = self.json_start(next.at)?.is_some();
        if !is_separated
            && !has_json
            && !self.is_tool(id)
            && let Some(inner) = self.wrapper_after_words(at, wrapper)?
        {
            return Ok(Some(Opening::Header(inner, Some(damaged(Span::new(at, inner.span.start()), "").into()))));
        }
        let is_meant = match () {
            () if !has_json && next.is_byte(b"`") => false,
            () if is_separated => true,
            () if wrapper.explicit => !id.is_empty(),
            () => {
                let is_alone = source.starts_line(wrapper.span.start()) && source.starts_line(next.at);
                self.is_tool(id) && (has_json || next.is_byte(&[END]) || is_alone)
            }
        };
        let rows = self.spelling(wrapper).map_or(rows, |&(.., own)| rows.prefer(own));
        if is_meant { self.named_json(rows, id, is_separated, next.at) } else { Ok(None) }
    }

    /// Whether the id of a row with tokens for quotes starts at `at`. Its `call:read(…)` only looks like Python.
    pub(super) fn is_token_quoted(&self, at: usize, rows: Rows) -> Scan<bool> {
        match rows.first().map(|id| &row(id).body) {
            Some(Body::NameThenJson { id: (before, _), quote: Some(_), .. }) => {
                Ok(self.source.eat(at, before)?.is_some())
            }
            _ => Ok(false),
        }
    }

    /// The call of this `id`, whose arguments are due at `body`.
    fn named_json(&self, rows: Rows, id: Span, is_separated: bool, body: usize) -> Scan<Option<Opening>> {
        let Some(first) = rows.first() else { return Ok(None) };
        let Body::NameThenJson { id: (before, after), separator, quote } = row(first).body else { return Ok(None) };
        let before = before.rsplit('>').next().unwrap_or(before);
        let name = self.name_in_id(id, before, after);
        let issue = if !is_separated && !separator.trim().is_empty() {
            Some(damaged(Span::at(id.end()), separator.trim_end()))
        } else {
            let is_usual = name.start() == id.start() + before.len()
                && (after.is_empty() || self.source.peek(name.end())? == b':');
            (!is_usual).then(|| Issue::new(Code::DamagedMarker, id))
        };
        let start = self.json_start(body)?.unwrap_or(body);
        let grammar = quote.map_or(Grammar::Repairing, Grammar::TokenQuoted);
        let call = JsonOpening::new(Some(name), start, grammar, if start > body { "```" } else { "" });
        Ok(Some(Opening::Json(Rows::one(first), JsonOpening { issue: issue.map(Box::new), ..call })))
    }

    /// The opener of a call inside `section`, if only plain words stand between `at` and it.
    fn wrapper_after_words(&self, at: usize, section: &Wrapper) -> Scan<Option<Wrapper>> {
        let is_plain =
            |unit| char::from_u32(u32::from(unit)).is_some_and(|sign| sign.is_alphabetic() || " \n.,!'".contains(sign));
        let place = self.place(self.source.up_to(at + MAX_NAME).skip(at, is_plain)?)?;
        let is_inner = section.explicit && place.rows().and(self.meaning_of(section).rows) != Rows::NONE;
        Ok(self.wrapper(&place)?.filter(|inner| is_inner && !self.is_same_wrapper(inner, section)))
    }

    /// Kimi's `read:0<|tool_call_argument_begin|>{…}`, once a server has taken the openers away. The counter shows
    /// where the name ends. `separator` stands after `id`.
    pub(super) fn unopened_id(&self, id: Span, separator: &Place) -> Scan<Option<Opening>> {
        let rows = separator.rows().filter(|row| matches!(row.body, Body::NameThenJson { id: (_, ":0"), .. }));
        let Some(marker) = self.span_if(separator, separator.is(Role::Separator))? else { return Ok(None) };
        let body = self.source.skip_space(marker.end())?;
        Ok(match self.named_json(rows, id, true, body)? {
            Some(Opening::Json(rows, call @ JsonOpening { name: Some(name), .. }))
                if self.is_tool(name) && self.source.peek(name.end())? == b':' && self.source.peek(body)? == b'{' =>
            {
                let issue = Some(Box::new(Issue::new(Code::MissingOpeningTag, marker)));
                Some(Opening::Json(rows, JsonOpening { issue, ..call }))
            }
            _ => None,
        })
    }

    /// The id that prose runs into before `at`. A stream has shown it as text by now.
    pub(super) fn id_before(&self, at: usize) -> Span {
        let before = self.source.trim_end(Span::new(at.saturating_sub(MAX_NAME), at));
        let length = self.source.units(before).iter().rev().take_while(|&&unit| is_name_unit(unit)).count();
        let word = Span::new(before.end() - length, before.end());
        let namespace = memchr::memmem::rfind(self.source.bytes(word), super::header::NAMESPACE.as_bytes());
        Span::new(word.start() + namespace.unwrap_or(0), word.end())
    }

    /// The name in `functions.get_weather:0`. Without that punctuation, the only known tool that fits.
    fn name_in_id(&self, id: Span, before: &str, after: &str) -> Span {
        let word = before.trim_end_matches(['.', ':']).as_bytes();
        let start = id.start()
            + match self.source.bytes(id).strip_prefix(word).filter(|_| !word.is_empty()) {
                Some([b'.' | b':', ..]) => word.len() + 1,
                Some(rest) if !self.is_tool(id) => word.len() + usize::from(rest.starts_with(b"_")),
                _ => 0,
            };
        if after.is_empty() {
            return Span::new(start, id.end());
        }
        let digits =
            self.source.bytes(Span::new(start, id.end())).iter().rev().take_while(|byte| byte.is_ascii_digit());
        let counter = id.end() - digits.count();
        let sign = (counter > start).then(|| self.source.shadow()[counter - 1]);
        if sign == Some(b':') {
            return Span::new(start, counter - 1);
        }
        let names = (counter - usize::from(sign == Some(b'_'))..=id.end()).map(|end| Span::new(start, end));
        let mut known = names.filter_map(|name| Some((name, self.tools.find(self.source.units(name))?)));
        match known.next() {
            // Which of two tools was meant cannot be told, so the name is left unknown.
            Some((_, tool)) if known.any(|(_, other)| other != tool) => Span::at(start),
            first => first.map_or(id, |(name, _)| name),
        }
    }
}
