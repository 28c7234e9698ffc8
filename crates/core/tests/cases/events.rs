//! When a stream tells what, as one line: `text@0+13 start@24 delta@32+4 end@55`.

use std::fmt;

use toolxml_core::parser::Event;

/// Each run of events of one kind: the offset that brought its first, and how many units it showed.
#[derive(Default)]
pub struct Timeline(Vec<(&'static str, usize, usize)>);

impl Timeline {
    pub fn add(&mut self, at: usize, event: &Event) {
        let (kind, length) = match event {
            Event::Text(span) => ("text", span.len()),
            Event::Reasoning(span) => ("reasoning", span.len()),
            Event::CallStart { .. } => ("start", 0),
            Event::ArgumentDelta { text, .. } => ("delta", text.len()),
            Event::CallEnd { .. } => ("end", 0),
            Event::CallAbort { .. } => ("abort", 0),
        };
        match self.0.last_mut() {
            Some((last, _, shown)) if *last == kind && length > 0 => *shown += length,
            _ => self.0.push((kind, at, length)),
        }
    }
}

impl fmt::Display for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|&(kind, at, shown)| match shown {
            0 => write!(f, " {kind}@{at}"),
            _ => write!(f, " {kind}@{at}+{shown}"),
        })
    }
}
