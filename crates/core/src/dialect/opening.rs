//! What opens at a place: a call's body, a header, or a marker that decides what the calls around it mean.

use super::lexer::Label;
use super::markers::Fixed;
use super::{Body, Dialect, DialectId, Family, Lexer, Mark, Place, Role, Rows, Wrapper, spells, spells_any};
use crate::issue::{Code, Issue};
use crate::scan::json::Grammar;
use crate::scan::{END, Head, MAX_NAME, Scan, Span, Tag, TagKind, is_bar, utf16};

const NAME_CHILDREN: &[&str] = &["name", "tool_name", "tool", "function", "function_name", "fn", "action"];
const OTHER_CHILDREN: &[&str] = &["type", "id", "arguments", "args", "parameters", "params", "input"];
/// How far past its first child a wrapper's `<name>` is looked for.
const NAME_WINDOW: usize = 4096;
/// The tool's own tag, in the first row.
const OWN_TAG: Rows = Rows(1);

/// What the text around a place allows there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    /// The wrapper that directly holds it.
    pub wrapper: Option<Wrapper>,
    /// Only reasoning or a fence's opening stands before it, so a form without a marker may be a call.
    pub starts_reply: bool,
    /// An unknown `snake_case` element with child elements is a call.
    pub unlisted_tools: bool,
}

#[derive(Debug)]
pub enum Opening {
    /// With the rows that write such a body.
    Tags(Rows, TagsOpening),
    Json(Rows, JsonOpening),
    /// A header that names a tool, and what was wrong with it.
    Header(Wrapper, Option<Box<Issue>>),
    /// Not a call, and the offset after it.
    Marker(Marker, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Reasoning(Family),
    ReasoningEnd,
    /// One part of the model's turn ends, or one for the user starts. Calls in the dialects `quotes` are text in it.
    Message {
        quotes: Rows,
    },
    EndOfTurn,
    /// The model goes on to write another turn: its own, or another speaker's.
    NextTurn {
        is_own: bool,
    },
    /// The model makes up a tool's result.
    Result,
}

/// A call whose body is tags, or JSON or bare text before a closing tag.
#[derive(Debug)]
pub struct TagsOpening {
    pub name: Span,
    pub naming: Naming,
    /// The tag whose closing tag ends the call. Without one, its wrapper's closer does.
    pub head: Option<Head>,
    /// That tag, when it may have attributes.
    pub tag: Option<Tag>,
    pub body: usize,
    /// What was wrong with the opening.
    pub issue: Option<Box<Issue>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// `<read_file>`
    TagName,
    /// `<invoke name="read_file">` or `<function=read_file>`
    Attribute,
    /// `<name>read_file</name>`, at this span inside the innermost wrapper.
    Child(Span),
    /// The first word inside the innermost wrapper, or a header's recipient.
    Word,
}

/// A call, or a list of calls, that is one JSON or Python value.
#[derive(Debug)]
pub struct JsonOpening {
    /// With a name, the value is the arguments. Without, it holds the name too.
    pub name: Option<Span>,
    pub body: usize,
    pub grammar: Grammar,
    /// What closes the fence or the `print(` that stands before the value.
    pub closer: &'static str,
    /// Nothing but its place in the reply says that it is a call.
    pub is_unmarked: bool,
    pub issue: Option<Box<Issue>>,
}

impl JsonOpening {
    pub(super) fn new(name: Option<Span>, body: usize, grammar: Grammar) -> Self {
        Self { name, body, grammar, closer: "", is_unmarked: false, issue: None }
    }
}

impl Lexer<'_> {
    pub fn opening(&self, place: &Place, position: &Position) -> Scan<Option<Opening>> {
        if place.is(Role::Header) {
            return self.header(place);
        }
        let opened = match (place.mark, &position.wrapper) {
            (Mark::Tag(head @ Head { closing: false, .. }), _) => self.tag_opening(place, head, position)?,
            (Mark::Byte(_), Some(wrapper)) => self.wrapped_body(place, wrapper)?,
            (Mark::Byte(_), None) => self.bare_body(place, position)?,
            (Mark::Token(_), None) if place.is(Role::Separator) => self.unopened_id(self.id_before(place.at), place)?,
            // A separator that nothing stands before: the name may follow it.
            (Mark::Token(_), Some(wrapper)) if place.is(Role::Name) => self.wrapped_body(place, wrapper)?,
            _ => None,
        };
        match (opened, &position.wrapper) {
            (None, Some(wrapper @ Wrapper { recipient: Some(name), .. })) => {
                Ok(self.addressed_body(place, wrapper, *name))
            }
            (None, _) => self.marker(place),
            (opened, _) => Ok(opened),
        }
    }

    /// The marker at `place`, and the offset after it.
    fn marker(&self, place: &Place) -> Scan<Option<Opening>> {
        let marker = match () {
            () if place.is_ordinary() || place.opens(Role::Wrapper) => return Ok(None),
            () if place.opens(Role::Reasoning) => Marker::Reasoning(place.family()),
            () if place.opens(Role::Section) && spells(self.source, place.stem, "response") => {
                Marker::Message { quotes: Rows::ALL }
            }
            () if place.is(Role::Section) || place.is(Role::Speaker) => Marker::Message { quotes: Rows::NONE },
            () if place.closes(Role::Reasoning) => Marker::ReasoningEnd,
            () if place.is(Role::Result) => Marker::Result,
            () if place.is(Role::NextTurn) => Marker::NextTurn { is_own: false },
            () if place.ends_turn() => Marker::EndOfTurn,
            () => return Ok(None),
        };
        let Some(span) = self.span(place)? else { return Ok(None) };
        if place.is(Role::EndOfReply) && !self.only_ends_follow(span.end())? {
            return Ok(None);
        }
        let (marker, end) = if place.is(Role::Speaker) { self.speaker(span.end())? } else { (marker, span.end()) };
        Ok(Some(Opening::Marker(marker, end)))
    }

    /// After `<|im_start|>`, a role starts a turn. Without one, the model's own goes on.
    fn speaker(&self, at: usize) -> Scan<(Marker, usize)> {
        let word = self.source.word(at)?;
        let is_own = spells_any(self.source, word, &["assistant", "model"]);
        let is_role =
            is_own || spells_any(self.source, word, &["user", "system", "tool", "ipython", "developer", "function"]);
        let next = self.place(word.end())?;
        // HyperCLOVA says after the role what its message is: `assistant/think`, or `assistant -> tool/function_call`.
        if is_own && let Some(end) = self.source.eat(word.end(), "/think")? {
            return Ok((Marker::Reasoning(Fixed::UnknownReasoning as Family), end));
        }
        if is_own && let Some(recipient) = self.source.eat(word.end(), " -> ")? {
            return Ok((Marker::Message { quotes: Rows::NONE }, self.bare_name(recipient)?.end()));
        }
        Ok(match () {
            () if next.is_byte(b"\n") && spells(self.source, word, "think") => {
                (Marker::Reasoning(Fixed::UnknownReasoning as Family), word.end())
            }
            () if next.is_byte(b"\n") && spells(self.source, word, "answer") => {
                (Marker::Message { quotes: Rows::NONE }, word.end())
            }
            () if is_role && next.at == word.end() && !next.is_byte(b" (") => (Marker::NextTurn { is_own }, word.end()),
            // Inkling repeats the tool's name here.
            () => (Marker::Message { quotes: Rows::NONE }, if next.opens(Role::Wrapper) { word.end() } else { at }),
        })
    }

    fn tag_opening(&self, place: &Place, head: Head, position: &Position) -> Scan<Option<Opening>> {
        let source = self.source;
        if let Some(wrapper) = &position.wrapper
            && let Some(opening) = self.named_by_child(place, wrapper)?
        {
            return Ok(Some(opening));
        }
        let tool = self.tools.find(source.units(head.name)).filter(|_| !head.marked);
        if tool.is_none() && (place.opens(Role::CallTag) || place.opens(Role::Wrapper)) {
            return self.named_by_attribute(place, head, position);
        }
        if tool.is_none() && place.opens(Role::ArgumentTag) {
            return self.named_by_parameter(place, head);
        }
        let is_unlisted = position.unlisted_tools && place.is_ordinary() && is_snake_case(source.bytes(head.name));
        if tool.is_none() && !is_unlisted {
            return Ok(None);
        }
        let Some(tag) = self.finish_tag(head)? else { return Ok(None) };
        let is_call = match tool {
            // A tool may be called `think`: its tag is a call only with one of its arguments inside.
            Some(tool) if place.opens(Role::Reasoning) => {
                self.first_child(&tag)?.is_some_and(|name| self.tools.get(tool).argument(source.units(name)).is_some())
            }
            Some(_) => true,
            None => self.first_child(&tag)?.is_some_and(|name| !self.is_tool(name)),
        };
        let (naming, body) = (Naming::TagName, tag.span.end());
        let call = TagsOpening { name: head.name, naming, head: Some(head), tag: Some(tag), body, issue: None };
        Ok(is_call.then_some(Opening::Tags(OWN_TAG, call)))
    }

    fn first_child(&self, tag: &Tag) -> Scan<Option<Span>> {
        match self.place_after(tag.span.end())?.mark {
            Mark::Tag(head) if tag.kind == TagKind::Open && !head.closing => {
                Ok(self.finish_tag(head)?.map(|tag| tag.name))
            }
            _ => Ok(None),
        }
    }

    /// `<invoke name="read_file">`, `<function=read_file>` or `<tool_call name="read_file">`.
    fn named_by_attribute(&self, place: &Place, head: Head, position: &Position) -> Scan<Option<Opening>> {
        let Some(label) = self.label(head, place.meaning.label)? else { return self.run_into_json(place, head) };
        // `<function name="main">` is everyday XML, so it needs a wrapper or a known tool.
        let says_call = if place.opens(Role::Wrapper) {
            !place.is(Role::Everyday)
        } else {
            label.assigned || head.marked || position.wrapper.is_some()
        };
        if !says_call && !self.is_tool(label.name) {
            return Ok(None);
        }
        let (body, prefix) = (label.tag.span.end(), self.source.trim(Span::new(head.start + 1, head.name.start())));
        let mut rows = if place.opens(Role::CallTag) { place.rows() } else { OWN_TAG };
        let mut issue = None;
        if rows.first().map(Rows::one) != Some(rows) {
            let starts_with_bar = |text: &[u16]| text.first().is_some_and(|&unit| is_bar(unit));
            let is_barred = starts_with_bar(self.source.units(prefix));
            let has_json = position.wrapper.is_none() && self.place_after(body)?.is_byte(b"{");
            rows = rows.prefer(rows.filter(|row| row.prefix.starts_with('｜') == is_barred));
            rows = rows.prefer(rows.filter(|row| matches!(row.body, Body::Tags { argument: None, .. }) == has_json));
            let letters =
                |text: &[u16]| text.iter().copied().filter(|&unit| !is_bar(unit) && unit != 0x20).collect::<Vec<_>>();
            let (written, own) = (self.source.units(prefix), rows.iter().next().filter(|_| is_barred));
            let is_damaged = own
                .map(|(_, row)| utf16(row.prefix))
                .is_some_and(|own| own != written && letters(&own) == letters(written));
            issue = is_damaged.then(|| Box::new(Issue::new(Code::DamagedMarker, prefix)));
        }
        let call = TagsOpening {
            name: label.name,
            naming: Naming::Attribute,
            head: Some(head),
            tag: Some(label.tag),
            body,
            issue,
        };
        Ok(Some(Opening::Tags(rows, call)))
    }

    /// Qwen's `<parameter=read_file>` for `<function=read_file>`: it names a tool, and has no value.
    fn named_by_parameter(&self, place: &Place, head: Head) -> Scan<Option<Opening>> {
        let label = self.label(head, place.meaning.label)?.filter(|label| label.assigned && self.is_tool(label.name));
        let Some(Label { name, tag, .. }) = label else { return Ok(None) };
        let next = self.place_after(tag.span.end())?;
        let issue = Some(Box::new(Issue::new(Code::DamagedMarker, head.name).fix("function")));
        let call = TagsOpening { name, naming: Naming::Attribute, head: None, tag: None, body: tag.span.end(), issue };
        let is_call = next.opens(Role::ArgumentTag) || next.closes(Role::CallTag);
        Ok(is_call.then_some(Opening::Tags(place.rows(), call)))
    }

    /// `<function=read_file{"path": "a"}`: the tag has lost its `>`, or has a stray sign or two in its place.
    fn run_into_json(&self, place: &Place, head: Head) -> Scan<Option<Opening>> {
        let source = self.source;
        let rows = place.rows().filter(|row| matches!(row.body, Body::Tags { argument: None, .. }));
        if rows.first().is_none() || !matches!(source.peek(head.name.end())?, b'=' | b':') {
            return Ok(None);
        }
        let name = self.bare_name(source.skip_indent(head.name.end() + 1)?)?;
        let is_stray = |unit| u8::try_from(unit).is_ok_and(|byte| b" ([]=,".contains(&byte));
        let body = source.up_to(name.end() + 4).skip(name.end(), is_stray)?;
        let gap = Span::new(name.end(), body);
        let issue = match source.peek(body)? {
            _ if !self.is_tool(name) => return Ok(None),
            b'{' if !source.bytes(gap).ends_with(b"[") => Issue::new(Code::DamagedMarker, gap).fix(">"),
            sign if sign != END && source.starts_line(head.start) => Issue::new(Code::BrokenTag, name),
            _ => return Ok(None),
        };
        let issue = Some(Box::new(issue));
        let call = TagsOpening { name, naming: Naming::Attribute, head: Some(head), tag: None, body, issue };
        Ok(Some(Opening::Tags(rows, call)))
    }

    /// A wrapper that names the tool in a child, such as `<name>read_file</name>`.
    fn named_by_child(&self, place: &Place, wrapper: &Wrapper) -> Scan<Option<Opening>> {
        let is_child = |head: Head| {
            spells_any(self.source, head.name, NAME_CHILDREN) || spells_any(self.source, head.name, OTHER_CHILDREN)
        };
        // A wrapper that already holds a call is not read from its start again.
        if !place.head().is_some_and(is_child) || self.source.skip_space(wrapper.span.end())? != place.at {
            return Ok(None);
        }
        let source = self.source.up_to(place.at + NAME_WINDOW);
        let near = self.over(&source);
        let tag_named = |place: &Place, closing: bool, words: &[&str]| {
            near.span_if(
                place,
                place.head().is_some_and(|head| head.closing == closing && spells_any(&source, head.name, words)),
            )
        };
        let mut child = near.place(place.at)?;
        while let (Some(opener), Some(head)) = (tag_named(&child, false, OTHER_CHILDREN)?, child.head()) {
            let closer = String::from_utf16_lossy(&near.tag_text(&head, true, source.units(head.name)));
            let Some(end) = source.find_literal(opener.end(), &closer) else { return source.at_end(None) };
            child = near.place_after(end + closer.len())?;
        }
        let Some(opener) = tag_named(&child, false, NAME_CHILDREN)? else { return Ok(None) };
        let name = near.bare_name(source.skip_space(opener.end())?)?;
        let Some(closer) = tag_named(&near.place_after(name.end())?, true, NAME_CHILDREN)? else { return Ok(None) };
        let naming = Naming::Child(Span::new(opener.start(), closer.end()));
        let tag = wrapper.head.map(|head| near.finish_tag(head)).transpose()?.flatten();
        let rows = if self.has_role(wrapper, Role::CallTag) { self.meaning_of(wrapper).rows } else { OWN_TAG };
        let call = TagsOpening { name, naming, head: wrapper.head, tag, body: wrapper.span.end(), issue: None };
        Ok((wrapper.explicit || self.is_tool(name)).then_some(Opening::Tags(rows, call)))
    }

    /// What follows a header that names a tool: its arguments, unless a wrapper opens there.
    fn addressed_body(&self, place: &Place, header: &Wrapper, name: Span) -> Option<Opening> {
        if place.opens(Role::Wrapper) && place.head().is_some() {
            return None;
        }
        let (rows, body) = (self.meaning_of(header).rows, header.span.end());
        if place.head().is_some() || self.source.bytes(header.span).ends_with(b"xml<|message|>") {
            let call = TagsOpening { name, naming: Naming::Word, head: None, tag: None, body, issue: None };
            return Some(Opening::Tags(rows.and(self.markers.name_then_tags), call));
        }
        Some(Opening::Json(rows.and(self.markers.json), JsonOpening::new(Some(name), body, Grammar::Repairing)))
    }

    /// JSON, Python or a bare name, inside a wrapper.
    fn wrapped_body(&self, place: &Place, wrapper: &Wrapper) -> Scan<Option<Opening>> {
        if wrapper.recipient.is_some() {
            return Ok(None);
        }
        let own_rows = self.meaning_of(wrapper).rows;
        // A line of prose may start with `>>>` or `Action:`, so these wrap only what their own rows write.
        let is_choosy = !wrapper.explicit && wrapper.head.is_none() && self.has_role(wrapper, Role::Everyday);
        let rows = if is_choosy { own_rows } else { Rows::ALL };
        if let Some(start) = self.json_start(place.at)?.filter(|_| rows.and(self.markers.json).first().is_some()) {
            let is_list = self.source.peek(start)? == b'[';
            if !is_list || is_choosy && start > place.at || self.place_after(start + 1)?.is_byte(b"{]\xFF") {
                let writes_alike =
                    |row: &Dialect| matches!(row.body, Body::Json(text) if text.contains("[{") == is_list);
                let others = Rows(own_rows.and(self.markers.json).0 & !own_rows.filter(writes_alike).0);
                let rows =
                    Rows(self.markers.json.0 & !if others == own_rows.and(self.markers.json) { 0 } else { others.0 });
                let closer = if start > place.at { "```" } else { "" };
                return Ok(Some(Opening::Json(
                    rows,
                    JsonOpening { closer, ..JsonOpening::new(None, start, Grammar::Repairing) },
                )));
            }
        }
        // Gemma's `call:read(…)` only looks like Python.
        let is_own_id = own_rows.and(self.markers.name_then_json).first().is_some()
            && self.source.eat(place.at, "call:")?.is_some();
        if !is_choosy
            && !is_own_id
            && let Some(opening) = self.python(place.at, wrapper.explicit, wrapper.explicit)?
        {
            return Ok(Some(Opening::Json(self.markers.python, opening)));
        }
        if wrapper.explicit
            && let Some(inside) = self.past_fence(place.at)?
            && let Some(opening) = self.python(inside, true, true)?.filter(|opening| opening.closer.is_empty())
        {
            return Ok(Some(Opening::Json(self.markers.python, JsonOpening { closer: "```", ..opening })));
        }
        let named_rows = own_rows.and(self.markers.name_then_json);
        if named_rows.first().is_some() {
            self.name_then_json(place.at, wrapper, named_rows)
        } else {
            self.name_then_tags(place, wrapper)
        }
    }

    /// JSON or a Python list anywhere, and the forms without a marker where the reply starts.
    fn bare_body(&self, place: &Place, position: &Position) -> Scan<Option<Opening>> {
        let (source, at) = (self.source, place.at);
        let json = |rows: Rows, opening| Ok(Some(Opening::Json(rows.and(self.markers.unwrapped), opening)));
        // A run of brackets opens nothing before its last.
        if place.is_byte(b"{[") && place.is_byte(&[source.peek(at + 1)?]) {
            return Ok(None);
        }
        if place.is_byte(b"{") || place.is_byte(b"[") && source.peek(source.skip_space(at + 1)?)? == b'{' {
            return json(self.markers.json, JsonOpening::new(None, at, Grammar::Repairing));
        }
        if place.is_byte(b"[") {
            let first = source.skip_space(at + 1)?;
            let is_quoted = matches!(source.peek(first)?, b'"' | b'\'');
            let opening = match () {
                () if is_quoted && position.starts_reply => {
                    self.python(first + 1, true, false)?.filter(|_| self.names_tool(first + 1))
                }
                () if is_quoted || self.is_in_code_line(at) => None,
                () => {
                    self.python(at, false, position.starts_reply || source.starts_line(at) && self.has_keyword(first)?)?
                }
            };
            let opening =
                opening.map(|opening| JsonOpening { body: at, closer: "", is_unmarked: is_quoted, ..opening });
            return opening.map_or(Ok(None), |opening| json(self.markers.python, opening));
        }
        // Most replies start with prose, which a stream shows without waiting for the end of its first word.
        if !position.starts_reply
            || !self.tools.may_start_with([source.unit(at)?, source.unit(at + 1)?])
                && source.eat(at, "print(")?.is_none()
        {
            return Ok(None);
        }
        if let Some(opening) = self.python(at, true, false)? {
            return json(self.markers.python, JsonOpening { is_unmarked: true, ..opening });
        }
        let name = self.bare_name(at)?;
        let body = source.skip_space(name.end())?;
        if source.bytes(name).contains(&b':') && !self.is_tool(name) {
            return self.unopened_id(name, &self.place(body)?);
        }
        if !self.is_tool(name) || source.is_one_line(Span::new(at, body)) {
            return Ok(None);
        }
        // The name on a line of its own, then the arguments, in a fence or not.
        let (start, closer) = match source.eat(body, "```")? {
            Some(_) => (self.json_start(body)?.unwrap_or(body), "```"),
            None if source.peek(body)? == b'{' => (body, ""),
            None => return Ok(None),
        };
        let opening = JsonOpening::new(Some(name), start, Grammar::Repairing);
        json(self.markers.name_then_json, JsonOpening { is_unmarked: true, closer, ..opening })
    }

    /// `[name(` at `at`, or with `may_be_bare` also `name(` and `print(name(`.
    pub fn python(&self, at: usize, may_be_bare: bool, may_be_unknown: bool) -> Scan<Option<JsonOpening>> {
        let source = self.source;
        let (body, first, closer) = match (source.eat(at, "[")?, may_be_bare) {
            (Some(inside), _) => (at, source.skip_space(inside)?, ""),
            (None, false) => return Ok(None),
            (None, true) => match source.eat(at, "print(")? {
                Some(inside) if self.python_name(source.skip_space(inside)?)?.is_some() => {
                    (inside, source.skip_space(inside)?, ")")
                }
                _ => (at, at, ""),
            },
        };
        let is_call = self.python_name(first)?.is_some_and(|name| may_be_unknown || self.is_tool(name));
        Ok(is_call.then(|| JsonOpening { closer, ..JsonOpening::new(None, body, Grammar::Python) }))
    }

    /// The name at `at`, if `(` follows it.
    fn python_name(&self, at: usize) -> Scan<Option<Span>> {
        let name = self.bare_name(at)?;
        let has_bracket = !name.is_empty() && self.source.peek(self.source.skip_indent(name.end())?)? == b'(';
        Ok(has_bracket.then_some(name))
    }

    fn names_tool(&self, at: usize) -> bool {
        self.python_name(at).is_ok_and(|name| name.is_some_and(|name| self.is_tool(name)))
    }

    /// Whether `name(key=` stands at `at`.
    pub fn has_keyword(&self, at: usize) -> Scan<bool> {
        let source = self.source;
        let Some(name) = self.python_name(at)? else { return Ok(false) };
        let key = self.bare_name(source.skip_space(source.skip_indent(name.end())? + 1)?)?;
        Ok(!key.is_empty() && source.peek(source.skip_space(key.end())?)? == b'=')
    }

    /// Whether the list at `at` follows `=`, `return` or `#`, as in a program.
    fn is_in_code_line(&self, at: usize) -> bool {
        let before = &self.source.shadow()[at.saturating_sub(MAX_NAME)..at];
        let line = before[memchr::memrchr(b'\n', before).map_or(0, |at| at + 1)..].trim_ascii();
        line.ends_with(b"=")
            || line.ends_with(b"#")
            || line.strip_suffix(b"return").is_some_and(|rest| rest.is_empty() || rest.ends_with(b": "))
    }

    /// `<tool_call>get_weather<arg_key>…`: the name stands bare, and tags or JSON follow it.
    fn name_then_tags(&self, place: &Place, wrapper: &Wrapper) -> Scan<Option<Opening>> {
        let word = self.bare_name(place.at)?;
        if word.is_empty() || !wrapper.explicit {
            return Ok(None);
        }
        let next = self.place_after(word.end())?;
        let name = if next.closes(Role::ArgumentKey) { self.split_from_key(word) } else { word };
        let separator = self.span_if(&next, next.opens(Role::Separator))?;
        let has_body = next.head().is_some() || next.is_byte(b"{") || separator.is_some()
            // `[TOOL_REQUEST] and [END_TOOL_REQUEST]` names no tool.
            || next.closes(Role::Wrapper) && (self.is_tool(name) || place.at == wrapper.span.end());
        if !(has_body || self.is_tool(name) && (next.is_byte(&[END]) || self.argument(&next)?.is_some())) {
            return Ok(None);
        }
        let all = self.markers.name_then_tags;
        let is_telling = separator.is_some() || next.is(Role::ArgumentKey);
        let rows = if is_telling {
            all.prefer(next.rows())
        } else {
            all.filter(|row| matches!(row.body, Body::Tags { call: ("$name\n", _), .. }))
        };
        let body = separator.map_or(name.end(), Span::end);
        let call = TagsOpening { name, naming: Naming::Word, head: wrapper.head, tag: None, body, issue: None };
        Ok(Some(Opening::Tags(if is_telling { rows.first().map_or(rows, Rows::one) } else { rows }, call)))
    }

    /// The row of a call whose body is one of `rows`'. Among rows that fit alike, one of the `wanted` wins.
    pub fn dialect(&self, rows: Rows, wrappers: &[Wrapper], wanted: Rows) -> DialectId {
        let (mut rows, mut is_tie) = (rows, rows == rows.and(self.markers.name_then_tags));
        for wrapper in wrappers.iter().rev() {
            let own = self.meaning_of(wrapper).rows;
            is_tie |= rows.and(own).first().is_some();
            // A token that only one row has tells the dialect, whatever body it holds.
            let is_telling = !is_tie && wrapper.head.is_none() && own.first().map(Rows::one) == Some(own);
            rows = if is_telling { own } else { rows.prefer(own) };
        }
        rows.prefer(if is_tie { wanted } else { Rows::ALL }).first().unwrap_or_default()
    }

    /// The row of a call of which only the wrappers can be read, if one of them is a token that tells it.
    pub fn dialect_of_wrappers(&self, wrappers: &[Wrapper], wanted: Rows) -> Option<DialectId> {
        let mut tokens =
            wrappers.iter().rev().filter(|wrapper| wrapper.head.is_none_or(|head| self.has_brackets(&head)));
        tokens.find_map(|wrapper| self.meaning_of(wrapper).rows.prefer(wanted).first())
    }

    /// The row of a JSON call once its wrapper's closer, or one that nothing opened, has come.
    pub fn dialect_by_closer(&self, id: DialectId, closer: &Place, opener: Option<&Wrapper>) -> DialectId {
        let rows = match opener {
            _ if !self.markers.json.contains(id) => return id,
            Some(opener) if opener.closing == super::Closing::Optional => closer.rows(),
            None if self.markers.unwrapped.contains(id) => self.markers.json.prefer(closer.rows()),
            _ => return id,
        };
        rows.first().unwrap_or(id)
    }
}

fn is_snake_case(name: &[u8]) -> bool {
    let is_part =
        |part: &[u8]| !part.is_empty() && part.iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    name.contains(&b'_') && name.split(|&byte| byte == b'_').all(is_part)
}
