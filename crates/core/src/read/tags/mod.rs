//! Reads a call whose body is tags, in any dialect.

mod body;
mod closer;
mod nested;
mod next;
mod preview;
mod remains;
mod unclosed;
mod value;

pub use closer::NeverClosed;
pub use next::half_closer;

use super::json::envelope::is_bookkeeping;
use super::mention::Prose;
use super::{Context, NoCall, Origin, Preview, Read, Rest};
use crate::dialect::{Naming, TagsOpening};
use crate::issue::{Code, Issue, MAX_QUOTE};
use crate::scan::json::JsonReader;
use crate::scan::{MAX_VALUES, MEMBER_WEIGHT, Member, Scan, Source, Span, Tag, TagKind, Text, Value, utf16};
use crate::schema::{Entry, Raw, loose_attribute};
use closer::OpenValue;
use nested::unread_children;
use next::{Closer, Element, Inside, Next};
use preview::NestedPreview;
use value::{Ending, Values};

#[derive(Debug)]
enum State {
    /// Before an argument, or the call's end.
    Between,
    SelfClosed,
    Value(OpenValue),
    Json {
        reader: Box<JsonReader>,
        is_fenced: bool,
    },
    /// Text where an argument should be, which starts at this offset, and the prose around the call's opening.
    BareText(usize, Prose),
}

/// How one step ends: `None` to go on.
type Step = Scan<Option<Read>>;

#[derive(Debug)]
pub struct TagsReader {
    origin: Origin,
    element: Element,
    /// Where the body starts.
    body: usize,
    state: State,
    values: Values,
    /// A JSON object that stands for arguments.
    json: Option<Value>,
    /// How many entries have been previewed.
    previewed: usize,
    /// The preview of the list or object that is being written, or was last.
    nested: Option<Box<NestedPreview>>,
    /// How much text there was at the last preview.
    previewed_to: usize,
}

impl TagsReader {
    pub fn new(cx: &Context, mut origin: Origin, call: TagsOpening) -> Self {
        let TagsOpening { name, naming, head, tag, body, issue } = call;
        let tool = cx.tools.find(cx.source.units(name)).or((naming == Naming::TagName).then(|| cx.tools.unlisted()));
        let mut values = Values::new(body, std::mem::take(&mut origin.issues));
        cx.check_name(tool, &Text::Span(name), name, &mut values.issues);
        values.issues.extend(issue.map(|issue| *issue));
        let element =
            Element { outer: origin.outer, in_code: origin.in_code, ..Element::new(head, name, naming, tool) };
        let state =
            if tag.is_some_and(|tag| tag.kind == TagKind::SelfClosing) { State::SelfClosed } else { State::Between };
        let mut reader =
            Self { origin, element, body, state, values, json: None, previewed: 0, nested: None, previewed_to: 0 };
        if let Some(tag) = tag {
            reader.values.report_spaces(cx, &tag);
            reader.add_attributes(cx, &tag);
        }
        reader
    }

    fn add_attributes(&mut self, cx: &Context, tag: &Tag) {
        if tag.attributes.is_empty() {
            return;
        }
        let (source, inside) = (cx.source, Inside::call(cx, &self.element));
        let loose = loose_attribute(source, tag, |key| inside.declares(key));
        self.values.issues.extend(loose.map(|span| Issue::new(Code::UnquotedAttribute, span)));
        for entry in Entry::of_attributes(source, tag) {
            let Text::Span(key) = entry.key else { continue };
            let is_wrappers = self.element.naming != Naming::TagName && !inside.declares(key);
            match () {
                () if (entry.span.start()..=entry.span.end()).contains(&self.element.name.start()) => {}
                () if is_wrappers && is_bookkeeping(source, &entry.key) => {}
                // In `<call tool="git_status" inex="1">`, that may be an argument or the wrapper's own.
                () if is_wrappers => {
                    let issue = Issue::new(Code::UnexpectedAttribute, entry.span);
                    self.values.issues.push(issue.argument(source.units(key)));
                }
                () if self.values.entries.len() == MAX_VALUES / MEMBER_WEIGHT => {
                    return self.values.issues.push(Issue::new(Code::TooComplex, entry.span));
                }
                () => self.values.entries.push(entry),
            }
        }
    }

    /// Whether only its look makes this element a call.
    fn is_unlisted(&self, cx: &Context) -> bool {
        self.element.tool == Some(cx.tools.unlisted())
    }

    /// Whether the call's own tag is all that announces it.
    fn is_unwrapped(&self) -> bool {
        self.element.head.is_some_and(|head| head.start == self.origin.start)
    }

    fn report(&mut self, issue: Issue) {
        self.values.issues.push(issue);
    }

    pub fn progress(&self) -> (usize, usize) {
        let at = if let State::Json { reader, .. } = &self.state { reader.checkpoint() } else { self.values.at };
        (at, at.max(self.values.reach))
    }

    pub fn step(&mut self, cx: &Context, never_closed: &mut NeverClosed) -> Step {
        self.values.reach = 0;
        match &mut self.state {
            State::Between => {
                let next = Inside::call(cx, &self.element).next(self.values.at)?;
                self.take(cx, next)
            }
            State::SelfClosed => Ok(Some(self.finish(cx, self.body, true))),
            State::Value(value) => {
                let Some(ending) = self.values.read(&Inside::call(cx, &self.element), value, never_closed)? else {
                    return Ok(None);
                };
                let opener = value.tag.span;
                self.state = State::Between;
                match ending {
                    Ending::Whole(None) => Ok(None),
                    Ending::Whole(Some(next)) => self.take(cx, next),
                    Ending::EndsCall { closed } => Ok(Some(self.finish(cx, self.values.at, closed))),
                    Ending::Loose(at) => self.loose_text(cx, at).map(Some),
                    Ending::Broken(..) if self.is_usage_line(cx, opener) => Ok(Some(self.mention())),
                    Ending::Broken(issue, rest) => Ok(Some(self.fail(cx, issue, rest))),
                }
            }
            State::Json { .. } => self.json_body(cx),
            &mut State::BareText(start, prose) => self.bare_text(cx, start, prose),
        }
    }

    /// Acts on what comes next between two arguments. It does not starve once the call has a body.
    fn take(&mut self, cx: &Context, next: Next) -> Step {
        let before = !self.element.has_body && self.origin.in_sentence && self.is_unwrapped();
        let is_mention = |end| Prose { before, after: false }.makes_mention(cx, Span::new(self.body, end));
        let is_own_container = self.element.naming == Naming::TagName;
        match next {
            Next::Argument(tag) => {
                self.element.has_body = true;
                self.state =
                    self.values.begin(&Inside::call(cx, &self.element), tag).map_or(State::Between, State::Value);
            }
            Next::Container(span, name) => {
                self.values.issues.extend(is_own_container.then(|| Issue::new(Code::NeedlessContainer, span).fix("")));
                self.element.has_body |= self.element.container.is_some();
                (self.element.container, self.values.at) = (name, span.end());
            }
            Next::ContainerEnd(span) => return self.take(cx, Next::Container(span, None)),
            Next::Skip(span, Some(Code::DoubledTag)) if span.start() > self.body && is_mention(span.start()) => {
                return Ok(Some(self.mention()));
            }
            Next::Skip(span, code) => {
                self.values.issues.extend(code.map(|code| Issue::new(code, span).fix("")));
                self.values.at = span.end();
            }
            Next::Closer(closer) => return Ok(Some(self.close(cx, closer))),
            Next::Boundary(at) if is_mention(at) || !self.element.has_body && self.is_unlisted(cx) => {
                return Ok(Some(self.mention()));
            }
            Next::Boundary(_) => return Ok(Some(self.close_for_model(cx, false))),
            Next::OuterCloser => return Ok(Some(self.close_for_model(cx, true))),
            Next::CutTag(at) => return Ok(Some(self.cut_tag(cx, at))),
            Next::Loose(at) if !self.element.has_body => self.begin_body(cx, at)?,
            Next::Loose(at) => return self.loose_text(cx, at).map(Some),
        }
        Ok(None)
    }

    fn mention(&self) -> Read {
        Read::Prose(NoCall::Mention, self.body)
    }

    /// `cp <source_file> <dest_file>`: two tags on a line, which name no tool and do not close, stand for words.
    fn is_usage_line(&self, cx: &Context, first_child: Span) -> bool {
        let gap = Span::new(self.body, first_child.start());
        self.is_unlisted(cx)
            && matches!(self.values.entries[..], [Entry { raw: Raw::Lost, .. }])
            && cx.source.is_one_line(gap)
            && (!gap.is_empty() || self.origin.in_sentence && !cx.is_cut())
    }

    fn close(&mut self, cx: &Context, closer: Closer) -> Read {
        let inside = Inside::call(cx, &self.element);
        match closer {
            Closer::Own(tag) => {
                self.values.report_spaces(cx, &tag);
                if cx.source.units(tag.name) != inside.closer_name() {
                    self.report(Issue::new(Code::NameSpelling, tag.name).fix(inside.closer_name()));
                }
            }
            // `</function>` is right after `<parameter=read_file>`, whose fault is reported.
            Closer::Foreign(_) if self.element.head.is_none() && self.element.naming == Naming::Attribute => {}
            Closer::Foreign(span) | Closer::Misspelt(span) | Closer::Half(span) => {
                self.report(Issue::new(Code::MismatchedClosingTag, span).fix(inside.closer_text()));
            }
        }
        // Rule 1. After a value that was not closed either, any tag but the call's own or its wrapper's may be the value's.
        let ends_wrapper =
            || matches!(Inside::call(cx, &self.element).next(closer.span().end()), Ok(Next::OuterCloser));
        if self.values.unless_closed.is_some() && !matches!(closer, Closer::Own(_)) && !ends_wrapper() {
            self.values.check_conditions(false, true);
        }
        self.finish(cx, closer.span().end(), !matches!(closer, Closer::Half(_)))
    }

    fn close_for_model(&mut self, cx: &Context, closed: bool) -> Read {
        let at = self.values.at;
        if let Some(head) = self.element.head {
            let line_break = if cx.source.is_one_line(Span::new(head.start, at)) { "" } else { "\n" };
            let fix = [utf16(line_break), Inside::call(cx, &self.element).closer_text()].concat();
            self.report(Issue::new(Code::UnclosedCall, Span::at(at)).fix(fix));
        }
        self.finish(cx, at, closed)
    }

    /// The example keeps a place for the argument that the tag was about to name.
    fn cut_tag(&mut self, cx: &Context, at: usize) -> Read {
        let span = Span::new(at, cx.source.len());
        let name_start =
            cx.source.bytes(span).iter().rposition(|byte| matches!(byte, b'<' | b'=' | b'"')).unwrap_or(0) + 1;
        let written = &cx.source.units(span)[name_start..];
        let is_absent = |name: &[u16]| self.values.entries.iter().all(|entry| entry.key.units(cx.source) != name);
        let meant =
            cx.schema(self.element.tool).argument_names().find(|name| name.starts_with(written) && is_absent(name));
        self.values.entries.extend(meant.map(|name| Entry { key: name.into(), raw: Raw::Lost, span }));
        self.fail(cx, Issue::new(cx.ended_early(Code::UnfinishedCall), span), Rest::All)
    }

    fn loose_text(&mut self, cx: &Context, at: usize) -> Scan<Read> {
        let end = cx.source.up_to(at + MAX_QUOTE).skip(at, |unit| unit != u16::from(b'\n'))?;
        self.values.at = at;
        // The text may belong to the value before it.
        let last = self.values.entries.last().filter(|_| self.element.has_body);
        let argument = last.map(|entry| entry.key.units(cx.source).into());
        let issue = Issue { argument, ..Issue::new(Code::LooseText, Span::new(at, end)) };
        Ok(self.fail(cx, issue, self.element.rest()))
    }

    fn fail(&mut self, cx: &Context, issue: Issue, rest: Rest) -> Read {
        self.report(issue);
        self.conclude(cx, self.values.at, false, rest)
    }

    fn finish(&mut self, cx: &Context, end: usize, closed: bool) -> Read {
        let is_complete = || cx.schema(self.element.tool).argument_names().count() <= self.values.entries.len();
        let is_complete = self.values.unless_complete.is_none() || is_complete();
        self.values.check_conditions(closed, is_complete);
        if let Some(name) = self.element.container.filter(|_| self.element.naming != Naming::TagName) {
            self.report(Issue::new(Code::UnclosedArgument, Span::at(self.values.at)).argument(cx.source.units(name)));
        }
        self.conclude(cx, end, closed, Rest::Nothing)
    }

    fn conclude(&mut self, cx: &Context, end: usize, closed: bool, rest: Rest) -> Read {
        let mut entries: Vec<Entry> = std::mem::take(&mut self.values.entries);
        if let Some(Value::Object(members, _)) = &self.json {
            entries.extend(members.iter().map(Entry::from));
        }
        let origin = Origin {
            issues: std::mem::take(&mut self.values.issues),
            markup: self.origin.markup.take(),
            ..self.origin
        };
        let mut call = cx.conclude(origin, self.element.tool, Text::Span(self.element.name), &entries, end);
        call.closed = closed;
        if let Some(token) =
            self.element.head.and_then(|head| cx.bracket_token(&head)).filter(|_| call.issues.is_safe())
        {
            let fault = |member: &Member| {
                Some(unread_children(cx.source, &member.value, token)?.argument(member.key.units(cx.source)))
            };
            call.issues.extend(call.arguments.iter().find_map(fault));
        }
        Read::Calls { calls: vec![call], end, rest }
    }

    pub fn preview(&mut self, cx: &Context, preview: &mut dyn Preview) {
        let is_certain = self.element.has_body || !self.origin.in_sentence;
        let Some(tool) = self
            .element
            .tool
            .filter(|_| is_certain && cx.options.reads(self.origin.dialect, self.origin.markup.as_deref()))
        else {
            return;
        };
        preview.start(0, tool, cx.source.units(self.element.name));
        let (source, schema) = (cx.source, cx.tools.get(tool));
        let is_nested = |name| schema.argument(name).is_some_and(|argument| !argument.is_text);
        let show_nested = |nested: &mut Option<_>, preview: &mut dyn Preview, name, start, source: &Source| {
            let blank = || Box::new(NestedPreview::Blank(start, cx.tools.argument_outline(schema, name)));
            let cx = Context { lexer: cx.over(source), ..*cx };
            let visit = &mut |path: &[_], text: &[_], is_whole| preview.string(name, path, text, is_whole);
            nested.get_or_insert_with(blank).advance(&cx, visit);
        };
        for entry in &self.values.entries[self.previewed..] {
            let (name, mut nested) = (entry.key.units(source), self.nested.take());
            match entry.raw {
                // A value's end is known only from what follows it, so its preview may have read past that.
                Raw::Tagged(_) if nested.is_some() && entry.span.end() < self.previewed_to => {}
                Raw::Tagged(span) if is_nested(name) => {
                    show_nested(&mut nested, preview, name, span.start(), &source.up_to(entry.span.end()));
                }
                Raw::Tagged(span) | Raw::Literal(span) => preview.string(name, &[], source.units(span), true),
                _ => {}
            }
        }
        (self.previewed, self.previewed_to) = (self.values.entries.len(), source.len());
        match &self.state {
            State::Value(value) if is_nested(source.units(value.tag.name)) => {
                show_nested(&mut self.nested, preview, source.units(value.tag.name), value.start(), source);
            }
            State::Value(value) => {
                preview.string(source.units(value.tag.name), &[], value.so_far(cx, self.values.at), false);
            }
            State::Json { reader, .. } => preview.json(reader, 0),
            _ => {}
        }
    }
}
