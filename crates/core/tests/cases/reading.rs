//! What the parser made of a case, as JSON to compare and as lines for the snapshot.

use std::fmt::Write;

use serde_json::{Value as Json, json};
use toolxml_core::issue::Issue;
use toolxml_core::parser::{Call, Parser, Reply};
use toolxml_core::scan::{Member, Source, Span, Value};

pub struct Reading<'a> {
    pub parser: &'a Parser,
    pub source: Source<'a>,
    pub reply: Reply,
}

impl Reading<'_> {
    pub fn outcome(&self) -> &'static str {
        match (&self.reply.broken, self.reply.calls.is_empty()) {
            (Some(_), _) => "retry",
            (None, false) => "call",
            (None, true) => "text",
        }
    }

    pub fn calls(&self) -> Vec<Json> {
        self.reply
            .calls
            .iter()
            .map(|call| json!({ "name": self.name(call), "args": self.object(&call.arguments) }))
            .collect()
    }

    pub fn text(&self) -> String {
        self.joined(&self.reply.text)
    }

    /// The outcome, then a line for each call, issue and text:
    ///
    /// ```text
    /// call
    ///   read_file (xml, 0..25) {"path":"a"}
    ///     unclosed_call 25..25 fix="</read_file>"
    /// ```
    pub fn lines(&self) -> String {
        let mut lines = vec![self.outcome().to_owned()];
        let whole = self.reply.calls.iter().map(|call| (call, self.object(&call.arguments).to_string()));
        for (call, arguments) in whole.chain(self.reply.broken.iter().map(|call| (call, "broken".into()))) {
            let dialect = toolxml_core::dialect::name(call.dialect);
            lines.push(format!("  {} ({dialect}, {}) {arguments}", self.name(call), range(call.span)));
            lines.extend(call.issues.list().iter().map(issue_line));
        }
        for call in &self.reply.quoted {
            lines.push(format!("  quoted {} {} {}", self.name(call), range(call.span), self.object(&call.arguments)));
        }
        for (label, text) in [("text", self.text()), ("reasoning", self.joined(&self.reply.reasoning))] {
            if !text.is_empty() {
                lines.push(format!("  {label} {}", json!(text)));
            }
        }
        lines.join("\n")
    }

    fn name(&self, call: &Call) -> String {
        String::from_utf16_lossy(call.name(self.parser.tools(), &self.source))
    }

    fn joined(&self, pieces: &[Span]) -> String {
        let units: Vec<u16> = pieces.iter().flat_map(|&piece| self.source.units(piece)).copied().collect();
        String::from_utf16_lossy(&units)
    }

    fn object(&self, members: &[Member]) -> Json {
        let entry =
            |member: &Member| (String::from_utf16_lossy(member.key.units(&self.source)), self.json(&member.value));
        members.iter().map(entry).collect()
    }

    fn json(&self, value: &Value) -> Json {
        match value {
            Value::Null => Json::Null,
            Value::Bool(flag) => json!(flag),
            // By way of its digits, so that a whole number is shown without a fraction.
            Value::Number(number, _) => serde_json::from_str(&number.to_string()).unwrap_or_default(),
            Value::String(text) => json!(String::from_utf16_lossy(text.units(&self.source))),
            Value::Array(items) => items.iter().map(|item| self.json(item)).collect(),
            Value::Object(members, _) => self.object(members),
        }
    }
}

fn range(span: Span) -> String {
    format!("{}..{}", span.start(), span.end())
}

fn issue_line(issue: &Issue) -> String {
    let mut line = format!("    {} {}", issue.code.name(), range(issue.span));
    for (label, units) in [("fix", &issue.fix), ("argument", &issue.argument)] {
        if let Some(units) = units {
            write!(line, " {label}={}", json!(String::from_utf16_lossy(units))).unwrap();
        }
    }
    line
}
