//! The openings of a call whose body is JSON or Python.

use super::{JsonOpening, Lexer, Opening, Place, Rows, Wrapper};
use crate::scan::json::Grammar;
use crate::scan::{MAX_NAME, Scan, Span, is_space};

impl Lexer<'_> {
    /// JSON, Python or a bare name, inside a wrapper.
    pub(super) fn wrapped_body(&self, place: &Place, wrapper: &Wrapper) -> Scan<Option<Opening>> {
        let (kinds, own) = (&self.markers.rows, self.meaning_of(wrapper).rows);
        // A line of prose may start with `>>>` or `Action:`, so these wrap only what their own rows write.
        let is_choosy = !wrapper.explicit && wrapper.head.is_none();
        let start = self.past_fence(place.at)?;
        let fence = if start > place.at { "```" } else { "" };
        let sign = self.source.peek(start)?;
        let is_list =
            sign == b'[' && (is_choosy && start > place.at || self.place_after(start + 1)?.is_byte(b"{]\xFF"));
        if (sign == b'{' || is_list) && !(is_choosy && own.and(kinds.json) == Rows::NONE) {
            let rows = kinds.json.prefer(own.and(kinds.json).prefer_if(kinds.json_list, is_list));
            return Ok(Some(Opening::Json(rows, JsonOpening::new(None, start, Grammar::Repairing, fence))));
        }
        let named = own.and(kinds.name_then_json);
        let may_be_python = !is_choosy && !self.is_token_quoted(start, named)?;
        match self.python(start, wrapper.explicit, wrapper.explicit)?.filter(|_| may_be_python) {
            Some(call) if fence.is_empty() => Ok(Some(Opening::Json(kinds.python, call))),
            Some(call) if wrapper.explicit && call.closer.is_empty() => {
                Ok(Some(Opening::Json(kinds.python, JsonOpening { closer: fence, ..call })))
            }
            _ if named == Rows::NONE => self.named_by_word(place, wrapper),
            _ => self.name_then_json(place.at, wrapper, named),
        }
    }

    /// JSON or a Python list anywhere, and the forms without a marker where the reply starts.
    pub(super) fn bare_body(&self, place: &Place, starts_reply: bool) -> Scan<Option<Opening>> {
        let (source, at, kinds) = (self.source, place.at, &self.markers.rows);
        let (rows, call) = if place.is_byte(b"{[") {
            let first = source.skip_space(at + 1)?;
            match (source.peek(at)?, source.peek(first)?) {
                // A run of brackets opens nothing before its last.
                (bracket, next) if bracket == next && first == at + 1 => return Ok(None),
                (b'[', _) if starts_reply && self.is_quoted_call(first)? => (
                    kinds.python,
                    Some(JsonOpening { is_unmarked: true, ..JsonOpening::new(None, at, Grammar::Python, "") }),
                ),
                (b'{', _) | (_, b'{') => (kinds.json, Some(JsonOpening::new(None, at, Grammar::Repairing, ""))),
                _ => {
                    let may_be_unknown = starts_reply || source.starts_line(at) && self.has_keyword(first)?;
                    (kinds.python, self.python(at, false, may_be_unknown)?)
                }
            }
        } else if starts_reply {
            return self.formless(at);
        } else {
            return Ok(None);
        };
        Ok(call.map(|call| Opening::Json(rows.and(kinds.unwrapped), call)))
    }

    /// `read_file(path="a")`, or the name on a line of its own and then the arguments, in a fence or not.
    fn formless(&self, at: usize) -> Scan<Option<Opening>> {
        let (source, kinds) = (self.source, &self.markers.rows);
        let unmarked =
            |rows: Rows, call| Opening::Json(rows.and(kinds.unwrapped), JsonOpening { is_unmarked: true, ..call });
        // Most replies start with prose, which a stream shows without waiting for the end of its first word.
        if !self.tools.may_start_with([source.unit(at)?, source.unit(at + 1)?]) && source.eat(at, "print(")?.is_none() {
            return Ok(None);
        }
        if let Some(call) = self.python(at, true, false)? {
            return Ok(Some(unmarked(kinds.python, call)));
        }
        let name = self.bare_name(at)?;
        if !self.is_tool(name) {
            let may_be_id = source.bytes(name).contains(&b':');
            return if may_be_id { self.unopened_id(name, &self.place_after(name.end())?) } else { Ok(None) };
        }
        let body = source.skip_space(name.end())?;
        if source.is_one_line(Span::new(at, body)) {
            return Ok(None);
        }
        let start = self.past_fence(body)?;
        let call = JsonOpening::new(Some(name), start, Grammar::Repairing, if start > body { "```" } else { "" });
        Ok((start > body || source.peek(body)? == b'{').then(|| unmarked(kinds.name_then_json, call)))
    }

    /// Whether a list starts with a tool's name in quotes, then arguments: `'f(a=1)'`, `{'f(a=1)}` or `('f', {…})`.
    fn is_quoted_call(&self, first: usize) -> Scan<bool> {
        let near = self.source.up_to(first + MAX_NAME);
        let quote = near.skip(first, |unit| matches!(unit, 0x28 | 0x7B) || is_space(unit))?;
        if !matches!(near.peek(quote)?, b'"' | b'\'') {
            return Ok(false);
        }
        let name = self.bare_name(quote + 1)?;
        let next = near.skip(name.end(), |unit| matches!(unit, 0x22 | 0x27 | 0x2C) || is_space(unit))?;
        Ok(self.is_tool(name) && matches!(near.peek(next)?, b'(' | b'{'))
    }

    /// `[name(` at `at`, or with `may_be_bare` also `name(` and `print(name(`.
    pub fn python(&self, at: usize, may_be_bare: bool, may_be_unknown: bool) -> Scan<Option<JsonOpening>> {
        let source = self.source;
        let (body, first, closer) = match (source.eat(at, "[")?, may_be_bare) {
            (Some(inside), _) => (at, inside, ""),
            (None, false) => return Ok(None),
            (None, true) => match source.eat(at, "print(")? {
                Some(inside) if self.python_name(inside)?.is_some() => (inside, inside, ")"),
                _ => (at, at, ""),
            },
        };
        let is_call = self.python_name(first)?.is_some_and(|name| may_be_unknown || self.is_tool(name));
        Ok(is_call.then(|| JsonOpening::new(None, body, Grammar::Python, closer)))
    }

    /// The next name from `at`, if `(` follows it.
    fn python_name(&self, at: usize) -> Scan<Option<Span>> {
        let name = self.bare_name(self.source.skip_space(at)?)?;
        let has_bracket = !name.is_empty() && self.source.peek(self.source.skip_indent(name.end())?)? == b'(';
        Ok(has_bracket.then_some(name))
    }

    /// Whether `name(key=` stands at `at`.
    pub fn has_keyword(&self, at: usize) -> Scan<bool> {
        let source = self.source;
        let Some(name) = self.python_name(at)? else { return Ok(false) };
        let key = self.bare_name(source.skip_space(source.skip_indent(name.end())? + 1)?)?;
        Ok(!key.is_empty() && source.peek(source.skip_space(key.end())?)? == b'=')
    }
}
