//! Finds what a `$ref` points to: a JSON pointer, an `$id` or an `$anchor`, inside the tool's own schema.

use std::cell::OnceCell;

use serde_json::{Map, Value as Json};

pub struct References<'a> {
    document: &'a Json,
    /// Each `$id`, and each anchor with its `#`, sorted. Few schemas need them.
    named: OnceCell<Vec<(String, &'a Json)>>,
}

impl<'a> References<'a> {
    pub fn new(document: &'a Json) -> Self {
        Self { document, named: OnceCell::new() }
    }

    pub fn resolve(&self, target: &Json) -> Result<&'a Json, String> {
        let found = target.as_str().and_then(|target| self.find(target));
        found.ok_or_else(|| format!("$ref {target} points to nothing in its schema"))
    }

    fn find(&self, target: &str) -> Option<&'a Json> {
        let (id, fragment) = target.split_once('#').unwrap_or((target, ""));
        let fragment = percent_encoding::percent_decode_str(fragment).decode_utf8_lossy();
        let resource = if id.is_empty() { self.document } else { self.named(id)? };
        if !fragment.is_empty() && !fragment.starts_with('/') {
            let anchor = format!("#{fragment}");
            let own = || names_in(resource).into_iter().find(|(name, _)| *name == anchor).map(|(_, schema)| schema);
            return if id.is_empty() { self.named(&anchor) } else { own() };
        }
        // Inside a schema that has an `$id`, a pointer starts from there.
        let embedded = || self.all_named().iter().filter(|_| id.is_empty()).find_map(|(_, at)| at.pointer(&fragment));
        resource.pointer(&fragment).or_else(embedded)
    }

    fn all_named(&self) -> &[(String, &'a Json)] {
        self.named.get_or_init(|| {
            let mut named = names_in(self.document);
            named.sort_by(|a, b| a.0.cmp(&b.0));
            named
        })
    }

    /// Either may be relative: `address.json` is `https://example.com/address.json`.
    fn named(&self, wanted: &str) -> Option<&'a Json> {
        let ends_in = |long: &str, short: &str| {
            let short = short.trim_start_matches("./").trim_start_matches('/');
            long.strip_suffix(short).is_some_and(|base| base.ends_with('/'))
        };
        let place = self.all_named().partition_point(|(name, _)| name.as_str() < wanted);
        let exact = self.all_named().get(place).filter(|(name, _)| name == wanted);
        let relative = || self.all_named().iter().find(|(name, _)| ends_in(name, wanted) || ends_in(wanted, name));
        exact.or_else(relative).map(|(_, schema)| *schema)
    }
}

fn names_in(root: &Json) -> Vec<(String, &Json)> {
    let (mut named, mut unread) = (Vec::new(), vec![root]);
    while let Some(schema) = unread.pop() {
        let text = |keyword: &str| schema.get(keyword).and_then(Json::as_str);
        named.extend(text("$id").map(|id| (id.trim_end_matches('#').to_owned(), schema)));
        named.extend(text("$anchor").map(|anchor| (format!("#{anchor}"), schema)));
        unread.extend(schema.as_array().into_iter().flatten());
        unread.extend(schema.as_object().into_iter().flat_map(Map::values));
    }
    named
}
