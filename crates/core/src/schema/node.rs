//! A compiled schema. References and `allOf` are gone, and every choice is a flat list of single types.

use std::sync::OnceLock;

use regex::Regex;

use super::branches::Branches;
use super::choices::Choices;
use super::likeness::Lookalikes;
use super::names::SharedNames;
use crate::scan::{Source, Value};

/// An index into the list of nodes, so that a schema may refer to itself.
pub type NodeId = usize;

/// The first nodes, which all tools share: each takes one type, and asks nothing more.
pub const PLAIN: [Kind; 5] = [Kind::Any, Kind::String, Kind::Integer, Kind::Number, Kind::Boolean];
/// The node that takes any value.
pub const ANY: NodeId = 0;

/// The shapes that a value may take. With none, no value fits.
pub type Node = Vec<Shape>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Any,
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

impl Kind {
    pub const TYPED: [Self; 7] =
        [Self::Null, Self::Boolean, Self::Integer, Self::Number, Self::String, Self::Array, Self::Object];

    pub fn name(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Null => "null",
            Self::Boolean => "boolean",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::String => "string",
            Self::Array => "array",
            Self::Object => "object",
        }
    }
}

/// A limit on a number, or on the length of a string or array.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub keyword: &'static str,
    /// The type of the values that it applies to.
    pub kind: Kind,
    pub limit: f64,
    pub holds: fn(f64, f64) -> bool,
}

#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub kind: Kind,
    /// The schema gives no `type`. Its kind is what its other keywords suggest, though any would be valid.
    pub is_untyped: bool,
    /// From `enum` and `const`.
    pub choices: Option<Choices>,
    pub bounds: Vec<Bound>,
    pub prefix_items: Vec<NodeId>,
    pub items: NodeId,
    pub names: SharedNames,
    /// In the order of `names`.
    pub properties: Vec<Property>,
    /// The places of the required ones.
    pub required: Vec<usize>,
    /// From `patternProperties`.
    pub patterns: Vec<KeyPattern>,
    pub others: Others,
    /// In the first shape of a wide union: the node that is tried in its place.
    pub stand_in: Option<NodeId>,
    /// In the object of such a node: the objects that it stands for.
    pub branches: Option<Box<Branches>>,
    /// Made when the first unknown key comes.
    pub lookalikes: OnceLock<Box<Lookalikes>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Property {
    pub node: NodeId,
    pub required: bool,
}

#[derive(Clone, Debug)]
pub struct KeyPattern {
    source: String,
    /// Compiled on first use. `None` for syntax that the `regex` crate lacks, such as a lookahead.
    regex: OnceLock<Option<Regex>>,
    pub node: NodeId,
}

impl KeyPattern {
    pub fn new(source: &str, node: NodeId) -> Self {
        Self { source: source.into(), regex: OnceLock::new(), node }
    }

    /// A pattern that cannot be compiled takes every key, so that its values are checked rather than not.
    pub fn takes(&self, key: &str) -> bool {
        let regex = self.regex.get_or_init(|| Regex::new(&self.source).ok());
        regex.as_ref().is_none_or(|regex| regex.is_match(key))
    }
}

/// What becomes of a key that the schema does not list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Others {
    /// The schema lists its keys and does not forbid more.
    Noted,
    Forbidden,
    Expected(NodeId),
}

impl Default for Others {
    fn default() -> Self {
        Self::Expected(ANY)
    }
}

impl Shape {
    pub fn item(&self, index: usize) -> NodeId {
        self.prefix_items.get(index).copied().unwrap_or(self.items)
    }

    /// The first limit that `value` is past.
    pub fn broken_bound(&self, source: &Source, value: &Value) -> Option<&Bound> {
        let measure = |count: usize| f64::from(count as u32);
        let (kind, amount) = match value {
            _ if self.bounds.is_empty() => return None,
            Value::Number(number, _) => (Kind::Number, *number),
            Value::String(text) => {
                (Kind::String, measure(char::decode_utf16(text.units(source).iter().copied()).count()))
            }
            Value::Array(items) => (Kind::Array, measure(items.len())),
            _ => return None,
        };
        self.bounds.iter().find(|bound| bound.kind == kind && !(bound.holds)(amount, bound.limit))
    }

    /// Whether this object, or one that it stands for, has such a property.
    pub fn declares(&self, name: &[u16]) -> bool {
        self.branches.as_ref().map_or_else(|| self.names.find(name).is_some(), |branches| branches.names.has_any(name))
    }

    pub fn property(&self, name: &[u16]) -> Option<Property> {
        self.names.find(name).map(|index| self.properties[index])
    }
}
