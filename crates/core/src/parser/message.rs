//! A reply as a provider gives it: text, reasoning and native tool calls.
//!
//! Each part is read as a reply of its own, with offsets of its own. `lib/parser/message.ts` frames the parts and
//! joins their results.

use std::collections::HashSet;

use super::arguments::{Cut, fingerprint, read_arguments};
use super::repair::repair_as;
use super::{Call, Finish, Parser, Reply, Transcript};
use crate::issue::{Code, Issue, Issues};
use crate::machine::STUCK_REPEATS;
use crate::scan::{Buffer, Source, Span, Text};
use crate::tape::Tape;

/// Reading stops after this many broken native calls. One is enough for a retry; the rest only add to the guidance.
const MAX_BROKEN_CALLS: usize = 8;

/// One entry of `toolCalls`. It holds several calls when a server has joined their arguments.
struct NativeCall {
    arguments: Buffer,
    reply: Reply,
}

impl Parser {
    /// `framed` holds each part after its length and a colon: the text, the reasoning, then each native call's name
    /// and arguments, as in `2:Hi0:2:ls2:{}`. `=` in place of the colon marks arguments that came as an object.
    ///
    /// Writes the reply of the text, the repaired text if `repairs`, the reply of the reasoning, and then the count
    /// and the replies of the native calls.
    pub fn transcribe_message(&self, framed: &Source, finish: Finish, repairs: bool, tape: &mut Tape) {
        let mut parts = Parts(framed.units(framed.all()));
        let [text, reasoning] = [(); 2].map(|()| Buffer::new(parts.next().unwrap_or_default().0));
        let (text, reasoning) = (text.source(), reasoning.source());
        let natives = self.native_calls(parts, finish == Finish::Cut);

        // Native calls come after the text, so a cut is in them.
        let finish = if natives.is_empty() || finish == Finish::Stop { finish } else { Finish::Unknown };
        let in_reasoning = self.options.start_with_reasoning && natives.is_empty() && reasoning.is_empty();
        let read = |text: &Source| self.parse_part(text, finish, in_reasoning);
        let mut answer = read(&text);
        let mut draft = Reply::default();
        if !natives.is_empty() {
            self.drop_twins(&text, &mut answer, &natives);
        } else if is_empty(&text, &answer) {
            draft.broken = self.last_draft(&reasoning);
        }

        Transcript::default().reply(tape, self, &text, &answer);
        if repairs {
            let repaired = repair_as(self, &text, &answer, read);
            tape.flag(repaired.is_some());
            tape.copy(&repaired.unwrap_or_default());
        }
        Transcript::default().reply(tape, self, &reasoning, &draft);
        tape.int(natives.len());
        let mut listed = 0;
        for NativeCall { arguments, reply } in &natives {
            // The issues that cause a retry are listed however many came before.
            let earlier_issues = if reply.broken.is_some() { 0 } else { listed };
            Transcript::of_native_call(earlier_issues).reply(tape, self, &arguments.source(), reply);
            listed += reply.calls.iter().map(|call| call.issues.list().len()).sum::<usize>();
        }
    }

    /// The common case of [`Self::transcribe_message`], without its framing: the arguments of one call to `tool`, in
    /// a reply that was not cut. Writes whether they are one call with no issue and, if so, the typed arguments.
    pub fn transcribe_arguments(&self, source: &Source, tool: usize, tape: &mut Tape) {
        let reply = read_arguments(self, source, Some(tool), Issues::default(), Cut::No);
        match (reply.calls.as_slice(), &reply.broken) {
            ([call], None) if call.issues.list().is_empty() => {
                tape.flag(true);
                tape.span(call.span);
                super::transcript::arguments(tape, self.tools.get(tool), source, &call.arguments);
            }
            _ => tape.flag(false),
        }
    }

    fn native_calls(&self, mut parts: Parts, is_cut: bool) -> Vec<NativeCall> {
        let (mut natives, mut broken) = (Vec::new(), 0);
        while let (true, Some((name, _)), Some((arguments, was_object))) =
            (broken < MAX_BROKEN_CALLS, parts.next(), parts.next())
        {
            let cut = match (is_cut, was_object && parts.0.is_empty()) {
                (false, _) => Cut::No,
                (true, false) => Cut::Visible,
                (true, true) => Cut::Hidden,
            };
            let arguments = Buffer::new(arguments);
            let reply = self.native_call(name, &arguments.source(), cut);
            broken += usize::from(reply.broken.is_some());
            natives.push(NativeCall { arguments, reply });
        }
        if is_cut {
            refuse_repeats(&mut natives);
        }
        natives
    }

    fn native_call(&self, name: &[u16], source: &Source, cut: Cut) -> Reply {
        let cx = self.context(source, Finish::Unknown);
        let unlisted = (self.options.unlisted_tools && !name.is_empty()).then(|| self.tools.unlisted());
        let tool = cx.find_tool(name).or_else(|| cx.find_tool(without_tokens(name))).or(unlisted);
        let (name, mut issues) = (Text::from(name), Issues::default());
        cx.check_name(tool, &name, Span::default(), &mut issues);
        let mut reply = read_arguments(self, source, tool, issues, cut);
        for call in reply.calls.iter_mut().chain(&mut reply.broken) {
            call.written_name = name.clone();
        }
        reply
    }

    /// A call in the text that equals a native one runs once, as the native one. Any other is a retry.
    fn drop_twins(&self, text: &Source, answer: &mut Reply, natives: &[NativeCall]) {
        let is_draft = |call: &Call| call.issues.list().iter().any(|issue| issue.code == Code::CallOnlyInReasoning);
        let broken = answer.broken.take().filter(|call| !is_draft(call));
        let calls = std::mem::take(&mut answer.calls);
        if calls.is_empty() && broken.is_none() {
            return;
        }
        let identity =
            |source: &Source, call: &Call| (call.name(&self.tools, source).to_vec(), fingerprint(source, call));
        let mut known = HashSet::new();
        for NativeCall { arguments, reply } in natives {
            known.extend(reply.calls.iter().map(|call| identity(&arguments.source(), call)));
        }
        let is_twin = |call: &Call| known.contains(&identity(text, call));
        // No call after a broken one is reported, so a broken twin could hide another.
        let is_last = |call: &Call| {
            let rest = Buffer::new(text.units(Span::new(call.span.end(), text.len())));
            let reply = self.parse_after_reasoning(&rest.source(), Finish::Unknown);
            reply.calls.is_empty() && reply.broken.is_none()
        };
        let other = calls.into_iter().find(|call| !is_twin(call));
        answer.broken = other.or(broken.filter(|call| !(is_twin(call) && is_last(call)))).map(|mut call| {
            call.issues.push(Issue::new(Code::CallBesideNative, call.span));
            call
        });
    }

    /// The last call in closed reasoning, as the reason to ask again.
    fn last_draft(&self, reasoning: &Source) -> Option<Call> {
        let mut reply = self.parse_after_reasoning(reasoning, Finish::Unknown);
        let mut call =
            reply.broken.filter(|call| call.tool.is_some()).or_else(|| reply.calls.pop().or(reply.quoted.pop()))?;
        call.issues.push(Issue::new(Code::CallOnlyInReasoning, call.span));
        Some(call)
    }
}

/// The parts of a framed message that are still to read.
struct Parts<'a>(&'a [u16]);

impl<'a> Iterator for Parts<'a> {
    /// A part, and whether it came as an object.
    type Item = (&'a [u16], bool);

    fn next(&mut self) -> Option<Self::Item> {
        let (mut length, mut rest) = (0_usize, self.0);
        while let [digit @ 0x30..=0x39, after @ ..] = rest {
            (length, rest) = (length.checked_mul(10)?.checked_add(usize::from(digit - 0x30))?, after);
        }
        let (&mark, rest) = rest.split_first()?;
        let (part, rest) = rest.split_at_checked(length)?;
        self.0 = rest;
        Some((part, mark == u16::from(b'=')))
    }
}

fn is_empty(text: &Source, answer: &Reply) -> bool {
    answer.calls.is_empty() && answer.broken.is_none() && answer.text.iter().all(|&piece| text.trim(piece).is_empty())
}

/// `read_file<|channel|>commentary` names `read_file`. A tail that could hold arguments is not cut off.
fn without_tokens(name: &[u16]) -> &[u16] {
    const BARS: [u16; 2] = [0x7C, 0xFF5C];
    let token = name.windows(2).position(|pair| pair[0] == u16::from(b'<') && BARS.contains(&pair[1]));
    let (mut head, tail) = name.split_at(token.unwrap_or(name.len()));
    if tail.iter().any(|&unit| u8::try_from(unit).is_ok_and(|byte| b"{([=:\"'".contains(&byte))) {
        return name;
    }
    while let [0x09..=0x20, rest @ ..] | [rest @ .., 0x09..=0x20] = head {
        head = rest;
    }
    head
}

/// None of the repeats of a stuck model runs.
fn refuse_repeats(natives: &mut [NativeCall]) {
    let whole = natives.len() - usize::from(natives.last().is_some_and(|last| last.reply.broken.is_some()));
    let Some(last) = natives[..whole].last() else { return };
    let is_repeat = |native: &&NativeCall| match (native.reply.calls.as_slice(), last.reply.calls.as_slice()) {
        ([a], [b]) => {
            a.tool == b.tool && a.has_arguments(&native.arguments.source(), &b.arguments, &last.arguments.source())
        }
        _ => false,
    };
    let repeats = natives[..whole].iter().rev().take_while(is_repeat).count();
    if repeats >= STUCK_REPEATS {
        let reply = &mut natives[whole - repeats].reply;
        reply.broken = reply.calls.pop().map(|mut call| {
            call.issues.push(Issue::new(Code::RepeatedCall, call.span));
            call
        });
    }
}
