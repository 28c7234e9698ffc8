//! The markers of all rows, and a user's own, compiled into one lookup.
//!
//! Tags and control tokens are looked up by their word, so that case, bars and a vendor's affix may vary. Any other
//! marker is a literal, and so is each of a user's.

use std::sync::LazyLock;

use serde_json::Value as Json;

use super::place::Roles;
use super::{Body, Brackets, Closing, Dialect, Layout, Pair, Role, Rows, table};
use crate::scan::{Source, Span, WIDE, is_bar, is_name_unit, utf16};
use crate::vocabulary::fold;

const BUCKETS: usize = 256;

/// Openers that the same markers close.
pub type Family = usize;

/// What the rows say of one marker.
#[derive(Clone, Debug, Default)]
pub(super) struct Meaning {
    pub id: usize,
    notation: Notation,
    /// The literal, or the folded word.
    pub text: Vec<u16>,
    pub roles: Roles,
    pub rows: Rows,
    pub family: Family,
    pub closes: Vec<Family>,
    pub closing: Closing,
    /// For an opener: how it and its closer are spelt, and by which row.
    pub spellings: Vec<(Vec<u16>, Vec<u16>, Rows)>,
    /// The attribute that holds the name.
    pub label: &'static str,
}

impl Meaning {
    pub fn is(&self, role: Role) -> bool {
        self.roles & role.either() != 0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Notation {
    #[default]
    Literal,
    Tag,
    /// A tag in a dialect's own brackets.
    Bracketed,
    /// Whether a bar stands before its word, and after it: `<|word|>`, `<|word>` or `<word|>`.
    Token(bool, bool),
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

#[derive(Clone, Debug)]
pub struct Markers {
    meanings: Vec<Meaning>,
    words: Vec<Vec<usize>>,
    /// By their first shadow byte: a bit for each second one, and the literals, the longest first.
    literals: Vec<(u128, Vec<usize>)>,
    pub(super) brackets: Vec<&'static Brackets>,
    /// The tokens that some rows have for a quote.
    pub quotes: Vec<&'static str>,
    pub(super) rows: Kinds,
}

/// The rows that write each kind of call.
#[derive(Clone, Debug)]
pub(super) struct Kinds {
    pub json: Rows,
    pub json_list: Rows,
    pub python: Rows,
    pub name_then_json: Rows,
    pub name_then_tags: Rows,
    pub json_in_tags: Rows,
    pub barred: Rows,
    pub exact: Rows,
    pub unwrapped: Rows,
}

impl Markers {
    pub fn built_in() -> &'static Self {
        static MARKERS: LazyLock<Markers> = LazyLock::new(Markers::compile);
        &MARKERS
    }

    /// The built-in markers, and those of the option `markers`, which `lib/parser/markers.ts` has checked.
    pub fn with_custom(option: &Json) -> Result<Self, String> {
        let mut markers = Self::built_in().clone();
        for (kind, role) in [("calls", Role::Wrapper), ("reasoning", Role::Reasoning), ("endOfTurn", Role::EndOfTurn)] {
            for entry in option[kind].as_array().into_iter().flatten() {
                let text = |value: &Json| value.as_str().filter(|text| !text.is_empty()).map(String::from);
                let open = text(entry).or(text(&entry["open"])).ok_or("options.markers has an empty marker")?;
                let close = text(&entry["close"]).unwrap_or_default();
                let mut add = |text, roles| markers.add(Notation::Literal, utf16(text), roles | Role::Custom.either());
                let opener = add(&open, role.opening());
                let closer = (!close.is_empty()).then(|| add(&close, role.closing()));
                markers.pair_up(opener, closer, (&open, &close), Rows::NONE);
            }
        }
        Ok(markers)
    }

    fn compile() -> Self {
        let with = |has: fn(&Body) -> bool| Rows::ALL.filter(|row| has(&row.body));
        let rows = Kinds {
            json: with(|body| matches!(body, Body::Json(_))),
            json_list: with(|body| matches!(body, Body::Json(text) if text.contains("[{"))),
            python: with(|body| matches!(body, Body::Python(_))),
            name_then_json: with(|body| matches!(body, Body::NameThenJson { .. })),
            name_then_tags: with(|body| matches!(body, Body::Tags { call: (_, ""), .. })),
            json_in_tags: with(|body| matches!(body, Body::Tags { argument: None, .. })),
            barred: Rows::ALL.filter(|row| row.prefix.starts_with('｜')),
            exact: with(|body| matches!(body, Body::Tags { layout: Layout::Exact, .. })),
            unwrapped: Rows::ALL.filter(|row| row.wrappers.is_empty()),
        };
        let fixed = |id| Meaning { id, family: id, closing: Closing::Expected, label: "name", ..Meaning::default() };
        let mut meanings: Vec<_> = (0..=Fixed::UnknownResult as usize).map(fixed).collect();
        for (unknown, roles, closes) in [
            (Fixed::Unknown, 0, None),
            (Fixed::UnknownWrapper, Role::Wrapper.opening(), None),
            (Fixed::UnknownWrapperEnd, Role::Wrapper.closing(), Some(Fixed::UnknownWrapper as Family)),
            (Fixed::UnknownReasoning, Role::Reasoning.opening(), None),
            (Fixed::UnknownReasoningEnd, Role::Reasoning.closing(), Some(Fixed::UnknownReasoning as Family)),
            (Fixed::UnknownResult, Role::Result.opening(), None),
        ] {
            meanings[unknown as usize].roles = roles | Role::Unknown.either();
            meanings[unknown as usize].closes.extend(closes);
        }
        let (words, literals) = (vec![Vec::new(); BUCKETS], vec![(0, Vec::new()); usize::from(WIDE) + 1]);
        let mut markers = Self { meanings, words, literals, brackets: Vec::new(), quotes: Vec::new(), rows };
        markers.add_row(&table::SHARED, Rows::NONE);
        Rows::ALL.iter().for_each(|(id, row)| markers.add_row(row, Rows::one(id)));
        // Whatever ends a section ends the message that a header opened, be that a call or reasoning.
        for meaning in markers.meanings.iter_mut().filter(|meaning| meaning.is(Role::Section)) {
            meaning.closes.push(Fixed::Header as Family);
        }
        markers
    }

    fn add_row(&mut self, row: &'static Dialect, rows: Rows) {
        if let Some(brackets) = row.brackets {
            self.brackets.push(brackets);
            self.add(Notation::Literal, utf16(brackets.open), Role::Bracket.opening());
            self.add(Notation::Literal, utf16(brackets.close), Role::Bracket.closing());
        }
        for &pair in row.wrappers {
            if pair.0.contains("$name") {
                self.meanings[Fixed::Header as usize].rows.0 |= rows.0;
            } else {
                self.add_pair(row, pair, Role::Wrapper, rows);
            }
        }
        row.reasoning.iter().for_each(|&pair| self.add_pair(row, pair, Role::Reasoning, Rows::NONE));
        for (role, text) in row.markers.iter().flat_map(|&(role, texts)| texts.iter().map(move |text| (role, *text))) {
            let is_paired = matches!(role, Role::Wrapper | Role::ArgumentTag | Role::ArgumentType | Role::Everyday);
            let side = if text.starts_with("</") { role.closing() } else { role.opening() };
            let rows = if matches!(role, Role::Result | Role::Answer) { rows } else { Rows::NONE };
            self.add_marker(row, text, if is_paired { role.either() } else { side }, rows);
        }
        let texts = match row.body {
            Body::NameThenJson { separator, quote, .. } => {
                self.quotes.extend(quote);
                [separator, ""]
            }
            Body::Tags { call, argument, .. } => [call.0, argument.unwrap_or_default().0],
            _ => return,
        };
        for piece in texts.iter().flat_map(|text| text.trim().split_inclusive('>')) {
            let marker = &piece[piece.find('<').unwrap_or(0)..];
            let roles = match marker {
                // `<$name>` is the tool's own tag.
                _ if ["$", "<$", "</"].iter().any(|start| marker.starts_with(start)) => continue,
                _ if marker.contains("$name") => Role::CallTag.either(),
                _ if marker.contains("$key") => Role::ArgumentTag.either(),
                _ if marker.ends_with("_key>") => Role::ArgumentKey.either(),
                _ if marker.ends_with("_value>") => Role::ArgumentValue.either(),
                _ => Role::Separator.opening(),
            };
            let id = self.add_marker(row, marker, roles, rows);
            self.meanings[id].label =
                marker.split([' ', '=']).nth(1).filter(|word| !word.starts_with('$')).unwrap_or("name");
        }
    }

    fn add_pair(&mut self, row: &Dialect, (open, close): Pair, role: Role, rows: Rows) {
        let opener = self.add_marker(row, open.trim(), role.opening(), rows);
        // A fence's closing backticks are no marker anywhere else.
        let is_marker = !close.trim().trim_matches('`').is_empty();
        let closer = is_marker.then(|| self.add_marker(row, close.trim(), role.closing(), rows));
        if closer == Some(opener) && role == Role::Reasoning {
            self.meanings[opener].family = Fixed::ReasoningTags as Family;
        }
        self.pair_up(opener, closer, (open.trim(), close.trim()), rows);
    }

    fn pair_up(&mut self, opener: usize, closer: Option<usize>, (open, close): (&str, &str), rows: Rows) {
        let meaning = &mut self.meanings[opener];
        let closing = if close.is_empty() { Closing::None } else { Closing::Required };
        meaning.closing =
            if meaning.spellings.is_empty() || meaning.closing == closing { closing } else { Closing::Optional };
        meaning.spellings.push((utf16(open), utf16(close), rows));
        let family = meaning.family;
        if let Some(closer) = closer {
            self.meanings[closer].closes.push(family);
        }
    }

    /// Adds roles and rows to the marker that `text` spells in `row`.
    fn add_marker(&mut self, row: &Dialect, text: &str, roles: Roles, rows: Rows) -> usize {
        let word = |text: &str| text.encode_utf16().map(fold).collect::<Vec<_>>();
        let is_bar = |sign| u16::try_from(sign).is_ok_and(is_bar);
        let id = match text.strip_prefix('<').and_then(|text| text.strip_suffix('>')) {
            Some(inside) if inside.contains(is_bar) => {
                let notation = Notation::Token(inside.starts_with(is_bar), inside.ends_with(is_bar));
                self.add(notation, word(inside.trim_matches(is_bar)), roles)
            }
            // `<end_function_call>` closes without a slash, so it is no tag.
            Some(inside) if roles as u32 != 0 || inside.starts_with('/') => {
                let mut name = word(inside.trim_start_matches('/'));
                name.truncate(name.iter().take_while(|&&unit| is_name_unit(unit)).count());
                self.add(if row.brackets.is_some() { Notation::Bracketed } else { Notation::Tag }, name, roles)
            }
            _ if text.as_bytes()[0].is_ascii_alphabetic() => {
                self.add(Notation::Literal, utf16(text), roles | Role::Phrase.either())
            }
            _ => self.add(Notation::Literal, utf16(text), roles),
        };
        self.meanings[id].rows.0 |= rows.0;
        id
    }

    /// Adds roles to the meaning of this word or literal. A user's marker stands before a built-in one that it equals.
    fn add(&mut self, notation: Notation, text: Vec<u16>, roles: Roles) -> usize {
        let list = if notation == Notation::Literal {
            let (seconds, list) = &mut self.literals[shadow(text[0])];
            *seconds |= text.get(1).map_or(u128::MAX, |&second| 1 << (shadow(second) % 128));
            list
        } else {
            &mut self.words[bucket(&text)]
        };
        let is_custom = roles & Role::Custom.either() != 0;
        let is_same =
            |known: &Meaning| (known.notation, &known.text, known.is(Role::Custom)) == (notation, &text, is_custom);
        let id = list.iter().copied().find(|&id| is_same(&self.meanings[id])).unwrap_or(self.meanings.len());
        if id == self.meanings.len() {
            list.insert(list.partition_point(|&known| self.meanings[known].text.len() > text.len()), id);
            self.meanings.push(Meaning { id, notation, text, family: id, label: "name", ..Meaning::default() });
        }
        self.meanings[id].roles |= roles;
        id
    }

    pub(super) fn meaning(&self, id: usize) -> &Meaning {
        &self.meanings[id]
    }

    pub(super) fn fixed(&self, fixed: Fixed) -> &Meaning {
        &self.meanings[fixed as usize]
    }

    #[inline]
    pub(super) fn word(&self, notation: Notation, word: &[u16]) -> Option<&Meaning> {
        let mut known = self.words[bucket(word)].iter().map(|&id| &self.meanings[id]);
        known.find(|known| known.text.len() == word.len() && known.notation == notation && starts(&known.text, word))
    }

    /// Whether some marker that opens a call by itself starts so.
    pub(super) fn starts_opener(&self, written: &[u16]) -> bool {
        let roles = Role::Wrapper.opening() | Role::CallTag.opening() | Role::Bracket.either();
        let opens_call =
            |known: &Meaning| known.roles & roles != 0 && !known.is(Role::Everyday) && !known.is(Role::Phrase);
        self.meanings.iter().any(|known| opens_call(known) && starts(&known.text, written))
    }

    /// The literals that may start at `at`, the longest first. Two bytes rule most places out.
    #[inline]
    pub(super) fn literals(&self, source: &Source, at: usize) -> impl Iterator<Item = &Meaning> + use<'_> {
        let (first, second) = (source.shadow().get(at), source.shadow().get(at + 1).copied());
        let ids = match first.map(|&first| &self.literals[usize::from(first)]) {
            Some((seconds, ids)) if second.is_none_or(|second| seconds >> (second % 128) & 1 == 1) => ids.as_slice(),
            _ => &[],
        };
        let agrees =
            move |text: &[u16]| text.get(1).zip(second).is_none_or(|(&own, second)| shadow(own) == usize::from(second));
        ids.iter().map(|&id| &self.meanings[id]).filter(move |literal| agrees(&literal.text))
    }

    /// Whether the text so far agrees with the first two units of a literal, from `at`.
    #[inline]
    pub fn may_start_literal(&self, source: &Source, at: usize) -> bool {
        let is_ruled_out = matches!(source.shadow().get(at..), Some(&[first, second, ..])
            if self.literals[usize::from(first)].0 >> (second % 128) & 1 == 0);
        !is_ruled_out && self.starts_like_literal(source, at)
    }

    #[inline(never)]
    fn starts_like_literal(&self, source: &Source, at: usize) -> bool {
        let written = || source.units(Span::new(at, source.len().min(at + 2)));
        self.literals(source, at).any(|literal| literal.text.iter().zip(written()).all(|(a, b)| a == b))
    }

    /// The first shadow byte of each literal, and whether it starts a phrase.
    pub fn literal_starts(&self) -> impl Iterator<Item = (u8, bool)> {
        let literals = self.literals.iter().flat_map(|(_, ids)| ids).map(|&id| &self.meanings[id]);
        literals.map(|literal| (shadow(literal.text[0]) as u8, literal.is(Role::Phrase)))
    }
}

fn shadow(unit: u16) -> usize {
    unit.min(WIDE.into()).into()
}

#[inline]
fn bucket(word: &[u16]) -> usize {
    (word.len() * 29 + usize::from(word.first().map_or(0, |&unit| fold(unit)))) % BUCKETS
}

/// Whether `known` starts with `written`, as it is or folded.
#[inline]
fn starts(known: &[u16], written: &[u16]) -> bool {
    known.len() >= written.len() && known.iter().zip(written).all(|(&a, &b)| a == b || a == fold(b))
}
