//! The markers of all rows, and a user's own, compiled into one lookup.
//!
//! Tags and control tokens are looked up by their word, so that case, bars and a vendor's affix may vary. Any other
//! marker is a literal, and so is each of a user's.

use std::sync::LazyLock;

use serde_json::Value as Json;

use super::lexer::fold;
use super::{Body, Brackets, Closing, Dialect, DialectId, Layout, Pair, Rows, rows, table};
use crate::scan::{Source, Span, WIDE, is_bar, is_name_unit, is_space, utf16};

/// What a marker does. One may have several roles: `<|end|>` closes a call, and ends a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Stands around a call without naming it: `<tool_call>`.
    Wrapper,
    /// Stands around a call, and names it: `<invoke name="read_file">`.
    CallTag,
    /// Stands around a value, and names it: `<parameter name="path">`.
    ArgumentTag,
    ArgumentKey,
    ArgumentType,
    ArgumentValue,
    /// Stands between a tool's name and its arguments: `[ARGS]`.
    Separator,
    /// The word after it is the tool's name, and the word before it is not.
    Name,
    /// The word after it is neither the name nor an argument: `[CALL_ID]`.
    Aside,
    /// Starts a message's header, or a part of it.
    Header,
    Reasoning,
    /// Starts a tool's result.
    Result,
    /// Starts an answer that rules a call out.
    Answer,
    /// Starts a turn, and a role may follow it.
    Speaker,
    /// Starts another speaker's turn.
    NextTurn,
    /// Starts or ends a part of the model's own turn.
    Section,
    EndOfTurn,
    /// An end of turn only where it ends the reply.
    EndOfReply,
    /// An element that may stand around the whole answer.
    Transparent,
    /// It is also an ordinary word, so by itself it shows nothing.
    Everyday,
    /// It starts with a letter, so it counts only where a line or a sentence starts.
    Phrase,
    /// A control token that is in no row. Its other roles are told from its word.
    Unknown,
    /// One of the user's own.
    Custom,
}

/// Which roles a marker has as an opener, and which as a closer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Roles(pub u64);

impl Roles {
    pub const fn opening(role: Role) -> Self {
        Self(1 << role as u8)
    }

    pub const fn closing(role: Role) -> Self {
        Self(1 << (32 + role as u8))
    }

    pub const fn either(role: Role) -> Self {
        Self(Self::opening(role).0 | Self::closing(role).0)
    }

    /// The roles of a tag that is written as a closing one, or as an opening one.
    pub fn of_tag(self, closing: bool) -> Self {
        Self(self.0 & u64::from(u32::MAX) << if closing { 32 } else { 0 })
    }

    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }
}

/// Openers that the same markers close.
pub type Family = usize;

/// What the rows say of one marker.
#[derive(Clone, Debug, Default)]
pub(super) struct Meaning {
    pub id: usize,
    pub roles: Roles,
    pub rows: Rows,
    pub family: Family,
    pub closes: Vec<Family>,
    pub closing: Closing,
    /// For a wrapper that is no tag: how each row spells it and its closer.
    pub spellings: Vec<(Vec<u16>, Vec<u16>)>,
    /// The attribute that holds the name.
    pub label: &'static str,
    /// For a key's tag, the word of the value's.
    pub partner: &'static str,
    /// It only looks like an opening tag, as `<start_function_call>` and `<end_function_call>` do.
    pub is_token: bool,
}

/// How a word is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Notation {
    Tag,
    /// A tag in a dialect's own brackets.
    Bracketed,
    /// `<|word|>`
    Token,
    /// `<|word>`
    OpeningToken,
    /// `<word|>`
    ClosingToken,
}

#[derive(Clone, Debug)]
pub(super) enum Literal {
    Marker(usize),
    /// A dialect's `<` or, with `true`, its `</`.
    Bracket(bool),
}

/// The meanings that no marker of the table has. They come first, in this order.
#[derive(Clone, Copy)]
pub(super) enum Fixed {
    Nothing,
    Header,
    /// Every reasoning tag closes every other.
    ReasoningTags,
    Unknown,
    UnknownWrapper,
    UnknownWrapperEnd,
    UnknownReasoning,
    UnknownReasoningEnd,
    UnknownResult,
}

const BUCKETS: usize = 64;
const MAX_CUSTOM_LENGTH: usize = 128;
const MAX_CUSTOM_MARKERS: usize = 64;

#[derive(Clone, Debug)]
pub struct Markers {
    meanings: Vec<Meaning>,
    words: Vec<Vec<(Notation, Vec<u16>, usize)>>,
    /// For each initial, a bit for the length of each word. Most tags are ruled out by it.
    lengths: [u32; 32],
    /// By their first shadow byte. The user's come first, then the longest.
    literals: Vec<Vec<(Vec<u16>, Literal)>>,
    pub(super) brackets: Vec<&'static Brackets>,
    /// The rows with each kind of body.
    pub(super) json: Rows,
    pub(super) python: Rows,
    pub(super) name_then_json: Rows,
    /// Those whose name stands bare before its tags.
    pub(super) name_then_tags: Rows,
    pub(super) unwrapped: Rows,
    pub(super) exact: Rows,
}

impl Markers {
    pub fn built_in() -> &'static Self {
        static MARKERS: LazyLock<Markers> = LazyLock::new(Markers::compile);
        &MARKERS
    }

    /// The built-in markers, and those of the option `markers`. The error names the one at fault.
    pub fn with_custom(option: &Json) -> Result<Self, String> {
        let mut markers = Self::built_in().clone();
        let mut seen: Vec<(&str, &str, String)> = Vec::new();
        for (kind, list) in option.as_object().ok_or("options.markers must be an object")? {
            let kind = kind.as_str();
            if !["calls", "reasoning", "endOfTurn"].contains(&kind) {
                return Err(format!("options.markers has no {kind}, only calls, reasoning and endOfTurn"));
            }
            let list = list.as_array().filter(|list| list.len() <= MAX_CUSTOM_MARKERS);
            let list =
                list.ok_or(format!("options.markers.{kind} must be an array of at most {MAX_CUSTOM_MARKERS}"))?;
            for (index, entry) in list.iter().enumerate() {
                let path = format!("options.markers.{kind}[{index}]");
                if kind == "endOfTurn" {
                    let token = custom_text(entry, &path, "end", &mut seen)?;
                    markers.add_custom(token, Roles::opening(Role::EndOfTurn));
                    continue;
                }
                let pair = Some(entry).filter(|pair| {
                    pair.as_object().is_some_and(|pair| pair.keys().all(|key| key == "open" || key == "close"))
                });
                pair.ok_or(format!("{path} must be an object with only open and close"))?;
                let open = custom_text(&entry["open"], &format!("{path}.open"), kind, &mut seen)?;
                let has_closer = kind == "reasoning" || !entry["close"].is_null();
                let close = match &entry["close"] {
                    close if close.as_str() == entry["open"].as_str() => Some(open),
                    close => has_closer
                        .then(|| custom_text(close, &format!("{path}.close"), "end", &mut seen))
                        .transpose()?,
                };
                let role = if kind == "calls" { Role::Wrapper } else { Role::Reasoning };
                let opener = markers.add_custom(open, Roles::opening(role));
                let closer = close.map(|close| markers.add_custom(close, Roles::closing(role)));
                markers.pair_up(opener, closer, (open, close.unwrap_or_default()));
            }
        }
        Ok(markers)
    }

    fn add_custom(&mut self, text: &str, roles: Roles) -> usize {
        let text = utf16(text.trim());
        let is_same = |(known, literal): &(Vec<u16>, Literal)| match *literal {
            Literal::Marker(id) if *known == text && self.meanings[id].roles.has(Roles::either(Role::Custom)) => {
                Some(id)
            }
            _ => None,
        };
        let id = self.literals.iter().flatten().find_map(is_same).unwrap_or_else(|| self.new_meaning());
        self.meanings[id].roles.0 |= roles.0 | Roles::either(Role::Custom).0;
        self.add_literal(text, Literal::Marker(id));
        id
    }

    fn compile() -> Self {
        let with = |has: fn(&Body) -> bool| Rows::ALL.filter(|row| has(&row.body));
        let mut markers = Self {
            meanings: Vec::new(),
            words: vec![Vec::new(); BUCKETS],
            lengths: [0; 32],
            literals: vec![Vec::new(); usize::from(WIDE) + 1],
            brackets: Vec::new(),
            json: with(|body| matches!(body, Body::Json(_))),
            python: with(|body| matches!(body, Body::Python(_))),
            name_then_json: with(|body| matches!(body, Body::NameThenJson { .. })),
            name_then_tags: with(|body| matches!(body, Body::Tags { call: (_, ""), .. })),
            exact: with(|body| matches!(body, Body::Tags { layout: Layout::Exact, .. })),
            unwrapped: Rows::ALL.filter(|row| row.wrappers.is_empty()),
        };
        markers.add_fixed();
        markers.add_row(None, &table::SHARED);
        rows().for_each(|(id, row)| markers.add_row(Some(id), row));
        // Whatever ends a section ends the message that a header opened, be that a call or reasoning.
        for meaning in markers.meanings.iter_mut().filter(|meaning| meaning.roles.has(Roles::either(Role::Section))) {
            meaning.closes.push(Fixed::Header as Family);
        }
        markers
    }

    fn add_fixed(&mut self) {
        let (opening, closing) = (Roles::opening, Roles::closing);
        let unknown = |roles: Roles| Roles(roles.0 | Roles::either(Role::Unknown).0);
        let fixed = [
            (Roles(0), None),
            (Roles(0), None),
            (Roles(0), None),
            (unknown(Roles(0)), None),
            (unknown(opening(Role::Wrapper)), None),
            (unknown(closing(Role::Wrapper)), Some(Fixed::UnknownWrapper)),
            (unknown(opening(Role::Reasoning)), None),
            (unknown(closing(Role::Reasoning)), Some(Fixed::UnknownReasoning)),
            (unknown(opening(Role::Result)), None),
        ];
        for (roles, closes) in fixed {
            let id = self.new_meaning();
            let closes = closes.into_iter().map(|opener| opener as Family).collect();
            self.meanings[id] =
                Meaning { id, family: id, roles, closes, closing: Closing::Expected, ..Meaning::default() };
        }
    }

    fn add_row(&mut self, id: Option<DialectId>, row: &'static Dialect) {
        let rows = id.map_or(Rows::default(), Rows::one);
        if let Some(brackets) = row.brackets {
            self.brackets.push(brackets);
            self.add_literal(utf16(brackets.open), Literal::Bracket(false));
            self.add_literal(utf16(brackets.close), Literal::Bracket(true));
        }
        for &pair in row.wrappers {
            if pair.0.contains("$name") {
                self.meanings[Fixed::Header as usize].rows.0 |= rows.0;
            } else {
                self.add_pair(row, pair, Role::Wrapper, rows);
            }
        }
        for &pair in row.reasoning {
            self.add_pair(row, pair, Role::Reasoning, Rows::default());
        }
        for (role, text) in row.markers.iter().flat_map(|&(role, texts)| texts.iter().map(move |text| (role, *text))) {
            let is_paired = matches!(role, Role::Wrapper | Role::ArgumentTag | Role::ArgumentType | Role::Everyday);
            let side = if text.starts_with("</") { Roles::closing(role) } else { Roles::opening(role) };
            let marker = self.add(row, text, if is_paired { Roles::either(role) } else { side }, Rows::default());
            if matches!(role, Role::Result | Role::Answer) {
                self.meanings[marker].rows.0 |= rows.0;
            }
        }
        match row.body {
            Body::NameThenJson { separator, .. } => {
                for piece in separator.trim().split_inclusive('>') {
                    self.add(row, &piece[piece.find('<').unwrap_or(0)..], Roles::opening(Role::Separator), rows);
                }
            }
            Body::Tags { call, argument, .. } => self.add_tags(row, call.0, argument.unwrap_or_default().0, rows),
            _ => {}
        }
    }

    fn add_tags(&mut self, row: &Dialect, call: &'static str, argument: &'static str, rows: Rows) {
        // `<invoke name="$name">` is `invoke`, labelled by `name`. `<$name>` is the tool's own tag, and no marker.
        let tags_in = |text: &'static str| text.split_inclusive('>').filter_map(|tag| Some(&tag[tag.find('<')?..]));
        let openers = |text| tags_in(text).filter(|tag| !tag.starts_with("</") && !tag.starts_with("<$"));
        let label = |tag: &'static str| tag.split([' ', '=']).nth(1).filter(|word| !word.starts_with('$'));
        let mut add = |tag, role, partner| {
            let id = self.add(row, tag, Roles::either(role), rows);
            (self.meanings[id].label, self.meanings[id].partner) = (label(tag).unwrap_or("name"), partner);
        };
        for tag in openers(call) {
            add(tag, if tag.contains("$name") { Role::CallTag } else { Role::Separator }, "");
        }
        match openers(argument).collect::<Vec<_>>()[..] {
            [tag] => add(tag, Role::ArgumentTag, ""),
            [key, value] => {
                add(key, Role::ArgumentKey, value.trim_matches(['<', '>']));
                add(value, Role::ArgumentValue, "");
            }
            _ => {}
        }
    }

    fn add_pair(&mut self, row: &Dialect, (open, close): Pair, role: Role, rows: Rows) {
        let opener = self.add(row, open.trim(), Roles::opening(role), rows);
        // A fence's closing backticks are no marker anywhere else.
        let is_marker = !close.trim().trim_matches('`').is_empty();
        let closer = is_marker.then(|| self.add(row, close.trim(), Roles::closing(role), rows));
        if closer == Some(opener) && role == Role::Reasoning {
            self.meanings[opener].family = Fixed::ReasoningTags as Family;
        }
        if let Some(closer) = closer.filter(|_| close.starts_with('<') && !close.starts_with("</")) {
            (self.meanings[opener].is_token, self.meanings[closer].is_token) = (true, true);
        }
        self.pair_up(opener, closer, (open, close));
    }

    fn pair_up(&mut self, opener: usize, closer: Option<usize>, (open, close): (&str, &str)) {
        let meaning = &mut self.meanings[opener];
        let closing = if close.is_empty() { Closing::None } else { Closing::Required };
        let is_agreed = meaning.spellings.is_empty() || meaning.closing == closing;
        meaning.closing = if is_agreed { closing } else { Closing::Optional };
        meaning.spellings.push((utf16(open.trim()), utf16(close.trim())));
        let family = meaning.family;
        if let Some(closer) = closer {
            self.meanings[closer].closes.push(family);
        }
    }

    /// The meaning of the marker that `text` spells, with these roles and rows added.
    fn add(&mut self, row: &Dialect, text: &str, roles: Roles, rows: Rows) -> usize {
        let units = utf16(text);
        let id = if let Some((notation, word)) = word_of(&units) {
            let notation =
                if notation == Notation::Tag && row.brackets.is_some() { Notation::Bracketed } else { notation };
            let known = self.word(notation, word).map(|meaning| meaning.id);
            known.unwrap_or_else(|| {
                let id = self.new_meaning();
                self.lengths[usize::from(word[0] % 32)] |= 1 << (word.len() % 32);
                self.words[bucket(notation, word)].push((notation, word.iter().map(|&unit| fold(unit)).collect(), id));
                id
            })
        } else {
            let known = self.literals(shadow(units[0])).iter().find(|(known, _)| *known == units);
            let id = if let Some((_, Literal::Marker(id))) = known { *id } else { self.new_meaning() };
            if text.starts_with(|first: char| first.is_ascii_alphabetic()) {
                self.meanings[id].roles.0 |= Roles::either(Role::Phrase).0;
            }
            self.add_literal(units, Literal::Marker(id));
            id
        };
        self.meanings[id].roles.0 |= roles.0;
        self.meanings[id].rows.0 |= rows.0;
        id
    }

    fn new_meaning(&mut self) -> usize {
        let id = self.meanings.len();
        self.meanings.push(Meaning { id, family: id, label: "name", ..Meaning::default() });
        id
    }

    fn add_literal(&mut self, text: Vec<u16>, literal: Literal) {
        let list = &mut self.literals[usize::from(shadow(text[0]))];
        list.retain(|(known, _)| *known != text);
        list.insert(list.partition_point(|(known, _)| known.len() >= text.len()), (text, literal));
    }

    pub(super) fn meaning(&self, id: usize) -> &Meaning {
        &self.meanings[id]
    }

    #[inline]
    pub(super) fn word(&self, notation: Notation, word: &[u16]) -> Option<&Meaning> {
        let may_be_known = self.lengths[usize::from(word.first()? % 32)] >> (word.len() % 32) & 1 == 1;
        if may_be_known { self.find_word(notation, word) } else { None }
    }

    fn find_word(&self, notation: Notation, word: &[u16]) -> Option<&Meaning> {
        let is_same = |known: &[u16]| {
            known.len() == word.len() && (known == word || known.iter().zip(word).all(|(&a, &b)| a == fold(b)))
        };
        let found =
            self.words[bucket(notation, word)].iter().find(|(own, known, _)| *own == notation && is_same(known));
        found.map(|&(.., id)| &self.meanings[id])
    }

    /// The words of the table that are written so, with their meanings.
    pub(super) fn words(&self) -> impl Iterator<Item = (Notation, &[u16], &Meaning)> {
        self.words.iter().flatten().map(|(notation, word, id)| (*notation, word.as_slice(), &self.meanings[*id]))
    }

    /// The literals that start with this shadow byte, the longest first.
    #[inline]
    pub(super) fn literals(&self, first: u8) -> &[(Vec<u16>, Literal)] {
        self.literals.get(usize::from(first)).map_or(&[], Vec::as_slice)
    }

    /// Whether the text so far agrees with the first two units of a literal, from `at`.
    #[inline]
    pub fn may_start_literal(&self, source: &Source, at: usize) -> bool {
        let written = source.units(Span::new(at, source.len().min(at + 2)));
        let literals = source.shadow().get(at).map_or(&[][..], |&first| self.literals(first));
        literals.iter().any(|(text, _)| text.iter().zip(written).all(|(a, b)| a == b))
    }

    /// The first shadow byte of each literal, and whether it starts a phrase.
    pub fn literal_starts(&self) -> impl Iterator<Item = (u8, bool)> {
        let is_phrase = |id: usize| self.meanings[id].roles.has(Roles::either(Role::Phrase));
        self.literals
            .iter()
            .flatten()
            .map(move |(text, literal)| (shadow(text[0]), matches!(*literal, Literal::Marker(id) if is_phrase(id))))
    }
}

fn shadow(unit: u16) -> u8 {
    unit.min(WIDE.into()) as u8
}

#[inline]
fn bucket(notation: Notation, word: &[u16]) -> usize {
    (word.len() * 5 + usize::from(word.first().map_or(0, |&unit| fold(unit))) + notation as usize) % BUCKETS
}

/// How a marker of the table is written, unless it is a literal.
fn word_of(text: &[u16]) -> Option<(Notation, &[u16])> {
    let inside = text.strip_prefix(&[b'<'.into()])?.strip_suffix(&[b'>'.into()])?;
    Some(match (is_bar(inside[0]), is_bar(inside[inside.len() - 1])) {
        (true, true) => (Notation::Token, &inside[1..inside.len() - 1]),
        (true, false) => (Notation::OpeningToken, &inside[1..]),
        (false, true) => (Notation::ClosingToken, &inside[..inside.len() - 1]),
        (false, false) => {
            let name = inside.strip_prefix(&[b'/'.into()]).unwrap_or(inside);
            (Notation::Tag, &name[..name.iter().take_while(|&&unit| is_name_unit(unit)).count()])
        }
    })
}

/// One of a user's markers. Two may be the same text only if they have the same `purpose`.
fn custom_text<'j>(
    value: &'j Json,
    path: &str,
    purpose: &'j str,
    seen: &mut Vec<(&'j str, &'j str, String)>,
) -> Result<&'j str, String> {
    let text = value.as_str().ok_or(format!("{path} must be a string, not {value}"))?;
    let text = text.trim_matches(|sign| u16::try_from(sign).is_ok_and(is_space));
    if text.is_empty() || text.len() > MAX_CUSTOM_LENGTH {
        return Err(format!("{path} must have 1 to {MAX_CUSTOM_LENGTH} characters besides spaces, not {value}"));
    }
    if text.chars().all(|sign| "<>/{}[]()\"'`,:=".contains(sign)) && text.len() < 3 {
        return Err(format!("{path} is {value}, which is part of every call's own syntax"));
    }
    if let Some((.., other)) = seen.iter().find(|&&(known, own, _)| known == text && own != purpose) {
        return Err(format!("{path} is {value}, which {other} is already"));
    }
    seen.push((text, purpose, path.into()));
    Ok(text)
}
