//! Markers that say "a call follows" without being part of its body, and the row that they tell.

use super::markers::Meaning;
use super::{DialectId, Lexer, Place, Role, Rows};
use crate::scan::{Head, Scan, Span};

/// Whether a wrapper has a closer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Closing {
    /// `[TOOL_CALLS]`: the body's own end ends it.
    #[default]
    None,
    /// Some of the models that write it close it, and some do not.
    Optional,
    /// It has one, but a missing one is no fault: servers take it for the end of the turn, or we cannot spell it.
    Expected,
    Required,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Wrapper {
    pub span: Span,
    /// `None` for a token.
    pub head: Option<Head>,
    /// The tool that it names, if it is a message's header.
    pub recipient: Option<Span>,
    /// Whether it shows by itself that a call was meant. `<action>` wraps only a known tool.
    pub explicit: bool,
    pub closing: Closing,
    pub spaced: bool,
    pub(super) meaning: usize,
    /// Its word, without a vendor's affix.
    pub(super) stem: Span,
}

impl<'a> Lexer<'a> {
    /// The wrapper that opens at `place`.
    pub fn wrapper(&self, place: &Place) -> Scan<Option<Wrapper>> {
        let Some(span) = self.span_if(place, place.opens(Role::Wrapper))? else { return Ok(None) };
        let is_element = place.head().is_some() && place.meaning.roles & Role::Wrapper.closing() != 0;
        Ok(Some(Wrapper {
            span,
            head: place.head().filter(|_| is_element),
            recipient: None,
            explicit: !place.is(Role::Everyday),
            closing: if is_element { Closing::Required } else { place.meaning.closing },
            spaced: self.has_spaces(place, span),
            meaning: place.meaning.id,
            stem: place.stem,
        }))
    }

    /// Whether the tag at `place`, which fills `span`, has spaces that a tidy one would not have.
    pub fn has_spaces(&self, place: &Place, span: Span) -> bool {
        place.head().is_some_and(|head| head.spaced || self.source.shadow()[span.end() - 2].is_ascii_whitespace())
    }

    pub(super) fn meaning_of(&self, wrapper: &Wrapper) -> &'a Meaning {
        self.markers.meaning(wrapper.meaning)
    }

    pub fn has_role(&self, wrapper: &Wrapper, role: Role) -> bool {
        self.meaning_of(wrapper).is(role)
    }

    /// Whether both are one marker, as when a model opens it again for its next call.
    pub fn is_same_wrapper(&self, a: &Wrapper, b: &Wrapper) -> bool {
        a.meaning == b.meaning
    }

    /// The closer of `wrapper`, if that stands at `place`.
    pub fn closer_of(&self, wrapper: &Wrapper, place: &Place) -> Scan<Option<Span>> {
        if let Some(own) = wrapper.head {
            return self.span_if(
                place,
                place.head().is_some_and(|head| head.closing && self.is_same_name(head.name, own.name)),
            );
        }
        if self.source.shadow()[wrapper.span.start()] == b'`' {
            let end = self.source.skip(place.at, |unit| unit == u16::from(b'`'))?;
            return Ok(Some(Span::new(place.at, end)).filter(|run| run.len() >= 3));
        }
        self.span_if(place, place.ends(self.meaning_of(wrapper).family))
    }

    /// The closer that `wrapper` should have. Empty if it has none, or we cannot spell it.
    pub fn closer_text(&self, wrapper: &Wrapper) -> Vec<u16> {
        if let Some(head) = &wrapper.head {
            return self.tag_text(head, true, self.source.units(head.name));
        }
        self.spelling(wrapper).map(|(_, close, _)| close.clone()).unwrap_or_default()
    }

    /// The row's pair that `wrapper` is spelt as, or else the first: DeepSeek and Kimi have the same words.
    pub(super) fn spelling(&self, wrapper: &Wrapper) -> Option<&'a (Vec<u16>, Vec<u16>, Rows)> {
        let spellings = &self.meaning_of(wrapper).spellings;
        spellings.iter().find(|(open, ..)| open == self.source.units(wrapper.span)).or(spellings.first())
    }

    /// The row of a call whose body is one of `rows`'. Among rows that fit alike, one of the `wanted` wins.
    pub fn dialect(&self, rows: Rows, wrappers: &[Wrapper], wanted: Rows) -> DialectId {
        let (mut rows, mut is_tie) = (rows, rows == rows.and(self.markers.rows.name_then_tags));
        for wrapper in wrappers.iter().rev() {
            let own = self.meaning_of(wrapper).rows;
            is_tie |= rows.and(own) != Rows::NONE;
            // A token that only one row has tells the dialect, whatever body it holds.
            let is_telling = !is_tie && wrapper.head.is_none() && own.first().map(Rows::one) == Some(own);
            rows = if is_telling { own } else { rows.prefer(own) };
        }
        rows.prefer(if is_tie { wanted } else { Rows::ALL }).first().unwrap_or_default()
    }

    /// The row of a call of which only the wrappers can be read, if one of them is a token that tells it.
    pub fn dialect_of_wrappers(&self, wrappers: &[Wrapper], wanted: Rows) -> Option<DialectId> {
        let mut tokens =
            wrappers.iter().rev().filter(|wrapper| wrapper.head.is_none_or(|head| self.has_brackets(&head)));
        tokens.find_map(|wrapper| self.meaning_of(wrapper).rows.prefer(wanted).first())
    }

    /// The row of a JSON call once its wrapper's closer, or one that nothing opened, has come.
    pub fn dialect_by_closer(&self, id: DialectId, closer: &Place, opener: Option<&Wrapper>) -> DialectId {
        let rows = match opener {
            _ if !self.markers.rows.json.contains(id) => return id,
            Some(opener) if opener.closing == Closing::Optional => closer.rows(),
            None if self.markers.rows.unwrapped.contains(id) => self.markers.rows.json.prefer(closer.rows()),
            _ => return id,
        };
        rows.first().unwrap_or(id)
    }
}
