use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use serde_json::Value as Json;

use super::aliases::{self, after_mcp_prefix, after_namespace};
use super::branches::{MAX_WEIGHED, index_branches};
use super::compile::compile;
use super::likeness::Lookalikes;
use super::names::{NameTable, SharedNames, letters, same_name};
use super::node::{Kind, Node, NodeId, PLAIN, Shape};
use crate::scan::{Member, Source, is_name_unit, utf16};
use crate::vocabulary::{EDIT_NOUNS, EDIT_SIDES};

/// A tool as the user gives it.
#[derive(Clone, Debug)]
pub struct ToolSpec {
    pub name: String,
    /// JSON Schema, as text.
    pub schema: String,
}

#[derive(Debug)]
pub struct Tool {
    pub(super) root: NodeId,
    /// The arguments of every alternative of the schema.
    names: SharedNames,
    /// For each, whether it may be a string, and whether it is verbatim.
    traits: Vec<(bool, bool)>,
    /// The schemas of the arguments that may be an object and stand alone.
    lone_objects: OnceLock<Vec<NodeId>>,
    /// The argument that bare text stands for.
    only_required: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    pub name: &'a [u16],
    /// Whether it may be a string.
    pub is_text: bool,
    /// Whether one line of it keeps the spaces at its ends.
    pub is_verbatim: bool,
}

impl Tool {
    fn new(root: NodeId, nodes: &[Node], verbatim: &Verbatim) -> Self {
        let count = nodes[root].first().map_or(0, |shape| shape.properties.len());
        let (mut names, mut traits, mut required) = (Vec::with_capacity(count), Vec::with_capacity(count), Vec::new());
        let mut places = HashMap::new();
        for (name, property) in nodes[root].iter().flat_map(|shape| shape.names.names().zip(&shape.properties)) {
            let index = if nodes[root].len() > 1 { *places.entry(name).or_insert(names.len()) } else { names.len() };
            if index == names.len() {
                names.push(name);
                traits.push((false, verbatim.includes(name)));
            }
            traits[index].0 |= nodes[property.node].iter().any(|shape| matches!(shape.kind, Kind::String | Kind::Any));
            required.extend(property.required.then_some(index));
        }
        let only_required = required.first().copied().filter(|first| required.iter().all(|other| other == first));
        let names = if let [only] = &nodes[root][..] { only.names.clone() } else { NameTable::new(&names).into() };
        Self { root, names, traits, lone_objects: OnceLock::new(), only_required }
    }

    /// `option` maps aliases to the names of arguments.
    fn add_aliases(&mut self, nodes: &mut [Node], name: &str, option: &Json) -> Result<(), String> {
        let path = format!("options.aliases.arguments[{}]", Json::from(name));
        let listed = aliases::listed(option, &path, &self.names, "an argument of that tool")?;
        for Shape { names, .. } in &mut nodes[self.root] {
            let own =
                |(alias, index): &aliases::Alias| Some((alias.clone(), names.find_exact(self.names.name(*index))?));
            let own: Vec<_> = listed.iter().filter_map(own).collect();
            names.add_aliases(own);
        }
        self.names.add_aliases(listed);
        Ok(())
    }

    pub fn argument(&self, written: &[u16]) -> Option<Argument<'_>> {
        let index = self.names.find(written)?;
        Some(Argument {
            name: self.names.name(index),
            is_text: self.traits[index].0,
            is_verbatim: self.traits[index].1,
        })
    }

    /// The place of exactly this name among [`Self::argument_names`].
    pub fn argument_index(&self, name: &[u16]) -> Option<usize> {
        self.names.find_exact(name)
    }

    pub fn argument_names(&self) -> impl Iterator<Item = &[u16]> {
        self.names.names()
    }

    /// The arguments' names and their aliases.
    pub fn argument_spellings(&self) -> impl Iterator<Item = &[u16]> {
        self.names.spellings()
    }

    pub fn only_required(&self) -> Option<&[u16]> {
        self.only_required.map(|index| self.names.name(index))
    }
}

#[derive(Debug)]
pub struct Tools {
    pub(super) nodes: Vec<Node>,
    names: NameTable,
    /// One for each name, then one that takes any arguments, for tools that are not listed.
    list: Vec<Tool>,
    /// For each first letter of a tool's name, or of a prefix, a bit for each second.
    starts: [u32; 32],
    argument_names: NameTable,
    lookalikes: OnceLock<Lookalikes>,
    verbatim: Verbatim,
    /// The names of tools, and of arguments at any depth, that are not one plain word: `fs/read`, `-i`.
    odd_names: NameTable,
    /// An argument that the schema does not list is a retry.
    pub(super) refuses_unknown: bool,
}

/// The names of the arguments that keep their whitespace. `None` stands for the two sides of an edit.
#[derive(Debug)]
struct Verbatim(Option<Vec<Vec<u16>>>);

impl Verbatim {
    fn includes(&self, name: &[u16]) -> bool {
        let spells = |side: &str, noun: &str| letters(name).eq(side.encode_utf16().chain(noun.encode_utf16()));
        let is_side = |side: &&str| EDIT_NOUNS.iter().any(|noun| spells(side, noun));
        match &self.0 {
            Some(names) => names.iter().any(|listed| same_name(listed, name)),
            None => matches!(letters(name).next(), Some(0x6E | 0x6F)) && EDIT_SIDES.iter().any(is_side),
        }
    }
}

impl Tools {
    /// The error names the tool or the option at fault.
    pub fn new(specs: &[ToolSpec], options: &Json) -> Result<Self, String> {
        let strings = |list: &Vec<Json>| list.iter().filter_map(Json::as_str).map(utf16).collect();
        let verbatim = Verbatim(options["verbatim"].as_array().map(strings));
        let mut nodes = Vec::with_capacity(PLAIN.len() + 2 * specs.len() + 1);
        nodes.extend(PLAIN.map(|kind| vec![Shape { kind, ..Shape::default() }]));
        let (mut list, mut seen) = (Vec::with_capacity(specs.len() + 1), HashSet::with_capacity(specs.len()));
        for spec in specs {
            let root =
                if seen.insert(&spec.name) { compile_root(spec, &mut nodes) } else { Err("it is listed twice".into()) };
            let root = root.map_err(|cause| format!("tool {}: {cause}", Json::from(spec.name.as_str())))?;
            let mut tool = Tool::new(root, &nodes, &verbatim);
            if let Some(name) = options["bareText"][spec.name.as_str()].as_str() {
                tool.only_required = tool.argument_index(&utf16(name));
            }
            list.push(tool);
        }
        nodes.push(vec![Shape { kind: Kind::Object, ..Shape::default() }]);
        list.push(Tool::new(nodes.len() - 1, &nodes, &verbatim));
        let mut names = NameTable::of_strings(&specs.iter().map(|spec| spec.name.as_str()).collect::<Vec<_>>());
        for (name, option) in options["aliases"]["arguments"].as_object().into_iter().flatten() {
            let unknown =
                || format!("options.aliases.arguments has {}, which is not a tool", Json::from(name.as_str()));
            list[names.find_exact(&utf16(name)).ok_or_else(unknown)?].add_aliases(&mut nodes, name, option)?;
        }
        for node in 0..nodes.len() {
            index_branches(&mut nodes, node);
        }
        names.add_aliases(aliases::listed(&options["aliases"]["tools"], "options.aliases.tools", &names, "a tool")?);
        names.add_aliases(aliases::without_mcp_prefix(specs.iter().map(|spec| spec.name.as_str()), &names));
        let mut spellings = Vec::with_capacity(list.iter().map(|tool| tool.traits.len()).sum());
        spellings.extend(list.iter().flat_map(|tool| tool.names.spellings()));
        // Any order will do, and most names differ in length.
        spellings.sort_unstable_by_key(|&name| (name.len(), name));
        spellings.dedup();
        let (argument_names, refuses_unknown) =
            (NameTable::new(&spellings), options["unknownArguments"].as_str() == Some("retry"));
        let is_odd = |name: &&[u16]| {
            name.first().is_some_and(|&first| matches!(first, 0x2D..=0x3A))
                || !name.iter().all(|&unit| is_name_unit(unit))
        };
        let properties = nodes.iter().flatten().flat_map(|shape| shape.names.spellings());
        let odd_names = NameTable::new(&names.spellings().chain(properties).filter(is_odd).collect::<Vec<_>>());
        let mut starts = [0; 32];
        let mut add_start = |name: &[u16]| {
            let mut letters = letters(name).map(|letter| letter % 32);
            let first = usize::from(letters.next().unwrap_or_default());
            starts[first] |= letters.next().map_or(u32::MAX, |second| 1 << second);
        };
        names.spellings().for_each(&mut add_start);
        aliases::prefixes().for_each(|prefix| add_start(&[0, 1].map(|at| prefix.as_bytes()[at].into())));
        Ok(Self {
            starts,
            nodes,
            names,
            list,
            odd_names,
            argument_names,
            lookalikes: OnceLock::new(),
            verbatim,
            refuses_unknown,
        })
    }

    /// The one tool that `written` names: in any spelling, by an alias, or with a prefix more or less.
    #[inline]
    pub fn find(&self, written: &[u16]) -> Option<usize> {
        self.names.find(written).or_else(|| self.find_after_prefix(written))
    }

    /// Whether a tool's name, in any spelling, could start with these two units.
    pub fn may_start_with(&self, start: [u16; 2]) -> bool {
        let mut letters = letters(&start).map(|letter| letter % 32);
        let seconds = letters.next().map_or(u32::MAX, |first| self.starts[usize::from(first)]);
        seconds & letters.next().map_or(u32::MAX, |second| 1 << second) != 0
    }

    fn find_after_prefix(&self, written: &[u16]) -> Option<usize> {
        if let Some(name) = after_namespace(written) {
            return self.names.find(name);
        }
        // Not by its short name, since that may be the same tool of another server.
        self.names.find_exact(after_mcp_prefix(written)?)
    }

    /// The shapes to try for a value of `node`.
    #[inline]
    pub(super) fn shapes(&self, node: NodeId) -> &[Shape] {
        &self.nodes[self.nodes[node].first().and_then(|first| first.stand_in).unwrap_or(node)]
    }

    /// Whether a value of `node` may be an object that declares `name`.
    pub(super) fn has_property(&self, node: NodeId, name: &[u16]) -> bool {
        self.shapes(node).iter().any(|shape| shape.declares(name))
    }

    pub fn get(&self, index: usize) -> &Tool {
        &self.list[index]
    }

    /// The index of the tool that stands for any name that is not listed.
    pub fn unlisted(&self) -> usize {
        self.list.len() - 1
    }

    /// The listed name, or `None` for [`Self::unlisted`].
    pub fn name(&self, index: usize) -> Option<&[u16]> {
        (index != self.unlisted()).then(|| self.names.name(index))
    }

    pub fn names(&self) -> impl Iterator<Item = &[u16]> {
        self.names.names()
    }

    /// A name to suggest for one that is not known. Nothing runs on it.
    pub fn nearest(&self, written: &[u16]) -> Option<&[u16]> {
        let written = after_namespace(written).unwrap_or(written);
        let lookalikes = self.lookalikes.get_or_init(|| Lookalikes::new(&self.names));
        lookalikes.find(written, |_| true).map(|index| self.names.name(index))
    }

    /// Whether a value of this name, at any depth, keeps the spaces at the ends of its one line.
    pub fn is_verbatim(&self, name: &[u16]) -> bool {
        self.verbatim.includes(name)
    }

    pub fn has_odd_names(&self) -> bool {
        self.odd_names.names().next().is_some()
    }

    /// Whether this is the name of a tool, of an argument, or an odd one further in.
    pub fn declares(&self, written: &[u16]) -> bool {
        self.find(written).is_some() || self.has_argument(written) || self.odd_names.has_any(written)
    }

    /// Whether an object of these members could be the value of one of the tool's arguments.
    pub fn could_be_one_argument(&self, tool: &Tool, source: &Source, members: &[Member]) -> bool {
        let fits = |shape: &Shape| {
            matches!(shape.kind, Kind::Object | Kind::Any)
                && (shape.properties.is_empty()
                    || members.iter().all(|member| shape.property(member.key.units(source)).is_some()))
        };
        let nodes = tool.lone_objects.get_or_init(|| self.lone_objects(tool));
        nodes.len() > MAX_WEIGHED
            || nodes.iter().any(|&node| self.nodes[node].len() > MAX_WEIGHED || self.nodes[node].iter().any(fits))
    }

    fn lone_objects(&self, tool: &Tool) -> Vec<NodeId> {
        let is_object = |shape: &Shape| matches!(shape.kind, Kind::Object | Kind::Any);
        let mut nodes = Vec::new();
        for shape in &self.nodes[tool.root] {
            // Alone, the value would leave the other required arguments out.
            let alone = shape.properties.iter().filter(|property| shape.required.len() <= property.required.into());
            nodes.extend(alone.map(|property| property.node).filter(|&node| self.shapes(node).iter().any(is_object)));
        }
        nodes
    }

    /// Whether any tool has an argument of this name.
    pub fn has_argument(&self, written: &[u16]) -> bool {
        self.argument_names.has_any(written)
    }
}

fn compile_root(spec: &ToolSpec, nodes: &mut Vec<Node>) -> Result<NodeId, String> {
    let schema =
        serde_json::from_str::<Json>(&spec.schema).map_err(|error| format!("its schema cannot be read: {error}"))?;
    let root = compile(&schema, nodes)?;
    if let [Shape { kind: Kind::Object, .. }] = nodes[root][..] {
        return Ok(root);
    }
    let mut shapes = Vec::new();
    for shape in nodes[root].iter().filter(|shape| matches!(shape.kind, Kind::Object | Kind::Any)) {
        shapes.push(Shape { kind: Kind::Object, ..shape.clone() });
    }
    if shapes.is_empty() {
        return Err("its schema must describe an object".into());
    }
    nodes.push(shapes);
    Ok(nodes.len() - 1)
}
