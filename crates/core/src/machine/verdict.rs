//! The only owner of calls. The finder reports what it meets, and this accepts, quotes and withdraws.
//!
//! The rule numbers are those of `docs/policy.md`.

use crate::dialect::{Rows, name_index};
use crate::issue::{Code, Issue, Issues};
use crate::read::{Call, Context, Marking, Site, Stand};
use crate::scan::Span;

/// This many repeats of one call, up to a cut, are a stuck model.
pub const STUCK_REPEATS: usize = 3;

/// Where a call stands in the reply as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    /// The reply is only calls, fenced or not.
    Alone,
    /// In the open, and the reply opens or ends with a call.
    Edge,
    /// The same, but the call shares a sentence with prose.
    Sentence,
    /// In the open, and the reply opens and ends with prose.
    Between,
    /// In code or a block quote, beside prose.
    Quotation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fate {
    Runs,
    Retry,
    Quoted,
}

/// Rule 9: where a call stands decides whether it runs.
fn fate(marking: Marking, place: Place) -> Fate {
    match (marking, place) {
        (_, Place::Alone)
        | (Marking::Tokens, Place::Edge | Place::Sentence | Place::Between)
        | (Marking::Marked | Marking::Element, Place::Edge | Place::Sentence)
        | (Marking::Unmarked, Place::Edge) => Fate::Runs,
        (Marking::Marked, Place::Between) => Fate::Retry,
        _ => Fate::Quoted,
    }
}

/// Whether prose that is still to come could make a quotation of the call.
fn may_be_quoted(stand: Stand) -> bool {
    stand.site == Site::Fence || fate(stand.marking, Place::Between) == Fate::Quoted
}

/// A reason to doubt the call at `index`, and so all after it.
#[derive(Debug)]
pub(super) struct Doubt {
    pub index: usize,
    pub issue: Issue,
}

/// The last call in reasoning that has been left behind.
#[derive(Debug)]
struct Draft {
    call: Call,
    /// Only a closing tag directly after it says that it is a draft, and that tag may be a stray one.
    may_be_meant: bool,
}

#[derive(Debug, Default)]
pub(super) struct Verdict {
    /// The first `safe` are whole. Calls follow a broken one only while that may yet be quoted.
    calls: Vec<Call>,
    safe: usize,
    /// The calls before this index can no longer be quoted.
    decided: usize,
    /// The first call since the last prose.
    recent: usize,
    has_prose: bool,
    opens_with_call: bool,
    ends_with_call: bool,
    quoted: Vec<Call>,
    /// Where the calls stand that were taken out of the text, and have turned out to be quoted.
    pub restored: Vec<Span>,
    /// The calls in open reasoning since its last prose.
    held: Vec<Call>,
    draft: Option<Box<Draft>>,
    /// What makes any further call in these dialects unsafe.
    obstacle: Option<(Code, Rows)>,
}

impl Verdict {
    pub fn calls(&self) -> &[Call] {
        &self.calls[..self.safe]
    }

    pub fn broken(&self) -> Option<&Call> {
        self.calls.get(self.safe)
    }

    pub fn held(&self) -> &[Call] {
        &self.held
    }

    pub fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    pub fn has_prose(&self) -> bool {
        self.has_prose
    }

    /// Whether a call may yet turn out to be text, or reasoning to be a call.
    pub fn is_pending(&self) -> bool {
        self.decided < self.calls.len() || !self.held.is_empty()
    }

    fn fate(&self, stand: Stand, is_between: bool) -> Fate {
        let place = match stand.site {
            Site::Code | Site::BlockQuote | Site::Answer => Place::Quotation,
            _ if !self.has_prose => Place::Alone,
            Site::Fence => Place::Quotation,
            _ if is_between => Place::Between,
            Site::Sentence => Place::Sentence,
            Site::Open => Place::Edge,
        };
        fate(stand.marking, place)
    }

    /// Whether a call that stands so would run, were the reply to end with it.
    pub fn may_run(&self, stand: Stand) -> bool {
        self.fate(stand, false) == Fate::Runs
    }

    /// Rule 11: calls come back in order, and none after a broken one.
    pub fn accept(&mut self, cx: &Context, mut calls: Vec<Call>) {
        let Some(first) = calls.first_mut() else { return };
        if let Some(draft) = self.draft.take().filter(|draft| draft.may_be_meant && self.opens_with_call)
            && draft.call.issues.is_safe()
            && !draft.call.is_same(cx.source, first, cx.source)
        {
            self.obstacle = Some((Code::CallOnlyInReasoning, Rows::ALL));
        }
        if let Some((code, _)) = self.obstacle.filter(|(_, rows)| rows.contains(name_index(first.dialect))) {
            first.issues.extend(first.issues.is_safe().then(|| Issue::new(code, first.span)));
        }
        (self.opens_with_call, self.ends_with_call) =
            (!self.has_prose || self.opens_with_call && self.has_calls(), true);
        if self.decided > self.safe {
            return;
        }
        let is_decided = !may_be_quoted(first.stand);
        if self.calls.is_empty() {
            self.calls = calls;
        } else {
            self.calls.append(&mut calls);
        }
        self.safe += self.calls[self.safe..].iter().take_while(|call| call.issues.is_safe()).count();
        if is_decided {
            self.insist();
        }
    }

    /// Rule 9: a quoted call does not run, and is not asked about. A whole one is listed.
    pub fn quote(&mut self, calls: Vec<Call>) {
        for mut call in calls.into_iter().filter(|call| call.issues.is_safe() && !call.has_issue(Code::UnclosedCall)) {
            let site = match call.stand.site {
                Site::Open | Site::Sentence => "prose",
                Site::Fence | Site::Code => "code",
                Site::BlockQuote => "a block quote",
                Site::Answer => "the answer",
            };
            call.issues = Issues::default();
            call.issues.push(Issue::new(Code::QuotedCall, call.span).detail(site));
            self.quoted.push(call);
        }
    }

    /// The text from `at` is going to be read again.
    pub fn forget_from(&mut self, at: usize) {
        self.quoted.truncate(self.quoted.partition_point(|call| call.span.start() < at));
        self.held.clear();
    }

    /// Changes what is known of where the last calls stand, from the offset `start` on.
    pub fn restate(&mut self, start: usize, change: impl Fn(&mut Stand)) {
        let count = self.calls.iter().rev().take_while(|call| call.span.start() >= start).count();
        let first = self.calls.len() - count;
        for call in &mut self.calls[first..] {
            change(&mut call.stand);
        }
        if self.calls.get(first).is_some_and(|call| call.stand.site == Site::Fence) {
            self.decided = self.decided.min(first);
        }
    }

    /// Prose has come, which may make quotations of the calls before it.
    #[inline]
    pub fn prose(&mut self) {
        self.has_prose = true;
        self.draft.take_if(|draft| !draft.may_be_meant);
        if std::mem::take(&mut self.ends_with_call) {
            self.settle(self.recent, false);
            self.recent = self.calls.len();
            if self.opens_with_call {
                self.decided = self.calls.len();
            }
        }
    }

    /// Rule 9: gives the calls from `first` on their fates. One that is quoted before another that is not may be a step
    /// which that one builds on.
    fn settle(&mut self, first: usize, is_between: bool) {
        let first = first.min(self.calls.len());
        let fate = |call: &Call| self.fate(call.stand, is_between);
        let quoted = self.calls[first..].iter().rev().take_while(|call| fate(call) == Fate::Quoted).count();
        let kept = self.calls.len() - quoted;
        let doubtful = (first..kept.min(self.safe)).find(|&index| fate(&self.calls[index]) != Fate::Runs);
        let quoted = self.calls.split_off(kept);
        (self.safe, self.decided) = (self.safe.min(kept), self.decided.min(kept));
        self.restored.extend(quoted.iter().map(|call| call.stand.extent));
        self.quote(quoted);
        if let Some(index) = doubtful {
            let is_fenced = self.calls[index].stand.site == Site::Fence;
            self.refuse(index, if is_fenced { Code::FencedCallBeforeCall } else { Code::CallBetweenProse });
        }
    }

    /// Rules 3 and 12: a call is not safe after all, so neither are those after it. They may still be quoted.
    pub fn withdraw(&mut self, doubt: Option<Doubt>) {
        let Some(Doubt { index, issue }) = doubt.filter(|doubt| doubt.index < self.safe) else { return };
        for call in &mut self.calls[index..self.safe] {
            call.issues.push(issue.clone());
        }
        self.safe = index;
    }

    /// No call so far can be quoted any more. A broken one was meant, whatever follows.
    fn insist(&mut self) {
        self.calls.truncate(self.safe + 1);
        self.decided = self.calls.len();
        if let Some(broken) = self.calls.get_mut(self.safe) {
            broken.stand = Stand::default();
        }
    }

    fn refuse(&mut self, index: usize, code: Code) {
        let issue = Issue::new(code, self.calls[index].span);
        self.withdraw(Some(Doubt { index, issue }));
        self.insist();
    }

    /// Rule 10: calls in reasoning wait for what follows them.
    pub fn hold(&mut self, mut calls: Vec<Call>) {
        self.held.append(&mut calls);
    }

    /// Rule 10: the reasoning goes on after the held calls, or closes, so they were drafts.
    pub fn keep_draft(&mut self) {
        if let Some(call) = self.held.pop() {
            self.draft = Some(Box::new(Draft { call, may_be_meant: false }));
            self.held.clear();
        }
    }

    /// Rule 10: a closing tag with no opener shows that all before it was reasoning.
    pub fn drop_drafts(&mut self, may_be_stray: bool) {
        self.calls.truncate(self.safe + 1);
        let last =
            self.calls.pop().map(|call| Box::new(Draft { call, may_be_meant: may_be_stray && self.ends_with_call }));
        *self = Self { draft: last.or(self.draft.take()), opens_with_call: !self.has_prose, ..Self::default() };
    }

    /// Rule 11: a made-up result ends the reply, and the calls before it stand.
    pub fn made_up_result(&mut self, marker: Span) {
        if let Some(last) = self.calls[..self.safe].last_mut() {
            last.issues.push(Issue::new(Code::MadeUpResult, marker));
            last.closed = true;
        }
    }

    /// Rule 11: no call stands that answers a made-up turn, or follows a final answer.
    pub fn refuse_further(&mut self, code: Code, rows: Rows) {
        self.obstacle.get_or_insert((code, rows));
    }

    /// Rule 10: the calls that end unclosed reasoning are meant. An earlier one may be a draft or a first step, unless
    /// it is the very call that ends the reply.
    pub fn settle_reasoning(&mut self, cx: &Context) {
        let mut doubt = cx.is_cut().then_some(Code::CutOff);
        if let Some(Draft { call: draft, .. }) = self.draft.take().map(|draft| *draft) {
            let is_final = |call: &Call| draft.issues.is_safe() && call.is_same(cx.source, &draft, cx.source);
            if !self.held.first().is_some_and(is_final) {
                (doubt, self.held) = (doubt.or(Some(Code::UnclosedReasoning)), vec![draft]);
            }
        }
        let mut calls = std::mem::take(&mut self.held);
        if let Some(first) = calls.first_mut().filter(|first| first.issues.is_safe()) {
            first.issues.extend(doubt.map(|code| Issue::new(code, first.span)));
        }
        self.accept(cx, calls);
    }

    /// Rule 9, once it is known how the reply ends.
    #[inline]
    pub fn settle_places(&mut self) {
        if self.has_calls() && !self.opens_with_call && !self.ends_with_call {
            self.settle(0, true);
        }
        // Models fence a file write, then say in the open that the task is done.
        if let Some(fenced) = self.quoted.iter().find(|call| call.stand.site == Site::Fence).map(|call| call.span) {
            let index = self.calls.partition_point(|call| call.span.start() < fenced.start());
            self.withdraw(Some(Doubt { index, issue: Issue::new(Code::FencedCallBeforeCall, fenced) }));
        }
    }

    /// Rule 1: nothing is completed in a reply that was cut, and a call that is repeated up to the cut was not meant.
    pub fn cut(&mut self, cx: &Context) {
        let Some(last) = self.calls().last() else { return };
        let repeats = self.calls().iter().rev().take_while(|call| call.is_same(cx.source, last, cx.source)).count();
        let goes_on_otherwise = self.broken().is_some_and(|call| call.tool.is_some() && call.tool != last.tool);
        if repeats >= STUCK_REPEATS && !goes_on_otherwise {
            self.refuse(self.safe - repeats, Code::RepeatedCall);
        } else if self.broken().is_none() && (!last.closed || last.has_issue(Code::JsonUnclosed)) {
            self.refuse(self.safe - 1, Code::CutOff);
        }
    }

    /// Rule 1: prose that the cut took might have made quotations of the calls from the offset `start` on.
    pub fn cut_in_code(&mut self, start: usize) {
        let index = self.calls().partition_point(|call| call.span.start() < start);
        if index < self.safe {
            self.refuse(index, Code::CutOff);
        }
    }

    /// Rule 10: a turn whose only call is in its reasoning would end empty.
    pub fn refuse_empty_answer(&mut self) {
        if let Some(mut draft) = self.draft.take().filter(|_| !self.has_calls()) {
            draft.call.issues.push(Issue::new(Code::CallOnlyInReasoning, draft.call.span));
            self.calls.push(draft.call);
        }
    }

    /// The calls that run, the broken one after them, and the quoted ones.
    pub fn into_calls(mut self) -> (Vec<Call>, Option<Call>, Vec<Call>) {
        let broken = self.calls.drain(self.safe..).next();
        self.quoted.sort_by_cached_key(|call| call.span.start());
        (self.calls, broken, self.quoted)
    }
}
