use super::Layout;
use crate::dialect::{DialectId, Markup, Wrapper};
use crate::issue::{Code, Issues};
use crate::scan::{Member, Source, Span, Text};
use crate::schema::Tools;

#[derive(Clone, Debug)]
pub struct Call {
    /// The index of its tool. `None` when it names none that is known.
    pub tool: Option<usize>,
    /// The name as written. Empty when there is none.
    pub written_name: Text,
    /// Typed by the schema. In a call that is not safe, placeholders stand for what is wrong or missing.
    pub arguments: Vec<Member>,
    pub dialect: DialectId,
    pub markup: Option<Box<Markup>>,
    pub span: Span,
    pub issues: Issues,
    /// Whether its end was written. If not, a cut may have taken more arguments.
    pub closed: bool,
    /// Whether it shares a wrapper or a list with the call before.
    pub joins_previous: bool,
    /// Whether it has no marker, as `read_file(path="a")` has none.
    pub is_unmarked: bool,
    pub stand: Stand,
    /// Kept only with the option `layouts`.
    pub layout: Option<Box<Layout>>,
}

impl Call {
    /// The name as the tool list spells it, or as written when it is not in the list.
    pub fn name<'a>(&'a self, tools: &'a Tools, source: &Source<'a>) -> &'a [u16] {
        self.tool.and_then(|tool| tools.name(tool)).unwrap_or_else(|| self.written_name.units(source))
    }

    pub fn has_issue(&self, code: Code) -> bool {
        self.issues.list().iter().any(|issue| issue.code == code)
    }

    /// Whether `other` calls the same tool with the same arguments.
    pub fn is_same(&self, source: &Source, other: &Self, other_source: &Source) -> bool {
        self.tool == other.tool && self.has_arguments(source, &other.arguments, other_source)
    }

    pub fn has_arguments(&self, source: &Source, arguments: &[Member], other_source: &Source) -> bool {
        let same = |(a, b): (&Member, &Member)| {
            a.key.units(source) == b.key.units(other_source) && a.value.same(source, &b.value, other_source)
        };
        self.arguments.len() == arguments.len() && self.arguments.iter().zip(arguments).all(same)
    }
}

/// What says that a call is meant, from the most to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Marking {
    /// A model's control tokens.
    #[default]
    Tokens,
    /// A wrapper, or the tool's own tags.
    Marked,
    /// A tool's tag that HTML could have too, with no argument's tag in it: `<bash>ls</bash>`.
    Element,
    /// Bare JSON, or a Python list.
    Unmarked,
    /// Only its place: `read_file(path="a")`.
    Formless,
}

/// What stands directly around a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    #[default]
    Open,
    /// It finishes a sentence, or prose follows on its line.
    Sentence,
    Fence,
    /// Inline or indented code.
    Code,
    BlockQuote,
    /// A message that holds no calls, such as Harmony's `final`.
    Answer,
}

/// How a call stands in its reply. By default, nothing around it matters.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stand {
    pub marking: Marking,
    pub site: Site,
    /// What is text again if the call is quoted: its group, or its whole fence.
    pub extent: Span,
}

/// What is known of a call before its body is read.
#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts about its place")]
pub struct Origin {
    /// Where its first wrapper starts.
    pub start: usize,
    pub dialect: DialectId,
    pub markup: Option<Box<Markup>>,
    /// The wrapper whose closer comes after the call's own end.
    pub outer: Option<Wrapper>,
    /// A wrapper shows that a call is meant. Without one, JSON may be data.
    pub is_announced: bool,
    /// Only reasoning, or the opening of its fence, stands before it.
    pub starts_reply: bool,
    /// Prose stands before it on its line.
    pub in_sentence: bool,
    /// It stands in a fence or in inline code, so a backtick may end it.
    pub in_code: bool,
    pub issues: Issues,
}

/// What a reader made of the text.
#[derive(Debug)]
pub enum Read {
    /// Prose goes on from this offset.
    Prose(NoCall, usize),
    Calls {
        /// Only the last can be broken. An empty list of calls has none.
        calls: Vec<Call>,
        /// Where reading stopped: after the calls, or at the fault.
        end: usize,
        rest: Rest,
    },
}

/// What an opening turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoCall {
    Mention,
    Data,
    BrokenJson,
}

/// How much of the text after a fault still belongs to the broken call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    Nothing,
    /// Up to its wrapper's closer, or the closing tag of this name.
    ToCloser(Span),
    /// All of it: the reply ends inside a value.
    All,
}
