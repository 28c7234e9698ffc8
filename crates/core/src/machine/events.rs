//! The events of a stream. They follow the verdict, for display: nothing here changes the result.

use super::group::{Group, Phase, Setting};
use super::verdict::Verdict;
use crate::read::{Call, Context, JsonWalk, Preview, Site, Step};
use crate::scan::json::JsonReader;
use crate::scan::{Span, Value};
use crate::schema::Argument;

/// Each costs an event, and nobody watches more than this many go by.
const MAX_NESTED_STRINGS: usize = 10_000;

#[derive(Debug)]
pub enum Event {
    Text(Span),
    Reasoning(Span),
    CallStart {
        index: usize,
        name: Vec<u16>,
    },
    ArgumentDelta {
        index: usize,
        name: Vec<u16>,
        /// Where the string stands inside the argument.
        path: Vec<Step>,
        text: Vec<u16>,
    },
    CallEnd {
        index: usize,
    },
    /// With the call that is at fault, unless this one was only a draft, an example or after a broken one.
    CallAbort {
        index: usize,
        cause: Option<Box<Call>>,
    },
}

/// What has been previewed of the last call that started.
#[derive(Debug, Default)]
struct Previewed {
    /// The arguments before the last.
    earlier: Vec<Vec<u16>>,
    /// The last string: its argument, its place in that, and its text that has been sent.
    argument: Vec<u16>,
    path: Vec<Step>,
    sent: Vec<u16>,
    is_whole: bool,
    json: JsonWalk,
}

#[derive(Debug, Default)]
pub(super) struct Events {
    pub queue: Vec<Event>,
    /// The tool of each call that has started and is not withdrawn.
    tools: Vec<usize>,
    ended: usize,
    /// How many strings inside lists and objects have been previewed.
    nested_strings: usize,
    previewed: Previewed,
}

/// Text that ends in half a surrogate pair waits for the other half.
pub fn whole_characters(text: &[u16]) -> &[u16] {
    if matches!(text.last(), Some(0xD800..=0xDBFF)) { &text[..text.len() - 1] } else { text }
}

impl Events {
    /// Tells what the last step has changed.
    pub fn follow(&mut self, cx: &Context, verdict: &Verdict, group: Option<&mut Group>) {
        let Some(group) = group else {
            self.abort(verdict.calls().len(), verdict.broken());
            // A fenced call may be quoted yet and, in a cut reply, an unclosed one withdrawn.
            let is_over = |call: &&Call| call.stand.site != Site::Fence && (call.closed || !cx.is_cut());
            while let Some(call) = verdict.calls().get(self.ended).filter(is_over) {
                self.end(cx, self.ended, call);
            }
            return;
        };
        let first = std::mem::replace(&mut group.shown, group.calls.len());
        for (index, call) in
            (verdict.calls().len()..).zip(&group.calls).skip(first).filter(|_| is_shown(verdict, group))
        {
            let Some(tool) = call.tool.filter(|_| cx.options.reads(call.dialect, call.markup.as_deref())) else {
                continue;
            };
            self.start(cx, index, tool, call.written_name.units(cx.source));
            if !call.issues.is_safe() {
                self.abort(index, Some(call));
            } else if group.setting == Setting::Open && (call.closed || !cx.is_cut()) {
                self.end(cx, index, call);
            }
        }
    }

    /// Shows what has been read so far of the call that is being written.
    pub fn preview(&mut self, cx: &Context, verdict: &Verdict, group: &mut Group) {
        let (is_shown, index) =
            (is_shown(verdict, group) && !group.is_broken(), verdict.calls().len() + group.calls.len());
        if let (true, Phase::Reading(reader)) = (is_shown, &mut group.phase) {
            reader.preview(cx, &mut Previewer { events: self, cx, index });
        }
    }

    pub fn finish(&mut self, cx: &Context, verdict: &Verdict) {
        verdict.calls().iter().enumerate().skip(self.ended).for_each(|(index, call)| self.end(cx, index, call));
        self.abort(verdict.calls().len(), verdict.broken());
    }

    /// Starts the call at `index`, unless it has started.
    fn start(&mut self, cx: &Context, index: usize, tool: usize, written_name: &[u16]) {
        if self.tools.get(index) == Some(&tool) || index > self.tools.len() {
            return;
        }
        self.abort(index, None);
        self.tools.push(tool);
        self.previewed = Previewed::default();
        self.queue.push(Event::CallStart { index, name: cx.tools.name(tool).unwrap_or(written_name).to_vec() });
    }

    /// Ends the call at `index`, after whatever of it has not been shown.
    fn end(&mut self, cx: &Context, index: usize, call: &Call) {
        if index != self.ended {
            return;
        }
        self.start(cx, index, call.tool.unwrap_or_default(), call.written_name.units(cx.source));
        if index + 1 == self.tools.len() {
            for member in &call.arguments {
                let name = member.key.units(cx.source);
                if let Value::String(text) = &member.value {
                    self.send(cx, name, &[], text.units(cx.source), true);
                }
                // The strings before the last one that was previewed have been shown.
                let mut is_due = self.previewed.argument != name;
                JsonWalk::default().whole(cx.source, &member.value, &mut |path, text, _| {
                    is_due |= self.previewed.path == path;
                    is_due.then(|| self.send(cx, name, path, text, true));
                });
            }
        }
        self.ended += 1;
        self.queue.push(Event::CallEnd { index });
    }

    /// Withdraws the call at `index` and those after it.
    pub fn abort(&mut self, index: usize, cause: Option<&Call>) {
        for withdrawn in index..self.tools.len() {
            let cause = cause.filter(|_| withdrawn == index).cloned().map(Box::new);
            self.queue.push(Event::CallAbort { index: withdrawn, cause });
        }
        self.tools.truncate(index);
        self.ended = self.ended.min(index);
    }

    /// Sends what is new of the string at `path`, whose text so far is `text`.
    fn send(&mut self, cx: &Context, written_name: &[u16], path: &[Step], text: &[u16], is_whole: bool) {
        let text = if is_whole { text } else { whole_characters(text) };
        let argument = self.tools.last().and_then(|&tool| cx.tools.get(tool).argument(written_name));
        let Some(Argument { name, .. }) = argument.filter(|argument| argument.is_text || !path.is_empty()) else {
            return;
        };
        let last = &mut self.previewed;
        if last.argument != name || last.path != path {
            let is_past_limit = !path.is_empty() && self.nested_strings == MAX_NESTED_STRINGS;
            if is_past_limit || last.earlier.iter().any(|earlier| earlier == name) {
                return;
            }
            self.nested_strings += usize::from(!path.is_empty());
            if last.argument != name {
                last.earlier.push(std::mem::replace(&mut last.argument, name.to_vec()));
            }
            (last.path, last.is_whole) = (path.to_vec(), false);
            last.sent.clear();
        }
        if !last.is_whole && text.len() > last.sent.len() && (!is_whole || text.starts_with(&last.sent)) {
            let (index, text) = (self.tools.len() - 1, text[last.sent.len()..].to_vec());
            last.sent.extend_from_slice(if is_whole { &[] } else { &text });
            self.queue.push(Event::ArgumentDelta { index, name: name.to_vec(), path: path.to_vec(), text });
        }
        last.is_whole |= is_whole;
    }
}

/// Whether the calls of `group` are likely enough to stand to be shown.
fn is_shown(verdict: &Verdict, group: &Group) -> bool {
    verdict.broken().is_none() && matches!(group.setting, Setting::Open | Setting::Fence)
}

/// The events, as a reader sees them whose first call would have this `index`.
struct Previewer<'a> {
    events: &'a mut Events,
    cx: &'a Context<'a>,
    index: usize,
}

impl Preview for Previewer<'_> {
    fn start(&mut self, ahead: usize, tool: usize, written_name: &[u16]) {
        self.events.start(self.cx, self.index + ahead, tool, written_name);
    }

    fn started(&self) -> usize {
        self.events.tools.len().saturating_sub(self.index)
    }

    fn string(&mut self, argument: &[u16], path: &[Step], text: &[u16], is_whole: bool) {
        self.events.send(self.cx, argument, path, text, is_whole);
    }

    fn json(&mut self, reader: &JsonReader, depth: usize) {
        let mut walk = std::mem::take(&mut self.events.previewed.json);
        walk.open(self.cx.source, reader, depth, &mut |path, text, is_whole| {
            if let [Step::Key(argument), path @ ..] = path {
                self.string(argument, path, text, is_whole);
            }
        });
        self.events.previewed.json = walk;
    }
}
