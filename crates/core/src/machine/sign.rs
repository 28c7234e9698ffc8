//! Rule 12: signs of a call that cannot be read. Tools are named `read`, `Edit` and `search`, so a name alone is none.

use super::words::{has_any, is_any, parts, words};
use crate::dialect::{Place, Role};
use crate::read::json::envelope::is_name_key;
use crate::read::{Context, Unmarked, ends_sentence};
use crate::scan::{MAX_NAME, Scan, Source, Span, Text};
use crate::vocabulary::{ARGUMENTS_KEYS, CALL_LANGUAGES, LOG_WORDS, MARKUP_WORDS, spells_any};

/// A tool's name and the start of its arguments lie within this many units of a call's start.
const MAX_MARKUP: usize = 160;
/// A log line is looked for this far before the end of the reply.
const MAX_LOG: usize = 2048;

/// A tool's name as it is written, and the tool.
type Sign = (Span, usize);

/// Prose is checked a stretch at a time, once it is over, so a stream never waits for this.
#[derive(Debug)]
pub(super) struct Signs {
    /// Where the stretch starts.
    pub from: usize,
    pub opens_reply: bool,
    /// Where the first JSON that is no call starts a line, among what has not been looked at.
    pub json: Option<usize>,
    /// A sign in such JSON, and where that JSON starts.
    found: Option<(Sign, usize)>,
}

impl Default for Signs {
    fn default() -> Self {
        Self { from: 0, opens_reply: true, json: None, found: None }
    }
}

impl Signs {
    /// The open prose ends at `end`.
    #[inline]
    pub fn look(&mut self, cx: &Context, end: usize) {
        if let Some(start) = self.json.take().filter(|&start| start < end && self.found.is_none()) {
            self.found = in_json(cx, Span::new(start, end)).map(|sign| (sign, start));
        }
    }

    /// The sign in the stretch up to `end`, where a call starts or the reply ends.
    pub fn check(&mut self, cx: &Context, end: usize, ends_reply: bool) -> Option<Sign> {
        self.look(cx, end);
        let (source, found) = (cx.source, self.found.take());
        let stretch = without_tokens(source, source.trim(Span::new(self.from, end)));
        let text = source.bytes(stretch);
        let ends_in_markup = text.last().is_some_and(|sign| b"}])>`\"';".contains(sign)) || text.starts_with(b"<|");
        let ends_as_call =
            if ends_reply { ends_in_markup || cx.is_cut() } else { !ends_sentence(source, stretch.end()) };
        let ends_in_code = text.ends_with(b"```");
        // With prose at both ends of the reply, even a whole call would be quoted.
        let is_at_edge =
            |start| !ends_reply || ends_as_call && !ends_in_code || self.opens_reply && start == stretch.start();
        let in_json = found.filter(|&(_, start)| cx.unmarked == Unmarked::Edge && is_at_edge(start));
        if in_json.is_some() || cx.unmarked == Unmarked::Never {
            return in_json.map(|(sign, _)| sign);
        }
        let mut lines = text.split(|&byte| byte == b'\n').map(<[u8]>::len);
        let first =
            lines.next().filter(|_| self.opens_reply).map(|len| Span::new(stretch.start(), stretch.start() + len));
        let last = Span::new(stretch.end() - lines.next_back().unwrap_or(text.len()), stretch.end());
        let mut edges = first.into_iter().chain([last]).filter(|_| cx.unmarked == Unmarked::Edge);
        let sign = edges.find_map(|line| unopened_line(cx, source.trim(line)));
        if sign.is_some() || !ends_as_call {
            return sign;
        }
        let whole = self.opens_reply.then(|| whole_reply(cx, stretch)).flatten();
        whole.or_else(|| ends_reply.then(|| log_line(cx, stretch))?)
    }
}

/// `Tool: read Input: {…}` or `[Called tool read with {…}]`, from a line's start to the end of the reply.
fn log_line(cx: &Context, stretch: Span) -> Option<Sign> {
    let near = Span::new(stretch.start().max(stretch.end().saturating_sub(MAX_LOG)), stretch.end());
    let (mut end, mut in_fence) = (near.end(), false);
    let mut last_paragraph =
        cx.source.bytes(near).rsplit(|&byte| byte == b'\n').take_while(|line| !line.trim_ascii().is_empty());
    last_paragraph.find_map(|line| {
        let start = end - line.len();
        (end, in_fence) = (start.saturating_sub(1), in_fence != line.starts_with(b"```"));
        let (name, tool) =
            call_shape(cx, Span::new(start, near.end())).filter(|_| !in_fence && !b">`".contains(&line[0]))?;
        let label = cx.source.bytes(Span::new(start, name.start()));
        (has_any(label, LOG_WORDS) && label.iter().any(|sign| b":[".contains(sign))).then_some((name, tool))
    })
}

/// Without the control tokens at its end.
fn without_tokens(source: &Source, mut span: Span) -> Span {
    while source.bytes(span).ends_with(b"|>")
        && let Some(start) = memchr::memrchr(b'<', source.bytes(span)).filter(|start| span.len() - start < 32)
    {
        span = source.trim_end(Span::new(span.start(), span.start() + start));
    }
    span
}

/// Whether a fence with this label may hold a call that nothing marks.
pub(super) fn is_call_language(source: &Source, label: Span) -> bool {
    label.is_empty() || spells_any(source, label, CALL_LANGUAGES) || has_any(source.bytes(label), LOG_WORDS)
}

/// A reply in the shape of a call, fenced or not.
fn whole_reply(cx: &Context, mut reply: Span) -> Option<Sign> {
    let source = cx.source;
    if source.bytes(reply).starts_with(b"```") {
        let label = source.up_to(reply.end()).word(reply.start() + 3).ok()?;
        let closer = source.up_to(reply.end()).find_literal(label.end(), "\n```");
        if closer.is_some_and(|at| at + 4 < reply.end()) || !is_call_language(source, label) && !cx.is_tool(label) {
            return None;
        }
        reply = source.trim(Span::new(if cx.is_tool(label) { label.start() } else { label.end() }, reply.end()));
    }
    let gap = |gap| source.up_to(reply.end()).find_literal(reply.start(), gap);
    let is_paragraph = gap("\n\n").or(gap("\n\r\n")).is_none();
    match source.bytes(reply) {
        [b'{', ..] | [b'[' | b'"', b'{', ..] => in_json(cx, reply),
        [b'`', ..] | [b'>', b' ', ..] => None,
        [b'[', ..] => call_shape(cx, reply)
            .or_else(|| unopened_line(cx, reply))
            .filter(|_| is_paragraph)
            .or_else(|| in_json(cx, reply)),
        _ => call_shape(cx, reply).filter(|_| is_paragraph),
    }
}

/// Only markup, a tool's name, only markup again, and then one of its arguments with a value.
fn call_shape(cx: &Context, text: Span) -> Option<Sign> {
    let source = cx.source;
    let is_markup = |word: Span| {
        let (before, word) = (&source.shadow()[..word.start()], source.bytes(word));
        // `<|open|>act` or `]<]vendor[>[`
        let is_in_token = matches!(before, [.., b'|' | b']'] | [.., b'|', b'>']);
        is_in_token
            || word[0].is_ascii_digit()
            || parts(word).any(|part| is_any(part, MARKUP_WORDS) || is_any(part, LOG_WORDS))
    };
    let mut words = words(source, Span::new(text.start(), text.end().min(text.start() + MAX_MARKUP)));
    let name = words.find(|&word| !is_markup(word) || tool_in(cx, word).is_some())?;
    let tool = tool_in(cx, name)?;
    let is_key = |word: Span| {
        let rest = source.bytes(Span::new(word.end(), text.end()));
        let is_declared = cx.tools.get(tool).argument(source.units(word)).is_some();
        match rest.iter().position(|sign| !b"\"'\\*".contains(sign)).map(|at| &rest[at..]) {
            Some([b'=', b'{', ..]) => false,
            Some([b'=' | b'>' | b'&' | b'<', ..]) => is_declared,
            // `read(path: string)` is a signature.
            Some([b':', value @ ..]) if is_declared => source.peek(name.end()) != Ok(b'(') || value.contains(&b'"'),
            Some([b':', value @ ..]) => spells_any(source, word, ARGUMENTS_KEYS) && value.contains(&b'{'),
            _ => false,
        }
    };
    let next = words.find(|&word| is_key(word) || !is_markup(word));
    // After a control token, or in `[tool_call: read_file for a.ts]`, the name is enough.
    let is_announced = match source.bytes(Span::new(text.start(), name.start())) {
        [b'<', b'|', ..] | [b']', b'<', b']', ..] => true,
        [b'<' | b'[', label @ ..] => has_any(label, LOG_WORDS) && !label.contains(&b'{'),
        _ => false,
    };
    let takes_nothing = source.bytes(Span::new(name.end(), text.end())).trim_ascii_start() == b"{}";
    (is_announced || takes_nothing || next.is_some_and(is_key)).then_some((name, tool))
}

/// A line where a whole call would run, and that has lost or gained a bracket at its start: `[read_filepath="a")]`,
/// `git_status()]` or `"name": "read_file", "arguments": {…}}`.
fn unopened_line(cx: &Context, line: Span) -> Option<Sign> {
    let source = cx.source;
    match source.bytes(line) {
        [b'"', .., b'}'] => in_json(cx, line),
        [.., b'}', b']'] if source.eat(source.word(line.start()).ok()?.end(), "[\"").ok()?.is_some() => {
            in_json(cx, line)
        }
        [first, .., b')', b']'] if *first == b'[' || !source.bytes(line).contains(&b'[') => {
            let word = words(source, line).next().filter(|word| word.start() <= line.start() + 1)?;
            let mut names = word.range().take(MAX_NAME).rev().map(|last| Span::new(word.start(), last + 1));
            let is_call = source.peek(word.end()).is_ok_and(|sign| b"(=)".contains(&sign));
            names.find_map(|name| Some((name, cx.tools.find(source.units(name))?))).filter(|_| is_call)
        }
        _ => None,
    }
}

/// JSON, broken or in a shape that is not known, with a known tool under a name key beside an arguments key.
fn in_json(cx: &Context, json: Span) -> Option<Sign> {
    let source = cx.source;
    let is_quoted = |word: &Span| {
        matches!(source.peek(word.end()), Ok(b'"' | b'\'' | b'\\'))
            || matches!(source.shadow()[..word.start()], [.., b'"' | b'\''])
    };
    let is_name = |key: Span| is_name_key(source, &Text::Span(key)) || has_any(source.bytes(key), &["name", "method"]);
    let (mut sign, mut has_arguments, mut key) = (None, false, None::<Span>);
    for word in words(source, json).filter(is_quoted) {
        if key.replace(word).is_some_and(|key| word.start() - key.end() < 8 && is_name(key)) {
            sign = sign.or_else(|| Some((word, tool_in(cx, word)?)));
        }
        has_arguments |=
            spells_any(source, word, ARGUMENTS_KEYS) || sign.is_some() && cx.has_keyword(word.start()) == Ok(true);
        // A tool's definition is no call of it.
        if spells_any(source, word, &["description", "properties"]) {
            (sign, has_arguments) = (None, false);
        }
    }
    sign.filter(|_| has_arguments)
}

/// The tool that `word` names, or may name: `repo.read_file` and `repo__read_file` could as well be another.
fn tool_in(cx: &Context, word: Span) -> Option<usize> {
    let (units, bytes) = (cx.source.units(word), cx.source.bytes(word));
    cx.tools.find(units).or_else(|| {
        let last = bytes.windows(2).rposition(|pair| matches!(pair, [_, b'.'] | b"__"))? + 2;
        // `file.write("a")` and `fs.readFile("a")` are just code.
        cx.tools.find(&units[last..]).filter(|_| bytes[last..].contains(&b'_'))
    })
}

/// An argument's tag in a model's own dialect, with no call around it: `<parameter=path>`.
pub(super) fn argument_sign(cx: &Context, place: &Place) -> Scan<Option<Span>> {
    let tag = if place.is_shared_by_values() { cx.argument(place)? } else { None };
    Ok(tag.filter(|tag| cx.tools.has_argument(cx.source.units(tag.name))).map(|tag| tag.span))
}

/// Whether `tag` starts the form that a prompt shows, with no tool's name put in: `<TOOL>⏎<ARGUMENT>` or `<TOOL>⏎<path>`.
pub(super) fn is_copied_form(cx: &Context, tag: Span) -> Scan<bool> {
    let source = cx.source;
    let child = if source.bytes(tag) == b"<TOOL>" { cx.place_after(tag.end())?.head() } else { None };
    Ok(child
        .is_some_and(|head| source.bytes(head.name) == b"ARGUMENT" || cx.tools.has_argument(source.units(head.name))))
}

/// Whether a call's marker, found in prose with no call around it, is laid out as part of one.
pub(super) fn marker_sign(cx: &Context, place: &Place, token: Span) -> Scan<bool> {
    let source = cx.source;
    if place.is(Role::Separator) {
        let is_token = source.bytes(token).ends_with(b">");
        return Ok(source.peek(source.skip_space(token.end())?)? == b'{'
            || is_token && !matches!(source.peek(token.end())?, b' ' | b'.' | b','));
    }
    if place.is(Role::Unknown) {
        return Ok(cx.is_tool(source.word(token.end())?));
    }
    let before = source.bytes(source.trim_end(Span::new(0, token.start()))).last();
    Ok(place.closes(Role::Wrapper) && matches!(before, Some(b'}' | b']' | b')')))
}
