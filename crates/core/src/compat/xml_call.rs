//! Which element of a reply is the call.

use super::document::{Document, Element};
use super::tags::{HTML_VOID, REASONING, WRAPPERS, is_one_of};
use crate::scan::json::{Grammar, JsonReader};
use crate::scan::{MAX_DEPTH, Source, Span, Tag, TagKind};

pub enum Found {
    Call(Element),
    /// Its children are whole, but the reply ends without its closing tag.
    Unclosed(Element),
    /// The reply ends inside a call, so nothing in it may run.
    Cut,
    Nothing,
}

impl Document<'_> {
    /// The call among the tags that start before `limit`.
    pub fn find_call(&mut self, limit: usize) -> Found {
        let source = self.source;
        let (mut at, mut prose_start, mut fences, mut self_closing) = (0, 0, Fences::default(), None);
        while let Some(tag) = self.next_tag(at, limit) {
            at = tag.span.end();
            let is_reasoning = is_one_of(&source, &tag, REASONING);
            let may_be_call = || {
                let after_reasoning = source.trim_end(Span::new(prose_start, tag.span.start())).is_empty();
                (after_reasoning || source.starts_line(tag.span.start()))
                    && !is_reasoning
                    && !is_one_of(&source, &tag, HTML_VOID)
            };
            match (tag.kind, self.element(tag, source.len())) {
                (TagKind::Open, Some(block)) if is_reasoning => {
                    fences.read_to(&source, tag.span.start());
                    (at, prose_start, fences.at) = (block.end, block.end, block.end);
                }
                (TagKind::Open, Some(call)) => return Found::Call(self.around_json(&call).unwrap_or(call)),
                (TagKind::Open, None) if may_be_call() && !is_one_of(&source, &tag, WRAPPERS) => {
                    match self.unclosed_call(tag) {
                        Found::Nothing => {}
                        found => return found,
                    }
                }
                (TagKind::SelfClosing, call) if self_closing.is_none() && may_be_call() => {
                    fences.read_to(&source, tag.span.start());
                    self_closing = call.filter(|_| fences.open.is_none());
                }
                _ => {}
            }
        }
        self_closing.map_or(Found::Nothing, Found::Call)
    }

    /// The whole of a call that seems to end early, because a string in its JSON body holds its closing tag.
    fn around_json(&self, call: &Element) -> Option<Element> {
        let source = &self.source;
        let body = source.bytes(call.body).trim_ascii();
        if !body.starts_with(b"{") || body.ends_with(b"}") {
            return None;
        }
        let mut reader = JsonReader::new(call.body.start(), Grammar::Lenient, MAX_DEPTH);
        reader.resume(source).ok()?.ok()?;
        let closer = self.leading_tag(Span::new(reader.position(), source.len()))?;
        let is_own = closer.kind == TagKind::Close && source.bytes(closer.name) == source.bytes(call.tag.name);
        is_own.then(|| Element::new(call.tag, closer.span))
    }

    /// What an opening tag that is never closed stands for, by what follows it.
    #[cold]
    fn unclosed_call(&mut self, open: Tag) -> Found {
        let (source, end) = (self.source, self.source.len());
        let (mut at, mut has_child, mut has_stray) = (open.span.end(), false, false);
        let mut closer = Span::at(end);
        while let Some(tag) = self.leading_tag(Span::new(at, end)) {
            if tag.kind == TagKind::Close {
                if has_stray {
                    return Found::Nothing;
                }
                (at, closer, has_stray) = (tag.span.end(), tag.span, true);
                continue;
            }
            if !has_child && tag.kind == TagKind::Open && self.is_no_argument(&tag) {
                return Found::Nothing;
            }
            let Some(child) = self.element(tag, end) else { return Found::Cut };
            (at, closer) = (child.end, Span::at(end));
            has_child |= tag.kind == TagKind::Open;
        }
        if !has_child {
            return Found::Nothing;
        }
        let rest = source.trim(Span::new(at, end));
        match source.bytes(rest) {
            [] => Found::Unclosed(Element::new(open, closer)),
            [b'<', b'/', name @ ..] if source.bytes(open.name).starts_with(name) => {
                Found::Unclosed(Element::new(open, rest))
            }
            half_tag @ [b'<', ..] if !half_tag.contains(&b'>') => Found::Cut,
            _ => Found::Nothing,
        }
    }

    /// Whether a first child shows that the tag before it is only an envelope.
    fn is_no_argument(&self, child: &Tag) -> bool {
        let source = &self.source;
        let rest = Span::new(child.span.end(), source.len());
        let holds_call = || !child.attributes.is_empty() || source.bytes(rest).trim_ascii_start().starts_with(b"{");
        self.starts_with_element(rest)
            || is_one_of(source, child, REASONING)
            || is_one_of(source, child, WRAPPERS) && holds_call()
    }
}

/// Follows Markdown's code fences through a text, once.
#[derive(Default)]
struct Fences {
    at: usize,
    /// The character and length of the fence that is open.
    open: Option<(u8, usize)>,
}

impl Fences {
    fn read_to(&mut self, source: &Source, end: usize) {
        for line in source.bytes(Span::new(self.at, end)).split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
            let Some(&mark @ (b'`' | b'~')) = line.first() else { continue };
            let length = line.iter().take_while(|&&byte| byte == mark).count();
            self.open = match self.open {
                None if length >= 3 && !line[length..].contains(&mark) => Some((mark, length)),
                Some((open, least)) if open == mark && length >= least && length == line.len() => None,
                unchanged => unchanged,
            };
        }
        self.at = end;
    }
}
