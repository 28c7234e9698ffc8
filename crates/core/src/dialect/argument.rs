//! What opens a value in a model's own dialect: `<parameter name="city">`, or GLM's pair of a key and a value.

use super::{Lexer, Place, Role, Wrapper};
use crate::issue::{Code, Issue};
use crate::scan::{Head, Scan, Span, Tag, TagKind, utf16};
use crate::vocabulary::{spells, spells_any};

#[derive(Clone, Debug)]
pub struct ArgumentTag {
    pub name: Span,
    /// All that stands before the value.
    pub span: Span,
    /// The tag whose closing tag ends the value.
    pub head: Head,
    pub form: Form,
    /// What was wrong with it.
    pub issue: Option<Box<Issue>>,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// `<path>`
    Plain(Tag),
    /// `<parameter name="path">` or `<parameter=path>`. `is_string` is what an attribute says of the value's type.
    Labelled { is_string: Option<bool>, self_closing: bool },
    /// `<arg_key>path</arg_key><arg_value>`. If the last of these is missing, `head` is the key's, and this its name.
    Pair { missing: Option<Box<[u16]>> },
}

impl ArgumentTag {
    pub fn plain(head: Head, tag: Tag) -> Self {
        Self { name: tag.name, span: tag.span, head, form: Form::Plain(tag), issue: None }
    }
}

impl Lexer<'_> {
    /// The argument that opens at `place` in a model's own dialect.
    #[inline]
    pub fn argument(&self, place: &Place) -> Scan<Option<ArgumentTag>> {
        match place.head() {
            Some(head) if place.opens(Role::ArgumentTag) => self.labelled_argument(place, head),
            Some(_) if !place.opens(Role::ArgumentKey) => Ok(None),
            _ => self.pair(place),
        }
    }

    /// Rule 5: whether a line break at either end of this value is its own, since the model's template adds none.
    #[inline]
    pub fn keeps_breaks(&self, tag: &ArgumentTag, outer: Option<&Wrapper>) -> bool {
        match tag.form {
            Form::Pair { .. } => true,
            _ if tag.head.marked => self.brackets(&tag.head).is_some_and(|brackets| brackets.keeps_breaks),
            Form::Labelled { .. } => outer
                .and_then(|outer| self.meaning_of(outer).rows.first())
                .is_some_and(|row| self.markers.rows.exact.contains(row)),
            Form::Plain(_) => false,
        }
    }

    fn labelled_argument(&self, place: &Place, head: Head) -> Scan<Option<ArgumentTag>> {
        let source = self.source;
        let Some(label) = self.label(place, head)? else { return Ok(None) };
        let mut is_string = None;
        for attribute in source.attributes(&label.tag) {
            if spells(source, attribute.name, "string") {
                is_string = attribute.value.map(|value| spells(source, value, "true"));
            } else if spells(source, attribute.name, "type") && self.has_brackets(&head) {
                is_string = attribute.value.map(|value| spells(source, value, "string"));
            } else if !spells_any(source, attribute.name, &[place.meaning.label, "type"]) {
                // Words that are no attributes: the tag has lost its `>`, and this one is the value's.
                return Ok(None);
            }
        }
        let form = Form::Labelled { is_string, self_closing: label.tag.kind == TagKind::SelfClosing };
        Ok(Some(ArgumentTag { name: label.name, span: label.tag.span, head, form, issue: None }))
    }

    /// Two of a pair's three tags show that it is one.
    fn pair(&self, place: &Place) -> Scan<Option<ArgumentTag>> {
        let source = self.source;
        let (key_start, openers) = self.skip_tags(place, |place| place.opens(Role::ArgumentKey))?;
        let name = self.bare_name(source.skip_space(key_start)?)?;
        if name.is_empty() {
            return Ok(None);
        }
        let closer = self.place_after(name.end())?;
        let (key_end, closers) = self.skip_tags(&closer, |place| place.closes(Role::ArgumentKey))?;
        let key_end = self.skip_type(if closers == 0 { name.end() } else { key_end })?;
        let value = self.place_after(key_end)?;
        let value_tag = self.span_if(&value, value.opens(Role::ArgumentValue))?;
        let key = if openers > 0 { place } else { &closer };
        let tags = usize::from(openers > 0) + usize::from(closers > 0) + usize::from(value_tag.is_some());
        let Some(key_head) = key.head().filter(|_| tags >= 2) else { return Ok(None) };
        let (head, end, missing) = match (value.head(), value_tag) {
            (Some(head), Some(tag)) => (head, tag.end(), None),
            _ if self.is_damaged_tag(value.at)? => return Ok(None),
            _ => {
                let start = source.strip_leading_break(Span::new(key_end, value.at)).map_or(key_end, Span::start);
                let name = String::from_utf16_lossy(source.units(key_head.name)).replace("_key", "_value");
                (key_head, start, Some(utf16(&name).into()))
            }
        };
        let span = Span::new(place.at, end);
        let code = match (openers, closers, value_tag) {
            (1, 1, Some(_)) => None,
            (0, ..) | (.., None) => Some(Code::MissingOpeningTag),
            (_, 0, _) => Some(Code::UnclosedArgument),
            _ => Some(Code::DoubledTag),
        };
        let issue = code.map(|code| Box::new(Issue::new(code, span).argument(source.units(name))));
        Ok(Some(ArgumentTag { name, span, head, form: Form::Pair { missing }, issue }))
    }

    /// The offset after up to two such tags, and how many there are.
    fn skip_tags(&self, place: &Place, is_such: fn(&Place) -> bool) -> Scan<(usize, usize)> {
        let Some(first) = self.span_if(place, is_such(place))? else { return Ok((place.at, 0)) };
        let next = self.place_after(first.end())?;
        Ok(self.span_if(&next, is_such(&next))?.map_or((first.end(), 1), |second| (second.end(), 2)))
    }

    /// The offset after `<arg_type>string</arg_type>`, if that follows `at`. The schema says the same.
    fn skip_type(&self, at: usize) -> Scan<usize> {
        let opener = self.place_after(at)?;
        let Some(opener) = self.span_if(&opener, opener.opens(Role::ArgumentType))? else { return Ok(at) };
        let closer = self.place(self.source.up_to(opener.end() + 64).skip(opener.end(), |unit| unit != 0x3C)?)?;
        Ok(self.span_if(&closer, closer.closes(Role::ArgumentType))?.map_or(at, Span::end))
    }

    /// What is left of a damaged `<arg_value>` is no value.
    fn is_damaged_tag(&self, at: usize) -> Scan<bool> {
        let near = self.source.up_to(at + 32);
        let written = near.bytes(Span::new(at, near.skip(at, |unit| unit != u16::from(b'>'))?));
        Ok(near.peek(at)? == b'<' || !written.contains(&b'<') && memchr::memmem::find(written, b"_value").is_some())
    }

    /// In `<tool_call>read_filepath</arg_key>`, the tool's name, if there is one way to split the word.
    pub(super) fn split_from_key(&self, word: Span) -> Span {
        let source = self.source;
        let mut splits = word.range().filter(|&split| {
            let tool = self.tools.find(source.units(Span::new(word.start(), split)));
            tool.is_some_and(|tool| self.tools.get(tool).argument(source.units(Span::new(split, word.end()))).is_some())
        });
        match (splits.next(), splits.next()) {
            (Some(split), None) => Span::new(word.start(), split),
            _ => word,
        }
    }
}
