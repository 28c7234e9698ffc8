//! Rule 2: where a value ends, at any depth.
//!
//! The rule: of all the places where it could end, exactly one may give a whole call. The first candidate is its own
//! closing tag with something of the call after it; failing that, `unclosed.rs` finds one by the layout. Any other
//! place that would do as well is a rival, and a value with a rival is not safe.

use super::closer::{CDATA, NeverClosed, OpenValue};
use super::next::{Closer, Inside, Next};
use crate::dialect::{ArgumentTag, Form, Lexer, Naming, Role};
use crate::issue::{Code, Issue, Issues};
use crate::read::json::envelope::is_bookkeeping;
use crate::read::{Context, Rest};
use crate::scan::{END, Head, MAX_NAME, Scan, Source, Span, Tag, TagKind, Text, decode_entities, utf16};
use crate::schema::{Entry, Raw, looks_like};
use crate::vocabulary::says;

/// The values of one element, as far as they have been read.
#[derive(Debug)]
pub(super) struct Values {
    pub at: usize,
    /// The furthest that the last step looked, if that was past `at`.
    pub reach: usize,
    pub entries: Vec<Entry<'static>>,
    pub issues: Issues,
    /// A rival that counts if the call turns out to be unclosed: the end of the reply.
    pub unless_closed: Option<Box<Issue>>,
    /// A rival that counts if an argument turns out to be absent, since the value may have swallowed it.
    pub unless_complete: Option<Box<Issue>>,
}

pub(super) enum Ending {
    /// With what follows it, if that has been read.
    Whole(Option<Next>),
    /// Its closing tag and its call's were swapped.
    EndsCall {
        closed: bool,
    },
    /// It is whole, but text that is no argument follows at this offset.
    Loose(usize),
    Broken(Issue, Rest),
}

impl Values {
    pub fn new(at: usize, issues: Issues) -> Self {
        Self { at, reach: at, entries: Vec::new(), issues, unless_closed: None, unless_complete: None }
    }

    /// `None` if the tag closes itself.
    pub fn begin(&mut self, inside: &Inside, mut tag: ArgumentTag) -> Option<OpenValue> {
        self.issues.extend(tag.issue.take().map(|issue| *issue));
        self.at = tag.span.end();
        if let Form::Plain(plain) = &tag.form {
            self.report_spaces(inside.cx, plain);
        }
        if matches!(
            tag.form,
            Form::Plain(Tag { kind: TagKind::SelfClosing, .. }) | Form::Labelled { self_closing: true, .. }
        ) {
            self.add(inside, &OpenValue::new(inside, tag), Span::at(self.at), self.at);
            return None;
        }
        Some(OpenValue::new(inside, tag))
    }

    /// Reads on to the value's next closing tag. `None` if that does not end it.
    pub fn read(
        &mut self,
        inside: &Inside,
        value: &mut OpenValue,
        never_closed: &mut NeverClosed,
    ) -> Scan<Option<Ending>> {
        let (cx, source) = (inside.cx, inside.cx.source);
        let Some(closer) = value.find_closer(inside, &mut self.at, never_closed)? else {
            self.reach = self.at;
            return self.end_unclosed(inside, value).map(Some);
        };
        let next = inside.next(closer.span.end())?;
        let content = Span::new(value.start(), closer.span.start());
        let swapped = match next {
            Next::Argument(_) | Next::Closer(Closer::Own(_)) | Next::ContainerEnd(_) | Next::CutTag(_) => None,
            _ => last_tag(cx, content).filter(|tag| inside.is_own(tag.name)),
        };
        let swapped = swapped.filter(|tag| {
            // Looking for an opener reads the value once more.
            self.reach = closer.span.end() + content.len();
            !opens(cx, Span::new(content.start(), tag.span.start()), tag.name)
        });
        if let (Next::Loose(_), None) = (&next, swapped) {
            value.passed_bare |= !is_quoted(source, closer.span)?;
            value.passed = Some((value.passed.map_or(closer.span, |(first, _)| first), closer.span));
            self.at = closer.span.end();
            return Ok(None);
        }
        self.at = closer.span.end();
        let name = source.units(value.tag.name);
        // A file's own `</parameter><parameter name="b">`, inside one of its lines.
        let may_be_quoted = matches!(&next, Next::Argument(tag) if tag.span.start() == self.at && !tag.head.marked
            && !value.is_plain() && !inside.is_free && !inside.declares(tag.name)
            && !source.starts_line(closer.span.start()) && !source.is_one_line(content));
        let before_swap = Span::new(content.start(), swapped.map_or(content.end(), |tag| tag.span.start()));
        let quotation = may_be_quoted.then(|| Issue::new(Code::AmbiguousValueEnd, closer.span));
        if let Some(issue) = quotation.or_else(|| self.rival(inside, value, before_swap)) {
            self.lose(value);
            return Ok(Some(Ending::Broken(issue.argument(name), inside.element.rest())));
        }
        if let Some(own) = swapped.map(|tag| tag.span) {
            self.add(inside, value, Span::new(content.start(), own.start()), own.start());
            let between = source.units(Span::new(own.end(), closer.span.start()));
            let fix = [&value.closer_text(cx), between, &inside.closer_text()].concat();
            self.issues
                .push(Issue::new(Code::SwappedClosingTags, Span::new(own.start(), self.at)).argument(name).fix(fix));
            // After a cut, the call's closing tag may have been the value's last words.
            let may_be_cut = matches!(next, Next::Boundary(at) if at == source.len());
            return Ok(Some(Ending::EndsCall { closed: !may_be_cut }));
        }
        self.report_spaces(cx, &closer);
        let right_name = value.closer_name(source);
        if source.units(closer.name) != right_name {
            self.issues.push(Issue::new(Code::NameSpelling, closer.name).argument(right_name).fix(right_name));
        }
        self.add(inside, value, content, self.at);
        Ok(Some(Ending::Whole(Some(next))))
    }

    /// A place inside `content` where the value could end as well.
    fn rival(&mut self, inside: &Inside, value: &OpenValue, content: Span) -> Option<Issue> {
        let (cx, source) = (inside.cx, inside.cx.source);
        let ambiguous = |span| Some(Issue::new(Code::AmbiguousValueEnd, span));
        let text = source.bytes(source.trim(content));
        if text.ends_with(b"]]>") && says(&text[..text.len().min(CDATA.len())], &["cdata"]) {
            return ambiguous(content)
                .filter(|_| source.whole_cdata(content).is_none() && !is_text_with_sections(text));
        }
        source.find(content.start(), b'<').filter(|&first| first < content.end())?;
        // `a.ts</path</path>`, or `a.ts</path></parameter>`
        if let Some(span) = attempt_to_close(cx, value, content)
            .or_else(|| closed_by_name(cx, value, content))
            .or_else(|| attempt_to_open(cx, value, content))
        {
            return Some(Issue::new(Code::MarkupInValue, span));
        }
        // `ls⏎</run>⏎<run>⏎<comand>rm`: this call's end, and the next one's start.
        if let Some(head) = value.call_closer
            && let Ok(Some(tag)) = cx.finish_tag(head)
            && !opens(cx, Span::new(content.start(), head.start), head.name)
        {
            let after = cx.place_after(tag.span.end()).ok()?;
            let after = if after.ends_a_call() { cx.place_after(cx.span(&after).ok()??.end()).ok()? } else { after };
            if after.at < content.end() && cx.starts_call(&after) == Ok(true) {
                return Some(Issue::new(Code::MarkupInValue, tag.span));
            }
        }
        // `a.ts<|close|>argument<|sep|true`
        let token = cx.bracket_token(&inside.element.head.unwrap_or(value.tag.head));
        let token = token.filter(|_| !holds_children(cx, content));
        if let Some(at) = token.and_then(|token| source.up_to(content.end()).find_literal(content.start(), token)) {
            if source.is_one_line(content) || content.end() - at <= token?.len() + 1 {
                return Some(Issue::new(Code::MarkupInValue, Span::new(at, content.end())));
            }
            self.unless_complete(source, value, Span::at(at));
        }
        if value.has_inner_tag && !value.is_plain() {
            let inner = source.up_to(content.end());
            let bracket = source.shadow()[value.tag.head.start];
            for at in memchr::memchr_iter(bracket, source.bytes(content)).map(|at| content.start() + at) {
                match sibling_at(&cx.over(&inner), inside, value, at).ok()? {
                    Some((span, true)) => return Some(Issue::new(Code::MarkupInValue, span)),
                    Some((span, false)) => self.unless_complete(source, value, span),
                    None => {}
                }
            }
        }
        let (first, last) = value.passed?;
        // `<path>a.ts</path>⏎10</path>`: the first line is a whole argument as it stands.
        let ends_first_line = source.is_one_line(Span::new(content.start(), first.start()))
            && source.peek(source.skip_indent(first.end()).ok()?) == Ok(b'\n');
        if ends_first_line || source.trim_end(content).end() == last.end() {
            return ambiguous(first);
        }
        // Where values share one closing tag, the text after it may be an argument that lost its opening tag.
        if value.passed_bare && (!value.is_plain() || inside.children.is_some()) {
            self.unless_complete(source, value, first);
        }
        None
    }

    fn unless_complete(&mut self, source: &Source, value: &OpenValue, rival: Span) {
        let issue = || Issue::new(Code::AmbiguousValueEnd, rival).argument(source.units(value.tag.name));
        self.unless_complete.get_or_insert_with(|| Box::new(issue()));
    }

    /// At the element's end: reports the rivals that it does not rule out.
    pub fn check_conditions(&mut self, is_closed: bool, is_complete: bool) {
        self.issues.extend(self.unless_closed.take().filter(|_| !is_closed).map(|issue| *issue));
        self.issues.extend(self.unless_complete.take().filter(|_| !is_complete).map(|issue| *issue));
    }

    pub fn add(&mut self, inside: &Inside, value: &OpenValue, content: Span, end: usize) {
        let tag = &value.tag;
        let (source, element, key) = (inside.cx.source, inside.element, Text::Span(tag.name));
        // `<id>7</id>` beside `<name>` is the wrapper's own.
        if matches!(element.naming, Naming::Child(_))
            && element.container.is_none()
            && !inside.declares(tag.name)
            && is_bookkeeping(source, &key)
        {
            return;
        }
        // Rule 4: Kimi K3 writes `key="q&amp;a"`.
        let key = if matches!(tag.form, Form::Labelled { .. }) { decode_entities(source, tag.name) } else { key };
        let raw = match (&tag.form, source.whole_cdata(content)) {
            (Form::Plain(plain), _) if !plain.marked => Raw::of_argument(source, plain, content, value.is_verbatim),
            (_, Some(inside)) => Raw::Literal(inside),
            (Form::Labelled { is_string, .. }, _) => {
                Raw::of_parameter(source, value.unpad(source, content), *is_string)
            }
            _ => Raw::Tagged(value.unpad(source, content)),
        };
        self.entries.push(Entry { key, raw, span: Span::new(tag.span.start(), end) });
    }

    /// Gives the value a placeholder in the call's example.
    pub fn lose(&mut self, value: &OpenValue) {
        self.entries.push(Entry { key: Text::Span(value.tag.name), raw: Raw::Lost, span: value.tag.span });
    }

    /// Reports the spaces that a tidy tag would not have.
    #[inline]
    pub fn report_spaces(&mut self, cx: &Context, tag: &Tag) {
        if tag.spaced {
            let opening = if tag.kind == TagKind::Close { "</" } else { "<" };
            let inside = cx.source.units(Span::new(tag.name.start(), tag.attributes.end()));
            let tidy =
                [&utf16(opening), inside, &utf16(if tag.kind == TagKind::SelfClosing { "/>" } else { ">" })].concat();
            let issue = Issue::new(Code::SpaceInTag, tag.span);
            self.issues.push(if tag.marked { issue } else { issue.fix(tidy) });
        }
    }
}

/// Whether `content` starts with a tag in a dialect's own brackets. Its markup is then checked as child elements.
pub(super) fn holds_children(cx: &Context, content: Span) -> bool {
    let source = cx.source.up_to(content.end());
    let first = cx.over(&source).place_after(content.start()).ok().and_then(|place| place.head());
    first.is_some_and(|head| !head.closing && cx.has_brackets(&head))
}

/// `<![CDATA[a]]> and <![CDATA[b]]>` is a file's own text. `<![CDATA[a]]>b]]>`, `<!CDATA[a]]>` and sections that touch, as
/// they do to escape a `]]>`, may be meant as one section.
fn is_text_with_sections(text: &[u8]) -> bool {
    let holds = |part: &str| memchr::memmem::find(&text[1..], part.as_bytes()).is_some();
    holds(CDATA) && !holds("]]><![CDATA[")
}

/// The head of the last tag, whole or not, if that is near the end of `content`.
#[inline]
fn last_head(cx: &Context, content: Span) -> Option<Head> {
    let source = cx.source.up_to(cx.source.trim_end(content).end());
    let window = source.len().saturating_sub(MAX_NAME / 2).max(content.start());
    let mut starts = memchr::memrchr_iter(b'<', &source.shadow()[window..]).take(2);
    starts.find_map(|at| cx.over(&source).head(window + at).ok()?)
}

/// The closing tag in which `content` ends.
fn last_tag(cx: &Context, content: Span) -> Option<Tag> {
    let tag = cx.finish_tag(last_head(cx, content).filter(|head| head.closing)?).ok()??;
    (tag.span.end() == cx.source.trim_end(content).end()).then_some(tag)
}

/// Whether a tag of this name opens in `span`.
fn opens(cx: &Context, span: Span, name: Span) -> bool {
    let heads = memchr::memchr_iter(b'<', cx.source.bytes(span)).filter_map(|at| cx.head(span.start() + at).ok()?);
    heads.into_iter().any(|head| !head.closing && cx.is_same_name(head.name, name))
}

/// A closing tag at the end of `content`, or the remains of one, that nothing opened and that is like the value's own.
#[inline]
fn attempt_to_close(cx: &Context, value: &OpenValue, content: Span) -> Option<Span> {
    let (source, end) = (cx.source, cx.source.trim_end(content).end());
    let head = last_head(cx, content).filter(|head| head.closing)?;
    let is_alike =
        cx.is_same_name(head.name, value.tag.name) || looks_like(source.units(head.name), value.closer_name(source));
    let is_attempt = || match last_tag(cx, content) {
        Some(_) => !value.has_name(source, head.name) && !opens(cx, Span::new(content.start(), head.start), head.name),
        None => head.name.end() == end || head.marked && end - head.name.end() < 8,
    };
    (is_alike && is_attempt()).then(|| Span::new(head.start, end))
}

/// `<parameter=path>a</path><limit>…`: the value's first tag closes it by its argument's name, and an element follows.
fn closed_by_name(cx: &Context, value: &OpenValue, content: Span) -> Option<Span> {
    let first = cx.source.find(content.start(), b'<').filter(|_| !value.is_plain())?;
    let tag = cx
        .source
        .tag(first)
        .ok()?
        .filter(|tag| tag.kind == TagKind::Close && cx.is_same_name(tag.name, value.tag.name))?;
    cx.place_after(tag.span.end()).ok()?.head().filter(|head| !head.closing).map(|_| tag.span)
}

/// The value's opening tag once more, misspelt or without its `>`, which nothing closes: `<command><cmmand>ls`.
#[inline]
fn attempt_to_open(cx: &Context, value: &OpenValue, content: Span) -> Option<Span> {
    let source = cx.source.up_to(content.end());
    let word = source.word(source.eat(source.skip_space(content.start()).ok()?, "<").ok()??).ok()?;
    let is_alike = looks_like(source.units(word), source.units(value.tag.head.name));
    let closer = || [b"</", source.bytes(word)].concat();
    (is_alike
        && memchr::memmem::find(source.bytes(content), &closer()).is_none()
        && !source.bytes(source.trim(content)).ends_with(b"/>"))
    .then_some(word)
}

/// A tag at `at`, inside a value, that is written like the value's own and names an argument of its call. With `true`
/// if it can hardly be a quotation: it starts the value, as in `<parameter=path><parameter=path>`, or is damaged.
fn sibling_at(lexer: &Lexer, inside: &Inside, value: &OpenValue, at: usize) -> Scan<Option<(Span, bool)>> {
    let (source, own, place) = (lexer.source, &value.tag, lexer.place(at)?);
    let Some(head) = place.head().filter(|head| lexer.is_marked_alike(head, &own.head)) else { return Ok(None) };
    let (span, is_first) = (Span::new(at, head.name.end()), source.trim_end(Span::new(value.start(), at)).is_empty());
    let sign = match () {
        // Its own closing tag without the `>`.
        () if head.closing => {
            let is_half = value.has_name(source, head.name) && lexer.finish_tag(head)?.is_none();
            return Ok(is_half.then_some((span, false)));
        }
        () if matches!(own.form, Form::Pair { .. }) && place.opens(Role::ArgumentKey) => b'>',
        () if value.has_name(source, head.name) => b'=',
        () => return Ok(None),
    };
    let Some(sign) = source.up_to(head.name.end() + 16).find(head.name.end(), sign) else { return Ok(None) };
    let name = source.word(source.skip(sign + 1, |unit| unit == 0x22)?)?;
    let is_damaged = || Ok(lexer.argument(&place)?.is_none_or(|tag| tag.issue.is_some()));
    Ok(match () {
        () if !inside.declares(name) => None,
        () if is_first || is_damaged()? => Some((span, true)),
        () => (!lexer.is_same_name(name, own.name)).then_some((span, false)),
    })
}

/// Whether the tag stands inside a line of text: after a space or a quote, or between two equal signs.
fn is_quoted(source: &Source, tag: Span) -> Scan<bool> {
    let (before, after) = (source.shadow()[tag.start() - 1], source.peek(tag.end())?);
    let goes_on = !matches!(source.peek(source.skip_indent(tag.end())?)?, b'\n' | b'<' | END);
    // All signs beyond ASCII share one shadow, and most of them are letters.
    let is_between_signs = before == after && after.is_ascii();
    Ok(goes_on && !after.is_ascii_alphanumeric() && (b"\"'` /(|".contains(&before) || is_between_signs))
}
