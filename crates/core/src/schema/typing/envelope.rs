//! Arguments that a model has wrapped once more: `{"arguments": {"arguments": {"path": "a"}}}`.

use super::{Entry, Raw, Site, Typer, stretch};
use crate::issue::{Code, Issue};
use crate::scan::{Member, Text, Value, lenient_json, utf16};
use crate::schema::names::same_name;
use crate::schema::node::{Others, Shape};
use crate::vocabulary::ARGUMENTS_KEYS;

/// Text may hold envelopes to any depth, and each is read by recursion.
const MAX_ENVELOPES: u8 = 4;

impl<'a> Typer<'a> {
    /// The arguments of a call, if `entries` has them in an envelope.
    pub(super) fn unwrapped(&mut self, shape: &'a Shape, entries: &[Entry], site: Site) -> Option<Value> {
        // A tool that declares no arguments and takes any may well be given one called `input`.
        let is_free = shape.properties.is_empty() && matches!(shape.others, Others::Expected(_));
        if is_free || site.envelopes == MAX_ENVELOPES {
            return None;
        }
        let source = self.source;
        let is_declared = |key: &Text| shape.names.find(key.units(&source)).is_some();
        let envelope = entries.iter().find(|entry| self.holds_object(&entry.raw) && !is_declared(&entry.key))?;
        let key = envelope.key.units(&source);
        let is_named_so = ARGUMENTS_KEYS.iter().any(|name| same_name(key, &utf16(name)));
        let site = Site { envelopes: site.envelopes + 1, ..site };
        if is_named_so && entries.len() == 1 {
            self.stretch += stretch::UNKNOWN_KEY;
            self.issues.push(Issue::new(Code::ExtraEnvelope, envelope.span).detail(key));
            return Some(self.shaped(shape, &envelope.raw, site));
        }
        // With the envelope kept as an unknown argument, the call would run without those inside it.
        let inside = self.members_of(&envelope.raw)?;
        let mut keys = inside.iter().map(|member| &member.key);
        let holds_arguments = if is_named_so { keys.any(is_declared) } else { keys.len() > 0 && keys.all(is_declared) };
        if !holds_arguments || matches!(shape.others, Others::Expected(_)) && !is_named_so {
            return None;
        }
        self.issues.push(Issue::new(Code::NestedEnvelope, envelope.span).detail(key));
        let outside = entries.iter().filter(|entry| is_declared(&entry.key)).cloned();
        Some(self.object(shape, &outside.chain(inside.iter().map(Entry::from)).collect::<Vec<_>>(), site))
    }

    fn holds_object(&self, raw: &Raw) -> bool {
        let starts_object = |text: &[u16]| text.iter().find(|&&unit| unit > 0x20) == Some(&u16::from(b'{'));
        match raw {
            Raw::Json(Value::Object(..)) => true,
            Raw::Json(Value::String(text)) | Raw::Decoded(text) => starts_object(text.units(&self.source)),
            Raw::Tagged(span) | Raw::Literal(span) => {
                starts_object(self.source.units(*span)) || self.holds_elements(raw)
            }
            _ => false,
        }
    }

    fn members_of(&self, raw: &Raw) -> Option<Vec<Member>> {
        let value = match raw {
            Raw::Json(value) => (*value).clone(),
            Raw::Tagged(span) => lenient_json(&self.source, *span, self.max_depth)?,
            _ => return None,
        };
        if let Value::Object(members, _) = value { Some(members) } else { None }
    }
}
