//! Markdown's fences and inline code, as models write them.

use super::{Finder, Zone};
use crate::dialect::Role;
use crate::machine::Stops;
use crate::machine::sign::is_call_language;
use crate::read::{Context, Marking, Site};
use crate::scan::{END, Scan, Source, Span};

#[derive(Clone, Copy, Debug)]
pub(super) struct Fence {
    /// The backticks or tildes that opened it.
    pub run: Span,
    label: Span,
    pub is_empty: bool,
    /// It has held only calls so far, and stands where they may run. Its text is held meanwhile.
    pub may_run: bool,
    /// It holds the opener of reasoning.
    pub quotes_reasoning: bool,
}

impl Fence {
    /// Whether what looks like a call is just the fence's language: `<Task>Buy milk</Task>` in JSX.
    pub fn takes_for_code(self, cx: &Context, marking: Marking, is_whole: bool) -> bool {
        (marking == Marking::Element || marking == Marking::Formless && !is_whole)
            && !is_call_language(cx.source, self.label)
    }
}

impl Finder {
    /// Inline code with no markup in it is passed over as any word is.
    pub(super) fn backtick(&mut self, cx: &Context, stops: &Stops) -> Scan<()> {
        let next = if self.in_open() { stops.next(cx.source, cx.markers, self.at + 1) } else { self.at };
        if next > self.at + 1 && matches!(cx.source.shadow()[next..], [b'`', after, ..] if after != b'`') {
            self.pass_prose(next + 1);
            return Ok(());
        }
        self.code_delimiter(cx)
    }

    /// Deals with the run of backticks or tildes at the cursor.
    pub(super) fn code_delimiter(&mut self, cx: &Context) -> Scan<()> {
        let source = cx.source;
        let sign = source.unit(self.at)?;
        let run = Span::new(self.at, source.skip(self.at, |unit| unit == sign)?);
        let is_backtick = sign == u16::from(b'`');
        match (self.zone, self.fence) {
            (Zone::Inline(ticks), _) if is_backtick && ticks.len() == run.len() => {
                (self.zone, self.fork) = (Zone::Prose, None);
            }
            (Zone::Inline(_), _) => self.fork_here(),
            (Zone::Prose, Some(fence)) if closes_fence(source, fence.run, run, self.calls.end())? => {
                self.at = run.end();
                self.close_fence(run.end());
                return Ok(());
            }
            // A fence that is a dialect's wrapper may be longer than the row spells it.
            (Zone::Prose, None) if run.len() > 3 && cx.place(run.end() - 3)?.opens(Role::Wrapper) => {
                self.output.omit(Span::new(run.start(), run.end() - 3));
                self.at = run.end() - 3;
                return Ok(());
            }
            (Zone::Prose, None) => {
                if let Some(content) = fence_content(source, run, self.line.has_prose, self.starts_reply())? {
                    self.open_fence(cx, run, content);
                    return Ok(());
                }
                self.pass_prose(run.end());
                self.zone = if is_backtick { Zone::Inline(run) } else { Zone::Prose };
            }
            _ => {}
        }
        self.pass_prose(run.end());
        Ok(())
    }

    fn open_fence(&mut self, cx: &Context, run: Span, content: usize) {
        let may_run = (!self.verdict.has_prose() || cx.options.runs_fences) && self.line.quotation.is_none();
        if may_run {
            self.output.hold(run.start());
        }
        self.signs.look(cx, run.start());
        let label = cx.source.trim(Span::new(run.end(), content));
        self.fence = Some(Fence { run, label, is_empty: true, may_run, quotes_reasoning: false });
        self.end_line(content);
    }

    /// The fence around the cursor holds more than calls, so all of it is text.
    pub(super) fn make_sample(&mut self) {
        let Some(fence) = self.fence.as_mut().filter(|fence| fence.may_run) else { return };
        fence.may_run = false;
        let extent = Span::new(fence.run.start(), self.at);
        self.verdict.restate(extent.start(), |stand| (stand.site, stand.extent) = (Site::Fence, extent));
        self.verdict.prose();
        self.verdict.restored.push(extent);
    }

    /// The open fence, if there is one, ends at `end`. With calls that may run, it is no text.
    #[inline]
    pub(super) fn close_fence(&mut self, end: usize) {
        let Some(fence) = self.fence else { return };
        let extent = Span::new(fence.run.start(), end);
        if fence.may_run && self.verdict.has_calls() && self.calls.start() > extent.start() {
            self.verdict.restate(extent.start(), |stand| stand.extent = extent);
            self.output.erase(extent);
            self.fenced_calls = Some(extent);
        } else if !fence.is_empty || fence.quotes_reasoning {
            self.make_sample();
        }
        (self.fence, self.fork, self.line.first_call) = (None, None, None);
    }
}

/// Where the content starts, if the `run` of backticks or tildes opens a fence.
fn fence_content(source: &Source, run: Span, in_sentence: bool, starts_reply: bool) -> Scan<Option<usize>> {
    let is_backtick = source.shadow()[run.start()] == b'`';
    if run.len() < 3 || in_sentence && !is_backtick {
        return Ok(None);
    }
    let label_start = source.skip_indent(run.end())?;
    let label_end = source.word(label_start)?.end();
    let after_label = source.skip_indent(label_end)?;
    let first = source.peek(after_label)?;
    if matches!(first, b'\n' | END) {
        // In a sentence, a label after a space is just the sentence's last word.
        let is_last_word = in_sentence && label_start > run.end() && label_start < after_label;
        return Ok((!is_last_word).then_some(after_label));
    }
    if in_sentence {
        return Ok(None);
    }
    let stop =
        source.skip(after_label, |unit| unit != u16::from(b'\n') && !(is_backtick && unit == u16::from(b'`')))?;
    // A fence on one line is inline code, unless it is where the reply starts.
    Ok(match first {
        _ if source.peek(stop)? == b'`' && !starts_reply => None,
        b'<' | b'{' | b'[' => Some(after_label),
        _ if source.peek(stop)? == b'`' => None,
        _ => Some(stop),
    })
}

/// Whether `run` closes the fence that `opener` opened. `call_end` is where the last call ended.
fn closes_fence(source: &Source, opener: Span, run: Span, call_end: usize) -> Scan<bool> {
    if source.unit(opener.start())? != source.unit(run.start())? || run.len() < opener.len() {
        return Ok(false);
    }
    let ends_line = matches!(source.peek(source.skip_indent(run.end())?)?, b'\n' | b'<' | END);
    let follows_call = source.trim_end(Span::new(0, run.start())).end() == call_end;
    if !source.starts_line(run.start()) {
        let is_near = run.start() - opener.end() < 1024;
        return Ok(follows_call || is_near && source.is_one_line(Span::new(opener.end(), run.start())));
    }
    // As in Markdown, a run that is indented four spaces further is the fence's content.
    let indent =
        |run: Span| source.shadow()[..run.start()].iter().rev().take(64).take_while(|&&byte| byte == b' ').count();
    Ok(ends_line && (follows_call || !source.starts_line(opener.start()) || indent(run) < indent(opener) + 4))
}
