//! What comes next inside an element. Both the step between arguments and the end of a value depend on it.

use crate::dialect::{ArgumentTag, Mark, Naming, Place, Position, Role, Wrapper};
use crate::issue::Code;
use crate::read::{Context, Rest};
use crate::scan::{END, Head, MAX_NAME, Scan, Source, Span, Tag, TagKind, is_space};
use crate::schema::{Argument, looks_like};
use crate::vocabulary::{ARGUMENTS_KEYS, DATA_KEYS, spells_any};

const MAX_COMMENT: usize = 1024;

#[derive(Debug)]
pub(super) enum Next {
    Argument(ArgumentTag),
    /// `<parameters>` around the arguments, with its name unless it closes itself.
    Container(Span, Option<Span>),
    ContainerEnd(Span),
    /// Markup that holds no argument, and the repair that dropping it is.
    Skip(Span, Option<Code>),
    Closer(Closer),
    /// The closer of what stands around the element.
    OuterCloser,
    /// Another call, a marker or the end of the reply, at this offset.
    Boundary(usize),
    /// The reply ends inside the opening tag at this offset.
    CutTag(usize),
    Loose(usize),
}

impl Next {
    /// Whether it shows beyond doubt that what came before it is over.
    pub fn is_end_marker(&self) -> bool {
        matches!(self, Self::Closer(Closer::Own(_) | Closer::Foreign(_)) | Self::OuterCloser | Self::ContainerEnd(_))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Closer {
    Own(Tag),
    /// Another dialect's.
    Foreign(Span),
    Misspelt(Span),
    /// It lacks its `>`.
    Half(Span),
}

impl Closer {
    pub fn span(self) -> Span {
        match self {
            Self::Own(tag) => tag.span,
            Self::Foreign(span) | Self::Misspelt(span) | Self::Half(span) => span,
        }
    }
}

/// The closing tag at `at`, if the reply ends before its `>`.
pub fn half_closer(source: &Source, at: usize) -> Scan<Option<Span>> {
    let Some(name) = source.eat(at, "</")? else { return Ok(None) };
    let end = source.up_to(at + MAX_NAME).skip(name, |unit| !is_space(unit) && !matches!(unit, 0x3C | 0x3E))?;
    Ok((source.peek(source.skip_space(end)?)? == END).then(|| Span::new(at, end)))
}

/// The element whose values are being read: a call or, with no `head`, the inside of a wrapper or of a value.
#[derive(Debug)]
pub(super) struct Element {
    pub head: Option<Head>,
    /// The tool's name.
    pub name: Span,
    pub naming: Naming,
    pub tool: Option<usize>,
    pub outer: Option<Wrapper>,
    pub in_code: bool,
    /// The name of the open `<parameters>` element.
    pub container: Option<Span>,
    /// Whether anything but attributes has been read.
    pub has_body: bool,
}

impl Element {
    pub fn new(head: Option<Head>, name: Span, naming: Naming, tool: Option<usize>) -> Self {
        Self { head, name, naming, tool, outer: None, in_code: false, container: None, has_body: false }
    }

    /// What belongs to it after a fault.
    pub fn rest(&self) -> Rest {
        Rest::ToCloser(self.head.map_or(Span::default(), |head| head.name))
    }
}

type IsName<'a> = dyn Fn(&[u16]) -> bool + 'a;

/// An element, with all that is needed to read inside it.
pub(super) struct Inside<'a> {
    pub cx: &'a Context<'a>,
    pub element: &'a Element,
    /// For the inside of a value: which names its children may have. Its end is the end of the source.
    pub children: Option<&'a IsName<'a>>,
    /// Whether any name may be a child's.
    pub is_free: bool,
}

impl<'a> Inside<'a> {
    pub fn call(cx: &'a Context<'a>, element: &'a Element) -> Self {
        Self { cx, element, children: None, is_free: element.tool.is_none_or(|tool| tool == cx.tools.unlisted()) }
    }

    #[inline]
    pub fn argument(&self, name: Span) -> Option<Argument<'a>> {
        let written = self.cx.source.units(name);
        match self.children {
            None => self.cx.schema(self.element.tool).argument(written),
            Some(declares) => declares(written).then(|| Argument {
                name: written,
                is_text: true,
                is_verbatim: self.cx.tools.is_verbatim(written),
            }),
        }
    }

    pub fn declares(&self, name: Span) -> bool {
        self.argument(name).is_some()
    }

    /// The name that the element's closing tag should bear.
    pub fn closer_name(&self) -> &'a [u16] {
        let Element { tool, naming, head, .. } = self.element;
        let listed = tool.filter(|_| *naming == Naming::TagName).and_then(|tool| self.cx.tools.name(tool));
        listed.or(head.map(|head| self.cx.source.units(head.name))).unwrap_or_default()
    }

    pub fn closer_text(&self) -> Vec<u16> {
        match (&self.element.head, &self.element.outer) {
            (Some(head), _) => self.cx.tag_text(head, true, self.closer_name()),
            (None, outer) => outer.map(|outer| self.cx.closer_text(&outer)).unwrap_or_default(),
        }
    }

    /// Whether this is the name of the element's own tag.
    pub fn is_own(&self, name: Span) -> bool {
        self.element.head.is_some_and(|head| self.cx.is_same_name(name, head.name))
    }

    #[inline]
    pub fn next(&self, from: usize) -> Scan<Next> {
        let at = self.cx.source.skip_space(from)?;
        // An argument's own tag, or the call's closing tag, needs no look at the dialects.
        if let Some(head) = self.cx.bare_head(at)?.filter(|_| !matches!(self.element.naming, Naming::Child(_))) {
            if !head.closing && self.declares(head.name) {
                return Ok(Next::Argument(ArgumentTag::plain(head, head.bare_tag())));
            }
            if head.closing && self.element.container.is_none() && self.is_own(head.name) {
                return Ok(Next::Closer(Closer::Own(head.bare_tag())));
            }
        }
        self.next_at(&self.cx.place(at)?)
    }

    pub fn next_at(&self, place: &Place) -> Scan<Next> {
        let (cx, element) = (self.cx, self.element);
        let next = match place.mark {
            _ if let Naming::Child(name) = element.naming
                && name.start() == place.at =>
            {
                Some(Next::Skip(name, None))
            }
            Mark::Byte(b'<') => {
                self.comment(place.at)?.map(|span| Next::Skip(span, Some(Code::CommentBetweenArguments)))
            }
            // Inside a value, every opening tag is a child's.
            Mark::Tag(head) if self.children.is_some() => {
                cx.finish_tag(head)?.filter(|_| !head.closing).map(|tag| Next::Argument(ArgumentTag::plain(head, tag)))
            }
            _ if self.children.is_some() => place.is_byte(&[END]).then_some(Next::OuterCloser),
            Mark::Tag(head) if head.closing => self.closing_tag(place, head)?,
            Mark::Tag(head) => self.opening_tag(place, head)?,
            Mark::Byte(END) => Some(Next::Boundary(place.at)),
            _ if self.closes_outer(place)? || place.closes(Role::Wrapper) => Some(Next::OuterCloser),
            Mark::Byte(b'`') if element.in_code && element.has_body => Some(Next::Boundary(place.at)),
            Mark::Token(_) => (!place.is(Role::Phrase) && self.is_boundary(place)?).then_some(Next::Boundary(place.at)),
            Mark::Byte(_) if element.naming == Naming::Word => cx.argument(place)?.map(Next::Argument),
            Mark::Byte(_) => None,
        };
        next.map_or_else(|| self.unfinished_tag(place), Ok)
    }

    /// The comment at `at`, if a tag follows it. One that text follows is part of that text.
    fn comment(&self, at: usize) -> Scan<Option<Span>> {
        let near = self.cx.source.up_to(at + MAX_COMMENT);
        let Some(inside) = near.eat(at, "<!--")? else { return Ok(None) };
        let Some(end) = near.find_literal(inside, "-->").map(|end| end + 3) else { return near.at_end(None) };
        let is_between = matches!(self.cx.source.peek(self.cx.source.skip_space(end)?)?, b'<' | END);
        Ok(is_between.then(|| Span::new(at, end)))
    }

    fn closes_outer(&self, place: &Place) -> Scan<bool> {
        self.element.outer.map_or(Ok(false), |outer| Ok(self.cx.closer_of(&outer, place)?.is_some()))
    }

    fn unfinished_tag(&self, place: &Place) -> Scan<Next> {
        let (cx, source) = (self.cx, self.cx.source);
        if self.children.is_some() {
            return Ok(Next::Loose(place.at));
        }
        if let Some(span) = half_closer(source, place.at)? {
            return Ok(Next::Closer(Closer::Half(span)));
        }
        // Had more text come, these would have waited for it.
        let is_cut = source.is_complete()
            && place.head().map_or_else(
                || cx.over(&source.as_partial()).place(place.at).is_err(),
                |head| cx.ends_in_tag(place, head),
            );
        Ok(if is_cut { Next::CutTag(place.at) } else { Next::Loose(place.at) })
    }

    fn opening_tag(&self, place: &Place, head: Head) -> Scan<Option<Next>> {
        let (cx, source, element) = (self.cx, self.cx.source, self.element);
        let is_declared = self.declares(head.name);
        if (!is_declared || source.peek(head.name.end())? != b'>')
            && let Some(tag) = cx.argument(place)?
        {
            return Ok(Some(Next::Argument(tag)));
        }
        let is_first = !element.has_body && element.container.is_none();
        let names_by_child = matches!(element.naming, Naming::Child(_));
        let is_container = element.container.is_none()
            && spells_any(source, head.name, ARGUMENTS_KEYS)
            && if is_declared {
                is_first && names_by_child
            } else {
                names_by_child || !spells_any(source, head.name, DATA_KEYS)
            };
        let is_doubled = is_first && element.naming == Naming::TagName && self.is_own(head.name);
        if !is_declared && !is_container && !is_doubled && self.is_boundary(place)? {
            return Ok(Some(Next::Boundary(place.at)));
        }
        let Some(tag) = cx.finish_tag(head)? else { return Ok(None) };
        Ok(match () {
            () if is_container => Some(Next::Container(tag.span, (tag.kind == TagKind::Open).then_some(tag.name))),
            () if is_declared => Some(Next::Argument(ArgumentTag::plain(head, tag))),
            () if is_doubled && tag.kind == TagKind::Open && tag.attributes.is_empty() => {
                Some(Next::Skip(tag.span, Some(Code::DoubledTag)))
            }
            // Such a tag has lost its slash or its name, and is no argument.
            () if place.is_shared_by_values() || self.is_own(head.name) => None,
            () => Some(Next::Argument(ArgumentTag::plain(head, tag))),
        })
    }

    fn closing_tag(&self, place: &Place, head: Head) -> Scan<Option<Next>> {
        let (cx, source, element) = (self.cx, self.cx.source, self.element);
        let is_own = self.is_own(head.name);
        let Some(tag) = cx.finish_tag(head)? else {
            let ends_line = matches!(source.peek(source.skip_indent(head.name.end())?)?, b'\n' | b'<');
            return Ok(
                (is_own && ends_line).then(|| Next::Closer(Closer::Misspelt(Span::new(head.start, head.name.end()))))
            );
        };
        let is_misspelt = || !self.declares(head.name) && looks_like(source.units(head.name), self.closer_name());
        Ok(Some(match () {
            () if element.container.is_some_and(|container| cx.is_same_name(head.name, container)) => {
                Next::ContainerEnd(tag.span)
            }
            () if is_own => Next::Closer(Closer::Own(tag)),
            () if self.closes_outer(place)? => Next::OuterCloser,
            () if place.ends_a_call() => Next::Closer(Closer::Foreign(tag.span)),
            () if element.naming == Naming::Word && !element.has_body && place.is_shared_by_values() => {
                Next::Skip(tag.span, Some(Code::StrayClosingTag))
            }
            () if self.is_boundary(place)? => Next::Boundary(place.at),
            () if is_misspelt() => Next::Closer(Closer::Misspelt(tag.span)),
            () => Next::Loose(place.at),
        }))
    }

    /// Whether another call or a marker starts here. Inside a call, an unlisted element is an argument.
    fn is_boundary(&self, place: &Place) -> Scan<bool> {
        Ok(self.cx.opening(place, &Position::default())?.is_some() || self.cx.starts_call(place)?)
    }
}
