//! The events of a stream. They are for display: nothing here changes the result.

use super::call::Call;
use super::context::Context;
use crate::scan::json::JsonReader;
use crate::scan::{Span, Value};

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
    whole: Vec<Vec<u16>>,
    /// The argument that is being written, and its text that has been sent.
    open: (Vec<u16>, Vec<u16>),
    /// How many members of a JSON object have been looked at.
    members: usize,
}

#[derive(Debug, Default)]
pub(super) struct Events {
    pub queue: Vec<Event>,
    /// The tool of each call that has started and is not withdrawn.
    tools: Vec<usize>,
    ended: usize,
    previewed: Previewed,
}

/// Text that ends in half a surrogate pair waits for the other half.
pub(super) fn whole_characters(text: &[u16]) -> &[u16] {
    if matches!(text.last(), Some(0xD800..=0xDBFF)) { &text[..text.len() - 1] } else { text }
}

impl Events {
    pub fn started(&self) -> usize {
        self.tools.len()
    }

    /// Starts the call at `index`, unless it has started.
    pub fn start(&mut self, cx: &Context, index: usize, tool: usize, written_name: &[u16]) {
        if self.tools.get(index) == Some(&tool) || index > self.tools.len() {
            return;
        }
        self.abort(index, None);
        self.tools.push(tool);
        self.previewed = Previewed::default();
        self.queue.push(Event::CallStart { index, name: cx.tools().name(tool).unwrap_or(written_name).to_vec() });
    }

    /// Ends the call at `index`, after whatever of it has not been shown.
    pub fn end(&mut self, cx: &Context, index: usize, call: &Call) {
        let Some(tool) = call.tool.filter(|_| index == self.ended) else { return };
        self.start(cx, index, tool, call.written_name.units(cx.source));
        if index + 1 == self.tools.len() {
            for member in &call.arguments {
                if let Value::String(text) = &member.value {
                    self.whole_value(cx, member.key.units(cx.source), text.units(cx.source));
                }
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

    pub fn open_value(&mut self, cx: &Context, written_name: &[u16], so_far: &[u16]) {
        self.send(cx, written_name, whole_characters(so_far), false);
    }

    pub fn whole_value(&mut self, cx: &Context, written_name: &[u16], text: &[u16]) {
        self.send(cx, written_name, text, true);
    }

    /// Previews the strings of the arguments object that is `depth` brackets deep in `reader`.
    pub fn open_member(&mut self, cx: &Context, reader: &JsonReader, depth: usize) {
        let Some(frame) = reader.frames().get(depth) else { return };
        let Value::Object(members, _) = &frame.value else { return };
        for member in members.iter().skip(self.previewed.members) {
            if let Value::String(text) = &member.value {
                self.whole_value(cx, member.key.units(cx.source), text.units(cx.source));
            }
        }
        self.previewed.members = members.len();
        if let (Some((key, _)), Some(so_far)) = (&frame.key, reader.open_string(cx.source))
            && depth + 1 == reader.frames().len()
        {
            self.open_value(cx, key.units(cx.source), so_far);
        }
    }

    fn send(&mut self, cx: &Context, written_name: &[u16], text: &[u16], is_whole: bool) {
        let argument = self.tools.last().and_then(|&tool| cx.tools().get(tool).argument(written_name));
        let Some(name) = argument.filter(|argument| argument.is_text).map(|argument| argument.name) else { return };
        let Previewed { whole, open: (open_name, sent), .. } = &mut self.previewed;
        if whole.iter().any(|whole| whole == name) {
            return;
        }
        if open_name != name {
            whole.push(std::mem::replace(open_name, name.to_vec()));
            sent.clear();
        }
        if text.len() > sent.len() && (!is_whole || text.starts_with(sent)) {
            let text = text[sent.len()..].to_vec();
            sent.extend_from_slice(if is_whole { &[] } else { &text });
            self.queue.push(Event::ArgumentDelta { index: self.tools.len() - 1, name: name.to_vec(), text });
        }
        if is_whole {
            whole.push(name.to_vec());
        }
    }
}
