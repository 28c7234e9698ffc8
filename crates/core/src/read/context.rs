use std::ops::Deref;

use super::{Call, Layout, Options, Origin, Stand, Unmarked};
use crate::dialect::Lexer;
use crate::issue::{Code, Issue, Issues};
use crate::scan::{Span, Text};
use crate::schema::{Entry, Tool, Typer};

/// Why the model stopped, as far as the provider said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Finish {
    #[default]
    Unknown,
    Stop,
    /// The token limit, or anything else that stopped the model early.
    Cut,
}

/// What every reader needs at hand.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub lexer: Lexer<'a>,
    pub options: &'a Options,
    /// Known only once the source is complete.
    pub finish: Finish,
    /// The option, or what the text of a message allows if that is less.
    pub unmarked: Unmarked,
}

impl<'a> Deref for Context<'a> {
    type Target = Lexer<'a>;

    fn deref(&self) -> &Lexer<'a> {
        &self.lexer
    }
}

impl<'a> Context<'a> {
    /// A call of no known tool is read as one that takes any arguments, to find its end.
    pub fn schema(&self, tool: Option<usize>) -> &'a Tool {
        self.tools.get(tool.unwrap_or(self.tools.unlisted()))
    }

    /// The tool that `written` names. Llama calls its built-in tools as `name.call`.
    pub fn find_tool(&self, written: &[u16]) -> Option<usize> {
        let shorter = || {
            written
                .strip_suffix(&b".call".map(u16::from))
                .or(written.strip_suffix(&[0x20]))
                .or(written.strip_prefix(&[0x20]))
        };
        self.tools.find(written).or_else(|| self.tools.find(shorter()?))
    }

    pub fn is_cut(&self) -> bool {
        self.finish == Finish::Cut
    }

    /// `code`, unless the provider has said why the reply ends here.
    pub fn ended_early(&self, code: Code) -> Code {
        if self.is_cut() { Code::CutOff } else { code }
    }

    pub fn typer(&self, issues: Issues) -> Typer<'_> {
        Typer::new(self.tools, *self.source, self.options.max_depth, &self.options.decode_entities, self, issues)
    }

    /// Reports a name that is unknown, missing, or spelt otherwise than in the tool list.
    pub fn check_name(&self, tool: Option<usize>, name: &Text, span: Span, issues: &mut Issues) {
        let written = name.units(self.source);
        match tool.map(|tool| self.tools.name(tool)) {
            Some(Some(listed)) if listed != written => {
                let issue = Issue::new(Code::NameSpelling, span);
                issues.push(if *name == Text::Span(span) { issue.fix(listed) } else { issue });
            }
            Some(_) => {}
            None if written.is_empty() => issues.push(Issue::new(Code::MissingToolName, span)),
            None => issues.push(Issue {
                detail: self.tools.nearest(written).map(Into::into),
                ..Issue::new(Code::UnknownTool, span)
            }),
        }
    }

    /// Types the entries, and makes a call of them.
    pub fn conclude(
        &self,
        origin: Origin,
        tool: Option<usize>,
        written_name: Text,
        entries: &[Entry],
        end: usize,
    ) -> Call {
        let span = Span::new(origin.start, end);
        let mut issues = origin.issues;
        // A call that is already broken is typed only for its example: what it lacks follows from the first fault.
        let is_whole = issues.is_safe();
        let mut typer = self.typer(if is_whole { std::mem::take(&mut issues) } else { Issues::default() });
        let arguments = typer.arguments(self.schema(tool), entries, span);
        Call {
            tool,
            written_name,
            arguments,
            dialect: origin.dialect,
            markup: origin.markup,
            span,
            issues: if is_whole { typer.issues } else { issues },
            closed: true,
            joins_previous: false,
            is_unmarked: false,
            stand: Stand::default(),
            layout: self.options.layouts.then(|| Box::new(Layout::new(entries, origin.in_sentence))),
        }
    }

    /// The call that was meant at the issue's place, though none could be read there.
    pub fn unread_call(&self, issue: Issue, tool: Option<usize>) -> Call {
        let span = issue.span;
        let mut origin = Origin { start: span.start(), dialect: self.options.default_dialect, ..Origin::default() };
        origin.issues.push(issue);
        self.conclude(origin, tool, Text::Span(Span::default()), &[], span.end())
    }
}
