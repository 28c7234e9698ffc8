//! A reply as a provider gives it: text, reasoning and native tool calls.
//!
//! Each part is read as a reply of its own, with offsets of its own. `lib/parser/message.ts` frames the parts and
//! joins their results.

use std::collections::HashSet;

use super::arguments::{ArgumentsReader, relocate, reply_of};
use super::repair::repair_as;
use super::{Call, Finish, Parser, Reply, Transcript};
use crate::issue::{Code, Issue, Issues};
use crate::machine::STUCK_REPEATS;
use crate::read::Marking;
use crate::read::json::envelope::{Envelope, items};
use crate::scan::json::{Grammar, read_json};
use crate::scan::{Buffer, Source, Span, Text, Value, utf16};
use crate::schema::canonical;
use crate::tape::Tape;
use crate::vocabulary::PARALLEL_NAMES;

/// Reading stops after this many broken native calls. One is enough for a retry; the rest only add to the guidance.
const MAX_BROKEN_CALLS: usize = 8;

/// One entry of `toolCalls`. It holds several calls when a server has joined their arguments.
struct NativeCall {
    arguments: Buffer,
    reply: Reply,
    /// Its one call is `arguments` as they stand.
    is_exact: bool,
}

impl Parser {
    /// `framed` holds each part after its length and a colon: the text, the reasoning, then each native call's name
    /// and arguments, as in `2:Hi0:2:ls2:{}`. In place of the colon, `+` marks the name of a call that came in pieces,
    /// and `=` arguments whose text the caller passes on.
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
        for NativeCall { arguments, reply, is_exact } in &natives {
            // The issues that cause a retry are listed however many came before.
            let earlier_issues = if reply.broken.is_some() { 0 } else { listed };
            Transcript::of_native_call(earlier_issues).reply(tape, self, &arguments.source(), reply);
            tape.flag(*is_exact);
            listed += reply.calls.iter().map(|call| call.issues.list().len()).sum::<usize>();
        }
    }

    /// The common case of [`Self::transcribe_message`], without its framing: the arguments of one call to `tool`, in
    /// a reply that was not cut. Writes whether they fit as they stand and, if so, the arguments.
    pub fn transcribe_arguments(&self, source: &Source, tool: usize, tape: &mut Tape) {
        let mut reader =
            ArgumentsReader { cx: self.context(source, Finish::Unknown), tool: Some(tool), issues: Issues::default() };
        match reader.exact(source.trim(source.all()), false) {
            Some(call) if call.issues.list().is_empty() => {
                tape.flag(true);
                tape.span(call.span);
                super::transcript::arguments(tape, self.tools.get(tool), source, &call.arguments);
            }
            _ => tape.flag(false),
        }
    }

    fn native_calls(&self, mut parts: Parts, is_cut: bool) -> Vec<NativeCall> {
        let (mut natives, mut broken) = (Vec::new(), 0);
        while let (true, Some((name, name_mark)), Some((arguments, mark))) =
            (broken < MAX_BROKEN_CALLS, parts.next(), parts.next())
        {
            let arguments = Buffer::new(arguments);
            let source = arguments.source();
            // Only the last call can be the cut one.
            let cx = self.context(&source, if is_cut && parts.0.is_empty() { Finish::Cut } else { Finish::Unknown });
            let mut issues = Issues::default();
            issues.extend((name_mark == u16::from(b'+')).then(|| Issue::new(Code::JsonJoined, source.all())));
            let reader = ArgumentsReader { cx, tool: None, issues };
            let (reply, is_exact) = match self.parallel_calls(&reader, name) {
                Some(reply) => (reply, false),
                None => self.native_call(reader, name, source.trim(source.all()), mark == u16::from(b'=')),
            };
            broken += usize::from(reply.broken.is_some());
            natives.push(NativeCall { arguments, reply, is_exact });
        }
        if is_cut {
            refuse_repeats(&mut natives);
        }
        natives
    }

    /// The call whose arguments are at `span`, and whether it is those as they stand.
    fn native_call(&self, mut reader: ArgumentsReader, name: &[u16], span: Span, keeps_digits: bool) -> (Reply, bool) {
        let cx = reader.cx;
        let known = cx.find_tool(name).or_else(|| cx.find_tool(without_tokens(name)));
        let has_no_arguments = matches!(cx.source.bytes(span), b"" | b"{}" | b"null") && !cx.is_cut();
        if let Some(call) = (known.is_none() && has_no_arguments).then(|| self.call_in_name(name, span)).flatten() {
            return (reply_of(call), false);
        }
        reader.tool = known.or((self.options.unlisted_tools && !name.is_empty()).then(|| self.tools.unlisted()));
        let name = Text::from(name);
        cx.check_name(reader.tool, &name, Span::default(), &mut reader.issues);
        let (mut reply, is_exact) = match reader.exact(span, keeps_digits) {
            Some(call) => (reply_of(call), true),
            None => (reader.read(span, 0), false),
        };
        for call in reply.calls.iter_mut().chain(&mut reply.broken) {
            call.written_name = name.clone();
        }
        (reply, is_exact)
    }

    /// `read<arg_key>path</arg_key>…` or `read(path="a")`: the server took all that stood in the wrapper for the name.
    fn call_in_name(&self, name: &[u16], span: Span) -> Option<Call> {
        // With no closer added, a name that ends inside a value stays unfinished.
        let buffer = Buffer::new(&[&utf16("<tool_call>"), name].concat());
        let source = buffer.source();
        let mut reply = self.parse_after_reasoning(&source, Finish::Unknown);
        let mut call = reply.calls.pop().filter(|_| is_empty(&source, &reply))?;
        call.written_name = call.written_name.units(&source).into();
        call.issues = Issues::default();
        call.issues.push(Issue::new(Code::CallInName, span));
        relocate(&mut call, &source, span);
        Some(call)
    }

    /// The calls in `multi_tool_use.parallel`, a wrapper that `OpenAI`'s models write and that is no tool.
    fn parallel_calls(&self, reader: &ArgumentsReader, name: &[u16]) -> Option<Reply> {
        let cx = reader.cx;
        PARALLEL_NAMES
            .iter()
            .find(|word| word.encode_utf16().eq(name.iter().copied()) && cx.find_tool(name).is_none())?;
        let value = read_json(cx.source, cx.source.all(), Grammar::Strict, self.options.max_depth)?;
        let (items, 2) = items(cx.source, &value) else { return None };
        let mut reply = Reply::default();
        for item in items {
            let envelope = Envelope::of(&cx, item);
            let (Some((name, _)), Value::Object(_, span), []) =
                (envelope.name, &envelope.arguments?.value, &envelope.extras[..])
            else {
                return None;
            };
            let mut issues = Issues::default();
            issues.push(Issue::new(Code::ExtraEnvelope, *span).detail("tool_uses"));
            let (found, _) =
                self.native_call(ArgumentsReader { cx, tool: None, issues }, name.units(cx.source), *span, false);
            if found.broken.is_some() {
                return Some(found);
            }
            reply.calls.extend(found.calls);
        }
        Some(reply).filter(|reply| !reply.calls.is_empty())
    }

    /// A call in the text that equals a native one runs once, as the native one. A different one is a retry. Any other
    /// markup is what the server left of its own calls, and stays in the text.
    fn drop_twins(&self, text: &Source, answer: &mut Reply, natives: &[NativeCall]) {
        let (calls, broken) = (std::mem::take(&mut answer.calls), answer.broken.take());
        if calls.is_empty() && broken.is_none() && answer.quoted.is_empty() {
            return;
        }
        let identity = |source: &Source, call: &Call| {
            (call.tool, canonical(source, &Value::Object(call.arguments.clone(), call.span)))
        };
        let mut known = HashSet::new();
        for NativeCall { arguments, reply, .. } in natives {
            known.extend(reply.calls.iter().map(|call| identity(&arguments.source(), call)));
        }
        let is_other = |source: &Source, call: &Call| !known.contains(&identity(source, call));
        answer.quoted.retain(|call| is_other(text, call));
        let is_marked = |call: &Call| call.stand.marking < Marking::Unmarked;
        let is_other_tool = |call: &Call| {
            call.tool.is_some()
                && is_marked(call)
                && known.iter().all(|(tool, _)| *tool != call.tool)
                && !call.issues.list().iter().any(|issue| issue.code.is_doubt())
        };
        // No call after a broken one is reported, so it could hide another.
        let hides_other = |call: &Call| {
            let rest = Buffer::new(text.units(Span::new(call.span.end(), text.len())));
            let reply = self.parse_after_reasoning(&rest.source(), Finish::Unknown);
            reply.calls.iter().any(|call| is_other(&rest.source(), call))
        };
        let (marked, unmarked): (Vec<_>, Vec<_>) =
            calls.into_iter().filter(|call| is_other(text, call)).partition(is_marked);
        let (mut other, mut text_from) =
            (marked.into_iter().next(), unmarked.first().map(|call| call.stand.extent.start()));
        match broken.filter(|call| other.is_none() && !call.has_issue(Code::CallOnlyInReasoning)) {
            Some(call) if is_other_tool(&call) || hides_other(&call) => other = Some(call),
            Some(call) if is_other(text, &call) => text_from = text_from.or(Some(call.span.start())),
            _ => {}
        }
        if let Some(start) = text_from {
            answer.text.retain(|piece| piece.start() < start);
            answer.text.push(Span::new(answer.text.last().map_or(start, |last| last.end().max(start)), text.len()));
        }
        for mut call in unmarked {
            call.issues.push(Issue::new(Code::QuotedCall, call.span).detail("the text beside native calls"));
            answer.quoted.push(call);
        }
        answer.broken = other.map(|call| blamed(call, Code::CallBesideNative));
    }

    /// The last call in closed reasoning, as the reason to ask again.
    fn last_draft(&self, reasoning: &Source) -> Option<Call> {
        let mut reply = self.parse_after_reasoning(reasoning, Finish::Unknown);
        let call =
            reply.broken.filter(|call| call.tool.is_some()).or_else(|| reply.calls.pop().or(reply.quoted.pop()))?;
        Some(blamed(call, Code::CallOnlyInReasoning))
    }
}

/// The parts of a framed message that are still to read.
struct Parts<'a>(&'a [u16]);

impl<'a> Iterator for Parts<'a> {
    /// A part, and its mark.
    type Item = (&'a [u16], u16);

    fn next(&mut self) -> Option<Self::Item> {
        let (mut length, mut rest) = (0_usize, self.0);
        while let [digit @ 0x30..=0x39, after @ ..] = rest {
            (length, rest) = (length.checked_mul(10)?.checked_add(usize::from(digit - 0x30))?, after);
        }
        let (&mark, rest) = rest.split_first()?;
        let (part, rest) = rest.split_at_checked(length)?;
        self.0 = rest;
        Some((part, mark))
    }
}

fn blamed(mut call: Call, code: Code) -> Call {
    call.issues.push(Issue::new(code, call.span));
    call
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
    let [.., sample, last] = &*natives else { return };
    let is_repeat = |native: &&NativeCall| {
        let tool =
            |native: &NativeCall| native.reply.calls.first().or(native.reply.broken.as_ref()).map(|call| call.tool);
        let (a, b) = (native.arguments.source(), sample.arguments.source());
        tool(native) == tool(sample) && a.units(a.all()) == b.units(b.all())
    };
    let whole = natives.len() - 1;
    let repeats = natives[..whole].iter().rev().take_while(is_repeat).count();
    if repeats + usize::from(is_repeat(&last)) >= STUCK_REPEATS
        && let Some(call) = natives[whole - repeats].reply.calls.pop()
    {
        natives[whole - repeats].reply = reply_of(blamed(call, Code::RepeatedCall));
    }
}
