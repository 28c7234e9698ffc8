//! What stands at one offset of a reply, and the roles that it has.

use super::markers::Meaning;
use super::{Family, Rows};
use crate::scan::{Head, Span};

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
    /// A dialect's own `<` or `</`.
    Bracket,
    /// It is also an ordinary word, so by itself it shows nothing.
    Everyday,
    /// It starts with a letter, so it counts only where a line or a sentence starts.
    Phrase,
    /// A control token that is in no row. Its other roles are told from its word.
    Unknown,
    /// One of the user's own.
    Custom,
}

/// A bit for each role as an opener and, in the upper half, as a closer.
pub(super) type Roles = u64;

impl Role {
    pub(super) const fn opening(self) -> Roles {
        1 << self as u8
    }

    pub(super) const fn closing(self) -> Roles {
        self.opening() << 32
    }

    pub(super) const fn either(self) -> Roles {
        self.opening() | self.closing()
    }
}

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

impl<'a> Place<'a> {
    #[inline]
    pub(super) fn new(at: usize, mark: Mark, meaning: &'a Meaning, stem: Span) -> Self {
        // A tag is written as an opener or as a closer. A token may be both.
        let side = if let Mark::Tag(head) = mark {
            Roles::from(u32::MAX) << (32 * u8::from(head.closing))
        } else {
            Roles::MAX
        };
        Self { at, mark, roles: meaning.roles & side, meaning, stem }
    }

    pub fn opens(&self, role: Role) -> bool {
        self.roles & role.opening() != 0
    }

    pub fn closes(&self, role: Role) -> bool {
        self.roles & role.closing() != 0
    }

    pub fn is(&self, role: Role) -> bool {
        self.roles & role.either() != 0
    }

    /// Whether no row knows it. A file's text is full of such tags.
    pub fn is_ordinary(&self) -> bool {
        self.roles == 0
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
