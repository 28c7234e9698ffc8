//! Fences, inline code and reasoning: the places where a call may be only a mention.
//!
//! Calls are read there as anywhere, so that nothing inside a value can end the zone. They are held until the text
//! after them shows whether they were meant.

use super::{Line, Machine};
use crate::dialect::{Marker, Thought};
use crate::parser::call::Call;
use crate::parser::context::Context;
use crate::scan::{END, Scan, Span};

#[derive(Debug)]
pub(super) enum Zone {
    Open,
    /// `thought` is `None` when the prompt opened it. `draft` is the last call in it that prose has followed.
    Reasoning {
        thought: Option<Thought>,
        draft: Option<Box<Call>>,
    },
    /// With the run of backticks or tildes that opened it. Its text is held while it holds only calls.
    Fence(Span),
    /// After a fence that held only calls. They are meant if the reply ends here.
    AfterFence,
    /// With the run of backticks that may have opened it.
    Inline(Span),
}

impl Machine {
    pub(super) fn enter_reasoning(&mut self, thought: Option<Thought>) {
        self.zone = Zone::Reasoning { thought, draft: None };
        (self.output.is_reasoning, self.elements.zone_start) = (true, self.at);
    }

    pub(super) fn leave_reasoning(&mut self, closer: Span) {
        self.release_held();
        self.output.omit(closer);
        self.leave_zone();
    }

    pub(super) fn leave_zone(&mut self) {
        self.release_held();
        (self.output.pause, self.fence_quotes_reasoning) = (None, false);
        if self.output.is_reasoning {
            self.output.emit_to(self.at);
        }
        (self.zone, self.output.is_reasoning) = (Zone::Open, false);
    }

    /// The held calls were mentions, and their text is prose.
    fn release_held(&mut self) {
        self.had_fenced_call |= matches!(self.zone, Zone::AfterFence);
        self.held.clear();
        self.output.hold = None;
        self.abort_events(self.calls.len(), None);
    }

    pub(super) fn prose_in_zone(&mut self) {
        match &mut self.zone {
            Zone::Open | Zone::Inline(_) => {}
            // The rest of a broken call is not other code.
            Zone::Fence(_)
                if self.output.hold.is_some() && self.held.last().is_some_and(|call| !call.issues.is_safe()) => {}
            Zone::Fence(_) => self.release_held(),
            Zone::AfterFence => self.leave_zone(),
            Zone::Reasoning { draft, .. } => {
                if let Some(call) = self.held.pop() {
                    *draft = Some(Box::new(call));
                }
                self.release_held();
            }
        }
    }

    /// Something starts here that may not be prose.
    pub(super) fn markup_in_zone(&mut self) {
        match self.zone {
            Zone::AfterFence => self.leave_zone(),
            Zone::Inline(_) | Zone::Reasoning { .. } => _ = self.output.hold.get_or_insert(self.at),
            Zone::Open | Zone::Fence(_) => {}
        }
    }

    /// At the end of a line or of the reply: backticks that have not closed were no code, so what followed them
    /// is read again. `true` if the position moved back.
    pub(super) fn reread_unclosed_code(&mut self, cx: &Context) -> bool {
        let Zone::Inline(ticks) = self.zone else { return false };
        let may_close_yet = cx.is_cut() && self.at == cx.source.len() && !self.held.is_empty();
        if may_close_yet {
            return false;
        }
        let had_markup = self.output.hold.is_some();
        self.leave_zone();
        if had_markup {
            self.effort.reread(ticks.end(), self.at);
            (self.at, self.line) = (ticks.end(), Line { has_prose: true, call_after_prose: None });
        }
        had_markup
    }

    /// A closing tag with no opener, at the start of a line, ends the reasoning if the fence never closes.
    pub(super) fn reasoning_tag_in_fence(&mut self, cx: &Context, marker: Marker, span: Span) {
        self.pass_prose(span.end());
        if matches!(marker, Marker::ReasoningStart(_)) {
            self.fence_quotes_reasoning = true;
        } else if !self.fence_quotes_reasoning && cx.source.starts_line(span.start()) {
            self.output.pause.get_or_insert(span.start());
        }
    }

    /// At the end of the reply: `true` if the position moved back, to such a closing tag.
    pub(super) fn reread_unclosed_fence(&mut self) -> bool {
        let (Zone::Fence(_), Some(closer)) = (&self.zone, self.output.pause) else { return false };
        self.leave_zone();
        self.effort.reread(closer, self.at);
        (self.at, self.line) = (closer, Line::default());
        true
    }

    /// Deals with the run of backticks or tildes at the position.
    pub(super) fn code_delimiter(&mut self, cx: &Context) -> Scan<()> {
        let source = cx.source;
        let sign = source.unit(self.at)?;
        let run = Span::new(self.at, source.skip(self.at, |unit| unit == sign)?);
        let is_backtick = sign == u16::from(b'`');
        match self.zone {
            Zone::Inline(ticks) if is_backtick && ticks.len() == run.len() => self.leave_zone(),
            Zone::Inline(_) => self.markup_in_zone(),
            Zone::Fence(opener)
                if source.unit(opener.start())? == sign
                    && run.len() >= opener.len()
                    && self.closes_fence(cx, opener, run)? =>
            {
                if self.held.is_empty() || self.output.hold.is_none() {
                    self.leave_zone();
                } else {
                    (self.zone, self.output.pause) = (Zone::AfterFence, None);
                }
                self.at = run.end();
                return Ok(());
            }
            Zone::Fence(_) | Zone::Reasoning { .. } => {}
            Zone::Open | Zone::AfterFence => {
                if let Some(content) = self.fence_content(cx, run, is_backtick)? {
                    self.leave_zone();
                    (self.zone, self.output.hold) = (Zone::Fence(run), Some(run.start()));
                    (self.at, self.line, self.elements.zone_start) = (content, Line::default(), content);
                    return Ok(());
                }
                self.pass_prose(run.end());
                if is_backtick {
                    self.zone = Zone::Inline(run);
                }
                return Ok(());
            }
        }
        self.pass_prose(run.end());
        Ok(())
    }

    fn closes_fence(&self, cx: &Context, opener: Span, run: Span) -> Scan<bool> {
        let source = cx.source;
        let ends_line = matches!(source.peek(source.skip_indent(run.end())?)?, b'\n' | b'<' | END);
        let follows_call = source.trim_end(Span::new(0, run.start())).end() == self.group.end;
        // As in Markdown, a run that is indented four spaces further is the fence's content.
        let indent =
            |run: Span| source.shadow()[..run.start()].iter().rev().take(64).take_while(|&&byte| byte == b' ').count();
        let is_content = !follows_call && source.starts_line(opener.start()) && indent(run) >= indent(opener) + 4;
        Ok(if source.starts_line(run.start()) { ends_line && !is_content } else { follows_call })
    }

    /// Where the content starts, if `run` opens a fence.
    fn fence_content(&self, cx: &Context, run: Span, is_backtick: bool) -> Scan<Option<usize>> {
        let source = cx.source;
        if run.len() < 3 || self.line.has_prose && !is_backtick {
            return Ok(None);
        }
        let after_label = source.skip_indent(source.word(source.skip_indent(run.end())?)?.end())?;
        let first = source.peek(after_label)?;
        if matches!(first, b'\n' | END) {
            // In a sentence, a label after a space is just the sentence's last word.
            let is_sentence =
                self.line.has_prose && source.peek(run.end())? == b' ' && source.skip_indent(run.end())? < after_label;
            return Ok((!is_sentence).then_some(after_label));
        }
        if self.line.has_prose {
            return Ok(None);
        }
        let stop =
            source.skip(after_label, |unit| unit != u16::from(b'\n') && !(is_backtick && unit == u16::from(b'`')))?;
        Ok((source.peek(stop)? != b'`').then_some(if matches!(first, b'<' | b'{' | b'[') { after_label } else { stop }))
    }
}
