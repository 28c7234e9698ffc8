//! Markup that a server's own parser has left in a native call's arguments (rule 13). A file may hold any markup, so a
//! value has leaked only where it ends as no file does, or has swallowed an argument.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::dialect::{Lexer, Mark, Place, Role};
use crate::issue::{Code, Issue};
use crate::scan::{Buffer, MAX_NAME, Member, Source, Span, TagKind, Value, is_bar, is_name_unit, utf16};
use crate::schema::{Tool, may_hold_name, same_name};

/// Looking for this many names in a value costs as much as lexing it.
const FEW_NAMES: usize = 16;

/// The first argument that holds leaked markup, in a call of the tool `name`.
pub(super) fn find_leak(lexer: &Lexer, tool: &Tool, name: &[u16], arguments: &[Member]) -> Option<Issue> {
    // Most calls have nothing that could start a marker or split a key.
    if !lexer.source.shadow().iter().any(|byte| b"<[\\\n".contains(byte)) {
        return None;
    }
    let given: HashSet<_> =
        arguments.iter().filter_map(|member| Some(tool.argument(member.key.units(lexer.source))?.name)).collect();
    let lacks = |name: &[u16]| tool.argument(name).is_some_and(|argument| !given.contains(argument.name));
    let absent = tool.argument_spellings().filter(|name| lacks(name)).take(FEW_NAMES).collect();
    let call = Search { lexer, name, lacks: &lacks, absent };
    let member = arguments.iter().find(|member| call.in_member(member))?;
    let argument = tool.argument(member.key.units(lexer.source)).map(|argument| argument.name.into());
    Some(Issue { argument, ..Issue::new(Code::LeakedMarkup, member.span) })
}

struct Search<'a> {
    lexer: &'a Lexer<'a>,
    name: &'a [u16],
    lacks: &'a dyn Fn(&[u16]) -> bool,
    /// The first few names that it lacks.
    absent: Vec<&'a [u16]>,
}

impl Search<'_> {
    fn in_member(&self, member: &Member) -> bool {
        let key = member.key.units(self.lexer.source);
        let has_marker = |lexer: &Lexer| places(lexer).any(|place| is_marker(&place)) || quotes(lexer).next().is_some();
        let is_split = key.contains(&0x0A) || self.lexed(key, has_marker);
        is_split && !self.lexer.tools.declares(key) || self.in_value(key, &member.value)
    }

    fn in_value(&self, key: &[u16], value: &Value) -> bool {
        match value {
            Value::Object(members, _) => members.iter().any(|member| self.in_member(member)),
            Value::Array(items) => items.iter().any(|item| self.in_value(key, item)),
            Value::String(text) => {
                let text = text.units(self.lexer.source);
                let leaks = |text| self.lexed(text, |lexer| self.in_text(lexer, key));
                // Unless it names an absent argument, only the end of a value needs a look.
                let may_name_absent =
                    self.absent.len() == FEW_NAMES || self.absent.iter().any(|name| may_hold_name(text, name));
                (may_name_absent || leaks(&text[text.len().saturating_sub(MAX_NAME)..])) && leaks(text)
            }
            _ => false,
        }
    }

    fn lexed(&self, text: &[u16], look: impl Fn(&Lexer) -> bool) -> bool {
        text.iter().any(|unit| matches!(unit, 0x3C | 0x5B)) && look(&self.lexer.over(&Buffer::new(text).source()))
    }

    fn in_text(&self, lexer: &Lexer, key: &[u16]) -> bool {
        let (source, end) = (lexer.source, lexer.source.trim_end(lexer.source.all()).end());
        // How many markers are open, whether one of them opened a call, and what follows the last that closed nothing.
        let (mut open, mut quotes_call, mut stray_end) = (0_usize, false, None);
        for place in places(lexer) {
            let (head, follows_stray) = (place.head(), stray_end == Some(place.at));
            let tag = head.and_then(|head| lexer.finish_tag(head).ok()?);
            if tag.is_some_and(|tag| tag.kind == TagKind::SelfClosing) {
                continue;
            }
            if !quotes_call && self.opens_absent(source, &place, follows_stray) {
                return true;
            }
            let is_own =
                head.is_some_and(|head| [key, self.name].iter().any(|own| same_name(source.units(head.name), own)));
            if !is_own && !is_marker(&place) {
                continue;
            }
            if head.map_or_else(|| is_closing_token(&place), |head| head.closing) {
                stray_end =
                    source.skip_space(tag.map_or(word_end(&place), |tag| tag.span.end())).ok().filter(|_| open == 0);
                open = open.saturating_sub(1);
            } else if open == 0 && is_last_header(lexer, &place, end) {
                return true;
            } else {
                open += 1;
                quotes_call |= opens_call(&place) && !follows_stray;
            }
        }
        // A token for a quote is its own closer, so only an odd one is stray.
        let is_absent = |at| source.peek(at) == Ok(b',') && first_word(source, at).is_some_and(self.lacks);
        let is_last = |at| source.bytes(Span::new(at, end)).iter().all(|byte| b"}],".contains(byte));
        stray_end == Some(source.len())
            || ends_in_half_marker(source, end)
            || quotes(lexer).next().is_some_and(is_absent)
            || quotes(lexer).count() % 2 == 1 && quotes(lexer).last().is_some_and(is_last)
    }

    /// `<parameter=limit`, `<arg_key>limit` or, after the value's own closer, `<limit>`.
    fn opens_absent(&self, source: &Source, place: &Place, follows_stray: bool) -> bool {
        let Some(head) = place.head().filter(|head| !head.closing) else { return false };
        let is_labelled = is_marker(place) && (place.opens(Role::ArgumentTag) || place.opens(Role::ArgumentKey));
        is_labelled && first_word(source, head.name.end()).is_some_and(self.lacks)
            || (follows_stray || head.marked) && (self.lacks)(source.units(head.name))
    }
}

/// Whether the text from `place` to `end` is the opening of a call: a wrapper alone, or markers and a tool's name.
fn is_last_header(lexer: &Lexer, place: &Place, end: usize) -> bool {
    let source = lexer.source;
    let is_in_sentence = || source.shadow()[..place.at].ends_with(b" ") && !source.starts_line(place.at);
    let last_word = || words(source, Span::new(word_end(place).min(end), end)).last();
    opens_call(place)
        && end - place.at <= MAX_NAME
        && !is_in_sentence()
        && last_word().map_or(place.opens(Role::Wrapper), |word| lexer.tools.find(word).is_some())
}

fn opens_call(place: &Place) -> bool {
    place.opens(Role::Wrapper) || place.opens(Role::CallTag) || place.is(Role::Header)
}

/// The end of a token, or of a tag's name.
fn word_end(place: &Place) -> usize {
    match place.mark {
        Mark::Token(end) => end,
        Mark::Tag(head) => head.name.end(),
        Mark::Byte(_) => place.at,
    }
}

/// The offset after each token that a row has for a quote.
fn quotes<'a>(lexer: &'a Lexer) -> impl Iterator<Item = usize> + 'a {
    let ends = |token: &'a &str| memchr::memmem::find_iter(lexer.source.shadow(), token).map(|at| at + token.len());
    lexer.markers.quotes.iter().flat_map(ends)
}

fn first_word<'a>(source: &Source<'a>, at: usize) -> Option<&'a [u16]> {
    words(source, Span::new(at, source.len().min(at + MAX_NAME))).next()
}

fn places<'a>(lexer: &'a Lexer) -> impl Iterator<Item = Place<'a>> {
    let mut past = 0;
    memchr::memchr3_iter(b'<', b'[', b']', lexer.source.shadow()).filter_map(move |at| {
        let place = (at >= past).then(|| lexer.place(at).ok())??;
        past = word_end(&place);
        Some(place)
    })
}

fn is_marker(place: &Place) -> bool {
    !place.is_ordinary() && !place.is(Role::Everyday) || place.head().is_some_and(|head| head.marked)
}

fn is_closing_token(place: &Place) -> bool {
    place.closes(Role::Wrapper)
        || place.closes(Role::Reasoning) && !place.opens(Role::Wrapper)
        || place.ends_turn() && !place.is(Role::Speaker)
}

/// The names in `span`, less those of attributes and Kimi's counter.
fn words<'a>(source: &Source<'a>, span: Span) -> impl Iterator<Item = &'a [u16]> {
    let is_gap = |&unit: &u16| unit != 0x3D && (unit == 0x3A || !is_name_unit(unit));
    let words = source.units(span).split(is_gap);
    let values = words.filter_map(|word| word.rsplit(|&unit| unit == 0x3D).next());
    values.filter(|word| word.iter().any(|unit| !(0x30..=0x39).contains(unit)))
}

/// `</param` or `<|tool_call_e`: the start of some dialect's closing tag or token.
fn ends_in_half_marker(source: &Source, end: usize) -> bool {
    static PIECES: LazyLock<Vec<u16>> = LazyLock::new(|| utf16(&crate::dialect::pieces("", "").join("\n")));
    let start = memchr::memrchr(b'<', &source.shadow()[..end]).unwrap_or(end);
    let tail = source.units(Span::new(start, end));
    matches!(*tail, [_, sign, _, .., last] if (sign == 0x2F || is_bar(sign)) && last != 0x3E)
        && PIECES.windows(tail.len()).any(|window| window == tail)
}
