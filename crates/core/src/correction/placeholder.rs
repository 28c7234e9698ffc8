//! What stands for a value in an example. Small models copy placeholders, so a call that holds one is refused.

use crate::scan::{Member, Source, Span, Value, utf16};

/// How every placeholder starts. It has no `<`, `{` or `[`, so it reads the same in every dialect and escaped.
pub const PLACEHOLDER: &str = "__FILL_IN_";

/// An example keeps values up to this size, and this many of them, so that guidance stays short.
const MAX_VALUE_SIZE: usize = 160;
const MAX_ARGUMENTS: usize = 12;
const MAX_NAME: usize = 64;

pub fn placeholder(name: &[u16]) -> Value {
    let name = if name.is_empty() || name.len() > MAX_NAME { &utf16("value") } else { name };
    Value::String([&utf16(PLACEHOLDER), name, &utf16("__")].concat().into())
}

/// The arguments for an example: long values give way to placeholders.
pub fn abridge(source: &Source, arguments: &[Member]) -> Vec<Member> {
    let abridge_one = |member: &Member| {
        let fits = size(source, &member.value) <= MAX_VALUE_SIZE;
        let value = if fits { member.value.clone() } else { placeholder(member.key.units(source)) };
        Member { key: member.key.clone(), value, span: Span::default() }
    };
    let has_short_name = |member: &&Member| member.key.units(source).len() <= MAX_NAME;
    arguments.iter().filter(has_short_name).take(MAX_ARGUMENTS).map(abridge_one).collect()
}

fn size(source: &Source, value: &Value) -> usize {
    match value {
        Value::Null | Value::Bool(_) => 5,
        Value::Number(_, text) | Value::String(text) => text.units(source).len(),
        Value::Array(items) => items.iter().map(|item| 4 + size(source, item)).sum(),
        Value::Object(members, _) => {
            members.iter().map(|member| 4 + member.key.units(source).len() + size(source, &member.value)).sum()
        }
    }
}
