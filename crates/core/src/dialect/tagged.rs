//! The openings of a call whose body is tags, by where its name stands.

use super::opening::damaged;
use super::tag::Label;
use super::{Lexer, Mark, Naming, Opening, Place, Position, Role, Rows, TagsOpening, Wrapper};
use crate::issue::{Code, Issue};
use crate::scan::{END, Head, Scan, Span, Tag, TagKind, is_bar};
use crate::vocabulary::{NAME_KEYS, spells_any};

/// The tool's own tag, in the first row.
const OWN_TAG: Rows = Rows(1);

impl Lexer<'_> {
    pub(super) fn tag_opening(&self, place: &Place, head: Head, position: &Position) -> Scan<Option<Opening>> {
        if let Some(wrapper) = &position.wrapper
            && let Some(opening) = self.named_by_child(place, head, wrapper)?
        {
            return Ok(Some(opening));
        }
        let tool = self.tools.find(self.source.units(head.name)).filter(|_| !head.marked);
        match tool {
            None if place.opens(Role::CallTag) || place.opens(Role::Wrapper) => {
                self.named_by_attribute(place, head, position.wrapper.is_some())
            }
            None if place.opens(Role::ArgumentTag) => self.named_by_parameter(place, head),
            None if !(position.unlisted_tools
                && place.is_ordinary()
                && is_snake_case(self.source.bytes(head.name))) =>
            {
                Ok(None)
            }
            _ => self.named_by_tag(place, head, tool),
        }
    }

    /// `<read_file>`. With no `tool`, it is a call by its look.
    fn named_by_tag(&self, place: &Place, head: Head, tool: Option<usize>) -> Scan<Option<Opening>> {
        let Some(tag) = self.finish_tag(head)? else { return Ok(None) };
        let declares = |tool, name| self.tools.get(tool).argument(self.source.units(name)).is_some();
        let is_call = match tool {
            // A tool may be called `think`: its tag is a call only with one of its arguments inside.
            Some(tool) => {
                !place.opens(Role::Reasoning) || self.first_child(&tag)?.is_some_and(|name| declares(tool, name))
            }
            None => self.first_child(&tag)?.is_some_and(|name| !self.is_tool(name)),
        };
        let call = TagsOpening::new(head.name, Naming::TagName, Some(head), tag.span.end());
        Ok(is_call.then_some(Opening::Tags(OWN_TAG, TagsOpening { tag: Some(tag), ..call })))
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
    fn named_by_attribute(&self, place: &Place, head: Head, is_wrapped: bool) -> Scan<Option<Opening>> {
        let Some(Label { name, tag, assigned }) = self.label(place, head)? else {
            return self.unfinished_tag(place, head);
        };
        // `<function name="main">` and `<action name="save">` are everyday XML.
        let says_call =
            if place.opens(Role::Wrapper) { !place.is(Role::Everyday) } else { assigned || head.marked || is_wrapped };
        if !says_call && !self.is_tool(name) {
            return Ok(None);
        }
        let has_json = !is_wrapped && self.source.peek(self.source.skip_space(tag.span.end())?)? == b'{';
        let rows = if place.opens(Role::CallTag) { place.rows() } else { OWN_TAG }
            .prefer_if(self.markers.rows.barred, is_bar(self.source.unit(self.source.skip_space(head.start + 1)?)?))
            .prefer_if(self.markers.rows.json_in_tags, has_json);
        let call = TagsOpening::new(name, Naming::Attribute, Some(head), tag.span.end());
        Ok(Some(Opening::Tags(rows, TagsOpening { tag: Some(tag), ..call })))
    }

    /// Llama's `<function=read_file{"path": "a"}`: the tag has lost its `>`, or has a stray sign or two in its place.
    fn unfinished_tag(&self, place: &Place, head: Head) -> Scan<Option<Opening>> {
        let (source, rows) = (self.source, place.rows().and(self.markers.rows.json_in_tags));
        if rows == Rows::NONE || !matches!(source.peek(head.name.end())?, b'=' | b':') {
            return Ok(None);
        }
        let name = self.bare_name(source.skip_indent(head.name.end() + 1)?)?;
        let is_stray = |unit| u8::try_from(unit).is_ok_and(|byte| b" ([]=,".contains(&byte));
        let body = source.up_to(name.end() + 4).skip(name.end(), is_stray)?;
        let issue = match source.peek(body)? {
            _ if !self.is_tool(name) => return Ok(None),
            b'{' => damaged(Span::new(name.end(), body), ">"),
            sign if sign != END && source.starts_line(head.start) => Issue::new(Code::BrokenTag, name),
            _ => return Ok(None),
        };
        let call = TagsOpening::new(name, Naming::Attribute, Some(head), body);
        Ok(Some(Opening::Tags(rows, TagsOpening { issue: Some(issue.into()), ..call })))
    }

    /// Qwen's `<parameter=read_file>` for `<function=read_file>`: it names a tool, and has no value.
    fn named_by_parameter(&self, place: &Place, head: Head) -> Scan<Option<Opening>> {
        let label = self.label(place, head)?.filter(|label| label.assigned && self.is_tool(label.name));
        let Some(Label { name, tag, .. }) = label else { return Ok(None) };
        let next = self.place_after(tag.span.end())?;
        let call = TagsOpening::new(name, Naming::Attribute, None, tag.span.end());
        let call = TagsOpening { issue: Some(damaged(head.name, "function").into()), ..call };
        Ok((next.opens(Role::ArgumentTag) || next.closes(Role::CallTag)).then_some(Opening::Tags(place.rows(), call)))
    }

    /// A wrapper whose first child names the tool: `<name>read_file</name>`.
    fn named_by_child(&self, place: &Place, head: Head, wrapper: &Wrapper) -> Scan<Option<Opening>> {
        let is_name = |head: Head| spells_any(self.source, head.name, NAME_KEYS);
        let is_call = place.opens(Role::Wrapper) && !place.is(Role::Everyday);
        let is_first = !is_call && is_name(head) && self.source.skip_space(wrapper.span.end())? == place.at;
        let Some(opener) = self.span_if(place, is_first)? else { return Ok(None) };
        let name = self.bare_name(self.source.skip_space(opener.end())?)?;
        let after = self.place_after(name.end())?;
        let is_closer = after.head().is_some_and(|head| head.closing && is_name(head));
        let Some(closer) = self.span_if(&after, is_closer)? else { return Ok(None) };
        let naming = Naming::Child(Span::new(opener.start(), closer.end()));
        let tag = wrapper.head.map(|head| self.finish_tag(head)).transpose()?.flatten();
        let rows = if self.has_role(wrapper, Role::CallTag) { self.meaning_of(wrapper).rows } else { OWN_TAG };
        let call = TagsOpening { tag, ..TagsOpening::new(name, naming, wrapper.head, wrapper.span.end()) };
        Ok((wrapper.explicit || self.is_tool(name)).then_some(Opening::Tags(rows, call)))
    }

    /// GLM's `<tool_call>get_weather<arg_key>…`: the name stands bare, and tags or JSON follow it.
    pub(super) fn named_by_word(&self, place: &Place, wrapper: &Wrapper) -> Scan<Option<Opening>> {
        let word = self.bare_name(place.at)?;
        if word.is_empty() || !wrapper.explicit {
            return Ok(None);
        }
        let next = self.place_after(word.end())?;
        let name = if next.closes(Role::ArgumentKey) { self.split_from_key(word) } else { word };
        let separator = self.span_if(&next, next.opens(Role::Separator))?;
        let has_body = match next.mark {
            Mark::Tag(_) | Mark::Byte(b'{') => true,
            // `[TOOL_REQUEST] and [END_TOOL_REQUEST]` names no tool.
            Mark::Token(_) => separator.is_some() || next.closes(Role::Wrapper) && self.is_tool(name),
            Mark::Byte(sign) => self.is_tool(name) && (sign == END || self.argument(&next)?.is_some()),
        };
        // Where a tag tells the row, it is the first that has that tag.
        let all = self.markers.rows.name_then_tags;
        let told = all.and(next.rows()).first().filter(|_| separator.is_some() || next.is(Role::ArgumentKey));
        let call = TagsOpening::new(name, Naming::Word, wrapper.head, separator.map_or(name.end(), Span::end));
        Ok(has_body.then_some(Opening::Tags(told.map_or(all.and(self.markers.rows.exact), Rows::one), call)))
    }
}

fn is_snake_case(name: &[u8]) -> bool {
    let is_part =
        |part: &[u8]| !part.is_empty() && part.iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    name.contains(&b'_') && name.split(|&byte| byte == b'_').all(is_part)
}
