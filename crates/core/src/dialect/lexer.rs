//! Says what stands at one offset of a reply: a tag, a token or neither, and the roles that it has.

use super::markers::{Fixed, Literal, Meaning, Notation, Roles};
use super::{Brackets, Family, Markers, Role, Rows};
use crate::scan::{END, Head, MAX_NAME, Scan, Source, Span, Tag, TagKind, is_bar, is_name_unit, is_space, utf16};
use crate::schema::{Tools, same_name};
use crate::vocabulary::{CALL_WORDS, CLOSING_WORDS, REASONING_WORDS, RESULT_WORDS};

const MAX_TOKEN: usize = 64;
const MAX_AFFIX: usize = 32;

#[derive(Clone, Copy, Debug)]
pub enum Mark {
    Tag(Head),
    /// A control token or a literal marker, and the offset after it.
    Token(usize),
    Byte(u8),
}

#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub at: usize,
    pub mark: Mark,
    roles: Roles,
    pub(super) meaning: &'a Meaning,
    /// The word that has the meaning: `tool_call` in `<seed:tool_call>`.
    pub(super) stem: Span,
}

impl Place<'_> {
    pub fn opens(&self, role: Role) -> bool {
        self.roles.has(Roles::opening(role))
    }

    pub fn closes(&self, role: Role) -> bool {
        self.roles.has(Roles::closing(role))
    }

    pub fn is(&self, role: Role) -> bool {
        self.roles.has(Roles::either(role))
    }

    /// Whether no row knows it. A file's text is full of such tags.
    pub fn is_ordinary(&self) -> bool {
        self.roles.0 == 0
    }

    pub fn is_byte(&self, bytes: &[u8]) -> bool {
        matches!(self.mark, Mark::Byte(byte) if bytes.contains(&byte))
    }

    pub fn head(&self) -> Option<Head> {
        if let Mark::Tag(head) = self.mark { Some(head) } else { None }
    }

    pub fn family(&self) -> Family {
        self.meaning.family
    }

    pub fn rows(&self) -> Rows {
        self.meaning.rows
    }

    pub fn ends(&self, family: Family) -> bool {
        self.meaning.closes.contains(&family) && self.head().is_none_or(|head| head.closing)
    }

    /// Whether it ends a call in some dialect, and is more than an everyday word.
    pub fn ends_a_call(&self) -> bool {
        self.closes(Role::CallTag) || self.closes(Role::Wrapper) && !self.is(Role::Everyday)
    }

    /// Whether it is a tag that every value of some dialect has, such as `<parameter>` or `<arg_value>`.
    pub fn is_shared_by_values(&self) -> bool {
        [Role::ArgumentTag, Role::ArgumentKey, Role::ArgumentValue].iter().any(|&role| self.is(role))
            && !self.is(Role::Everyday)
    }

    pub fn ends_turn(&self) -> bool {
        self.is(Role::EndOfTurn) || self.is(Role::Section) || self.is(Role::EndOfReply)
    }
}

/// The name that a tag such as `<invoke name="x">` or `<parameter=x>` gives.
pub(super) struct Label {
    pub name: Span,
    /// Without attributes, unless the lexer reads them.
    pub tag: Tag,
    /// The name follows the tag's own name with just an `=`.
    pub assigned: bool,
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    pub source: &'a Source<'a>,
    pub markers: &'a Markers,
    pub tools: &'a Tools,
}

impl<'a> Lexer<'a> {
    #[inline]
    pub fn place(&self, at: usize) -> Scan<Place<'a>> {
        let byte = self.source.peek(at)?;
        let second = self.source.unit(at + 1).ok();
        for (text, literal) in self.markers.literals(byte) {
            if text.get(1).zip(second).is_some_and(|(&expected, written)| expected != written) {
                continue;
            }
            let Some(end) = self.eat_literal(at, text)? else { continue };
            match *literal {
                Literal::Marker(id) => return Ok(self.with_meaning(at, Mark::Token(end), id, Span::new(at, end))),
                Literal::Bracket(closing) => {
                    if let Some(head) = self.marked_head(at, closing, end)? {
                        return Ok(self.tag_place(head));
                    }
                }
            }
        }
        if byte == b'<' {
            let head = self.source.head(at)?;
            if let Some(head) = head
                && let sign = self.source.peek(head.name.end())?
                && (sign == b'>' || matches!(sign, b' ' | b'=') && !self.tools.has_odd_names())
            {
                return Ok(self.tag_place(head));
            }
            if let Some(place) = self.token(at)? {
                return Ok(place);
            }
            if let Some(head) = self.unusual_head(at, head)?.or(head) {
                return Ok(self.tag_place(head));
            }
        }
        Ok(self.with_meaning(at, Mark::Byte(byte), Fixed::Nothing as usize, Span::at(at)))
    }

    /// The start of the tag at `at`, without a look at what it means.
    #[inline]
    pub fn head(&self, at: usize) -> Scan<Option<Head>> {
        if let Some(head) = self.bare_head(at)? {
            return Ok(Some(head));
        }
        if self.source.eat(at, "</")?.is_none() {
            return Ok(self.place(at)?.head());
        }
        let plain = self.source.head(at)?;
        Ok(self.unusual_head(at, plain)?.or(plain))
    }

    /// The same, if the tag is only a name in `<` and `>`.
    #[inline]
    pub fn bare_head(&self, at: usize) -> Scan<Option<Head>> {
        let head = if self.source.peek(at)? == b'<' { self.source.head(at)? } else { None };
        Ok(match head {
            Some(head) if self.source.peek(head.name.end())? == b'>' => Some(head),
            _ => None,
        })
    }

    /// The next place from `at` that is not a space.
    pub fn place_after(&self, at: usize) -> Scan<Place<'a>> {
        self.place(self.source.skip_space(at)?)
    }

    /// The same lexer over `source`, which is this one's text ended earlier or later.
    pub fn over<'b>(&self, source: &'b Source<'b>) -> Lexer<'b>
    where
        'a: 'b,
    {
        Lexer { source, markers: self.markers, tools: self.tools }
    }

    fn with_meaning(&self, at: usize, mark: Mark, id: usize, stem: Span) -> Place<'a> {
        let meaning = self.markers.meaning(id);
        Place { at, mark, roles: meaning.roles, meaning, stem }
    }

    /// The words of a phrase may carry a step's number: `Action 2:`.
    #[inline]
    fn eat_literal(&self, mut at: usize, text: &[u16]) -> Scan<Option<usize>> {
        let is_numbered = text.last() == Some(&b':'.into());
        for &expected in text {
            if is_numbered && matches!(expected, 0x20 | 0x3A) && self.source.peek(at)? == b' ' {
                let end = self.source.up_to(at + 4).skip(at + 1, |unit| (0x30..=0x39).contains(&unit))?;
                at = if end > at + 1 { end } else { at };
            }
            if self.source.unit(at)? != expected {
                return Ok(None);
            }
            at += 1;
        }
        Ok(Some(at))
    }

    fn marked_head(&self, start: usize, closing: bool, name_start: usize) -> Scan<Option<Head>> {
        let word = self.source.word(name_start)?;
        let is_usual = !self.tools.has_odd_names() && self.source.peek(word.end())? != b'\\';
        let name = if is_usual { word } else { self.declared_name(name_start)?.unwrap_or(word) };
        Ok((!name.is_empty()).then_some(Head { start, closing, name, marked: true, spaced: false }))
    }

    /// A tag that the plain lexer reads otherwise or not at all: `<｜DSML｜invoke`, `<ifm|think`, `<fs/read` or `<0`.
    #[cold]
    fn unusual_head(&self, start: usize, plain: Option<Head>) -> Scan<Option<Head>> {
        let near = self.source.up_to(start + MAX_NAME);
        let mut at = near.skip_space(start + 1)?;
        let closing = near.peek(at)? == b'/';
        at = if closing { near.skip_space(at + 1)? } else { at };
        let spaced = at > start + 1 + usize::from(closing);
        if !spaced && let Some(name) = self.declared_name(at)? {
            return Ok(Some(Head { start, closing, name, marked: false, spaced }));
        }
        let is_padding = |unit| is_bar(unit) || unit == u16::from(b' ');
        let vendor = match plain {
            Some(head) if is_bar(near.unit(head.name.end())?) => head.name,
            None if is_bar(near.unit(at)?) => near.word(near.skip(at, is_padding)?)?,
            _ => return Ok(None),
        };
        let head = self.marked_head(start, closing, near.skip(vendor.end(), is_padding)?)?;
        // `f <| x y` is code. With a known word, it is a tag.
        Ok(head
            .filter(|&head| !vendor.is_empty() && self.markers.word(Notation::Tag, near.units(head.name)).is_some())
            .map(|head| Head { spaced, ..head }))
    }

    /// A name that is no word, and is a tag's all the same: one that a tool declares, or an item's index.
    fn declared_name(&self, at: usize) -> Scan<Option<Span>> {
        let near = self.source.up_to(at + MAX_NAME);
        let digits = near.skip(at, |unit| (0x30..=0x39).contains(&unit))?;
        if digits > at && near.peek(digits)? == b'>' {
            return Ok(Some(Span::new(at, digits)));
        }
        if !self.tools.has_odd_names() && near.peek(near.word(at)?.end())? != b'\\' {
            return Ok(None);
        }
        let is_name = |unit| !matches!(unit, 0x0A | 0x22 | 0x3C | 0x3E);
        let first_word = near.skip(at, |unit| is_name(unit) && !is_space(unit))?;
        for end in [near.skip(first_word, is_name)?, first_word] {
            let name = Span::new(at, end - usize::from(end > at && near.eat(end - 1, "/>")?.is_some()));
            if !name.is_empty() && self.tools.declares(near.units(name)) {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    #[inline]
    fn tag_place(&self, mut head: Head) -> Place<'a> {
        let name = self.source.units(head.name);
        let bracketed = self.brackets(&head).and_then(|_| self.markers.word(Notation::Bracketed, name));
        let found = bracketed.or_else(|| self.markers.word(Notation::Tag, name)).map(|meaning| (meaning, head.name));
        let is_undeclared = |_: &_| !self.tools.declares(name);
        let (meaning, mut stem) = found
            .or_else(|| self.without_affix(Notation::Tag, head.name).filter(is_undeclared))
            .unwrap_or((self.markers.meaning(Fixed::Nothing as usize), head.name));
        if meaning.is_token && !head.closing && self.source.shadow().get(head.name.end()) == Some(&b'>') {
            return self.with_meaning(head.start, Mark::Token(head.name.end() + 1), meaning.id, stem);
        }
        // In `<tool: read>`, the colon assigns the name.
        if meaning.id != Fixed::Nothing as usize && self.source.shadow()[stem.end() - 1] == b':' {
            stem = Span::new(stem.start(), stem.end() - 1);
            head.name = stem;
        }
        let mut roles = meaning.roles.of_tag(head.closing);
        if head.marked {
            roles.0 &= !Roles::either(Role::Everyday).0;
        }
        Place { at: head.start, mark: Mark::Tag(head), roles, meaning, stem }
    }

    /// A known word with a vendor's affix: `seed:think`, `think:opensource`, `longcat_think` or `ifm|im_end`.
    #[inline]
    fn without_affix(&self, notation: Notation, name: Span) -> Option<(&'a Meaning, Span)> {
        let known = |stem: Span| self.markers.word(notation, self.source.units(stem)).map(|meaning| (meaning, stem));
        for (at, &sign) in name.range().zip(self.source.bytes(name)).take(MAX_AFFIX) {
            if !matches!(sign, b'_' | b':' | b'|') {
                continue;
            }
            let (before, after) = (Span::new(name.start(), at), Span::new(at + 1, name.end()));
            let with_colon = || known(Span::new(name.start(), at + 1)).filter(|_| self.is_tool(after));
            let found = known(after).or_else(|| (sign == b':').then(|| with_colon().or_else(|| known(before)))?);
            // `<phone_call>` and `<|tool_call_end|>` have no vendor.
            let is_affix = |(meaning, _): &(&Meaning, Span)| {
                !meaning.roles.has(Roles::either(Role::Everyday))
                    && (notation == Notation::Tag || sign != b'_' && !says(self.source.bytes(before), CALL_WORDS))
            };
            if let Some(found) = found.filter(is_affix) {
                return Some(found);
            }
        }
        None
    }

    /// `<|word|>`, `<|word>` or `<word|>`.
    fn token(&self, at: usize) -> Scan<Option<Place<'a>>> {
        let near = self.source.up_to(at + MAX_TOKEN);
        let start = near.bars(at + 1)?.unwrap_or(at + 1);
        let end = near.skip(start, |unit| is_bar(unit) || matches!(unit, 0x2F | 0x2581) || is_name_unit(unit))?;
        let inside = near.units(Span::new(start, end));
        let word = Span::new(start, end - inside.iter().rev().take_while(|&&unit| is_bar(unit)).count());
        let notation = match (start > at + 1, word.end() < end) {
            _ if word.is_empty() || near.peek(end)? != b'>' => return Ok(None),
            (true, true) => Notation::Token,
            (true, false) if !inside.iter().any(|&unit| is_bar(unit)) => Notation::OpeningToken,
            (false, true) => Notation::ClosingToken,
            _ => return Ok(None),
        };
        let known = self.markers.word(notation, near.units(word)).map(|meaning| (meaning, word));
        let (id, stem) = match known.or_else(|| self.without_affix(notation, word)) {
            Some((meaning, stem)) => (meaning.id, stem),
            None => (guess_meaning(near.bytes(word), notation) as usize, word),
        };
        Ok(Some(self.with_meaning(at, Mark::Token(end + 1), id, stem)))
    }

    #[inline]
    pub(super) fn brackets(&self, head: &Head) -> Option<&'static Brackets> {
        if head.marked { self.written_brackets(head) } else { None }
    }

    fn written_brackets(&self, head: &Head) -> Option<&'static Brackets> {
        let written = self.source.bytes(Span::new(head.start, head.name.start()));
        let is_written = |own: &&Brackets| if head.closing { own.close } else { own.open }.as_bytes() == written;
        self.markers.brackets.iter().copied().find(is_written)
    }

    pub fn has_brackets(&self, head: &Head) -> bool {
        self.brackets(head).is_some()
    }

    /// Most of a token that every tag like this one has, if it has brackets of its own: `<|sep|`.
    pub fn bracket_token(&self, head: &Head) -> Option<&'static str> {
        let Brackets { open, end, .. } = self.brackets(head)?;
        let token = if end.len() > 1 { end } else { open };
        Some(&token[..token.len() - 1])
    }

    /// Whether both tags have the same kind of marks before their names.
    pub fn is_marked_alike(&self, a: &Head, b: &Head) -> bool {
        a.marked == b.marked && (!a.marked || self.brackets(a) == self.brackets(b))
    }

    #[inline]
    pub fn finish_tag(&self, head: Head) -> Scan<Option<Tag>> {
        if self.source.peek(head.name.end())? == b'>' {
            return Ok(Some(head.bare_tag()));
        }
        self.source.finish_tag_with(head, self.brackets(&head).map_or(">", |brackets| brackets.end))
    }

    /// The whole tag or token at `place`.
    pub fn span(&self, place: &Place) -> Scan<Option<Span>> {
        Ok(match place.mark {
            Mark::Tag(head) => {
                self.finish_tag(head)?.filter(|tag| tag.kind != TagKind::SelfClosing).map(|tag| tag.span)
            }
            Mark::Token(end) => Some(Span::new(place.at, end)),
            Mark::Byte(_) => None,
        })
    }

    /// The whole tag or token at `place`, if `holds`.
    pub fn span_if(&self, place: &Place, holds: bool) -> Scan<Option<Span>> {
        if holds { self.span(place) } else { Ok(None) }
    }

    /// A tag of this name, with the marks that `like` has.
    pub fn tag_text(&self, like: &Head, closing: bool, name: &[u16]) -> Vec<u16> {
        if let Some(brackets) = self.brackets(like) {
            return [&utf16(if closing { brackets.close } else { brackets.open }), name, &utf16(brackets.end)].concat();
        }
        let before = self.source.units(Span::new(like.start + 1, like.name.start()));
        let prefix = before.iter().position(|&unit| unit != u16::from(b'/') && !is_space(unit)).map(|at| &before[at..]);
        [&utf16(if closing { "</" } else { "<" }), prefix.unwrap_or_default(), name, &utf16(">")].concat()
    }

    pub fn is_tool(&self, name: Span) -> bool {
        self.tools.find(self.source.units(name)).is_some()
    }

    pub fn is_same_name(&self, a: Span, b: Span) -> bool {
        same_name(self.source.units(a), self.source.units(b))
    }

    /// A tool's name as it stands outside tags, where it may hold any sign that starts no markup.
    pub fn bare_name(&self, at: usize) -> Scan<Span> {
        let is_markup =
            |unit| matches!(unit, 0x22 | 0x27..=0x29 | 0x2C | 0x3C..=0x3E | 0x5B | 0x5D | 0x60 | 0x7B | 0x7D);
        Ok(Span::new(at, self.source.up_to(at + MAX_NAME).skip(at, |unit| !is_space(unit) && !is_markup(unit))?))
    }

    /// The offset of the JSON at `at`, past the opening of a code fence if there is one.
    pub fn json_start(&self, at: usize) -> Scan<Option<usize>> {
        let at = self.past_fence(at)?.unwrap_or(at);
        Ok(matches!(self.source.peek(at)?, b'{' | b'[').then_some(at))
    }

    /// Where the content starts, if a code fence opens at `at`.
    pub(super) fn past_fence(&self, at: usize) -> Scan<Option<usize>> {
        let Some(ticks) = self.source.eat(at, "```")? else { return Ok(None) };
        let label = self.source.skip(ticks, |unit| unit == u16::from(b'`'))?;
        self.source.skip_space(self.source.word(label)?.end()).map(Some)
    }

    /// Whether only spaces and tokens that end a turn stand between `at` and the end of the reply.
    pub fn only_ends_follow(&self, mut at: usize) -> Scan<bool> {
        for _ in 0..4 {
            let place = self.place_after(at)?;
            let Some(span) = self.span_if(&place, place.ends_turn())? else { return Ok(place.is_byte(&[END])) };
            at = span.end();
        }
        Ok(false)
    }

    /// Reads `<word name="x">`, `<word=x>` and their odd quotings.
    pub(super) fn label(&self, head: Head, attribute: &str) -> Scan<Option<Label>> {
        let source = self.source;
        let assigned = matches!(source.peek(source.skip_space(head.name.end())?)?, b'=' | b':');
        if !assigned && let Some(tag) = self.finish_tag(head)? {
            let named = source.attributes(&tag).find(|given| spells(source, given.name, attribute));
            let Some(name) = named.and_then(|given| given.value) else { return Ok(None) };
            if !source.bytes(name).iter().any(|byte| matches!(byte, b'<' | b'>' | b'\\'))
                && !is_quote(source.unit(name.start())?)
            {
                return Ok(Some(Label { name: source.trim(name), tag, assigned }));
            }
        }
        let at = source.skip_space(head.name.end())?;
        let at = source.skip_space(source.eat(at, attribute)?.unwrap_or(at))?;
        if !assigned && source.peek(at)? != b'=' {
            return Ok(None);
        }
        let is_padding = |unit| is_quote(unit) || matches!(unit, 0x20 | 0x5C);
        let start = source.skip(at + 1, is_padding)?;
        let mut end = self.declared_name(start)?.map_or_else(|| self.bare_name(start), Ok)?.end();
        let self_closing = end > start && source.eat(end - 1, "/>")?.is_some();
        let Some(tag_end) = source.eat(source.skip(end, is_padding)?, ">")? else { return Ok(None) };
        end -= usize::from(self_closing);
        end -= source.units(Span::new(start, end)).iter().rev().take_while(|&&unit| is_padding(unit)).count();
        let kind = if self_closing { TagKind::SelfClosing } else { TagKind::Open };
        let (span, attributes) = (Span::new(head.start, tag_end), Span::at(head.name.end()));
        let tag = Tag { kind, span, name: head.name, attributes, marked: head.marked, spaced: head.spaced };
        Ok((end > start).then_some(Label { name: Span::new(start, end), tag, assigned }))
    }

    /// Whether the reply ends inside the opening tag at `head`. A stream would have waited for the rest of it.
    pub fn ends_in_tag(&self, place: &Place, head: Head) -> bool {
        let unfinished = self.source.as_partial();
        let lexer = self.over(&unfinished);
        lexer.finish_tag(head).is_err() || lexer.label(head, place.meaning.label).is_err()
    }

    /// Whether the reply ends inside a marker that opens a call, of which `least` units or more stand from `at`.
    pub fn ends_in_call_marker(&self, at: usize, least: usize) -> bool {
        let written = self.source.units(Span::new(at, self.source.len()));
        let opens_call = |meaning: &Meaning| {
            (meaning.roles.has(Roles::opening(Role::Wrapper)) || meaning.roles.has(Roles::opening(Role::CallTag)))
                && !meaning.roles.has(Roles(Roles::either(Role::Everyday).0 | Roles::either(Role::Phrase).0))
        };
        let is_literal = |(text, literal): &(Vec<u16>, Literal)| {
            text.starts_with(written)
                && !matches!(*literal, Literal::Marker(id) if !opens_call(self.markers.meaning(id)))
        };
        let is_token = written.get(1).is_some_and(|&unit| is_bar(unit));
        let word = &written[written.iter().rposition(|&unit| is_bar(unit) || unit == 0x3C).map_or(0, |at| at + 1)..];
        let is_word = |(notation, known, meaning): (Notation, &[u16], &Meaning)| {
            opens_call(meaning)
                && (is_token || notation == Notation::Tag)
                && known.get(..word.len()).is_some_and(|start| start.iter().zip(word).all(|(&a, &b)| a == fold(b)))
        };
        written.len() <= MAX_NAME
            && (written.len() > least + 1 && self.markers.literals(self.source.shadow()[at]).iter().any(is_literal)
                || written[0] == 0x3C && word.len() >= least && self.markers.words().any(is_word))
    }
}

/// What a control token that no row lists does, by its word.
fn guess_meaning(word: &[u8], notation: Notation) -> Fixed {
    let closes = notation == Notation::ClosingToken || says(word, CLOSING_WORDS);
    match (says(word, REASONING_WORDS), says(word, CALL_WORDS)) {
        (true, _) if closes => Fixed::UnknownReasoningEnd,
        (true, _) => Fixed::UnknownReasoning,
        (_, true) if closes => Fixed::UnknownWrapperEnd,
        (_, true) if says(word, RESULT_WORDS) => Fixed::UnknownResult,
        (_, true) => Fixed::UnknownWrapper,
        _ => Fixed::Unknown,
    }
}

/// Whether `word` holds one of the lower-case `parts`, in any case.
#[inline]
pub fn says(word: &[u8], parts: &[&str]) -> bool {
    let letters = |text: &[u8]| text.iter().fold(0_u32, |letters, byte| letters | 1 << (byte % 32));
    let has = letters(word);
    let holds = |part: &[u8]| word.windows(part.len()).any(|window| window.eq_ignore_ascii_case(part));
    parts.iter().any(|part| letters(part.as_bytes()) & !has == 0 && holds(part.as_bytes()))
}

/// Whether a word of some markup says that a call is near: `tool`, `TOOL_CALL` or `use_function`.
pub fn is_call_word(word: &[u8]) -> bool {
    says(word, CALL_WORDS)
}

pub fn is_reasoning_word(word: &[u8]) -> bool {
    says(word, REASONING_WORDS)
}

pub fn is_closing_word(word: &str) -> bool {
    CLOSING_WORDS.contains(&word)
}

/// Lower case, with `_` for `-` and `▁`.
#[inline]
pub(super) fn fold(unit: u16) -> u16 {
    match unit {
        0x41..=0x5A => unit | 0x20,
        0x2D | 0x2581 => 0x5F,
        _ => unit,
    }
}

/// Whether the text at `span` is the lower-case `word`, as [`fold`] sees it.
pub fn spells(source: &Source, span: Span, word: &str) -> bool {
    span.len() == word.len()
        && source.units(span).iter().zip(word.bytes()).all(|(&unit, letter)| fold(unit) == u16::from(letter))
}

pub fn spells_any(source: &Source, span: Span, words: &[&str]) -> bool {
    words.iter().any(|word| spells(source, span, word))
}

fn is_quote(unit: u16) -> bool {
    matches!(unit, 0x22 | 0x27 | 0x2018 | 0x2019 | 0x201C | 0x201D)
}
